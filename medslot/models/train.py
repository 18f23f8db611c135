"""From a config and a data folder to a model folder, resuming an interrupted run."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from medslot.clinical.concepts import MentionDictionary
from medslot.files import check_output, write_text
from medslot.models.base import Model, Run
from medslot.models.card import model_card
from medslot.models.data import TrainingData, read_training_data
from medslot.models.folder import MANIFEST, save_model
from medslot.models.registry import create_model
from medslot.models.staging import staging


def train(
    config: str | Path,
    data: Path,
    out: Path,
    overrides: Mapping[str, Any] | None = None,
    *,
    force: bool = False,
    on_epoch: Callable[[dict[str, float]], None] | None = None,
) -> dict[str, Any]:
    """Train a config, by name or path, on a data folder. Return the `training` block of the model's manifest."""
    model = create_model(config, overrides)
    inputs = [data, Path(config)] if Path(config).is_file() else [data]
    check_output(out, inputs + list(filter(None, [model.config.unpaired])), force=True)
    training_data = read_training_data(data, model.config.unpaired, model.config.labels)
    return train_model(model, training_data, out, force=force, on_epoch=on_epoch)


def train_model(
    model: Model[Any],
    data: TrainingData,
    out: Path,
    *,
    force: bool = False,
    on_epoch: Callable[[dict[str, float]], None] | None = None,
) -> dict[str, Any]:
    """Fit a model and store it in `out`. A model that is already there stays until the new one is complete."""
    data_digest = data.digest()
    data = data.with_dev_in_train(model.config.train_on_dev)
    with staging(out, data_digest + model.config.model_dump_json(), MANIFEST, force) as stage:
        started, cpu_started = time.perf_counter(), time.process_time()
        report = model.fit(data, Run(stage.checkpoints, on_epoch))
        training = {
            "dev_f1": report.dev_f1,
            "seconds": round(time.perf_counter() - started + report.resumed_seconds, 1),
            "cpu_seconds": round(time.process_time() - cpu_started + report.resumed_cpu_seconds, 1),
            "documents": {name: len(documents) for name, documents in data.parts().items()},
            "data_digest": data_digest,
            **report.details,
            "history": report.history,
        }
        MentionDictionary.from_documents(data.train + data.dev).save(stage.result)
        save_model(model, stage.result, training)
        write_text(stage.result / "README.md", model_card(model, training))
    return training
