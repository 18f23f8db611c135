"""A note's sentences as rows of items: spans, cues, marks of scope and other words."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from medslot.document import MEDICATION_LABELS, Entity
from medslot.languages.cues import Cue, cues
from medslot.languages.phrases import tokenize
from medslot.languages.words import is_known
from medslot.preprocessing.sentences import Sentence, split_sentences


class Item(NamedTuple):
    """`kind` is a span's label, "cue", a mark's kind, "known" for a word of directions, "(", ")" or "word"."""

    kind: str
    start: int
    end: int
    entity: int = -1
    cue: Cue = Cue()


def read_sentences(text: str, entities: Sequence[Entity], sentences: Sequence[Sentence] = ()) -> list[list[Item]]:
    """Return the items of each sentence that has a span."""
    sentences = sentences or split_sentences(text) or [(0, len(text))]
    starts = [start for start, _ in sentences]
    spans = [Item(e.label, e.start, e.end, index) for index, e in enumerate(entities) if e.label in MEDICATION_LABELS]
    spans.sort(key=lambda span: span.start)
    rows, reached = [], 0
    for number, group in groupby(spans, lambda span: max(bisect_right(starts, span.start) - 1, 0)):
        row, reached = [], max(reached, starts[number])
        for span in group:
            row += [*read_words(text, reached, span.start), span]
            reached = max(reached, span.end)
        rows.append([*row, *read_words(text, reached, sentences[number][1])])
    return rows


def read_words(text: str, start: int, end: int) -> Iterator[Item]:
    """Yield the items of a stretch that has no span."""
    tokens = tokenize(text, start, end)
    phrases = {first: (last, meaning) for first, last, meaning in cues().find(tokens)}
    first = 0
    while first < len(tokens):
        word = tokens[first].word
        last, meaning = phrases.get(first) or (
            first + 1,
            word if word in "()" else "known" if is_known(word) else "word",
        )
        offsets = tokens[first].start, tokens[last - 1].end
        yield Item("cue", *offsets, cue=meaning) if isinstance(meaning, Cue) else Item(meaning, *offsets)
        first = last
