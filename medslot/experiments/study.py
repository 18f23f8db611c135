"""The Optuna study of a search, in SQLite, tied to the settings, data and space that it began with.

Several workers may share it. Each holds a lock while it runs a trial, and the system frees a dead worker's lock: so
a running trial is told from an interrupted one.
"""

import json
import shutil
import sqlite3
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import optuna
from filelock import BaseFileLock, FileLock, Timeout
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.pruners import MedianPruner, NopPruner
from optuna.samplers import TPESampler
from optuna.trial import TrialState
from sqlalchemy.exc import DatabaseError

from medslot.errors import OutputError
from medslot.experiments.space import Point, Range, Space, Value
from medslot.files import check_folder, check_output

STUDY = "study.db"
DONE = (TrialState.COMPLETE, TrialState.PRUNED)
_OUTPUTS = (STUDY, "best.yaml", "trials.csv", "effects.png", "history.png", "model")
_TRIAL = ".trial"


def study_lock(out: Path) -> BaseFileLock:
    """Return the lock that a worker holds while it chooses a trial or writes the results."""
    check_folder(out)
    return folder_lock(out / "study")


def folder_lock(folder: Path) -> BaseFileLock:
    return FileLock(folder.parent / ".locks" / folder.name)


def trial_folder(out: Path, trial: Any) -> Path:
    """Return where a trial trains. One that takes up an interrupted trial has that one's folder."""
    return out / trial.user_attrs.get("folder", _TRIAL)


def is_in_use(folder: Path) -> bool:
    try:
        with folder_lock(folder).acquire(blocking=False):
            return False
    except Timeout:
        return True


def open_storage(
    out: Path, identity: Mapping[str, Any], defaults: Mapping[str, Any], searched: Space, force: bool
) -> Any:
    """Open the study's database. With `force`, an earlier study and its outputs are deleted first.

    A setting that is newer than a stored study was, in effect, at its value in `defaults`.
    """
    is_running = any(is_in_use(out / lock.name) for lock in out.glob(f".locks/{_TRIAL}*"))
    if force and is_running:
        raise OutputError(f"Another worker is running a trial in {out}. Stop it first, or leave out --force to join.")
    for path in (*(out / name for name in _OUTPUTS), *out.glob(f"{_TRIAL}*")):
        if force:
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        elif not (out / STUDY).exists():
            check_output(path)
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        # A URL cannot hold every character that a path can, so the connection is made here.
        connect = {"creator": lambda: sqlite3.connect(out / STUDY, timeout=120)}
        storage = optuna.storages.RDBStorage(f"sqlite:///{STUDY}", engine_kwargs=connect)
    except DatabaseError:
        raise OutputError(f"{out / STUDY} is not a study. Choose another --out, or pass --force.") from None
    for earlier in storage.get_all_studies():
        changed = _changes(earlier.user_attrs, identity, defaults, searched)
        if changed and (is_running or storage.get_n_trials(storage.get_study_id_from_name(earlier.study_name), DONE)):
            storage.engine.dispose()
            raise OutputError(
                f"{out} holds a study with other {' and '.join(changed)}. Repeat its command to go on with it, "
                "choose another --out, or pass --force to start again."
            )
        if changed:
            storage.delete_study(storage.get_study_id_from_name(earlier.study_name))
    return storage


def _changes(
    stored: Mapping[str, Any], identity: Mapping[str, Any], defaults: Mapping[str, Any], searched: Space
) -> list[str]:
    then, now = ({**defaults, **side.get("settings", {})} for side in (stored, identity))
    # Every trial sets the searched keys, so the config's own values for those play no part.
    differing = (key for key in then | now if key not in searched and then.get(key) != now.get(key))
    keys = [f"{key}={json.dumps(then.get(key))}" for key in differing]
    others = [name for name, value in identity.items() if name != "settings" and stored.get(name) != value]
    return [f"settings ({' '.join(keys)})"] * bool(keys) + others


def open_study(storage: Any, identity: Mapping[str, Any], prune: bool) -> Any:
    pruner = MedianPruner(n_startup_trials=3, n_warmup_steps=2) if prune else NopPruner()
    study = optuna.create_study(
        storage=storage, study_name="medslot", direction="maximize", pruner=pruner, load_if_exists=True
    )
    for name, value in identity.items():
        study.set_user_attr(name, value)
    return study


def start_trial(study: Any, space: Space, point: Point | None, seed: int, folder: Path | None = None) -> Any:
    """Start a trial at the point or, with none, where TPE chooses, away from the trials that are running."""
    # With one seed for all trials, each worker and each resumed call would draw the same values.
    study.sampler = TPESampler(n_startup_trials=5, seed=seed + len(study.trials), constant_liar=True)
    if point:
        study.enqueue_trial(point)
    trial = study.ask({key: _distribution(values) for key, values in space.items()})
    trial.set_user_attr("folder", folder.name if folder else f"{_TRIAL}-{trial.number}")
    return trial


def _distribution(values: Range | list[Value]) -> Any:
    if not isinstance(values, Range):
        return CategoricalDistribution(values)
    return (IntDistribution if values.is_whole else FloatDistribution)(values.low, values.high, log=values.log)
