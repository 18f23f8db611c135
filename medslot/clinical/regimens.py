"""The direction of a drug in a note: the words that a model chose, and the known words between and beside them."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache

from medslot.directions.amounts import Context
from medslot.directions.steps import read_steps
from medslot.document import Medication, Step
from medslot.languages.drugs import identify
from medslot.languages.lexicon import lexicon
from medslot.languages.words import (
    GAP_MARK,
    LIMIT_MARK,
    OMITTED_MARK,
    UNSURE_MARK,
    Word,
    is_known,
    mark_name,
    read_chunk,
    read_words,
)

Offsets = Sequence[tuple[int, int]]

_REACH, _LONGEST_ITEM = 80, 400
_CHUNK = re.compile(r"\n|[^\s]+")
_NEXT_WORD = re.compile(r" [^\W\d]")
_JOINED = re.compile(r"[^\W\d][-/]")
_LAST_COUNT = re.compile(r"(?:(\w+) +|[^\w ] +|[(\n]|^ *)((?:[1-3]-)?([2-4])(?: ?[x×])? )$")
_NUMBERS = frozenset(["few", "number", "numeral", "fraction", "glyph", "mask"])
_NEEDS_NEXT = frozenset(["on", "slash", "adverb", "daily", "every"])
_IDLE = frozenset(["filler", "comma", "stop", "and", "with", "article", "in", "at", "of", "to", "for", "roman", "star"])
_BEFORE_PROSE = _IDLE - {"at"}
_LOOSE = {("number", True), ("damage", True), ("damage", False)}
# A run of words before a span starts at one of these, since what comes earlier may be another drug's.
_OPENERS = frozenset(["take", "change", "changing", "swap", "limit", "up_to", "from", "by", "maybe", "never", "total"])
_OPENERS |= {"quantity", "numeral", "fraction", "glyph", "if", "step"}


def read_medications(medications: Sequence[Medication], text: str) -> list[list[Step]]:
    """Return the steps of each of a note's medications."""
    spans = [span for m in medications for span in (m.name, *(span for _, span in m.attributes()))]
    taken = sorted({(span.start, span.end) for span in spans})
    return [read_medication(medication, text, taken) for medication in medications]


def read_medication(medication: Medication, text: str, taken: Offsets = (), as_needed: bool = False) -> list[Step]:
    """Return a medication's regimen as numbers: no step if it has no dosing spans, and several for a taper.

    `taken` are the sorted offsets of the note's names and attributes. Those that are not this drug's are never read.
    """
    dosing = [*medication.dose, *medication.route, *medication.frequency, *medication.duration]
    if not dosing:
        return []
    name = medication.name
    taken = taken or sorted((span.start, span.end) for span in medication.reason)
    parts, done = [], -1
    for start, end, role in sorted([(name.start, name.end, "name"), *((s.start, s.end, s.role or "") for s in dosing)]):
        if start > done:
            parts.append(_between(text, done, start, taken))
        if role == "name":
            parts.append(
                f" {mark_name(name.text)} {'_' * text.startswith('.', end) * text[end + 1 : end + 2].isdigit()}"
            )
        elif end > done:
            parts.append(_in_role(text[max(start, done) : end], role))
        done = max(done, end)
    parts.append(_between(text, done, -1, taken))
    concept = medication.concept or identify(name.text)
    ingredients = concept.ingredients if concept else ()
    if _JOINED.match(text, max(name.start - 2, 0), name.start):
        ingredients = ("", "")  # The name may be only the end of a combination's.
    context = Context(ingredients, True, "judged" if any(span.role for span in dosing) else "note", as_needed)
    return list(read_steps("".join(parts).strip(), context))


def _in_role(words: str, role: str) -> str:
    """Return what is read of a span. Of one that is not the regimen, only a last "to" is, as in "from 10 to"."""
    if role in ("", "dose", "maximum"):
        return f" {LIMIT_MARK} {words}" if role == "maximum" else words
    last = [word for word in words.split()[-1:] if read_chunk(word)[0][1].kind == "to"]
    return " ".join(["", OMITTED_MARK, *last, ""])


def _between(text: str, start: int, end: int, taken: Offsets) -> str:
    """Return what is read of the text between two spans. With -1 for either, it is the text before or after all."""
    if 0 <= start <= end <= start + 1:
        return text[start:end]
    first, last = start if start >= 0 else max(end - _REACH, 0), end if end >= 0 else start + _REACH
    others = taken[bisect_left(taken, (first, 0)) : bisect_left(taken, (last, 0))]
    if min(start, end) >= 0 and not others and end - start < _REACH and all(map(is_known, text[start:end].split())):
        return text[start:end]
    if start < 0:
        first = max([first, *(other[1] for other in others)])
        lead = _lead_in(text[first:end], is_first=True)
        return lead if lead.strip() else _lone_count(text, first, end)
    after = _run_on(text[start : min(others[0][0] if others else last, start + _REACH)], bool(others))
    if not after and _goes_on(text, start):
        after = f" {GAP_MARK}"
    if end < 0:
        return after
    lead_start = max(first + len(after.removesuffix(f" {GAP_MARK}")), last - _REACH, *(other[1] for other in others))
    return f"{after.removesuffix(f' {GAP_MARK}')} {GAP_MARK} {_lead_in(text[lead_start:end])}"


