"""The unpaired text and slots of a joint run, in batches to draw from."""

import logging
import random
from collections.abc import Callable, Collection, Sequence
from typing import Generic, TypeVar

import torch

from medslot.document import Slot
from medslot.errors import ConfigError
from medslot.models.data import TrainingData
from medslot.models.neural.loop import length_batches
from medslot.preprocessing.segments import Segment, Segmenter
from medslot.semisup.joint.config import JointConfig

logger = logging.getLogger(__name__)

Item = TypeVar("Item")


class BatchPool(Generic[Item]):
    """Items in batches of similar length."""

    def __init__(self, items: Sequence[Item], length: Callable[[Item], int], config: JointConfig) -> None:
        self.items = items
        lengths = [length(item) for item in items]
        self._batches = length_batches(lengths, config.unpaired_batch_size, random.Random(config.seed))

    def draw(self) -> list[Item]:
        """Return a batch, chosen by torch's generator so that a resumed run repeats."""
        return [self.items[index] for index in self._batches[int(torch.randint(len(self._batches), ()))]]


def text_pool(config: JointConfig, data: TrainingData, segmenter: Segmenter) -> BatchPool[Segment]:
    """Return the sentences of the unpaired text, or none if gamma is 0."""
    documents = data.unpaired_text if config.uses("gamma") else []
    segments = [segment for document in documents for segment in segmenter.split(document.text)]
    _require(config, "gamma", segments, "unpaired_text.jsonl is missing or has no text")
    return BatchPool(segments, lambda segment: len(segment.tokens), config)


def slot_pool(config: JointConfig, data: TrainingData, labels: Collection[str]) -> BatchPool[list[Slot]]:
    """Return the unpaired slots that have the training data's labels, or none if delta is 0."""
    documents = data.unpaired_slots if config.uses("delta") else []
    groups = [[slot for slot in d.slots if slot.label in labels and slot.value.strip()] for d in documents]
    usable = [slots for slots in groups if 0 < _word_count(slots) <= config.max_tokens]
    if len(usable) < len(groups):
        logger.info(
            "%d unpaired slot records are left out: they have no label of train.jsonl, or are longer than max_tokens",
            len(groups) - len(usable),
        )
    _require(config, "delta", usable, "unpaired_slots.jsonl is missing or has no slots with the labels of train.jsonl")
    return BatchPool(usable, _word_count, config)


def _word_count(slots: list[Slot]) -> int:
    return sum(len(slot.value.split()) for slot in slots)


def _require(config: JointConfig, weight: str, items: Sequence[object], problem: str) -> None:
    if config.uses(weight) and not items:
        raise ConfigError(
            f"{weight} is above 0, but {problem}. Put that file in the data folder, "
            f"name a folder that has it with unpaired=DIR, or set {weight}=0."
        )
