# How English puts the words of a direction together. Three passes run in turn. In each, the first rule that matches at
# a place wins, and a word that no rule takes stays as it is. A pattern is a regular expression over the kinds of the
# other files and the PARTS below. A rule names a `reader` of directions/phrases.py, or else gives a fixed `kind`.
# Digits have the kind `few` up to 4 and `number` above. The tests check that each example uses its rule.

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

numbers:
  - example: 1-0-1
    pattern: (?:few|glyph) (?:dash (?:few|glyph)){2,3} (?!dash|UNIT|times|period)
    reader: schedule
  - example: 12/03/21
    pattern: >-
      (?:DIGITS|padded) (?:(?:slash|dash) (?:DIGITS|padded)){2} (?!UNIT|slash|dash|form|times|period)
      | padded slash (?:DIGITS|padded) | DIGITS slash padded
    kind: word
  - example: 1 1/2
    pattern: (?:few (?:dash|and)? | SMALL and) few slash few (?!times|slash)
    reader: mixed_number
  - example: 5/325
    pattern: DIGITS (?:slash DIGITS)+ | DIGITS (?:dash DIGITS){2,5} (?=UNIT)
    reader: slashed
  - example: "8:30"
    pattern: (?:DIGITS|padded) colon (?:padded|number) (?!UNIT|form|(?:dash|to) DIGITS (?:UNIT|form))
    reader: clock
  - example: two fifty
    pattern: numeral tens numeral? (?!scale) | point DIGITS | padded
    reader: unknown_number
  - example: I agree
    pattern: roman (?!form|route|both_sides|inhalation|TIMING|dash|to|or|x|at|in|for|DIGITS)
    kind: word
  - example: 3rd
    pattern: DIGITS th
    kind: ordinal
  - example: two hundred and fifty
    pattern: >-
      (?:SMALL|DIGITS|article) (?:(?:scale|thousands) (?:and? SMALL (?!times|form))?)+ | SMALL? point numeral+
      | (?:SMALL|DIGITS) (?:and (?:fraction|glyph) | glyph) | SMALL | glyph
    reader: spelt_number

ranges:
  - example: one (1)
    pattern: ONE open ONE close
    reader: repeated_number
  - example: 1 to 2
    pattern: between ONE and ONE | ONE (?:(?:dash{1,2}|to|or) ONE)+
    reader: range

