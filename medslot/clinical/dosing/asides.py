"""Numbers that stand in a prescription without being its dose: old or proposed doses, maximums, increments."""

import re
from itertools import takewhile

from medslot.clinical.dosing.phrases import AMOUNTS, CONTENT, FREQUENCIES, TIMINGS, Phrase, of_kind
from medslot.clinical.dosing.tokens import Token, words_of
from medslot.clinical.passages import as_gap
from medslot.clinical.patterns import LINKING
from medslot.document import Span

_BREAKS = frozenset({"comma", "stop", "then", "close", "name"})
_LEAD_INS = frozenset({"filler", "to", "of", "on", "total", "take", "open", "article", "doses", "dash"})
# Kinds and words that may stand between "increase" and its amount.
_BESIDE_INSULIN = frozenset(
    {"name", "filler", "article", "daypart", "doses", "of", "more", "another", "basal", "home", "insulin", "my"}
)
_LONGEST_ASIDE = 16
_LONGEST_LEAD = 100
_LARGEST_INSULIN_STEP = 20
_JOINED_NAMES = re.compile(r"[^\W\d]{3}(?:-| ?[/+] ?)[^\W\d]{3}")


def blank_old_doses(tokens: list[Token]) -> None:
    """Turn the old half of "increased from 20 to 40 mg" into filler, before the grammar can take it for a range."""
    verb, awaits_dose = None, False
    for index, token in enumerate(tokens):
        if token.kind in ("change", "changed"):
            verb, awaits_dose = index, True
        elif token.kind == "limit" and index and tokens[index - 1].kind == "changed":
            token.kind = "to"  # "increased up to 10 mg" was reached, so it is no maximum.
        elif token.kind == "stop":
            verb = None
        elif token.kind == "from":
            _read_from(tokens, index, is_change=verb is not None)
        elif token.kind == "to" and verb is not None and awaits_dose and _kinds(tokens, index + 1, 1) == ["number"]:
            _read_to(tokens, verb, index)
            awaits_dose = False


def _kinds(tokens: list[Token], first: int, count: int) -> list[str]:
    return [token.kind for token in tokens[first : first + count]]


def _read_from(tokens: list[Token], index: int, *, is_change: bool) -> None:
    ahead = _kinds(tokens, index, _LONGEST_ASIDE)
    end = next((offset for offset, kind in enumerate(ahead) if kind in _BREAKS or kind in ("to", "arrow")), 0)
    has_target = ahead[end] in ("to", "arrow")
    if is_change and has_target:
        for token in tokens[index : index + end]:
            token.kind = "filler"
    elif is_change:
        tokens[index].kind = "old"
    elif has_target and ahead[1] == "number":
        tokens[index + 1].value = None  # With no verb of change, "from 20 to 40 mg" may be either.


def _read_to(tokens: list[Token], verb: int, index: int) -> None:
    """In "increase lisinopril 10 mg to 20 mg", what stands between the verb and "to" is old."""
    between = tokens[max(verb + 1, index - _LONGEST_ASIDE) : index]
    kinds = {token.kind for token in between}
    if _kinds(tokens, index + 2, 1) not in (["unit"], ["form"]) or kinds & {"then", "for", "x"}:
        return
    if tokens[index - 1].kind == "number":
        tokens[index - 1].value = None  # "change oxycodone 5 to 10 mg" may give a range.
    elif kinds & {"unit", "form"}:
        for token in between:
            token.kind = "name" if token.kind == "name" else "filler"


def mark_combinations(phrases: list[Phrase], name: Span, text: str) -> None:
    """After a combination product, "5-10 mg" is its two strengths, even if a model took only half of its name."""
    is_joined = _JOINED_NAMES.search(text, max(0, name.start - 4), name.end + 4)
    if is_joined or name.text.lower() in words_of("combination_brand"):
        for phrase in phrases:
            if phrase.kind == "measure" and phrase.low != phrase.high and phrase.name != "unit":
                phrase.kind = "combination"


def mark_changes(phrases: list[Phrase], text: str) -> None:
    """Blank the target of a change that is only asked for, considered or refused: "do not increase to 40 mg"."""
    for verb, phrase in enumerate(phrases):
        if phrase.kind not in ("change", "changed"):
            continue
        target = _target(phrases, verb)
        before = as_gap(text[max(0, phrase.start - _LONGEST_LEAD) : phrase.start])
        end = (target or [phrase])[-1].end
        after = as_gap(text[end : end + _LONGEST_LEAD])
        is_conditional = LINKING.phrases("if_before").search(before) or LINKING.phrases("if_after").match(after)
        # After a first dose, a change on a condition is the next step of a titration.
        is_first = not of_kind(phrases[max(0, verb - _LONGEST_ASIDE) : verb], *AMOUNTS)
        if LINKING.phrases("proposal").search(before) or (is_conditional and is_first):
            _blank(target)
        elif phrase.name == "scale" and not target and not is_conditional:
            phrase.kind = "unsure"  # "40 mg was doubled"
        elif phrase.kind == "change" and not target:
            _blank_possible_increment(phrases, verb)


def _blank_possible_increment(phrases: list[Phrase], verb: int) -> None:
    """With no "to", "increase sertraline 25 mg" may give only the difference, unless a daily timing follows."""
    if name := list(takewhile(lambda phrase: phrase.kind == "name", phrases[verb + 1 : verb + _LONGEST_ASIDE])):
        scope = _scope(phrases, verb + len(name))
        is_daily = any(phrase.kind != "frequency" or (phrase.low or 0) >= 1 for phrase in scope[1:])
        if scope and scope[0].kind in AMOUNTS and not is_daily:
            _blank(scope)


