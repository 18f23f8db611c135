"""A search over config keys with Optuna, on dev F1. The study is kept in SQLite: it resumes, and workers share it."""

import logging
import random
import shutil
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count, product
from math import prod
from pathlib import Path
from typing import Any, Literal

import optuna
import yaml
from optuna.trial import TrialState

from medslot.config import read_config
from medslot.errors import ConfigError, FormatError, MedslotError, ModelError
from medslot.experiments.space import Point, Space, default_space, format_point, grid_values, parse_space, setting
from medslot.experiments.study import (
    DONE,
    folder_lock,
    is_in_use,
    open_storage,
    open_study,
    start_trial,
    study_lock,
    trial_folder,
)
from medslot.experiments.trials import write_trials
from medslot.files import check_output, write_text
from medslot.models.base import ModelConfig
from medslot.models.data import read_training_data
from medslot.models.processes import refuse_several
from medslot.models.registry import create_model
from medslot.models.train import train

logger = logging.getLogger(__name__)

DEFAULT_TRIALS = 20
MAX_GRID = 100_000


@dataclass(frozen=True, slots=True)
class Search:
    """How to search. `keys` are `--search` arguments; `trials` counts those of earlier calls too."""

    keys: Sequence[str] = ()
    sampler: Literal["tpe", "grid"] = "tpe"
    trials: int | None = None
    prune: bool = True

    def __post_init__(self) -> None:
        if self.sampler not in ("tpe", "grid") or (self.trials is not None and self.trials < 1):
            raise ConfigError("Give the sampler tpe or grid, and at least 1 trial.")


@dataclass(frozen=True, slots=True)
class Best:
    dev_f1: float
    values: dict[str, Any]
    trials: int


def tune(
    config: str,
    data: Path,
    out: Path,
    search: Search,
    overrides: Mapping[str, Any] | None = None,
    *,
    force: bool = False,
) -> Best:
    """Run the trials that are still due. Write best.yaml, the best trial's model, a table and plots."""
    refuse_several("tune")
    overrides = dict(overrides or {})
    base = create_model(config, overrides).config
    settings = base.model_dump(mode="json")
    space = _space(config, settings, overrides, search)
    points, wanted = _plan(space, settings, search)
    identity = {"settings": settings, "data": _data_digest(data, base), "search space": repr(sorted(space.items()))}
    check_output(out, [data, Path(config)] if Path(config).is_file() else [data], force=True)
    with ExitStack() as opened:
        with study_lock(out):
            storage = open_storage(out, identity, base.defaults(), space, force)
            opened.callback(storage.engine.dispose)
            study = open_study(storage, identity, search.prune)
        worker = _Worker(study, space, config, data, out, overrides, base.seed)
        return worker.run(points, wanted, search.sampler == "tpe")


