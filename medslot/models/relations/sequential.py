"""Entities, then relations (Sboev et al. 2022): a BIO head for each label, and a pair classifier on a second encoder.

The two halves share no weights, and the second learns from gold entities. It reads a segment once for all its pairs,
where the paper reads it once for each pair.
"""

from copy import deepcopy
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from medslot.models.neural.inputs.stack import InputStack, Prepared
from medslot.models.neural.loop import Loss
from medslot.models.relations.base import RelationConfig, RelationModel, poolers_of
from medslot.models.relations.pairs import Mentions, PairClassifier
from medslot.models.tagger import TagHead
from medslot.preprocessing.segments import Labels, Segment

SequentialExample = tuple[Prepared, list[Tensor], Mentions]


class SequentialNetwork(nn.Module):
    def __init__(self, stack: InputStack, heads: list[TagHead], pairs: PairClassifier) -> None:
        super().__init__()
        self.stack, self.pair_stack, self.pairs = stack, deepcopy(stack), pairs
        self.heads: Any = nn.ModuleList(heads)


class SequentialRelations(RelationModel[RelationConfig, SequentialExample]):
    config_type = RelationConfig
    network: SequentialNetwork

    def network_on(self, stack: InputStack) -> SequentialNetwork:
        heads = [TagHead(stack.width, [label], crf=False) for label in self.labels]
        pairs = PairClassifier(stack.width, self.labels, self.types, self.config.dropout)
        return SequentialNetwork(stack, heads, pairs)

    def encode(self, segment: Segment) -> SequentialExample:
        # A relation needs one entity at each end, so a discontinuous one is tagged across its gaps.
        whole = replace(segment, gold=Labels([replace(entity, fragments=()) for entity in segment.gold.entities]))
        mentions = self.network.pairs.mentions(segment, segment.gold.entities, segment.gold.relations)
        return self.network.stack.prepare(segment), [head.targets(whole) for head in self.network.heads], mentions

    def loss(self, batch: list[SequentialExample], progress: float) -> Loss:
        prepared, tags, mentions = zip(*batch, strict=True)
        vectors, mask = self.network.stack(prepared)
        by_head = zip(self.network.heads, zip(*tags, strict=True), strict=True)
        entities = torch.stack([head.loss(vectors, mask, targets) for head, targets in by_head]).sum()
        poolers = poolers_of(*self.network.pair_stack(prepared))
        gold = [labelled.to(self.device) for labelled in mentions]
        relations = self.network.pairs.loss(poolers, gold, self.config.negative_pairs)
        return {"loss": entities + relations, "entities": entities, "relations": relations}

    def label_batch(self, segments: list[Segment]) -> list[Labels]:
        prepared = [self.network.stack.prepare(segment) for segment in segments]
        vectors, mask = self.network.stack(prepared)
        by_head = [head.label(vectors, mask, segments) for head in self.network.heads]
        poolers = poolers_of(*self.network.pair_stack(prepared))
        predictions = []
        for segment, pooler, *found in zip(segments, poolers, *by_head, strict=True):
            entities = sorted((e for labels in found for e in labels.entities), key=lambda e: (e.start, e.end))
            relations = self.network.pairs.link(pooler, segment, entities, self.config.threshold)
            predictions.append(Labels(entities, relations))
        return predictions
