"""A generator that copies: any stack of inputs under a decoder that points at each slot's value."""

import math

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from medslot.document import NAME, Entity, Relation, Slot
from medslot.models.neural.inputs.stack import InputStack, Prepared, StackConfig
from medslot.models.neural.pointer_decoder import STOP, PointerDecoder, PointerSteps
from medslot.models.neural.search import Hypothesis, search
from medslot.models.neural.stack_model import StackModel
from medslot.models.neural.tag_votes import TagVotes
from medslot.models.tagger import TagHead
from medslot.preprocessing.bio import token_range
from medslot.preprocessing.segments import Labels, Segment
from medslot.preprocessing.targets import in_slot_order

PointerExample = tuple[Prepared, Tensor, Tensor]
"""The input, the slots (slots, 3) as start, end and label, and the BIO tags."""


class PointerConfig(StackConfig):
    decoder_width: int = Field(default=128, ge=1)
    tagging_weight: float = Field(default=1.0, ge=0)
    """The weight of a BIO loss on the encoder, which speeds learning."""
    tags_vote: bool = False
    """Whether those BIO tags also have a say in where each slot starts and ends."""
    beam_size: int = Field(default=1, ge=1)
    stop_penalty: float = 0.0
    """Taken from the score of stopping: more trades precision for recall."""


class PointerNetwork(nn.Module):
    def __init__(self, stack: InputStack, labels: list[str], config: PointerConfig) -> None:
        super().__init__()
        self.stack = stack
        name_label = labels.index(NAME) if NAME in labels else -1
        self.decoder = PointerDecoder(stack.width, config.decoder_width, len(labels), name_label, config.dropout)
        self.tagging = TagHead(stack.width, labels, crf=False)


class PointerGenerator(StackModel[PointerConfig, PointerExample]):
    """Learns from unaligned slots through alignment, which says where each value stands."""

    config_type = PointerConfig
    generates = True
    network: PointerNetwork

    def network_on(self, stack: InputStack) -> PointerNetwork:
        return PointerNetwork(stack, self.labels, self.config)

    def encode(self, segment: Segment) -> PointerExample:
        slots = []
        for entity in in_slot_order(segment.gold.entities, segment.gold.relations):
            if (covered := token_range(segment.tokens, entity.start, entity.end)) and entity.label in self.labels:
                slots.append((covered[0], covered[-1], self.labels.index(entity.label)))
        targets = torch.tensor(slots, dtype=torch.long).view(-1, 3)
        return self.network.stack.prepare(segment), targets, self.network.tagging.targets(segment)

    def loss(self, batch: list[PointerExample], progress: float) -> Tensor:
        network = self.network
        prepared, slots, tags = zip(*batch, strict=True)
        vectors, mask = network.stack(prepared)
        padded = pad_sequence(list(slots), batch_first=True, padding_value=-1).to(vectors.device)
        pointing = network.decoder.loss(network.decoder.remember(vectors, mask), padded)
        return pointing + self.config.tagging_weight * network.tagging.loss(vectors, mask, tags)

    def label_batch(self, segments: list[Segment]) -> list[Labels]:
        stack, decoder, tagging = self.network.stack, self.network.decoder, self.network.tagging
        vectors, mask = stack([stack.prepare(segment) for segment in segments])
        memory = decoder.remember(vectors, mask)
        has_vote = self.config.tags_vote and self.config.tagging_weight
        votes = TagVotes(tagging.emit(vectors), mask, tagging.tags, self.labels) if has_vote else None
        steps = PointerSteps(decoder, memory, self.config.stop_penalty, votes)
        # Two steps a slot, and values that several drugs share can outnumber the tokens.
        limits = 4 * memory.mask.sum(dim=1)
        hypotheses = search(steps, (decoder.first_state(memory), 0), limits, STOP, STOP, self.config.beam_size)
        return [self._read(segment, hypothesis) for segment, hypothesis in zip(segments, hypotheses, strict=True)]

    def _read(self, segment: Segment, hypothesis: Hypothesis) -> Labels:
        labels = Labels()
        numbers: dict[tuple[str, int, int], int] = {}
        drug = None
        for at in range(0, len(hypothesis.tokens) - 1, 2):
            first, label_index = divmod(hypothesis.tokens[at] - 1, len(self.labels))
            last = hypothesis.tokens[at + 1] - 1
            label, start, end = self.labels[label_index], segment.tokens[first][0], segment.tokens[last][1]
            labels.slots.append(Slot(label, segment.text[start:end]))
            number = numbers.setdefault((label, start, end), len(labels.entities))
            if number == len(labels.entities):
                score = round(math.exp(sum(hypothesis.log_probs[at : at + 2])), 4)
                labels.entities.append(Entity(label, start, end, segment.text[start:end], score))
            if label == NAME:
                drug = number
            elif drug is not None:
                labels.relations.append(Relation(label, drug, number))
        return labels
