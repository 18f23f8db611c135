"""The base of the models that read tokens through a stack of inputs."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from torch import nn

from medslot.models.data import TrainingData
from medslot.models.neural.inputs.stack import InputStack, StackConfig
from medslot.models.neural.loop import Example
from medslot.models.neural.model import NeuralModel
from medslot.preprocessing.segments import Segment

StackConfigT = TypeVar("StackConfigT", bound=StackConfig)


class StackModel(NeuralModel[StackConfigT, Example]):
    @abstractmethod
    def network_on(self, stack: InputStack) -> nn.Module:
        """Return an untrained network that reads through `stack`."""

    def build(self, segments: Sequence[Segment], data: TrainingData) -> None:
        self._stack = InputStack.create(self.config, segments, data)
        self.network = self.network_on(self._stack)

    def save_assets(self, folder: Path) -> None:
        self._stack.save(folder)

    def rebuild(self, folder: Path) -> None:
        self._stack = InputStack.restore(self.config, folder)
        self.network = self.network_on(self._stack)

    def length(self, segment: Segment) -> int:
        return self._stack.length(segment)
