"""The base of every torch model that reads segments."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Generic, TypeVar

import torch
from safetensors.torch import load_model
from torch import nn

from medslot.models.base import Report, Run, SegmentModel
from medslot.models.data import TrainingData
from medslot.models.neural.checkpoint import WEIGHTS, save_weights
from medslot.models.neural.loop import Example, Loss, Task, length_batches, run_training
from medslot.models.neural.sampling import epoch_sampler
from medslot.models.processes import process_group
from medslot.models.training_config import NeuralConfig
from medslot.preprocessing.segments import Labels, Segment

NeuralConfigT = TypeVar("NeuralConfigT", bound=NeuralConfig)


class NeuralModel(SegmentModel[NeuralConfigT], Generic[NeuralConfigT, Example]):
    """A subclass builds a network, encodes a segment, gives a batch's loss and labels a batch. The rest is here."""

    network: nn.Module

    @abstractmethod
    def build(self, segments: Sequence[Segment], data: TrainingData) -> None:
        """Learn vocabularies from the training segments and set an untrained `network`. `labels` is set."""

    @abstractmethod
    def save_assets(self, folder: Path) -> None:
        """Write all that `rebuild` needs: vocabularies, tokenizers, an encoder's config. Weights are written here."""

    @abstractmethod
    def rebuild(self, folder: Path) -> None:
        """Set a `network` of the saved shape, for the weights to be read into."""

    @abstractmethod
    def encode(self, segment: Segment) -> Example:
        """Turn a segment and its gold labels into a training example."""

    @abstractmethod
    def loss(self, batch: list[Example], progress: float) -> Loss:
        """Return the batch's mean loss. `progress` is the share of training done."""

    @abstractmethod
    def label_batch(self, segments: list[Segment]) -> list[Labels]:
        """Predict for segments of similar length. The network is in eval mode, without gradients."""

    def length(self, segment: Segment) -> int:
        """Return the length that batches are padded to, by which segments are grouped."""
        return len(segment.tokens)

    @property
    def device(self) -> torch.device:
        return next(self.network.parameters()).device

    def fit(self, data: TrainingData, run: Run) -> Report:
        segments = self.training_segments(data)
        torch.manual_seed(self.config.seed)
        self.build(segments, data)
        return self.fit_network(segments, data, run)

    def fit_network(self, segments: Sequence[Segment], data: TrainingData, run: Run) -> Report:
        """Train the network as it stands on `segments`, choosing a checkpoint on the data's dev set."""

        def measured(segment: Segment) -> tuple[int, Example]:
            return self.length(segment), self.encode(segment)

        plain = [measured(segment) for segment in segments]
        dev_segments = self.labelled_segments(data.dev) if self.config.select == "loss" else []
        task = Task(
            network=self.network,
            examples=epoch_sampler(segments, plain, measured, self.segmenter.tokenize, data, self.config),
            length=lambda example: example[0],
            loss=lambda batch, progress: self.loss([example for _, example in batch], progress),
            dev_examples=[measured(segment) for segment in dev_segments],
            dev_f1=(lambda: self.dev_f1(data.dev)) if data.dev else None,
        )
        return run_training(task, self.config, run)

    @torch.no_grad()
    def label(self, segments: Sequence[Segment]) -> list[Labels]:
        self.network.eval()
        predictions: dict[int, Labels] = {}
        for batch in length_batches([self.length(segment) for segment in segments], self.config.predict_batch_size):
            predictions.update(zip(batch, self.label_batch([segments[index] for index in batch]), strict=True))
        return [predictions[index] for index in range(len(segments))]

    def save(self, folder: Path) -> None:
        self.save_assets(folder)
        save_weights(self.network, folder / WEIGHTS)

    def load(self, folder: Path) -> None:
        self.rebuild(folder)
        load_model(self.network, folder / WEIGHTS)
        self.network.to(process_group().device).eval()
