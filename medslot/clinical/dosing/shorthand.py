"""Amounts that look like a dose because the writer left something out: the hour of a rate, or the word "tablets"."""

import re
from itertools import pairwise

from medslot.clinical.dosing.phrases import FREQUENCIES, TIMINGS, Phrase, of_kind
from medslot.clinical.dosing.tokens import words_of
from medslot.document import Span

_MOST_TABLETS = 6
_LONGEST_LINE = 300
_WORD_BEFORE = re.compile(r"(#|[^\W\d_]+)[ .]*\Z")
_ENDS = frozenset({"stop", "then"})
_JOINTS = frozenset({"comma", "and", "or"})


def mark_bare_rates(phrases: list[Phrase], name: Span, text: str) -> None:
    """Rename the amounts of "Levophed at 8 mcg" and "fentanyl patch 50 mcg", which flow by the minute or hour."""
    clause = _clause_of_name(phrases)
    named = {phrase.name for phrase in of_kind(clause, "form", "count", "route")}
    drug = name.text.lower()
    is_patch = not named.isdisjoint({"patch", "transdermal"}) or not words_of("patch_brand").isdisjoint(drug.split())
    is_running = ("infusion" in named or drug in words_of("infused_drug")) and not of_kind(clause, *TIMINGS)
    for before, phrase in pairwise([Phrase("stop"), *clause]):
        if phrase.kind in ("measure", "strength") and phrase.high:
            is_released = is_patch and (phrase.name == "mcg" or (phrase.name == "mg" and phrase.high < 1))
            if is_released or (is_running and text[before.start : before.end].lower() in ("at", "@", "to")):
                phrase.kind = "rate"


def mark_possible_counts(phrases: list[Phrase], text: str) -> None:
    """The numbers of "two Tylenol 500 mg" and "aspirin 81 mg #4" may count tablets, which puts the dose in doubt."""
    clause = _clause_of_name(phrases)
    for first, second in pairwise(clause):
        leads_name = first.kind == "number" and second.kind == "name" and text[first.end : second.start] == " "
        if leads_name and _is_few(first) and not _is_label(first, text):
            first.kind = "unsure"
        is_tally = first.kind == "quantity" and text[first.start] == "#" and second.kind == "number"
        if is_tally and _is_few(second) and not of_kind(clause, *FREQUENCIES, "count"):
            first.kind = "unsure"


def _clause_of_name(phrases: list[Phrase]) -> list[Phrase]:
    """Return the phrases around the drug's name, as far as the next sentence, step or item of a list."""
    kinds = [phrase.kind for phrase in phrases]
    if "name" not in kinds:
        return []
    at = kinds.index("name")
    first = max((index + 1 for index in range(at) if kinds[index] in _ENDS | _JOINTS), default=0)
    for index, (kind, following) in enumerate(pairwise(kinds[at:]), start=at):
        if kind in _ENDS or (kind in _JOINTS and following == "word"):
            return phrases[first:index]
    return phrases[first:]


def _is_few(number: Phrase) -> bool:
    return 1 < (number.low or 0) <= _MOST_TABLETS


def _is_label(number: Phrase, text: str) -> bool:
    """Tell the numbers of "type 2", "DM2", "#2" and of a list whose lines are numbered in turn."""
    before = text[max(0, number.start - _LONGEST_LINE) : number.start]
    word = _WORD_BEFORE.search(before[-20:])
    if before[-1:].isalnum() or (word and word[1].lower() in words_of("numbered_thing")):
        return True
    if before.rpartition("\n")[2].strip():
        return False
    value = int(number.low or 0)
    after = text[number.end : number.end + _LONGEST_LINE]
    return any(re.search(rf"(?m)^[ \t]*{n}[ \t]", side) for n, side in ((value - 1, before), (value + 1, after)))
