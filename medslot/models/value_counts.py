"""How often words and phrases are part of a label's value, against how often they are seen at all.

The two counts need not come from the same documents, so slots with no text and text with no slots give them too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Phrase = tuple[str, ...]
Features = NDArray[np.float32]

_LONGEST = 16
_WHOLE, _FIRST, _LAST, _INSIDE = _ROLES = range(4)
_PER_LABEL = 16


class Value(NamedTuple):
    label: int
    words: Phrase


class ValueCounts:
    """Both counts are of documents, so taking one off leaves a whole document out, however often it repeats itself."""

    def __init__(self, label_count: int, seen: dict[Phrase, int], roles: dict[Phrase, Features]) -> None:
        self.label_count = label_count
        self.width = 2 + _PER_LABEL * label_count
        self._seen = seen
        self._roles = roles
        """For each phrase, (labels, roles) counts."""
        self._prefixes = {phrase[:length] for phrase in roles for length in range(1, len(phrase))}

    @classmethod
    def count(cls, label_count: int, values: Iterable[Iterable[Value]], texts: Iterable[Iterable[Phrase]]) -> Self:
        """Take the values of some documents, and the sentences of some."""
        roles: dict[Phrase, Features] = defaultdict(lambda: np.zeros((label_count, len(_ROLES)), np.float32))
        for document in values:
            for phrase, label, role in _parts(document):
                roles[phrase][label, role] += 1
        seen: Counter[Phrase] = Counter()
        counts = cls(label_count, seen, dict(roles))
        for sentences in texts:
            seen.update({phrase for words in sentences for _, phrase in counts._matches(words)})
        return counts

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(
            stored["labels"],
            {tuple(phrase): count for phrase, count in stored["seen"]},
            {tuple(phrase): np.array(counts, np.float32) for phrase, counts in stored["roles"]},
        )

    def to_json(self) -> dict[str, Any]:
        roles = [(phrase, counts.astype(int).tolist()) for phrase, counts in sorted(self._roles.items())]
        return {"labels": self.label_count, "seen": sorted(self._seen.items()), "roles": roles}

    def has(self, value: Value) -> bool:
        """Tell whether the value was counted. Of a very long one, only its words were."""
        phrase, role = (value.words, _WHOLE) if len(value.words) <= _LONGEST else (value.words[:1], _FIRST)
        return phrase in self._roles and bool(self._roles[phrase][value.label, role])

    def features(self, words: Phrase, own_values: Sequence[Value] | None = None) -> Features:
        """Return (words, width). With `own_values`, the sentence was counted, and is now left out."""
        present = set(words)
        own: dict[Phrase, list[tuple[int, int]]] = defaultdict(list)
        for phrase, label, role in _parts(value for value in own_values or () if not present.isdisjoint(value.words)):
            own[phrase].append((label, role))
        frequency = np.zeros((len(words), 2), np.float32)
        by_label = np.zeros((len(words), _PER_LABEL, self.label_count), np.float32)
        as_word, as_pair, in_any, in_longest = np.split(by_label, [6, 10, 13], axis=1)
        wholes = []
        for start, phrase in self._matches(words):
            seen = max(0, self._seen.get(phrase, 0) - (own_values is not None))
            if len(phrase) == 1:
                frequency[start] = np.log1p(seen) / 2, not seen
            if phrase not in self._roles:
                continue
            counts = self._roles[phrase].copy()
            for place in own.get(phrase, ()):
                counts[place] = max(0, counts[place] - 1)
            shares, sizes = (counts / (np.maximum(counts, seen) + 0.5)).T, np.log1p(counts).T / 2
            if len(phrase) == 1:
                as_word[start] = np.concatenate([shares[_FIRST:], sizes[_FIRST:]])
            elif len(phrase) == 2:
                as_pair[start, :2] = as_pair[start + 1, 2:] = shares[_INSIDE], sizes[_INSIDE]
            if shares[_WHOLE].any():
                wholes.append((start, start + len(phrase), shares[_WHOLE]))
        for start, end, shares in sorted(wholes, key=lambda match: match[0] - match[1]):
            _mark(in_any, start, end, shares)
            if not in_longest[start:end].any():
                _mark(in_longest, start, end, shares)
        return np.concatenate([frequency, by_label.reshape(len(words), -1)], axis=1)

    def _matches(self, words: Phrase) -> Iterator[tuple[int, Phrase]]:
        """Yield every word, and every longer phrase that some value holds, each with its start."""
        for start in range(len(words)):
            yield start, (phrase := words[start : start + 1])
            while phrase in self._prefixes and start + len(phrase) < len(words):
                phrase = words[start : start + len(phrase) + 1]
                if phrase in self._roles:
                    yield start, phrase


def _parts(values: Iterable[Value]) -> set[tuple[Phrase, int, int]]:
    """Return the words, pairs of words and whole phrases of some values, each with its label and role."""
    parts = set()
    for label, words in values:
        parts |= {(words[:1], label, _FIRST), (words[-1:], label, _LAST)}
        parts |= {(words[at : at + size], label, _INSIDE) for size in (1, 2) for at in range(len(words) - size + 1)}
        if len(words) <= _LONGEST:
            parts.add((words, label, _WHOLE))
    return parts


def _mark(features: Features, start: int, end: int, shares: Features) -> None:
    for place in (features[start, 0], features[start:end, 1], features[end - 1, 2]):
        np.maximum(place, shares, out=place)
