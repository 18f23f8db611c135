"""From a hospital's own notes, and whatever else it has, to a model adapted to them."""

import logging
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from medslot.document import NAME, Document
from medslot.errors import ConfigError, FormatError
from medslot.formats.annotations import labels_in
from medslot.formats.clinical_text import as_clinical_note
from medslot.formats.jsonl import read_documents
from medslot.formats.reading import Failure, Note, shown_id
from medslot.models.base import Model
from medslot.models.data import TrainingData, read_training_data
from medslot.models.folder import BUILT_IN
from medslot.models.registry import create_model
from medslot.models.train import train_model
from medslot.preprocessing.alignment import with_spans
from medslot.semisup.adaptation.config import AdaptConfig
from medslot.semisup.adaptation.rows import ORDERS, rows_of
from medslot.semisup.adaptation.teaching import open_reader
from medslot.semisup.recipe import SemisupModel

logger = logging.getLogger(__name__)


def adapt(
    notes: Iterable[Note],
    out: Path,
    config: str | Path = "adapt",
    overrides: Mapping[str, Any] | None = None,
    *,
    labels: Sequence[Document] = (),
    max_notes: int = 5000,
    force: bool = False,
) -> dict[str, Any]:
    """Train on a sample of the notes, which may carry their orders. Return the `training` block of the manifest."""
    model = create_model(config, overrides)
    if not (isinstance(model, SemisupModel) or model.config_type is AdaptConfig):
        raise ConfigError(f"config {config} needs labels. To learn from notes alone, use adapt or semisup.")
    if model.config.reads_exports is None:
        model.config = model.config.model_copy(update={"reads_exports": _reads_exports(model)})
    data = read_training_data(model.config.unpaired) if model.config.unpaired else TrainingData()
    sample = _sample(notes, max_notes, random.Random(model.config.seed))
    if any(ORDERS in note.meta for note in sample):
        if isinstance(model, SemisupModel):
            raise ConfigError(f"config {config} cannot learn from --orders. Leave out --config.")
        if not any(map(rows_of, sample)):
            raise FormatError("The table has no order for these notes. Check that ids, or patients and dates, match.")
    if model.config.reads_exports:
        sample = list(_readable(sample, model.config.language))
    patients = {note.id: note.patient for note in sample}
    train = [replace(document, patient=document.patient or patients.get(document.id)) for document in labels]
    return train_model(model, TrainingData(train, [], sample, data.unpaired_slots), out, force=force)


def read_labels(path: Path) -> list[Document]:
    """Read a document file. A note of a review that was changed and never accepted may be only half corrected."""
    documents = list(read_documents(path))
    labels = [with_spans(document)[0] for document in documents if _is_accepted(document)]
    if len(labels) < len(documents):
        logger.warning("%s: left out %d notes that were not accepted in review", path, len(documents) - len(labels))
    if NAME not in labels_in(labels) or not all(document.text for document in labels if document.entities):
        raise FormatError(f"{path} has no note with its text and a labelled drug. Give the file of 'medslot review'.")
    return labels


def _is_accepted(document: Document) -> bool:
    trail = document.meta.get("review")
    return not isinstance(trail, dict) or trail.get("accepted") is not False


def _reads_exports(model: Model[Any]) -> bool:
    if isinstance(model, SemisupModel):
        return model.config.has_built_in_teacher()
    if model.config.start in BUILT_IN:
        return True
    start = open_reader(model.config.start).config
    return bool(start.reads_exports or start.model == "rules" or start.has_built_in_teacher())


def _readable(notes: Iterable[Document], language: str) -> Iterator[Document]:
    """Yield the notes as the adapted model will be given them."""
    for note in notes:
        try:
            yield as_clinical_note(note, language)
        except FormatError as error:
            logger.warning("Left out note %s: %s", shown_id(note.id), error)


def _sample(notes: Iterable[Note], size: int, rng: random.Random) -> list[Document]:
    """Draw evenly from a stream of any length, holding only the sample. Notes with orders come first."""
    samples: dict[bool, list[Document]] = {True: [], False: []}
    seen = dict.fromkeys(samples, 0)
    for note in notes:
        if isinstance(note, Failure):
            logger.warning("Left out note %s: %s", shown_id(note.id), note.cause)
            continue
        has_orders = bool(note.meta.get(ORDERS))
        seen[has_orders] += 1
        if len(sample := samples[has_orders]) < size:
            sample.append(note)
        elif (place := rng.randrange(seen[has_orders])) < size:
            sample[place] = note
    ordered, others = samples.values()
    room = min(size - len(ordered), len(ordered) or size, len(others))
    chosen = ordered + (others if room == len(others) else rng.sample(others, room))
    logger.info("Learning from %d of %d notes", len(chosen), sum(seen.values()))
    return chosen
