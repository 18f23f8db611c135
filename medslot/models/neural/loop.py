"""The one training loop."""

import logging
import math
import random
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import torch
from accelerate.utils import broadcast, broadcast_object_list
from rich.console import Console
from rich.progress import Progress
from torch import Tensor, nn

from medslot.errors import ModelError
from medslot.models.base import Report, Run
from medslot.models.neural.checkpoint import TrainingState
from medslot.models.neural.optimization import create_optimizer, rate_factor, uses_bf16
from medslot.models.neural.sharing import add_up_figures, add_up_gradients
from medslot.models.processes import process_group
from medslot.models.training_config import LoopConfig

logger = logging.getLogger(__name__)

Example = TypeVar("Example")
Loss = Tensor | Mapping[str, Tensor]
"""One loss, or named ones. The loop minimises the one named `loss` and logs them all."""

_BATCHES_PER_POOL, _MOST_POOLS = 16, 12
"""Lengths are sorted within a pool. A larger one pads less, but varies its batches less between epochs."""


@dataclass(slots=True)
class Task(Generic[Example]):
    """What the loop needs to know of a model.

    `examples` is called once an epoch, and gives the same number each time. `loss` takes a batch and the share
    of training done. Randomness must come from the given `Random` or from torch, for a resumed run to repeat.
    """

    network: nn.Module
    examples: Callable[[random.Random], Sequence[Example]]
    length: Callable[[Example], int]
    loss: Callable[[list[Example], float], Loss]
    dev_examples: Sequence[Example] = ()
    dev_f1: Callable[[], float] | None = None


def run_training(task: Task[Example], config: LoopConfig, run: Run) -> Report:
    """Train, resuming from `run.checkpoints` if it holds a state, and leave the chosen weights in the network."""
    return _Trainer(task, config, run).train()


