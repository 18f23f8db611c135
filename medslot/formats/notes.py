"""The notes in files, folders and standard input, as one stream in a fixed order."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Self

from medslot.document import Document
from medslot.errors import FormatError, MedslotError
from medslot.formats.dates import DateColumn, known_order
from medslot.formats.decoding import NOT_UNICODE, decode, has_bad_bytes, known_encoding
from medslot.formats.delimited import read_delimited
from medslot.formats.inputs import InputFile, Inputs
from medslot.formats.limits import MAX_NOTE_BYTES, MAX_NOTE_CHARACTERS, TOO_LONG
from medslot.formats.note_tables import table_notes
from medslot.formats.other_exports import refuse_other_export
from medslot.formats.reading import Failure, Note, ReadOptions, Record, cell_text
from medslot.formats.split_notes import Piece, joined
from medslot.formats.table_rows import READERS, TableReader, file_rows, reader_by_content

_NOTE_SUFFIXES = ("", ".txt", ".rtf", ".html", ".htm")
_TEXT_ENDING = re.compile(r"(?:\.txt)?(?:\.gz)?$", re.IGNORECASE)
_HEAD = 1 << 16


class NoteSource:
    """The notes of some inputs, which can be read more than once. Paths in `exclude` are not looked at in folders."""

    def __init__(self, inputs: Sequence[Path], options: ReadOptions, exclude: Collection[Path] = ()) -> None:
        self._options = replace(
            options,
            encoding=known_encoding(options.encoding),
            date_order=known_order(options.date_order),
            warn=lru_cache(options.warn),  # Several files or passes may give rise to one warning.
        )
        self._quiet = replace(self._options, warn=lambda _: None)
        self._columns = options.columns.wanted()
        self._has_one_file = len(inputs) == 1 and not inputs[0].is_dir()
        self._inputs = Inputs(inputs, exclude, lambda file: self._reader(file, file.head(_HEAD)) is not None)
        for path in inputs:
            if (first := next(self._inputs.files(path), None)) is None:
                raise FormatError(f"{path} holds no notes. Give a folder of text files, or a table of notes.")
            if len(inputs) > 1 and not path.is_dir() and (reader := self._reader(first, first.head(_HEAD))):
                next(file_rows(first, reader, self._columns, self._quiet), None)  # A bad header must not wait.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._inputs.__exit__()

    def __iter__(self) -> Iterator[Note]:
        with self._inputs.watched():
            for note in joined(item for path in self._inputs.paths for item in self._read(path, self._options)):
                fault = isinstance(note, Document) and fault_in(note.text)
                yield Failure(note.id, fault) if fault else note

    def count(self) -> int | None:
        """Count the notes, which reads the tables. Return None if that cannot be done beside the run itself."""
        if self._inputs.has_pipe:
            return None
        with suppress(MedslotError, OSError):  # The run meets the same error and reports it.
            items = (item for path in self._inputs.paths for item in self._read(path, self._quiet, counting=True))
            return sum(1 for _ in joined(map(_without_text, items)))
        return None

    def stamp(self) -> str:
        """Return a digest of the files' names, sizes and times of change."""
        return self._inputs.stamp()

    def _read(self, path: Path, options: ReadOptions, *, counting: bool = False) -> Iterator[Note | Piece]:
        dates = DateColumn(partial(self._dates, path), options.date_order)
        for file, reader, head in self._files(path, options):
            if reader is None:
                yield Document("") if counting else self._text_note(file, head)
                continue
            prefix = "" if self._has_one_file else f"{_note_id(file)}/"
            records = _warning_of_no_id(file_rows(file, reader, self._columns, options), options)
            for number, item in enumerate(table_notes(records, dates, options), start=1):
                yield item if isinstance(item, Piece) or item.id else replace(item, id=f"{prefix}row-{number}")

    def _dates(self, path: Path) -> Iterator[Any]:
        for file, reader, _ in self._files(path, self._quiet):
            records = file_rows(file, reader, self._columns, self._quiet) if reader else ()
            yield from (cell_text(record.cells.get("date")) for record in records if isinstance(record, Record))

    def _files(self, path: Path, options: ReadOptions) -> Iterator[tuple[InputFile, TableReader | None, bytes]]:
        """Yield each file with its table reader, or none if it is one note, and its first bytes."""
        # Tables that lie among text notes are mostly metadata or earlier results.
        skips_tables = (
            options.columns.text is None and path.is_dir() and any(map(self._is_note, self._inputs.files(path)))
        )
        for file in self._inputs.files(path):
            head = file.head(_HEAD)
            if file.is_part and not head.strip() and file.suffix != ".txt":
                continue
            if skips_tables and file.suffix in READERS and not file.is_part:
                options.warn(f"skipped {file.path}, a table among text notes; give it as an input to read it")
            else:
                yield file, self._reader(file, head), head

    def _is_note(self, file: InputFile) -> bool:
        return file.suffix in _NOTE_SUFFIXES and self._reader(file, file.head(_HEAD)) is None

    def _reader(self, file: InputFile, head: bytes) -> TableReader | None:
        reader = READERS.get(file.suffix) or reader_by_content(head, self._columns)
        return reader or (read_delimited if self._has_one_file and self._options.columns.text else None)

    def _text_note(self, file: InputFile, head: bytes) -> Note:
        key = _note_id(file)
        if not (head or file.copy or file.path.is_file()):
            return Failure(key, f"{file.path} is a broken link or not a regular file. Mend or remove it.")
        try:
            content = head
            if len(head) in (0, _HEAD):  # Asking for the most that a note may be would allocate that much each time.
                with file.open() as stream:
                    content = stream.read(MAX_NOTE_BYTES + 1)
            if len(content) > MAX_NOTE_BYTES:
                return Failure(key, TOO_LONG)
            name = str(file.path)
            return Document(key, refuse_other_export(decode(content, name, self._options.encoding), name))
        except FormatError as error:
            return Failure(key, str(error))
        except OSError as error:
            return Failure(key, f"{file.path}: {error.strerror}. Check its rights.")


def fault_in(text: str) -> str | None:
    """Return why a note's text cannot be used, if it cannot."""
    if len(text) > MAX_NOTE_CHARACTERS:
        return TOO_LONG
    return NOT_UNICODE if has_bad_bytes(text) else None


def _warning_of_no_id(records: Iterable[Record | Failure], options: ReadOptions) -> Iterator[Record | Failure]:
    for record in records:
        if isinstance(record, Record) and "id" not in record.cells:
            options.warn("a table has no obvious id column, so its notes are numbered; set --id-column to use one")
        yield record


def _without_text(item: Note | Piece) -> Note | Piece:
    return item._replace(document=replace(item.document, text="")) if isinstance(item, Piece) else item


def _note_id(file: InputFile) -> str:
    return _TEXT_ENDING.sub("", os.fsencode(file.name).decode(errors="backslashreplace"))
