"""What a run of tokens means: an amount, a frequency, a duration or a route."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from medslot.clinical.dosing.tokens import Token

AMOUNTS = frozenset(
    {"measure", "strength", "volume", "count", "bare", "concentration", "diluted", "combination", "rate", "day_total"}
    | {"percentage", "unsure"}
)
FREQUENCIES = frozenset(
    {"frequency", "daily", "od", "schedule", "daypart", "either", "clock", "meals", "weekday", "weekdays", "irregular"}
)
TIMINGS = FREQUENCIES | {"duration", "single", "prn"}
CONTENT = AMOUNTS | TIMINGS | {"route", "both_sides", "form", "divided"}

MILLILITRES = {"mL": 1, "dL": 100, "L": 1000, "teaspoon": 5, "tablespoon": 15}
_HOURS = {"minute": 1 / 60, "hour": 1, "day": 24, "week": 168, "fortnight": 336, "month": 720, "year": 8760}
_USUAL_HOURS = frozenset({2, 3, 4, 6, 8, 12, 24, 48, 72})
# A wider "range", such as 5-325 mg, is the strength of a combination product.
_WIDEST_RANGE = 5


@dataclass(slots=True)
class Phrase:
    """A unit of meaning. `low` and `high` are None where its numbers cannot be read with certainty."""

    kind: str
    low: float | None = None
    high: float | None = None
    name: str | None = None  # the unit, route or time of day
    millilitres: float | None = None  # the volume that holds a concentration's amount
    start: int = 0
    end: int = 0
    in_brackets: bool = False
    is_total: bool = False


Run = list[Token]


def of_kind(phrases: list[Phrase], *kinds: str) -> list[Phrase]:
    return [phrase for phrase in phrases if phrase.kind in kinds]


def routes_of(phrases: list[Phrase]) -> set[str | None]:
    return {phrase.name for phrase in of_kind(phrases, "route")}


def plain(token: Token) -> Phrase:
    """Return the phrase of a token that no rule takes."""
    if token.kind in ("per_day", "per_week"):
        per_day = token.value / (7 if token.kind == "per_week" else 1)
        return Phrase("frequency", per_day, per_day)
    if token.kind == "inhalation":
        return Phrase("route", name="inhaled")
    if token.kind == "ratio":
        return Phrase("combination", name="ratio")
    return Phrase(token.kind, name=token.value if isinstance(token.value, str) else None)


def _values(run: Run, *kinds: str) -> list:
    return [token.value for token in run if token.kind in kinds]


def _range(numbers: list[float | None]) -> tuple[float, float] | tuple[None, None]:
    low, high = numbers[0], numbers[-1]
    return (low, high) if low and high and (low < high or len(numbers) == 1) else (None, None)


def _measure(run: Run) -> Phrase:
    """Read "5 mg", "5-10 mg", "5 mg to 10 mg", "15 mg/kg" and what they may be per: a tablet, an hour, a day."""
    divider = next((index for index, token in enumerate(run) if token.kind in ("slash", "per", "in")), len(run))
    head, tail = run[:divider], run[divider:]
    numbers, units = _values(head, "number"), _values(head, "unit")
    low, high = _range(numbers)
    is_dashed = len(numbers) > 1 and not _values(head, "to", "or")
    if is_dashed and (not low or not high or (high > low * _WIDEST_RANGE and units[0] not in ("unit", *MILLILITRES))):
        return Phrase("combination")
    if low is None or len(set(units)) > 1:
        return Phrase("unsure")
    phrase = Phrase("measure", low, high, "/".join([units[0], *_values(tail, "body")]))
    if periods := _values(tail, "period"):
        hours = _HOURS[periods[0]] * ([*_values(tail, "number"), 1][0] or 0)
        phrase.kind = "day_total" if hours == 24 else "measure" if tail[0].kind == "in" else "rate"
    elif per_units := _values(tail, "unit"):
        volume = MILLILITRES.get(per_units[0], 0) * ([*_values(tail, "number"), 1][0] or 0)
        if tail[0].kind == "in":
            phrase.kind = "diluted" if volume else "combination"
        else:
            phrase.kind = "concentration" if volume and low == high else "combination"
        phrase.millilitres = volume
    elif _values(tail, "form", "inhalation") or (_values(tail, "doses") and "/" not in (phrase.name or "")):
        phrase.kind = "strength"
    elif phrase.name in MILLILITRES:
        phrase.kind = "volume"
    return phrase


def _strength(run: Run) -> Phrase:
    phrase = _measure(run)
    if phrase.kind == "measure":
        phrase.kind = "strength" if phrase.low == phrase.high else "combination"
    return phrase


def _count(run: Run) -> Phrase:
    low, high = _range(_values(run, "number", "roman") or [1])
    forms = _values(run, "form")
    return Phrase("count", low, high, forms[0] if forms else None) if low else Phrase("unsure")


def _puffs(run: Run) -> Phrase:
    return _count([*run, Token("form", "puff", run[-1].end, run[-1].end)])


def _count_per_period(run: Run) -> Phrase:
    """The tablets of "4 tablets/day" need not be taken together."""
    return _count(run) if _values(run, "number") in ([1], [0.5]) else Phrase("unsure")


def _bare(run: Run) -> Phrase:
    return Phrase("bare", *_range(_values(run, "number", "roman")))


def _stray(run: Run) -> Phrase:
    """A number with no role is mostly a list's. A fraction, though, speaks of the dose: "she cuts it in half"."""
    value = run[0].value
    return Phrase("unsure") if value in (0.25, 0.5, 0.75, 1.5) else Phrase("number", value, value)


