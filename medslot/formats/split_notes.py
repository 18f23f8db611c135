"""Notes that are stored as numbered rows, as Epic and Cerner store them, put together again."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, groupby
from typing import NamedTuple

from medslot.document import Document
from medslot.errors import OutputError
from medslot.formats.limits import MAX_NOTE_CHARACTERS, TOO_LONG
from medslot.formats.reading import Failure, Note

_LONGER_THAN_A_LINE = 1000
_SHORTEST_WIDTH = 16
_COLUMN_WIDTHS = frozenset({254, 255, 256, 512, 1024, 2048, 4096, 8192, 32_767, *range(200, 32_001, 50)})

StoredPiece = tuple[float | None, str, bytes]
"""Its line number, its place and meta as JSON, and its text."""


class Piece(NamedTuple):
    """One row of a note. `place` is where it was read."""

    document: Document
    line: float | None
    version: str
    place: str


def joined(items: Iterable[Note | Piece]) -> Iterator[Note]:
    """Pass on whole notes, and at the end yield the others, in the order of their first rows.

    A query without ORDER BY leaves a note's rows anywhere in a table, so they wait in a temporary file with no name.
    """
    remaining = iter(items)
    for item in remaining:
        if isinstance(item, Piece):
            try:
                with closing(sqlite3.connect("")) as store:
                    yield from _stored(chain([item], remaining), store)
                    yield from _notes(store)
            except sqlite3.OperationalError:
                raise OutputError(
                    "No room for the rows of split notes. Set TMPDIR to a folder on a larger disk."
                ) from None
        else:
            yield item


def _stored(items: Iterable[Note | Piece], store: sqlite3.Connection) -> Iterator[Note]:
    store.executescript(
        """CREATE TABLE notes (key UNIQUE, last_line);
        CREATE TABLE pieces (note, line, size, details, text); CREATE INDEX places ON pieces (note, line, size);"""
    )
    key: list[str | None] = [""]
    for item in items:
        if not isinstance(item, Piece):
            yield item
            continue
        document = item.document
        own = [document.id, item.version, document.patient, document.date]
        # A report may give the id, patient and date on a note's first row only.
        is_below = len(key) > 1 and all(new in (old, "", None) for new, old in zip(own, key, strict=True))
        key = key if is_below and (document.id or (item.line or 0) > 1) else own
        if not key[0]:
            yield Failure(item.place, "the row has a line number, and no id to say of which note. Fill in its id.")
            continue
        (note,) = store.execute(
            "INSERT INTO notes VALUES (?, ?) ON CONFLICT DO UPDATE SET last_line = max(last_line, excluded.last_line) "
            "RETURNING rowid",
            (json.dumps(key), item.line),
        ).fetchone()
        details, text = json.dumps([item.place, document.meta]), document.text.encode(errors="surrogatepass")
        store.execute("INSERT INTO pieces VALUES (?, ?, ?, ?, ?)", (note, item.line, len(document.text), details, text))


def _notes(store: sqlite3.Connection) -> Iterator[Note]:
    width = _column_width(store)
    rows = store.execute(
        "SELECT key, line, details, text FROM pieces INDEXED BY places CROSS JOIN notes ON notes.rowid = note "
        "ORDER BY note, line"
    )
    for key, pieces in groupby(rows, lambda row: row[0]):
        yield from _versions(json.loads(key), (row[1:] for row in pieces), width)


def _versions(key: list[str], pieces: Iterable[StoredPiece], width: int | None) -> Iterator[Note]:
    """Rows with no line number, which sort first, are whole notes, unless they belong among numbered ones."""
    unnumbered: list[StoredPiece] = []
    for is_numbered, group in groupby(pieces, lambda piece: piece[0] is not None):
        if not is_numbered:
            unnumbered = list(group)
        elif any(text.strip() for _, _, text in unnumbered):
            place = json.loads(unnumbered[0][1])[0]
            yield Failure(place, "the row has no line number, so its note cannot be put together. Fill it in.")
            return
        else:
            yield _note(key, group, width)
            return
    yield from (_note(key, [piece], width) for piece in unnumbered)


def _note(key: list[str], pieces: Iterable[StoredPiece], width: int | None) -> Note:
    document = Document(key[0], patient=key[2], date=key[3])
    texts: list[str] = []
    last_line, size = None, 0
    for line, details, content in pieces:
        text, (place, meta) = content.decode(errors="surrogatepass"), json.loads(details)
        if texts and line == last_line:  # A join can repeat a row.
            if text != texts[-1]:
                remedy = "Set --id-column to a column that tells the notes apart."
                return Failure(place, f"another row has the same id and line number, and other text. {remedy}")
            continue
        if (size := size + len(text)) > MAX_NOTE_CHARACTERS:
            return Failure(place, TOO_LONG)
        texts += [_between(texts[-1], text, width), text] if texts else [text]
        document.meta, last_line = document.meta or meta, line
    document.text = "".join(texts)
    return document


def _column_width(store: sqlite3.Connection) -> int | None:
    """Return the length at which the notes were cut, even inside a word, if they were."""
    (longest,) = store.execute("SELECT max(size) FROM pieces").fetchone()
    followed, full = store.execute(
        "SELECT count(*), total(size = ?) FROM pieces JOIN notes ON notes.rowid = note WHERE line < last_line",
        (longest,),
    ).fetchone()
    is_usual = longest in _COLUMN_WIDTHS and full >= followed / 2
    return longest if is_usual or (full >= max(2, 0.75 * followed) and longest >= _SHORTEST_WIDTH) else None


def _between(before: str, after: str, width: int | None) -> str:
    """A row is a line of its note, unless it ends because its column was full."""
    if before.endswith(("\n", "\r")) or after.startswith(("\n", "\r")):
        return ""
    if len(before) == width and not (before.endswith("  ") and len(after) == width < _LONGER_THAN_A_LINE):
        return ""
    if len(before) < (_LONGER_THAN_A_LINE if width is None else min(width - 2, _LONGER_THAN_A_LINE)):
        return "\n"
    if len(before) == width:  # A line that was padded to the column's width.
        return "\n"
    is_cut_in_bytes = not before.isascii() and len(before.encode(errors="surrogatepass")) in _COLUMN_WIDTHS
    return "" if is_cut_in_bytes or before[-1].isspace() or after[:1].isspace() else " "
