"""A mention's status as FHIR has it, which tells a finished course from a stopped one, and now from later."""

import re
from functools import cache

from medslot.document import Document, Medication
from medslot.languages.lexicon import read_data

_STATUSES = {
    "active": "active",
    "held": "on-hold",
    "stopped": "stopped",
    "not_taken": "not-taken",
    "possible": "intended",
    None: "unknown",
}
_CLAUSE_END = re.compile(r"[.!?]\s+(?=[^a-z])|[;\n]")
_REACH = 100


def statement_status(medication: Medication, document: Document) -> str:
    """Return the status of a mention's MedicationStatement."""
    if medication.status == "stopped":
        clause = _clause(medication, document.text)
        if _cue("completed").search(clause) and not _cue("cut_short").search(clause):
            return "completed"
    elif medication.status == "active" and _starts_later(medication, document):
        return "intended"
    return _STATUSES[medication.status]


def _starts_later(medication: Medication, document: Document) -> bool:
    if medication.start_date and document.date:
        return medication.start_date > document.date
    if (medication.when, medication.action) != ("plan", "start"):
        return False
    return bool(_cue("later").search(_clause(medication, document.text)))


def _clause(medication: Medication, text: str) -> str:
    name = medication.name
    before = _CLAUSE_END.split(text[max(name.start - _REACH, 0) : name.end])[-1]
    return before + _CLAUSE_END.split(text[name.end : name.end + _REACH])[0]


@cache
def _cue(kind: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(read_data('courses')[kind])})\b", re.IGNORECASE)
