"""Documents as flat rows, the same for CSV, Parquet, pandas and Spark."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from typing import Any

from medslot.document import ATTRIBUTE_LABELS, NAME, Amount, Concept, Document, Medication, Step
from medslot.formats.reading import cell_text
from medslot.formats.wording import describe_amount

Row = tuple[Any, ...]

STEPS_WITH_WORDS = 32
"""A mention's words are repeated for this many of its steps. For all, the output would grow with their square."""

_STEP_COLUMNS: dict[str, type] = {
    "dose_low": float,
    "dose_high": float,
    "dose_unit": str,
    "standard_route": str,
    "per_day_low": float,
    "per_day_high": float,
    "as_needed": bool,
    "days": float,
    "daily_dose_low": float,
    "daily_dose_high": float,
}
_CONCEPT_COLUMNS = dict.fromkeys(("concept_system", "concept_code", "concept_name", "ingredients", "corrected"), str)
_PLACE_COLUMNS: dict[str, type] = {"start": int, "end": int, "score": float}
_NOTE_COLUMNS = dict.fromkeys(("patient", "date"), str)
_MENTION_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("when", "action"), str),
    "status_score": float,
    **dict.fromkeys(("start_date", "end_date"), str),
    "same_as": int,
}
_DETAIL_COLUMNS: dict[str, type] = {
    "daily_mme": float,
    "amounts": str,
    **dict.fromkeys(("rate_low", "rate_high"), float),
    "rate_unit": str,
    **dict.fromkeys(("interval_hours_low", "interval_hours_high"), float),
    **dict.fromkeys(("times_of_day", "weekdays"), str),
    **dict.fromkeys(("cycle_days_on", "cycle_days", "doses"), float),
    "up_to": bool,
    "max_dose": float,
    "max_dose_unit": str,
    "max_dose_hours": float,
    "condition": str,
    "stage": int,
    "step_text": str,
}
_mention_values: Callable[[Medication], Row] = attrgetter(*_MENTION_COLUMNS)
_detail_values: Callable[[Step], Row] = attrgetter(*(name.removeprefix("step_") for name in _DETAIL_COLUMNS))
_step_values: Callable[[Step], Row] = attrgetter(*(name.removeprefix("standard_") for name in _STEP_COLUMNS))
_NO_STEP = (None,) * (1 + len(_STEP_COLUMNS)), (None,) * len(_DETAIL_COLUMNS)


@dataclass(frozen=True, slots=True)
class Layout:
    """The names and types of a table's columns, and the function that gives a document's rows.

    Layouts are equal if a row of each stands for the same thing, whichever columns they keep.
    """

    row_of: str
    columns: dict[str, type] = field(compare=False)
    rows: Callable[[Document], list[Row]] = field(compare=False)

    def keeping(self, names: Sequence[str]) -> "Layout":
        """Add columns of the notes' own table, from `meta`. One that is named like ours gets `note_` in front."""
        columns = dict(self.columns)
        for name in names:
            while name.casefold() in (*map(str.casefold, columns), "error"):
                name = f"note_{name}"
            columns[name] = str
        return Layout(self.row_of, columns, partial(_with_kept, self.rows, tuple(names))) if names else self


def layout_for(labels: Collection[str]) -> Layout:
    """Return medication rows for labels that name drugs, and entity rows for any others."""
    return MEDICATIONS if NAME in labels else ENTITIES


def medication_rows(document: Document) -> list[Row]:
    """Return a row for each mention and step. A mention with no steps has one row, with no numbers."""
    rows = []
    for mention, medication in enumerate(document.medications):
        name = medication.name
        texts = [attribute_text(medication, label) for label in ATTRIBUTE_LABELS]
        scores = [name.score, *(span.score for _, span in medication.attributes())]
        lowest = min((score for score in scores if score is not None), default=None)
        after = (*_concept_values(medication.concept), name.start, name.end, name.score, lowest)
        classes = _listed(medication.concept.classes) if medication.concept else None
        after += (document.patient, document.date, mention, *_mention_values(medication), classes)
        own = [] if is_repeat(medication, document) else medication.steps
        steps = [((number, *_step_values(step)), _details(step)) for number, step in enumerate(own, 1)]
        for index, (step, details) in enumerate(steps or [_NO_STEP]):
            words = texts if index < STEPS_WITH_WORDS else [None] * len(texts)
            rows.append((document.id, name.text, medication.status, *words, *step, *after, *details))
    return rows


def is_repeat(medication: Medication, document: Document) -> bool:
    """Tell whether another name of the prescription already has its numbers, which a sum must count once."""
    if medication.same_as is None or not 0 <= medication.same_as < len(document.medications):
        return False
    first = document.medications[medication.same_as]
    return bool(first.steps) and set(medication.dose) <= set(first.dose)


def entity_rows(document: Document) -> list[Row]:
    """Return a row for each entity."""
    return [
        (
            document.id,
            entity.label,
            entity.text,
            *_concept_values(entity.concept),
            entity.start,
            entity.end,
            entity.score,
            document.patient,
            document.date,
        )
        for entity in document.entities
    ]


def attribute_text(medication: Medication, label: str) -> str | None:
    """Return what the note says for one attribute, in one cell."""
    return "; ".join(" ".join(span.text.split()) for span in getattr(medication, label)) or None


def _with_kept(rows: Callable[[Document], list[Row]], names: tuple[str, ...], document: Document) -> list[Row]:
    kept = [cell_text(document.meta.get(name)) or None for name in names]
    return [(*row, *kept) for row in rows(document)]


def _details(step: Step) -> Row:
    return tuple(_listed(value) if isinstance(value, tuple) else value for value in _detail_values(step))


def _listed(items: Sequence[str | Amount]) -> str | None:
    return "; ".join(item if isinstance(item, str) else describe_amount(item) for item in items) or None


def _concept_values(concept: Concept | None) -> Row:
    if concept is None:
        return (None,) * len(_CONCEPT_COLUMNS)
    return concept.system, concept.code, concept.name, _listed(concept.ingredients), concept.corrected


MEDICATIONS = Layout(
    "step",
    {
        **dict.fromkeys(("id", "name", "status", *ATTRIBUTE_LABELS), str),
        "step": int,
        **_STEP_COLUMNS,
        **_CONCEPT_COLUMNS,
        **_PLACE_COLUMNS,
        "lowest_score": float,
        **_NOTE_COLUMNS,
        "mention": int,
        **_MENTION_COLUMNS,
        "classes": str,
        **_DETAIL_COLUMNS,
    },
    medication_rows,
)
ENTITIES = Layout(
    "entity",
    {**dict.fromkeys(("id", "label", "text"), str), **_CONCEPT_COLUMNS, **_PLACE_COLUMNS, **_NOTE_COLUMNS},
    entity_rows,
)
