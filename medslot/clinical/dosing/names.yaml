# Names that change how the numbers beside them are read.

# Combination products whose two strengths look like a range: "Entresto 24-26 mg".
combination_brand: >-
  azor, bactrim, benicar hct, caduet, duoneb, entresto, exforge, lotrel, namzaric, rytary, septra, sinemet, symbyax,
  vytorin

# A patch's strength is what it releases in an hour or a day.
patch_brand: butrans, catapres-tts, climara, duragesic, durogesic, estradot, evorel, minivelle, transtec, vivelle, vivelle-dot

# Drugs that run without a break, so that "at 8 mcg" is a rate.
infused_drug: >-
  adrenaline, argatroban, bivalirudin, cardene, cisatracurium, clevidipine, dexmedetomidine, diprivan, dobutamine,
  dopamine, epi, epinephrine, esmolol, fentanyl, heparin, levo, levophed, midazolam, milrinone, neo, neo-synephrine,
  nicardipine, nipride, nitroglycerin, nitroprusside, noradrenaline, norepi, norepinephrine, oxytocin, phenylephrine,
  pitocin, precedex, propofol, remifentanil, vaso, vasopressin, versed

# The number after one of these counts no tablets.
numbered_thing: >-
  cycle, ckd, class, dm, dose, drug, grade, hd, item, line, med, medication, no, number, nyha, option, phase, pod,
  problem, round, stage, step, tier, type, visit, #
