"""Tell the rows of a CSV file from the pieces that a separator or line break makes of a note without quotes."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_REMEDY = "Export it with quotes around the notes."
_WORD = re.compile(r"[^\W\d_]{5,}:?")


class Row(NamedTuple):
    """A row that is not empty, by its first and last line. If its quotes are broken, it has no cells."""

    number: int
    last: int
    cells: list[str]
    is_quoted: bool = False


class RowShape:
    """What the rows of one table look like."""

    def __init__(self, width: int, positions: dict[str, int], text_role: str) -> None:
        self._width, self._text = width, positions.get(text_role, 0)
        self._key = positions.get("id", positions.get("patient", positions.get("date")))
        self._least = max(self._text, self._key or 0) + 1

    def checked(self, rows: Iterable[Row]) -> Iterator[tuple[Row, str | None]]:
        """Yield each row with its fault. The pieces of one note, its first among them, are one row that fails."""
        held: Row | None = None
        broken_at, last_key = 0, ""
        for row in rows:
            if held and self._continues(row, held, last_key, is_broken=bool(broken_at)):
                held, broken_at = row._replace(number=held.number), broken_at or row.number
                continue
            if held:
                yield held, self._fault(held, broken_at)
            held, broken_at = row, 0
            if len(row.cells) >= self._least:
                last_key = self._key_of(row)
        if held:
            yield held, self._fault(held, broken_at)

    def _continues(self, row: Row, held: Row, last_key: str, *, is_broken: bool) -> bool:
        if not row.cells or not held.cells or (held.is_quoted and not is_broken):
            return False
        if self._text == 0:  # The note's last piece has the row's other cells.
            return len(held.cells) < self._least
        is_short = len(held.cells) < self._width
        key = self._key_of(row)
        if last_key and not key and not is_short and held.cells[self._text].endswith("+"):  # As psql marks a break.
            return True
        if not (is_broken or is_short or self._text == self._width - 1):
            return False
        if len(row.cells) < self._least:
            return not key or _pattern(key) != _pattern(last_key)
        if row.is_quoted or not last_key or _pattern(key) == _pattern(last_key):
            return False
        if len(key) == len(last_key) and " " not in key:  # Hashes and UUIDs share only their length.
            return False
        # A line of a note can have as many cells as a row. Then its id is words, or its comma is that of a sentence.
        is_words = (" " in key or _WORD.fullmatch(key)) and " " not in last_key and any(map(str.isdigit, last_key))
        completes = is_short and len(row.cells) == self._width - self._text and not any(map(str.isdigit, key))
        return bool(is_words) or completes or row.cells[1].startswith(" ") or self._is_unlike(row, held)

    def _is_unlike(self, row: Row, held: Row) -> bool:
        """Tell whether each cell around the note, of two or more, has another form than in the row before."""
        pairs = [pair for at, pair in enumerate(zip(row.cells, held.cells, strict=False)) if at != self._text]
        is_named = self._key_of(row).isalpha() and any(map(str.isdigit, self._key_of(held)))
        return is_named and len(pairs) > 1 and all(_pattern(new) != _pattern(old) for new, old in pairs)

    def _fault(self, row: Row, broken_at: int) -> str | None:
        lost = f", so lines {row.number} to {row.last} were not read" if row.last > row.number else ""
        if broken_at:
            return f"line {broken_at} follows a line break that is not in quotes{lost}. {_REMEDY}"
        if not row.cells:
            return f"a quote is not closed, or one inside a cell is not doubled{lost}. Mend that row."
        if len(row.cells) < self._least or any(map(str.strip, row.cells[self._width :])):
            return f"the row has {len(row.cells)} cells and the header {self._width}. {_REMEDY}"
        return None

    def _key_of(self, row: Row) -> str:
        return row.cells[self._key].strip() if self._key is not None and self._key < len(row.cells) else ""


def _pattern(key: str) -> str:
    return re.sub(r"\d+", "0", key)
