"""What the two relation models share: the kinds of relation, how text is cut, and how a checkpoint is chosen."""

import json
import logging
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TypeVar

from pydantic import Field
from torch import Tensor

from medslot.document import Document, Entity, Relation
from medslot.errors import FormatError
from medslot.evaluation.scores import score_in_order
from medslot.files import write_text
from medslot.models.base import Report, Run
from medslot.models.data import TrainingData
from medslot.models.neural.inputs.stack import StackConfig
from medslot.models.neural.loop import Example
from medslot.models.neural.stack_model import StackModel
from medslot.models.relations.baselines import RelationType, relation_types, score_baselines
from medslot.models.relations.pairs import RangePooler
from medslot.preprocessing.alignment import with_spans
from medslot.preprocessing.segments import Segment

logger = logging.getLogger(__name__)

_SCHEMA = "relations.json"


class RelationConfig(StackConfig):
    threshold: float = Field(default=0.4, gt=0, lt=1)
    """The least probability of a relation that is kept."""
    negative_pairs: int = Field(default=100, ge=1)
    """The most unrelated pairs that a segment is trained on."""
    max_crossing: float = Field(default=0.1, ge=0, le=1)
    """If a larger share of training relations cross a sentence's end, text is read in windows and not sentences."""


RelationConfigT = TypeVar("RelationConfigT", bound=RelationConfig)


class RelationModel(StackModel[RelationConfigT, Example]):
    """A subclass makes its network from a stack of inputs, `labels` and `types`."""

    types: list[RelationType]

    def fit(self, data: TrainingData, run: Run) -> Report:
        report = super().fit(data, run)
        dev = _with_spans(data.dev)
        if any(document.relations for document in dev):
            predicted = self.predict(dev)
            scores = {"model": score_in_order(dev, predicted)["relation/micro/f1"]}
            scores |= score_baselines(dev, predicted, self.types)
            logger.info("Dev relation F1: %s", ", ".join(f"{name} {f1:.3f}" for name, f1 in scores.items()))
            report.details["dev_relation_f1"] = scores
        return report

    def training_segments(self, data: TrainingData) -> list[Segment]:
        segments = super().training_segments(data)
        documents = _with_spans(data.train)
        self.types = relation_types(documents)
        if not self.types:
            raise FormatError("The training data has no relations. For entities alone, train a tagger such as crf.")
        total = sum(len(document.relations) for document in documents)
        if self.segmenter.sentences and self._out_of_reach(documents) > self.config.max_crossing * total:
            logger.info("Many relations cross sentences, so text is read in windows of max_tokens")
            self.segmenter = replace(self.segmenter, sentences=False)
            segments = self.labelled_segments(documents)
        if lost := self._out_of_reach(documents):
            logger.info("%d of %d training relations join two segments and cannot be learnt", lost, total)
        if broken := sum(bool(entity.fragments) for document in documents for entity in document.entities):
            logger.info("%d discontinuous entities are learnt as one span from their start to their end", broken)
        return segments

    def dev_f1(self, documents: Sequence[Document]) -> float:
        """Return the mean of span F1 and strict relation F1."""
        scores = score_in_order(_with_spans(documents), self.predict(documents))
        return (scores.get("span/micro/f1", 0.0) + scores.get("relation/micro/f1", 0.0)) / 2

    def save_assets(self, folder: Path) -> None:
        super().save_assets(folder)
        schema = {"types": [asdict(kind) for kind in self.types], "sentences": self.segmenter.sentences}
        write_text(folder / _SCHEMA, json.dumps(schema, indent=1))

    def rebuild(self, folder: Path) -> None:
        schema = json.loads((folder / _SCHEMA).read_bytes())
        self.types = [RelationType(**kind) for kind in schema["types"]]
        self.segmenter = replace(self.segmenter, sentences=schema["sentences"])
        super().rebuild(folder)

    def _out_of_reach(self, documents: Sequence[Document]) -> int:
        """Count the relations whose two ends no segment holds."""
        lost = 0
        for document in documents:
            segments = self.segmenter.split_labelled(document)
            held = set().union(*(_places(s.gold.entities, s.gold.relations, s.offset) for s in segments))
            lost += len(_places(document.entities, document.relations, 0) - held)
        return lost


def poolers_of(vectors: Tensor, mask: Tensor) -> list[RangePooler]:
    """Return a pooler for each row of (batch, tokens, width), without its padding."""
    return [RangePooler(row[:length]) for row, length in zip(vectors, mask.sum(dim=1).tolist(), strict=True)]


def _with_spans(documents: Sequence[Document]) -> list[Document]:
    return [with_spans(document)[0] for document in documents]


def _places(entities: Sequence[Entity], relations: Sequence[Relation], offset: int) -> set[tuple[object, ...]]:
    spans = [(entity.label, entity.start + offset, entity.end + offset) for entity in entities]
    return {(link.label, spans[link.head], spans[link.tail]) for link in relations}
