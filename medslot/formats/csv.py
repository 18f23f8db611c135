"""CSV rows in which a note's words can never run as a spreadsheet formula."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
# The writer quotes a cell that holds any character of its line end. Semicolons and tabs need that too: a spreadsheet
# that splits at them could otherwise start a cell inside a note.
_QUOTED = ";\t\r\n"


def format_row(values: Iterable[Any]) -> str:
    """Return one row with its line end. Text that opens like a formula gets an apostrophe in front."""
    row = io.StringIO()
    csv.writer(row, lineterminator=_QUOTED).writerow([None if value is None else _cell(value) for value in values])
    return row.getvalue().removesuffix(_QUOTED) + "\n"


def _cell(value: Any) -> str:
    if not isinstance(value, str):
        return str(value).removesuffix(".0")
    return f"'{value}" if _FORMULA.match(value) else value
