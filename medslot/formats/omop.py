"""Rows of the NOTE_NLP table of the OMOP Common Data Model 5.4: one for each drug mention."""

import csv
import io
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache
from importlib.metadata import version
from typing import Any

from medslot.document import ATTRIBUTE_LABELS, Concept, Document, Entity, Medication, Span, Status
from medslot.formats.jsonl import to_plain
from medslot.formats.omop_ids import integer_id
from medslot.formats.rows import is_repeat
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
_VOCABULARY_IDS = {"SNOMED-CT": "SNOMED"}
_NO_MATCHING_CONCEPT = 0
_TEXT_WIDTH = 250
_MODIFIERS_WIDTH = 2000
_CONTEXT = 60
_CUT = "truncated=true"


def note_nlp_records(document: Document) -> list[str]:
    """Return a note's rows as lines of CSV."""
    return [format_record(row) for row in note_nlp_rows(document)]


def note_nlp_rows(document: Document) -> list[tuple[Any, ...]]:
    """Return a note's rows without their first column, which numbers the rows of the whole file.

    A model of other labels than medications gets a row for each entity.
    """
    if medications := document.medications:
        return [_row(document, m.name, m.concept, m.status, _medication_modifiers(m, document)) for m in medications]
    entities = [entity for entity in document.entities if entity.label not in (*ATTRIBUTE_LABELS, "name")]
    return [_row(document, entity.span, entity.concept, None, _entity_modifiers(entity)) for entity in entities]


def format_record(values: Iterable[Any]) -> str:
    """Return a line of CSV for a database: text stays as it is, but for NUL, which PostgreSQL cannot store."""
    line = io.StringIO()
    csv.writer(line).writerow(value.replace("\0", " ") if isinstance(value, str) else value for value in values)
    return line.getvalue().removesuffix("\r\n") + "\n"


def concept_id(system: str | None, code: str | None) -> int:
    """Return the standard concept id of a code from Athena's files, and OMOP's "no matching concept" for any other."""
    return int(code) if system == "OMOP" and code and code.isdecimal() else _NO_MATCHING_CONCEPT


def _row(document: Document, span: Span, concept: Concept | None, status: Status | None, modifiers: Modifiers) -> tuple:
    snippet = " ".join(document.text[max(0, span.start - _CONTEXT) : span.end + _CONTEXT].split())
    note_id = integer_id(document.id)
    source = [("note_source_value", document.id)] if note_id < 0 else []
    return (
        note_id,
        None,
        snippet[:_TEXT_WIDTH],
        str(span.start),
        span.text[:_TEXT_WIDTH],
        concept_id(concept.system, concept.code) if concept else _NO_MATCHING_CONCEPT,
        _NO_MATCHING_CONCEPT,
        _system(),
        date.today().isoformat(),
        None,
        *_PRESENCE[status],
        join_modifiers([*source, *modifiers], is_cut=len(span.text) > _TEXT_WIDTH),
    )


@cache
def _system() -> str:
    return f"medslot {version('medslot')}"


def _medication_modifiers(medication: Medication, document: Document) -> Modifiers:
    for key in ("status", "when", "action", "start_date", "end_date"):
        yield key, getattr(medication, key)
    yield "repeat", is_repeat(medication, document) or None
    yield from _concept_modifiers(medication.concept)
    for label in ATTRIBUTE_LABELS:
        yield label, " | ".join(span.text for span in getattr(medication, label))
    for number, step in enumerate([] if is_repeat(medication, document) else medication.steps, start=1):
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
        yield "vocabulary", _VOCABULARY_IDS.get(concept.system or "", concept.system)
        yield from (("code", concept.code), ("concept_name", concept.name))
        yield from (("ingredients", " | ".join(concept.ingredients)), ("corrected", concept.corrected))


def join_modifiers(modifiers: Iterable[tuple[str, Any]], *, is_cut: bool = False) -> str:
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
