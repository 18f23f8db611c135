"""From a site's notes to drafts of their labels."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar, cast

from rich.console import Console
from rich.progress import track

from medslot.clinical.records import build_records
from medslot.config import config_names
from medslot.document import NAME, Document
from medslot.errors import ConfigError, FormatError
from medslot.formats.annotations import medications_of
from medslot.formats.jsonl import read_documents, write_documents
from medslot.formats.reading import shown_id
from medslot.models.adapted.model import predict_records
from medslot.models.base import Model
from medslot.models.folder import BUILT_IN, load_model
from medslot.models.registry import create_model
from medslot.models.rules.model import RulesModel
from medslot.preprocessing.alignment import with_spans
from medslot.semisup.adaptation.drafts import Draft, Guess, guesses_in, merged
from medslot.semisup.adaptation.rows import names_to_seek

logger = logging.getLogger(__name__)

Item = TypeVar("Item")

_BATCH = 16
_NEED_NO_TRAINING = ("rules", "llm")


def open_reader(name: str) -> Model[Any]:
    """Return a built-in model, a folder's, or that of a config which needs no training."""
    is_config = name not in BUILT_IN and not Path(name).is_dir() and (Path(name).is_file() or name in config_names())
    model = create_model(name) if is_config else load_model(name)
    if is_config and model.config.model not in _NEED_NO_TRAINING:
        raise ConfigError(f"The config {name} must be trained first. Run 'medslot train', and give that folder.")
    if NAME not in model.labels:
        raise ConfigError(f"The model {name} has no drug 'name' label. Choose another.")
    return model


def draft_labels(
    notes: Sequence[Document], start: Model[Any], teachers: Sequence[Model[Any]], state: Path | None
) -> list[Draft]:
    """Have the start and the teachers read the notes. The rules, told the table's names, are their rival."""
    rules = cast(RulesModel, load_model("rules"))
    rules.lexicon = names_to_seek(notes)
    readers = {"rivals": rules, "start": start} | {f"teacher-{n}": teacher for n, teacher in enumerate(teachers)}
    readings = [_read(reader, notes, state and state / name) for name, reader in readers.items()]
    drafts = []
    for note, *found in shown(zip(notes, *readings, strict=True), "Reading", len(notes)):
        if all(found):
            rivals, own, *taught = found
            opinions = [_taught(document, own) for document in taught]
            drafts.append(merged(note, own, opinions, guesses_in(rivals)))
    return drafts


def labelled_drafts(labels: Sequence[Document], start: Model[Any], state: Path | None) -> list[Draft]:
    drafts = []
    for gold, own in zip(labels, _read(start, labels, state and state / "labels"), strict=True):
        spans = with_spans(gold)[0]
        if not spans.medications:  # The baseline links what the labels do not, but its judgements are no labels.
            spans = build_records(spans)
            spans = replace(spans, medications=medications_of(spans, {}))
        drafts += [Draft(spans, own, "labels", guesses_in(spans, is_judged=True))] if own else []
    return drafts


def shown(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    """Show a progress bar on a terminal."""
    console = Console(stderr=True)
    return track(items, description, total, console=console, transient=True, disable=not console.is_terminal)


def _read(model: Model[Any], notes: Sequence[Document], state: Path | None) -> Iterator[Document | None]:
    """Answers are stored as they come, so that a resumed run does not ask again.

    None stands for a note that was refused. Ids may repeat, so each is given its place in the batch.
    """
    for first in range(0, len(notes), _BATCH):
        batch = [Document(f"{n} {note.id}", note.text) for n, note in enumerate(notes[first : first + _BATCH])]
        path = state and state / f"{first}.jsonl"
        if path and path.exists():
            predicted = list(read_documents(path))
        else:
            predicted = _predict(model, batch)
            if path:
                write_documents(path, predicted)
        by_id = {document.id: document for document in predicted}
        yield from (by_id.get(note.id) for note in batch)


def _predict(model: Model[Any], notes: Sequence[Document]) -> list[Document]:
    """A note that a language model refuses is left out, and spares the others."""
    try:
        return predict_records(model, notes)
    except FormatError as error:
        if len(notes) > 1:
            return [predicted for note in notes for predicted in _predict(model, [note])]
        logger.warning("Left out note %s: %s", shown_id(notes[0].id.partition(" ")[2]), error)
        return []


def _taught(document: Document, start: Document) -> list[Guess]:
    """Where a teacher only marks spans, the start's judgement is better than the baseline's."""
    if any(medication.status_score is not None for medication in document.medications):
        return guesses_in(document, is_judged=True)
    guesses, by_start = guesses_in(document), {m.name.start: m for m in start.medications}
    for guess in guesses:
        if known := by_start.get(guess.medication.name.start):
            guess.medication = replace(guess.medication, status=known.status, when=known.when, action=known.action)
    return guesses
