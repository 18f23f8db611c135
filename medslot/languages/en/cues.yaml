# Words that say something of the drugs near them, after ConText (Harkema et al., 2009).
#
# words     spellings with commas between them. "a|b" is either word, and "a?" may be left out. The longest one wins.
# status, when, action    what the cue implies. Two statuses are not a record's: `no_record`, and `denied`, which is
#           `not_taken`, or no record where it is an allergy that is denied.
# side      where the cue stands: before its drug (the default), after it, or either.
# reach     how many other words may lie between them; 3 by default. A joiner counts as 4.

cues:
  - status: denied
    reach: 0
    words: >-
      no, nil, without, w/o, neither, nor, no known|further|more|other, not treated with, no history|hx|use of, no h/o
  - status: denied
    reach: 1
    words: >-
      not, never, cannot, isn't, aren't, wasn't, hasn't, haven't, don't, doesn't, didn't, won't, can't
  - {status: denied, reach: 12, words: "denies, denied, deny, negative for"}
  - {status: denied, side: either, reach: 0, words: ": no|none|denies, ? no"}
  - status: no_record
    side: after
    reach: 0
    words: >-
      allergy : no|none|denies|denied, allergy ? no, allergy was|is|has? been? ruled|cleared|excluded|denied|disproved|delabeled|delabelled,
      allergy label|testing|test was|is? removed|negative
  - status: no_record
    reach: 8
    words: >-
      mother|father|sister|brother|wife|husband|son|daughter|mom|mum|dad|aunt|uncle|partner who? takes|uses|is|has|had|died
  - {status: no_record, reach: 1, words: ":? no known? drug? allergy|allergies to"}
  - status: allergy
    when: current
    reach: 14
    words: >-
      allergic|allergy|allergies|anaphylaxis|hypersensitivity|intolerance|intolerances|intolerant to, intolerant of,
      allergic|adverse|bad|severe|a reaction|reactions to, allergies include|are, nkda|nka|allergies except,
      :? no|denies known|any? drug? allergies ,? except|besides|other|apart
  - status: allergy
    when: current
    side: after
    reach: 0
    words: >-
      allergy, allergies, allergic, intolerance, intolerant, hypersensitivity
  - status: not_taken
    side: either
    reach: 6
    words: >-
      refused, refuses, declined, declines, contraindicated, avoided, deferred,
      not|never been? given|taking|administered|started|taken|indicated|needed|required|recommended|filled
  - {status: not_taken, reach: 1, words: "rather than, ran|run out of, noncompliant with"}
  - status: not_taken
    when: plan
    reach: 7
    words: >-
      avoid, avoiding, avoidance of, refrain|abstain from, precludes|precluding, unwilling|reluctant|hesitant to, stay away from,
      hold|holding off, no need|indication|role for, not a good? candidate for
  - status: held
    side: either
    words: >-
      holding, held, on hold, withheld, paused, suspended, temporarily stop|stopped|discontinued
  - status: stopped
    side: either
    words: >-
      stopped, stopping, discontinued, discontinuing, discontinuation, d/c'd, dc'd, d/ced, ceased, quit, completed,
      finished, weaned|tapered|taken|came off, no longer, not|didn't tolerate|tolerated
  - {status: held, when: plan, side: either, words: "hold, withhold, pause"}
  - status: stopped
    side: after
    words: ",? which|but he|she|it? was|is|were? stopped|discontinued, and it|this|that was stopped|discontinued"
  - {status: held, side: after, words: ",? which|but it? was|is|were held"}
  - {status: not_taken, side: after, words: ",? which|but he|she refused|declined"}
  - {status: stopped, when: plan, side: either, reach: 1, words: "stop, discontinue, d/c, cease"}
  - status: stopped
    reach: 1
    words: >-
      off, instead of, in place of, switch|switched|change|changed|transitioned|converted her|him? from
  - {status: stopped, side: after, reach: 0, words: "switched|changed|transitioned|converted to, replaced by|with"}
  - status: stopped
    when: past
    reach: 5
    words: >-
      used to, tried, failed, previously, formerly, had been on|taking, cycles of, previous|prior|past treatments|medications included, unresponsive to, at that time
  - {status: stopped, when: past, side: either, reach: 5, words: "in the past, years ago, as a child"}
  - status: possible
    when: plan
    reach: 6
    words: >-
      consider, considering, consideration, possibility of, might, may need|require|benefit|try|add|start, could,
      option, options, offered, candidate for, discussed starting|adding
  - {status: possible, when: plan, side: after, words: "be|being considered|added|tried, contemplated, is an option"}
  - {status: possible, when: plan, reach: 14, words: "if"}
  - status: active
    side: either
    words: >-
      not|never stop|stopped|discontinue|hold|miss|missed|increase|decrease|change, :? no missed|change|changes
  - status: active
    when: current
    words: >-
      takes, taking, uses, using, tolerates, tolerating, is|are|am|remains|currently|still|now|maintained on,
      has|have been on
  - status: active
    when: plan
    action: continue
    words: >-
      continue, cont, refill, refilled, renew, renewed, remain|stay on, keep, maintain
  - {action: continue, side: either, words: "continued, continues, continuing"}
  - action: start
    when: plan
    words: >-
      start, restart, resume, begin, add, initiate, commence, prescribe, prescribed, prescription|script|rx for, try,
      trial of, place|put her|him? on
  - action: start
    side: either
    words: >-
      started, starting, restarted, resumed, began, begun, added, adding, initiated, commenced, placed her|him? on
  - {action: increase, side: either, words: "increase, increased, increasing, uptitrate, uptitrated, raise, raised"}
  - action: decrease
    side: either
    words: >-
      decrease, decreased, decreasing, reduce, reduced, taper, tapered, tapering, wean, weaned
  - when: plan
    reach: 12
    words: >-
      will, we'll, i'll, going to, recommend, recommended, suggest, should, is to, advised, instructed, discharged,
      sent home
  - when: during
    side: either
    reach: 6
    words: >-
      given, gave, received, administered, injected, infiltrated, instilled, applied, infused, anesthetized,
      anaesthetised
  # These imply nothing, and hide a shorter cue.
  - words: >-
      if needed|required|necessary|tolerated, hold for|if|when|parameters, then stop, d/c home, not only, on and off,
      off and on, seasonal allergies

# Words that shape a cue's scope.
marks:
  joiner: ",, and, or, &, /, +, plus, as well as"
  terminator: ";, but, however, although, though, whereas, while, because, so, except, until, unless"
  # Not counted against a reach.
  filler: >-
    the, a, an, any, her, his, my, your, their, some, is, was, were, are, be, been, being, has, have, had, on, to, also,
    currently, ever, yet, home, take, use, give, receive, receiving, need, require, want, true, known, drug, dose, doses, -,
    including
  of: of
  # After a heading, this says that nothing is under it.
  nothing: none, nil, nkda, nka, n/a, no known
