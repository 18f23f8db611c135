"""Timelines and cohorts as frames: pandas, Polars, Arrow and DuckDB."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from medslot.clinical.cohorts import Cohort
from medslot.era import Era
from medslot.errors import FormatError
from medslot.formats.columns import Columns
from medslot.formats.era_rows import COLUMNS
from medslot.formats.reading import ReadOptions, cell_text
from medslot.pipeline.extractor import is_dataframe
from medslot.pipeline.frames import FRAME, frame_like, python_arguments
from medslot.pipeline.records_stream import python_notes
from medslot.pipeline.timeline import Timelines, report_doubts

_NEEDED = ("patient", "ingredient", "start_date", "end_date", "start_reason", "end_reason", "classes", "daily_mme")


def timeline_frame(
    notes: Any,
    model: str | Path,
    *,
    terminology: str | Path | None = None,
    workers: int = 1,
    text_column: str | None = None,
    id_column: str | None = None,
    patient_column: str | None = None,
    date_column: str | None = None,
    date_order: str | None = None,
    **filters: Any,
) -> Any:
    """Return the eras in a frame of the notes' own library, or else of pandas."""
    with python_arguments():
        run = Timelines(Cohort.of(**filters), model, Path(terminology) if terminology else None, workers)
        options = ReadOptions(Columns(text_column, id_column, patient_column, date_column), date_order=date_order)
        with python_notes(notes, options) as source:
            rows = [era.row() for eras in run.patients(source) for era in eras]
    return frame_like(notes if is_dataframe(notes) else pd.DataFrame(), rows, COLUMNS)


def cohort_frame(frame: Any, **filters: Any) -> Any:
    """Return the rows of a timeline that fit the filters."""
    if not is_dataframe(frame):
        raise TypeError("cohort takes a timeline as a pandas, Polars, Arrow or DuckDB frame.")
    with python_arguments():
        cohort, doubts = Cohort.of(**filters), Counter[str]()
    patients = groupby(sorted(_eras(frame), key=lambda era: era.patient), key=lambda era: era.patient)
    rows = [era.row() for _, eras in patients for era in cohort.select(list(eras), doubts)]
    report_doubts(doubts)
    return frame_like(frame, rows, COLUMNS)


def _eras(frame: Any) -> Sequence[Era]:
    """Columns get their own types back, whatever a CSV reader took them for."""
    if not isinstance(frame, pd.DataFrame):
        frame = pa.table(frame.collect() if type(frame).__name__ == "LazyFrame" else frame).to_pandas()
    if missing := [name for name in _NEEDED if name not in frame]:
        raise FormatError(f"{FRAME} has no column '{missing[0]}'. Give the rows that medslot.timeline returns.")
    table = frame.reindex(columns=list(COLUMNS))
    columns = ([_typed(value, name) for value in table[name]] for name in COLUMNS)
    return [Era(*row) for row in zip(*columns, strict=True)]


def _typed(value: Any, column: str) -> Any:
    if pd.isna(value):
        return None
    if COLUMNS[column] is not str:
        return COLUMNS[column](value)
    return cell_text(value)[: 10 if column in ("start_date", "end_date", "last_seen") else None]
