# Rules that turn tokens into phrases. At each place the first rule that matches wins, and a token that none takes is
# a phrase of its own kind. A pattern is a regular expression over the kinds of vocabulary.yaml and the PARTS below.
# A rule names a `reader` of phrases.py, or else gives a fixed `kind`. The tests check that each example uses its rule.

parts:
  RANGE: number (?:(?:dash|to|or) number)?
  MEASURE: number (?:(?:unit (?:slash body)?)? (?:dash|to|or) number (?=dash? unit) | of? article)? dash? unit
  ADVERB: adverb|everyday
  EACH: slash|per
  WHEN: per_day|per_week|od|every|repeats|daypart|prn|single|now
  END: comma|stop|close|$

rules:
  # Times that are no duration
  - example: 3 weeks ago
    pattern: (?:for|x)? (?:RANGE|article) article? dash? period (?:offset | on (?=END|and|number))
    kind: filler
  - example: 30 minutes before
    pattern: (?:RANGE|article) article? period (?=anchor)
    kind: filler
  - example: after 2 weeks
    pattern: anchor (?:(?:RANGE|article) article? period | days | ratio) | in (?:RANGE|article) period
    reader: anchor
  - example: 24 hr tablet
    pattern: number dash? period (?=filler{0,2} form)
    kind: filler

  # Amounts
  - example: 325 mg (65 mg elemental iron)
    pattern: (?:(?<=unit) | (?<=unit form)) open (?:word to?)? MEASURE of? elemental word? close
    kind: filler
  - example: in 8 oz
    pattern: in (?:RANGE|article) cup of?
    kind: filler
  - example: in 3 divided doses
    pattern: in? number (?:divided doses? | doses divided) | divided? (?:in|preposition) number doses
    reader: divided
  - example: 0.1%
    pattern: number (?:dash number)? percent
    kind: percentage
  - example: 30 g tube
    pattern: number dash? unit container | RANGE container
    kind: filler
  - example: 5/325 mg
    pattern: ratio dash? unit (?:EACH number? (?:unit|form|doses))? | days unit
    kind: combination
  - example: 50-200-25 mg
    pattern: number unit? (?:dash number unit?){2,5} (?<=unit)
    kind: combination
  - example: 15 mg/kg/day
    pattern: MEASURE EACH body (?:EACH doses | EACH number? period)?
    reader: measure
  - example: 250 mg/5 mL
    pattern: MEASURE (?:slash number? period | EACH number? unit | EACH (?:form|inhalation|doses))
    reader: measure
  - example: 1 g in 100 mL
    pattern: MEASURE (?:in number unit | (?:per|in) number period)
    reader: measure
  - example: 1 unit for every 10 g  # A rule to work out the dose by.
    pattern: MEASURE (?:for every (?=number) | per number (?!form))
    kind: unsure
  - example: 500 mg tablets
    pattern: MEASURE (?=(?:filler|route){0,3} form | every END)
    reader: strength
  - example: 5-10 mg
    pattern: MEASURE
    reader: measure
  - example: 4 tablets/day
    pattern: RANGE form (?=slash period)
    reader: count_per_period
  - example: half a tablet
    pattern: (?:RANGE|roman) (?:of? article)? (?:filler|route)? dash? form (?:(?:dash|to|or) number form)? | article form
    reader: count
  - example: 2 inhalations
    pattern: (?:RANGE|roman) (?=inhalation)
    reader: puffs
  - example: 2 x 500 mg bid
    pattern: RANGE x (?=number unit route? (?:form|WHEN)) | (?<=open) RANGE x (?=number unit close)
    reader: count
  - example: two 500 mg tablets
    pattern: RANGE (?:x | of? article)? (?=number dash? unit (?:filler|route){0,3} form)
    reader: count
  - example: half of her 50 mg
    pattern: (?<!doses) RANGE of (?:article|filler) (?=number dash? unit)
    reader: count
  - example: 3 x 500 mg  # In German, three times a day.
    pattern: number x? (?=number unit)
    kind: unsure

  # Frequencies and durations
  - example: 2-3 times a day
    pattern: >-
      (?:RANGE (?:times|x|doses) | repeats (?:(?:dash|to|or) (?:repeats | number times))?) dash?
      (?:(?:article|EACH|every|in) (?:other|RANGE)? (?:period|ADVERB) | ADVERB | period (?!number))
    reader: times
  - example: 2.5 mg x 6 weekly  # Six tablets once a week, or six doses a week.
    pattern: (?<=unit) x number (?=adverb)
    reader: multiplier
  - example: x3/day
    pattern: x RANGE (?:(?:article|EACH) period | ADVERB)
    reader: times
  - example: 5 days a week
    pattern: RANGE period (?:article|EACH|every) period
    reader: days_a_week
  - example: q4-6h
    pattern: every number period? (?:dash|to|or) every? number dash? (?:period|hourly)
    reader: interval
  - example: every other day
    pattern: every? other (?:period|daypart) | every (?:number dash?)? (?:period|ADVERB|hourly)
    reader: interval
  - example: q6
    pattern: every RANGE (?!unit|form)
    reader: bare_hours
  - example: 4-6 hourly
    pattern: (?:RANGE dash?)? hourly | number dash adverb | ADVERB
    reader: interval
  - example: 3 monthly
    pattern: (?<!take) number adverb
    reader: numbered_adverb
  - example: x 10 days
    pattern: (?:for|x|times)? (?:article (?=number))? RANGE more? dash? period course?
    reader: duration
  - example: for a week
    pattern: (?:for|x) (?:article? more? period | number more? daypart | days) | first_day
    reader: duration
  - example: tds 5/7  # Elsewhere it is a date.
    pattern: (?<=per_day|od|everyday|daypart|prn|unit|form|route|comma) days (?!dash|to)
    reader: duration
  - example: per day
    pattern: (?:article|EACH) period
    reader: per
  - example: several times a day
    pattern: times (?:(?:article|EACH) period | ADVERB)
    kind: irregular
  - example: day 2 of 5
    pattern: period (?:number of number | days | ratio)
    kind: filler
  - example: days 2-5
    pattern: period number (?:(?:dash|to|anchor) number | and number (?!unit|form))? (?!unit|form)
    reader: numbered_days
  - example: x 2 bid
    pattern: x number (?=route|per_day|every)
    reader: multiplier
  - example: 81 mg x 4
    pattern: (?:x|times) number (?!unit|form|doses|times)
    reader: repeats
  - example: x 3 doses
    pattern: (?:x|for|times) number (?:doses | times | (?!unit|form)) | number (?:times|doses|x) | repeats
    kind: single
  - example: every Monday
    pattern: every weekday
    reader: every_weekday
  - example: starting Monday
    pattern: (?:anchor|from|preposition) on? weekday (?!dash|to|anchor|and|comma weekday|slash)
    kind: anchor
  - example: Monday to Friday
    pattern: (?<!dash) weekday (?:dash|to|anchor) weekday (?!dash)
    kind: irregular
  - example: morning or night
    pattern: (?:daypart|per_day) (?:or|to|dash) (?:preposition|in)? filler? (?:daypart|per_day)
    kind: either
  - example: 10 mg ON
    pattern: (?<=unit|form|route|number) on (?=END|prn|for|x|then|dash)
    kind: daypart
    name: night
  - example: 1-0-1
    pattern: schedule
    reader: schedule

  # Routes
  - example: 4 mg IN prn
    pattern: (?<=unit|form) in (?=per_day|repeats|x|prn)
    kind: route
    name: nasal
  - example: PO or IV
    pattern: route (?:(?:or|slash) preposition? route)+
    reader: routes

  # Numbers with no unit
  - example: 40 mg on 1/2 for asthma  # A date, or half a tablet.
    pattern: (?<=on|anchor|from) number (?=for|preposition)
    reader: stray
  - example: 20 mg 11/2 tabs
    pattern: (?<=unit) ratio (?=form)
    kind: unsure
  - example: take 2
    pattern: (?<=take) RANGE (?!word) | (?:RANGE|roman) (?=filler? (?:for|x|preposition|in|on|article period))
    reader: bare
  - example: ii po
    pattern: (?:RANGE|roman) (?=filler{0,2} (?:route|WHEN|ADVERB|meals|RANGE (?:times|x|hourly)))
    reader: bare
  - example: "12"
    pattern: number
    reader: stray
