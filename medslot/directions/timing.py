"""How often a stage is given, and by which route."""

from typing import NamedTuple

from medslot.directions.stages import DAYS, TIMES, Stage
from medslot.languages.lexicon import lexicon
from medslot.languages.words import Word

Range = tuple[float, float]
_MEALS = ("morning", "noon", "evening")
_NEIGHBOURS = ({"evening", "night"}, {"noon", "afternoon"}, {"afternoon", "evening"})


class Timing(NamedTuple):
    per_day: Range | None = None
    on_a_day: Range | None = None
    """Times on a day on which it is given at all."""
    interval: tuple[float, ...] = ()
    times: tuple[str, ...] = ()
    weekdays: tuple[str, ...] = ()


def read_timing(stage: Stage, days_taken: set[str], form: str, may_be_once: bool) -> Timing:
    """`days_taken` are the weekdays of the stages beside this one. In a note, a lone time `may_be_once`."""
    kinds = stage.kinds
    frequencies, is_clear = _frequencies(stage, form)
    counts = [f for f in frequencies if f.low >= 1 and (f.high > 1 or f.name == "times")]
    spaced = [f for f in frequencies if f.low < 1]
    is_daily = len(frequencies) > len(spaced)
    times, added = _times(stage, counts[0].high if counts else float(is_daily)) if kinds & TIMES else ([], 0)
    named = len(times) if not (frequencies and "meals" in kinds) else 0
    count = (counts[0].low + added, counts[0].high + added) if counts else (max(named, 1.0) + added,) * 2
    is_clear &= len({f[2:4] for f in counts}) < 2 and len({f[2:4] for f in spaced}) < 2 and named <= count[1] <= 48
    is_clear &= "irregular" not in kinds and not (is_daily and any(f.name in ("adverb", "per") for f in spaced))
    weekdays = _weekdays(stage, days_taken) if kinds & DAYS or "except" in kinds else ()
    share: Range | None = (1.0, 1.0) if frequencies or times else None
    if spaced:
        share = spaced[0][2:4]
        is_clear &= not (counts and "doses" in kinds)
        is_clear &= len(weekdays) < 2 or spaced[0].name == "times" or share[1] == 1 / 7
        share = (len(weekdays) / 7,) * 2 if len(weekdays) > 1 else share
    elif weekdays:
        share = (len(weekdays) / 7,) * 2
        is_clear &= not (may_be_once and len(weekdays) == 1 and "weekdays" not in kinds)
    elif "days_on" in kinds:
        share = stage.all("days_on")[0][2:4]
    elif "other_days" in kinds or "except" in kinds:
        is_clear = False
    is_clear &= not (may_be_once and len(times) == 1 and "clock" in kinds and not frequencies and "time" not in kinds)
    interval = next((f.parts for f in spaced + counts if f.name == "interval"), ())
    if not (share and is_clear and 0 < share[0] <= share[1] and count[0] <= count[1]):
        return Timing(interval=interval if len(frequencies) == 1 else ())
    times = times if len(times) == count[1] else []
    return Timing((count[0] * share[0], count[1] * share[1]), count, interval, tuple(times), weekdays)


def _frequencies(stage: Stage, form: str) -> tuple[list[Word], bool]:
    """Return the frequencies, with "daily or bid" as one range, and whether they are all surely this drug's."""
    found: list[Word] = []
    is_clear, before, last = True, "", ""
    for phrase in stage.phrases:
        if phrase.kind == "frequency":
            is_range = last in ("or", "to") or (last == "dash" and min(phrase.low, found[-1].low if found else 0) >= 1)
            if is_range and before == "frequency":
                first = found.pop()
                low, high = min(first.low, phrase.low), max(first.high, phrase.high)
                name = "interval" if first.name == phrase.name == "interval" else "times"
                phrase = Word("frequency", name, low, high, (24 / high, 24 / low))
            is_clear &= not (found and last == "word" and phrase.low < 1)
            found.append(phrase)
        before, last = last, phrase.kind
    if "most" in stage.kinds and all(f.high == 1 and f.name != "times" for f in found):
        found += stage.all("most")
    if "od" in stage.kinds and not any(f.low >= 1 for f in found) and not _is_an_eye(stage, form):
        found.append(Word("frequency", "times", 1.0, 1.0))
    is_clear &= bool(found) or not (stage.kinds & TIMES and any(f.low < 1 for f in stage.all("loose")))
    return found or stage.all("loose"), is_clear


def _is_an_eye(stage: Stage, form: str) -> bool:
    return form == "drop" and "route" not in stage.kinds and "both_sides" not in stage.kinds


def _times(stage: Stage, stated: float) -> tuple[list[str], int]:
    """Return the times of day, and how many of them come on top of a stated count: "tid and at bedtime"."""
    times: list[str] = []
    added, joiner, last, follows_count = 0, "", Word(""), False
    for phrase in stage.phrases:
        if phrase.kind in TIMES:
            names = [phrase.name] if phrase.name else [*_MEALS, *["night"] * (phrase.kind != "meals")]
            is_clock = (phrase.kind == "clock") != (last.kind == "clock")
            is_same = (
                is_clock
                or "meals" in (phrase.kind, last.kind)
                or (not joiner and {phrase.name, last.name} in _NEIGHBOURS)
            )
            if times and (joiner in ("or", "to") or (joiner != "and" and is_same)):
                times[-1:] = names if phrase.kind == "clock" else times[-1:]
                continue
            names = [name for name in names if name not in times]
            added += len(names) * (joiner == "and" and follows_count and (not times or len(times) >= stated > 1))
            times += names
            joiner, last = "", phrase
        elif phrase.kind in ("and", "or", "to", "comma", "slash"):
            joiner = phrase.kind
        elif phrase.kind in ("frequency", "most"):
            joiner, follows_count = "", True
    return times, added


def _weekdays(stage: Stage, days_taken: set[str]) -> tuple[str, ...]:
    named, is_excepted = named_days(stage), "except" in stage.kinds or "other_days" in stage.kinds
    left_out = named or days_taken
    week = lexicon().spellings("weekday")
    return tuple(day for day in week if (left_out and day not in left_out if is_excepted else day in named))


def named_days(stage: Stage) -> set[str]:
    return {day for phrase in stage.phrases if phrase.kind in DAYS for day in phrase.name.split()}


def read_route(stage: Stage, form: str) -> str | None:
    """Of two routes, only a narrower one can be chosen."""
    routes = {phrase.name for phrase in stage.phrases if phrase.kind in ("route", "both_sides")}
    if len(routes) > 1:
        routes -= {wider for route in routes for wider in lexicon().facts["narrower_routes"].get(route, ())}
    if not routes and "infusion" in stage.kinds:
        return "intravenous"
    if "od" in stage.kinds and _is_an_eye(stage, form) and ("frequency" in stage.kinds or stage.kinds & TIMES):
        return "ophthalmic"
    return (routes.pop() or None) if len(routes) == 1 else None
