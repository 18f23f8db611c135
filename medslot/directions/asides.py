"""Sets apart what is not the regimen: maxima, increments, old and proposed doses, and advice."""

from medslot.directions.phrases import AMOUNTS, JOINED_BY_TO, UNSURE
from medslot.languages.words import Word

Placed = list[tuple[Word, int]]

_CHANGES = frozenset(["change", "changing", "swap", "taper", "from", "by", "step", "arrow"])
_BEFORE_VALUES = frozenset(["from", "by", "step"])
_LIMITS = frozenset(["limit", "up_to"])
_CUES = _CHANGES | _LIMITS | {"aside"}
_CLAUSE_ENDS = frozenset(["comma", "stop", "close", "then", "take", "limit"])
_PASSED_OVER = frozenset(
    ["word", "name", "of", "article", "colon", "at", "take", "total", "dash", "in", "open", "form"]
)
_VALUES = AMOUNTS | {"omitted", "frequency", "doses", "time", "prn", "od"}
_LOOK_BACK = 20
_NOTHING = Word("")


def set_apart(placed: Placed, is_note: bool, is_judged: bool) -> Placed:
    """Return the regimen's phrases, with `new` where a changed dose begins, and `maximum` and `most` for limits."""
    if _CUES.isdisjoint([phrase.kind for phrase, _ in placed]):
        return placed
    following = [len(placed)] * len(placed)
    for index in range(len(placed) - 2, -1, -1):
        following[index] = following[index + 1] if placed[index + 1][0].kind in _PASSED_OVER else index + 1
    phrases = [*(phrase for phrase, _ in placed), _NOTHING]
    last_to = max((index for index, phrase in enumerate(phrases) if phrase.kind == "to"), default=-1)
    kept: Placed = []
    seen: set[str] = set()
    change, cue, is_skipping, resume, start = "", "", False, 0, 0
    for index, (phrase, place) in enumerate(placed):
        kind, after = phrase.kind, phrases[following[index]]
        if index < resume:
            continue
        if kind == "arrow" or (change and kind in ("to", "up_to") and after.kind in _VALUES):
            kept.append((Word("new", change), start if change else place))
            change, is_skipping = "", False
        elif is_skipping and cue != "aside" and phrase.parts == JOINED_BY_TO and kind in AMOUNTS:
            is_result = change != "from" and (cue not in ("by", "step") or phrase.high > 3 * phrase.low)
            result = phrase._replace(low=phrase.high, parts=()) if is_result else UNSURE
            kept += (
                [(Word("new", change), start if change else place), (result, place)]
                if is_result or change == "from"
                else []
            )
            change, is_skipping = "", not is_result and change != "from"
        elif kind == "limit" and (count := _limited_before(kept, after)):
            limit, has_period = _limit(phrase, kept[-count][0], kept[-1][0] if count == 2 else after)
            kept[-count:] = [(limit, kept[-count][1])]
            resume = following[index] + 1 if has_period and count == 1 else 0
        elif kind in _LIMITS and after.kind in _VALUES:
            is_dose = kind == "up_to" and seen.isdisjoint(["frequency", "prn", "count", "bare", "od", "time"])
            if is_dose and not is_note and not is_skipping and after.kind in AMOUNTS:
                kept.append((phrase, place))
                continue
            period = phrases[following[following[index]]]
            limit, has_period = _limit(phrase, after, period)
            resume = (following[following[index]] if has_period else following[index]) + 1
            kept += [(UNSURE, place)] * (is_dose and after.kind in AMOUNTS) + [(limit, place)]
            is_skipping = False
        elif is_skipping and cue == "aside" and kind not in _CLAUSE_ENDS and kind != "change":
            continue
        elif kind == "aside":
            change, cue, is_skipping = "", kind, True
        elif kind in _CHANGES and (kind not in _BEFORE_VALUES or after.kind in _VALUES) and (change or kind != "by"):
            is_named_dose = is_judged and index > last_to and after.kind in AMOUNTS and after.parts != JOINED_BY_TO
            is_mild = kind == "swap" or (kind == "taper" and "frequency" not in seen and after.kind != "window")
            is_skipping = kind in _BEFORE_VALUES or not (is_mild or is_named_dose)
            # A label that gives a regimen and then says to raise it means both, one after the other.
            is_later = phrase.name == "order" and not is_note and not seen.isdisjoint(["frequency", "time", "od"])
            start = start if change else place
            change, cue = change or ("changing" if is_later else kind), kind
        elif not is_skipping or kind in _CLAUSE_ENDS or kind in ("later", "condition"):
            is_skipping = is_skipping and kind not in _CLAUSE_ENDS
            change = "" if kind in ("stop", "then") else change
            kept.append((phrase, place))
            seen.add(kind)
    return kept


def _limited_before(kept: Placed, after: Word) -> int:
    """Return how many phrases before "max" it limits, as in "3 g daily max" and "8 tablets max per day"."""
    if not kept or (after.kind in _VALUES and after.name != "per"):
        return 0
    count = 2 if len(kept) > 1 and kept[-1][0].kind in ("frequency", "window") else 1
    has_dose = any(phrase.kind in AMOUNTS for phrase, _ in kept[-count - _LOOK_BACK : -count])
    return count * (kept[-count][0].kind in AMOUNTS and (has_dose or kept[-1][0].name in ("daily", "per")))


def _limit(cue: Word, value: Word, period: Word) -> tuple[Word, bool]:
    """A maximum's `high` is its amount and its `low` the hours that it holds for. Tell too if `period` gave those."""
    if value.kind not in AMOUNTS and value.kind != "doses":
        return value._replace(kind="most") if value.kind == "frequency" else value, False
    hours = period.low if period.kind == "window" else period.parts[0] if period.parts else 0.0
    has_period = period.kind == "window" or (period.kind in ("frequency", "loose") and hours >= 24)
    hours = hours if has_period else 24.0 if value.kind == "day_total" else cue.low
    return Word("maximum", "dose" if value.kind == "doses" else value.name, hours, value.high), has_period