def length_batches(lengths: Sequence[int], size: int, rng: random.Random | None = None) -> list[list[int]]:
    """Group indices into batches of similar length: shuffled with `rng`, else from short to long."""
    order = list(range(len(lengths)))
    if rng:
        rng.shuffle(order)
    pool = size * max(_BATCHES_PER_POOL, len(order) // (size * _MOST_POOLS)) if rng else max(1, len(order))
    order = [i for at in range(0, len(order), pool) for i in sorted(order[at : at + pool], key=lengths.__getitem__)]
    batches = [order[at : at + size] for at in range(0, len(order), size)]
    if rng:
        rng.shuffle(batches)
    return batches


class _Trainer(Generic[Example]):
    def __init__(self, task: Task[Example], config: LoopConfig, run: Run) -> None:
        self.task, self.config, self.run = task, config, run
        self.group = process_group()
        self.is_shared = self.group.num_processes > 1
        self.bf16 = uses_bf16(config, self.group.device)
        self.network = task.network.to(self.group.device)
        if self.is_shared:
            broadcast([weight.data for weight in self.network.parameters()])
        self.optimizer = create_optimizer(self.network, config)
        self.rates = [group["lr"] for group in self.optimizer.param_groups]
        self.state = TrainingState(self.network, self.optimizer, config.average_decay)

    def train(self) -> Report:
        state = self.state
        if self.run.checkpoints and state.restore(self.run.checkpoints):
            logger.info("Resuming after epoch %d", len(state.history))
        report = Report(
            history=state.history,
            resumed_seconds=sum(row["seconds"] for row in state.history),
            resumed_cpu_seconds=sum(row["cpu_seconds"] for row in state.history),
        )
        while len(state.history) < self.config.epochs and not self._out_of_patience():
            row = self._run_epoch(len(state.history) + 1)
            logger.info("  ".join(f"{key} {value:.4g}" for key, value in row.items()))
            if self.run.checkpoints and self.group.is_main_process:
                state.save(self.run.checkpoints)
            if self.run.on_epoch:
                self.run.on_epoch(row)
        state.use_best()
        self.network.eval()
        chosen = self._best_row()
        report.dev_f1 = chosen.get("dev_f1")
        report.details["chosen_epoch"] = chosen["epoch"]
        return report

    def _run_epoch(self, epoch: int) -> dict[str, float]:
        started, cpu_started = time.perf_counter(), time.process_time()
        row = {"epoch": epoch, **self._train_epoch(epoch)}
        self.state.history.append(row)
        if epoch % self.config.validate_every == 0 or epoch == self.config.epochs:
            with self.state.averaged():
                # One process's figures hold for all, or rounding could stop them at different epochs.
                row |= broadcast_object_list([self._validate()])[0]
                if self._best_row() is row:
                    self.state.keep_as_best()
        row["seconds"] = round(time.perf_counter() - started, 2)
        row["cpu_seconds"] = round(time.process_time() - cpu_started, 2)
        return row

    def _train_epoch(self, epoch: int) -> dict[str, float]:
        # Seeding by epoch makes a resumed run equal to one that was never interrupted.
        rng = random.Random(f"{self.config.seed}/{epoch}")
        torch.manual_seed(rng.getrandbits(63))
        examples = self.task.examples(rng)
        batches = length_batches([self.task.length(example) for example in examples], self.config.batch_size, rng)
        if self.group.process_index:  # All have the same batches, but each needs dropout of its own.
            torch.manual_seed(rng.getrandbits(62) + self.group.process_index)
        means: dict[str, float] = defaultdict(float)
        self.network.train()
        console = Console(stderr=True)
        is_shown = console.is_terminal and self.group.is_main_process
        with Progress(console=console, transient=True, disable=not is_shown) as progress:
            steps = progress.track(batches, description=f"epoch {epoch}/{self.config.epochs}")
            for step, batch in enumerate(steps, start=(epoch - 1) * len(batches)):
                losses = self._update([examples[index] for index in batch], step, self.config.epochs * len(batches))
                for name, value in losses.items():
                    means[name] += value / len(batches)
        return means

    def _update(self, batch: list[Example], step: int, total_steps: int) -> dict[str, float]:
        for group, rate in zip(self.optimizer.param_groups, self.rates, strict=True):
            group["lr"] = rate * rate_factor(self.config, step, total_steps)
        values = {}
        if part := batch[self.group.process_index :: self.group.num_processes]:
            losses, share = self._losses(part, step / total_steps), len(part) / len(batch)
            values = {name: loss.item() * share for name, loss in losses.items()}
            (losses["loss"] * share).backward()
        if self.is_shared:
            values = add_up_figures(values)
            add_up_gradients(self.network)
        if not math.isfinite(values["loss"]):
            raise ModelError(
                f"The loss became {values['loss']} at update {step + 1}. Lower learning_rate, or set precision=fp32."
            )
        if self.config.clip_norm:
            nn.utils.clip_grad_norm_(self.network.parameters(), self.config.clip_norm)
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.state.update_average(step)
        return values

    def _losses(self, batch: list[Example], progress: float) -> Mapping[str, Tensor]:
        with torch.autocast(self.group.device.type, torch.bfloat16, enabled=self.bf16):
            loss = self.task.loss(batch, progress)
        return {"loss": loss} if isinstance(loss, Tensor) else loss

    @torch.no_grad()
    def _validate(self) -> dict[str, float]:
        self.network.eval()
        task = self.task
        figures = {"dev_f1": task.dev_f1()} if task.dev_f1 else {}
        if task.dev_examples and (self.config.select == "loss" or not task.dev_f1):
            batches = length_batches([task.length(example) for example in task.dev_examples], self.config.batch_size)
            total = sum(self._losses([task.dev_examples[i] for i in b], 1.0)["loss"].item() * len(b) for b in batches)
            figures["dev_loss"] = total / len(task.dev_examples)
        return figures

    def _validated_rows(self) -> list[dict[str, float]]:
        return [row for row in self.state.history if "dev_f1" in row or "dev_loss" in row]

    def _best_row(self) -> dict[str, float]:
        """Return the epoch to keep. Ties go to the later."""
        rows = self._validated_rows()
        if not rows or self.config.select == "last":
            return self.state.history[-1]
        return max(reversed(rows), key=_merit)

    def _out_of_patience(self) -> bool:
        merits = [_merit(row) for row in self._validated_rows()]
        # A model that still scores 0 has not begun to learn, and keeps training.
        if self.config.patience is None or not any(merits):
            return False
        return len(merits) - 1 - merits.index(max(merits)) >= self.config.patience


def _merit(row: dict[str, float]) -> float:
    return -row["dev_loss"] if "dev_loss" in row else row["dev_f1"]
