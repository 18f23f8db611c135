"""Amounts that look like a dose and are none: rates with no time, strengths beside a count, and slips of the tongue."""

import re
from itertools import pairwise, takewhile

from medslot.clinical.dosing.phrases import AMOUNTS, FREQUENCIES, MILLILITRES, TIMINGS, Phrase, of_kind, routes_of
from medslot.clinical.dosing.tokens import words_of
from medslot.document import Span

_MOST_TABLETS = 12
_LONGEST_LINE = 300
_LONGEST_SLIP = 60
_JOINTS = frozenset({"comma", "and", "or"})
_BREAKS = frozenset({"word", "stop", "then", "anchor", "and", "for", "old"})
_ADDITIVE_UNITS = frozenset({"mEq", "mmol", "unit"})
_RUNNING_ROUTES = frozenset({"intravenous", "infusion"})
_PUSHED = re.compile(r"\b(?:bolus|push|ivp)\b", re.IGNORECASE)
_DRIP = re.compile(r"\W{0,2}(?:drip|gtt)\b", re.IGNORECASE)
_SEVERAL = re.compile(r"\b(?:couple|few|several|handful)(?: of)?(?: the| her| his| my)? \Z", re.IGNORECASE)
_WORD_BEFORE = re.compile(r"([^\W\d_]+) +\Z")
_RETRACTION = re.compile(
    r"\b(?:(?P<clinical>correction )|correction|sorry|i meant?|make that|(?:scratch|strike) that|or rather|excuse me"
    r"|actually|no(?=,))(?:[\s,.:-]|(?:that|it)(?:['’]?s| is| was| should be)\b|make (?:it|that)\b|u[hm]\b|er\b)*\Z",
    re.IGNORECASE,
)


def mark_shorthand(phrases: list[Phrase], name: Span, text: str) -> None:
    """Rename the phrases around a drug's name that would otherwise give a wrong dose."""
    at = next((index for index, phrase in enumerate(phrases) if phrase.kind == "name"), None)
    if at is None:
        return
    before = list(takewhile(lambda phrase: phrase.kind != "comma", reversed(phrases[:at])))
    after = phrases[at:]
    _mark_patch_strengths([*_unbroken(before), *_unbroken(after)], name)
    _mark_infusion_rates(_unbroken(before), _item(after), name, text)
    _mark_leading_count(before, name, text)
    _mark_tally(_item(after), text)
    _mark_retracted(after, text)


def _unbroken(phrases: list[Phrase]) -> list[Phrase]:
    """Return the first phrases, up to anything that may speak of another drug."""
    return list(takewhile(lambda phrase: phrase.kind not in _BREAKS, phrases))


def _item(phrases: list[Phrase]) -> list[Phrase]:
    """Return the first phrases, up to the end of the sentence or the next item of a list."""
    for index, (phrase, following) in enumerate(pairwise(phrases)):
        if phrase.kind == "stop" or (phrase.kind in _JOINTS and following.kind == "word"):
            return phrases[:index]
    return phrases


def _mark_patch_strengths(phrases: list[Phrase], name: Span) -> None:
    """The 50 mcg of "fentanyl patch 50 mcg" is released every hour."""
    is_brand = not words_of("patch_brand").isdisjoint(name.text.lower().split())
    is_named = any(phrase.name in ("patch", "transdermal") for phrase in of_kind(phrases, "form", "count", "route"))
    if (is_brand or is_named) and routes_of(phrases) <= {"transdermal", "topical"}:
        for phrase in of_kind(phrases, "measure", "strength"):
            if phrase.name == "mcg" or (phrase.name == "mg" and (phrase.high or 1) < 1):
                phrase.kind = "rate"


def _mark_infusion_rates(before: list[Phrase], item: list[Phrase], name: Span, text: str) -> None:
    """Find the rates of "insulin drip 4 units" and "Levophed at 8 mcg", and the bag of "20 mEq KCl at 100 mL/hr"."""
    if not routes_of(item) <= _RUNNING_ROUTES or _PUSHED.search(text, name.start, item[-1].end):
        return
    is_drip = bool(_DRIP.match(text, name.end))
    is_always = name.text.lower() in words_of("always_infused")
    is_infused = is_always or name.text.lower() in words_of("often_infused")
    is_in_bag = not of_kind(item, *TIMINGS) and any(rate.name in MILLILITRES for rate in of_kind(item, "rate"))
    is_running = is_drip or is_always
    phrases = [*before[::-1], *item]
    for index, phrase in enumerate(phrases):
        is_running = is_running or (is_infused and text[phrase.start : phrase.end].lower() in ("at", "@"))
        if phrase.kind != "measure" or (phrase.start < name.start and not is_in_bag):
            continue
        is_scheduled = not is_drip and of_kind(_unbroken(phrases[index + 1 : index + 3]), "frequency", "daily", "prn")
        if (is_running and not is_scheduled) or (is_in_bag and (is_infused or phrase.name in _ADDITIVE_UNITS)):
            phrase.kind = "rate"


def _mark_leading_count(before: list[Phrase], name: Span, text: str) -> None:
    """The number of "two Tylenol 500 mg" may count tablets, which puts the dose in doubt."""
    if before and _SEVERAL.search(text, max(0, name.start - _LONGEST_SLIP), name.start):
        before[0].kind = "unsure"
    number = next((phrase for phrase in before if phrase.kind not in ("filler", "of")), None)
    if not number or not _is_few(number) or not text[number.end].isspace() or "\n" in text[number.end : name.start]:
        return
    if name.text.lower() not in words_of("numbered_drug") and _may_count(number, text):
        number.kind = "unsure"


def _may_count(number: Phrase, text: str) -> bool:
    """A count follows a verb of taking, or opens a sentence that is not one of a numbered list."""
    before = text[max(0, number.start - _LONGEST_LINE) : number.start]
    if word := _WORD_BEFORE.search(before[-20:]):
        return word[1].lower() in words_of("before_count")
    if before.rstrip(" \t")[-1:] not in "\n.,;:-*•":
        return False
    value, after = int(number.low or 0), text[number.end : number.end + _LONGEST_LINE]
    neighbours = ((value - 1, before), (value + 1, after))
    return not any(re.search(rf"(?m)(?:^|[:,;])[ \t]*{n}[.)]?[ \t]+[^\W\d]", side) for n, side in neighbours)


def _mark_tally(item: list[Phrase], text: str) -> None:
    """With no schedule, "aspirin 81 mg #4" may be four tablets at once."""
    if of_kind(item, *FREQUENCIES, "single", "count", "of") or not routes_of(item) <= {"oral"}:
        return
    for lead, sign, number in zip(item, item[1:], item[2:], strict=False):
        if lead.kind in ("measure", "strength", "form", "route") and text[sign.start] == "#" and _is_few(number):
            sign.kind = "unsure" if (number.low or 0) <= _MOST_TABLETS / 2 else sign.kind


def _is_few(number: Phrase) -> bool:
    return number.kind == "number" and 1 < (number.low or 0) <= _MOST_TABLETS


def _mark_retracted(phrases: list[Phrase], text: str) -> None:
    """In "10 mg, sorry, 20 mg" the speaker takes back the first amount. Insulin's "correction 2 units" is no such."""
    for first, second in pairwise(of_kind(phrases, *AMOUNTS, "number")):
        cue = second.start - first.end <= _LONGEST_SLIP and _RETRACTION.search(text, first.end, second.start)
        if cue and first.kind != "number" and not (cue["clinical"] and first.name == "unit"):
            first.kind = "unsure"
