"""All the rows of a small CSV, TSV or xlsx file that need not have a header."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from medslot.errors import FormatError
from medslot.formats.binary import unzipped
from medslot.formats.decoding import text_lines
from medslot.formats.delimited import Dialect, first_rows, split_rows
from medslot.formats.workbooks import WORKBOOK_SUFFIXES, workbook_sheets


def read_rows(path: Path) -> Iterator[list[str]]:
    """Yield the rows that are not empty, title and header included."""
    with path.open("rb") as raw, unzipped(raw, str(path)) as stream:
        if path.suffix.lower() in WORKBOOK_SUFFIXES:
            yield from (cells for sheet in workbook_sheets(stream, str(path)) for _, cells in sheet)
            return
        lines = text_lines(stream, str(path))
        taken, head = first_rows(lines)
        shapes = Counter((dialect, len(row.cells)) for row, dialect in head if len(row.cells) > 1)
        dialect, width = shapes.most_common(1)[0][0] if shapes else (Dialect(","), 1)
        for row in split_rows(chain(taken, lines), str(path), dialect, width):
            if not row.cells:
                raise FormatError(f"{path}:{row.number}: a quote is not closed or not doubled. Mend that line.")
            yield row.cells
