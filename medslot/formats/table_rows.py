"""The rows of any table that has a header: CSV and dumps, xlsx, Parquet, JSON Lines, FHIR and HL7."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import IO

from medslot.errors import FormatError
from medslot.formats.columns import Column, Wanted
from medslot.formats.delimited import DECORATION, SEPARATORS, read_delimited
from medslot.formats.hl7_rows import OPENING, read_hl7
from medslot.formats.inputs import InputFile, Inputs
from medslot.formats.json_rows import read_json
from medslot.formats.parquet_rows import read_parquet
from medslot.formats.reading import Failure, ReadOptions, Record
from medslot.formats.workbooks import WORKBOOK_SUFFIXES, read_workbook

TableReader = Callable[[IO[bytes], str, Wanted, ReadOptions], Iterator[Record | Failure]]

READERS: dict[str, TableReader] = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".psv"), read_delimited),
    **dict.fromkeys(WORKBOOK_SUFFIXES, read_workbook),
    **dict.fromkeys((".parquet", ".pq"), read_parquet),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), read_json),
}
HEAD_BYTES = 4096

_TITLE_LINES = 6
_SEPARATOR = re.compile(f"[{SEPARATORS}]")
_MAY_BE_HEADER = re.compile(r"(?i:id|mrn|patient|key|number)\b")
_OF_A_DRUG_LIST = re.compile(r"\b(?:drug|medication|medicine|dose|dosage)\b", re.IGNORECASE)
_NOTE_ID = re.compile(r'\b(?:note|doc|document|report|event)[ _]?id"?\s*(?:[\t|;,]|$)', re.IGNORECASE)
_IDS = re.compile(r"([A-Za-z]{0,4}[-_]?)(?:\d{5,}|\d+[\t|](?:[A-Za-z]{1,4}[-_]?\d+|\d{4,}))[\t|]")


def read_table(path: Path, columns: Sequence[Column], options: ReadOptions) -> Iterator[Record | Failure]:
    """Yield the rows of a table, a folder of its parts, or `-`. The first of `columns` must be there."""
    with Inputs([path]) as inputs, inputs.watched():
        for file in inputs.files(path):
            yield from file_rows(file, table_reader(file, columns), columns, options)


def table_reader(file: InputFile, columns: Sequence[Column]) -> TableReader:
    """Return the reader of a file that is known to be a table."""
    return READERS.get(file.suffix) or reader_by_content(file.head(HEAD_BYTES), columns) or read_delimited


def file_rows(
    file: InputFile, reader: TableReader, columns: Sequence[Column], options: ReadOptions
) -> Iterator[Record | Failure]:
    """Yield the rows of one file."""
    try:
        with file.open() as stream:
            yield from reader(stream, str(file.path), Wanted(tuple(columns), file.partition), options)
    except MemoryError:
        raise FormatError(f"{file.path} does not fit in memory. Save it as CSV, or in smaller files.") from None


def reader_by_content(head: bytes, columns: Sequence[Column]) -> TableReader | None:
    """Know a table that comes through a pipe or is named like a note, as a dump or Excel's "Unicode text" is."""
    if head.startswith(b"PAR1\x15"):
        return read_parquet
    # Only ASCII matters here, and dropping the rest leaves that readable in any of the encodings.
    text = head[:HEAD_BYTES].replace(b"\0", b"").decode("ascii", errors="ignore").lstrip()
    if re.match(r'(?:\[\s*)?\{\s*"', text):
        return read_json
    if OPENING.match(text):
        return read_hl7
    lines = list(islice(filter(str.strip, text.splitlines()), _TITLE_LINES))
    wanted = Wanted(tuple(columns))
    is_table = _are_rows(lines) or any(
        _is_header_line(line, wanted, is_first=not number) and not _is_sentence(line, lines[number + 1 :])
        for number, line in enumerate(lines)
    )
    return read_delimited if is_table else None


def _are_rows(lines: list[str]) -> bool:
    """Tell whether all lines, but for a header, open with a long id or two short ones, with the same letters."""
    first = "".join(lines[:1])
    has_header = re.search(r"[\t|]", first) and not (_IDS.match(first) or _OF_A_DRUG_LIST.search(first))
    rows = [_IDS.match(line) for line in (lines[1:] if has_header else lines)]
    return len(rows) > 1 and all(rows) and len({row[1] for row in rows if row}) == 1


def _is_sentence(line: str, below: list[str]) -> bool:
    """Tell "Call, text, patient" from a header by the line below it, which has other cells."""
    row = next((row for row in below if not DECORATION.fullmatch(row)), line)
    is_spaced = all(mark in (", ", "; ") for mark in re.findall(f"[{SEPARATORS}] ?", line))
    return is_spaced and '"' not in row and len(_SEPARATOR.findall(row)) < len(_SEPARATOR.findall(line))


def _is_header_line(line: str, wanted: Wanted, *, is_first: bool) -> bool:
    """Tell the header of an export from a note's own table, which may have columns such as ID and Notes too."""
    main = wanted.columns[0]
    if len(names := _SEPARATOR.split(line.replace('"', ""))) < 2 or sum(len(name.split()) > 5 for name in names):
        return False
    if main.index(names, 2) is not None:
        is_a_word = main.given is None and "text" in [name.strip().lower() for name in names]
        return wanted.has_key(names) or (is_first and not is_a_word)
    if not (is_first and _MAY_BE_HEADER.search(line)) or _OF_A_DRUG_LIST.search(line):
        return False
    return bool(_NOTE_ID.search(line) and ":" not in line) or (main.index(names) is not None and wanted.has_key(names))
