# How English puts the words of a direction together. The passes of `phrases` run in turn, and then, on what is left
# without the fillers, those of `clauses`. In each pass the first rule that matches at a place wins, and a word that no
# rule takes stays as it is. The tests check that each example uses its rule.
#
# pattern  A regular expression over the kinds of the other files, the `kinds` and the PARTS below. `unit=g` is one
#          meaning of a kind. Digits have the kind `few` up to 4 and `number` above.
# gives    What takes the words' place, joined by " + "; with no `gives`, nothing does. `count` or `time=night` is a
#          phrase with the words' numbers and unit; `(1)` is a group as it stands; `times(1, 2)` is what that function
#          of directions/phrases.py reads from those groups; and `... as rate` changes the kind.
# keep     The kinds among the words that stay, after what is given.
# only     Where a rule of `clauses` holds: in a `label` that stands alone, in a `note`, or in words of a note that a
#          model has `judged` to be the regimen.

# The kinds that rules make, and the meanings that patterns tell apart.
kinds: >-
  spelt, range, ratio, days, count, bare, stray, measure, strength, day_total, rate, concentration, contents, frequency,
  loose, window, duration, days_on, later, condition, occasion, maximum, most, new, restated, counted,
  few=1, spelt=1, range=large, loose=spaced, window=days, repeats=1, count=0, count=1, count=drop, bare=1, form=drop, word=gap, change=order, change=factor, unit=g, unit=unit, device=tablet, aside=test, unit=mL, unit=L, unit=teaspoon,
  unit=tablespoon, unit=ounce, period=minute, period=hour, period=day, period=week, adverb=week, meridiem=evening, time=noon,
  time=afternoon, time=evening, time=night, measure=mL, measure=to, strength=to, day_total=to, rate=to, count=to, bare=to,
  number=5, number=6, number=7, number=8, number=10, number=12, number=24, number=48, number=52, number=72,
  frequency=interval, frequency=times, frequency=spaced, frequency=adverb, frequency=per, frequency=daily

parts:
  DIGITS: few|number
  SMALL: tens numeral? | numeral
  ONE: few|number|spelt|fraction|roman|mask
  N: few|number|spelt|fraction|roman|mask|range
  SLASHED: few|number|spelt|fraction|roman|mask|range|ratio
  UNIT: unit|ng
  MEASURE: N (?:UNIT (?:slash body)? (?:dash|to|or) N (?=dash? UNIT) | of? article | extra | more)? dash? UNIT
  EACH: slash|per
  ADVERB: adverb|daily
  PERIOD: (?:article|EACH|every|in (?:article|every)?) (?:ordinal|N)? dash? (?:period|ADVERB) | ADVERB | daytime
  CLOCK: (?:clock|DIGITS|spelt) (?:oclock meridiem? | meridiem) | clock (?:period)?
  DAY: weekday|weekdays
  REST: rest|off
  PROSE: word|suspect|filler
  END: comma|stop|close|$
  TIMING: per_day|per_week|od|every|repeats|time|meridiem|meals|meals_and_night|prn|single|daily|adverb|hourly|up_to|first_day|DAY
  HOURS: few|spelt|number=5|number=6|number=8|number=10|number=12|number=24|number=48|number=72
  UNO: few=1|spelt=1
  VOLUME: unit=mL|unit=L|unit=teaspoon|unit=tablespoon|unit=ounce
  SHORT: period=minute|period=hour
  WHOLE_DAY: UNO? period=day | number=24 period=hour
  TIME_NEXT: (?:in|at|anchor|with|every|article|filler){0,3} (?:time|meridiem|meals)
  DOSING_NEXT: >-
    (?:filler|comma|dash|name){0,3} (?:route|both_sides|TIMING|END|for|x|at|in|on|with|anchor|if|and|then|limit|or? take
    |of? filler? word? name|(?:article|EACH) (?:period|time)|ordinal|other_days|alternating
    |N dash? (?:times|x|hourly|period|adverb|repeats)|ratio (?:times|hourly)|few (?:article|EACH) period)

  # Lists of kinds, which the code reads too.
  NUMBERED: SLASHED|AMOUNT|padded|ordinal|repeats|days
  NAMED: UNIT|form|inhalation|device|doses
  LENGTH: period|ADVERB|hourly
  BEFORE_A_NAME: take|filler|form|route|of|article|unit|period|DIGITS|numeral
  WEEKLY: DAY|per_week
  WHEN: TIME|DAY|other_days|frequency|most|days_on|irregular|occasion|doses|rate|prn
  ALL_DAY: duration|DAY|days_on|cycle|rest|route
  AMOUNT: measure|strength|count|bare|stray|day_total|rate|ratio|concentration
  TIME: time|meridiem|clock|meals|meals_and_night
  TIMED: WHEN|duration

  # In clauses
  FROM_TO: measure=to|strength=to|day_total=to|rate=to|count=to|bare=to
  LEAD: (?:word|name|of|article|colon|at|take|total|dash|in|open|form)*
  VALUE_NEXT: LEAD (?:AMOUNT|omitted|frequency|doses|time|prn|od)
  PER: (?!frequency=interval|frequency=times) (?:window|frequency|loose)
  TO: (?:to|up_to) (?=VALUE_NEXT) | arrow
  CHANGE: change | changing | (?:from|step) (?=VALUE_NEXT) | by (?=AMOUNT|omitted)
  OWN_CLAUSE: (?!comma|stop|close|then|take|limit|maximum|most|aside|arrow|(?:to|up_to) VALUE_NEXT) .
  SAME_SENTENCE: (?!stop|then|aside|arrow|(?:to|up_to) VALUE_NEXT) .
  NEAR: (?:(?!AMOUNT|then|new|alternating) .)*?
  OFTEN: frequency=interval|frequency=daily|frequency=times|frequency=per
  COUNTED: frequency=interval|frequency=times|frequency=spaced|frequency=adverb
  BRACKET: (?:(?!AMOUNT) .)* open (?:(?!AMOUNT|close|take) .)*
  BEFORE_A_DOSE: (?!frequency|prn|count|bare|od|time|up_to) .
  BETWEEN_TIMES: (?:word|at|in|on|anchor|with|every|article|of|open|close|dash|route|prn)*

