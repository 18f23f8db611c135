"""The rows of a Parquet file, without loading a whole row group."""

from collections.abc import Iterator
from typing import IO, Any

from medslot.errors import FormatError
from medslot.formats.columns import Wanted
from medslot.formats.limits import MAX_CELL, TOO_LONG, is_overpacked
from medslot.formats.reading import ReadOptions, Record

_BATCH_ROWS = 128
_SAMPLE_ROWS = 10


def read_parquet(stream: IO[bytes], name: str, wanted: Wanted, options: ReadOptions) -> Iterator[Record]:
    """Yield each row's cells, with their types."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        names = table.schema_arrow.names
        selection = wanted.select(names, name)
        strings = [field.name for field in table.schema_arrow if "string" in str(field.type)]
        chosen = list({names[at] for at in selection.positions.values()})
        _refuse_oversized(table.metadata, {*strings, *chosen}, name)
        if first := next(table.iter_batches(_SAMPLE_ROWS, columns=strings, use_threads=False), None):
            wanted.select(names, name, [[row.get(key) for key in names] for row in first.to_pylist()])
        batches = table.iter_batches(_BATCH_ROWS, columns=chosen, use_threads=False)
        for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), start=1):
            cells = {role: row[names[at]] for role, at in selection.positions.items()}
            yield Record(f"{name}, row {number}", cells | selection.constants)
    except (pa.ArrowException, OSError, ValueError, OverflowError):
        raise FormatError(f"{name} is damaged or not a Parquet file. Copy or export it again.") from None


def _refuse_oversized(metadata: Any, columns: set[str], name: str) -> None:
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        for chunk in map(group.column, range(group.num_columns)):
            size = chunk.total_uncompressed_size if chunk.path_in_schema in columns else 0
            # Rows that repeat can pack this well too, but are each of an ordinary size.
            is_suspect = is_overpacked(size, chunk.total_compressed_size) and size > MAX_CELL // 64 * chunk.num_values
            if is_suspect or size > MAX_CELL * max(1, chunk.num_values):
                raise FormatError(f"{name} has a cell that is {TOO_LONG}")
