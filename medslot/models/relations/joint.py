"""Joint entities and relations: one encoder classifies every span, then every pair of spans (SpERT)."""

import logging
from collections.abc import Sequence

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from medslot.document import Entity
from medslot.models.data import TrainingData
from medslot.models.neural.inputs.stack import InputStack, Prepared
from medslot.models.neural.loop import Loss
from medslot.models.relations.base import RelationConfig, RelationModel, poolers_of
from medslot.models.relations.pairs import Mentions, PairClassifier, RangePooler
from medslot.models.relations.span_tags import SpanTags
from medslot.preprocessing.bio import token_range
from medslot.preprocessing.segments import Labels, Segment

logger = logging.getLogger(__name__)

_LENGTH_WIDTH = 25

JointExample = tuple[Prepared, Mentions]


class JointRelationsConfig(RelationConfig):
    max_span_tokens: int = Field(default=10, ge=1)
    negative_spans: int = Field(default=100, ge=1)
    """The most spans that are no entity that a segment is trained on."""
    tagging_weight: float = Field(default=0.0, ge=0)
    """Above 0, BIO tags are learnt too, with this weight, and a span's score is the mean of the two opinions."""
    min_score: float = Field(default=0.5, gt=0, lt=1)
    """The least score of an entity that is kept."""


class SpanClassifier(nn.Module):
    """Class 0 is no entity; the labels follow."""

    def __init__(self, width: int, labels: int, longest: int) -> None:
        super().__init__()
        self.longest = longest
        self.lengths = nn.Embedding(longest + 1, _LENGTH_WIDTH)
        self.output = nn.Linear(4 * width + _LENGTH_WIDTH, labels + 1)

    def candidates(self, pooler: RangePooler) -> Tensor:
        """Return the token ranges (spans, 2) of every span that is short enough."""
        size = len(pooler.vectors) + 1
        ranges = torch.triu_indices(size, size, offset=1, device=pooler.vectors.device).T
        return ranges[ranges[:, 1] - ranges[:, 0] <= self.longest]

    def forward(self, pooler: RangePooler, ranges: Tensor) -> Tensor:
        """Return logits (spans, labels + 1). The segment's mean stands in for [CLS], which not every input has."""
        context = pooler.vectors.mean(dim=0).expand(len(ranges), -1)
        lengths = self.lengths((ranges[:, 1] - ranges[:, 0]).clamp(max=self.longest))
        return self.output(torch.cat([context, pooler.spans(ranges), lengths], dim=1))


class JointNetwork(nn.Module):
    def __init__(self, stack: InputStack, spans: SpanClassifier, pairs: PairClassifier, tags: SpanTags | None) -> None:
        super().__init__()
        self.stack, self.spans, self.pairs, self.tags = stack, spans, pairs, tags


class JointRelations(RelationModel[JointRelationsConfig, JointExample]):
    config_type = JointRelationsConfig
    network: JointNetwork

    def build(self, segments: Sequence[Segment], data: TrainingData) -> None:
        super().build(segments, data)
        lengths = (len(token_range(s.tokens, e.start, e.end)) for s in segments for e in s.gold.entities)
        if too_long := sum(length > self.config.max_span_tokens for length in lengths):
            logger.info("%d training entities are longer than max_span_tokens, so their like cannot be found", too_long)

    def network_on(self, stack: InputStack) -> JointNetwork:
        spans = SpanClassifier(stack.width, len(self.labels), self.config.max_span_tokens)
        pairs = PairClassifier(stack.width, self.labels, self.types, self.config.dropout)
        tags = SpanTags(stack.width, len(self.labels)) if self.config.tagging_weight else None
        return JointNetwork(stack, spans, pairs, tags)

    def encode(self, segment: Segment) -> JointExample:
        mentions = self.network.pairs.mentions(segment, segment.gold.entities, segment.gold.relations)
        return self.network.stack.prepare(segment), mentions

    def loss(self, batch: list[JointExample], progress: float) -> Loss:
        poolers = poolers_of(*self.network.stack([prepared for prepared, _ in batch]))
        mentions = [gold.to(self.device) for _, gold in batch]
        logits, classes = zip(*map(self._sampled_spans, poolers, mentions), strict=True)
        entities = cross_entropy(torch.cat(logits).float(), torch.cat(classes))
        if tags := self.network.tags:
            tagging = sum(tags.loss(pooler.vectors, gold) for pooler, gold in zip(poolers, mentions, strict=True))
            entities = entities + self.config.tagging_weight * tagging / sum(len(pooler.vectors) for pooler in poolers)
        relations = self.network.pairs.loss(poolers, mentions, self.config.negative_pairs)
        return {"loss": entities + relations, "entities": entities, "relations": relations}

    def label_batch(self, segments: list[Segment]) -> list[Labels]:
        poolers = poolers_of(*self.network.stack([self.network.stack.prepare(segment) for segment in segments]))
        predictions = []
        for segment, pooler in zip(segments, poolers, strict=True):
            entities = self._entities(segment, pooler)
            relations = self.network.pairs.link(pooler, segment, entities, self.config.threshold)
            predictions.append(Labels(entities, relations))
        return predictions

    def _sampled_spans(self, pooler: RangePooler, gold: Mentions) -> tuple[Tensor, Tensor]:
        """Return the logits and classes of the gold spans and of a sample of the others."""
        candidates = self.network.spans.candidates(pooler)
        others = candidates[~(candidates[:, None] == gold.ranges).all(dim=2).any(dim=1)]
        others = others[torch.randperm(len(others))[: self.config.negative_spans]]
        classes = torch.cat([gold.labels + 1, gold.labels.new_zeros(len(others))])
        return self.network.spans(pooler, torch.cat([gold.ranges, others])), classes

    def _entities(self, segment: Segment, pooler: RangePooler) -> list[Entity]:
        """Entities of different labels may overlap. Of two with one label that do, the surer stays."""
        ranges = self.network.spans.candidates(pooler)
        probabilities = self.network.spans(pooler, ranges).softmax(dim=1)[:, 1:]
        if self.network.tags:
            probabilities = (probabilities + self.network.tags.probabilities(pooler.vectors, ranges)) / 2
        scores, numbers = probabilities.max(dim=1)
        is_kept = scores >= self.config.min_score
        found = zip(*(values[is_kept].tolist() for values in (scores, numbers, ranges)), strict=True)
        taken: set[tuple[int, int]] = set()
        entities = []
        for score, number, (first, after) in sorted(found, reverse=True):
            cells = {(number, token) for token in range(first, after)}
            if taken.isdisjoint(cells):
                taken |= cells
                start, end = segment.tokens[first][0], segment.tokens[after - 1][1]
                entities.append(Entity(self.labels[number], start, end, segment.text[start:end], round(score, 4)))
        return sorted(entities, key=lambda entity: (entity.start, entity.end))