def mark_insulin_steps(phrases: list[Phrase]) -> None:
    """Insulin moves by a few units at a time, so "increase her glargine 2 units nightly" gives no dose."""
    for index, phrase in enumerate(phrases):
        if phrase.kind == "measure" and phrase.name == "unit" and (phrase.high or 0) <= _LARGEST_INSULIN_STEP:
            before = reversed(phrases[max(0, index - _LONGEST_ASIDE) : index])
            cue = next((p for p in before if p.kind not in _BESIDE_INSULIN and _word(p) not in _BESIDE_INSULIN), None)
            if cue and (cue.name == "shift" or (cue is phrases[index - 1] and _word(cue) in ("up", "down"))):
                _blank(_scope(phrases, index - 1))


def _word(phrase: Phrase) -> str:
    return (phrase.name or "").lower() if phrase.kind == "word" else ""


def _target(phrases: list[Phrase], verb: int) -> list[Phrase]:
    """Return what a verb of change leads to: the "40 mg daily" of "raise her dose to 40 mg daily"."""
    for index, phrase in enumerate(phrases[verb : verb + _LONGEST_ASIDE], start=verb):
        if phrase.kind in ("to", "by"):
            return _scope(phrases, index)
        if phrase.kind in ("comma", "stop", "then"):
            break
    return []


def mark_asides(phrases: list[Phrase]) -> None:
    """Rename the phrases that a cue such as "max", "disp", "by" or "previously" speaks of."""
    has_timing = False
    for index, phrase in enumerate(phrases):
        if phrase.kind == "limit":
            _mark_limit(phrases, index, has_timing)
        elif phrase.kind == "quantity":
            # Nothing is dispensed by the milligram: "refill 4 mg tablets" names a strength.
            _blank([amount for amount in _scope(phrases, index)[:1] if amount.name not in ("mg", "mcg")])
        elif phrase.kind in ("by", "old", "optional"):
            scope = _scope(phrases, index)
            if scope and (phrase.kind == "optional" or scope[0].kind in AMOUNTS):
                _blank(scope)
        elif phrase.kind == "change" and has_timing and _is_increment(phrases, index):
            _blank(_scope(phrases, index))
        elif phrase.kind in ("total", "daily_total"):
            _mark_total(phrases, index, has_timing)
        has_timing = has_timing or phrase.kind in FREQUENCIES or phrase.kind == "duration"


def _scope(phrases: list[Phrase], cue: int) -> list[Phrase]:
    """Return the amounts and timings that follow a cue in its clause."""
    scope: list[Phrase] = []
    skipped = ("by", "limit", "name") if phrases[cue].kind == "limit" else ("by", "limit")
    for phrase in phrases[cue + 1 : cue + _LONGEST_ASIDE]:
        if phrase.kind in CONTENT or phrase.kind == "number":
            scope.append(phrase)
        elif phrase.kind not in _LEAD_INS and (scope or phrase.kind not in skipped):
            break
    return scope


def _blank(phrases: list[Phrase]) -> None:
    for phrase in phrases:
        phrase.kind = "filler"


def _is_increment(phrases: list[Phrase], verb: int) -> bool:
    """After a first dose, "decrease 5 mg every week" names a step's size, and "decrease to 5 mg" a dose."""
    return any(phrase.kind in AMOUNTS for phrase in phrases[verb + 1 : verb + 2])


def _mark_limit(phrases: list[Phrase], cue: int, has_timing: bool) -> None:
    scope = _scope(phrases, cue)
    if not scope:
        scope = _before(phrases, cue)
    if not scope:
        return
    first, following = scope[0], scope[1].kind if len(scope) > 1 else None
    if first.kind == "frequency":
        first.kind = "most_per_day"
    elif first.kind == "day_total" or (first.kind in AMOUNTS and following == "daily"):
        _blank(scope[1:2] if following == "daily" else [])
        first.kind = "ceiling"
    elif first.kind in AMOUNTS and not has_timing and following in (*TIMINGS, "route"):
        first.kind = "unsure"  # "up to 2 tablets every 6 hours" has no lower bound.
    else:
        _blank([phrase for phrase in scope if phrase.kind != "prn"] if has_timing else [first])
        first.kind, first.name = "ceiling", None


def _before(phrases: list[Phrase], cue: int) -> list[Phrase]:
    """Return the amount of "4 g/day max" or "4 g daily max"."""
    for length in (1, 2):
        scope = phrases[max(0, cue - length) : cue]
        if scope and scope[0].kind in AMOUNTS and all(phrase.kind == "daily" for phrase in scope[1:]):
            return scope
    return []


def _mark_total(phrases: list[Phrase], cue: int, has_timing: bool) -> None:
    """A total is a dose only in "2 tablets (1,000 mg total)". Elsewhere it sums a day or a course."""
    before = _before(phrases, cue)
    scope = before or _scope(phrases, cue)
    if not scope or scope[0].kind not in ("measure", "day_total", "count", "volume"):
        return
    amount = scope[0]
    daily = [phrase for phrase in [*scope[1:2], *phrases[cue + 1 : cue + 2]] if phrase.kind == "daily"]
    earlier = [phrase.kind for phrase in phrases[max(0, cue - 3) : cue + 1] if phrase.end <= amount.start]
    if amount.kind in ("count", "volume"):
        _blank(daily)
        amount.kind = "filler" if has_timing else "unsure"
    elif daily or amount.kind == "day_total" or phrases[cue].kind == "daily_total":
        _blank(daily)
        amount.kind = "day_total"
    elif amount.in_brackets and ("count" in earlier or "volume" in earlier):
        amount.is_total = True
    else:
        amount.kind = "filler"
