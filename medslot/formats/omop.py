"""Rows of the NOTE_NLP table of the OMOP Common Data Model 5.4: one for each drug mention."""

from collections.abc import Iterator
from datetime import date
from functools import cache
from importlib.metadata import version
from typing import Any

from medslot.document import ATTRIBUTE_LABELS, Concept, Document, Entity, Medication, Span
from medslot.formats.jsonl import to_plain
from medslot.formats.wording import describe_amount

COLUMNS = (
    "note_nlp_id",
    "note_id",
    "section_concept_id",
    "snippet",
    "offset",
    "lexical_variant",
    "note_nlp_concept_id",
    "note_nlp_source_concept_id",
    "nlp_system",
    "nlp_date",
    "nlp_datetime",
    "term_exists",
    "term_temporal",
    "term_modifiers",
)

Modifiers = Iterator[tuple[str, Any]]

# A cohort that selects term_exists = 'Y' must not find drugs that the patient never took.
_PRESENCE = {
    "active": ("Y", "present"),
    "held": ("Y", "past"),
    "stopped": ("Y", "past"),
    "not_taken": ("N", None),
    "allergy": ("N", None),
    "possible": ("N", None),
    None: (None, None),
}
_NO_MATCHING_CONCEPT = 0
_TEXT_WIDTH = 250
_MODIFIERS_WIDTH = 2000
_CONTEXT = 60
_CUT = "truncated=true"


def note_nlp_rows(document: Document) -> list[tuple[Any, ...]]:
    """Return a note's rows without their first column, which counts the rows of the whole file.

    A model of other labels than medications gets a row for each entity.
    """
    if document.medications:
        return [_row(document, m.name, _PRESENCE[m.status], _medication_modifiers(m)) for m in document.medications]
    entities = [entity for entity in document.entities if entity.label not in (*ATTRIBUTE_LABELS, "name")]
    return [_row(document, entity.span, _PRESENCE[None], _entity_modifiers(entity)) for entity in entities]


def _row(document: Document, span: Span, presence: tuple[str | None, str | None], modifiers: Modifiers) -> tuple:
    snippet = " ".join(document.text[max(0, span.start - _CONTEXT) : span.end + _CONTEXT].split())
    return (
        document.id,
        None,
        snippet[:_TEXT_WIDTH],
        str(span.start),
        span.text[:_TEXT_WIDTH],
        _NO_MATCHING_CONCEPT,
        _NO_MATCHING_CONCEPT,
        _system(),
        date.today().isoformat(),
        None,
        *presence,
        _join(modifiers, is_cut=len(span.text) > _TEXT_WIDTH),
    )


@cache
def _system() -> str:
    return f"medslot {version('medslot')}"


def _medication_modifiers(medication: Medication) -> Modifiers:
    yield "status", medication.status
    yield from _concept_modifiers(medication.concept)
    for label in ATTRIBUTE_LABELS:
        yield label, " | ".join(span.text for span in getattr(medication, label))
    for number, step in enumerate(medication.steps, start=1):
        for key, value in to_plain(step).items():
            if key == "amounts":
                value = [*map(describe_amount, step.amounts)]
            yield f"step{number}_{key}", " | ".join(value) if isinstance(value, list) else value
    yield "score", medication.name.score


def _entity_modifiers(entity: Entity) -> Modifiers:
    yield "label", entity.label
    yield from _concept_modifiers(entity.concept)
    yield "score", entity.score


def _concept_modifiers(concept: Concept | None) -> Modifiers:
    if concept:
        yield from (("vocabulary", concept.system), ("code", concept.code), ("concept_name", concept.name))
        yield from (("ingredients", " | ".join(concept.ingredients)), ("corrected", concept.corrected))


def _join(modifiers: Modifiers, *, is_cut: bool) -> str:
    """Return key=value pairs. Those that overrun the column are left out whole, and the last pair says so."""
    pairs = []
    room = _MODIFIERS_WIDTH - len(_CUT)
    for key, value in modifiers:
        if value is None or value == "":
            continue
        pair = f"{key}={_value(value)}"
        if len(pair) < room:
            pairs.append(pair)
            room -= len(pair) + 1
        else:
            is_cut = True
    return ";".join([*pairs, _CUT] if is_cut else pairs)


def _value(value: Any) -> str:
    """A note's own ";" and "=" are percent-encoded, so that its text cannot pass for another modifier."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.12g}"
    return " ".join(str(value).split()).replace("%", "%25").replace(";", "%3B").replace("=", "%3D")
