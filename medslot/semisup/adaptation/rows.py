"""A note's rows beside its drugs, and the names that the rows show to have been missed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from medslot.clinical.discrepancies import drug_of
from medslot.clinical.doses import agree, are_comparable, has_dose
from medslot.clinical.orders import order_concept, order_name, order_steps
from medslot.clinical.reconciliation import Entry, reconcile
from medslot.clinical.same_drug import Identity, concept_of, identity
from medslot.document import Document, Step
from medslot.formats.orders import Order
from medslot.languages.drugs import drugs_spelt_like, entries
from medslot.languages.words import is_known
from medslot.semisup.adaptation.drafts import Draft

ORDERS = "orders"
"""A key of a note's `meta`: its rows, or None if the table cannot speak of it."""

_SHORTEST_NAME = 3
_LONG_WORD = re.compile(r"[^\W\d_]{6,}")


@dataclass(frozen=True, slots=True)
class Match:
    """One drug of a note or of its rows. `entry` is None if only the table has it."""

    key: Identity
    entry: Entry | None
    rows: list[Order]


def rows_of(note: Document) -> list[Order] | None:
    """Return a note's rows. A prescription that was renewed many times counts once."""
    if (rows := note.meta.get(ORDERS)) is None:
        return None
    return list(
        {row._replace(place="", start=None, end=row.end and "?"): row for row in map(Order._make, rows)}.values()
    )


def row_key(row: Order) -> Identity:
    return identity(order_name(row), order_concept(row))


def match(records: Document, rows: Sequence[Order]) -> list[Match]:
    """Pair a note's drugs with its rows, by ingredient.

    An order that ended on an unknown day says nothing, and a drug that has only such orders is left out.
    """
    named = {identity(entry.name, entry.concept): entry for entry in reconcile(records)}
    drugs = {key: Match(key, entry, []) for key, entry in named.items()}
    unclear = set()
    for row in rows:
        key = drug_of(row, named)
        if row.is_over and not (row.end or row.side):
            unclear.add(key)
        else:
            drugs.setdefault(key, Match(key, None, [])).rows.append(row)
    return [drug for drug in drugs.values() if drug.rows or drug.key not in unclear]


def fits(row: Order, steps: Sequence[Step]) -> bool | None:
    """Tell whether a regimen holds a row's dose, or None if they have no doses to compare."""
    ordered = order_steps(row)
    if not (has_dose(ordered) and has_dose(steps) and are_comparable(ordered, steps)):
        return None
    return agree(ordered, [step for step in steps if has_dose([step])])


def names_to_seek(notes: Sequence[Document]) -> list[str]:
    """Return the table's drugs that the rules may pass over: unknown ones, misspelt ones, and words such as "iron"."""
    distinct = {row.drug: row for note in notes for row in rows_of(note) or ()}.values()
    keys = set(map(row_key, distinct))
    names = {name for row in distinct if not order_concept(row) for name in (order_name(row), *row_key(row))}
    names |= {entry.name for entry in entries() if entry.is_ordinary and identity(entry.name, entry.concept) in keys}
    words = {word for note in notes if rows_of(note) for word in _LONG_WORD.findall(note.text.lower())}
    names |= {word for word in words if any(identity(word, concept) in keys for concept in drugs_spelt_like(word))}
    return sorted(name for name in names if len(name) >= _SHORTEST_NAME and name[0].isalpha() and not is_known(name))


def add_missed_names(draft: Draft, rows: Sequence[Order]) -> int:
    """Take the rival mentions of each row's drug that has no mention, and return their number.

    Where the word comes several times ("potassium"), those with a direction are taken, if there are any.
    """
    added = 0
    for drug in match(draft.records(), rows):
        if drug.entry is None:
            own = [g for g in draft.rivals if identity(g.name.text, concept_of(g.medication)) == drug.key]
            directed = [guess for guess in own if guess.medication.steps]
            added += sum(map(draft.add, directed or own))
    return added
