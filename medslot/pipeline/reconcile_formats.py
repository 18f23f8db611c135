"""A reconciled note as JSON, rows, a printed table and a page."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from medslot.clinical.discrepancies import KINDS, Discrepancy
from medslot.clinical.orders import order_steps
from medslot.clinical.prescriptions import Regimen
from medslot.clinical.reconciled_note import ReconciledNote, reconcile_note
from medslot.clinical.reconciliation import CHANGES, Entry
from medslot.document import Document, Medication, Span, Step
from medslot.formats import html
from medslot.formats.jsonl import json_line
from medslot.formats.orders import Order
from medslot.formats.rows import Layout, Row
from medslot.formats.table import section
from medslot.formats.wording import describe_note, describe_regimen
from medslot.pipeline.writers import Writer, create_writer

FORMATS = ("table", "jsonl", "csv", "parquet", "html")
ORDERS = "\0orders"
"""The key of `meta` under which a note's orders travel to the workers. No table has such a column."""

_NOTE_COLUMNS = dict.fromkeys(("id", "patient", "date"), str)
_SIDE_COLUMNS: dict[str, type] = {
    "": bool,
    "_regimen": str,
    **dict.fromkeys(("_dose_low", "_dose_high"), float),
    "_dose_unit": str,
    **dict.fromkeys(("_per_day_low", "_per_day_high"), float),
    "_as_needed": bool,
    **dict.fromkeys(("_daily_dose_low", "_daily_dose_high", "_daily_mme"), float),
    "_unknown": str,
}


def reconciled(document: Document) -> ReconciledNote:
    """Return the result for a note that may carry its orders."""
    if ORDERS not in document.meta:
        return reconcile_note(document)
    meta = dict(document.meta)
    orders = meta.pop(ORDERS)
    return reconcile_note(replace(document, meta=meta), orders)


def layout_of(keep: tuple[str, ...], *, has_orders: bool) -> Layout:
    """A row is a drug or, against orders, a discrepancy."""
    return (_DISCREPANCIES if has_orders else _DRUGS).keeping(keep)


def lists_writer(name: str, keep: tuple[str, ...], *, has_orders: bool) -> Writer:
    """Return the writer of one of `FORMATS`."""
    if name == "html":
        choices = list(dict.fromkeys((*CHANGES, *KINDS * has_orders)))
        header = html.format_header("Medication reconciliation", "Change", choices, "row" if has_orders else "drug")
        return Writer(partial(_record, _page), header, html.format_footer())
    if name in ("csv", "parquet"):
        return create_writer(name, layout_of(keep, has_orders=has_orders))
    return Writer(partial(_record, _table if name == "table" else partial(_line, has_orders, keep)))


def _record(format_note: Callable[[ReconciledNote], str], document: Document) -> list[str]:
    return [format_note(reconciled(document))]


def _line(has_orders: bool, keep: tuple[str, ...], note: ReconciledNote) -> str:
    line: dict[str, Any] = {"id": note.id, "patient": note.patient, "date": note.date}
    line["drugs"] = list(map(_plain_entry, note.drugs))
    if has_orders:
        line["discrepancies"] = note.discrepancies and [_plain_discrepancy(note, one) for one in note.discrepancies]
    if keep:
        line["meta"] = {name: note.document.meta.get(name) for name in keep}
    return json_line(line)


def _plain_entry(entry: Entry) -> dict[str, Any]:
    concept, before, after = entry.concept, entry.before, entry.after
    steps = before and before.steps
    optional = {
        "before_unknown": before and before.doubt,
        "after_unknown": after and after.doubt,
        "left_off": entry.is_left_off,
        "classes": concept and concept.classes,
        "code": concept and concept.code and {"system": concept.system, "code": concept.code},
        "start_date": entry.start_date,
        "end_date": entry.end_date,
        "reason": [span.text for span in entry.reason],
        "adverse_event": [span.text for span in entry.adverse_event],
    }
    return {
        "name": entry.name,
        "ingredients": entry.ingredients,
        "mentions": list(map(_place, entry.mentions)),
        "change": entry.change,
        "before": steps,
        "after": steps if after is before else after and after.steps,
        "deciding": _place(entry.deciding),
        **{key: value for key, value in optional.items() if value},
    }


def _plain_discrepancy(note: ReconciledNote, found: Discrepancy) -> dict[str, Any]:
    mention, order = found.mention, found.order
    return {
        "kind": found.kind,
        "name": found.name,
        "mention": mention and _place(mention),
        "words": mention and note.words(mention),
        "steps": found.regimen and found.regimen.steps,
        "order": order and {"place": order.place, "drug": order.drug, "steps": order_steps(order)},
    }


def _place(mention: Medication) -> tuple[int, int]:
    return mention.name.start, mention.name.end


def _drug_rows(document: Document) -> list[Row]:
    note = reconciled(document)
    return [
        (
            *(note.id, note.patient, note.date, entry.name, "; ".join(entry.ingredients) or None),
            *("; ".join(entry.concept.classes if entry.concept else ()) or None, entry.change, entry.is_left_off),
            *(*_side_values(entry.before), *_side_values(entry.after), entry.start_date, entry.end_date),
            *(_texts(entry.reason), _texts(entry.adverse_event), *_place(entry.deciding)),
        )
        for entry in note.drugs
    ]


