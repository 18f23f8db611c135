"""The readers that a grammar's rules name. Each turns groups of words into one phrase."""

from collections.abc import Sequence
from functools import cache
from math import nan

from medslot.languages.lexicon import lexicon, read_data
from medslot.languages.words import MASK, Word

Words = Sequence[Word]
GRAMMAR = read_data("grammar")
UNSURE, IRREGULAR, NOTHING = Word("unsure"), Word("irregular"), Word("filler")
_DAYS_BY_DENOMINATOR = {7.0: 1, 52.0: 7, 12.0: 30}  # 5/7 is five days, 2/52 two weeks and 3/12 three months.


@cache
def kinds_in(part: str) -> frozenset[str]:
    """Return the kinds that a part of the grammar lists."""
    listed = GRAMMAR["parts"].get(part)
    return frozenset().union(*map(kinds_in, listed.split("|"))) if listed else frozenset([part])


def _all(words: Words, part: str) -> list[Word]:
    return [word for word in words if word.kind in kinds_in(part)]


def phrase(words: Words, kind: str = "") -> Word:
    """The words' numbers as one range, or else 1, with their first unit or form."""
    numbers = [MASK] if kind == "mask" else _all(words, "NUMBERED") or [Word("", "", 1.0, 1.0)]
    low, high, name = numbers[0].low, numbers[-1].high, next((word.name for word in _all(words, "NAMED")), "")
    joiners = [word.joiner or word.kind for word in words if word.joiner or word.kind in ("to", "dash", "and")]
    return Word(kind, name, low, high, joiner=joiners[0] if joiners and low != high else "")


def repeated(first: Words, second: Words) -> Word:
    return first[0]._replace(kind="spelt") if first[0].low == second[0].low else MASK


def slashed(words: Words) -> Word:
    top, bottom, *more = parts = tuple(word.low for word in words[::2])
    if not more and top in (1, 2, 3) and top < bottom <= 4:
        return Word("glyph", "", top / bottom, top / bottom)
    days = nan if more else top * _DAYS_BY_DENOMINATOR.get(bottom, nan)
    return Word("days" if days >= 0 else "ratio", "", days, days, parts)


def spelt(words: Words) -> Word:
    total, group, place = 0.0, 0.0, 1.0
    for word in words:
        if word.kind in ("scale", "thousands"):
            group = (group or 1) * word.low
            total, group = (total + group, 0.0) if word.low > 100 else (total, group)
        else:
            group += (word.low or word.kind == "article") * place
            place = 0.1 if word.kind == "point" else place / 10 if place < 1 else 1.0
    return Word("spelt" if total + group <= 12 else "number", phrase(words).name, total + group, total + group)


def measure(words: Words) -> Word:
    """The ends of "5-10 mg" are kept as `parts`, since it may be a combination, as "5-325 mg" is."""
    amount, units = phrase(words, "measure"), [word.name for word in _all(words, "UNIT")]
    (size, base), (last_size, last_base) = lexicon().size(units[0]), lexicon().size(units[-1])
    ends = (amount.low, amount.high) if amount.joiner == "dash" else ()
    if ends and not amount.low <= amount.high <= 10 * amount.low:
        return Word("ratio", units[0] if units[0] == units[-1] else "", parts=ends)
    high = round(amount.high * last_size / size, 9) if base == last_base else nan
    name = "/".join(dict.fromkeys([units[0], *(word.name for word in words if word.kind in ("body", "period"))]))
    return amount._replace(name=name, high=high, parts=ends)


def combination(words: Words) -> Word:
    units = {word.name for word in _all(words, "UNIT")}
    parts = words[0].parts or tuple(word.low for word in _all(words, "NUMBERED"))
    return Word("ratio", units.pop() if len(units) == 1 else "?", parts=parts)


