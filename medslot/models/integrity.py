"""A record, kept in a model's manifest, of all that decides its predictions, so that damage shows on loading."""

import logging
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from medslot.errors import ModelError
from medslot.files import checksum

logger = logging.getLogger(__name__)

ADJUSTABLE = ("min_score", "gate_threshold", "reach", "restrict", "beam_size", "length_penalty", "predict_batch_size")
"""The settings that need no training, and so may be edited in a trained model's config."""

_SOURCES = ("warm_start", "unpaired")
"""Paths that only training reads. A user may well take them out before passing a model on."""
_REMEDY = "Copy the model folder again, or train it again."


def record_state(folder: Path, files: list[Path], labels: list[str], settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return the record of a model as it is now."""
    digests = {path.relative_to(folder).as_posix(): checksum(path) for path in sorted(files)}
    return {"sha256": digests, "labels": labels, "settings": dict(_flattened(settings))}


def check_state(folder: Path, record: Mapping[str, Any], labels: list[str], settings: Mapping[str, Any]) -> None:
    """Refuse a model that differs from its record in anything but an adjustable setting."""
    for name, digest in record["sha256"].items():
        if not (folder / name).is_file() or checksum(folder / name) != digest:
            raise ModelError(f"{folder} cannot be read: {name} is missing or fails its checksum. {_REMEDY}")
    if labels != record["labels"]:
        raise ModelError(f"{folder} cannot be read: its labels are not those that it was saved with. {_REMEDY}")
    saved, current = record["settings"], dict(_flattened(settings))
    for key in sorted({*saved, *current}):
        if saved.get(key) == current.get(key):
            continue
        change = f"{folder}: {key} is {current.get(key)} in its config, and was saved as {saved.get(key)}"
        if key.rpartition(".")[2] not in ADJUSTABLE:
            raise ModelError(f"{change}. Put it back: after training, only {', '.join(ADJUSTABLE)} can be changed.")
        logger.warning("%s", change)


def _flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{key}.")
        elif key not in _SOURCES:
            yield f"{prefix}{key}", value
