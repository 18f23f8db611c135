# What the rules model finds. `regimen` is one pass in the format of grammar.yaml, whose `kind` is the span's label.
parts:
  ONE: (?:few|number|mask|tens numeral?|numeral) (?:scale (?:and? tens? numeral?))? (?:and? (?:fraction|glyph) | few slash few)? | fraction | glyph
  N: ONE (?:(?:dash|to|or|slash) ONE){0,2}
  WHEN: (?:in filler?|at|every|anchor|with|offset to)? (?:time|meals|meals_and_night) | (?:in filler?|every|(?<=unit|route)) meridiem | on (?:weekdays | weekday (?:(?:comma|and)+ weekday)+) | weekdays
  SCHEDULE: >-
    up_to? (?:N dash? (?:times|x) | repeats) (?:(?:article|per|slash|every) period | daily | adverb)
    | every stop? (?:ordinal | N dash?)? (?:period|time|weekday) | every N (?!unit) | (?:N dash?)? hourly
    | per_day | per_week | daily | adverb | od | (?<!for|in|anchor|of) (?:article|per) period (?!offset|anchor|or) | N dash? period (?=prn)
  AMOUNT: N dash? thousands? unit (?:slash (?:N? unit | period) | (?:slash|per) (?:body | form | doses))*
regimen:
  - kind: none  # A maximum or a quantity dispensed.
    pattern: (?:limit|quantity) (?:filler|of|colon|quantity)* (?:AMOUNT | N form?) (?:SCHEDULE)?
  - kind: duration
    pattern: >-
      (?:for|x|times) filler? (?:N|article) more? dash? (?:period|doses) (?!offset) | for filler? article N period
      | N dash? period (?:course|taper) | N more? dash? (?:period|reading) (?=of route? name) | (?<=per_day|od|daily) (?:few|number) slash number (?!slash|unit)
  - kind: frequency
    pattern: >-
      (?:prn? (?:SCHEDULE|WHEN) (?:and? (?:WHEN)|SCHEDULE)* (?:x few (?!period|doses))? prn?) | prn
      | (?:x|times) (?:few|numeral) (?!period|unit|ONE) | (?<=unit|route) repeats
  - kind: dose
    pattern: >-
      few colon number (?=name) | AMOUNT | N (?:of? article)? (?:form|inhalation) | N percent (?=name|route|spread|filler) | (?<=name) N percent
      | (?:(?<=name) | (?<=name with)) few colon number
      | (?<=name) N (?=comma? (?:route|SCHEDULE|WHEN|prn)) | (?<=name) (?:number|few) (?:slash number)? (?=comma|stop|$|numeral|few) | (?<!word|reading) N (?=of name)
      | (?:(?<=unit|take) | (?<=unit comma|form comma)) N (?=route|SCHEDULE|WHEN|prn)
  - kind: route
    pattern: (?:to|in)? both_sides | route (?:slash route)? infusion? | infusion | inhalation

# The words below are in the format of cues.yaml.
names:
  # An unlisted word that ends so is a drug.
  endings: >-
    mab, tinib, ciclib, parib, rafenib, zomib, pril, sartan, olol, dipine, statin, prazole, tidine, floxacin, cillin,
    mycin, micin, cycline, conazole, navir, ovir, asvir, gravir, gliptin, gliflozin, glutide, parin, xaban, triptan,
    setron, azepam, zolam, oxetine, triptyline, platin, taxel, rubicin, citabine, dronate, lukast, profen, coxib, caine
  # In the vocabulary, but no medication by the conventions of the labels.
  unlabelled: betadine, povidone iodine, povidone-iodine, antiseptic, local|general? anesthetic|anaesthetic, sedation, analgesia, hydration
  # Beside a name, these make it a test, a disease or a person.
  not_before: niece|nephew|daughter|son|friend|sister|brother, sensitive|susceptible|resistant|resistance to, positive for, serum, urine, plasma, level|levels of, dr .?, mr|mrs|ms .?, non
  not_after: >-
    level, levels, trough, peak, concentration, assay, screen, antibody, antibodies, resistance, resistant, sensitive,
    deficiency, stimulation, suppression, stress, challenge, receptor, receptors, studies, panel, binding, saturation,
    intake, restriction, dependent, dependence, induced, use disorder, abuse, overdose, withdrawal, clinic, class
  # After the number that follows a name, these make it a level.
  level_after: ng|pg|mg|mcg|mmol|meq|g / dl|l, ng|pg / ml
  # A name that is also an ordinary word counts only beside one of these, a regimen or another drug.
  used_before: >-
    take|takes|taking|uses|start|started|continue|continued|stop|stopped|hold|given|received|prescribed|add|on|allergic her|his|on|to?,
    treated|replaced with, injection|administration of
  used_after: supplement, supplements, supplementation, replacement, therapy, sliding scale, pump, was? given|started|injected|administered
conditions:
  # What stands before a condition makes it a reason or an adverse event of the drug before it.
  reason_before: for, to treat|prevent|control|help|relieve with?, treatment|prevention|management|control of, against, indication :?
  harm_before: cause, caused, causes, causing, developed, resulted|resulting in, gave|gives|made|makes me|her|him, complicated by, reaction :?, side effect|effects of
  # An adverse event, if the drug was withdrawn.
  cause_before: due|secondary to, because of, 2/2, with, (, -
  # And what stands after it, of the drug after it.
  reason_after: on, takes, taking, uses, treated|controlled|managed|relieved|improved with|on|by, for which, requiring, :, started, continue, start, given
  harm_after: from, after starting|taking, associated with, related to, due|secondary to, caused|induced by
  denial_before: no, not, denies, without, watch|monitor for, risk of
