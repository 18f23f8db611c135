# Names that change how the numbers beside them are read.

# Combination products whose two strengths look like a range: "Entresto 24-26 mg".
combination_brand: >-
  azor, bactrim, benicar hct, caduet, duoneb, entresto, exforge, lotrel, namzaric, rytary, septra, sinemet, symbyax,
  vytorin

# A patch's strength is what it releases in an hour or a day.
patch_brand: butrans, catapres-tts, climara, duragesic, durogesic, estradot, evorel, minivelle, transtec, vivelle, vivelle-dot

# Drugs that only run without a break, so that any amount is a rate or what the bag holds.
always_infused: >-
  argatroban, cardene, clevidipine, dobutamine, dopamine, levophed, milrinone, nicardipine, nipride, nitroprusside,
  noradrenaline, norepi, norepinephrine

# Drugs that are also given at once, so that only "at 8 mcg" is a rate.
often_infused: >-
  adrenaline, bivalirudin, cisatracurium, dexmedetomidine, diprivan, epi, epinephrine, esmolol, fentanyl, heparin, levo,
  midazolam, neo, neo-synephrine, nitroglycerin, oxytocin, phenylephrine, pitocin, precedex, propofol, remifentanil,
  vaso, vasopressin, versed

# A number between one of these and a drug's name may count tablets.
before_count: >-
  about, administered, and, another, chewed, gave, give, given, got, had, has, have, just, need, needed, needs, only,
  plus, received, required, requires, swallowed, take, taken, takes, taking, then, took, tried, try, use, used, uses,
  using, with

# The number before one of these is part of its name.
numbered_drug: asa, azacitidine, azacytidine, fluorouracil, flucytosine, fu, htp, mercaptopurine, mp, thioguanine
