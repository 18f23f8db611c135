"""Where one step of a regimen ends and the next begins."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from medslot.clinical.dosing.phrases import AMOUNTS, CONTENT, FREQUENCIES, TIMINGS, Phrase, of_kind

Stage = list[Phrase]

# A second amount of the same family is a new dose. One of another family completes the first: "25 mg, 2 tabs".
_FAMILIES = {"measure": 1, "strength": 1, "day_total": 1, "rate": 1, "count": 2, "bare": 2, "volume": 3}
_SCHEDULES = FREQUENCIES - {"daypart", "clock", "meals"}
_JOINTS = frozenset({"comma", "stop", "and"})
_REPLACING = frozenset({"changed", "arrow", "now"})


def split_stages(phrases: Iterable[Phrase]) -> list[Stage]:
    """Group phrases into steps, leaving out a dose that the note says has been replaced."""
    stages: list[Stage] = []
    for opener, clause in _clauses(list(phrases)):
        if stages and not of_kind(clause, *AMOUNTS, *TIMINGS):
            continue
        if opener in _REPLACING and stages and not of_kind(stages[-1], "duration", "single"):
            stages.pop()
        stages += _split_clause(clause)
    return stages


def _clauses(phrases: list[Phrase]) -> Iterator[tuple[str | None, Stage]]:
    """Cut at "then", and at a change that a dose both precedes and follows. Yield each clause with its opener."""
    opener, first, has_amount = None, 0, False
    for index, phrase in enumerate(phrases):
        is_change = phrase.kind in ("change", *_REPLACING) and _leads_to_amount(phrases[index + 1 : index + 8])
        if has_amount and (phrase.kind == "then" or is_change):
            yield opener, phrases[first:index]
            opener, first, has_amount = phrase.kind, index, False
        elif phrase.kind == "then" and of_kind(phrases[max(first, index - 8) : index], "duration"):
            yield opener, phrases[first:index]
            opener, first = phrase.kind, index
        has_amount = has_amount or phrase.kind in AMOUNTS
    yield opener, phrases[first:]


def _leads_to_amount(following: Stage) -> bool:
    skipped = ("to", "filler", "take", "on", "doses", "anchor")
    return next((phrase.kind for phrase in following if phrase.kind not in skipped), None) in _FAMILIES


def _split_clause(clause: Stage) -> list[Stage]:
    """Split "10 units in the morning, 20 at night". Doses that are not clearly successive stay one doubtful step."""
    stages: list[Stage] = []
    previous: Stage = []
    for first, last in pairwise([0, *_cuts(clause), len(clause)]):
        piece = clause[first:last]
        if stages and not _are_successive(previous, piece):
            stages[-1] += piece
        else:
            if stages and _takes_days_from(previous, piece):
                stages[-1].append(Phrase("irregular"))
            stages.append(list(piece))
        previous = piece
    return stages


def _cuts(clause: Stage) -> Iterator[int]:
    content = [(index, phrase) for index, phrase in enumerate(clause) if phrase.kind in CONTENT]
    timing_leads = bool(content) and content[0][1].kind in ("duration", "daypart", "clock", "weekday", "weekdays")
    families: set[int] = set()
    is_timed = False
    last_amount = 0
    for position, (index, phrase) in enumerate(content):
        family = _FAMILIES.get(phrase.kind)
        if family and is_timed and (family in families or (phrase.kind == "bare" and families)):
            joints = [at for at in range(last_amount, index) if clause[at].kind in _JOINTS]
            yield joints[-1] if timing_leads and joints else index
            families, is_timed = set(), timing_leads
        elif phrase.kind in ("frequency", "daily", "od") and _is_between_durations(content, position):
            yield index
        if family:
            families.add(family)
            last_amount = index
        is_timed = is_timed or (phrase.kind in TIMINGS and (bool(families) or timing_leads))


def _is_between_durations(content: list[tuple[int, Phrase]], position: int) -> bool:
    """Recognise the second step of "1 tab tid x 3 days, bid x 3 days"."""
    around = [phrase.kind for _, phrase in content[max(0, position - 2) : position + 2]]
    return len(around) == 4 and around[0] in FREQUENCIES and around[1] == around[3] == "duration"


def _are_successive(first: Stage, second: Stage) -> bool:
    amount = next((phrase for phrase in second if phrase.kind in AMOUNTS), None)
    if of_kind(first[-3:], "or") or (amount and amount.in_brackets):
        return False
    if of_kind(first, "duration", "single"):
        return bool(of_kind(second, *TIMINGS) or of_kind(first, "duration"))
    if (
        of_kind(first, "daypart")
        and not of_kind(first, *_SCHEDULES)
        and of_kind(second, "daypart")
        and _skips_days(second)
    ):
        return False  # In "10 mg in the morning and 10 mg at night once a week", neither is daily.
    # "2 tablets daily, 1 in the morning and 1 at night" spells out its first dose.
    spells_out = of_kind(first, "daily") and not of_kind(first, "and", "daypart", "weekday", "weekdays", "irregular")
    spells_out = spells_out and not of_kind(second, "weekdays")
    # "50 mg bid, but takes 25 mg bid" gives two accounts of one dose.
    restates = (
        _frequencies(first) & _frequencies(second) and not of_kind(first, "and") and not of_kind(second, "duration")
    )
    return bool(of_kind(second, *TIMINGS)) and not spells_out and not restates


def _takes_days_from(first: Stage, second: Stage) -> bool:
    """In "5 mg daily, 7.5 mg on Mondays" the first dose is not daily, unless the second is added to it."""
    is_added = any(phrase.kind in ("and", "more") or (phrase.name or "").lower() == "extra" for phrase in first)
    is_daily = not (_skips_days(first) or of_kind(first, "duration", "single"))
    return is_daily and not is_added and bool(of_kind(second, "weekday", "weekdays"))


def _skips_days(stage: Stage) -> bool:
    return bool(of_kind(stage, "weekday", "weekdays")) or any(high and high < 1 for _, high in _frequencies(stage))


def _frequencies(stage: Stage) -> set[tuple[float | None, float | None]]:
    return {(phrase.low, phrase.high) for phrase in of_kind(stage, "frequency")}
