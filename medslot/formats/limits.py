"""How much a note or a file may hold. Each limit is far above what hospitals export."""

from typing import Any

from medslot.errors import FormatError

MAX_NOTE_CHARACTERS = 5_000_000
MAX_NOTE_BYTES = 4 * MAX_NOTE_CHARACTERS
TOO_LONG = f"over the limit of {MAX_NOTE_CHARACTERS:,} characters (5 MB) a note. Split it into several notes."

MAX_CELL = 1 << 26
"""Of a cell, a line or a JSON value. An oversized note below this fails alone; an unclosed quote stops here."""

MAX_EMPTY_ROWS = 2_000_000
"""Twice the rows of an Excel sheet, all of which it may write out."""
TOO_EMPTY = (
    f"is over the limit of {MAX_EMPTY_ROWS:,} empty rows, or 256 MB of them. Export only the rows that hold something."
)
_MAX_FILLER = 4 * MAX_CELL
_FILLER_A_ROW = 1 << 16
"""A fixed-width export may pad an empty line, beside each row, to the width of its text column."""

MAX_META_DEPTH = 50
_MAX_PACKING = 500


def is_overpacked(unpacked: int, packed: int) -> bool:
    """Tell compressed content that would fill the memory from a small file. Notes pack to a tenth or so."""
    return unpacked > max(4 * MAX_CELL, _MAX_PACKING * packed)


class Filler:
    """Counts the rows of a file that hold nothing, and refuses a file that has little else."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._rows = self._characters = 0

    def add(self, characters: int, rows_read: int) -> None:
        """Count one such row, of `rows_read` so far."""
        self._rows += 1
        self._characters += characters
        kept = rows_read - self._rows
        if self._rows > MAX_EMPTY_ROWS + 10 * kept or self._characters > _MAX_FILLER + _FILLER_A_ROW * kept:
            raise FormatError(f"{self._name} {TOO_EMPTY}")


def is_too_deep(meta: Any) -> bool:
    """Tell whether JSON is nested too deeply to be sent to a worker and written."""
    level = [meta]
    for _ in range(MAX_META_DEPTH + 1):
        if not (level := [value for value in level if isinstance(value, dict | list)]):
            return False
        level = [item for value in level for item in (value.values() if isinstance(value, dict) else value)]
    return True
