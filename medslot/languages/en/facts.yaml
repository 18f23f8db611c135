# What is known of the meanings in the other files.

sizes:
  g: 1000 mg
  mcg: 0.001 mg
  ng: 0.000001 mg
  L: 1000 mL
  teaspoon: 5 mL
  tablespoon: 15 mL
  hour: 60 minute
  day: 1440 minute
  week: 10080 minute
  fortnight: 20160 minute
  month: 43200 minute
  quarter: 129600 minute
  year: 525600 minute

# "unit" has no code, because it stands for international units and for others alike.
ucum:
  mg: mg
  g: g
  mcg: ug
  ng: ng
  mEq: meq
  mmol: mmol
  mCi: mCi
  MBq: MBq
  mL: mL
  L: L
  kg: kg
  m2: m2
  minute: min
  hour: h
  day: d
  week: wk

snomed:
  oral: "26643006"
  intravenous: "47625008"
  intramuscular: "78421000"
  subcutaneous: "34206005"
  sublingual: "37839007"
  inhaled: "447694001"
  topical: "6064005"
  transdermal: "45890007"
  rectal: "37161004"
  ophthalmic: "54485002"
  otic: "10547007"
  nasal: "46713006"

# A word that is one letter from one of these, and from no other, is read as it.
respelt: [tablet, tablets, capsule, capsules, teaspoon, teaspoonful, spoonful, milligrams, micrograms, daily, weekly,
  hourly, hours, times, every, morning, evening, afternoon, night, nightly, bedtime, breakfast, maximum, once, twice, three, four]

# Of two routes that are named together, the one that is meant: "inhale by mouth".
narrower_routes:
  inhaled: [oral]
  sublingual: [oral]
  buccal: [oral]
  nasal: [inhaled, topical]
  transdermal: [topical]
  ophthalmic: [topical]

# What is counted where no form is named.
forms_by_route: {inhaled: puff, nasal: spray, ophthalmic: drop, otic: drop, transdermal: patch}

# A strength does not say how much one of these holds.
unsized_forms: [application, bottle, capful, drop, dropperful, pad, patch, scoop, spoonful, strip]

# These never come as tablets, so a count with no form is not taken for tablets.
never_tablets: [insulin, heparin, enoxaparin, albuterol, salbutamol, ipratropium, fluticasone, budesonide, tiotropium,
  beclomethasone, mometasone, formoterol, salmeterol]

# Morphine milligram equivalents of 1 mg by mouth, and of 1 mcg an hour through the skin: CDC Clinical Practice
# Guideline for Prescribing Opioids for Pain, 2022. It gives none for buprenorphine.
oral_mme:
  codeine: 0.15
  hydrocodone: 1
  hydromorphone: 5
  methadone: 4.7
  morphine: 1
  oxycodone: 1.5
  oxymorphone: 3
  tapentadol: 0.4
  tramadol: 0.2
patch_mme:
  fentanyl: 2.4

# A strength in mcg of a patch of one of these is what it releases in an hour.
hourly_patches: [buprenorphine, fentanyl]
# These only run without a break, so an amount with no times a day is a rate or what the bag holds.
always_infused: [argatroban, clevidipine, dobutamine, dopamine, milrinone, nicardipine, nitroprusside, norepinephrine]
# These are also given at once, so only "at 8 mcg" is a rate.
often_infused: [bivalirudin, cisatracurium, dexmedetomidine, epinephrine, esmolol, fentanyl, heparin, midazolam,
  nitroglycerin, oxytocin, phenylephrine, propofol, remifentanil, vasopressin]
