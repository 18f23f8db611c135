"""A note with its two lists and, if it was set against orders, its discrepancies."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from medslot.clinical.discrepancies import Discrepancy, find_discrepancies
from medslot.clinical.reconciliation import Entry, reconcile
from medslot.clinical.same_drug import is_class
from medslot.document import Document, Medication
from medslot.formats.orders import Order
from medslot.preprocessing.sentences import split_sentences

_AROUND = 120


@dataclass(frozen=True, slots=True)
class ReconciledNote:
    """`discrepancies` is None if there were no orders to compare the note with."""

    id: str
    patient: str | None
    date: str | None
    drugs: list[Entry]
    discrepancies: list[Discrepancy] | None
    document: Document = field(repr=False)

    def words(self, mention: Medication) -> str:
        """Return the sentence of a mention or, of a long one, the part around it."""
        name = mention.name
        offset = max(name.start - _AROUND, 0)
        window = self.document.text[offset : name.end + _AROUND]
        inside = [(a, b) for a, b in split_sentences(window) if a < name.end - offset and name.start - offset < b]
        return " ".join(window[inside[0][0] : inside[-1][1]].split()) if inside else name.text


def reconcile_note(document: Document, orders: Sequence[Order] | None = None) -> ReconciledNote:
    """Return a note's drugs, and how they differ from the orders that go with it."""
    entries = reconcile(document, classes=orders is not None)
    found = None if orders is None else find_discrepancies(entries, orders, document.date)
    drugs = [entry for entry in entries if not is_class(entry.concept)]
    return ReconciledNote(document.id, document.patient, document.date, drugs, found, document)
