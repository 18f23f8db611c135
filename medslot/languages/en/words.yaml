# The words that join a direction's parts, those that set a number aside, and those that bear on no number.

for: >-
  for, for the next, for the first, for next, for first, for a further, for further, for another, for an additional,
  for a total of, for total of, for up to, for the following, for a period of, for a duration of, to complete, during,
  for a maximum of, for max, for no more than, for at least
more: more, further, additional, consecutive, full, straight
offset: ago, later, prior, apart, supply, old, earlier, beforehand, pre, post
anchor: before, after, until, till, til, since, within, following, starting, beginning, commencing
coming: next, this coming
through: through, thru
over: over, over the last, over the past, in the last, in the past, over a period of
then: then, followed by, thereafter, subsequently, after that, afterwards, f/b, thn
change:
  order: >-
    increase, decrease, reduce, raise, lower the, lower her, lower his, lower your, titrate, uptitrate, wean, step up,
    step down, go up, go down, cut back, cut down, bump, incr, decr
  factor: double, halve
  report: >-
    increased, decreased, reduced, reduction, raised, lowered, titrated, uptitrated, downtitrated, tapered, weaned,
    went up, went down, bumped, upped, escalated, ↑, ↓
# A change that is still to come, so that the dose before it holds for now.
changing: >-
  increasing, decreasing, reducing, raising, lowering, titrating, uptitrating, weaning, going up, going down, building up,
  doubling, halving
# A change only where "to" follows: a patch is changed, too.
swap: change, changed, changing, adjust, adjusted, switch, switched, switching, cut, drop down, dropped
taper: taper, tapering, reducing dose, decreasing dose, reducing course, increasing dose
scaled: doubled, halved, in half, in two halves
arrow: down to, ->, -->, =>, →
from: from
by: by
step: up, down, increments of, steps of
maybe: >-
  may, can, could, might, consider, considering, considered, wants, want, asks, asked, requests, declined, declines,
  refused, refuses, ok to, okay to
never: do not, don't, don’t, dont, never, not to, does not, doesn't, doesn’t, did not, should not, must not, will not, not
extra: extra, another, an extra, an additional, a second, a further
limit:
  0: >-
    max, maximum, max dose, maximum dose, nte, not to exceed, do not exceed, don't exceed, not exceed, not exceeding,
    never exceed, without exceeding, more than, no more than, not more than, limit, limit to, limited to, at most, ≤,
    up to a maximum, up to a max, up to max, up to maximum, to a maximum, to a max, to max, to maximum
  24: max daily dose, maximum daily dose, max daily amount, maximum daily amount, daily max, daily maximum, mdd, max/day
up_to: up to, upto, as often as
quantity: "#, disp, dispense, dispensed, issue, issued, qty, quantity, mitte, pack of, box of, bottle of, supply of"
refills: refill, refills, rf, repeats
# What follows one of these, to the end of its clause, is not the regimen.
aside:
  test: check, recheck, monitor
  other: >-
    previously, formerly, was on, was taking, replaces, replacing, generic for, substitute for, in place of, instead of,
    rather than, down from, up from, used to take, prior dose, previous dose, (was, repeat, repeated, goal, target,
    toward, towards, aim for, aiming for, avoid, call, contact, review, return, follow up, see your, seek, remove,
    removing, take off, discard, throw away, wait, leave on, leave for, wash off, rinse off, rinse mouth, rinse your
    mouth, hold for, hold if, hold when, stop, stop taking, stay upright, remain upright, sit upright, collect, pick up,
    pickup, store, expires, separate from, equivalent to, drink plenty, rotate, last filled
# After one of these, the amount that is written is not the one that is taken at a time.
unsure: weekly total, total weekly, per week total, total per week, cumulative, lifetime
# More is given than the stated dose, by a rule.
supplement: >-
  sliding scale, ssi, iss, plus scale, + scale, plus correction, + correction, with correction, plus correctional,
  plus corrections
total: total, a total, in total, total dose, a total dose, totaling, totalling
daily_total: total daily dose, daily dose, daily dosage, tdd, daily total, total daily
divided: divided, divide, div, split, ÷, equally divided, divided between, split between
elemental: elemental
whole: whole
retraction: sorry, i mean, i meant, make that, scratch that, correction, actually
if: if, unless, in case of, in the event of
take: >-
  take, takes, taking, took, tk, tke, tak, give, gave, had, got, received, needs, requires, tried, chewed,
  ingested, popped, use, uses, used, apply, inject, instill, instil, place, put,
  insert, chew, dissolve, administer, swallows, drink, mix, swish, gargle, spread, sprinkle, sig, directions,
  instructions, dosage

dash: "-, –, —, ‐, ‑, −, ~"
to: to
or: or, and/or
and: and, &, plus, +, as well as
slash: /
per: per
article: a, an
in: in, in any
"on": on, n
of: of
at: at, @
between: between
with: with, w/, in addition to
open: (, [, {, =
close: "), ], }"
stop: ., ;, !, •, ●, ○, ◦, ▪, ■, □, ‣, ►, ➢, ✓, ✔, ☐, ☑
colon: ":"
# A run of these before a unit stands for a number. Elsewhere they are for emphasis.
star: "*"

# Words that can stand anywhere without changing a number.
filler: >-
  the, is, was, be, been, are, to be, will, should, she, he, her, his, it, its, you, your, their, them, this, these,
  patient, pt, taken, given, applied, inserted, instilled, injected, administered, placed, dissolved, sucked, swallowed,
  sprayed, mixed, continue, continued, start, started, begin, only, just, regularly, routinely, scheduled, about,
  approximately, approx, around, roughly, please, via, into, onto, as, when, while, but, also, currently, all, any, again,
  push, solution, soln, sol, suspension, susp, syrup, liquid, elixir, mixture, linctus, concentrate, mdi, hfa, powder,
  aerosol, er, xl, xr, sr, dr, cr, mr, m/r, ec, e/c, ir, la, ds, odt, chewable, extended release, delayed release,
  modified release, prolonged release, slow release, sustained release, immediate release, controlled release,
  extended release 24 hr, extended release 24 hour, extended release 12 hr, extended release 12 hour, scored, coated,
  film coated, enteric coated, gastro resistant, dispersible, orodispersible, soluble, effervescent, disintegrating,
  sugar free, preservative free, cfc free, strength, extra strength, regular strength, maximum strength, double strength,
  full strength, high dose, low dose, baby, level, heaped, heaping, rounded, prefilled, pre filled, medicine, crushed,
  cuts, splits, breaks, that's, that’s, together, at once, at a time, at one time, at the same time, same time, same day, on the same day, each time, thinly,
  sparingly, liberally, gently, slowly, gradually, directed, as directed, as instructed, as advised, mdu, asd, ud, utd,
  as per, early, late, mid, last thing, going to, food, water, milk, juice, meal, a meal, main meal, empty stomach,
  an empty stomach, behind ear, behind the ear, behind one ear, on top of, top of, (s), (es), 's, ’s, route, frequency,
  duration, ranging from, ranged from, range from, ranges from, varying from, told to, advised to, basis, shake well,
  skip placebo, skip placebos, skipping placebo, usually, normally, generally, typically, vitamin d, vit d, omega 3, |, ', ’, ‘, ", “, ”, >, <, ≥, ®, ™, \, …
