"""Inputs that may be notes or the JSONL that `extract` saved, whose records need no model."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

from medslot.document import Document
from medslot.errors import FormatError
from medslot.formats.decoding import NOT_UNICODE, has_bad_bytes, text_lines
from medslot.formats.inputs import InputFile
from medslot.formats.json_rows import read_json
from medslot.formats.jsonl import parse_document
from medslot.formats.notes import NoteSource
from medslot.formats.reading import Failure, Note, ReadOptions
from medslot.formats.split_notes import Piece

_MEDICATIONS = re.compile(r'"medications"\s*:\s*\[\s*\{')
_FIELDS = [field.name for field in fields(Document)]


@dataclass(slots=True)
class SavedNote(Document):
    """A note whose medications, even if it has none, are used as they are."""

    @classmethod
    def of(cls, document: Document) -> "SavedNote":
        return cls(*[getattr(document, name) for name in _FIELDS])


class NotesOrRecords(NoteSource):
    """Like a NoteSource, but a file of documents with medications gives SavedNotes."""

    @property
    def needs_model(self) -> bool:
        return not all(self._saved_files.values())

    @cached_property
    def _saved_files(self) -> dict[Path, list[InputFile]]:
        return {path: self._saved_in(path) for path in self._inputs.paths}

    def _saved_in(self, path: Path) -> list[InputFile]:
        """Return the files behind a path if they are the parts of a saved run. Some parts may hold no medication."""
        files = []
        for file, reader, _ in self._files(path, self._quiet):
            if reader is not read_json:
                return []
            files.append(file)
        return files if any(map(_holds_records, files)) else []

    def _read(self, path: Path, options: ReadOptions, *, counting: bool = False) -> Iterator[Note | Piece]:
        if not (files := self._saved_files[path]):
            yield from super()._read(path, options, counting=counting)
            return
        columns = options.columns
        if columns.text or columns.id or columns.patient or columns.date:
            options.warn(f"{path} holds saved records, which keep their own text, id, patient and date")
        for file in files:
            for number, line in _lines(file):
                yield Document("") if counting else _saved_note(line, f"{file.path}:{number}")


def _lines(file: InputFile) -> Iterator[tuple[int, str]]:
    with file.open() as stream:
        lines = enumerate(text_lines(stream, str(file.path)), start=1)
        yield from ((number, line) for number, line in lines if line.strip())


def _holds_records(file: InputFile) -> bool:
    """Tell records from an export's own list of medications, whose names have no offsets."""
    for _, line in _lines(file):
        if _MEDICATIONS.search(line):
            with suppress(ValueError, LookupError, TypeError, RecursionError):
                return isinstance(json.loads(line)["medications"][0]["name"]["start"], int)
    return False


def _saved_note(line: str, place: str) -> Note:
    if has_bad_bytes(line):
        return Failure(place, NOT_UNICODE)
    try:
        return SavedNote.of(parse_document(line, place, unread=("entities", "relations", "slots")))
    except FormatError as error:
        return Failure(place, str(error).removeprefix(f"{place}: "))
