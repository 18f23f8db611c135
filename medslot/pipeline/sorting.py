"""Sort more rows than fit in memory, on DuckDB."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from medslot.errors import OutputError
from medslot.formats.parquet import write_parquet

_SETTINGS = {
    "memory_limit": "400MB",
    "threads": 1,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}
_FETCHED = 1_000


@contextmanager
def sorted_rows(rows: Iterable[Sequence[Any]], columns: dict[str, type], by: str) -> Iterator[Iterator[Any]]:
    """Yield the rows in the order of an SQL clause. They wait in a folder that only the user can read."""
    with TemporaryDirectory(prefix="medslot-") as folder:
        path = Path(folder, "rows.parquet")
        write_parquet(path, rows, columns)
        try:
            with duckdb.connect(config={**_SETTINGS, "temp_directory": str(Path(folder, "spill"))}) as database:
                database.execute("SET enable_progress_bar = false")
                database.execute(f"FROM read_parquet(?, hive_partitioning = false) ORDER BY {by}", [str(path)])
                yield chain.from_iterable(iter(lambda: database.fetchmany(_FETCHED), []))
        except (duckdb.IOException, duckdb.OutOfMemoryException):
            raise OutputError(
                f"Cannot sort the notes in {Path(folder).parent}. Free some disk space, or set TMPDIR to a larger disk."
            ) from None
