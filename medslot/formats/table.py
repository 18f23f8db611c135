"""A table for each note, as plain text for reading at a terminal. No value is ever cut short."""

import re
from collections.abc import Sequence

from rich.cells import cell_len

from medslot.document import ATTRIBUTE_LABELS, Concept, Document, Medication, Step
from medslot.formats.rows import attribute_text
from medslot.formats.wording import any_amount, describe_note, how_often

_ALWAYS_SHOWN = frozenset({"name", "status", "dose", "route", "frequency"})
# One very long value would otherwise pad every row of its note.
_WIDEST_PADDING = 48
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def format_table(document: Document, *, allergies_apart: bool = False) -> str:
    """Return the note's id over its medications, or its entities if it has none. A note with neither gives nothing."""
    title = " · ".join(filter(None, [document.id, describe_note(document)]))
    if not document.medications:
        rows = [{"label": e.label, "text": e.text, "concept": _concept(e.concept)} for e in document.entities]
        return section(title, rows)
    apart = "allergy" if allergies_apart else ""
    listed = [_cells(medication) for medication in document.medications if medication.status != apart]
    allergies = [_cells(medication) for medication in document.medications if medication.status == apart]
    return section(title, listed) + section(f"{title}: allergies", allergies)


def printable(text: str) -> str:
    """Return text on one line, without the characters that a terminal would obey."""
    return _UNPRINTABLE.sub("\ufffd", " ".join(text.split()))


def _cells(medication: Medication) -> dict[str, str]:
    words = [(label, attribute_text(medication, label) or "") for label in ATTRIBUTE_LABELS]
    words.insert(ATTRIBUTE_LABELS.index("reason"), ("read as", _read_as(medication)))
    concept = _concept(medication.concept)
    return {
        "name": medication.name.text,
        "status": medication.status or "",
        **dict(words),
        "concept": "" if concept.casefold() == medication.name.text.casefold() else concept,
    }


def _read_as(medication: Medication) -> str:
    """Return each step's dose and frequency. A question mark stands for a dose that was not read as a number."""
    unread = "?" if medication.dose else ""
    steps = [(any_amount(step) or unread, how_often(step)) for step in medication.steps or [Step()]]
    return "; ".join(", ".join(filter(None, parts)) for parts in steps if any(parts))


def _concept(concept: Concept | None) -> str:
    if concept is None:
        return ""
    ingredients = ", ".join(concept.ingredients) if concept.code else ""
    parts = [
        concept.code and f"{concept.system}:{concept.code}",
        concept.name,
        f"({ingredients})" if ingredients and ingredients.casefold() != (concept.name or "").casefold() else None,
        concept.corrected and f"[corrected to {concept.corrected}]",
    ]
    return " ".join(filter(None, parts))


def section(title: str, rows: Sequence[dict[str, str]]) -> str:
    """Return rows in columns under a title. A column that is empty throughout is mostly left out."""
    if not rows:
        return ""
    names = [name for name in rows[0] if name in _ALWAYS_SHOWN or any(row[name] for row in rows)]
    body = [[printable(row[name]) for name in names] for row in rows]
    widths = [min(_WIDEST_PADDING, max(map(cell_len, column))) for column in zip(names, *body, strict=True)]
    lines = [
        "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True))
        for cells in (names, ["-" * width for width in widths], *body)
    ]
    return "".join([printable(title), "\n", *(f"  {line.rstrip()}\n" for line in lines), "\n"])
