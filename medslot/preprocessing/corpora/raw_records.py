"""Unlabelled records, to be labelled from word lists."""

from collections.abc import Iterator
from pathlib import Path

from medslot.document import Document
from medslot.errors import FormatError
from medslot.formats.columns import Columns
from medslot.formats.notes import NoteSource
from medslot.formats.reading import Failure, ReadOptions


def read_records(path: Path, columns: Columns) -> Iterator[Document]:
    """Yield the notes of a folder or a table. A single text file holds one record a line."""
    with NoteSource([path], ReadOptions(columns, with_dates=False)) as notes:
        for note in notes:
            if isinstance(note, Failure):
                raise FormatError(f"{path}: {note.id}: {note.cause}")
            if path.is_file() and path.suffix.lower() == ".txt" and note.id == path.stem:
                yield from (Document(f"{note.id}#{n}", line) for n, line in enumerate(note.text.splitlines(), start=1))
            else:
                yield note
