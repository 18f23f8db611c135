"""From a site's notes to drafts of their labels."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar, cast

from rich.console import Console
from rich.progress import track

from medslot.config import config_names
from medslot.document import NAME, Document
from medslot.errors import ConfigError, FormatError
from medslot.formats.jsonl import read_documents, write_documents
from medslot.formats.reading import shown_id
from medslot.models.base import Model
from medslot.models.folder import BUILT_IN, load_model
from medslot.models.records.model import RecordsModel
from medslot.models.registry import create_model
from medslot.models.rules.model import RulesModel
from medslot.semisup.adaptation.drafts import Draft, Guess, can_go_on, guesses_in, merged, network_guesses
from medslot.semisup.adaptation.rows import names_to_seek, rows_of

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
    """Have the teachers, or else the start, label the notes. The rules, told the table's names, are their rival."""
    rules = cast(RulesModel, load_model("rules"))
    rules.lexicon = names_to_seek(row for note in notes for row in rows_of(note) or ())
    rivals = _read(rules, notes, None)
    own = _read(start, notes, state and state / "start")
    taught = [_read(teacher, notes, state and state / f"teacher-{n}") for n, teacher in enumerate(teachers)]
    drafts = []
    for note, others, guesses, *opinions in shown(zip(notes, rivals, own, *taught, strict=True), "Reading", len(notes)):
        if guesses is None or None in opinions:
            continue
        if opinions and can_go_on(start):
            _lend_judgements(guesses, [guess for opinion in opinions for guess in opinion])
        drafts.append(merged(note, opinions or [guesses], others + guesses * bool(opinions)))
    return drafts


def shown(items: Iterable[Item], description: str, total: int) -> Iterable[Item]:
    """Show a progress bar on a terminal."""
    console = Console(stderr=True)
    return track(items, description, total, console=console, transient=True, disable=not console.is_terminal)


def _read(model: Model[Any], notes: Sequence[Document], state: Path | None) -> Iterator[list[Guess] | None]:
    """A slow teacher's answers are stored as they come, so that a resumed run does not ask again.

    None stands for a note that was refused. Ids may repeat, so each is given its place in the batch.
    """
    if can_go_on(model):
        yield from network_guesses(cast(RecordsModel, model), notes)
        return
    for first in range(0, len(notes), _BATCH):
        batch = [Document(f"{n} {note.id}", note.text) for n, note in enumerate(notes[first : first + _BATCH])]
        path = state / f"{first}.jsonl" if state and not isinstance(model, RulesModel) else None
        if path and path.exists():
            predicted = list(read_documents(path))
        else:
            predicted = _predict(model, batch)
            if path:
                write_documents(path, predicted)
        by_id = {document.id: document for document in predicted}
        yield from (guesses_in(by_id[note.id]) if note.id in by_id else None for note in batch)


def _predict(model: Model[Any], notes: Sequence[Document]) -> list[Document]:
    """A note that a language model refuses is left out, and spares the others."""
    try:
        return model.predict(notes)
    except FormatError as error:
        if len(notes) > 1:
            return [predicted for note in notes for predicted in _predict(model, [note])]
        logger.warning("Left out note %s: %s", shown_id(notes[0].id.partition(" ")[2]), error)
        return []


def _lend_judgements(own: Sequence[Guess], taught: Iterable[Guess]) -> None:
    """Where a teacher only marks spans, the network's judgement is better than the baseline's."""
    by_start = {guess.name.start: guess for guess in own}
    for guess in taught:
        if guess.medication.status_score is None and (known := by_start.get(guess.name.start)):
            guess.odds, guess.as_needed = known.odds, known.as_needed
            for key in ("status", "when", "action"):
                setattr(guess.medication, key, getattr(known.medication, key))
