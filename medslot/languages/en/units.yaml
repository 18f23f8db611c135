unit:
  mg: mg, mgs, mgm, milligram, milligrams, milligramme, milligrammes, miligram, miligrams
  g: g, gm, gms, gram, grams, gramme, grammes
  mcg: mcg, mcgs, ug, µg, μg, microg, microgram, micrograms, microgramme, microgrammes, mics
  ng: nanogram, nanograms
  grain: grain, grains
  unit: u, un, unit, units, iu, international unit, international units, intl units, int units, unt, unts
  mEq: meq, meqs, milliequivalent, milliequivalents
  mmol: mmol, mmols, millimole, millimoles
  mCi: mci, millicurie, millicuries
  MBq: mbq
  mL: ml, mls, cc, ccs, mil, mils, milliliter, milliliters, millilitre, millilitres
  L: l, liter, liters, litre, litres
  teaspoon: tsp, tsps, teasp, teaspoon, teaspoons, teaspoonful, teaspoonfuls, teaspoonsful, teaspoonfull, tea spoon, tea spoons
  tablespoon: tbsp, tbsps, tablespoon, tablespoons, tablespoonful, tablespoonfuls, tablespoonsful, table spoon, table spoons
  ounce: oz, ounce, ounces, fl oz, fluid ounce, fluid ounces
  inch: inch, inches
  cm: cm, centimeter, centimeters, centimetre, centimetres
# Nanograms after a number, and otherwise a nasogastric tube.
ng:
  ng: ng
percent: "%, percent, per cent"
body:
  kg: kg, kgs, kilo, kilos, kilogram, kilograms, kg body weight, kg of body weight
  m2: m2, m², m^2, m(2), sq m, square meter, square metre, meter squared
# What is measured in a patient, and never in a dose.
reading: >-
  mg/dl, mmol/l, mmhg, mm hg, bpm, lb, lbs, pound, pounds, degrees, degree, °f, °c, seconds, secs, sec, breaths, carbs,
  stools, bowel movements, bms, episodes, cycles, cycle, years old, year old
