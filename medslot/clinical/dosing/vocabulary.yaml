# The words of a prescription, as kind: spellings, or kind: {meaning: spellings}. Spellings are separated by commas.
# Case and the full stops of dotted shorthand (b.i.d.) are ignored. The longest spelling wins.

numeral:
  0: zero
  1: one, a full, a whole, one full, one whole
  2: two
  3: three
  4: four
  5: five
  6: six
  7: seven
  8: eight
  9: nine
  10: ten
  11: eleven
  12: twelve
  13: thirteen
  14: fourteen
  15: fifteen
  16: sixteen
  17: seventeen
  18: eighteen
  19: nineteen
  20: twenty
  30: thirty
  40: forty, fourty
  50: fifty
  60: sixty
  70: seventy
  80: eighty
  90: ninety
fraction:
  0.25: quarter, a quarter, one quarter, one-quarter, one fourth, one-fourth
  0.5: half, a half, one half, one-half
  0.75: three quarters, three-quarters
scale:
  100: hundred
  1000: thousand
  1000000: million
point: point
roman:
  1: i
  2: ii, tt
  3: iii

unit:
  mg: mg, mgs, mgm, milligram, milligrams, milligramme, milligrammes
  g: g, gm, gms, gram, grams, gramme, grammes
  mcg: mcg, mcgs, ug, µg, μg, microg, microgram, micrograms, microgramme, microgrammes, mics
  unit: u, un, unit, units, iu, international unit, international units, intl units, int units, unt
  mEq: meq, meqs, milliequivalent, milliequivalents
  mmol: mmol, millimole, millimoles
  mL: ml, mls, cc, ccs, milliliter, milliliters, millilitre, millilitres
  dL: dl
  L: l, liter, liters, litre, litres
  teaspoon: tsp, tsps, teaspoon, teaspoons, teaspoonful, teaspoonfuls, teaspoonsful
  tablespoon: tbsp, tablespoon, tablespoons, tablespoonful, tablespoonfuls
percent: "%, percent, per cent"
body:
  kg: kg, kgs, kilo, kilogram, kilograms, kg body weight, kg of body weight
  m2: m2, m², m^2, m(2), sq m, square meter, square metre
form:
  tablet: tab, tabs, tablet, tablets, tbl, pill, pills, caplet, caplets
  capsule: cap, caps, capsule, capsules, softgel, softgels, gelcap, gelcaps
  puff: puff, puffs, actuation, actuations, actuat, act
  drop: drop, drops, gtt, gtts
  spray: spray, sprays, squirt, squirts
  patch: patch, patches
  suppository: supp, supps, suppository, suppositories
  lozenge: lozenge, lozenges, troche, troches
  sachet: sachet, sachets, packet, packets, pkt
  vial: vial, vials, amp, amps, ampule, ampules, ampoule, ampoules, nebule, nebules
  film: film, films
  application: application, applications, appl
  capful: capful, capfuls
  scoop: scoop, scoops
container: tube, tubes, bottle, bottles, jar, tub, box, boxes, canister
elemental: elemental
cup: oz, ounce, ounces, glass, cup
doses: dose, doses

route:
  oral: po, by mouth, oral, orally, per os, per oral, per mouth, by the mouth, swallow, swish and swallow
  intravenous: >-
    iv, ivp, ivpb, intravenous, intravenously, intra-venous, into a vein, into the vein, via picc, via central line
  intramuscular: im, intramuscular, intramuscularly, intra-muscular, into the muscle, into a muscle, in the muscle
  subcutaneous: >-
    sc, sq, s/c, s/q, subq, sub-q, sub q, subcu, sub-cu, subcut, sub-cut, sub cut, subcutaneous, subcutaneously,
    sub-cutaneous, sub-cutaneously, under the skin, beneath the skin
  sublingual: sl, s/l, sublingual, sublingually, subling, under the tongue, under tongue, under your tongue
  inhaled: >-
    inh, inhale, inhaled, by inhalation, via inhalation, via inhaler, by inhaler, into the lungs, via spacer, neb, nebs,
    nebulized, nebulised, nebulizer, nebuliser, nebulization, nebulisation
  topical: top, topical, topically, to skin, to the skin, onto the skin, on the skin
  transdermal: td, transdermal, transdermally
  rectal: pr, rectal, rectally, per rectum, into the rectum, in the rectum, rectum
  ophthalmic: os, ophthalmic, ophth, ophthalmically, eye, left eye, right eye, affected eye
  otic: otic, ear, left ear, right ear, affected ear
  nasal: nasal, nasally, intranasal, intranasally, nostril, one nostril, 1 nostril, nose, nas
  enteral: >-
    ng, ngt, ng tube, og, ogt, og tube, nj, njt, nj tube, peg, peg tube, pej, gt, g-tube, gtube, j tube, j-tube,
    via g tube, per g tube, by g tube, the g tube,
    per tube, via tube, feeding tube, enteral, enterally, nasogastric, nasogastric tube, orogastric, orogastric tube,
    gastrostomy, gastrostomy tube, jejunostomy, jejunostomy tube, dobhoff
  infusion: drip, infusion, infused
  # Routes that `steps` has no name for. They keep another route of the same step from being taken as the only one.
  other: vaginal, vaginally, pv, per vagina, buccal, buccally, intrathecal, intrathecally, epidural, intradermal
