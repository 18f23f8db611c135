"""The rows of an xlsx file, read one at a time."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain, islice
from typing import IO, Any
from zipfile import ZipFile

from medslot.errors import FormatError
from medslot.formats.columns import Wanted, is_header
from medslot.formats.headers import HEAD_ROWS, find_header
from medslot.formats.limits import MAX_EMPTY_ROWS, MAX_NOTE_BYTES, TOO_EMPTY, TOO_LONG, is_overpacked
from medslot.formats.reading import Failure, ReadOptions, Record, cell_text

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")

_EXCEL_CELL = 32_767
_BLOCK = 1 << 20

SheetRows = Iterator[tuple[int, list[str]]]


def read_workbook(stream: IO[bytes], name: str, wanted: Wanted, options: ReadOptions) -> Iterator[Record | Failure]:
    """Yield the rows of every sheet that has the columns. Sheets go by number, since a title may name a patient."""
    refusals: list[str] = []
    width = 0
    for number, rows in enumerate(workbook_sheets(stream, name), start=1):
        sheet = f"{name}, sheet {number}"
        if not (head := list(islice(rows, HEAD_ROWS))):
            continue
        index, has_header = find_header([cells for _, cells in head], wanted)
        names = head[index][1] if has_header else [""] * max(len(cells) for _, cells in head)
        below = head[index + has_header :]
        try:
            selection = wanted.select(names, sheet, [cells for _, cells in below])
        except FormatError as error:
            if len(head[0][1]) == width and not is_header(head[0][1]):  # A report that ran over to a new sheet.
                yield Failure(sheet, "its rows have no header, so they were not read. Copy the header there.")
            else:
                refusals.append(str(error))
            continue
        width = len(names)
        for row, cells in chain(below, rows):
            if _EXCEL_CELL in map(len, cells):
                options.warn(f"{sheet}, row {row}: a cell is as long as Excel allows, so Excel may have cut it")
            if cells != names:
                yield Record(f"{sheet}, row {row}", selection.cells(cells))
    if not width:
        raise FormatError(" ".join(refusals) or f"{name} is empty. It needs a header row.")
    for refusal in refusals:
        options.warn(f"skipped {refusal}")


def workbook_sheets(stream: IO[bytes], name: str) -> Iterator[SheetRows]:
    """Yield the numbered rows of each sheet, less the empty ones."""
    from openpyxl import load_workbook

    warnings.filterwarnings("ignore", module="openpyxl")  # They are about styles, or quote a cell.
    with _reading(name):
        _refuse_oversized(stream, name)
        workbook = load_workbook(stream, read_only=True, data_only=True)
    with closing(workbook):
        yield from (_sheet_rows(sheet, name) for sheet in workbook.worksheets)


def _refuse_oversized(stream: IO[bytes], name: str) -> None:
    """The XML parser holds a cell whole, so look for one that is too long before it does."""
    with ZipFile(stream) as archive:
        for part in archive.infolist():
            if part.file_size <= MAX_NOTE_BYTES or not part.filename.endswith((".xml", ".rels")):
                continue
            with archive.open(part) as content:
                run = 0
                while block := content.read(_BLOCK):
                    run = 0 if b"<" in block else run + len(block)
                    if run > MAX_NOTE_BYTES:
                        raise FormatError(f"{name} has a cell that is {TOO_LONG}")
                    if is_overpacked(content.tell(), part.compress_size):
                        raise FormatError(f"{name} unpacks to over the limit of 500 times its size. Save it as CSV.")


def _sheet_rows(sheet: Any, name: str) -> SheetRows:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Many programs write a wrong size, which would cut the sheet short.
    empty = 0
    with _reading(name):
        for number, row in enumerate(sheet.iter_rows(), start=1):
            cells = [unescape(cell_text(cell.value)).zfill(_shown_digits(cell)) for cell in row]
            if any(map(str.strip, cells)):
                yield number, cells
            elif (empty := empty + 1) > MAX_EMPTY_ROWS:
                raise FormatError(f"{name} {TOO_EMPTY}")


def _shown_digits(cell: Any) -> int:
    """Excel keeps the leading zeros of a numeric id in its format, such as 00000."""
    return len(cell.number_format) if isinstance(cell.value, int) and re.fullmatch("0+", cell.number_format) else 0


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except FormatError:
        raise
    except Exception:  # openpyxl lets through whatever a damaged part raises, and that may quote a cell.
        raise FormatError(
            f"{name} is damaged, password-protected or not an xlsx workbook. Save it again as .xlsx."
        ) from None
