"""The rows of a table as notes, each with its patient, its date and the columns to keep."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from medslot.document import Document
from medslot.errors import FormatError
from medslot.formats.dates import DateColumn
from medslot.formats.decoding import decode
from medslot.formats.limits import MAX_META_DEPTH, is_too_deep
from medslot.formats.reading import CorpusDocument, Failure, Note, ReadOptions, Record, cell_text, shown_id
from medslot.formats.split_notes import Piece

_NULL = frozenset({"", "null", "\\n", "na", "n/a", "#n/a", "<na>", "nan", "nat", "none", "(null)", "<null>"})
_LINE_NUMBER = re.compile(r"\d{1,9}(?:\.\d+)?(?:[eE]\+?\d\d?)?")
# How a CSV file keeps leading zeros from Excel, and how pandas writes whole numbers in a column with gaps.
_WRAPPED = re.compile(r'="(.*)"|(\d+)\.0+')
# What SQL Server, Excel and Epic store for "no date".
_NO_DATE = frozenset({"0001-01-01", "1753-01-01", "1840-12-31", "1899-12-30", "1900-01-01", "9999-12-31"})
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")


def table_notes(records: Iterable[Record | Failure], dates: DateColumn, options: ReadOptions) -> Iterator[Note | Piece]:
    """Yield a note, or a piece of one, for each row. A note with no id has an empty one."""
    lost: dict[str, list[Any]] = {}
    is_below_a_note = False
    for record in records:
        if isinstance(record, Failure):
            yield record
            continue
        place, cells = record
        note = _note(record, options)
        if isinstance(note, Failure):
            yield note
            continue
        if patient := present(cells.get("patient")):
            if _ROUNDED.fullmatch(patient):  # It stands for many patients.
                lost.setdefault("no patient, because a spreadsheet rounded the number", [place, 0])[1] += 1
            else:
                note.patient = unwrapped(patient)
        if options.with_dates and (date := present(cells.get("date"))):
            note.date = dates.read(date, place)
            if note.date is None or note.date in _NO_DATE:
                note.date = None
                lost.setdefault("no date, because the cell is not a whole date", [place, 0])[1] += 1
        line = present(cells.get("line")) or ""
        number = float(line) if _LINE_NUMBER.fullmatch(line) else None
        if "line" in cells and "id" in cells and (note.id or number is not None):
            note.text = "" if note.text in ("NULL", "\\N") else note.text
            yield Piece(note, number, present(cells.get("version")) or "", place)
        elif is_below_a_note and note.text.strip() and not (note.id or patient or present(cells.get("date"))):
            yield Failure(place, "the row has only text, so it may belong to the note above. Fill in its id.")
        else:
            is_below_a_note = bool(note.id and patient)
            yield note
    for cause, (place, count) in lost.items():
        options.warn(f"{count:,} {'row has' if count == 1 else 'rows have'} {cause}; the first is {place}")


def _note(record: Record, options: ReadOptions) -> Note:
    place, cells = record
    key, text, meta = cell_text(cells.get("id")).strip(), cells["text"], cells.get("meta")
    try:
        if isinstance(text, list | dict):
            raise FormatError(f"the text in {place} is a {type(text).__name__}. Make it one string.")
        if text == "#NAME?":
            raise FormatError(f"Excel took the text in {place} for a formula and lost it. Export it again.")
        if is_too_deep(meta):
            raise FormatError(f"the meta in {place} is nested over the limit of {MAX_META_DEPTH} deep. Flatten it.")
        text = decode(text, place, options.encoding) if isinstance(text, bytes) else cell_text(text)
    except FormatError as error:
        return Failure(shown_id(key) or place, str(error))
    note = (CorpusDocument if cells.get("labelled") else Document)(key, text)
    if isinstance(meta, dict):  # An earlier run's count of unplaced values is not this run's.
        note.meta = {name: value for name, value in meta.items() if name != "unplaced"}
    for name in options.columns.keep:
        note.meta[name] = cell_text(cells.get(f"keep {name}")) or None
    return note


def unwrapped(key: str) -> str:
    """Return an id without what Excel or pandas put around it."""
    return _WRAPPED.sub(r"\1\2", key) if _WRAPPED.fullmatch(key) else key


def present(value: Any) -> str | None:
    """Return a cell as text, or None if it holds one of the usual words for nothing."""
    text = cell_text(value).strip()
    return None if text.lower() in _NULL else text
