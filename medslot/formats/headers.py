"""Which of a table's first rows is its header."""

from collections.abc import Sequence

from medslot.formats.columns import Wanted, is_header

HEAD_ROWS = 50


def find_header(rows: Sequence[Sequence[str]], wanted: Wanted) -> tuple[int, bool]:
    """Return the row that opens the table, below any titles, and whether it is a header rather than data.

    The first row that will do is taken, so a table inside a note never is.
    """
    main = wanted.columns[0]
    for index, row in enumerate(rows):
        if main.index(row, 2) is not None or (main.index(row) is not None and wanted.has_key(row)):
            return index, True
        if _is_wide(row) and is_header(row) and wanted.has_key(row, ["id"]):
            return index, True
    if main.given and main.given.isdecimal():
        return 0, False  # A header that is read as data loses nothing; the reverse would lose a row.
    wide = [index for index, row in enumerate(rows) if _is_wide(row)]
    named = next((index for index, row in enumerate(rows) if main.index(row) is not None), None)
    if named is None:
        return next((index for index in wide if is_header(rows[index])), wide[0] if wide else 0), True
    if not wide or wide[0] <= named:
        return min([named, *wide]), True  # A word like "report" below a wide row is a value.
    is_title = is_header(rows[wide[0]]) and (wide[0] == named + 1 or main.index(rows[wide[0]]) is not None)
    return wide[0] if is_title and sum(map(bool, rows[named])) == 1 else named, True


def _is_wide(row: Sequence[str]) -> bool:
    """Tell several cells from a title, or a sentence that was split at its commas."""
    cells = [cell for cell in row if cell.strip()]
    return len(cells) > 1 and not any(cell.startswith(" ") for cell in cells)
