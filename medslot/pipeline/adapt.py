"""`medslot adapt`: its notes, table, labels and teachers, as the user gives them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from medslot.document import Document
from medslot.files import check_output
from medslot.formats.columns import Columns
from medslot.formats.notes import NoteSource
from medslot.formats.reading import Note, ReadOptions
from medslot.models.folder import model_folder
from medslot.pipeline.reconcile import with_orders
from medslot.pipeline.reconcile_formats import ORDERS
from medslot.pipeline.records_stream import is_path, python_notes
from medslot.pipeline.unique_ids import with_unique_ids
from medslot.semisup.adapt import adapt, read_labels
from medslot.semisup.adaptation import rows


def adapt_to(
    notes: Any,
    out: Path,
    overrides: Mapping[str, Any],
    *,
    orders: Any = None,
    labels: str | Path | None = None,
    teacher: Sequence[str | Path] | str | Path | None = None,
    start: str | Path | None = None,
    config: str | Path = "adapt",
    max_notes: int = 5000,
    text_column: str | None = None,
    id_column: str | None = None,
    patient_column: str | None = None,
    date_column: str | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
    force: bool = False,
    **settings: Any,
) -> dict[str, Any]:
    """See `medslot.adapt`."""
    columns = Columns(text_column, id_column, patient_column, date_column)
    options = ReadOptions(columns, encoding, date_order=date_order, with_dates=orders is not None)
    teachers = [teacher] if isinstance(teacher, str | Path) else teacher or []
    named = {"start": start and str(start), "first_teachers": list(map(str, teachers))}
    changes = {**overrides, **settings, **{key: value for key, value in named.items() if value}}
    files = [Path(path) for path in (orders, labels) if isinstance(path, str | Path)]
    models = [model_folder(str(name)) for name in (changes.get("start"), *teachers) if name]
    inputs = [Path(notes)] if is_path(notes) else []
    check_output(out, [*inputs, *files, *filter(Path.exists, models)], force=True)
    documents = read_labels(Path(labels)) if labels else []
    with (
        NoteSource(inputs, options, exclude=[out, *files]) if inputs else python_notes(notes, options) as source,
        with_orders(source, orders, options) as ordered,
    ):
        unique = with_unique_ids(map(_bare, ordered))
        return adapt(unique, out, config, changes, labels=documents, max_notes=max_notes, force=force)


def _bare(note: Note) -> Note:
    """Labels count only where they are given as such."""
    if not isinstance(note, Document):
        return note
    meta = {rows.ORDERS: note.meta[ORDERS]} if ORDERS in note.meta else {}
    return replace(note, entities=[], relations=[], slots=[], medications=[], meta=meta)
