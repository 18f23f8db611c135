"""From a hospital's own notes, with no labels, to a model adapted to them."""

import logging
import random
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from medslot.document import Document
from medslot.errors import ConfigError, FormatError
from medslot.formats.reading import Failure, Note
from medslot.models.data import TrainingData, read_training_data
from medslot.models.folder import load_model
from medslot.models.registry import create_model
from medslot.models.train import train_model
from medslot.preprocessing.clinical_text import as_clinical_note
from medslot.semisup.recipe import SemisupModel

logger = logging.getLogger(__name__)


def adapt(
    notes: Iterable[Note],
    out: Path,
    config: str | Path = "adapt",
    overrides: Mapping[str, Any] | None = None,
    *,
    max_notes: int = 5000,
    force: bool = False,
) -> dict[str, Any]:
    """Train a semisup config on a sample of the notes. Return the `training` block of the model's manifest."""
    model = create_model(config, overrides)
    if not isinstance(model, SemisupModel):
        raise ConfigError(f"config {config} needs labels. To learn from notes alone, use adapt or semisup.")
    if start := model.config.settings.get("warm_start"):
        model.config = model.config.model_copy(update={"learner": load_model(start).config.model})
    if model.config.reads_exports is None:
        model.config = model.config.model_copy(update={"reads_exports": model.config.has_built_in_teacher()})
    data = read_training_data(model.config.unpaired) if model.config.unpaired else TrainingData()
    sample = _sample(notes, max_notes, random.Random(model.config.seed))
    if model.config.reads_exports:
        sample = list(_readable(sample, model.config.language))
    return train_model(model, TrainingData(unpaired_text=sample, unpaired_slots=data.unpaired_slots), out, force=force)


def _readable(notes: Iterable[Document], language: str) -> Iterator[Document]:
    """Yield the notes as the adapted model will be given them."""
    for note in notes:
        try:
            yield as_clinical_note(note, language)
        except FormatError as error:
            logger.warning("Left out note %s: %s", note.id, error)


def _sample(notes: Iterable[Note], size: int, rng: random.Random) -> list[Document]:
    """Draw evenly from a stream of any length, holding only the sample."""
    sample: list[Document] = []
    seen = 0
    for note in notes:
        if isinstance(note, Failure):
            logger.warning("Left out note %s: %s", note.id, note.cause)
            continue
        seen += 1
        if len(sample) < size:
            sample.append(note)
        elif (place := rng.randrange(seen)) < size:
            sample[place] = note
    logger.info("Learning from %d of %d notes", len(sample), seen)
    return sample
