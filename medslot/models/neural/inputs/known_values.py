"""What the training labels, and the unpaired slots and text, say of each word and phrase."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from medslot.files import write_text
from medslot.models.data import TrainingData
from medslot.models.neural.inputs.base import Input
from medslot.models.value_counts import Phrase, Value, ValueCounts
from medslot.preprocessing.bio import token_range
from medslot.preprocessing.segments import Segment, Segmenter

_FILE = "known_values.json"


class KnownValuesInput(Input):
    """In training, a sentence's own document is left out of the counts. Otherwise they would give its labels away,
    and the network would never learn to find a value that is new to it.
    """

    def __init__(self, labels: list[str], labelled: ValueCounts, unpaired: ValueCounts | None, width: int) -> None:
        super().__init__()
        self.labels, self.labelled, self.unpaired = labels, labelled, unpaired
        self.width = width
        self.project = nn.Linear(labelled.width * (2 if unpaired else 1), width)
        self.norm = nn.LayerNorm(width)
        self.same_document: dict[Phrase, list[Value]] = {}
        """For each training sentence, the values of its whole document. Only training needs them."""

    @classmethod
    def create(cls, data: TrainingData, segmenter: Segmenter, width: int) -> Self:
        labels = data.labels()
        documents = [segmenter.split_labelled(document) for document in data.train]
        values = [[value for segment in segments for value in _gold(segment, labels)] for segments in documents]
        texts = [[_lowered(segment.words) for segment in segments] for segments in documents]
        unpaired = (
            _count_unpaired(data, texts, labels, segmenter) if data.unpaired_slots and data.unpaired_text else None
        )
        part = cls(labels, ValueCounts.count(len(labels), values, texts), unpaired, width)
        for sentences, own in zip(texts, values, strict=True):
            # A sentence that several documents hold belongs to none in particular.
            part.same_document |= {words: [] if words in part.same_document else own for words in sentences}
        return part

    @classmethod
    def restore(cls, folder: Path, width: int) -> Self:
        stored = json.loads((folder / _FILE).read_bytes())
        unpaired = stored["unpaired"] and ValueCounts.from_json(stored["unpaired"])
        return cls(stored["labels"], ValueCounts.from_json(stored["labelled"]), unpaired, width)

    def save(self, folder: Path) -> None:
        unpaired = self.unpaired and self.unpaired.to_json()
        stored = {"labels": self.labels, "labelled": self.labelled.to_json(), "unpaired": unpaired}
        write_text(folder / _FILE, json.dumps(stored))

    def prepare(self, segment: Segment) -> Callable[[bool], Tensor]:
        return cache(partial(self._features, segment))

    def forward(self, prepared: list[Callable[[bool], Tensor]]) -> Tensor:
        features = pad_sequence([features_of(self.training) for features_of in prepared], batch_first=True)
        return self.norm(self.project(features.to(self.project.weight.device)))

    def _features(self, segment: Segment, was_counted: bool) -> Tensor:
        words, own = _lowered(segment.words), _gold(segment, self.labels) if was_counted else None
        parts = [self.labelled.features(words, None if own is None else own + self.same_document.get(words, []))]
        if self.unpaired:
            # A value that no labelled document has was swapped in from the unpaired slots.
            swapped_in = own and [value for value in own if not self.labelled.has(value)]
            parts.append(self.unpaired.features(words, swapped_in))
        return torch.from_numpy(np.concatenate(parts, axis=1))


def _count_unpaired(
    data: TrainingData, texts: list[list[Phrase]], labels: list[str], segmenter: Segmenter
) -> ValueCounts:
    values = (
        [
            Value(labels.index(slot.label), _lowered(slot.value[start:end] for start, end in tokens))
            for slot in document.slots
            if slot.label in labels and (tokens := segmenter.tokenize(slot.value))
        ]
        for document in data.unpaired_slots
    )
    # Self-training puts unpaired sentences among the labelled ones, and they must count once.
    others = {_lowered(part.words) for document in data.unpaired_text for part in segmenter.split(document.text)}
    return ValueCounts.count(len(labels), values, texts + [[words] for words in others.difference(*texts)])


def _gold(segment: Segment, labels: Sequence[str]) -> list[Value]:
    words = _lowered(segment.words)
    return [
        Value(labels.index(entity.label), words[covered.start : covered.stop])
        for entity in segment.gold.entities
        if entity.label in labels and (covered := token_range(segment.tokens, entity.start, entity.end))
    ]


def _lowered(words: Iterable[str]) -> Phrase:
    return tuple(word.lower() for word in words)
