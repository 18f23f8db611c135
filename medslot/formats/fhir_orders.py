"""FHIR MedicationRequests, from bulk NDJSON or Bundles, as the rows of a table of orders."""

from collections.abc import Iterator
from typing import IO, Any

from medslot.formats.columns import Wanted
from medslot.formats.decoding import text_lines
from medslot.formats.fhir_notes import Json, bare_id, first_text, objects_in, resources_in
from medslot.formats.json_rows import json_values
from medslot.formats.reading import Failure, ReadOptions, Record, cell_text

_DAYS = {"min": 1 / 1440, "h": 1 / 24, "d": 1, "wk": 7, "mo": 30, "a": 365}
_NAME_PATHS = ("text", "coding.display")


def read_requests(stream: IO[bytes], name: str, _: Wanted, options: ReadOptions) -> Iterator[Record | Failure]:
    """Yield a row for each dosage of each request. A Medication that it refers to must be in it or in its Bundle."""
    for place, value in json_values(text_lines(stream, name, options.encoding), name):
        if not isinstance(value, dict):
            yield Failure(place, "not a valid JSON object. Put one FHIR resource on each line.")
            continue
        resources = list(resources_in(value))
        medications = _medications(resources)
        for request in resources:
            if request.get("resourceType") == "MedicationRequest" and not request.get("doNotPerform"):
                cells = _cells(request, medications)
                dosages = objects_in(request.get("dosageInstruction")) or [{}]
                # The later steps of a taper are not what is taken now.
                first = (d for d in dosages if d.get("sequence") == dosages[0].get("sequence"))
                yield from (Record(place, cells | _dosage(dosage)) for dosage in first)


def _medications(resources: list[Json]) -> dict[str, Json]:
    return {bare_id(r.get("id")): r for r in resources if r.get("resourceType") == "Medication"}


def _cells(request: Json, medications: dict[str, Json]) -> dict[str, Any]:
    key = bare_id(first_text(request, "medicationReference.reference", "medication.reference.reference"))
    key = key.rpartition("Medication/")[2]
    medication = _medications(objects_in(request.get("contained"))).get(key) or medications.get(key, {})
    names = [f"{root}.{path}" for root in ("medicationCodeableConcept", "medication.concept") for path in _NAME_PATHS]
    return {
        "drug": first_text(request, *names, "medicationReference.display")
        or first_text(medication, *(f"code.{path}" for path in _NAME_PATHS)),
        "patient": bare_id(first_text(request, "subject.reference")) or first_text(request, "subject.identifier.value"),
        "start": first_text(request, "dosageInstruction.timing.repeat.boundsPeriod.start", "authoredOn"),
        "end": first_text(
            request, "dosageInstruction.timing.repeat.boundsPeriod.end", "dispenseRequest.validityPeriod.end"
        ),
        "status": first_text(request, "status"),
    }


def _dosage(dosage: Json) -> dict[str, Any]:
    amount, repeat = _inside(dosage, "doseAndRate"), _inside(dosage, "timing", "repeat")
    ends = [_inside(amount, "doseRange", end) for end in ("low", "high")]
    quantities = [one for one in (_inside(amount, "doseQuantity"), *ends) if one.get("value")]
    times, period = repeat.get("frequencyMax") or repeat.get("frequency") or 1, repeat.get("period")
    days = _DAYS.get(first_text(repeat, "periodUnit") or "")
    is_timed = (
        days and not repeat.get("dayOfWeek") and all(isinstance(n, int | float) and n > 0 for n in (times, period))
    )
    return {
        "dose": "-".join(cell_text(quantity["value"]) for quantity in quantities),
        "unit": first_text(quantities[-1], "unit", "code") if quantities else None,
        "per_day": times / repeat["period"] / days if is_timed else None,
        "sig": first_text(dosage, "text"),
    }


def _inside(value: Json, *keys: str) -> Json:
    for key in keys:
        value = next(iter(objects_in(value.get(key))), {})
    return value
