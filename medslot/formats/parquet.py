"""Rows as Arrow batches and Parquet files, with types that do not depend on the data."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
_GROUP_ROWS = 10_000


def arrow_schema(columns: dict[str, type]) -> pa.Schema:
    """Return the schema of a layout's columns."""
    return pa.schema({name: _TYPES[kind] for name, kind in columns.items()})


def to_batch(rows: Sequence[Sequence[Any]], schema: pa.Schema) -> pa.RecordBatch:
    """Return rows as one Arrow batch."""
    return pa.record_batch([[row[index] for row in rows] for index in range(len(schema))], schema=schema)


def to_batches(rows: Iterable[Sequence[Any]], schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    """Yield any number of rows as batches, large enough that the cost of each column does not count."""
    remaining = iter(rows)
    while group := list(islice(remaining, _GROUP_ROWS)):
        yield to_batch(group, schema)


def write_parquet(path: Path, rows: Iterable[Sequence[Any]], columns: dict[str, type]) -> None:
    """Write rows, one group at a time."""
    schema = arrow_schema(columns)
    with path.open("wb") as stream, pq.ParquetWriter(stream, schema, compression="zstd") as writer:
        for batch in to_batches(rows, schema):
            writer.write_batch(batch)
