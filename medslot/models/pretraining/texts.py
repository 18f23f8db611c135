"""The text that a language model may learn from."""

from pathlib import Path
from typing import NamedTuple

from medslot.errors import FormatError
from medslot.formats.notes import NoteSource
from medslot.formats.reading import Failure, ReadOptions
from medslot.models.data import TrainingData, read_training_data
from medslot.preprocessing.corpora.corpus import DATA_FILES


class Texts(NamedTuple):
    train: list[str]
    dev: list[str]


def texts_of(data: TrainingData) -> list[str]:
    """Return each text once, but for those of dev."""
    documents = data.train + data.unpaired_text + data.pairs + data.background_text
    return _distinct([document.text for document in documents])


def read_texts(path: Path) -> Texts:
    """Read a data folder, never its test file, or else notes in any form that `extract` takes."""
    if any((path / f"{name}.jsonl").exists() for name in DATA_FILES):
        data = read_training_data(path)
        texts = Texts(texts_of(data), _distinct([document.text for document in data.dev]))
    else:
        texts = Texts(_distinct(_note_texts(path)), [])
    if not texts.train:
        raise FormatError(f"{path} holds no text to learn from. Give notes, or a folder with unpaired_text.jsonl.")
    return texts


def _note_texts(path: Path) -> list[str]:
    texts = []
    with NoteSource([path], ReadOptions(with_dates=False)) as notes:
        for note in notes:
            if isinstance(note, Failure):
                raise FormatError(f"{path}: note {note.id} cannot be read: {note.cause}")
            texts.append(note.text)
    return texts


def _distinct(texts: list[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text.strip()]
