"""A search over config keys with Optuna, on dev F1. The study is kept in SQLite and resumes."""

import logging
import random
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count, product
from math import prod
from pathlib import Path
from typing import Any, Literal

import optuna
import yaml
from optuna.trial import TrialState

from medslot.config import read_config
from medslot.errors import ConfigError, FormatError, MedslotError, ModelError
from medslot.experiments.space import Point, Space, default_space, format_point, grid_values, parse_space, setting
from medslot.experiments.study import DONE, distribution, open_storage, open_study
from medslot.experiments.trials import write_trials
from medslot.files import check_output, write_text
from medslot.models.base import ModelConfig
from medslot.models.data import read_training_data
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
    overrides = dict(overrides or {})
    base = create_model(config, overrides).config
    settings = base.model_dump(mode="json")
    space = _space(config, settings, overrides, search)
    points, wanted = _plan(space, settings, search)
    identity = {"settings": settings, "data": _data_digest(data, base), "search space": repr(sorted(space.items()))}
    check_output(out, [data, Path(config)] if Path(config).is_file() else [data], force=True)
    storage = open_storage(out, identity, force)
    try:
        study = open_study(storage, identity, search.prune, base.seed)
        _Tuner(study, space, config, data, out, overrides).run(points, wanted, search.sampler == "tpe")
        done = study.get_trials(states=DONE)
        write_trials(done, space, out)
        return Best(study.best_value, study.best_params, len(done))
    finally:
        storage.engine.dispose()


@dataclass(frozen=True, slots=True)
class _Tuner:
    study: Any
    space: Space
    config: str
    data: Path
    out: Path
    overrides: dict[str, Any]

    def run(self, points: Sequence[Point], wanted: int, may_sample: bool) -> None:
        """Go on with an interrupted trial, from its checkpoint. Then try the given points, and then sampled ones."""
        interrupted = self.study.get_trials(states=[TrialState.RUNNING])
        for trial in interrupted:
            self.study.tell(trial.number, state=TrialState.FAIL)
        tried = [trial.params for trial in self.study.get_trials(states=DONE)]
        resumed = [trial.params for trial in interrupted]
        waiting = chain(resumed, (point for point in points if point not in tried and point not in resumed))
        failure = None
        for _ in range(wanted - len(tried)):
            if point := next(waiting, None):
                self.study.enqueue_trial(point)
            elif not may_sample:
                break
            failure = self._try(self.study.ask({key: distribution(values) for key, values in self.space.items()}))
        if not self.study.get_trials(states=[TrialState.COMPLETE]):
            raise ModelError(f"No trial finished. The last one ended thus: {failure}")
        self._write_best()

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
        folder, failure = self.out / ".trial", None
        try:
            training = train(self.config, self.data, folder, self.overrides | trial.params, force=True, on_epoch=report)
        except optuna.TrialPruned:
            logger.info("Trial %d is pruned: it is behind the median of the others", trial.number)
            self.study.tell(trial, state=TrialState.PRUNED)
        except MedslotError as error:
            logger.error("Trial %d failed: %s", trial.number, failure := error)
            self.study.tell(trial, state=TrialState.FAIL)
        else:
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
