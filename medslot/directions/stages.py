"""Cuts a direction into stages, which run side by side or one after another."""

from dataclasses import dataclass, field

from medslot.directions.asides import Placed
from medslot.directions.phrases import AMOUNTS, IRREGULAR, UNSURE
from medslot.languages.words import UNKNOWN, Word

TIMES = frozenset(["time", "meridiem", "clock", "meals", "meals_and_night"])
DAYS = frozenset(["weekday", "weekdays", "other_days"])
TIMING = TIMES | DAYS | {"frequency", "most", "od", "days_on", "irregular", "occasion", "doses", "rate", "prn"}
_TIMED = TIMING | {"duration"}
_JOINERS = frozenset(["and", "or", "comma", "extra", "except", "open", "stop"])
_SHARED = frozenset(["duration", "weekday", "weekdays", "days_on", "cycle", "rest", "route"])
_SMALLEST_PACK = 7


@dataclass(slots=True)
class Stage:
    link: str
    """What parts it from the stage before: a kind of phrase, or "after" once it is known to follow that stage."""
    start: int
    end: int = 0
    phrases: list[Word] = field(default_factory=list)
    kinds: set[str] = field(default_factory=set)
    is_replaced: bool = False

    def add(self, phrases: list[Word]) -> None:
        self.phrases += phrases
        self.kinds.update([phrase.kind for phrase in phrases])

    def all(self, kind: str) -> list[Word]:
        return [phrase for phrase in self.phrases if phrase.kind == kind] if kind in self.kinds else []


def split_stages(placed: Placed, end: int) -> list[Stage]:
    """Cut wherever a stage may begin, and then undo each cut that parts nothing."""
    stage = Stage("", 0)
    pieces, joiner, opener, has_amount, is_timed = [stage], "", "", False, False
    last_amount = max((place for phrase, place in placed if phrase.kind in AMOUNTS), default=0)
    for phrase, place in placed:
        kind, link = phrase.kind, None
        if kind in AMOUNTS:
            link = joiner if has_amount and is_timed else None
        elif kind in ("then", "new", "alternating"):
            link = "then" if phrase.name == "changing" else kind
        elif kind == opener and has_amount and place < last_amount and joiner:
            link = joiner  # "Week 1: 25 mg, week 2: 50 mg"
        elif kind == "frequency" and "duration" in stage.kinds and joiner in ("comma", "stop"):
            link = "then" if any(other.high != phrase.high for other in stage.all(kind)) else None
        if link is not None:
            moved = [day for day in stage.phrases if day.kind in DAYS] if "except" in stage.kinds else []
            pieces.append(stage := Stage(link, place))
            stage.add(moved if kind in AMOUNTS else [])
            opener, has_amount, is_timed = "", False, False
        if kind in _TIMED and not (has_amount or is_timed):
            opener = kind
        has_amount, is_timed = has_amount or kind in AMOUNTS, is_timed or kind in _TIMED
        if kind not in ("take", "word"):
            joiner = kind if kind in _JOINERS else ""
        stage.phrases.append(phrase)
        stage.kinds.add(kind)
    stages = pieces[:1]
    for piece in pieces[1:]:
        _join(stages, piece)
    if len(stages) > 2 and not _has_time(stages[0]) and stages[1].link in ("", "comma", "stop", "open"):
        # In "3 daily (2 in the morning and 1 at night)", the first only sums up the others.
        stages[0].is_replaced = all(stage.kinds & TIMES and stage.link != "after" for stage in stages[1:])
        if stages[0].is_replaced:
            stages[1].link = "after"
            stages[-1].add([phrase for phrase in stages[0].phrases if is_shared(phrase)])
    for stage in reversed(stages):
        stage.end, end = end, stage.start
    return stages


def _join(stages: list[Stage], piece: Stage) -> None:
    last = stages[-1]
    has_amount, is_timed = not AMOUNTS.isdisjoint(piece.kinds), not _TIMED.isdisjoint(piece.kinds)
    has_ended = "duration" in last.kinds or "doses" in last.kinds
    counts = piece.all("count") + piece.all("bare") + piece.all("stray")
    if piece.link in ("then", "new", "alternating"):
        waits = not {"later", "condition"}.isdisjoint(piece.kinds | last.kinds) or "prn" in piece.kinds - last.kinds
        if AMOUNTS.isdisjoint(last.kinds) and _TIMED.isdisjoint(last.kinds) and "unsure" not in last.kinds:
            is_apart = False
            piece.add([UNSURE] * (piece.link == "new" and "condition" in piece.kinds | last.kinds))
        else:
            is_apart = has_amount or (is_timed and (piece.link == "new" or not _TIMED.isdisjoint(last.kinds)))
        last.is_replaced = is_apart and piece.link == "new" and not (has_ended or waits)
        piece.link = piece.link if piece.link == "alternating" else "after"
    elif piece.link == "open" and not _has_time(piece) and not (counts and counts[0].low >= _SMALLEST_PACK):
        is_apart = False
    elif not (is_timed or counts) and last.phrases[-1] == UNKNOWN and _counts(last):
        return  # In "one daily while on prednisolone 5 mg", the amount is another drug's.
    elif counts and not is_timed and last.phrases[-1].kind != "take":
        is_apart = False
        piece.add([IRREGULAR] * (piece.link == "and"))
        if counts[0].high != 1:  # "For 3 days, 12 capsules" is the pack, and "weekly, 2 tablets" may be.
            is_pack = "duration" in last.kinds or counts[0].low >= _SMALLEST_PACK
            piece.phrases = [p for p in piece.phrases if p.kind not in AMOUNTS] + [UNSURE] * (not is_pack)
    elif has_ended and piece.link != "or" and (is_timed or "measure" in piece.kinds):
        is_apart, piece.link = True, "after"
    else:
        is_alike = ("measure" in piece.kinds) <= ("measure" in last.kinds) and bool(counts) <= _counts(last)
        has_own_time = not (TIMES | DAYS).isdisjoint(piece.kinds) or "prn" in piece.kinds - last.kinds
        is_added = piece.link in ("and", "extra", "except")
        is_apart = is_timed and piece.link != "or" and (is_added or (has_own_time and (is_alike or _has_time(last))))
        piece.add([IRREGULAR] * (piece.link == "or" and piece.all("frequency") != last.all("frequency")))
    if is_apart:
        stages.append(piece)
    else:
        last.add(piece.phrases)


def is_shared(phrase: Word) -> bool:
    """Tell whether a phrase holds for the doses at all times of a day."""
    return phrase.kind in _SHARED or (phrase.kind == "frequency" and phrase.low < 1)


def _counts(stage: Stage) -> bool:
    return "count" in stage.kinds or "bare" in stage.kinds


def _has_time(stage: Stage) -> bool:
    return not (TIMES | DAYS).isdisjoint(stage.kinds)
