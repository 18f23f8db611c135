"""The readers that a grammar's rules name. Each turns the words that its rule took into phrases."""

from collections.abc import Callable
from math import nan

from medslot.languages.lexicon import lexicon
from medslot.languages.words import MASK, Word

Words = list[Word]
Reader = Callable[[Words], Words]

MADE_KINDS = ("spelt", "range", "ratio", "days", "count", "unsure")
JOINED_BY_TO = (0.0,)
AMOUNTS = frozenset(["measure", "strength", "count", "bare", "stray", "day_total", "rate", "ratio", "concentration"])
UNSURE, IRREGULAR = Word("unsure"), Word("irregular")
_NUMBERS = frozenset(["few", "number", "spelt", "fraction", "roman", "mask", "range", "ratio", "ordinal", "repeats"])
_PERIODS = frozenset(["period", "daily", "adverb", "hourly"])
_NAMED = frozenset(["unit", "ng", "form", "inhalation", "device", "doses"])
_DAYS_BY_DENOMINATOR = {7: 1, 52: 7, 12: 30}  # 5/7 is five days, 2/52 two weeks and 3/12 three months.
_ONE = Word("spelt", "", 1.0, 1.0)
READERS: dict[str, Reader] = {}


def _reader(function: Reader) -> Reader:
    READERS[function.__name__.strip("_")] = function
    return function


def _phrase(kind: str, words: Words, name: str = "") -> Word:
    """The words' numbers as one range, or else 1, with their first unit or form."""
    numbers = [word for word in words if word.kind in _NUMBERS] or [_ONE]
    name = name or next((word.name for word in words if word.kind in _NAMED), "")
    return Word(kind, name, numbers[0].low, numbers[-1].high)


def _exactly(kind: str, value: float, name: str = "") -> Word:
    return Word(kind, name, value, value)


def _hours(words: Words) -> float:
    return next((word.low for word in reversed(words) if word.kind in _PERIODS), 24.0)


def _unslashed(words: Words) -> Words:
    """Before "times" or "hours", 3/4 is three or four."""
    return [Word("range", "", w.parts[0], w.parts[-1]) if w.parts and w.parts[0] > 1 else w for w in words]


def _every(low: float, high: float, name: str = "interval") -> Word:
    return Word("frequency", name, 24 / high, 24 / low, (low, high)) if 0 < low <= high else IRREGULAR


def is_volume(unit: str) -> bool:
    return lexicon().size(unit)[1] in ("mL", "ounce")


def fixed(rule: dict[str, str]) -> Reader:
    return lambda words: [] if rule["kind"] == "filler" else [_phrase(rule["kind"], words, rule.get("name", ""))]


READERS["last"] = lambda words: words[-1:]
READERS["unknown_number"] = lambda words: [MASK]
READERS["clock"] = lambda words: [Word("clock", "", words[0].low * 100 + words[2].low)]
READERS["repeated_number"] = lambda words: [words[0]._replace(kind="spelt") if words[0].low == words[2].low else MASK]
READERS["day_total"] = lambda words: [_measure(words)[0]._replace(kind="day_total")]
READERS["whole_concentration"] = lambda words: _concentration([*words[:-3], Word("in"), *words[-2:]])
READERS["multiplier"] = lambda words: [_phrase("count", words)]
READERS["routes"] = lambda words: words[:1] if words[0] == words[-1] else [Word("route")]
READERS["once"] = lambda words: [] if words[0].low == 1 else [Word("frequency", "times", words[0].low, words[0].low)]
READERS["pack"] = lambda words: [] if words[-1].name == "g" and words[-2].low >= 15 else _measure(words)
READERS["container"] = lambda words: [] if words[-2].name in ("g", "mL", "ounce") else _measure(words)
READERS["diluent"] = lambda words: _measure(words) if _is_drug_amount(words) else []
READERS["window"] = lambda words: [Word("window", words[0].kind, _phrase("", words).high * _hours(words))]
READERS["rest"] = lambda words: [Word("rest", "", _phrase("", words).low * _hours(words) / 24)] * (_hours(words) > 1)
READERS["loose_frequency"] = lambda words: [_once_per(words)[0]._replace(kind="loose")]
READERS["count_and_fraction"] = lambda w: [_exactly("count", (w[0].low or 1) + w[-1].low, w[1].name)]
READERS["mixed_number"] = lambda w: [_exactly("fraction", w[0].low + _slashed(w[-3:])[0].low)]