phrases:
  digits:
    - example: "*** tablets"
      pattern: star{2,} (?=form|UNIT|times|period|N star)
      gives: mask
    - example: "* with food *"
      pattern: star
      gives: filler
    - example: T1T
      pattern: ^ (?:device=tablet | unit=unit) (?=DIGITS|numeral)
      gives: take
    - example: 1-0-1
      pattern: (few|glyph) dash (few|glyph) dash (few|glyph) (?!dash|UNIT|times|period)
      gives: (1) as count + time=morning + (2) as count + time=noon + (3) as count + time=night
    - example: 1-1-0-2
      pattern: (few|glyph) dash (few|glyph) dash (few|glyph) dash (few|glyph) (?!dash|UNIT|times|period)
      gives: (1) as count + time=morning + (2) as count + time=noon + (3) as count + time=evening + (4) as count + time=night
    - example: 12/03/21
      pattern: >-
        (?:DIGITS|padded) (?:(?:slash|dash) (?:DIGITS|padded)){2} (?!UNIT|slash|dash|form|times|period)
        | padded slash (?:DIGITS|padded) | DIGITS slash padded
      gives: word
    - example: 8/24 hours
      pattern: DIGITS slash number=24 (?=period=hour)
      gives: (0)
    - example: 3/4 times  # Three or four.
      pattern: (?!UNO) DIGITS slash (?!number=7|number=12|number=52) DIGITS (?=dash? (?:times|x|period|hourly))
      gives: range
    - example: 5/325
      pattern: DIGITS (?:slash DIGITS)+ | DIGITS (?:dash DIGITS){2,5} (?=UNIT)
      gives: slashed(0)
    - example: "8:30"
      pattern: (?:DIGITS|padded) colon (?:padded|number) (?!UNIT|form|(?:dash|to) DIGITS (?:UNIT|form))
      gives: clock=parted

  numbers:
    - example: two fifty
      pattern: numeral tens numeral? (?!scale) | point DIGITS | padded
      gives: mask
    - example: I agree
      pattern: roman (?!form|route|both_sides|inhalation|TIMING|dash|to|or|x|at|in|for|DIGITS)
      gives: word
    - example: 3rd
      pattern: DIGITS th
      gives: ordinal
    - example: two hundred and fifty
      pattern: >-
        (?:SMALL|DIGITS|article) (?:(?:scale|thousands) (?:and? SMALL (?!times|form))?)+ | SMALL? point numeral+
        | (?:SMALL|DIGITS) (?:and (?:fraction|glyph) | glyph (?!times)) | few dash glyph (?!times) | SMALL
      gives: spelt(0)
    - example: 1/2 times  # Once or twice.
      pattern: glyph (?=times)
      gives: mask
    - example: ½
      pattern: glyph
      gives: (0) as fraction

  hours:
    - example: q6
      pattern: >-
        every HOURS (?:(?:dash|to|or) HOURS)? ()
        (?!UNIT|form|reading|dash|(?:to|or) ONE|PROSE period|word|suspect|stop? period|open ONE|article|ADVERB|hourly|time|meridiem)
      gives: (0) + phrase(1) as period=hour

  ranges:
    - example: 0-1-0
      pattern: count=0 time
    - example: increase NAME 2 units  # So few units are more likely the step than the new dose.
      pattern: (change (?:filler|name)*) (?=(?:few|number=5|number=6|number=8|number=10) unit=unit (?!to))
      gives: (1) + by
    - example: one (1)
      pattern: (ONE) open (ONE) close
      gives: repeated(1, 2)
    - example: (3) times
      pattern: (?<!ONE) open (ONE) close (?=times|period|UNIT|form)
      gives: (1)
    - example: 25-50
      pattern: ONE (?:(?:dash{1,2}|to|or) ONE)* (?:dash{1,2}|to|or) number (?!(?:dash{1,2}|to|or) ONE)
      gives: range=large
    - example: 1 to 2
      pattern: between ONE and ONE | ONE (?:(?:dash{1,2}|to|or) ONE)+
      gives: range

  others:
    # Words and numbers that are not about the regimen
    - example: if pain is above 7
      pattern: >-
        if (?:PROSE|name|article|of|or|never|route|in|to|more|anchor|for|REST|with|reading|percent|body|slash|limit|over
        | (?:SLASHED) (?!UNIT|form|times|x|TIMING|at|in filler) period?)*
      gives: condition
    - example: for sox
      pattern: (?<=for|prn|word) suspect (?!N)
      gives: word
    - example: to lower the pressure
      pattern: to (?:change|swap|aside) (?=filler? (?:word|suspect) (?!to N|by|from))
      gives: word
    - example: do not crush or split
      pattern: never (?:PROSE|take|comma|or|and|slash)* divided
      gives: aside
    - example: may increase
      pattern: >-
        (?:maybe PROSE* | never) (?:filler|to|name|take|maybe)* (?:change|changing|swap|taper|extra)
        | never (?!(?:PROSE|to|name|take)* limit) (?:filler|to)* take?
      gives: aside
    - example: do not take more than
      pattern: never (?:PROSE|to|name|take)* (limit)
      gives: (1)
    - example: doubled to
      pattern: scaled (?=(?:filler|name)* to)
      gives: change
    - example: "81 mg #4"
      pattern: (?<=unit) quantity few
      gives: unsure
    - example: dispense 30 tablets
      pattern: quantity (?:colon|quantity)* N (?:UNIT|form|container)? | N refills | refills colon? x? N (?!UNIT|form)
    - example: dispense weekly
      pattern: quantity (?:ADVERB|every)
      gives: aside
    - example: 3 lbs
      pattern: SLASHED dash? (?:reading|body) | every (?=reading)
      gives: word
    - example: with 5 mg of senna
      pattern: (?:in|with) (?:filler* MEASURE (?<!VOLUME) (?=of? (?:PROSE|cup)) | MEASURE (?<!VOLUME) (?=END))
      gives: measure(0)
    - example: in 200 ml of water
      pattern: >-
        (?:in|with) filler* (?:MEASURE (?=of? (?:PROSE|cup)) | (?:N|article)? (?:of? article)? filler? cup)
        | in MEASURE (?<=VOLUME) | with MEASURE (?=END) | in fraction (?!UNIT|period|article)
    - example: with a 10 mg tablet
      pattern: with (?:filler|article|spelt)* MEASURE form
      gives: word
    - example: for night sweats
      pattern: (?<=for) time (?=word)
      gives: word
    - example: the night before surgery
      pattern: (?<!in|at|every|and) filler time (?:anchor|of) (?=filler? word)
      gives: doses
    - example: 30 g tube
      pattern: N dash? (?:unit=g|VOLUME) container
    - example: 100 mcg inhaler
      pattern: N dash? UNIT container
      gives: measure(0)
    - example: 100 unit/mL (3 mL) pen
      pattern: (?<=unit) open MEASURE close (?:form|container) | N container
    - example: cream 30 g
      pattern: spread comma? number unit=g (?!slash)
    - example: 325 mg (65 mg elemental iron)
      pattern: (?:(?<=unit) | (?<=unit form)) open (?:word|aside)? MEASURE of? elemental (?:word|name)? close?
    - example: 0.1%
      pattern: SLASHED percent | DIGITS colon DIGITS

    # Times that are no duration
    - example: 7 days off
      pattern: >-
        (?:article (?=N))? N dash? (?:form dash? REST period | period (?:form? REST | of REST)) | article period REST
        | REST for N period
      gives: days(0) as rest
    - example: 3 weeks on, 1 week off
      pattern: N period on (?=(?:comma|and|then|slash)* N period REST)
      gives: days(0)
    - example: for 3 days tablets
      pattern: (?:for|x) (?:N|article) article? dash? period (?=filler{0,2} form)
      gives: days(0)
    - example: 2 a day before meals
      pattern: article period=day (?:offset | (?=anchor|filler{0,2} form))
      gives: interval(0) as frequency=per
    - example: 30 minutes before
      pattern: >-
        (?:for|x)? (?:N | article | fraction article) dash? period (?:offset | (?=filler{0,2} form))
        | (?:N | article | fraction article) period (?=anchor)
    - example: daily from next Monday
      pattern: (?:anchor|from|on)? coming weekday
      gives: later
    - example: the next morning
      pattern: coming
      gives: word
    - example: after 2 weeks
      pattern: anchor (?:(?:N|article) article? period | period N | days | ratio | on? weekday) | from (?:weekday (?!dash|to|through) | period N)
      gives: later
    - example: over 30 minutes
      pattern: (?:in|over) (?:article|every)? (?!(?:number=24|number=48|number=72) dash? period=hour) N? article? dash? SHORT
      gives: hours(0)
    - example: in 24 hours
      pattern: (?:in|over) (?:article|every)? N? article? dash? period
      gives: hours(0) as window=days
    - example: after each stool
      pattern: (?:anchor|with|at) every (?=word|suspect|filler)
      gives: occasion

    - example: qid after food and at night
      pattern: (?<=period|per_day|daily) (?:anchor|with) filler (?=and (?:at|anchor) time)
      gives: meals=morning noon evening
    - example: before exercise and at night
      pattern: >-
        (?<=word|suspect) filler? and (?=(?:at|in|anchor|with|filler|every)* (?:time|meridiem))
        | (?<=time|meridiem) and (?=(?:at|in|on|anchor|with|filler|every)* (?:word|suspect))
      gives: irregular

    # Amounts
    - example: in 3 divided doses
      pattern: in? N (?:divided doses? | doses divided) | divided? (?:in|filler) N doses
      gives: divided
    - example: 10/100 mg/5 mL
      pattern: (?:ratio|days) dash? (?:VOLUME | UNIT EACH N? VOLUME)
      gives: ratio=?
    - example: 5/325 mg
      pattern: >-
        ((?:ratio|days) dash? UNIT | DIGITS UNIT (?:slash DIGITS UNIT)* (?:slash DIGITS UNIT (?<!VOLUME) | slash DIGITS UNIT (?=EACH N? unit))
        | DIGITS UNIT (?:dash DIGITS UNIT){2,5}) (?:EACH N? (?:form|doses))?
      gives: combination(1)
    - example: NAME 325 mg / NAME 5 mg
      pattern: (?<=name) DIGITS UNIT (?:slash name DIGITS UNIT)+ (?!EACH)
      gives: combination(0)
    - example: 500 mg/calciferol
      pattern: MEASURE slash (?=word|suspect|name) | (?<!name) slash name MEASURE
      gives: ratio=?
    - example: 1 unit for every 10 g
      pattern: for every N dash? (?:UNIT|reading|word) | MEASURE (?:per N (?!form|period|unit))
      gives: unsure
    - example: a daily dose of 300 mg
      pattern: daily_total (?:filler|of|colon)* MEASURE (?:EACH body)?
      gives: measure(0) as day_total
    - example: 15 mg/kg/day
      pattern: (MEASURE (?:EACH body)?) (?:slash WHOLE_DAY | (?<=body) (?:per|article) period=day)
      gives: measure(1) as day_total
    - example: 5 mL/hour
      pattern: MEASURE (?:EACH body)? (?:slash UNO? period | (?:per|article) SHORT)
      gives: measure(0) as rate
    - example: 5 mg/16 hours
      pattern: MEASURE (?:EACH body)? slash N period
      gives: unsure
    - example: 15 mg/kg/dose
      pattern: MEASURE EACH body (?:EACH doses)?
      gives: measure(0)
    - example: 5 mL in 100 mL
      pattern: (MEASURE) (?<=VOLUME) in N VOLUME
      gives: measure(1)
    - example: 5 mL/100 mL
      pattern: MEASURE (?<=VOLUME) EACH N? VOLUME
    - example: inject 40 mg/0.4 mL
      pattern: (?:(?<=take) | (?=MEASURE in)) (MEASURE) (?:EACH|in) (N VOLUME)
      gives: concentration(1, 2) + measure(1) as contents
    - example: 250 mg/5 mL
      pattern: (MEASURE) EACH (N? VOLUME)
      gives: concentration(1, 2)
    - example: 10 mg in 1 g
      pattern: MEASURE (?:EACH|in) N unit
      gives: combination(0)
    - example: 10 mg/g
      pattern: MEASURE EACH unit
    - example: 100 mcg/puff
      pattern: (MEASURE) EACH UNO? (form|inhalation|doses)
      gives: measure(1) as strength + (2) as form
    - example: 100 mcg/2 puffs
      pattern: MEASURE EACH N (?:form|inhalation|doses)
      gives: unsure
    - example: 500 mg tablets
      pattern: MEASURE (?:every (?=END) | (?=(?:filler|route|name){0,3} form)) | (?<=few x|spelt x|range x|fraction x) MEASURE
      gives: measure(0) as strength
    - example: 5-10 mg
      pattern: MEASURE | article unit (?=of)
      gives: measure(0)
    - example: 1 tablet to 2 tablets
      pattern: N form (?:dash|to|or) N form
      gives: count
    - example: a tablet and a half
      pattern: (?:ONE|article) form and fraction (?=END|TIMING|route) (?!single)
      gives: spelt(0) as count
    - example: 2 inhalations
      pattern: N (?:x | of? article | of)? (?:filler|route|name){0,3} dash? inhalation
      gives: count + route=inhaled
    - example: half a tablet
      pattern: >-
        N (?:x | of? article | of)? (?:filler|route|name){0,3} dash? (?:form|device) | (?:article | (?<!route) whole) form (?!rest)
        | N (?=every (?:route|TIMING) (?<!time|meridiem|weekday|daily|adverb|hourly)) every
      gives: count
      keep: route
    - example: take 1 white tablet
      pattern: (?:^|(?<=take)) (?:few|spelt|fraction|range) (?:(?!word=gap) word){1,2} form
      gives: count
    - example: two 500 mg tablets
      pattern: >-
        (?:N (?:x | of? article | of filler)? open? | article) (?=N dash? UNIT close? (?:filler|route|name){0,3} form)
        | N x (?=N UNIT (?:route|TIMING|close|N times|at|in|filler))
        | (?:(?:spelt|fraction) | (?<=take) (?:few|range)) (?:of? article | of filler)? (?=DIGITS dash? UNIT)
      gives: count
    - example: 3 x 500 mg  # In German, three times a day.
      pattern: N x? (?=N UNIT) | N x (?=name N UNIT)
      gives: unsure

    # Frequencies and durations
    - example: 12 hours a day
      pattern: (?:for|on|x)? N SHORT (?:(?:of? (?:article|EACH)|in|of filler) period | adverb)
    - example: 5 days a week
      pattern: (?:for|on|x)? (N (?:period=day|time)) (?:(?:of? (?:article|EACH|every)|in|of filler) period=week | adverb=week)
      gives: days(1) as days_on
      keep: time
    - example: for 5 days every 4 weeks
      pattern: >-
        (?:(?:for|x) | on? (?!N period of? every N)) (N (?:period|time))
        ((?:of? (?:article|EACH|every)|in|of filler) period | (?<=period) (?:adverb | of? every N period))
      gives: days(1) + cycle(1, 2)
      keep: time
    - example: 2-3 times a day
      pattern: >-
        (SLASHED dash? (?:times|x) | repeats (?:(?:dash|to|or|slash) (?:repeats | N (?:times|x)))? times?
        | N (?:times|x) (?:dash|to|or) N (?:times|x) | (?:spelt|few) (?:to|or) repeats)
        (?:route|filler|dash|stop){0,2} (PERIOD | anchor N period | period (?!N|period))
      gives: times(1, 2)
      keep: route
    - example: 1 tablet 3 a day
      pattern: (?:(?<=few form|spelt form|fraction form|range form) | (?<=spelt|fraction) (?=few)) (N) ((?:article|EACH) period)
      gives: times(1, 2)
    - example: every 2 hours during the day
      pattern: (?<=period|hourly) daytime
      gives: irregular
    - example: during the day
      pattern: daytime
      gives: time=daytime
    - example: 2.5 mg x 6 weekly  # Six tablets once a week, or six doses a week.
      pattern: (?<=unit) x N (?=adverb)
      gives: unsure
    - example: x3/day
      pattern: (?:x|times) (N) times? ((?:article|EACH) period | ADVERB)
      gives: times(1, 2)
    - example: once in the morning
      pattern: repeats=1 (?=TIME_NEXT)
    - example: twice in the morning
      pattern: repeats (?=TIME_NEXT)
      gives: frequency=times
    - example: every other day
      pattern: (?:every|on)? ordinal (?:(?:or|to|dash) ordinal)? (?:period|time|DAY) (?<!unit period) | every N (?:time|meridiem)
      gives: interval(0)
      keep: time|meridiem|DAY
    - example: q4-6h
      pattern: >-
        every (?:SLASHED (?:period? (?:dash|to|or) N)? article? dash?)? (?:period|ADVERB|hourly)
        | (?<!take) (?:SLASHED dash?)? hourly | hourly | DIGITS dash adverb
        | (?:(?<=route|few|spelt|number) | (?<=few form) | (?<=spelt form)) (?:DIGITS|spelt) adverb
      gives: interval(0)
    - example: q15
      pattern: every N (?!UNIT|form|dash|word|suspect|stop period)
      gives: irregular
    - example: 5 mg 4-6 hours prn
      pattern: (?<=unit|form|route|few|spelt|range) (?:number|range|spelt|few) period=hour (?=prn)
      gives: interval(0)
    - example: 10 mg 1 weekly
      pattern: (?<=unit|form|comma) UNO (?=adverb)
      gives: count
    - example: 10 mg 3 weekly  # Three tablets a week, or one every three weeks.
      pattern: (?<=unit|form|comma) (?:DIGITS|spelt) adverb
      gives: unsure + irregular
    - example: daily, weekly INR
      pattern: (?:(?<=comma|stop|and|with|open|daily) | (?<=daily dash)) ADVERB (?=word|suspect|aside|quantity|container)
      gives: interval(0) as loose
    - example: day 2 of 5  # How far a course has come.
      pattern: period ONE (?:of|every) (?:article|every)? DIGITS (?!dash? (?:period|reading))
    - example: days 1-21 of 28
      pattern: (period) (N (?:through N)?) (?:of|every) (?:article|every)? (DIGITS dash? period?) reading?
      gives: numbered_days(1, 2) + days(3) as cycle
    - example: days 2-5
      pattern: (period) (N (?:(?:through|and) N)? (?!UNIT|form|times|TIMING) | N (?=TIMING) (?<!few|spelt))
      gives: numbered_days(1, 2) as duration=numbered
    - example: day 3/7
      pattern: period (?:days|ratio)
    - example: first day
      pattern: first_day
      gives: duration
    - example: umpteen times a day
      pattern: times (?:(?:article|EACH) period | ADVERB)
      gives: irregular
    - example: x 10 days
      pattern: >-
        (?:for|x|times) filler? (?:article? (?:N more?)? dash? period | N more? time | days) course?
        | article? N more? dash? period course? | (?<=per_day|od|daily|time|prn|unit|form|route|comma) days (?!dash|to)
      gives: days(0)
    - example: a day
      pattern: (?:article|EACH) N? period
      gives: interval(0) as frequency=per
    - example: weekly
      pattern: adverb
      gives: interval(0) as frequency=adverb
    - example: daily
      pattern: daily | daily_total
      gives: interval(0)
    - example: bid
      pattern: per_day | per_week
      gives: times(0, 0)
    - example: 5 mg x 2 bid
      pattern: (?<=unit) x N (?=route|per_day|every)
      gives: count
    - example: 81 mg x 4  # Four tablets, or four doses.
      pattern: (?:(?<=unit) | (?<=unit route)) x (?!UNO) N (?!UNIT|form|doses|times)
      gives: repeats
    - example: x 3 doses
      pattern: (?:x|for|times|total) N (?:more? doses | times | (?!UNIT|form)) | N (?:times | x (?!N)) | repeats
      gives: doses
    - example: stat
      pattern: single
      gives: doses=single
    - example: 2 doses
      pattern: N doses
      gives: count
    - example: Monday to Friday
      pattern: (?<!dash) every? (weekday (?:dash|to|through) weekday) (?!dash)
      gives: weekdays(1)
    - example: every Monday
      pattern: every (DAY)
      gives: (1) as weekdays
    - example: at 8 am and 2 pm
      pattern: >-
        (?:at (?:CLOCK | number (?=END|and|for|time) | DIGITS (?=(?:and|comma) CLOCK)) | (?<=unit|form|route|daily|per_day|period|open) (?=number|clock) CLOCK | (?=clock) CLOCK)
        (?:(?:and|comma){0,2} at? (?:CLOCK | number (?=END|and)))*
      gives: clocks(0)
    - example: 1 tablet PO D
      pattern: (?<=route) period=day (?=END|for|x|prn|if)
      gives: interval(0)
    - example: 10 mg ON
      pattern: (?<=unit|form|route|few|spelt|range|fraction|roman|and) on (?=END|prn|for|x|then|dash|and|filler END)
      gives: time=night

    # Routes
    - example: 4 mg IN prn
      pattern: (?<=unit|form) in (?=per_day|repeats|x|prn)
      gives: route=nasal
    - example: PO or IV
      pattern: route (?:(?:or|slash) filler? route)+
      gives: route
    - example: 2.5 mg neb
      pattern: inhalation
      gives: route=inhaled
    - example: od
      pattern: od
      gives: od=times
    - example: via NG
      pattern: ng
      gives: route=enteral

    # Numbers with no unit
    - example: 20 mg 11/2 tabs
      pattern: (?<=unit) ratio (?=form) | (?<=word|suspect) unit | (?<=on|anchor) fraction (?=for|with|END)
      gives: unsure
    - example: 1 NAME 25 mg  # As a count or as the number of an item, it changes nothing.
      pattern: ^ few=1 (?=name N UNIT)
    - example: 2 NAME 25 mg
      pattern: ^ (?:few|range) (?=name N UNIT)
      gives: unsure
    - example: Creon 20 two daily
      pattern: (?<=name|word) number (?=comma? (?:spelt|fraction|few|range) (?!UNIT))
      gives: ratio
    - example: type 2 diabetes
      pattern: >-
        (?<=word|suspect) dash? (?:(?:DIGITS|range) (?=word|suspect|name|END) | N (?=word|suspect|END) (?!word name)) | (?<=on|at|anchor) N (?!TIMING) | ^ few stop | ^ number (?=name)
        | (?<=word) open (?:range|number) close
    - example: take 2  # Digits may be a strength with no unit, as in "losartan 50 daily". Words and fractions count.
      pattern: (?:(?<=take) (?!. (?:word|suspect)) | (?=. DOSING_NEXT)) (?:DIGITS|range=large)
      gives: bare
    - example: two daily
      pattern: (?:(?<=take) (?!. (?:word|suspect)) | (?=. DOSING_NEXT)) N
      gives: count
    - example: make that OLD  # A correction takes back what came before it, whatever role its own amount was given.
      pattern: retraction (?:comma|filler)* omitted
      gives: unsure
    - example: the next dose
      pattern: doses | retraction
    - example: off at night
      pattern: "off"
      gives: aside
    - example: 12 widgets
      pattern: N | clock
      gives: stray