@dataclass(frozen=True, slots=True)
class _Worker:
    study: Any
    space: Space
    config: str
    data: Path
    out: Path
    overrides: dict[str, Any]
    seed: int

    def run(self, points: Sequence[Point], wanted: int, may_sample: bool) -> Best:
        """Run trials until all that are due are done or taken. Then write the results so far."""
        first = len(self.study.trials)
        failure: object = "in another worker"
        while True:
            with ExitStack() as held:
                with study_lock(self.out):
                    if trial := self._next_trial(points, wanted, may_sample, first):
                        held.enter_context(folder_lock(trial_folder(self.out, trial)))
                    elif self.study.get_trials(states=[TrialState.COMPLETE]):
                        return self._write_results()
                    elif not (running := self._running(in_use=True)):
                        raise ModelError(f"No trial finished. The last one ended thus: {failure}")
                if trial:
                    failure = self._try(trial)
                else:
                    logger.info("Waiting for trial %d, which another worker runs", running[0].number)
                    held.enter_context(folder_lock(trial_folder(self.out, running[0])))

    def _next_trial(self, points: Sequence[Point], wanted: int, may_sample: bool, first: int) -> Any:
        """Go on with an interrupted trial, from its checkpoint. Then try the given points, and then sampled ones.

        A trial that failed counts only from number `first` on, so that a later call tries its point again.
        """
        taken = [trial.params for trial in self.study.get_trials(states=DONE) + self._running(in_use=True)]
        taken += [trial.params for trial in self.study.trials[first:] if trial.user_attrs.get("had_error")]
        if len(taken) >= wanted:
            return None
        if interrupted := self._running(in_use=False):
            trial = self.study.tell(interrupted[0].number, state=TrialState.FAIL)
            return start_trial(self.study, self.space, trial.params, self.seed, trial_folder(self.out, trial))
        point = next((point for point in points if point not in taken), None)
        return start_trial(self.study, self.space, point, self.seed) if point or may_sample else None

    def _running(self, *, in_use: bool) -> list[Any]:
        """List the unfinished trials that a worker has, or else those that were interrupted."""
        running = self.study.get_trials(states=[TrialState.RUNNING])
        return [trial for trial in running if is_in_use(trial_folder(self.out, trial)) == in_use]

    def _try(self, trial: Any) -> MedslotError | None:
        """Train with the trial's values, and return the error that stopped it, if one did."""
        epochs = count(1)

        def report(row: dict[str, float]) -> None:
            # A model may train in several rounds, each with an epoch 1.
            step = next(epochs)
            if "dev_f1" in row:
                trial.report(row["dev_f1"], step)
                if trial.should_prune():
                    raise optuna.TrialPruned

        logger.info("Trial %d: %s", trial.number, format_point(trial.params))
        folder, failure = trial_folder(self.out, trial), None
        try:
            training = train(self.config, self.data, folder, self.overrides | trial.params, force=True, on_epoch=report)
        except optuna.TrialPruned:
            logger.info("Trial %d is pruned: it is behind the median of the others", trial.number)
            with study_lock(self.out):
                self.study.tell(trial, state=TrialState.PRUNED)
        except MedslotError as error:
            logger.error("Trial %d failed: %s", trial.number, failure := error)
            with study_lock(self.out):
                trial.set_user_attr("had_error", True)
                self.study.tell(trial, state=TrialState.FAIL)
        else:
            with study_lock(self.out):
                self._finish(trial, training["dev_f1"], folder)
        shutil.rmtree(folder, ignore_errors=True)
        return failure

    def _finish(self, trial: Any, dev_f1: float | None, folder: Path) -> None:
        if dev_f1 is None:
            raise ConfigError(f"{self.config} reports no dev F1, so its trials cannot be compared. Tune another.")
        logger.info("Trial %d: dev F1 %.4f", trial.number, dev_f1)
        self.study.tell(trial, dev_f1)
        if self.study.best_trial.number == trial.number:
            shutil.rmtree(self.out / "model", ignore_errors=True)
            folder.replace(self.out / "model")
            self._write_best()

    def _write_results(self) -> Best:
        self._write_best()
        done = self.study.get_trials(states=DONE)
        write_trials(done, self.space, self.out)
        return Best(self.study.best_value, self.study.best_params, len(done))

    def _write_best(self) -> None:
        best = self.study.best_trial
        values = yaml.safe_dump(read_config(self.config, self.overrides | best.params), sort_keys=False)
        write_text(self.out / "best.yaml", f"# Trial {best.number}, with a dev F1 of {best.value:.4f}.\n{values}")


def _space(config: str, settings: Mapping[str, Any], overrides: Mapping[str, Any], search: Search) -> Space:
    """Return the space to search, having checked each of its ends and choices against the config."""
    space = parse_space(search.keys, settings)
    if fixed := sorted(space.keys() & overrides.keys()):
        raise ConfigError(f"{fixed[0]} is both searched and set. Leave out one of the two.")
    space = space or {key: values for key, values in default_space(settings).items() if key not in overrides}
    if not space:
        raise ConfigError(f"Nothing is left to search in {config}. Name a key: --search key=a,b,c or key=low:high.")
    for key, values in space.items():
        for value in grid_values(values):
            create_model(config, {**overrides, key: value})
    return space


def _plan(space: Space, settings: Mapping[str, Any], search: Search) -> tuple[list[Point], int]:
    """Return the points to try before any is sampled, and the number of trials.

    TPE starts from the config's own values, so that the best is never worse than they are.
    """
    if search.sampler == "tpe":
        own = {key: setting(settings, key) for key in space}
        is_inside = all(value in space[key] for key, value in own.items())
        return [own] if is_inside else [], search.trials or DEFAULT_TRIALS
    axes = [grid_values(values) for values in space.values()]
    if prod(map(len, axes)) > MAX_GRID:
        raise ConfigError(f"The grid has more than {MAX_GRID:,} points. Give fewer values, or use --sampler tpe.")
    points = [dict(zip(space, values, strict=True)) for values in product(*axes)]
    # Shuffled, a grid that --trials cuts short still varies every key.
    random.Random(0).shuffle(points)
    return points, search.trials or len(points)


def _data_digest(folder: Path, config: ModelConfig) -> str:
    data = read_training_data(folder, config.unpaired, config.labels)
    if not any(document.entities or document.slots or document.medications for document in data.dev):
        raise FormatError(f"{folder / 'dev.jsonl'} is missing or has no labels. Trials are compared on it: add one.")
    return data.digest()
