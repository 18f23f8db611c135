"""`medslot reconcile`: each note's drugs, before and after, and how they differ from a table of orders."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from medslot.clinical.orders import OrderIndex
from medslot.document import Document
from medslot.errors import ConfigError, FormatError
from medslot.formats.columns import Columns
from medslot.formats.orders import COLUMNS, orders_in, read_orders
from medslot.formats.reading import Note, ReadOptions, shown_id
from medslot.formats.saved_records import NotesOrRecords
from medslot.formats.table import printable
from medslot.pipeline.extractor import is_dataframe
from medslot.pipeline.reconcile_formats import FORMATS, ORDERS, layout_of, lists_writer, reconciled
from medslot.pipeline.records_stream import RecordsJob, Work, is_path, needs_model, python_notes, stream_records
from medslot.pipeline.run import run_extraction
from medslot.pipeline.storage import TEMPORARY, writing

logger = logging.getLogger(__name__)

_NO_KEY = "were not compared, as they lack a patient or a date"
_NO_ORDER = "have no order under their id, or for their patient on their date"


class _WithOrders:
    """Notes that carry their orders, so that workers need no table, and resuming notices a change in it."""

    def __init__(self, notes: Any, index: OrderIndex) -> None:
        self._notes, self._index = notes, index
        self.needs_model = needs_model(notes)

    def __iter__(self) -> Iterator[Note]:
        counts: Counter[str] = Counter()
        first: dict[str, str] = {}
        for note in self._notes:
            if isinstance(note, Document):
                orders = self._index.orders_of(note)
                note = replace(note, meta={**note.meta, ORDERS: orders})
                if not orders:
                    counts[cause := _NO_KEY if orders is None else _NO_ORDER] += 1
                    first.setdefault(cause, printable(shown_id(note.id) or "one with no plain id"))
            yield note
        for cause, count in counts.items():
            logger.warning("notes that %s: %s; the first is %s", cause, f"{count:,}", first[cause])

    def count(self) -> int | None:
        return self._notes.count()

    def stamp(self) -> str:
        return self._notes.stamp()


def write_lists(
    inputs: Sequence[Path],
    job: RecordsJob,
    out: Path | None,
    options: ReadOptions,
    orders: Path | None,
    *,
    workers: int = 1,
    force: bool = False,
) -> int:
    """Write each note's lists in the job's format, and return how many notes failed."""
    if job.format not in FORMATS:
        raise ConfigError(f"Reconciled lists cannot be written as {job.format}. Choose from: {', '.join(FORMATS)}.")
    writer = lists_writer(job.format, job.keep, has_orders=orders is not None)
    with (
        NotesOrRecords(inputs, options, exclude=[path for path in (out, orders) if path]) as source,
        with_orders(source, orders, options) as notes,
    ):
        # An extraction that was interrupted at the same --out must not be carried on as this.
        name = f"reconciled {job.format}"
        job = replace(job, format=name, work=partial(_encoded, writer.records), writer=writer)
        job = replace(job, needs_model=source.needs_model)
        return run_extraction(notes, job, out, workers=workers, force=force).failed


def reconcile_notes(
    notes: Any,
    model: str | Path,
    orders: Any,
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    patient_column: str | None = None,
    date_column: str | None = None,
    date_order: str | None = None,
    keep: Sequence[str] = (),
    encoding: str | None = None,
    terminology: str | Path | None = None,
    lexicon: str | Path | None = None,
    workers: int = 1,
) -> Any:
    """See `medslot.reconcile`."""
    columns = Columns(text_column, id_column, patient_column, date_column, keep)
    options = ReadOptions(columns, encoding, date_order=date_order)
    paths = {key: Path(path) if path else None for key, path in (("terminology", terminology), ("lexicon", lexicon))}

    def results(work: Work) -> Iterator[Any]:
        with python_notes(notes, options) as source, with_orders(source, orders, options) as ordered:
            for done in stream_records(ordered, work, model=model, workers=workers, **paths):
                if done.failures:
                    failure = done.failures[0]
                    raise FormatError(f"note {shown_id(failure.id) or 'with no plain id'}: {failure.cause}")
                yield from done.records

    if is_dataframe(notes):
        from medslot.pipeline.frames import frame_like

        layout = layout_of(tuple(columns.keep), has_orders=orders is not None)
        return frame_like(notes, list(results(layout.rows)), layout.columns)
    if isinstance(notes, str | Document) and not is_path(notes):
        (result,) = results(_result)
        return result
    return results(_result)


@contextmanager
def with_orders(notes: Any, orders: Any, options: ReadOptions) -> Iterator[Any]:
    if orders is None:
        yield notes
        return
    if is_dataframe(orders):
        from medslot.pipeline.frames import frame_rows

        rows = orders_in(frame_rows(orders, COLUMNS), "The frame of orders", options)
    else:
        rows = read_orders(Path(orders), options)
    with ExitStack() as stack:
        with writing(TEMPORARY):
            index = stack.enter_context(OrderIndex(rows))
        yield _WithOrders(notes, index)


def _encoded(records: Callable[[Document], Iterable[str]], document: Document) -> list[bytes]:
    return [record.encode() for record in records(document)]


def _result(document: Document) -> list[Any]:
    return [reconciled(document)]
