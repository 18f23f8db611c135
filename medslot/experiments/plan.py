"""Which runs a benchmark consists of, where each lives, and whether what lies there still fits."""

import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from medslot.config import HUGGING_FACE, read_config
from medslot.errors import ConfigError, ModelError, OutputError, suggest
from medslot.files import checksum
from medslot.models.base import ModelConfig
from medslot.models.data import read_training_data
from medslot.models.folder import CONFIG, MANIFEST, read_manifest
from medslot.models.registry import create_model

logger = logging.getLogger(__name__)

RECORD = "run.json"
PREDICTIONS = "predictions.jsonl"

Record = dict[str, Any]
"""The content of a finished run's run.json."""


@dataclass(frozen=True)
class System:
    """A config, with those of the benchmark's changes that it has keys for."""

    name: str
    source: str
    overrides: Mapping[str, Any]
    config: ModelConfig


@dataclass(frozen=True)
class Folders:
    """What the runs learn from and are tested on, and where their models and their scores are kept."""

    data: Path
    test: Path
    models: Path
    scores: Path


@dataclass(frozen=True)
class TrainingJob:
    """One system with one seed, on the data folder or on one fold of it."""

    system: System
    seed: int
    fold: int | None
    folders: Folders

    @property
    def title(self) -> str:
        return f"{self.system.name}/seed-{self.seed}" + ("" if self.fold is None else f"/fold-{self.fold}")

    @property
    def folder(self) -> Path:
        return self.folders.scores / self.title

    @property
    def model(self) -> Path:
        return self.folders.models / self.title / "model"

    @property
    def settings(self) -> dict[str, Any]:
        return {**self.system.config.model_dump(mode="json"), "seed": self.seed}

    @cached_property
    def training_digest(self) -> str:
        return read_training_data(self.folders.data, self.system.config.unpaired, self.system.config.labels).digest()

    def changes(self) -> list[str]:
        """Name what differs between this job and a model or result that is already in its folder."""
        if record := self.record():
            settings, digest = record["settings"], record["training_digest"]
        elif (self.model / MANIFEST).exists():
            settings = read_config(self.model / CONFIG)
            digest = read_manifest(self.model)["training"].get("data_digest")
        else:
            return []
        config = self.system.config
        then, now = (config.defaults() | side for side in (settings, self.settings))
        # Some settings are not written at their default. If that is None, training may fill it in.
        keys = [key for key, value in config if key in now or value is not None]
        changed = [key for key in keys if then.get(key) != now.get(key)]
        return changed + ["the training data"] * (digest != self.training_digest)

    def is_finished(self, data_digest: str) -> bool:
        record = self.record()
        return record is not None and record["data_digest"] == data_digest and not self.changes()

    def record(self) -> Record | None:
        """Return the folder's result, unless its model was replaced since. A model may be deleted to save space."""
        if not ((self.folder / RECORD).exists() and (self.folder / PREDICTIONS).exists()):
            return None
        record, manifest = read_record(self.folder / RECORD), self.model / MANIFEST
        return record if not manifest.exists() or record["model_digest"] == digest_files([manifest]) else None


def choose_systems(configs: Sequence[str], overrides: Mapping[str, Any]) -> tuple[list[System], list[str]]:
    """Return the systems that can run, and the names of the rest. A mistake in a config stops all, before any work."""
    configs = list(dict.fromkeys(configs))
    names = list(map(_row_name, configs))
    architecture = {"model": overrides["model"]} if "model" in overrides else {}
    plain: list[System] = []
    failed = []
    for name, source in zip(names, configs, strict=True):
        if names.count(name) > 1:
            raise ConfigError(f"Two configs are named '{name}', and would share a folder. Rename one of the files.")
        try:
            plain.append(System(name, source, architecture, create_model(source, architecture).config))
        except ModelError as error:
            logger.error("%s failed: %s", name, error)
            failed.append(name)
    known = {key for system in plain for key in type(system.config).model_fields}
    for key in map(_section, overrides):
        if key not in known and not failed:
            raise ConfigError(f"None of the configs has the key '{key}'. {suggest(key, known)}")
    some_have_encoder = any(system.config.names_encoder() for system in plain)
    return [_changed(system, overrides, some_have_encoder) for system in plain], failed


def read_record(path: Path) -> Record:
    try:
        return json.loads(path.read_bytes())
    except ValueError:
        raise OutputError(f"{path} is damaged. Delete it, and its model will be scored again.") from None


def record_paths(out: Path) -> list[Path]:
    """List the finished runs of a benchmark's folder."""
    return sorted([*out.glob(f"*/seed-*/{RECORD}"), *out.glob(f"*/seed-*/fold-*/{RECORD}")])


def digest_files(paths: Sequence[Path]) -> str:
    """Return a hash of the names and contents of those files that exist."""
    digest = sha256()
    for path in filter(Path.exists, paths):
        digest.update(path.name.encode() + bytes.fromhex(checksum(path)))
    return digest.hexdigest()[:16]


def _row_name(config: str) -> str:
    if config.startswith(HUGGING_FACE):
        return f"hf-{Path(config.removeprefix(HUGGING_FACE)).name}"
    return Path(config).stem if Path(config).is_file() else config


def _changed(system: System, overrides: Mapping[str, Any], some_have_encoder: bool) -> System:
    keys = set(type(system.config).model_fields)
    # Beside a BERT tagger, an LSTM must stay the LSTM that its row is named after.
    if some_have_encoder and not system.config.names_encoder():
        keys.discard("encoder")
    own = {key: value for key, value in overrides.items() if _section(key) in keys}
    if others := sorted(overrides.keys() - own.keys()):
        logger.info("%s has no setting %s", system.name, ", ".join(others))
    return System(system.name, system.source, own, create_model(system.source, own).config)


def _section(key: str) -> str:
    return key.partition(".")[0]
