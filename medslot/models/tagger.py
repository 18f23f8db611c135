"""The neural tagger: stacked inputs, an optional BiLSTM, and BIO tags through a CRF or a softmax."""

from collections.abc import Sequence

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from medslot.models.neural.crf_layer import CrfLayer
from medslot.models.neural.inputs.stack import InputStack, Prepared, StackConfig
from medslot.models.neural.stack_model import StackModel
from medslot.preprocessing.bio import from_tags, tag_names, to_tags
from medslot.preprocessing.segments import Labels, Segment

TaggedExample = tuple[Prepared, Tensor]


class TaggerConfig(StackConfig):
    crf: bool = True
    """Without it, each token is trained on its own. Decoding keeps to valid BIO either way."""
    outside_penalty: float = 0.0
    """Taken from the score of O when predicting: more trades precision for recall."""
    min_score: float = Field(default=0.0, ge=0, le=1)
    """Spans that score lower are dropped. Even the best path of tags can hold one that is probably wrong."""


class TagHead(nn.Module):
    """BIO tags for some labels, from vectors (batch, tokens, width) and mask (batch, tokens)."""

    def __init__(self, width: int, labels: Sequence[str], crf: bool) -> None:
        super().__init__()
        self.labels = set(labels)
        self.tags = tag_names(labels)
        self.emit = nn.Linear(width, len(self.tags))
        self.crf = CrfLayer(self.tags).requires_grad_(crf)

    def targets(self, segment: Segment) -> Tensor:
        entities = (entity for entity in segment.gold.entities if entity.label in self.labels)
        return torch.tensor([self.tags.index(tag) for tag in to_tags(segment.tokens, entities)])

    def loss(self, vectors: Tensor, mask: Tensor, targets: Sequence[Tensor]) -> Tensor:
        tags = pad_sequence(list(targets), batch_first=True).to(vectors.device)
        emissions = self.emit(vectors)
        if self.crf.moves.requires_grad:
            return self.crf.loss(emissions, tags, mask)
        return cross_entropy(emissions[mask].float(), tags[mask])

    def label(
        self, vectors: Tensor, mask: Tensor, segments: Sequence[Segment], outside_penalty: float = 0.0
    ) -> list[Labels]:
        emissions = self.emit(vectors)
        emissions[..., 0] -= outside_penalty
        paths, scores = self.crf.decode(emissions, mask)
        return [
            Labels(from_tags(segment.text, segment.tokens, [self.tags[i] for i in path[: len(segment.tokens)]], sure))
            for segment, path, sure in zip(segments, paths.tolist(), scores.tolist(), strict=True)
        ]


class TaggerNetwork(nn.Module):
    def __init__(self, stack: InputStack, labels: Sequence[str], crf: bool) -> None:
        super().__init__()
        self.stack = stack
        self.head = TagHead(stack.width, labels, crf)


class Tagger(StackModel[TaggerConfig, TaggedExample]):
    config_type = TaggerConfig
    network: TaggerNetwork

    def network_on(self, stack: InputStack) -> TaggerNetwork:
        return TaggerNetwork(stack, self.labels, self.config.crf)

    def encode(self, segment: Segment) -> TaggedExample:
        return self.network.stack.prepare(segment), self.network.head.targets(segment)

    def loss(self, batch: list[TaggedExample], progress: float) -> Tensor:
        vectors, mask = self.network.stack([prepared for prepared, _ in batch])
        return self.network.head.loss(vectors, mask, [tags for _, tags in batch])

    def label_batch(self, segments: list[Segment]) -> list[Labels]:
        vectors, mask = self.network.stack([self.network.stack.prepare(segment) for segment in segments])
        found = self.network.head.label(vectors, mask, segments, self.config.outside_penalty)
        return [Labels([e for e in labels.entities if (e.score or 0) >= self.config.min_score]) for labels in found]
