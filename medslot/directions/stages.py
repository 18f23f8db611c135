"""Cuts a direction into stages, which run side by side or one after another."""

from dataclasses import dataclass, field

from medslot.directions.amounts import Dose
from medslot.directions.phrases import IRREGULAR, UNSURE, kinds_in
from medslot.languages.words import Word

AMOUNTS, TIMES, TIMING, _TIMED, _SHARED = map(kinds_in, ("AMOUNT", "TIME", "WHEN", "TIMED", "ALL_DAY"))
DAYS, COUNTS = kinds_in("DAY") | {"other_days"}, ("count", "bare", "stray")
_NAMED_TIMES, _JOINERS = TIMES | DAYS, frozenset(["and", "or", "comma", "extra", "except", "open", "stop"])
_SMALLEST_PACK = 7


@dataclass(slots=True)
class Stage:
    link: str
    """What parts it from the stage before: a kind of phrase, or "after" once it is known to follow that stage."""
    start: int = 0
    phrases: list[Word] = field(default_factory=list)
    kinds: set[str] = field(default_factory=set)
    is_replaced: bool = False
    route: str | None = None
    dose: Dose | None = None
    count: Dose | None = None
    """How many of the product the dose is."""

    def add(self, phrases: list[Word]) -> None:
        self.phrases += phrases
        self.kinds.update([phrase.kind for phrase in phrases])

    def all(self, *kinds: str) -> list[Word]:
        return [] if self.kinds.isdisjoint(kinds) else [phrase for phrase in self.phrases if phrase.kind in kinds]

    def shared(self) -> list[Word]:
        """Return the phrases that hold for the doses at all times of a day."""
        return [p for p in self.phrases if p.kind in _SHARED or (p.kind == "frequency" and p.low < 1)]


def split_stages(phrases: list[Word], places: list[int]) -> list[list[Stage]]:
    """Return groups of stages that run side by side. Cut wherever one may begin, and undo each needless cut."""
    pieces, joiner, opener = [stage := Stage("")], "", ""
    for at, phrase in enumerate(phrases):
        kind, link = phrase.kind, None
        if kind in ("then", "new", "alternating"):
            link = "then" if phrase.name == "changing" else kind
        elif kind in AMOUNTS or (kind == opener and joiner and any(p.kind in AMOUNTS for p in phrases[at:])):
            link = joiner if stage.kinds & AMOUNTS and stage.kinds & _TIMED else None
        elif kind == "frequency" and "duration" in stage.kinds and joiner in ("comma", "stop"):
            link = "then" if any(other.high != phrase.high for other in stage.all(kind)) else None
        if link is not None:
            pieces.append(stage := Stage(link, places[at]))
            opener = ""
        if kind in _TIMED and not opener and AMOUNTS.isdisjoint(stage.kinds):
            opener = kind  # In "week 1: 25 mg, week 2: 50 mg", each stage opens with its time.
        if kind not in ("take", "word"):
            joiner = kind if kind in _JOINERS else ""
        stage.phrases.append(phrase)
        stage.kinds.add(kind)
    groups = [first := pieces[:1]]
    for piece in pieces[1:]:
        if not _is_apart(groups[-1][-1], piece):
            groups[-1][-1].add(piece.phrases)
        elif piece.link == "after":
            groups.append([piece])
        else:
            groups[-1].append(piece)
    # In "3 daily (2 in the morning and 1 at night)", the first only sums up the others.
    is_sum = first[2:] and first[1].link in ("", "comma", "stop", "open") and not first[0].kinds & _NAMED_TIMES
    if is_sum and all(stage.kinds & TIMES for stage in first[1:]):
        first[0].is_replaced, groups[:1] = True, [first[:1], first[1:]]
        first[-1].add(first[0].shared())
    return groups


def _is_apart(last: Stage, piece: Stage) -> bool:
    """Tell whether a piece is a stage of its own, and leave it with what it adds and how it is linked."""
    is_timed, has_ended, counts = bool(piece.kinds & _TIMED), last.kinds & {"duration", "doses"}, piece.all(*COUNTS)
    is_newly_prn, both = "prn" in piece.kinds - last.kinds, piece.kinds | last.kinds
    if piece.link in ("then", "new", "alternating"):
        is_new, piece.link = piece.link == "new", piece.link if piece.link == "alternating" else "after"
        if not last.kinds & (AMOUNTS | _TIMED | {"unsure"}):
            piece.add([UNSURE] * (is_new and "condition" in both))
            return False
        is_apart = bool(piece.kinds & AMOUNTS or (is_timed and (is_new or last.kinds & _TIMED)))
        last.is_replaced = is_apart and is_new and not (has_ended or is_newly_prn or both & {"later", "condition"})
        return is_apart
    is_pack = bool(counts) and counts[0].low >= _SMALLEST_PACK
    if piece.link == "open" and not (piece.kinds & _NAMED_TIMES or is_pack):
        return False
    if counts and not is_timed and last.phrases[-1].kind != "take":
        piece.add([IRREGULAR] * (piece.link == "and"))
        if counts[0].high != 1:  # "For 3 days, 12 capsules" is the pack, and "weekly, 2 tablets" may be.
            piece.phrases = [phrase for phrase in piece.phrases if phrase.kind not in AMOUNTS]
            piece.add([UNSURE] * (not is_pack and "duration" not in last.kinds))
        return False
    if piece.link == "or":
        piece.add([IRREGULAR] * (piece.all("frequency") != last.all("frequency")))
        return False
    if has_ended and (is_timed or "measure" in piece.kinds):
        piece.link = "after"
        return True
    is_alike = ("measure" in piece.kinds) <= ("measure" in last.kinds) and (not counts or last.all("count", "bare"))
    has_own_time = (piece.kinds & _NAMED_TIMES or is_newly_prn) and (is_alike or last.kinds & _NAMED_TIMES)
    return is_timed and bool(has_own_time or piece.link in ("and", "extra", "except"))
