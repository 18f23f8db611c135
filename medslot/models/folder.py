"""The model folder: a resolved config, a manifest with the format version, weights and a model card."""

import json
import shutil
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml

from medslot.config import config_names, read_config
from medslot.errors import MedslotError, ModelError, suggest
from medslot.files import write_text
from medslot.models.base import Model
from medslot.models.integrity import check_state, record_state
from medslot.models.registry import create_model, model_from_values

FORMAT_VERSION = 1
MANIFEST = "model.json"
CONFIG = "config.yaml"
BUILT_IN = ("default", "rules")


def save_model(model: Model[Any], folder: Path, training: dict[str, Any] | None = None) -> None:
    """Write a model. The manifest comes last, so a folder that has one is complete."""
    folder.mkdir(parents=True, exist_ok=True)
    model.save(folder)
    write_text(folder / CONFIG, yaml.safe_dump(model.config.model_dump(mode="json"), sort_keys=False))
    # safetensors writes for its owner alone, and a Spark worker may run as another user.
    for weights in folder.rglob("*.safetensors"):
        shutil.copymode(folder / CONFIG, weights)
    write_manifest(folder, {"format_version": FORMAT_VERSION, "labels": model.labels, "training": training or {}})


def write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    """Write a manifest, with a record of the folder as it is now. A model inside it keeps its own record."""
    inner = [path.parent for path in folder.glob(f"*/{MANIFEST}")]
    deciding = [
        path
        for path in folder.rglob("[!.]*")
        if path.is_file()
        and path.suffix not in (".md", ".png")
        and path not in (folder / MANIFEST, folder / CONFIG)
        and not any(map(path.is_relative_to, inner))
    ]
    record = record_state(folder, deciding, manifest["labels"], read_config(folder / CONFIG))
    write_text(folder / MANIFEST, json.dumps(manifest | {"integrity": record}, indent=1, ensure_ascii=False) + "\n")


def model_folder(model: str | Path) -> Path:
    """Return the folder of a model given by path, or of the one that ships as `default`."""
    return Path(str(files("medslot") / "default_model")) if model == "default" else Path(model)


def read_manifest(folder: Path) -> dict[str, Any]:
    """Read a model's manifest, refusing a format newer than this release knows."""
    path = folder / MANIFEST
    try:
        manifest = json.loads(path.read_bytes())
        is_newer = manifest["format_version"] > FORMAT_VERSION
    except (FileNotFoundError, NotADirectoryError):
        raise ModelError(
            f"{folder} is not a finished model: it has no {MANIFEST}. Give the --out folder of 'medslot train'; "
            "if that training was interrupted, run it again to finish it."
        ) from None
    except (ValueError, KeyError, TypeError):
        raise ModelError(f"{path} is damaged. Copy the model folder again, or train it again.") from None
    if is_newer:
        raise ModelError(
            f"{folder} has model format {manifest['format_version']}, and this medslot reads up to format "
            f"{FORMAT_VERSION}. Upgrade medslot."
        )
    return manifest


def load_model(model: str | Path) -> Model[Any]:
    """Load `default`, `rules` or a model folder, with no network and no pickle."""
    if model == "rules":
        return create_model("rules")
    folder = model_folder(model)
    if not folder.exists():
        remedy = (
            f"It is a config: train it with 'medslot train {model} --data DIR --out DIR' and give that folder."
            if str(model) in config_names()
            else f"Give a folder from 'medslot train' or a built-in model. {suggest(str(model), BUILT_IN)}"
        )
        raise ModelError(f"No model '{model}'. {remedy}")
    manifest = read_manifest(folder)
    settings = read_config(folder / CONFIG)
    loaded = model_from_values(settings, str(folder / CONFIG))
    try:
        if "integrity" in manifest:
            check_state(folder, manifest["integrity"], manifest["labels"], settings)
        loaded.labels = manifest["labels"]
        loaded.load(folder)
    except MedslotError:
        raise
    except Exception as error:  # Each library has its own errors, whose text may quote the vocabulary.
        cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else None
        raise ModelError(
            f"{folder}: the model's files cannot be read ({cause or type(error).__name__}). "
            "Copy the model folder again, or train it again."
        ) from None
    return loaded