def _lone_count(text: str, start: int, end: int) -> str:
    """Return, as a doubt, a number that ends a stretch and is neither a word's ("day 2") nor the next of a list."""
    found = text[end - 2 : end - 1] in "234x×" and _LAST_COUNT.search(text[start:end])
    if not found:
        return ""
    if found[1]:
        is_lone = read_chunk(found[1])[0][1].kind in _IDLE | {"on", "or"}
    else:
        items = re.findall(rf"(?<!\S){int(found[3]) - 1}[.)]? +(\S+)", text[max(end - _LONGEST_ITEM, 0) : end])
        is_lone = all(map(is_known, items))
    return f"{UNSURE_MARK} {found[2]}" if is_lone else ""


def _goes_on(text: str, end: int) -> bool:
    """Tell whether a span's last word may belong to the word after it, as in "weekly INR"."""
    last = text[max(end - _REACH, 0) : end].rsplit(None, 1)[-1:] if _NEXT_WORD.match(text, end) else []
    return any(read_chunk(chunk)[-1][1].kind in _NEEDS_NEXT for chunk in last)


def _run_on(text: str, is_cut: bool) -> str:
    """Return the known words after a span. Those after a comma belong to whatever unknown word follows them."""
    end, used, clause_end, kind, has_ended = 0, 0, None, "", False
    for match in _CHUNK.finditer(text):
        chunk = match[0].rstrip("?") or ("?" if match.start() else "\n")
        words = read_chunk(chunk) if chunk != "\n" else ()
        if not words or (has_ended and not chunk[0].islower() and not _carries_on(text, match.start())):
            return text[:used]
        if words[0][1].kind == "if":
            return re.split(r"(?<=\w)[.;,?]\s|\n\s*\n", text[match.start() :], maxsplit=1)[0].join(
                [text[: match.start()], ""]
            )
        if not is_known(chunk) and match.start():
            is_count = kind in _NUMBERS and clause_end is not None and text[clause_end - 1] == ","
            if clause_end is not None and Word("supplement") in read_words(text[clause_end:end].split())[0]:
                return text[:end]
            is_open = kind in _NUMBERS or kind in _NEEDS_NEXT
            return (
                f"{text[:end]} {GAP_MARK}"
                if is_open and (clause_end is None or is_count)
                else text[: min(used, end if clause_end is None else clause_end)]
            )
        # A lone sign, or a large number after "a" or "and", counts only if more of the direction follows.
        is_loose = len(words) == 1 and match.start() and (words[0][1].kind, kind in _BEFORE_PROSE) in _LOOSE
        kind, has_ended = words[-1][1].kind, chunk[-1] in ".;!" or chunk != match[0]
        if kind in ("comma", "stop", "and", "with", "or", "open"):
            clause_end = match.end() if kind in ("comma", "stop") else end
        end = match.start() + len(chunk)
        used = used if is_loose or all(word.kind in _IDLE for _, word in words) else end
    return text[: min(used, clause_end if is_cut and clause_end is not None else end)]


def _carries_on(text: str, start: int) -> bool:
    """Tell whether a new sentence is still the direction: "Take two", or "Two to be taken" after "tablets."."""
    first, *others = (word.kind for word in read_words(text[start:].split()[:3])[0])
    follows_form = any(word.kind == "form" for chunk in text[:start].split()[-1:] for _, word in read_chunk(chunk))
    is_count = follows_form and first in ("numeral", "fraction") and not {"word", "period"} & set(others[:1])
    return is_count or first in ("take", "retraction")


def _lead_in(text: str, is_first: bool = False) -> str:
    """Return the known words before a span, from the first that can open a direction."""
    chunks = text[text.rfind("\n", 0, len(text.rstrip())) + 1 :].split()
    is_touching = bool(text) and not text[-1].isspace()
    start = len(chunks) - is_touching
    for place in range(start - 1, -1, -1):
        words = read_chunk(chunks[place])
        if not is_known(chunks[place]) or chunks[place][-1] in ".,;?" or words[0][1].kind in ("and", "with", "or"):
            break
        start = place if words[0][0] in _openers(is_first) else start
    return " ".join(chunks[start:]) + " " * (not is_touching)


@cache
def _openers(is_first: bool) -> frozenset[str]:
    """Before all the spans, "stop" or "previously" speaks of the drug, and does not set its dose aside."""
    kinds = _OPENERS if is_first else _OPENERS | {"aside"}
    meanings = (spellings for kind in kinds for spellings in lexicon().spellings(kind).values())
    first_words = {spelling.split()[0] for spellings in meanings for spelling in spellings}
    return frozenset(word for word in first_words if read_chunk(word)[0][1].kind not in ("to", "filler", "in", "at"))
