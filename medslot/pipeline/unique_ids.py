"""Keep notes that share an id apart. The ids seen are kept in SQLite, so that memory stays constant."""

import logging
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import TypeVar

from medslot.formats.reading import Note, shown_id
from medslot.pipeline.storage import TEMPORARY, writing

logger = logging.getLogger(__name__)

NoteT = TypeVar("NoteT", bound=Note)

_DUPLICATES_SHOWN = 20


def with_unique_ids(notes: Iterable[NoteT]) -> Iterator[NoteT]:
    """Report each id that repeats, and keep its note apart as `id#2`, `id#3` and so on."""
    duplicates = shown = 0
    with writing(TEMPORARY), closing(sqlite3.connect("")) as seen:
        seen.execute("CREATE TABLE ids (id PRIMARY KEY, uses) WITHOUT ROWID")
        for note in notes:
            key = note.id
            while (uses := _count_use(seen, key)) > 1:
                key = f"{key}#{uses}"
            if key != note.id:
                duplicates += 1
                if duplicates <= _DUPLICATES_SHOWN and shown_id(note.id):
                    shown += 1
                    logger.warning("duplicate id %r: this note is written as %r", note.id, key)
            yield note if key == note.id else replace(note, id=key)
    if duplicates > shown:
        logger.warning("%d notes had duplicate ids. If a column tells them apart, set --id-column.", duplicates)


def _count_use(seen: sqlite3.Connection, note_id: str) -> int:
    key = note_id.encode(errors="surrogatepass")
    (uses,) = seen.execute("SELECT uses FROM ids WHERE id = ?", (key,)).fetchone() or (0,)
    seen.execute("REPLACE INTO ids VALUES (?, ?)", (key, uses + 1))
    return uses + 1