def _is_drug_amount(words: Words) -> bool:
    return any(word.kind == "unit" and not is_volume(word.name) for word in words)


@_reader
def _schedule(words: Words) -> Words:
    """1-0-2 is one in the morning and two at night."""
    times = ["morning", "noon", *["evening"] * (len(words) > 5), "night"]
    slots = [(word.low, time) for word, time in zip(words[::2], times, strict=True) if word.low]
    return [w for count, time in slots for w in (Word("count", "", count, count), Word("time", time))] or [UNSURE]


@_reader
def _slashed(words: Words) -> Words:
    top, bottom, *_ = parts = tuple(word.low for word in words[::2])
    if len(parts) == 2 and top in (1, 2, 3) and top < bottom <= 4:
        return [Word("fraction", "", top / bottom, top / bottom, parts)]
    if len(parts) == 2 and bottom in _DAYS_BY_DENOMINATOR:
        return [_exactly("days", top * _DAYS_BY_DENOMINATOR[int(bottom)])._replace(parts=parts)]
    return [Word("ratio", "", nan, nan, parts)]


@_reader
def _spelt_number(words: Words) -> Words:
    total, group, place = 0.0, 0.0, 1.0
    for word in words:
        if word.kind in ("scale", "thousands"):
            group = (group or 1) * word.low
            total, group = (total + group, 0.0) if word.low > 100 else (total, group)
        else:
            place = place / 10 if place < 1 else 1.0
            group += word.low * place * (10 if place < 1 else 1)
            place = 0.1 if word.kind == "point" else place
    return [Word("spelt" if total + group <= 12 else "number", "", total + group, total + group)]


@_reader
def _range(words: Words) -> Words:
    """A range is named by what joins it: "10 to 20" may be a change, and "5-325" a combination."""
    return [_phrase("range", words, words[-2].kind)]


@_reader
def _measure(words: Words) -> Words:
    cut = next(place for place in range(len(words) - 1, -1, -1) if words[place].kind in ("unit", "ng")) + 1
    amount, tail = _phrase("measure", words[:cut]), words[cut:]
    if cut > 2 or words[0].kind == "range":
        joiner = next((w.name if w.kind == "range" else w.kind for w in words if w.kind in ("range", "to", "dash")), "")
        units = [word.name for word in words if word.kind in ("unit", "ng")]
        if joiner == "dash" and not amount.low <= amount.high <= 10 * amount.low:
            return [Word("ratio", units[0] if units[0] == units[-1] else "", parts=(amount.low, amount.high))]
        if units[0] != units[-1]:
            (size, base), (last_size, last_base) = lexicon().size(units[0]), lexicon().size(units[-1])
            amount = amount._replace(high=amount.high * last_size / size if base == last_base else nan)
        amount = amount._replace(parts={"to": JOINED_BY_TO, "dash": (amount.low, amount.high)}.get(joiner, ()))
    if not tail:
        return [amount]
    amount = amount._replace(name="/".join([amount.name, *(word.name for word in tail if word.kind == "body")]))
    if tail[-1].kind != "period":
        return [amount]
    hours = _phrase("", tail).low * _hours(tail)
    if hours == 24 and (tail[-2].kind not in ("per", "article") or "/" in amount.name):
        return [amount._replace(kind="day_total")]
    if hours >= 24 and tail[-2].kind in ("per", "article"):
        return [amount, _every(hours, hours, "per")]
    return [amount._replace(kind="rate", name=f"{amount.name}/{tail[-1].name}") if hours == tail[-1].low else UNSURE]