def _per_period(times: tuple[float | None, float | None], run: Run) -> Phrase:
    """Return the frequency of `times` in the period that `run` names: "a week", "every 4-6 hours"."""
    periods = _values(run, "period", "adverb", "everyday") or ["day" if _values(run, "daypart") else "hour"]
    shortest, longest = _range(_values(run, "number") or [2 if _values(run, "other") else 1])
    hours = _HOURS[periods[0]]
    # A dose "every 5 minutes" is repeated a few times, not all day.
    if not (times[0] and times[1] and shortest and longest) or len(set(periods)) > 1 or shortest * hours < 1:
        return Phrase("irregular")
    return Phrase("frequency", 24 * times[0] / (longest * hours), 24 * times[1] / (shortest * hours))


def _interval(run: Run) -> Phrase:
    phrase = _per_period((1, 1), run)
    if phrase.low == phrase.high == 1 and not _values(run, "number"):
        phrase.kind = "daily"
    return phrase


def _per(run: Run) -> Phrase:
    """After an amount, "a day" is a frequency, but "an hour" makes it a rate."""
    phrase = _interval(run) if _HOURS[run[-1].value] >= 24 else Phrase("unsure")
    phrase.name = None if run[-1].value == "week" else "allowance"
    return phrase


def _bare_hours(run: Run) -> Phrase:
    return _interval(run) if set(_values(run, "number")) <= _USUAL_HOURS else Phrase("irregular")


def _times(run: Run) -> Phrase:
    joints = ("article", "per", "slash", "every", "in", "period", "adverb", "everyday")
    divider = next(index for index, token in enumerate(run) if token.kind in joints)
    return _per_period(_range(_values(run[:divider], "number", "repeats")), run[divider:])


def _days_a_week(run: Run) -> Phrase:
    return _per_period(_range(_values(run, "number")), run[-1:]) if run[-3].value == "day" else Phrase("irregular")


def _numbered_adverb(run: Run) -> Phrase:
    """The words "3 monthly" give an interval, but "6 weekly" may as well be six tablets a week."""
    return _interval(run) if run[-1].value == "month" or run[0].value == 1 else Phrase("unsure")


def _duration(run: Run) -> Phrase:
    if shorthand := _values(run, "days"):
        number, base = shorthand[0].split("/")
        days = int(number) * {"7": 1, "52": 7, "12": 30}[base]
        return Phrase("duration", days, days)
    low, high = _range(_values(run, "number") or [1])
    period = _HOURS[[*_values(run, "period"), "day"][0]] / 24
    if not (low and high):
        return Phrase("duration")
    return Phrase("duration", low * period, high * period) if high * period >= 1 else Phrase("filler")


def _anchor(run: Run) -> Phrase:
    """An amount "over 5 days" may be their sum. One "over 30 minutes" is a dose, and "over 2 years" is history."""
    periods, (_, most) = _values(run, "period"), _range(_values(run, "number") or [1])
    is_sum = run[0].value == "stretch" and periods and most and 24 <= most * _HOURS[periods[0]] <= _HOURS["fortnight"]
    return Phrase("summed" if is_sum else "anchor")


def _numbered_days(run: Run) -> Phrase:
    """Read "day 1" and "days 2-5"."""
    first, last = _range(_values(run, "number"))
    days = (last - first + 1) * _HOURS[run[0].value] / 24 if first and last else None
    return Phrase("duration", days, days, "ordinal" if first == last else "numbered")


def _schedule(run: Run) -> Phrase:
    """Read "1-0-1": how many to take in the morning, at noon and at night."""
    counts = [0.5 if part == "½" else int(part) for part in re.findall(r"[\d½]", run[0].value) if part != "0"]
    return Phrase("schedule", counts[0] if len(set(counts)) == 1 else None, len(counts))


def _divided(run: Run) -> Phrase:
    return Phrase("divided", *_range(_values(run, "number")))


def _routes(run: Run) -> Phrase:
    names = set(_values(run, "route"))
    return Phrase("route", name=names.pop() if len(names) == 1 else "other")


def _every_weekday(run: Run) -> Phrase:
    return Phrase("weekdays", name=run[1].value)


def _multiplier(run: Run) -> Phrase:
    """The "x 2" of "500 mg x 2 bid" may count tablets or doses."""
    return Phrase("single" if run[1].value == 1 else "unsure")


def _repeats(run: Run) -> Phrase:
    """With no schedule, a bare "x 4" may count tablets or doses. The route may yet tell."""
    return Phrase("single", name=None if run[1].value == 1 else "repeats")


READERS: dict[str, Callable[[Run], Phrase]] = {
    "anchor": _anchor,
    "bare": _bare,
    "bare_hours": _bare_hours,
    "count": _count,
    "count_per_period": _count_per_period,
    "days_a_week": _days_a_week,
    "divided": _divided,
    "duration": _duration,
    "every_weekday": _every_weekday,
    "interval": _interval,
    "measure": _measure,
    "multiplier": _multiplier,
    "numbered_adverb": _numbered_adverb,
    "numbered_days": _numbered_days,
    "per": _per,
    "puffs": _puffs,
    "repeats": _repeats,
    "routes": _routes,
    "schedule": _schedule,
    "stray": _stray,
    "strength": _strength,
    "times": _times,
}
