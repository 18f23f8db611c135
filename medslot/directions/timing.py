"""How often a stage is given."""

from functools import lru_cache
from typing import NamedTuple

from medslot.directions.stages import DAYS, TIMES, TIMING, Stage
from medslot.languages.lexicon import lexicon
from medslot.languages.words import Word

Range = tuple[float, float]
_MOST_A_DAY, _BEARS_ON_TIMING = 48, TIMING | {"and", "except"}


class Timing(NamedTuple):
    per_day: Range | None = None
    on_a_day: Range | None = None
    """Times on a day on which it is given at all."""
    interval: tuple[float, ...] = ()
    times: tuple[str, ...] = ()
    weekdays: tuple[str, ...] = ()


def read_timing(stage: Stage, beside: list[Stage], is_note: bool) -> Timing:
    """`beside` are the stages that run at the same time, with this one."""
    others = [other for other in beside if other is not stage]
    taken = tuple([day for other in others if "except" not in other.kinds for day in _named_days(other)])
    timing = _own_timing(taken, is_note and not others, *[p for p in stage.phrases if p.kind in _BEARS_ON_TIMING])
    if others and beside[-1].link == "alternating":
        is_daily = len(beside) == 2 and timing.per_day in ((1, 1), (0.5, 0.5))
        return Timing((0.5, 0.5), (1.0, 1.0), (48.0, 48.0), timing.times) if is_daily else Timing()
    # In "5 mg daily, 7.5 mg on Mondays", the second may replace the first or come on top of it.
    is_unclear = taken and not timing.weekdays and not any(other.link in ("extra", "and") for other in others)
    return Timing() if is_unclear else timing


@lru_cache(1 << 12)
def _own_timing(days_taken: tuple[str, ...], may_be_once: bool, *phrases: Word) -> Timing:
    """The times on a day, and the share of the days. In a note, a lone weekday or clock time `may_be_once`."""
    stage = Stage("", 0, list(phrases), kinds := {phrase.kind for phrase in phrases})
    frequencies = stage.all("frequency")
    counts = [f for f in frequencies if f.low >= 1 and (f.high > 1 or f.name == "times")]
    spaced = [f for f in frequencies if f.low < 1]
    is_daily = len(frequencies) > len(spaced)
    times, added = _times(stage, counts[0].high if counts else float(is_daily)) if kinds & TIMES else ([], 0)
    named = len(times) if not (frequencies and "meals" in kinds) else 0
    low, high = counts[0][2:4] if counts else (max(named, 1.0),) * 2
    days, is_excepted = _named_days(stage) or days_taken, bool(kinds & {"except", "other_days"})
    weekdays = tuple(day for day in lexicon().spellings("weekday") if days and (day in days) != is_excepted)
    weekdays = weekdays if is_excepted or kinds & DAYS else ()
    is_clear = "irregular" not in kinds and named <= high + added <= _MOST_A_DAY
    is_clear &= len({f[2:4] for f in counts}) < 2 and len({f[2:4] for f in spaced}) < 2
    is_clear &= not (may_be_once and len(times) == 1 and "clock" in kinds and not frequencies)
    share = (len(weekdays) / 7,) * 2 if weekdays else (1.0, 1.0)
    if spaced:
        is_clear &= not (counts and "doses" in kinds)
        is_clear &= not (is_daily and spaced[0].name in ("adverb", "per"))
        is_clear &= len(weekdays) < 2 or spaced[0].name == "times" or spaced[0].high == 1 / 7
        share = share if len(weekdays) > 1 else spaced[0][2:4]
    elif weekdays:
        is_clear &= not (may_be_once and len(weekdays) == 1 and "weekdays" not in kinds)
    elif "days_on" in kinds:
        share = (min(stage.all("days_on")[0].low / 7, 1), min(stage.all("days_on")[0].high / 7, 1))
    else:
        is_clear &= bool(frequencies or times) and not is_excepted
    interval = next((f.parts for f in spaced + counts if f.name in ("interval", "spaced")), ())
    if not (is_clear and 0 < share[0] <= share[1] and low <= high):
        return Timing(interval=interval if len(frequencies) == 1 else ())
    low, high = low + added, high + added
    return Timing((low * share[0], high * share[1]), (low, high), interval, (*times,) * (len(times) == high), weekdays)


def _times(stage: Stage, stated: float) -> tuple[list[str], int]:
    """Return the times of day, and how many of them come on top of a stated count: "tid and at bedtime"."""
    times: list[str] = []
    added, last, follows_count = 0, "", False
    for phrase in stage.all("and", "frequency", *TIMES):
        if phrase.kind in TIMES:
            names = [name for name in phrase.name.split() if name not in times]
            added += len(names) * (last == "and" and follows_count and (not times or len(times) >= stated > 1))
            times += names
        last, follows_count = phrase.kind, follows_count or phrase.kind == "frequency"
    return times, added


def _named_days(stage: Stage) -> set[str]:
    return {day for phrase in stage.all(*DAYS) for day in phrase.name.split()}
