"""Extraction on a Spark cluster: a DataFrame of notes to a DataFrame of rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa

from medslot import DEFAULT_MODEL
from medslot.errors import FormatError, needs_extra
from medslot.formats.columns import Columns, Wanted
from medslot.formats.dates import DateColumn, ambiguous_dates, known_order
from medslot.formats.note_tables import table_notes
from medslot.formats.parquet import arrow_schema, to_batches
from medslot.formats.reading import Note, ReadOptions, Record
from medslot.formats.rows import Layout
from medslot.formats.split_notes import joined
from medslot.languages.dates import is_ambiguous, order_of
from medslot.pipeline.extractor import batched, shared_extractor
from medslot.pipeline.frames import FRAME, python_arguments, rows_with_errors

with needs_extra("spark", "Extraction on Spark"):
    from pyspark.sql import DataFrame
    from pyspark.sql.functions import col, regexp_extract
    from pyspark.sql.pandas.types import from_arrow_schema

Settings = tuple[str, str | None, bool]
Reader = Callable[[Iterable[pa.RecordBatch]], Iterator[Note]]

_SPARK_TASKS = 200
_NUMERIC_DATE = r"^\D{0,12}(\d\d?[-/. ] ?\d\d?[-/. ] ?(?:\d{4}|\d\d))(?!\d)"


def extract_records(
    notes: DataFrame,
    text_column: str | None = None,
    id_column: str | None = None,
    *,
    patient_column: str | None = None,
    date_column: str | None = None,
    date_order: str | None = None,
    keep: Sequence[str] = (),
    model: str | Path = DEFAULT_MODEL,
    terminology: str | Path | None = None,
    summary: bool = False,
) -> DataFrame:
    """Return the rows that `medslot extract --to parquet` writes, with one more column, `error`.

    A note that fails has one row, with its id and the cause in `error`; all other rows have null there. Paths must
    be the same on the driver and the executors. Each Python worker loads the model once.
    """
    with python_arguments():
        columns = Columns(text_column, id_column, patient_column, date_column, keep)
    chosen, read = select_notes(notes, columns, date_order)
    settings = str(model), None if terminology is None else str(terminology), summary
    schema = _schema(shared_extractor(*settings).layout.keeping(columns.keep))
    return chosen.mapInArrow(partial(_extract_partition, settings, columns, read), from_arrow_schema(schema))


def select_notes(notes: DataFrame, columns: Columns, date_order: str | None) -> tuple[DataFrame, Reader]:
    """Return the columns that hold the notes, and the function that reads a partition of them."""
    with python_arguments():
        positions = Wanted(columns.wanted()).select(notes.columns, FRAME).positions
        if "id" not in positions:
            raise FormatError(f"{FRAME} has no obvious id column, and rows on Spark have no order. Set id_column.")
        # Columns are taken by position, so that no name is ever read as an expression.
        renamed = notes.toDF(*(f"c{index}" for index in range(len(notes.columns))))
        cells = {
            role: col(f"c{at}") if role == "text" else col(f"c{at}").cast("string") for role, at in positions.items()
        }
        order = known_order(date_order)
        if order is None and "date" in cells and notes.dtypes[positions["date"]][1] == "string":
            order = _date_order(renamed.select(regexp_extract(cells["date"], _NUMERIC_DATE, 1)))
    if "line" in cells:  # The rows of a note must meet in one task.
        tasks = notes.sparkSession.conf.get("spark.sql.shuffle.partitions") or ""
        renamed = renamed.repartition(int(tasks) if tasks.isdigit() else _SPARK_TASKS, cells["id"])
    chosen = renamed.select(*(cell.alias(f"c{index}") for index, cell in enumerate(cells.values())))
    return chosen, partial(_read_partition, list(cells), columns, order)


def _date_order(dates: DataFrame) -> str | None:
    """Settle the order on the driver, since a task sees only its own rows."""
    values = [value for (value,) in dates.distinct().collect()]
    if not any(map(is_ambiguous, values)):
        return None
    if (order := order_of(values)) is None:
        raise ambiguous_dates(FRAME)
    return order


def _read_partition(
    roles: list[str], columns: Columns, order: str | None, batches: Iterable[pa.RecordBatch]
) -> Iterator[Note]:
    rows = (dict(zip(roles, row.values(), strict=True)) for batch in batches for row in batch.to_pylist())
    records = (Record(cells["id"] or FRAME, cells) for cells in rows)
    return joined(table_notes(records, DateColumn(list, order), ReadOptions(columns)))


def _extract_partition(
    settings: Settings, columns: Columns, read: Reader, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    extractor = shared_extractor(*settings)
    layout = extractor.layout.keeping(columns.keep)
    results = (result for group in batched(read(batches)) for result in extractor.attempt(group))
    return to_batches(rows_with_errors(results, layout), _schema(layout))


def _schema(layout: Layout) -> pa.Schema:
    return arrow_schema({**layout.columns, "error": str})
