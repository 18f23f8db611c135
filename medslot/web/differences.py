"""How the notes under review differ from a table of orders, in words."""

import logging
from collections.abc import Sequence
from pathlib import Path

from medslot.clinical.discrepancies import Discrepancy
from medslot.clinical.orders import OrderIndex, order_steps
from medslot.clinical.reconciled_note import reconcile_note
from medslot.document import Document
from medslot.errors import FormatError
from medslot.formats.orders import Order, read_orders
from medslot.formats.reading import ReadOptions
from medslot.formats.wording import describe_regimen

logger = logging.getLogger(__name__)

Orders = Sequence[Order] | None

_WORDING = {
    "allergy": "is ordered, and marked here as an allergy",
    "stopped_but_ordered": "is ordered, and marked here as ended or held",
    "other_dose": "is ordered at another dose",
    "table_only": "is ordered, and not marked here as taken",
}


def orders_by_note(table: Path, notes: Sequence[Document], options: ReadOptions) -> dict[str, Orders]:
    """Return the orders of each note, by its id."""
    with OrderIndex(read_orders(table, options)) as index:
        orders: dict[str, Orders] = {note.id: index.orders_of(note) for note in notes}
    if not (matched := sum(map(bool, orders.values()))):
        raise FormatError(f"{table} has no order for these notes. Check that their ids, or patients and dates, match.")
    logger.info("%s has orders for %s of %s notes", table, f"{matched:,}", f"{len(orders):,}")
    return orders


def differences(document: Document, orders: Orders) -> list[str]:
    """Return a sentence for each discrepancy, the gravest first. Tables are incomplete, so all gaps make only one."""
    found = (reconcile_note(document, orders).discrepancies or []) if orders else []
    gaps = ", ".join(one.name for one in found if one.kind == "note_only")
    return [_in_words(one) for one in found if one.kind != "note_only"] + [f"Not in the table: {gaps}"] * bool(gaps)


def _in_words(found: Discrepancy) -> str:
    regimen = describe_regimen(order_steps(found.order)) if found.order else ""
    return f"{found.name} {_WORDING[found.kind]}" + (f" (order: {regimen})" if regimen else "")