@_reader
def _strength(words: Words) -> Words:
    (amount,) = _measure(words)
    strength = amount._replace(kind="strength") if amount.kind == "measure" else amount
    each = words[-1].kind in ("form", "inhalation", "doses")
    if each and words[-2].kind in _NUMBERS and words[-2].low != 1:
        return [UNSURE]
    return [strength, Word("form", words[-1].name)] if each else [strength]


@_reader
def _combination(words: Words) -> Words:
    units = {word.name for word in words if word.kind in ("unit", "ng")}
    parts = words[0].parts or tuple(word.low for word in words if word.kind in _NUMBERS)
    return [Word("ratio", units.pop() if len(units) == 1 and not is_volume(words[-1].name) else "?", parts=parts)]


@_reader
def _concentration(words: Words) -> Words:
    """`low` is the amount in 1 mL, and `high` is the whole amount of "1 g in 100 mL"."""
    cut = max(place for place, word in enumerate(words) if word.kind in ("slash", "per", "in"))
    (amount,), volume = _measure(words[:cut]), _phrase("", words[cut:])
    if not is_volume(volume.name):
        is_pair = words[cut + 1].kind in _NUMBERS
        return [
            Word("ratio", amount.name if amount.name == volume.name else "?", parts=(amount.low, volume.low))
        ] * is_pair
    if amount.parts or not volume.low:
        return [Word("ratio", "?")]
    if is_volume(amount.name):
        return [amount] if words[cut].kind == "in" else []
    per_ml = amount.low / volume.low / lexicon().size(volume.name)[0]
    return [Word("concentration", amount.name, per_ml, amount.low if words[cut].kind == "in" else 0.0)]


@_reader
def _count(words: Words) -> Words:
    routes = [Word("route", "inhaled") if word.kind == "inhalation" else word for word in words]
    count = _phrase("count", words)._replace(parts=JOINED_BY_TO * (words[0].name == "to"))
    return [count, *(word for word in routes if word.kind == "route")]


@_reader
def _bare(words: Words) -> Words:
    """Digits may be a strength with no unit, as in "losartan 50 daily". Words and fractions count."""
    (word,) = words
    kind = "bare" if word.kind in ("few", "number") or (word.kind == "range" and word.high > 4) else "count"
    return [Word(kind, "", word.low, word.high, JOINED_BY_TO * (word.name == "to"))]


@_reader
def _times(words: Words) -> Words:
    cut = max((place for place, word in enumerate(words) if word.kind in ("times", "x", "repeats")), default=0) + 1
    cut = 2 if words[0].kind in ("x", "times") else cut
    times, span = _phrase("", _unslashed(words[:cut])), _phrase("", words[cut:])
    low, high = span.low * _hours(words), span.high * _hours(words)
    routes = [word for word in words if word.kind == "route"]
    if times.high == 1:
        return [_every(low, high, "times" if low == 24 else "interval"), *routes]
    is_sound = 1 <= times.low <= times.high and 24 <= low <= high
    return [
        Word("frequency", "times", times.low * 24 / high, times.high * 24 / low) if is_sound else IRREGULAR,
        *routes,
    ]


@_reader
def _interval(words: Words) -> Words:
    span, hours = _phrase("", _unslashed(words)), _hours(words)
    first = next(word.low for word in words if word.kind in _PERIODS)
    return [_every(span.low * first, span.high * hours, "daily" if span.high * hours == 24 else "interval")]


@_reader
def _every_other(words: Words) -> Words:
    span, hours = _phrase("", words), 168 if words[-1].kind in ("weekday", "weekdays") else _hours(words)
    return [_every(span.low * hours, span.high * hours), *words[-1:] * (words[-1].kind != "period")]


@_reader
def _bare_hours(words: Words) -> Words:
    span = _phrase("", words)
    if words[-1].kind == "period" and words[-1].low != 1:
        return _duration(words)
    return [_every(span.low, span.high) if span.high <= 12 or span.high in (24, 48, 72) else IRREGULAR]


