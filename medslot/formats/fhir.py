"""FHIR R4: a Bundle for each note, of MedicationStatement and, for allergies, AllergyIntolerance."""

import json
import re
from collections.abc import Iterable
from fractions import Fraction
from math import lcm
from typing import Any
from urllib.parse import quote
from uuid import NAMESPACE_URL, UUID, uuid5

from medslot.document import Concept, Document, Medication, Span, Step
from medslot.formats.rows import STEPS_WITH_WORDS

Json = dict[str, Any]

_RESOURCE_ID = re.compile(r"(?!\.+$)[A-Za-z0-9.-]{1,64}")
_SNOMED = "http://snomed.info/sct"
_UCUM = "http://unitsofmeasure.org"
_HL7 = "http://terminology.hl7.org/CodeSystem"
_SYSTEMS = {
    "RxNorm": "http://www.nlm.nih.gov/research/umls/rxnorm",
    "DrugBank": "https://www.drugbank.ca",
    "SNOMED-CT": _SNOMED,
}
_STATUSES = {
    "active": "active",
    "held": "on-hold",
    "stopped": "stopped",
    "not_taken": "not-taken",
    "possible": "intended",
    None: "unknown",
}
_ROUTE_CODES = {
    "oral": "26643006",
    "intravenous": "47625008",
    "intramuscular": "78421000",
    "subcutaneous": "34206005",
    "sublingual": "37839007",
    "inhaled": "447694001",
    "topical": "6064005",
    "transdermal": "45890007",
    "rectal": "37161004",
    "ophthalmic": "54485002",
    "otic": "10547007",
    "nasal": "46713006",
}
# "unit" has no code, because it stands for international units and for others alike.
_UNIT_CODES = {"mcg": "ug", "mEq": "meq", "mcg/kg": "ug/kg"} | {
    unit: unit for unit in ("mg", "g", "mL", "L", "mmol", "mg/kg", "g/kg", "mL/kg", "mg/m2")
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
    return json.dumps(_pruned(bundle), ensure_ascii=False) + "\n"


def _entry(medication: Medication, document: Document, namespace: UUID) -> Json:
    note, patient = document.id, _patient(document)
    place = f"{medication.name.start}-{medication.name.end}"
    key = uuid5(namespace, place)
    is_allergy = medication.status == "allergy"
    corrected = medication.concept and medication.concept.corrected
    remarks = [f"Spelling corrected to {corrected}."] if corrected else []
    if not is_allergy:
        remarks += [f"Adverse event: {_line(span.text)}" for span in medication.adverse_event]
    resource = {
        "resourceType": "AllergyIntolerance" if is_allergy else "MedicationStatement",
        "id": str(key),
        "identifier": [{"system": "urn:medslot:mention", "value": f"{_line(note)}#{place}"}],
        **(_allergy(medication, patient) if is_allergy else _statement(medication, patient, note)),
        "recordedDate" if is_allergy else "dateAsserted": document.date,
        "note": [{"text": remark} for remark in remarks],
    }
    return {"fullUrl": key.urn, "resource": resource}


def _patient(document: Document) -> Json:
    if not document.patient:
        return {"type": "Patient", "display": f"The patient of note {_line(document.id)}"}
    reference = f"Patient/{document.patient}" if _RESOURCE_ID.fullmatch(document.patient) else None
    return {"reference": reference, "type": "Patient", "identifier": {"value": _line(document.patient)}}


def _statement(medication: Medication, patient: Json, note: str) -> Json:
    spans = sorted({*medication.dose, *medication.route, *medication.frequency, *medication.duration}, key=_place)
    text = " ".join(_line(span.text) for span in spans)
    steps = medication.steps or [Step()]
    return {
        "status": _STATUSES[medication.status],
        "medicationCodeableConcept": _drug(medication),
        "subject": patient,
        "derivedFrom": [{"type": "DocumentReference", "identifier": _identifier(note)}],
        "reasonCode": _texts(medication.reason),
        "dosage": [
            {
                "sequence": number if len(steps) > 1 else None,
                "text": text if number <= STEPS_WITH_WORDS else None,
                **_dosage(step),
            }
            for number, step in enumerate(steps, start=1)
        ],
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


def _dosage(step: Step) -> Json:
    code = _ROUTE_CODES.get(step.route or "")
    bounds = step.days and {"value": _number(step.days), "unit": "d", "system": _UCUM, "code": "d"}
    return {
        "timing": {"repeat": {"boundsDuration": bounds or None, **_repeat(step)}},
        "asNeededBoolean": step.as_needed or None,
        "route": {"coding": [code and {"system": _SNOMED, "code": code}], "text": step.route},
        "doseAndRate": [_dose(step)],
    }


def _repeat(step: Step) -> Json:
    """FHIR counts whole administrations in a period: 3/7 a day is 3 in 7 days."""
    if not (step.per_day_low and step.per_day_high):
        return {}
    low, high = (Fraction(per_day).limit_denominator(10_000) for per_day in (step.per_day_low, step.per_day_high))
    if not low:
        return {}
    if low != high and low.numerator == high.numerator == 1:
        return {"frequency": 1, "period": high.denominator, "periodMax": low.denominator, "periodUnit": "d"}
    if 1 <= low < high and lcm(low.denominator, high.denominator) > 1:
        return {"frequency": 1, "period": _number(24 / high), "periodMax": _number(24 / low), "periodUnit": "h"}
    days = lcm(low.denominator, high.denominator)
    most = int(high * days) if high != low else None
    return {"frequency": int(low * days), "frequencyMax": most, "period": days, "periodUnit": "d"}


def _dose(step: Step) -> Json:
    if step.dose_low is None or step.dose_high is None:
        return {}
    code = _UNIT_CODES.get(step.dose_unit or "")
    low, high = (
        {"value": _number(value), "unit": step.dose_unit, "system": code and _UCUM, "code": code}
        for value in (step.dose_low, step.dose_high)
    )
    return {"doseQuantity": low} if low == high else {"doseRange": {"low": low, "high": high}}


def _identifier(note: str) -> Json:
    return {"system": "urn:medslot:note", "value": note if note.strip() else None}


def _texts(spans: Iterable[Span]) -> list[Json]:
    return [{"text": _line(span.text)} for span in spans]


def _line(text: str) -> str:
    return " ".join(text.split())


def _place(span: Span) -> tuple[int, int]:
    return span.start, span.end


def _number(value: float | Fraction) -> float:
    """A FHIR decimal shows its precision, so 5 must not become 5.0."""
    return int(value) if value == int(value) else float(value)


def _pruned(value: Any) -> Any:
    """FHIR forbids null, and empty strings, lists and objects."""
    if isinstance(value, dict):
        return {key: kept for key, item in value.items() if (kept := _pruned(item)) not in (None, "", [], {})}
    if isinstance(value, list):
        return [kept for item in value if (kept := _pruned(item)) not in (None, "", [], {})]
    return value