clauses:
  fillers:
    - example: to be taken
      pattern: filler+

  eyes:
    - example: 1 drop OD at night  # The right eye.
      pattern: ^ (?!.* (?:route|both_sides)) (?=.* (?:frequency|TIME)) (.* (?:form=drop|count=drop) .*) od
      gives: (1) + route=ophthalmic
    - example: 1 drop OD  # The right eye, or once a day.
      pattern: ^ (?!.* (?:route|both_sides)) (.* (?:form=drop|count=drop) .*) od
      gives: (1)

  changes_to_come:
    - example: 1 daily, increase to 2  # A label that gives a regimen and then says to raise it means both in turn.
      only: label
      pattern: ((?:frequency|time|od) (?:(?!change) .)*) (change=order|change=factor)
      gives: (1) + phrase(2) as changing
    - example: 40 mg daily, taper 10 mg weekly
      pattern: (frequency (?:(?!taper|change) .)* | (?=. LEAD window)) taper
      gives: (1) + change
    - example: 1 tab, 3 g daily max
      pattern: (AMOUNT) (PER)? (limit) (?!VALUE_NEXT)
      gives: maximum(1, 2, 3)
    - example: 8 tablets max per day
      pattern: (AMOUNT) (limit) LEAD (frequency=per|window)
      gives: maximum(1, 3, 2)

  limits:
    - example: check the blood sugar twice a day
      only: label
      pattern: ^ aside=test
    - example: max 8 tablets in 24 hours
      pattern: (limit) LEAD (AMOUNT|doses) contents? (?:LEAD (PER))?
      gives: maximum(2, 3, 1)
    - example: max twice a day
      pattern: limit LEAD (frequency)
      gives: (1) as most
    - example: may increase to 2 tablets
      pattern: aside (?:(?!comma|stop|close|then|take|limit|change|arrow|up_to VALUE_NEXT) .)*

  changes:
    - example: increase NAME 20 mg daily
      only: judged
      pattern: ^ ((?:(?!AMOUNT|change|changing) .)*) (?!change=factor) (?:change|changing) (?=LEAD (?!FROM_TO) AMOUNT (?!.* to))
      gives: (1)
    - example: increase by 4 units to 24 units
      pattern: (?:CHANGE OWN_CLAUSE*?)? (by|step) LEAD (FROM_TO)
      gives: new + result(2, 1)
    - example: from 10 to 20 mg  # A change, or a range.
      pattern: from LEAD FROM_TO
      gives: new + unsure
    - example: increasing from 10 to 20 mg
      pattern: changing OWN_CLAUSE*? (FROM_TO)
      gives: new=changing + result(1)
    - example: changed from 10 to 20 mg
      pattern: (?:CHANGE | (?:swap|taper) OWN_CLAUSE*? from) OWN_CLAUSE*? (FROM_TO)
      gives: new + result(1)
    - example: reducing by 5 mg weekly to 10 mg
      pattern: changing SAME_SENTENCE* TO
      gives: new=changing
      keep: later|condition|maximum
    - example: increased from 5 mg daily to twice daily
      pattern: CHANGE SAME_SENTENCE* TO | arrow
      gives: new
      keep: later|condition|maximum
    - example: change 5 mg daily to twice daily
      pattern: (?:swap|taper) ((?:(?!CHANGE|swap|taper) SAME_SENTENCE)*) TO
      gives: (1) + new
    - example: increase by 2 units
      pattern: CHANGE (?:(?!comma|stop|close|then|take|change|maximum|most|up_to VALUE_NEXT) .)*
      keep: later|condition

  ceilings:
    - example: up to 2 tablets
      only: label
      pattern: ^ BEFORE_A_DOSE* up_to LEAD AMOUNT
      gives: (0)
    - example: NAME up to 2 tablets  # What is taken is not said.
      only: note, judged
      pattern: ^ (BEFORE_A_DOSE*) (up_to) LEAD (AMOUNT) (?:LEAD (PER))?
      gives: (1) + unsure + maximum(3, 4, 2)
    - example: 1 prn up to 6 tablets a day
      pattern: (up_to) LEAD (AMOUNT|doses) (?:LEAD (PER))?
      gives: maximum(2, 3, 1)
    - example: up to twice a day
      pattern: up_to LEAD (frequency)
      gives: (1) as most

  timing:
    - example: increase by 2 to 4 units weekly
      pattern: new step OWN_CLAUSE*
      keep: later|condition
    - example: daily or bid
      pattern: >-
        (?:frequency|od) (?:or|to) frequency | frequency=interval dash frequency=interval
        | (?:frequency=daily|frequency=times|od) dash (?:frequency=daily|frequency=times)
      gives: between(0)
    - example: daily with INR weekly
      pattern: (frequency (?:(?!AMOUNT|frequency|then|new) .)* word) (frequency=spaced|frequency=adverb)
      gives: (0) + irregular
    - example: in the morning at 8 am
      pattern: (?:time|meridiem) (?=BETWEEN_TIMES (?:(?:comma|or|to) BETWEEN_TIMES)? clock) | meals (?=BETWEEN_TIMES (?:time|meridiem|clock))
    - example: in the morning or evening
      pattern: >-
        (TIME) (BETWEEN_TIMES (?:comma BETWEEN_TIMES)?) (?:(?:or|to) BETWEEN_TIMES TIME | meals)
      gives: (1) + (2)
    - example: at 8 am with breakfast
      pattern: (clock) (BETWEEN_TIMES (?:comma BETWEEN_TIMES)?) (?:time|meridiem)
      gives: (1) + (2)
    - example: in the evening at bedtime
      pattern: >-
        ((?=time=noon BETWEEN_TIMES time=afternoon | time=afternoon BETWEEN_TIMES (?:time=noon|time=evening)
        | (?:time=evening|meridiem=evening) BETWEEN_TIMES (?:time=afternoon|time=night)
        | time=night BETWEEN_TIMES (?:time=evening|meridiem=evening)) .) (BETWEEN_TIMES) .
      gives: (1) + (2)

  # A limit, "od" and an adverb that may be another word's count only where nothing else says how often.
  fallbacks:
    - example: bid od
      pattern: (OFTEN NEAR) od | od (?=NEAR OFTEN)
      gives: (1)
    - example: od
      pattern: od
      gives: frequency=times
    - example: q4h up to tid
      pattern: COUNTED NEAR most | most (?=NEAR COUNTED)
      gives: (0)
    - example: up to tid
      pattern: most
      gives: up_to + (0) as frequency
  adverbs:
    - example: daily, weekly INR
      pattern: (frequency NEAR) loose | loose (?=NEAR frequency)
      gives: (1)
    - example: at night, weekly INR
      pattern: (TIME NEAR) loose=spaced | loose=spaced (?=NEAR TIME)
      gives: (1) + irregular
    - example: 5 mg, weekly INR
      pattern: loose
      gives: (0) as frequency
    - example: 1 tablet 3 daily  # The 3 may be the times.
      pattern: (?:count|bare) (?:route|comma|form)* (?!bare=1) bare
      gives: (0) + irregular

  amounts:
    - example: one daily while on prednisolone 5 mg  # The amount is another drug's.
      pattern: >-
        ((?:count|bare) (?:(?!AMOUNT) .)* TIMED (?:(?!AMOUNT|then|new) .)* (?!word=gap) word) (?:measure|strength)
        (?=(?:(?!TIMED|AMOUNT) .)* $)
      gives: (1)
    - example: 5 mL tid for 5 days, 100 mL  # The bottle.
      pattern: (duration comma?) measure=mL (?=END)
      gives: (1)
    - example: except on Sunday take 2.5 mg
      pattern: except (?:(?!AMOUNT) .)* DAY (?:(?!AMOUNT) .)* AMOUNT
      gives: (0)
      keep: DAY
    - example: 650 mg (2 tablets)  # The amount is the dose, and no strength to multiply.
      pattern: measure BRACKET (?:count|bare)
      gives: (0) + restated + counted
    - example: 2 tablets (650 mg)  # The amount may be that of one tablet or of both.
      pattern: (?:count|bare) BRACKET measure
      gives: (0) + restated
    - example: NAME 50 daily
      pattern: (?<=name) bare
      gives: (0) as stray
    - example: increase to OLD if it recurs  # The condition is that of the dose which is only proposed.
      pattern: (omitted) (?:omitted|comma)* condition
      gives: (1)
    - example: OLD and 20 mg
      pattern: omitted (?:and|or|dash) (?=AMOUNT)
      gives: unsure

  sums:
    - example: 4 g over 24 hours  # It may be several doses, as "a total of 12 mg" may.
      only: label, note
      pattern: ^ (?!.* (?:frequency|TIME|DAY|divided|day_total)) (?:(?!.* doses) .* window=days | (?!.* (?:count|bare)) .* total)
      gives: (0) + unsure
    - example: NAME 4 g over 24 hours
      only: judged
      pattern: ^ (?!.* (?:frequency|TIME|DAY|divided|day_total|doses|word)) .* window=days
      gives: (0) + unsure

  damage:
    - example: 5 ?g PO daily  # No number is kept, nor any of a list too long to be one direction.
      pattern: ^ .*? (?:damage | suspect | (?:AMOUNT (?:(?!AMOUNT|then|new) .)*){49}) .*
      keep: route|both_sides|infusion|prn