@_reader
def _once_per(words: Words) -> Words:
    if words[0].kind in ("per_day", "per_week"):
        per_day = words[0].low / (7 if words[0].kind == "per_week" else 1)
        return [_every(24 / per_day, 24 / per_day) if per_day == 0.5 else Word("frequency", "times", per_day, per_day)]
    hours = _phrase("", words).low * _hours(words)
    return [_every(hours, hours, "per" if len(words) > 1 else "daily" if hours == 24 else "adverb")]


@_reader
def _numbered_adverb(words: Words) -> Words:
    return [_phrase("count", words), *_once_per(words[1:])] if words[0].low == 1 else [UNSURE, IRREGULAR]


@_reader
def _days_on(words: Words) -> Words:
    """Days of each week thin out a daily dose. Days of a longer period are a cycle."""
    cut = next(place for place, word in enumerate(words) if word.kind in ("period", "time")) + 1
    on, length = _duration(words[:cut]), _phrase("", words[cut:]).low * _hours(words[cut:]) / 24
    times = [word for word in words if word.kind == "time"]
    if on and on[0].high >= length:
        return [*on, *times, _every(length * 24, length * 24)]
    if on and length == 7:
        return [Word("days_on", "", on[0].low / 7, on[0].high / 7), *times]
    return [*on, Word("cycle", "", length), *times] if on else []


@_reader
def _duration(words: Words) -> Words:
    span = words[-1] if words[-1].kind == "days" else _phrase("", words)
    low, high = span.low * _hours(words) / 24, span.high * _hours(words) / 24
    return [] if high < 1 else [Word("duration", "", low, high)]


@_reader
def _moment(words: Words) -> Words:
    """Only with "for" is a time before an event a duration: "for 3 days before surgery"."""
    if words[0].kind == "article" and words[-1].low == 24:
        return _once_per(words)
    return _duration(words) if words[0].kind in ("for", "x") and words[-1].kind != "offset" else []


@_reader
def _numbered_days(words: Words) -> Words:
    span = _phrase("", words)
    days = (span.high - span.low + 1) * _hours(words) / 24
    if words[-1].kind in ("days", "ratio") or (len(words) > 2 and words[2].kind == "and" and days != 2):
        return [] if len(words) == 2 else [IRREGULAR]
    return [Word("duration", "numbered" if words[0].kind == "period" else "", days, days)] * (days >= 1)


@_reader
def _cycle(words: Words) -> Words:
    *on, length = (word for word in words if word.kind in _NUMBERS)
    days = on[-1].high - on[0].low + 1
    if days == 1 and words[-1].kind not in ("period", "reading"):
        return []  # "Day 2 of 5" is how far a course has come.
    return [Word("duration", "", days, days), Word("cycle", "", length.low * _hours(words) / 24)]


@_reader
def _doses(words: Words) -> Words:
    return [_phrase("doses", words, words[0].kind)]


@_reader
def _repeats(words: Words) -> Words:
    """The 4 of "81 mg x 4" may be tablets or doses."""
    return _doses(words) if words[-1].low == 1 else [_phrase("repeats", words)]


@_reader
def _weekdays(words: Words) -> Words:
    week, days = list(lexicon().spellings("weekday")), [word.name for word in words if word.name]
    if len(days) == 2:
        first = week.index(days[0])
        days = (week * 2)[first : first + (week.index(days[1]) - first) % 7 + 1]
    return [Word("weekdays", " ".join(days))]


@_reader
def _clock_times(words: Words) -> Words:
    times = []
    for place, word in enumerate(words):
        if word.kind in ("clock", "few", "number", "spelt"):
            half = next((other.name for other in words[place + 1 : place + 3] if other.kind == "meridiem"), "")
            hour, minute = divmod(word.low, 100) if word.low > 24 or word.kind == "clock" else (word.low, 0)
            hour = hour % 12 + 12 * (half != "morning") if half else hour
            times += [Word("and"), Word("clock", f"{hour:02.0f}:{minute:02.0f}")] * (hour <= 24 and minute < 60)
    return times[1:]
