# Each file of words has entries of the form `kind: spellings` or `kind: {meaning: spellings}`, with commas between the
# spellings. Case, hyphens and the dots of shorthand (b.i.d.) are ignored, and the longest spelling wins.

numeral:
  0: zero, nought
  1: one, a full, a whole, one full, one whole, 1 whole, 1 full, an entire, a single, one single
  2: two
  3: three, thre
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
tens:
  20: twenty
  30: thirty
  40: forty, fourty
  50: fifty
  60: sixty
  70: seventy
  80: eighty
  90: ninety
fraction:
  0.25: quarter, a quarter, one quarter, 1 quarter, one fourth, a fourth of, qtr
  0.333333333: one third, a third of
  0.5: half, a half, one half, 1 half, half of one, one half of one, half of 1, hlf, ss
  0.666666667: two thirds
  0.75: three quarters, three quarter, three fourths
glyph:
  0.25: ¼
  0.333333333: ⅓
  0.5: ½
  0.666666667: ⅔
  0.75: ¾
scale:
  100: hundred
  1000: thousand
  1000000: million
thousands:
  1000: k, 000
point: point
roman:
  1: i
  2: ii, tt
  3: iii
ordinal:
  2: other, second, alternate, alternating, alt, alternative
  3: third
  4: fourth
  5: fifth
  6: sixth
  7: seventh
th: st, nd, rd, th
# A number that is there but cannot be known.
mask: >-
  several, few, a few, couple, a couple, a couple of, multiple, many, numerous, a number of, a handful of, xx, xxx, xxxx,
  redacted, [num], [number], <num>, <number>
