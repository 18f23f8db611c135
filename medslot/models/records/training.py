"""Build the network, and train it with the one loop."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file

from medslot.document import Document
from medslot.models.base import Report, Run
from medslot.models.fast.network import FeatureVectors
from medslot.models.fast.table import FeatureTable
from medslot.models.fast.vocabulary import starting_table
from medslot.models.neural.checkpoint import save_weights
from medslot.models.neural.loop import Task, run_training
from medslot.models.neural.optimization import uses_bf16
from medslot.models.neural.pretrained import load_architecture, load_pretrained, save_architecture
from medslot.models.processes import process_group
from medslot.models.records.augmentation import names_in, replace_mentions, restyle
from medslot.models.records.config import RecordsConfig
from medslot.models.records.examples import RecordExample, to_example
from medslot.models.records.live import LiveNetwork
from medslot.models.records.loss import batch_loss
from medslot.models.records.network import RecordsNetwork
from medslot.models.records.pretrained import PretrainedReader
from medslot.models.records.weights import Weights

_TEACHER, _ENCODER = "teacher.safetensors", "encoder"


class Trainer:
    def __init__(self, documents: Sequence[Document], config: RecordsConfig, start: Weights | None) -> None:
        self._config = config
        self._examples = [example for example in map(to_example, documents) if example.pieces]
        self._names = names_in(self._examples)
        self._updates = max(1, round(sum(e.share * self._cost(e) for e in self._examples) / config.batch_tokens))
        if config.max_updates and self._updates > (most := max(1, config.max_updates // config.epochs)):
            self._examples = [replace(e, share=e.share * most / self._updates) for e in self._examples]
            self._updates = most
        rng = random.Random(config.seed)
        pieces = Counter(
            chain.from_iterable(e.pieces for e in self._examples if rng.random() < e.share * config.epochs)
        )
        torch.manual_seed(config.seed)
        keys, table, counts = starting_table(pieces, config, start.features if start else None)
        pretrained = config.encoder and PretrainedReader(*load_pretrained(config.encoder), config.frozen_layers)
        network = RecordsNetwork(FeatureVectors(table, counts, config), config, pretrained)
        if start:
            network.load_state_dict({name: torch.tensor(w) for name, w in start.layers.items()}, strict=False)
        self.live = _live(network, np.array(keys, np.uint32), config)

    def train(self, run: Run, dev_f1: Callable[[], float] | None) -> Report:
        task = Task(self.live.network, self._batches, lambda batch: 0, self._loss, dev_f1=dev_f1)
        return run_training(task, self._config, run)

    def _cost(self, example: RecordExample) -> int:
        """Guess how many tokens the network will read."""
        names = sum(target.label == 0 for target in example.targets)
        return min(len(example.pieces), (1 + names) * self._config.reach + len(example.pieces) // 10)

    def _batches(self, rng: random.Random) -> list[list[RecordExample]]:
        """Deal an epoch's notes into batches that cost about the same."""
        drawn = [example for example in self._examples for _ in range(int(example.share + rng.random()))]
        drawn = drawn or self._examples
        rng.shuffle(drawn)
        # Notes of one size need little padding. The loop shuffles the batches.
        drawn.sort(key=lambda example: self._cost(example) * rng.uniform(1, 1.3))
        costs = np.cumsum([self._cost(example) for example in drawn])
        starts = costs.searchsorted(np.arange(self._updates) * costs[-1] / self._updates).tolist()
        stops = [*starts[1:], len(drawn)]
        return [
            [self._augmented(example, rng) for example in drawn[start : max(stop, start + 1)]]
            for start, stop in zip(starts, stops, strict=True)
        ]

    def _augmented(self, example: RecordExample, rng: random.Random) -> RecordExample:
        example = replace_mentions(example, self._names, self._config.replace_mentions, rng)
        return restyle(example, rng) if rng.random() < self._config.restyle else example

    def _loss(self, batches: list[list[RecordExample]], progress: float) -> dict[str, torch.Tensor]:
        return batch_loss(self.live, batches[0], self._config)


def save_teacher(live: LiveNetwork, folder: Path) -> None:
    save_architecture(live.network.pretrained.model, live.network.pretrained.tokenizer, folder / _ENCODER)
    save_weights(live.network, folder / _TEACHER)


def load_teacher(folder: Path, features: FeatureTable, config: RecordsConfig) -> LiveNetwork:
    vectors = FeatureVectors(torch.from_numpy(features.vectors()), torch.zeros(len(features.keys)), config)
    network = RecordsNetwork(vectors, config, PretrainedReader(*load_architecture(folder / _ENCODER), 0))
    network.load_state_dict(load_file(folder / _TEACHER))
    live = _live(network.eval().to(process_group().device), features.keys, config)
    for layer in network.pretrained.modules():
        if live.bf16 and isinstance(layer, torch.nn.Linear):
            layer.bfloat16()  # Autocast would convert them again for every window.
    return live


def _live(network: RecordsNetwork, keys: np.ndarray, config: RecordsConfig) -> LiveNetwork:
    return LiveNetwork(network, keys, bool(config.encoder) and uses_bf16(config, process_group().device))
