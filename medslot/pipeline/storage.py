"""SQLite's errors, as ones that a user can act on."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from medslot.errors import OutputError

TEMPORARY = "the folder for temporary files"


@contextmanager
def writing(place: Path | str) -> Iterator[None]:
    """Report a database in `place` that is locked, full or damaged."""
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise OutputError(f"Another run is using {place}. Wait for it, or choose another --out.") from None
        raise OutputError(f"Cannot write in {place} ({error}). Check its rights and free disk space.") from None
    except sqlite3.DatabaseError:
        raise OutputError(f"{place} is damaged. Delete it to start again.") from None