phrases:
  # Words and numbers that are not about the regimen
  - example: if pain is above 7
    pattern: >-
      if (?:PROSE|name|article|of|or|never|route|in|to|more|anchor|for|REST|with|reading|percent|body|slash|limit|over
      | (?:SLASHED) (?!UNIT|form|times|x|TIMING|at|in filler) period?)*
    kind: condition
  - example: for sox
    pattern: (?<=for|prn|word) suspect (?!N)
    kind: word
  - example: to lower the pressure
    pattern: to (?:change|swap|aside) (?=filler? (?:word|suspect) (?!to N|by|from))
    kind: word
  - example: may increase
    pattern: >-
      (?:maybe PROSE* | never) (?:filler|to|name|take|maybe)* (?:change|changing|swap|taper|extra)
      | never (?!(?:PROSE|to|name|take)* limit) (?:filler|to)* take?
    kind: aside
  - example: do not take more than
    pattern: never (?:PROSE|to|name|take)* limit
    reader: last
  - example: doubled to
    pattern: scaled (?=(?:filler|name)* to)
    kind: change
  - example: "81 mg #4"
    pattern: (?<=unit) quantity few
    kind: unsure
  - example: dispense 30 tablets
    pattern: quantity (?:colon|quantity)* N (?:UNIT|form|container)? | N refills | refills colon? x? N (?!UNIT|form)
    kind: filler
  - example: dispense weekly
    pattern: quantity (?:ADVERB|every)
    kind: aside
  - example: 3 lbs
    pattern: SLASHED dash? (?:reading|body) | every (?=reading)
    kind: word
  - example: in 200 ml of water
    pattern: >-
      (?:in|with) filler* (?:MEASURE (?=of? (?:PROSE|cup)) | (?:N|article)? (?:of? article)? filler? cup)
      | in MEASURE | with MEASURE (?=END) | in fraction (?!UNIT|period|article)
    reader: diluent
  - example: with a 10 mg tablet
    pattern: with (?:filler|article|spelt)* MEASURE form
    kind: word
  - example: for night sweats
    pattern: (?<=for) time (?=word)
    kind: word
  - example: the night before surgery
    pattern: (?<!in|at|every|and) filler time (?:anchor|of) (?=filler? word)
    kind: doses
  - example: 30 g tube
    pattern: N dash? UNIT container
    reader: container
  - example: 100 unit/mL (3 mL) pen
    pattern: (?<=unit) open MEASURE close (?:form|container) | N container
    kind: filler
  - example: cream 30 g
    pattern: spread comma? number unit (?!slash)
    reader: pack
  - example: 325 mg (65 mg elemental iron)
    pattern: (?:(?<=unit) | (?<=unit form)) open (?:word|aside)? MEASURE of? elemental (?:word|name)? close?
    kind: filler
  - example: 0.1%
    pattern: SLASHED percent | DIGITS colon DIGITS
    kind: filler

  # Times that are no duration
  - example: 7 days off
    pattern: N dash? (?:form dash? REST period | period (?:form? REST | of REST)) | article period REST | REST for N period
    reader: rest
  - example: 3 weeks on, 1 week off
    pattern: N period on (?=(?:comma|and|then|slash)* N period REST)
    reader: duration
  - example: 30 minutes before
    pattern: >-
      (?:for|x)? (?:N|article) article? dash? period (?:offset | (?=filler{0,2} form))
      | (?:N|article) article? period (?=anchor)
    reader: moment
  - example: after 2 weeks
    pattern: anchor (?:(?:N|article) article? period | period N | days | ratio | on? weekday) | from (?:weekday (?!dash|to|through) | period N)
    kind: later
  - example: in 24 hours
    pattern: (?:in|over) (?:article|every)? N? article? dash? period
    reader: window
  - example: after each stool
    pattern: (?:anchor|with|at) every (?=word|suspect|filler)
    kind: occasion

  - example: before exercise and at night
    pattern: >-
      (?<=word) filler? and (?=(?:at|in|anchor|with|filler|every)* (?:time|meridiem))
      | (?<=time|meridiem) and (?=(?:at|in|on|anchor|with|filler|every)* word)
    kind: irregular

  # Amounts
  - example: in 3 divided doses
    pattern: in? N (?:divided doses? | doses divided) | divided? (?:in|filler) N doses
    kind: divided
  - example: 5/325 mg
    pattern: >-
      (?:ratio|days) dash? UNIT (?:EACH N? (?:unit|form|doses))?
      | DIGITS UNIT (?:slash DIGITS UNIT)+ (?=EACH N? unit) | DIGITS UNIT (?:dash DIGITS UNIT){2,5}
    reader: combination
  - example: 500 mg/calciferol
    pattern: MEASURE slash (?=word|suspect|name) | slash name MEASURE
    kind: ratio
    name: "?"
  - example: 1 unit for every 10 g
    pattern: for every N dash? (?:UNIT|reading|word) | MEASURE (?:per N (?!form|period|unit))
    kind: unsure
  - example: a daily dose of 300 mg
    pattern: daily_total (?:filler|of|colon)* MEASURE (?:EACH body)?
    reader: day_total
  - example: 15 mg/kg/day
    pattern: MEASURE (?:EACH body)? (?:slash N? period | (?:per|article) period) | MEASURE EACH body (?:EACH doses)?
    reader: measure
  - example: inject 40 mg/0.4 mL
    pattern: (?<=take) MEASURE EACH N unit
    reader: whole_concentration
  - example: 250 mg/5 mL
    pattern: MEASURE (?:EACH N? unit | in N unit)
    reader: concentration
  - example: 500 mg tablets
    pattern: >-
      MEASURE (?:EACH N? (?:form|inhalation|doses) | every (?=END) | (?=(?:filler|route|name){0,3} form))
      | (?<=few x|spelt x|range x|fraction x) MEASURE
    reader: strength
  - example: 5-10 mg
    pattern: MEASURE | article unit (?=of)
    reader: measure
  - example: 1 tablet to 2 tablets
    pattern: N form (?:dash|to|or) N form
    reader: count
  - example: a tablet and a half
    pattern: (?:N|article) form and fraction (?=END|TIMING|route) (?!single)
    reader: count_and_fraction
  - example: half a tablet
    pattern: >-
      N (?:x | of? article | of)? (?:filler|route|name){0,3} dash? (?:form|inhalation|device) | (?:article | (?<!route) whole) form (?!rest)
      | N (?=every (?:route|TIMING) (?<!time|meridiem|weekday|daily|adverb|hourly)) every
    reader: count
  - example: two 500 mg tablets
    pattern: >-
      (?:N (?:x | of? article | of filler)? open? | article) (?=N dash? UNIT close? (?:filler|route|name){0,3} form)
      | N x (?=N UNIT (?:route|TIMING|close|N times|at|in|filler))
      | (?:(?:spelt|fraction) | (?<=take) (?:few|range)) (?:of? article | of filler)? (?=DIGITS dash? UNIT)
    reader: multiplier
  - example: 3 x 500 mg  # In German, three times a day.
    pattern: N x? (?=N UNIT)
    kind: unsure

  # Frequencies and durations
  - example: 5 days a week
    pattern: >-
      (?:for|on|x)? N (?:period|time) (?:of? (?:article|EACH|every)|in|of filler) period | (?:for|on)? N period adverb
      | (?:for|x) N period of? every N period
    reader: days_on
  - example: 2-3 times a day
    pattern: >-
      (?:SLASHED dash? (?:times|x) | repeats (?:(?:dash|to|or|slash) (?:repeats | N (?:times|x)))? times?
      | N (?:times|x) (?:dash|to|or) N (?:times|x) | (?:spelt|few) (?:to|or) repeats)
      (?:route|filler|dash|stop){0,2} (?:PERIOD | anchor N period | period (?!N|period))
    reader: times
  - example: 1 tablet 3 a day
    pattern: (?<=few form|spelt form|fraction form|range form) N (?:article|EACH) period
    reader: times
  - example: every 2 hours during the day
    pattern: (?<=period|hourly) daytime
    kind: irregular
  - example: during the day
    pattern: daytime
    kind: time
    name: daytime
  - example: 2.5 mg x 6 weekly  # Six tablets once a week, or six doses a week.
    pattern: (?<=unit) x N (?=adverb)
    kind: unsure
  - example: x3/day
    pattern: (?:x|times) N times? (?:(?:article|EACH) period | ADVERB)
    reader: times
  - example: once in the morning
    pattern: repeats (?=(?:in|at|anchor|with|every|article|filler){0,3} (?:time|meridiem|meals))
    reader: once
  - example: every other day
    pattern: (?:every|on)? ordinal (?:(?:or|to|dash) ordinal)? (?:period|time|DAY) (?<!unit period) | every N (?:time|meridiem)
    reader: every_other
  - example: q4-6h
    pattern: >-
      every (?:SLASHED (?:period? (?:dash|to|or) N)? article? dash?)? (?:period|ADVERB|hourly)
      | (?<!take) (?:SLASHED dash?)? hourly | hourly | DIGITS dash adverb
      | (?:(?<=route|few|spelt|number) | (?<=few form) | (?<=spelt form)) (?:DIGITS|spelt) adverb
    reader: interval
  - example: q6
    pattern: every N (?!UNIT|form|dash|word|suspect|stop period)
    reader: bare_hours
  - example: 5 mg 4-6 hours prn
    pattern: (?<=unit|form|route|few|spelt|range) (?:number|range|spelt|few) period (?=prn)
    reader: bare_hours
  - example: 10 mg 3 weekly  # Three tablets a week, or one every three weeks.
    pattern: (?<=unit|form|comma) (?:DIGITS|spelt) adverb
    reader: numbered_adverb
  - example: daily, weekly INR
    pattern: (?:(?<=comma|stop|and|with|open|daily) | (?<=daily dash)) ADVERB (?=word|suspect|aside|quantity|container)
    reader: loose_frequency
  - example: days 1-21 of 28
    pattern: period N (?:through N)? (?:of|every) (?:article|every)? DIGITS dash? period? reading?
    reader: cycle
  - example: days 2-5
    pattern: period (?:N (?:(?:through|and) N)? (?!UNIT|form|times|TIMING) | N (?=TIMING) (?<!few|spelt) | days | ratio) | first_day
    reader: numbered_days
  - example: umpteen times a day
    pattern: times (?:(?:article|EACH) period | ADVERB)
    kind: irregular
  - example: x 10 days
    pattern: >-
      (?:for|x|times) filler? (?:article? (?:N more?)? dash? period | N more? time | days) course?
      | article? N more? dash? period course? | (?<=per_day|od|daily|time|prn|unit|form|route|comma) days (?!dash|to)
    reader: duration
  - example: a day
    pattern: (?:article|EACH) N? period | ADVERB | per_day | per_week | daily_total
    reader: once_per
  - example: 5 mg x 2 bid
    pattern: (?<=unit) x N (?=route|per_day|every)
    reader: multiplier
  - example: 81 mg x 4
    pattern: (?<=unit) x N (?!UNIT|form|doses|times)
    reader: repeats
  - example: 81 mg PO x 4
    pattern: (?<=unit route) x N (?!UNIT|form|doses|times)
    reader: repeats
  - example: x 3 doses
    pattern: (?:x|for|times|total) N (?:more? doses | times | (?!UNIT|form)) | N (?:times | x (?!N)) | repeats | single
    reader: doses
  - example: 2 doses
    pattern: N doses
    kind: count
  - example: Monday to Friday
    pattern: (?<!dash) every? weekday (?:dash|to|through) weekday (?!dash) | every DAY
    reader: weekdays
  - example: at 8 am and 2 pm
    pattern: >-
      (?:at (?:CLOCK | number (?=END|and|for|time) | DIGITS (?=(?:and|comma) CLOCK)) | (?<=unit|form|route|daily|per_day|period|open) (?=number|clock) CLOCK | (?=clock) CLOCK)
      (?:(?:and|comma){0,2} at? (?:CLOCK | number (?=END|and)))*
    reader: clock_times
  - example: 10 mg ON
    pattern: (?<=unit|form|route|few|spelt|range|fraction|roman|and) on (?=END|prn|for|x|then|dash|and|filler END)
    kind: time
    name: night

  # Routes
  - example: 4 mg IN prn
    pattern: (?<=unit|form) in (?=per_day|repeats|x|prn)
    kind: route
    name: nasal
  - example: PO or IV
    pattern: route (?:(?:or|slash) filler? route)+
    reader: routes
  - example: 2.5 mg neb
    pattern: inhalation
    kind: route
    name: inhaled
  - example: via NG
    pattern: ng
    kind: route
    name: enteral

  # Numbers with no unit
  - example: 20 mg 11/2 tabs
    pattern: (?<=unit) ratio (?=form) | (?<=word|suspect) unit | (?<=on|anchor) fraction (?=for|with|END)
    kind: unsure
  - example: 2 NAME 25 mg
    pattern: ^ few (?=name N UNIT)
    kind: unsure
  - example: Creon 20 two daily
    pattern: (?<=name|word) number (?=comma? (?:spelt|fraction|few|range) (?!UNIT))
    kind: ratio
  - example: type 2 diabetes
    pattern: >-
      (?<=word|suspect) dash? (?:(?:DIGITS|range) (?=word|suspect|name|END) | N (?=word|suspect|END) (?!word name)) | (?<=on|at|anchor) N (?!TIMING) | ^ few stop | ^ number (?=name)
      | (?<=word) open (?:range|number) close
    kind: filler
  - example: take 2
    pattern: >-
      (?<=take) N (?!word|suspect) | (?:N) (?=(?:filler|comma|dash|name){0,3} (?:route|both_sides|TIMING|END|for|x|at|in|on
      |with|anchor|if|and|then|limit|take|of? filler? word? name|(?:article|EACH) (?:period|time)|ordinal|other_days|alternating|N dash? (?:times|x|hourly|period|adverb|repeats)|ratio (?:times|hourly)))
    reader: bare
  - example: the next dose
    pattern: doses | retraction
    kind: filler
  - example: off at night
    pattern: "off"
    kind: aside
  - example: 12 widgets
    pattern: N | clock
    kind: stray
