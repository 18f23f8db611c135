"""The two halves of a timeline that can run anywhere: a note to a line, and a patient's lines to their eras."""

import json
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from medslot.clinical.cohorts import Cohort
from medslot.clinical.concepts import ConceptLinker, read_terminology
from medslot.clinical.eras import patient_eras
from medslot.clinical.observations import Observation, observe
from medslot.document import Document
from medslot.era import Era

Line = tuple[str, str | None, str | None, str | None]
"""A note's id, patient and date, and its observations as JSON."""
LINE_COLUMNS: dict[str, type] = dict.fromkeys(("id", "patient", "date", "observations"), str)

_OBSERVATIONS = TypeAdapter(list[Observation])


def note_line(document: Document) -> list[Line]:
    """Return a note's one line. Without a patient or a date it has no observations."""
    patient, date = (document.patient or "").strip() or None, document.date
    return [(document.id, patient, date, json.dumps(observe(document, date)) if patient and date else None)]


def eras_of(lines: Iterable[Line], cohort: Cohort, terminology: Path | None, doubts: Counter[str]) -> list[Era]:
    """Return the eras that a cohort chooses, from all the lines of one patient."""
    observations: list[Observation] = []
    patient, last_note = None, ""
    for _, patient, date, seen in lines:  # noqa: B007 (all have the same patient)
        observations += _OBSERVATIONS.validate_python(json.loads(seen or "[]"))
        last_note = max(last_note, date or "")
    eras = cohort.select(patient_eras(patient or "", observations, last_note), doubts)
    return [_coded(era, _linker(terminology)) for era in eras] if terminology else eras


@cache
def _linker(terminology: Path) -> ConceptLinker:
    return ConceptLinker(terminology=read_terminology(terminology))


def _coded(era: Era, linker: ConceptLinker) -> Era:
    concept = linker.link(era.ingredient)
    return era._replace(concept_system=concept.system, concept_code=concept.code) if concept and concept.code else era
