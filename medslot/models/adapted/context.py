"""The words around a mention, as features. A site's own words count like any others."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from medslot.document import Document, Medication
from medslot.languages.cues import headings
from medslot.languages.phrases import tokenize
from medslot.models.adapted.head import Features

HIDDEN = "\0"
"""Stands for each character of a span."""

_WORD = re.compile(r"[^\W\d_]+|[:;,(]")
_HEADING = re.compile(r"[\n.][ \t*#]{0,8}([^\W\d_][^\n:.\0]{1,50}+):|\n[ \t*#]{0,8}([^\W\d_][^\n:.,\0]{2,30}+)(?=\n)")
_STOP = re.compile(r"[.?!](?<!\s\d\.)\s+(?=[A-Z])|\n[ \t\r]*\n")
_DATE = re.compile(r"\d(?:\d\d\d\b|/\d\d?/\d)")
_BEFORE, _AFTER = 160, 100
"""In characters."""
_LIST_GAP = 2
_EDGE = ["|", "|"]


class Setting(NamedTuple):
    """The features of one mention."""

    context: Features
    said: Features
    """Of the start's verdict there."""
    kind: Features
    """Those of `said` that tell the start's time under a heading of this meaning."""
    place: str
    """The start's status, with the very heading and words that stand around the mention."""
    among: int
    """The length of its list."""


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def without_spans(document: Document) -> str:
    """Return the text with its names and attributes hidden, and the same offsets."""
    text, parts, done = document.text, [], 0
    for span in sorted(document.entities, key=attrgetter("start")):
        if span.start >= done:
            parts += [text[done : span.start], HIDDEN * (span.end - span.start)]
            done = span.end
    return "".join([*parts, text[done:]])


def mention_features(document: Document) -> Iterator[Setting]:
    """The drugs of a list share one context, which is what stands around the whole list."""
    if not document.medications:
        return
    text = without_spans(document)
    titles = list(_HEADING.finditer("\n" + text))
    starts = [title.end() - 1 for title in titles]
    previous = None
    for drugs in lists_of(document.medications, text):
        start, end = drugs[0].name.start, drugs[-1].name.end
        above = titles[count - 1] if (count := bisect_right(starts, start)) else None
        heading, implied = _read_heading((above[1] or above[2]) if above else "")
        first = max(start - _BEFORE, 0)
        for stop in _STOP.finditer(document.text, first, start + 1):
            first = stop.end()
        last = closing.start() if (closing := _STOP.search(document.text, end, end + _AFTER)) else end + _AFTER
        before, after = _EDGE + words(text[first:start]), words(text[end:last]) + _EDGE
        context = [
            f"heading {' '.join(heading)}",
            f"below {min(start - above.end() if above else 999, 400).bit_length()}",
            f"last {before[-1]}",
            f"last {before[-2]} {before[-1]}",
            f"next {after[0]}",
            f"among {min(len(drugs), 5)}",
            f"follows {previous}",
            f"dated {bool(_DATE.search(text, first, last))}",
            *["under " + word for word in heading],
            *["left " + word for word in dict.fromkeys(before[2:])],
            *["right " + word for word in dict.fromkeys(after[:-2])],
            *["near left " + word for word in before[-4:]],
            *["near right " + word for word in after[:3]],
            *["ending left " + word[-2:] for word in before[-5:] if len(word) > 4],
            *["ending right " + word[-2:] for word in after[:4] if len(word) > 4],
        ]
        place = f"{heading} {before[-2]} {before[-1]} {after[0]}"
        for m in drugs:
            own = [
                f"drug {m.name.text.lower()}",
                f"dosed {bool(m.dose)} {bool(m.frequency)}",
                f"route {m.steps[0].route if m.steps else None}",
                f"reason {bool(m.reason)}",
            ]
            said = f"{m.status} {m.when}"
            kind = [f"said {m.when} under {meaning}" for meaning in implied]
            verdict = [
                f"said {m.when}",
                f"said {said}",
                f"said {said} {m.action}",
                f"said {said} {m.action} {bool(m.steps)}",
                f"said {said} {m.action} among {min(len(drugs), 3)}",
                f"said {said} sure {m.status_score and int(m.status_score**2 * 4)}",
                f"said {said} last {before[-1]}",
                f"first {drugs[0].status} {drugs[0].when} {drugs[0].action}",
                *[f"said {said} under {word}" for word in heading],
                *kind,
            ]
            yield Setting(context + own, verdict, kind, f"only {m.status} {place}", len(drugs))
        previous = drugs[-1].when


@lru_cache(10_000)
def _read_heading(heading: str) -> tuple[list[str], list[str]]:
    """Return its words, and what the language's known headings imply of it."""
    cues = [cue for *_, (_, cue) in headings().find(tokenize(heading))]
    implied = {f"{field}={getattr(cue, field)}" for cue in cues for field in ("status", "when", "action")}
    return words(heading) or _EDGE[:1], sorted(implied) or ["nothing known"]


def lists_of(medications: Sequence[Medication], text: str) -> list[list[Medication]]:
    """Group the mentions that have hardly a word between them."""
    lists = [[medications[0]]]
    for medication in medications[1:]:
        start, end = lists[-1][-1].name.end, medication.name.start
        gap = [word for word in words(text[start:end]) if word not in ",("] if 0 <= end - start < _BEFORE else [":"]
        if not gap or (len(gap) <= _LIST_GAP and ":" not in gap and not _STOP.search(text, start, end)):
            lists[-1].append(medication)
        else:
            lists.append([medication])
    return lists
