"""FHIR R4: a Bundle for each note, of MedicationStatement and, for allergies, AllergyIntolerance."""

import json
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote
from uuid import NAMESPACE_URL, UUID, uuid5

from medslot.document import Concept, Document, Medication, Span
from medslot.formats.fhir_dosage import SNOMED, Json, dosages
from medslot.formats.fhir_status import statement_status
from medslot.formats.rows import is_repeat

_RESOURCE_ID = re.compile(r"(?!\.+$)[A-Za-z0-9.-]{1,64}")
_NESTED = (dict, list)
_HL7 = "http://terminology.hl7.org/CodeSystem"
_SYSTEMS = {
    "RxNorm": "http://www.nlm.nih.gov/research/umls/rxnorm",
    "DrugBank": "https://www.drugbank.ca",
    "SNOMED-CT": SNOMED,
}


def format_bundle(document: Document) -> str:
    """Return a note's Bundle as one line. The same note always gives the same ids."""
    namespace = uuid5(NAMESPACE_URL, ascii((document.id, document.text)))
    bundle = {
        "resourceType": "Bundle",
        "id": str(namespace),
        "identifier": _identifier(document.id),
        "type": "collection",
        "entry": [_entry(medication, document, namespace) for medication in document.medications],
    }
    return json.dumps(_pruned(bundle), ensure_ascii=False, check_circular=False) + "\n"


def _entry(medication: Medication, document: Document, namespace: UUID) -> Json:
    note, patient = document.id, _patient(document)
    place = f"{medication.name.start}-{medication.name.end}"
    key = uuid5(namespace, place)
    is_allergy = medication.status == "allergy"
    corrected = medication.concept and medication.concept.corrected
    comments = [f"Spelling corrected to {corrected}."] if corrected else []
    if not is_allergy:
        comments += [f"Adverse event: {_line(span.text)}" for span in medication.adverse_event]
    resource = {
        "resourceType": "AllergyIntolerance" if is_allergy else "MedicationStatement",
        "id": str(key),
        "identifier": [{"system": "urn:medslot:mention", "value": f"{_line(note)}#{place}"}],
        **(_allergy(medication, patient) if is_allergy else _statement(medication, patient, document)),
        "recordedDate" if is_allergy else "dateAsserted": document.date,
        "note": [{"text": comment} for comment in comments],
    }
    return {"fullUrl": key.urn, "resource": resource}


def _patient(document: Document) -> Json:
    if not document.patient:
        return {"type": "Patient", "display": f"The patient of note {_line(document.id)}"}
    reference = f"Patient/{document.patient}" if _RESOURCE_ID.fullmatch(document.patient) else None
    return {"reference": reference, "type": "Patient", "identifier": {"value": _line(document.patient)}}


def _statement(medication: Medication, patient: Json, document: Document) -> Json:
    start, end = medication.start_date, medication.end_date
    return {
        "status": statement_status(medication, document),
        "medicationCodeableConcept": _drug(medication),
        "subject": patient,
        "effectivePeriod": {"start": start, "end": end} if not (start and end) or start[: len(end)] <= end else None,
        "derivedFrom": [{"type": "DocumentReference", "identifier": _identifier(document.id)}],
        "reasonCode": _texts(medication.reason),
        "dosage": None if is_repeat(medication, document) else dosages(medication),
    }


def _allergy(medication: Medication, patient: Json) -> Json:
    return {
        "clinicalStatus": {"coding": [{"system": f"{_HL7}/allergyintolerance-clinical", "code": "active"}]},
        "verificationStatus": {
            "coding": [{"system": f"{_HL7}/allergyintolerance-verification", "code": "unconfirmed"}]
        },
        "category": ["medication"],
        "code": _drug(medication),
        "patient": patient,
        "reaction": [{"manifestation": _texts(medication.adverse_event)}],
    }


def _drug(medication: Medication) -> Json:
    return {"coding": [medication.concept and _coding(medication.concept)], "text": _line(medication.name.text)}


def _coding(concept: Concept) -> Json | None:
    if not (concept.system and concept.code):
        return None
    system = _SYSTEMS.get(concept.system) or f"urn:medslot:terminology:{quote(concept.system, safe='')}"
    return {"system": system, "code": _line(concept.code), "display": concept.name}


def _identifier(note: str) -> Json:
    return {"system": "urn:medslot:note", "value": note if note.strip() else None}


def _texts(spans: Iterable[Span]) -> list[Json]:
    return [{"text": _line(span.text)} for span in spans]


def _line(text: str) -> str:
    return " ".join(text.split())


def _pruned(value: Json | list[Any]) -> Any:
    """FHIR forbids null, and empty strings, lists and objects."""
    kept = {}
    for key, item in enumerate(value) if isinstance(value, list) else value.items():
        if item is not None and ((item := _pruned(item) if isinstance(item, _NESTED) else item) or item == 0):
            kept[key] = item
    return list(kept.values()) if isinstance(value, list) else kept