def _side_values(regimen: Regimen | None) -> Row:
    """The numbers are those of the first stage. Steps that run side by side have only their sums."""
    if regimen is None:
        return False, *[None] * (len(_SIDE_COLUMNS) - 1)
    first = regimen.steps[0] if regimen.steps else Step()
    steps = [step for step in regimen.steps if step.stage == first.stage] if first.stage else [first]
    only = first if len(steps) == 1 else Step()
    # Doses for different weekdays do not add up to a day's.
    is_daily = len(steps) == 1 or all((step.per_day_high or 0) >= 1 for step in steps)
    unit = first.dose_unit if all(step.dose_unit == first.dose_unit for step in steps) else None
    sums = [
        sum(values) if is_daily and all(values := [getattr(step, key) for step in steps]) and is_summed else None
        for key, is_summed in (("daily_dose_low", unit), ("daily_dose_high", unit), ("daily_mme", True))
    ]
    numbers = only.dose_low, only.dose_high, unit, only.per_day_low, only.per_day_high, all(s.as_needed for s in steps)
    return True, describe_regimen(regimen.steps) or None, *numbers, *sums, regimen.doubt


def _discrepancy_rows(document: Document) -> list[Row]:
    note = reconciled(document)
    rows = []
    for found in note.discrepancies or ():
        mention, order = found.mention, found.order
        said = (note.words(mention), *_place(mention)) if mention else (None,) * 3
        regimen = (found.regimen and describe_regimen(found.regimen.steps)) or None
        ordered = (order.drug, describe_regimen(order_steps(order)) or None, order.place) if order else (None,) * 3
        rows.append((note.id, note.patient, note.date, found.kind, found.name, *said, regimen, *ordered))
    return rows


def _texts(spans: list[Span]) -> str | None:
    return "; ".join(" ".join(span.text.split()) for span in spans) or None


def _table(note: ReconciledNote) -> str:
    title = " · ".join(filter(None, [note.id, describe_note(note.document)]))
    drugs = [row | {"after": "the same"} if row["before"] == row["after"] != "" else row for row in _drug_cells(note)]
    return section(title, drugs) + section(f"{title}: discrepancies", _discrepancy_cells(note))


def _page(note: ReconciledNote) -> str:
    document = note.document
    found = [[one.mention] if one.mention else [] for one in note.discrepancies or ()]
    rows = html.rows_of([*(entry.mentions for entry in note.drugs), *found])
    pieces = html.pieces(document, document.with_entities().entities, rows)
    return str(html.load_template("lists.html").note(note, pieces, _drug_cells(note), _discrepancy_cells(note)))


def _drug_cells(note: ReconciledNote) -> list[dict[str, str]]:
    return [
        {
            "name": entry.name,
            "ingredients": "" if (names := ", ".join(entry.ingredients)) == entry.name.lower() else names,
            "change": entry.change,
            "before": _in_words(entry.before),
            "after": _in_words(entry.after),
            "why": _why(entry),
        }
        for entry in note.drugs
    ]


def _discrepancy_cells(note: ReconciledNote) -> list[dict[str, str]]:
    return [
        {
            "discrepancy": found.kind,
            "name": found.name,
            "order": _order_in_words(found.order) if found.order else "",
            "note": note.words(found.mention) if found.mention else "",
        }
        for found in note.discrepancies or ()
    ]


def _why(entry: Entry) -> str:
    """What a drug was taken for is not why it stops."""
    if entry.is_left_off:
        return "left off the list"
    is_ended = entry.change in ("stopped", "held")
    return _texts(entry.adverse_event or (entry.deciding.reason if is_ended else entry.reason)) or ""


def _in_words(regimen: Regimen | None) -> str:
    if regimen is None:
        return ""
    words = describe_regimen(regimen.steps) or "taken"
    return f"{words} ({regimen.doubt})" if regimen.doubt else words


def _order_in_words(order: Order) -> str:
    return ": ".join(filter(None, [order.drug, describe_regimen(order_steps(order))]))


_DRUGS = Layout(
    "drug",
    {
        **_NOTE_COLUMNS,
        **dict.fromkeys(("name", "ingredients", "classes", "change"), str),
        "left_off": bool,
        **{side + name: kind for side in ("before", "after") for name, kind in _SIDE_COLUMNS.items()},
        **dict.fromkeys(("start_date", "end_date", "reason", "adverse_event"), str),
        **dict.fromkeys(("start", "end"), int),
    },
    _drug_rows,
)
_DISCREPANCIES = Layout(
    "discrepancy",
    {
        **_NOTE_COLUMNS,
        **dict.fromkeys(("kind", "name", "words"), str),
        **dict.fromkeys(("start", "end"), int),
        **dict.fromkeys(("regimen", "order_drug", "order_regimen", "order_place"), str),
    },
    _discrepancy_rows,
)
