# What the sentence splitter knows of English. Stored models depend on where it cuts.

words:
  # The full stop after one of these ends no sentence.
  never_final: >-
    Ms, approx, cf, dr, dra, e.g, fig, i.e, mr, mrs, prof, sr, st, vs
  # After one of these it does so only before a capital.
  shorthand: >-
    al, bid, cap, caps, cc, cont, disp, etc, g, gm, gtt, gtts, h, hr, hrs, incl, inj, iv, max, mcg, meq, mg, min, ml,
    no, oint, po, prn, pt, q, qd, qid, sol, sp, spp, subq, supp, susp, tab, tabs, tbsp, tid, tsp, u, vit, wk, wks
  # Shorthand that a capital letter follows: "vit. D".
  before_a_letter: >-
    vit
  # A line that ends in one of these goes on.
  dangling: >-
    an, and, as, at, because, by, every, for, from, her, his, in, is, not, of, on, or, per, takes, taking, the, then,
    to, via, was, were, with

# Regular expressions.
patterns:
  answer: yes|no|none|denies|never
  order_unit: mg|mcg|micrograms?|g|units?|ml|%
  amount_unit: mg|mcg|g|ml|meq|units?|tab(?:let)?s?|puffs?
  # A line that opens with one of these goes on from the line before.
  continuing: mg|mcg|ml|meq|units?|tablets?|tabs?|times|daily|days?|weeks?|hours?|p\.?o|[btq]\.?i\.?d|p\.?r\.?n|q\.?d|q\.?h\.?s|q\.?\d+h?|twice|needed|mouth