def concentration(contents: Words, container: Words) -> Word:
    """The amount in 1 mL."""
    amount, volume = measure(contents), phrase(container)
    if amount.low != amount.high or amount.parts or not volume.low:
        return Word("ratio", "?")
    return Word("concentration", amount.name, amount.low / volume.low / lexicon().size(volume.name)[0])


def result(words: Words, step: Words = ()) -> Word:
    """The 20 of "increase 10 to 20 mg". After a `step`, as in "by 2 to 4 units", a near end is only another step."""
    is_step = step and words[0].high <= 3 * words[0].low
    return Word("step") if is_step else words[0]._replace(low=words[0].high, joiner="")


def hours(words: Words) -> Word:
    span, sizes = phrase(words), [w.low for w in _all(words, "LENGTH")] or [168 if _all(words, "WEEKLY") else 24]
    return Word("window", "", span.low * sizes[0], span.high * sizes[-1])


def days(words: Words) -> Word:
    span = hours(words)
    return Word("duration", "", span.low / 24, span.high / 24) if span.high >= 24 else NOTHING


def numbered_days(period: Words, numbers: Words) -> Word:
    span = phrase(numbers)
    length = (span.high - span.low + 1) * hours(period).low / 24
    return IRREGULAR if span.joiner == "and" and length != 2 else Word("duration", "", length, length)


def cycle(on: Words, period: Words) -> Word:
    """A period that is no longer than the days on is the time between doses: "for 3 months every 4 weeks"."""
    return interval(period) if hours(on).high >= hours(period).low else days(period)._replace(kind="cycle")


def _every(low: float, high: float) -> Word:
    name = "interval" if low < 24 else "daily" if high == 24 else "spaced"
    return Word("frequency", name, 24 / high, 24 / low, (low, high)) if 0 < low <= high else IRREGULAR


def interval(words: Words) -> Word:
    return _every(*hours(words)[2:4])


def times(count: Words, period: Words) -> Word:
    number, span = count[0] if count[0].kind in ("per_day", "per_week") else phrase(count), hours(period)
    if 0 < number.high <= 1 and span.high != 24 * number.high:
        return _every(span.low / number.high, span.high / number.high)
    if not (1 <= number.low <= number.high and 24 <= span.low <= span.high):
        return IRREGULAR
    return Word("frequency", "times", number.low * 24 / span.high, number.high * 24 / span.low)


def between(words: Words) -> Word:
    """Two frequencies as one range: "daily or bid"."""
    low, high = min(words[0].low, words[-1].low), max(words[0].high, words[-1].high)
    is_interval = {words[0].name, words[-1].name} <= {"interval", "spaced"}
    return _every(24 / high, 24 / low) if is_interval else Word("frequency", "times", low, high, (24 / high, 24 / low))


def weekdays(words: Words) -> Word:
    week = list(lexicon().spellings("weekday"))
    first, last = week.index(words[0].name), week.index(words[-1].name)
    return Word("weekdays", " ".join((week * 2)[first : first + (last - first) % 7 + 1]))


def clocks(words: Words) -> Word:
    names = []
    for place, word in enumerate(words):
        if word.kind in ("clock", "few", "number", "spelt"):
            half = next((other.name for other in words[place + 1 : place + 3] if other.kind == "meridiem"), "")
            digits = word.low * 100 + word.high * bool(word.name) if word.name or word.low <= 24 else word.low
            hour, minute = divmod(digits, 100)
            hour = hour % 12 + 12 * (half != "morning") if half else hour
            names += [f"{hour:02.0f}:{minute:02.0f}"] * (hour <= 24 and minute < 60)
    return Word("clock", " ".join(names)) if names else NOTHING


def maximum(value: Words, period: Words, cue: Words) -> Word:
    """`high` is the amount, and `low` the hours that it holds for, or 0."""
    unstated = 24.0 if value[0].kind == "day_total" else cue[0].low
    length = (period[0].parts or [period[0].high * (period[0].kind == "window")])[0] if period else unstated
    return Word("maximum", "dose" if value[0].kind == "doses" else value[0].name, length, value[0].high)
