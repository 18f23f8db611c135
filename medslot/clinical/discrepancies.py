"""Where a note's reconciled drugs and the hospital's orders differ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from medslot.clinical.doses import agree, has_dose, is_close, sizes
from medslot.clinical.orders import order_concept, order_name, order_steps
from medslot.clinical.prescriptions import Regimen
from medslot.clinical.reconciliation import Entry
from medslot.clinical.same_drug import Identity, identity, is_class, is_kind_of
from medslot.clinical.sites import is_local, site_of
from medslot.document import Concept, Medication
from medslot.formats.orders import Order

Kind = Literal["allergy", "stopped_but_ordered", "other_dose", "table_only", "note_only"]
KINDS: tuple[Kind, ...] = ("allergy", "stopped_but_ordered", "other_dose", "table_only", "note_only")


@dataclass(frozen=True, slots=True)
class Discrepancy:
    """`mention` is the note's side of it, and `order` the table's. One of them may be missing."""

    kind: Kind
    name: str
    mention: Medication | None = None
    order: Order | None = None
    regimen: Regimen | None = None
    """The note's regimen, where that is what differs."""


def find_discrepancies(entries: Sequence[Entry], orders: Sequence[Order], date: str | None) -> list[Discrepancy]:
    """Return the discrepancies of a note of some date, the gravest first. `entries` should include its classes."""
    drugs: dict[Identity, Entry] = {}
    for entry in entries:
        if not is_class(entry.concept):
            drug = identity(entry.name, entry.concept)
            drugs[_at(entry.site, drug) if drug in drugs else drug] = entry
    by_drug: dict[Identity, list[Order]] = {}
    for order in orders:
        by_drug.setdefault(drug_of(order, drugs), []).append(order)
    # One side may name the parts of what the other has as a combination.
    named = {name for drug, entry in drugs.items() if entry.after and drug not in by_drug for name in drug}
    split = {drug for drug in by_drug if drug not in drugs and drug <= named}
    covered = {name for drug in split for name in drug}
    allergies = [(entry, mention) for entry in entries for mention in _allergies(entry)]
    found: list[Discrepancy] = []
    for drug, own in by_drug.items():
        if running := [order for order in own if _is_running(order, date)]:
            concept = order_concept(running[0])
            clashes = (m for entry, m in allergies if not _names(drug, concept).isdisjoint(_allergens(entry)))
            found += [Discrepancy("allergy", running[0].drug, mention, running[0]) for mention in clashes]
            found += _compare(drugs.get(drug), running, date) if drug not in split else ()
    # A table that has only the list on arrival says nothing of the other.
    sides = {order.side or "after" for order in orders} or {"after"}
    for drug, entry in drugs.items():
        if drug not in by_drug and drug <= covered:
            continue
        ordered = {side for order in by_drug.get(drug, ()) for side in ([order.side] if order.side else sides)}
        if regimen := next(filter(None, (getattr(entry, side) for side in sorted(sides - ordered))), None):
            found.append(Discrepancy("note_only", entry.name, regimen.mentions[0], None, regimen))
    return sorted(found, key=lambda discrepancy: KINDS.index(discrepancy.kind))


def drug_of(order: Order, drugs: dict[Identity, Entry]) -> Identity:
    """An order for insulin glargine is the note's plain "insulin", and the other way round."""
    concept = order_concept(order)
    drug = identity(order_name(order), concept)
    if drug in drugs:
        has_several = any(key > drug and is_local(entry.site) for key, entry in drugs.items())
        sited = _at(site_of(order.drug, order_steps(order)), drug) if has_several else drug
        return sited if sited in drugs else drug
    kin = [key for key, e in drugs.items() if is_kind_of(drug, concept, key) or is_kind_of(key, e.concept, drug)]
    return kin[0] if len(kin) == 1 else drug


def _at(site: str | None, drug: Identity) -> Identity:
    """Mark the cream, drops or spray of a drug that the note also has in another form."""
    return drug | {f"({site})"} if is_local(site) else drug


def _names(drug: Identity, concept: Concept | None) -> frozenset[str]:
    return drug.union(concept.classes if concept else ())


def _allergies(entry: Entry) -> list[Medication]:
    return [mention for mention in entry.mentions if mention.status == "allergy"][:1]


def _allergens(entry: Entry) -> frozenset[str]:
    """An allergy to "penicillin" is to every drug of that class; one to ibuprofen is to ibuprofen alone."""
    concept = entry.concept
    return frozenset([concept.name or ""]) if concept and is_class(concept) else identity(entry.name, concept)


def _is_running(order: Order, date: str | None) -> bool:
    """An order that has ended on an unknown day may explain a drug of the note, but is never held against it."""
    return not order.is_over or bool(date and (order.start == date or (order.end and order.end >= date)))


def _goes_on(order: Order, date: str | None) -> bool:
    if order.side:
        return order.side == "after"
    return order.end > date if order.end and date else not order.is_over


def _compare(entry: Entry | None, orders: list[Order], date: str | None) -> Iterator[Discrepancy]:
    if entry is None:
        yield Discrepancy("table_only", orders[0].drug, None, orders[0])
        return
    onward = [order for order in orders if _goes_on(order, date)]
    on_arrival = [order for order in orders if order.side == "before"]
    if onward and entry.change in ("stopped", "held", "past"):
        yield Discrepancy("stopped_but_ordered", entry.name, entry.deciding, onward[0])
    elif entry.change in ("not_taken", "possible") or (entry.change == "past" and on_arrival):
        yield Discrepancy("table_only", entry.name, entry.deciding, orders[0])
    elif entry.change != "allergy":
        unlisted = [order for order in orders if order.side and not getattr(entry, order.side)]
        yield from (Discrepancy("table_only", entry.name, entry.deciding, order) for order in unlisted[:1])
    compared = [(on_arrival, [entry.before]), (onward, [entry.after])]
    if not (onward or on_arrival):  # Orders that end on the note's day may be of either list.
        compared = [(orders, [entry.after, entry.before])]
    for own, sides in compared:
        regimens = list(filter(None, sides))
        misfits = [_misfit(regimen, own) for regimen in regimens]
        if misfits and all(misfits):
            yield Discrepancy("other_dose", entry.name, regimens[0].mentions[0], misfits[0], regimens[0])


def _misfit(regimen: Regimen, orders: list[Order]) -> Order | None:
    """Return an order that fits no step of a regimen, unless the orders together make up its day."""
    misfit = next((order for order in orders if not agree(order_steps(order), regimen.steps)), None)
    if misfit and len(orders) + len(regimen.steps) > 2 and has_dose(regimen.steps):
        together = [replace(step, stage=None) for order in orders for step in order_steps(order)[:1]]
        if (totals := sizes(together, regimen.steps)) and is_close(*totals):
            return None
    return misfit
