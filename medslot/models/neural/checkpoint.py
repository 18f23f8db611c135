"""What training must remember between epochs, stored as one safetensors file."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file, save_model
from torch import Tensor, nn

from medslot.errors import ModelError
from medslot.files import replacing

WEIGHTS = "weights.safetensors"
_FILE = "state.safetensors"

Weights = dict[str, Tensor]


def save_weights(network: nn.Module, path: Path) -> None:
    """Write a network's weights from the CPU. On a GPU an LSTM's lie in one buffer, which safetensors refuses."""
    device = next(network.parameters()).device
    save_model(network.cpu(), str(path))
    network.to(device)


class TrainingState:
    """The current weights, their moving average, the best so far, the optimiser and the history."""

    def __init__(self, network: nn.Module, optimizer: torch.optim.Optimizer, average_decay: float) -> None:
        self.history: list[dict[str, float]] = []
        self._network = network
        self._optimizer = optimizer
        self._decay = average_decay
        self._best: Weights = {}
        self._average = self._copy() if average_decay else {}

    def update_average(self, step: int) -> None:
        if self._average:
            # The decay ramps up, so that the random start is soon forgotten.
            decay = min(self._decay, (1 + step) / (10 + step))
            for name, parameter in self._network.named_parameters():
                if parameter.requires_grad:
                    self._average[name].lerp_(parameter.detach(), 1 - decay)

    @contextmanager
    def averaged(self) -> Iterator[None]:
        """Put the averaged weights, if any are kept, in the network for the length of the block."""
        current = self._copy() if self._average else {}
        self._use({name: self._average[name] for name, _ in self._network.named_parameters() if name in current})
        try:
            yield
        finally:
            self._use(current)

    def keep_as_best(self) -> None:
        self._best = self._copy()

    def use_best(self) -> None:
        self._use(self._best)

    def save(self, folder: Path) -> None:
        moments = self._optimizer.state_dict()["state"]
        groups = {"current": self._live(), "average": self._average, "best": self._best}
        groups |= {str(index): values for index, values in moments.items()}
        tensors = {f"{group}/{key}": t.contiguous() for group, values in groups.items() for key, t in values.items()}
        with replacing(folder / _FILE) as temporary:
            save_file(tensors, temporary, {"history": json.dumps(self.history)})

    def restore(self, folder: Path) -> bool:
        """Take up a saved state, and tell whether there was one."""
        path = folder / _FILE
        if not path.exists():
            return False
        groups: dict[str, Weights] = {}
        try:
            with safe_open(path, "pt", device=str(next(self._network.parameters()).device)) as stored:
                self.history[:] = json.loads(stored.metadata()["history"])
                for key in stored.keys():  # noqa: SIM118 (not a mapping)
                    group, _, name = key.partition("/")
                    groups.setdefault(group, {})[name] = stored.get_tensor(key).clone()
        except SafetensorError:
            raise ModelError(f"{path} is damaged. Delete it to train from the start.") from None
        self._use(groups.pop("current"))
        self._average, self._best = groups.pop("average", {}), groups.pop("best", {})
        moments = {int(index): values for index, values in groups.items()}
        self._optimizer.load_state_dict({**self._optimizer.state_dict(), "state": moments})
        return True

    def _live(self) -> Weights:
        trained = ((name, weight) for name, weight in self._network.named_parameters() if weight.requires_grad)
        return {name: tensor.detach() for name, tensor in chain(trained, self._network.named_buffers())}

    def _copy(self) -> Weights:
        return {name: tensor.clone() for name, tensor in self._live().items()}

    def _use(self, weights: Weights) -> None:
        live = self._live()
        for name, tensor in weights.items():
            live[name].copy_(tensor)
