# What a record's status and time leave open, for FHIR: whether a stopped course ran to its end, and whether a planned
# one has yet to begin. These patterns are looked for in the mention's clause.

completed: [complet(ed|es|ing|ion), finish(ed|es|ing), course (is )?complete]
cut_short: [not, never, without, before, prior, unable, failed, only, part(ial)?ly, early, '\w+n[''’]t', stop(ped)?,
  discontinued?, quit]
later:
  - next (week|month|\w+day)
  - tomorrow
  - (on|this|from|starting|beginning) (mon|tues|wednes|thurs|fri|satur|sun)day
  - (?<!up\s)in \w+ (day|week|month)s?
