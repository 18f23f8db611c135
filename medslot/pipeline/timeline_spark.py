"""Timelines on a Spark cluster: a DataFrame of notes to a DataFrame of eras."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import pyarrow as pa

from medslot import DEFAULT_MODEL
from medslot.clinical.cohorts import Cohort
from medslot.era import Era
from medslot.errors import needs_extra
from medslot.formats.columns import Columns
from medslot.formats.era_rows import COLUMNS
from medslot.formats.parquet import arrow_schema, to_batch, to_batches
from medslot.pipeline.frames import python_arguments
from medslot.pipeline.patients import LINE_COLUMNS, eras_of, note_line
from medslot.pipeline.records_stream import stream_records
from medslot.pipeline.spark import Reader, select_notes

with needs_extra("spark", "A timeline on Spark"):
    from pyspark.sql import DataFrame
    from pyspark.sql.functions import coalesce
    from pyspark.sql.pandas.types import from_arrow_schema

_LINES, _ERAS = (arrow_schema({**columns, "error": str}) for columns in (LINE_COLUMNS, COLUMNS))


def patient_timelines(
    notes: DataFrame,
    text_column: str | None = None,
    id_column: str | None = None,
    *,
    patient_column: str | None = None,
    date_column: str | None = None,
    date_order: str | None = None,
    model: str | Path = DEFAULT_MODEL,
    terminology: str | Path | None = None,
    **filters: Any,
) -> DataFrame:
    """Return the rows that `medslot timeline --to parquet` writes, with one more column, `error`.

    A note that fails, or has no patient or date, has one row, with its id in `notes` and the cause in `error`.
    Eras that a filter cannot decide are counted in `error` too, in a row with only their `patient`.
    """
    with python_arguments():
        columns, cohort = Columns(text_column, id_column, patient_column, date_column), Cohort.of(**filters)
    codes = Path(terminology) if terminology else None
    chosen, read = select_notes(notes, columns, date_order)
    lines = chosen.mapInArrow(partial(_observe, read, str(model), codes), from_arrow_schema(_LINES))
    by_patient = lines.repartition(coalesce("patient", "id")).sortWithinPartitions("error", "patient")
    return by_patient.mapInArrow(partial(_follow, cohort, codes), from_arrow_schema(_ERAS))


def _observe(
    read: Reader, model: str, terminology: Path | None, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    for done in stream_records(read(batches), note_line, model=model, terminology=terminology):
        rows = [(*line, None if line[3] else f"it has no {'date' if line[1] else 'patient'}") for line in done.records]
        yield to_batch(rows + [(failure.id, None, None, None, failure.cause) for failure in done.failures], _LINES)


def _follow(cohort: Cohort, terminology: Path | None, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    def rows() -> Iterator[tuple[Any, ...]]:
        lines = (tuple(row.values()) for batch in batches for row in batch.to_pylist())
        for (error, patient), group in groupby(lines, key=lambda line: (line[4], line[1])):
            if error:
                yield from ((None, None, *Era("", "", notes=line[0]).row()[2:], error) for line in group)
            else:
                doubts: Counter[str] = Counter()
                eras = eras_of((line[:4] for line in group), cohort, terminology, doubts)
                yield from ((*era.row(), None) for era in eras)
                for what, count in (+doubts).items():
                    yield patient, *[None] * (len(COLUMNS) - 1), f"{what}: {count:,}"

    return to_batches(rows(), _ERAS)
