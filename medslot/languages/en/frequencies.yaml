period:
  minute: min, mins, minute, minutes
  hour: h, hr, hrs, hour, hours, hous, houres, °
  day: d, day, days, dy, dys
  week: w, wk, wks, week, weeks
  fortnight: fortnight, fortnights
  month: mo, mos, mth, mths, mnth, mnths, month, months
  year: yr, yrs, year, years
hourly:
  hour: hourly, hrly, hly
daily:
  day: daily, qd, q d, qday, qdaily, dly, everyday, aday, perday, every single day, daly, dail, dailly, omni die, sid
adverb:
  week: weekly, wkly, qw, qwk, qweek, qweekly
  fortnight: fortnightly, qow
  month: monthly, mthly, qmo, qmonth, qmonthly
  quarter: quarterly
  year: yearly, annually
per_day:
  0.5: qod, every other days, eod, qad, altd, alt die
  2: bid, b i d, bd, b d, bds, bis die, bis in die
  3: tid, t i d, tds, t d s, ter in die, ter die sumendum
  4: qid, q i d, qds, q d s, quater in die
  6: qqh
per_week:
  2: biw
  3: tiw
# Once a day, or the right eye.
od: od, o d
repeats:
  1: once, onc
  2: twice, twise, twce, twic
  3: thrice
times: time, times, tmes, tims, xs, x's, occasions
x: x, ×
every: q, every, each, ea, evry, evey, ev
single: >-
  stat, now, immediately, straight away, right away, tonight, today, tomorrow, this morning, this evening,
  this afternoon, last night, single dose, a single dose, one single dose, one dose only, once only, one time only,
  one time dose, one off, bolus, loading dose, initially, at first, to start, to begin with, first dose, at onset,
  at the onset
time:
  morning: >-
    morning, mornings, morn, qam, mane, om, omni mane, breakfast, bfast, brkfst, on waking, upon waking, on rising,
    on awakening, upon awakening, morning meal, first thing, first meal, breakfast time
  noon: noon, midday, mid day, lunch, lunchtime, lunch time, qnoon, midday meal, middle of the day
  afternoon: afternoon, afternoons
  evening: >-
    evening, evenings, eve, qpm, dinner, dinnertime, dinner time, supper, suppertime, supper time, teatime, tea time,
    at tea, after tea, before tea, evening meal, evening meals
  night: >-
    night, nights, nite, nightly, qnightly, nighttime, night time, bedtime, bed time, bed, hs, h s, qhs, q h s, qn, nocte,
    noct, noc, omni nocte, before sleep, before sleeping, retiring, midnight
daytime: during the day, throughout the day, through the day, in the day, in the daytime
meridiem:
  morning: am
  evening: pm
oclock: o'clock, oclock
meals:
  morning noon evening: >-
    meals, each meal, every meal, each main meal, mealtimes, meal times, mealtime, ac, qac, pc, qpc, before each meal
meals_and_night:
  morning noon evening night: achs, qachs, ac/hs, ac hs
weekday:
  mon: monday, mon
  tue: tuesday, tue, tues
  wed: wednesday, wed, weds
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
  mon wed fri: mwf, qmwf, m/w/f, m w f
  tue thu sat: tts, tths, t/th/sa, t/th/sat, t/th/s
  mon tue wed thu fri: weekdays, weekday, m f
  sat sun: weekends, weekend
other_days: >-
  other days, remaining days, rest of the week, rest of week, the other days of the week, other days of the week,
  remaining days of the week, remainder of the week, other nights
except: except, excluding, but not, skip, skips, skipping, omit, omitting, not on, none on, do not take on
alternating: alternating with, alternate with, alt with, alternated with, alternates with
# The times a day cannot be counted.
irregular: >-
  biweekly, bi weekly, bimonthly, bi monthly, dialysis days, while awake, when awake, waking hours, and snacks, and snack,
  and with snacks, or snacks, most days, some days, not daily, not every day
"off": "off"
rest: free, break, rest, gap
prn: >-
  prn, p r n, sos, as needed, if needed, when needed, as required, when required, if required, as necessary, when necessary,
  if necessary, as and when required, as and when, pro re nata, on demand, as reqd, as req, as rqd, when rqd, if rqd, prf, when reqd, when req, if reqd,
  if req, as req'd, as nec, if nec, when nec, as need, if need be, where necessary, where required, whenever needed,
  whenever required, whenever necessary, if you need it, when you need it, ad lib
first_day: first day, 1st day
course: course
