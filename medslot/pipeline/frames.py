"""Frames of notes in, and of rows out: pandas, Polars, Arrow and DuckDB."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import pyarrow as pa

from medslot.document import Document
from medslot.errors import ConfigError, FormatError
from medslot.formats.columns import Column, Wanted
from medslot.formats.dates import DateColumn
from medslot.formats.note_tables import table_notes
from medslot.formats.parquet import arrow_schema, to_batch
from medslot.formats.reading import Note, ReadOptions, Record, cell_text
from medslot.formats.rows import Layout, Row
from medslot.formats.split_notes import joined

FRAME = "The DataFrame"

_DTYPES = {str: "str", int: "Int64", float: "float64", bool: "boolean"}
_SAMPLE_ROWS = 10


def frame_notes(frame: Any, options: ReadOptions) -> Iterator[Note]:
    """Yield a frame's notes, found as a file's are. Without an id column, the index or the position gives the ids."""
    is_pandas = _library(frame) == "pandas"
    names, length, column = _columns(frame)

    with python_arguments():
        sample = list(zip(*(islice(column(at), _SAMPLE_ROWS) for at in range(len(names))), strict=True))
        positions = Wanted(options.columns.wanted()).select(names, FRAME, sample).positions
        cells = {role: column(at) for role, at in positions.items()}
        if "id" not in cells:
            cells["id"] = _pandas_cells(frame.index) if is_pandas else iter(range(length))
            if not is_pandas or frame.index.is_unique:  # Its rows are whole notes, whatever their line numbers.
                cells.pop("line", None)
        dates = DateColumn(lambda: map(cell_text, column(positions["date"])), options.date_order)
        yield from joined(table_notes(_records(cells), dates, options))


def frame_rows(frame: Any, columns: Sequence[Column]) -> Callable[[], Iterator[Record]]:
    """Return a function that yields a frame's rows, with the cells of some columns."""
    names, _, column = _columns(frame)
    positions = Wanted(tuple(columns)).select(names, FRAME).positions
    return lambda: _records({role: column(at) for role, at in positions.items()})


def frame_like(notes: Any, rows: Sequence[Row], columns: dict[str, type]) -> Any:
    """Return rows as a frame of the same library as `notes`, with types that do not depend on the data."""
    library = _library(notes)
    if library == "pandas":
        import pandas as pd

        frame = pd.DataFrame(rows, columns=list(columns), dtype=object)
        return frame.astype({name: _DTYPES[kind] for name, kind in columns.items()}).where(frame.notna())
    medslot_rows = pa.Table.from_batches([to_batch(rows, arrow_schema(columns))])
    if library == "polars":
        import polars

        return polars.DataFrame(medslot_rows)
    if library == "duckdb":  # It finds the variable by name, and the result can be joined on the notes' connection.
        return notes.query("medslot_notes", "FROM medslot_rows")
    return medslot_rows


def rows_with_errors(results: Iterable[Note], layout: Layout) -> Iterator[Row]:
    """Yield rows with one more column: empty, but for the one row of a note that failed, where it holds the cause."""
    for result in results:
        if isinstance(result, Document):
            yield from ((*row, None) for row in layout.rows(result))
        else:
            yield (result.id, *[None] * (len(layout.columns) - 1), result.cause)


@contextmanager
def python_arguments() -> Iterator[None]:
    """Make errors name Python's arguments in place of the command's options."""
    try:
        yield
    except (FormatError, ConfigError) as error:
        raise type(error)(re.sub(r"--([a-z-]+)", lambda option: option[1].replace("-", "_"), str(error))) from None


def _columns(frame: Any) -> tuple[list[str], int, Callable[[int], Iterator[Any]]]:
    """Return a frame's column names, its length, and a function that yields the cells of a column."""
    if _library(frame) == "pandas":
        levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
        frame = frame.assign(**{str(name): frame.index.get_level_values(name) for name in levels})
        return list(map(str, frame.columns)), len(frame), lambda at: _pandas_cells(frame.iloc[:, at])
    table = pa.table(frame.collect() if type(frame).__name__ == "LazyFrame" else frame)
    return list(map(str, table.column_names)), len(table), lambda at: _arrow_cells(table.column(at))


def _records(cells: dict[str, Iterator[Any]]) -> Iterator[Record]:
    rows = enumerate(zip(*cells.values(), strict=True), start=1)
    return (Record(f"{FRAME}, row {number}", dict(zip(cells, row, strict=True))) for number, row in rows)


def _library(frame: Any) -> str:
    roots = [kind.__module__.partition(".")[0].lstrip("_") for kind in type(frame).__mro__]
    return next((library for library in ("pandas", "polars", "duckdb") if library in roots), "pyarrow")


def _pandas_cells(values: Any) -> Iterator[Any]:
    import pandas as pd

    return (None if value is pd.NA or value is pd.NaT else value for value in values)


def _arrow_cells(values: pa.ChunkedArray) -> Iterator[Any]:
    return (value.as_py() for value in values)