both_sides:
  ophthalmic: ou, each eye, both eyes, per eye, eyes
  otic: au, each ear, both ears, per ear, ears
  nasal: each nostril, both nostrils, per nostril, nostrils, each nare, each naris, both nares, nares
inhalation: inhalation, inhalations

period:
  minute: min, mins, minute, minutes
  hour: h, hr, hrs, hour, hours, °
  day: d, day, days
  week: w, wk, wks, week, weeks
  fortnight: fortnight, fortnights
  month: mo, mos, mth, mths, month, months
  year: yr, yrs, year, years
hourly: hourly, hrly
everyday:
  day: daily, qd, qday, qdaily, dly, everyday
adverb:
  week: weekly, wkly, qw, qwk, qweek, qweekly
  fortnight: fortnightly, qow
  month: monthly, qmo, qmonth, qmonthly
  year: yearly, annually
per_day:
  0.5: qod, eod, qad, alternate days, alternating days, alt days, alt die
  1: sid, omni die
  2: bid, bd, bds, bis die, bis in die
  3: tid, tds, ter in die, ter die sumendum
  4: qid, qds, quater in die, achs, qachs, ac/hs, ac & hs, ac and hs
  24: qh, qhr, qhour
per_week:
  2: biw
  3: tiw
od: od
repeats:
  1: once
  2: twice
  3: thrice
times: time, times
x: x, ×
every: q, every, each
other: other, second, 2nd, alternate
single: stat, tonight, today, this morning, this evening, this afternoon, last night, single dose, one-time, one-off, bolus
daypart:
  morning: morning, mornings, am, qam, mane, om, omni mane, breakfast, on waking
  noon: noon, midday, lunch, lunchtime, qnoon
  afternoon: afternoon, afternoons
  evening: evening, evenings, pm, qpm, dinner, dinnertime, supper, suppertime, teatime, evening meal
  night: >-
    night, nights, nightly, qnightly, nighttime, night time, night-time, bedtime, bed time, bed, hs, qhs, nocte, noct,
    omni nocte
meals: meals, each meal, every meal, mealtimes, meal times, ac, qac, pc
weekday:
  mon: monday, mon
  tue: tuesday, tue, tues
  wed: wednesday, wed
  thu: thursday, thu, thur, thurs
  fri: friday, fri
  sat: saturday, sat
  sun: sunday, sun
weekdays:
  mon: mondays
  tue: tuesdays
  wed: wednesdays
  thu: thursdays
  fri: fridays
  sat: saturdays
  sun: sundays
  mon wed fri: mwf, qmwf, m/w/f, m-w-f
  tue thu sat: tts, tths, t/th/sa, t/th/sat
irregular: >-
  except, biweekly, bi-weekly, bimonthly, bi-monthly, other days, remaining days, rest of the week, weekdays, weekends,
  dialysis days, while awake, days off, week off, weeks off, skip, skips, skipping, omit, omitting, not on, none on
prn: >-
  prn, sos, as needed, as-needed, if needed, when needed, as required, when required, if required, as necessary,
  when necessary, if necessary, as and when required, pro re nata, on demand

for: >-
  for, for the next, for the first, for a further, for another, for an additional, for a total of, for total of,
  for up to, for the following, for a period of, for a duration of, to complete
