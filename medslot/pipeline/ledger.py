"""What a run remembers, kept in SQLite so that memory stays constant: its progress and its failures."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from medslot.formats.reading import Failure
from medslot.pipeline.storage import TEMPORARY, writing


@dataclass(slots=True)
class Checkpoint:
    """How far a run has come. `digest` covers the ids and texts of the first `notes` notes."""

    identity: dict[str, str] = field(default_factory=dict)
    stamp: str = ""
    digest: str = ""
    notes: int = 0
    failed: int = 0
    found: int = 0
    unplaced: int = 0
    records: int = 0
    size: int = 0


class Ledger:
    """A run's last checkpoint and its failures. With a path it is durable, and locked against a second run."""

    def __init__(self, path: Path | None) -> None:
        self._place = path.parent if path else TEMPORARY
        with writing(self._place):
            self._database = sqlite3.connect(path or "", timeout=0)
            self._database.executescript(
                """PRAGMA page_size = 512; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE;
                CREATE TABLE IF NOT EXISTS checkpoint (key PRIMARY KEY, state);
                CREATE TABLE IF NOT EXISTS failures (failure); COMMIT;"""
            )

    def last(self) -> Checkpoint | None:
        """Return the checkpoint that an interrupted run left."""
        row = self._database.execute("SELECT state FROM checkpoint").fetchone()
        return Checkpoint(**json.loads(row[0])) if row else None

    def has_progress(self) -> bool:
        """Tell whether a later run would find work here that it need not do again."""
        try:
            last = self.last()
        except sqlite3.Error:  # On a full disk; keeping the folder loses nothing.
            return True
        return last is not None and last.notes > last.failed

    def add(self, failures: Iterable[Failure]) -> None:
        """Record failures; the next `save` makes them last."""
        with writing(self._place):
            self._database.executemany("INSERT INTO failures VALUES (?)", ((json.dumps(asdict(f)),) for f in failures))

    def failures(self) -> Iterator[Failure]:
        """Yield the failures in input order."""
        return (Failure(**json.loads(row[0])) for row in self._database.execute("SELECT failure FROM failures"))

    def save(self, checkpoint: Checkpoint) -> None:
        """Store a checkpoint and the failures up to it, both or neither."""
        with writing(self._place):
            self._database.execute("REPLACE INTO checkpoint VALUES (0, ?)", (json.dumps(asdict(checkpoint)),))
            self._database.commit()

    def clear(self) -> None:
        """Forget an earlier run."""
        with writing(self._place):
            self._database.executescript("BEGIN; DELETE FROM checkpoint; DELETE FROM failures; COMMIT;")

    def close(self) -> None:
        self._database.close()
