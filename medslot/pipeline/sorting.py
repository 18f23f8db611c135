"""Sort more rows than fit in memory, on DuckDB."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import duckdb

from medslot.errors import OutputError
from medslot.formats.jsonl import json_line

_SETTINGS = {
    "memory_limit": "400MB",
    "threads": 1,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}
_FETCHED = 1_000
_TYPES = {str: "VARCHAR", int: "BIGINT"}


@contextmanager
def sorted_rows(rows: Iterable[Sequence[Any]], columns: dict[str, type], by: str) -> Iterator[Iterator[Any]]:
    """Yield the rows in the order of an SQL clause. They wait in a folder that only the user can read.

    The last column is a text of any length, or None. DuckDB runs out of memory merging long rows, so it gets only
    where that text lies in a file, and `by` can only ask whether it is null.
    """
    *keys, text = columns
    with TemporaryDirectory(prefix="medslot-") as folder, Path(folder, "texts").open("w+b") as texts:
        types = {**{key: _TYPES[columns[key]] for key in keys}, text: _TYPES[int], "size": _TYPES[int]}
        # As Parquet, they would need pyarrow, which loads pandas: a third of the command's memory.
        with (path := Path(folder, "keys.jsonl")).open("w", encoding="utf-8") as lines:
            lines.writelines(json_line(dict(zip(types, row, strict=True))) for row in _shelved(rows, texts))
        try:
            with duckdb.connect(config={**_SETTINGS, "temp_directory": str(Path(folder, "spill"))}) as database:
                database.execute("SET enable_progress_bar = false")
                source = f"read_json(?, columns = {types}, format = 'newline_delimited', hive_partitioning = false)"
                database.execute(f"FROM {source} ORDER BY {by}", [str(path)])
                yield _with_texts(chain.from_iterable(iter(lambda: database.fetchmany(_FETCHED), [])), texts)
        except (duckdb.IOException, duckdb.OutOfMemoryException):
            raise OutputError(
                f"Cannot sort the notes in {Path(folder).parent}. Free some disk space, or set TMPDIR to a larger disk."
            ) from None


def _shelved(rows: Iterable[Sequence[Any]], texts: IO[bytes]) -> Iterator[tuple[Any, ...]]:
    for *keys, text in rows:
        yield (*keys, None, None) if text is None else (*keys, texts.tell(), texts.write(text.encode()))


def _with_texts(rows: Iterable[Sequence[Any]], texts: IO[bytes]) -> Iterator[tuple[Any, ...]]:
    for *keys, start, size in rows:
        texts.seek(start or 0)
        yield *keys, None if start is None else texts.read(size).decode()
