"""Train the gate and the tagger together, with the one loop."""

import sys
from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain, pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, nll_loss

from medslot.models.base import Report, Run
from medslot.models.data import TrainingData
from medslot.models.fast.config import UNSURE, FastConfig
from medslot.models.fast.export import export, restore_layers
from medslot.models.fast.features import MOST_FEATURES, features, shortened
from medslot.models.fast.network import FastNetwork, FeatureVectors
from medslot.models.fast.vocabulary import starting_table
from medslot.models.fast.weights import Weights
from medslot.models.neural.loop import Task, run_training
from medslot.models.neural.sampling import epoch_sampler
from medslot.preprocessing.bio import tag_names, to_tags
from medslot.preprocessing.segments import Segment
from medslot.preprocessing.tokens import regex_tokens

Example = tuple[list[str], list[int]]
"""Pieces and their tag numbers."""

_IGNORED = -1
# Problems are named all through a note, and matter only near a drug: they do not open the gate.
_NEED_A_DRUG = {"reason", "adverse_event"}
_GATE_LOSS_WEIGHT = 0.3


class Trainer:
    network: FastNetwork

    def __init__(self, config: FastConfig, labels: Sequence[str], start: Weights | None) -> None:
        self._config, self._start = config, start
        tags = tag_names(labels)
        self._numbers = {tag: number for number, tag in enumerate(tags)}
        self._numbers |= dict.fromkeys(tag_names([UNSURE])[1:], _IGNORED)
        openers = set(labels) - _NEED_A_DRUG or set(labels)
        self._opens_gate = torch.tensor([float(tag[2:] in openers) for tag in tags])
        self._rows_of = cache(self._look_up)

    def train(
        self, segments: Sequence[Segment], data: TrainingData, run: Run, dev_f1: Callable[[Weights], float] | None
    ) -> tuple[Weights, Report]:
        """Return the chosen weights. `dev_f1` scores the exported model, so what is chosen is what will run."""
        config = self._config
        plain = [self._encode(segment) for segment in segments]
        pieces = Counter(chain.from_iterable(pieces for pieces, _ in plain))
        if config.swap_values:
            values = (slot.value for document in data.unpaired_slots for slot in document.slots)
            pieces.update(shortened(value[start:end]) for value in values for start, end in regex_tokens(value))
        keys = self._build(pieces)
        examples = epoch_sampler(segments, plain, self._encode, regex_tokens, data, config)
        score = (lambda: dev_f1(export(self.network, keys))) if dev_f1 else None
        task = Task(self.network, examples, lambda example: len(example[0]), self._loss, dev_f1=score)
        report = run_training(task, config, run)
        return export(self.network, keys), report

    def _build(self, pieces: Counter[str]) -> np.ndarray:
        """Set the untrained network, and return the keys of its table's rows."""
        torch.manual_seed(self._config.seed)
        keys, table, counts = starting_table(pieces, self._config, self._start.features if self._start else None)
        self._rows = {key: row for row, key in enumerate(keys)}
        self.network = FastNetwork(FeatureVectors(table, counts, self._config), len(self._opens_gate), self._config)
        if self._start:
            restore_layers(self.network, self._start)
        return np.array(keys, np.uint32)

    def _encode(self, segment: Segment) -> Example:
        ends = [0, *(end for _, end in segment.tokens)]
        pieces = [sys.intern(shortened(segment.text[start:end])) for start, end in pairwise(ends)]
        return pieces, [self._numbers.get(tag, 0) for tag in to_tags(segment.tokens, segment.gold.entities)]

    def _look_up(self, piece: str) -> bytes:
        rows = [self._rows.get(key, -1) for key in features(piece)]
        return array("q", rows + [-1] * (MOST_FEATURES - len(rows))).tobytes()

    def _loss(self, batch: list[Example], progress: float) -> Tensor:
        device = self.network.emit.weight.device
        batch = batch * 2 if self._config.consistency else batch
        joined = bytearray().join(self._rows_of(piece) for pieces, _ in batch for piece in pieces)
        rows = torch.frombuffer(joined, dtype=torch.int64).view(-1, MOST_FEATURES).to(device)
        tags = torch.tensor([tag for _, numbers in batch for tag in numbers], device=device)
        logits, gate = self.network(rows, torch.tensor([len(pieces) for pieces, _ in batch], device=device))
        log_probabilities = logits.float().log_softmax(dim=1)
        total = nll_loss(log_probabilities, tags, ignore_index=_IGNORED, reduction="sum")
        is_known = tags != _IGNORED
        opens = self._opens_gate.to(device)[tags[is_known]]
        total += _GATE_LOSS_WEIGHT * binary_cross_entropy_with_logits(gate[is_known].float(), opens, reduction="sum")
        if self._config.consistency:
            first, second = log_probabilities.chunk(2)
            total += self._config.consistency * ((first.exp() - second.exp()) * (first - second)).sum()
        return total / len(tags)
