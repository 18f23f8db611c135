"""Made-up notes, in which a network meets every listed cue and heading, however few of them a site's notes hold."""

import random
import re
from collections.abc import Iterator, Sequence
from typing import Any

from medslot.document import Document
from medslot.languages.drugs import entries
from medslot.languages.lexicon import read_data
from medslot.languages.phrases import spellings

_SENTENCE = re.compile(r"(?<=[.:]\s)\s*([A-Z][^.:\n]{15,90})\.\s")
_LONG_WORD = re.compile(r"[A-Za-z]{6,}")
_PLAIN_NAME = re.compile(r"[A-Za-z]{4,}(?: [A-Za-z]{4,})?")
_DIRECTION = ("dose", "route", "frequency")


class Composer:
    """The cues, headings and names are the language's. The directions, and the words around them, are the site's."""

    def __init__(self, lessons: Sequence[Document], rng: random.Random) -> None:
        self._rng = rng
        self._cues, self._headings = read_data("cues", "en")["cues"], read_data("headings", "en")
        for entry in (*self._cues, *self._headings):
            entry["words"] = list(spellings(entry["words"]))
        names = (entry.name for entry in entries() if not entry.is_ordinary and entry.kind != "ambiguous")
        self._names = list(filter(_PLAIN_NAME.fullmatch, names))
        self._words = sorted({word for lesson in lessons for word in _LONG_WORD.findall(lesson.text)}) or ["patient"]
        self._directions = [direction for lesson in lessons for direction in _directions(lesson)] or [""]
        self._prose = [sentence for lesson in lessons for sentence in _prose(lesson)] or [""]

    def note(self) -> str:
        return "\n\n".join(self._section() for _ in range(self._rng.randint(2, 3)))

    def _section(self) -> str:
        rng = self._rng
        # The last headings are the commonest in notes, and leave the most to the cues.
        (entry,) = rng.choices(self._headings, [1 if "status" in e or "action" in e else 4 for e in self._headings])
        heading = rng.choice([str.upper, str.upper, str.capitalize])(self._spelling(entry))
        if rng.random() < (0.8 if "status" in entry or "action" in entry else 0.15):
            items = [self._drug() for _ in range(rng.randint(1, 4))]
            numbered = "".join(f"\n{number}. {item}." for number, item in enumerate(items, 1))
            return f"{heading}:" + rng.choice([numbered, f" {', '.join(items)}."])
        sentences = (self._filler() if rng.random() < 0.45 else self._cued() for _ in range(rng.randint(1, 4)))
        return f"{heading}:" + "".join(f" {text[0].upper()}{text[1:]}." for text in sentences if text)

    def _cued(self) -> str:
        rng = self._rng
        cue = rng.choice(self._cues)
        side = rng.choice(["before", "after"]) if cue.get("side") == "either" else cue.get("side")
        drugs = ", ".join(self._drug() for _ in range(rng.choice([1, 1, 1, 2, 3])))
        parts = [drugs, self._spelling(cue)] if side == "after" else [self._spelling(cue), drugs]
        opening, ending = (rng.choice(self._prose).split() for _ in range(2))
        lead = opening[: rng.randint(0, 3)] if side != "after" else []
        return " ".join([*lead, *parts, *ending[len(ending) - rng.choice([0, 0, 2, 3]) :]]).replace(" ,", ",")

    def _filler(self) -> str:
        sentence = self._rng.choice(self._prose)
        return _LONG_WORD.sub(lambda word: self._decoy() if self._rng.random() < 0.3 else word[0], sentence)

    def _decoy(self) -> str:
        """Make up a word that is no drug. Otherwise every unseen word here would be one."""
        head, tail = (self._rng.choice(self._words).lower() for _ in range(2))
        word = head[: self._rng.randint(2, 6)] + tail[-self._rng.randint(2, 5) :]
        return word.title() if self._rng.random() < 0.35 else word

    def _drug(self) -> str:
        if self._rng.random() < 0.2:
            return self._decoy()
        direction = self._rng.choice(self._directions) if self._rng.random() < 0.35 else ""
        return f"{self._rng.choice(self._names)} {direction}".strip()

    def _spelling(self, entry: dict[str, Any]) -> str:
        """A long phrase has many spellings, each of them rare."""
        return self._rng.choices(entry["words"], [len(words.split()) ** -2 for words in entry["words"]])[0]


def _directions(lesson: Document) -> Iterator[str]:
    owned: dict[int, list[str]] = {}
    for link in lesson.relations:
        if (span := lesson.entities[link.tail]).label in _DIRECTION:
            owned.setdefault(link.head, []).append(lesson.text[span.start : span.end])
    return map(" ".join, owned.values())


def _prose(lesson: Document) -> Iterator[str]:
    """Yield the short sentences in which nothing is marked."""
    marked = {place for span in lesson.entities for place in range(span.start, span.end)}
    return (found[1] for found in _SENTENCE.finditer(lesson.text) if marked.isdisjoint(range(*found.span())))