more: more, further, additional, consecutive, full
course: course
first_day: first day, 1st day
offset: ago, later, prior, apart, supply, old, earlier
anchor:
  point: before, after, until, till, since, within, through, thru
  stretch: over, over the last, over the past, in the last, in the past
then: then, followed by, thereafter, subsequently, after that, afterwards, f/b
# A verb that scales a dose leaves it unknown, unless the result is stated.
change:
  shift: >-
    increase, increasing, decrease, decreasing, reduce, reducing, raise, raising, lower, lowering,
    titrate, titrating, uptitrate, uptitrating, up-titrate, taper, tapering, wean, weaning,
    step up, step down, go up, going up, go down, going down, cut, cutting, bump, incr, decr, ↑, ↓
  swap: change, changing, adjust, switch, switching
  scale: double, doubling, halve, halving
changed:
  shift: >-
    increased, decreased, reduced, raised, lowered, titrated, uptitrated, up-titrated, downtitrated, tapered,
    weaned, bumped, upped, escalated
  swap: changed, adjusted, switched
  scale: doubled, halved
arrow: ->, -->, =>, →
now: now, currently
from: from
by: by, increments of, steps of
old: >-
  previously, formerly, instead of, rather than, down from, up from, used to take, prior dose, previous dose, (was, not
limit: >-
  max, maximum, max of, maximum of, max dose, maximum dose, max daily dose, maximum daily dose, mdd, nte, not to exceed,
  do not exceed, not exceeding, never exceed, more than, no more than, not more than, limit, limit of,
  limit to, up to, upto, at most, <, ≤
quantity: "#, disp, dispense, dispensed, qty, quantity, mitte, refill, refills, rf, pack of, box of, bottle of"
optional: >-
  may repeat, can repeat, goal, target, target dose, toward, towards, aim for, aiming for
# After one of these, the amount that is written is not the one that is taken at a time.
unsure: weekly total, total weekly, per week total, total per week
# More is given than the stated dose, by a rule.
supplement: >-
  plus sliding scale, + sliding scale, with sliding scale, plus a sliding scale, with a sliding scale,
  plus ssi, + ssi, plus iss, + iss, plus scale, + scale, plus correction, + correction, with correction,
  plus correctional, plus corrections, plus low dose sliding scale, plus moderate dose sliding scale,
  plus high dose sliding scale
total: total, total of, in total, cumulative, cumulative dose, total dose, lifetime dose
daily_total: total daily dose, daily dose, daily dosage, tdd, daily total, total daily
divided: divided, div, split, ÷, equally divided, divided between, split between
take: >-
  take, takes, taking, took, give, gave, chewed, use, uses, apply, inject, instill, instil, place, insert, chew, dissolve,
  administer, sig, directions, instructions, route, frequency, duration, dosage

dash: "-, –, —, ‐, ‑, −, ~"
to: to
or: or
and: and, &, plus, +
slash: /
per: per
article: a, an
in: in
"on": "on"
of: of
open: (, [
close: "), ]"
preposition: with, at, via, into, if, when, while, as, during, starting, because, but, on top of, @
filler: >-
  the, is, was, be, been, to be, will, should, she, he, her, his, it, you, your, patient, pt, taken, given, continue,
  start, only, regularly, scheduled, about, approximately, push, solution, soln, sol, suspension, susp, syrup, liquid,
  elixir, injection, inj, cream, ointment, gel, inhaler, mdi, hfa, pen, powder, er, xl, xr, sr, dr, cr, mr, ec, ir, odt,
  chewable, extended release, extended-release, delayed release, delayed-release, modified release, modified-release,
  scored, coated, film coated, film-coated, enteric coated, enteric-coated, gastro-resistant, dispersible, soluble,
  effervescent, disintegrating, sugar free, sugar-free, strength, prolonged release, prolonged-release, slow release,
  extended release 24 hr, extended release 24 hour, extended release 12 hr, extended release 12 hour,
  behind ear, behind the ear, behind one ear,
  baby, extra strength, extra-strength, regular strength, maximum strength, double strength, double-strength, them, cuts, splits, breaks, told to, advised to,
  together, at once, at a time, whole, food, water, (s), ranging from, ranged from, range from,
  ranges from, varying from, :, =, *, |
