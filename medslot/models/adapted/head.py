"""A linear head over named features. What it gives is added to the starting model's log-odds."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate, chain, groupby, repeat
from operator import itemgetter

import numpy as np

from medslot.document import Entity

Features = list[str]

_NUMBER = re.compile(r"(?<![\d.])(?<!\d[,/-])\.?\d++(?:[.,/-]\d++)*+|(?<=[a-z]\.)\d++")
"""A range or a fraction counts as one, so that no span begins in the middle of it."""
_ANY_NUMBER = "\N{CIRCLED DIGIT ZERO}"


@dataclass(frozen=True)
class Head:
    features: Sequence[str]
    weights: np.ndarray
    """(features, outputs)."""
    phrases: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The spans that it may add, as `phrase_of` or `name_of` spells them, each with its labels."""

    def __contains__(self, feature: str) -> bool:
        return feature in self._rows

    def scores(self, examples: Sequence[Features]) -> np.ndarray:
        """Return (examples, outputs). Features that it has not met count for nothing."""
        rows = np.fromiter(map(self._rows.get, chain.from_iterable(examples), repeat(-1)), np.intp)
        return np.add.reduceat(self._padded.take(rows, axis=0), [0, *accumulate(map(len, examples[:-1]))])

    def find(self, text: str) -> Iterator[Entity]:
        """Yield the longest spans that are spelt as one of the phrases."""
        for match in self._pattern.finditer(_lowered(text)) if self.phrases else ():
            start, end = match.span()
            labels = self.phrases.get(phrase_of(match[0])) or self.phrases.get(name_of(match[0]), ())
            yield from (Entity(label, start, end, text[start:end]) for label in labels)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(self.features)}

    @cached_property
    def _padded(self) -> np.ndarray:
        return np.pad(self.weights, ((0, 1), (0, 0)))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """Phrases are grouped by their first character, so that thousands cost little more than a few."""
        groups = groupby(sorted(self.phrases, key=lambda phrase: (phrase[0], -len(phrase))), itemgetter(0))
        branches = (f"{_spelt(first)}(?:{'|'.join(_spelt(own[1:]) for own in group)})" for first, group in groups)
        return re.compile(rf"(?<!\w)(?:{'|'.join(branches)})(?!\w)")


@lru_cache(10_000)
def phrase_of(words: str) -> str:
    """Spell a span so that it is found again in any case, and with any numbers."""
    return _NUMBER.sub(_ANY_NUMBER, name_of(words))


def name_of(words: str) -> str:
    """Spell a name so that it is found again in any case. Its digits count: T3 may be a drug where T12 is not."""
    return " ".join(_lowered(words).split())


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def _lowered(text: str) -> str:
    """Keep the offsets: the lower case of a dotted capital I is two characters."""
    return text.replace("İ", "I").lower()


def _spelt(phrase: str) -> str:
    open_ended = {" ": r"\s+", _ANY_NUMBER: f"(?:{_NUMBER.pattern})"}
    return "".join(open_ended.get(letter) or re.escape(letter) for letter in phrase)
