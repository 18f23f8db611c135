import csv
import io
import json
from urllib.parse import unquote

import pytest
from fhir.resources.R4B.bundle import Bundle

from medslot.document import STATUSES, Concept, Document, Entity, Medication, Span, Step
from medslot.formats import omop
from medslot.formats.fhir import format_bundle

NOTE = """Allergies: penicillin (hives)
Medications: prednisone 20 mg PO daily for 3 days, then 10 mg daily for 2 days for asthma.
Oxycodone 5-10 mg q4-6h prn. Hold warfarin. Denies taking aspirin.
"""


def mention(**values):
    return Document("n/1", "Drug 5 mg", medications=[Medication(Span(0, 4, "Drug"), **values)])


def resources(line):
    Bundle.model_validate_json(line)
    return [entry["resource"] for entry in json.loads(line).get("entry", [])]


def modifiers(row):
    return {key: unquote(value) for key, value in (pair.split("=") for pair in row.split(";"))}


@pytest.fixture
def export(cli, tmp_path):
    (tmp_path / "007.txt").write_text(NOTE)
    (tmp_path / "008.txt").write_text("Feels well.")
    return lambda name: cli("extract", tmp_path, "--model", "rules", "--to", name).out


def test_fhir_is_a_valid_bundle_for_each_note(export):
    full, empty = export("fhir").splitlines()
    allergy, prednisone, oxycodone, warfarin, aspirin = resources(full)
    assert resources(empty) == [] and json.loads(full)["identifier"]["value"] == "007"
    assert (allergy["resourceType"], allergy["code"]) == ("AllergyIntolerance", {"text": "penicillin"})
    assert allergy["reaction"] == [{"manifestation": [{"text": "hives"}]}]
    assert [resource["status"] for resource in (prednisone, warfarin, aspirin)] == ["active", "on-hold", "not-taken"]
    assert [
        (d["sequence"], d["doseAndRate"][0]["doseQuantity"]["value"], d["timing"]["repeat"]["boundsDuration"]["value"])
        for d in prednisone["dosage"]
    ] == [(1, 20, 3), (2, 10, 2)]
    (dosage,) = oxycodone["dosage"]
    assert dosage["asNeededBoolean"] and dosage["doseAndRate"][0]["doseRange"]["high"]["value"] == 10
    assert "dosage" not in warfarin


@pytest.mark.parametrize("status", [*STATUSES, None])
def test_only_an_active_drug_is_active_in_fhir_and_present_in_omop(status):
    (resource,) = resources(format_bundle(mention(status=status)))
    (row,) = omop.note_nlp_rows(mention(status=status))
    assert (resource.get("status") == "active") == (row[-3:-1] == ("Y", "present")) == (status == "active")


@pytest.mark.parametrize(
    ("per_day", "expected"),
    [
        ((2, 2), {"frequency": 2, "period": 1, "periodUnit": "d"}),
        ((4, 6), {"frequency": 4, "frequencyMax": 6, "period": 1, "periodUnit": "d"}),
        ((3 / 7, 3 / 7), {"frequency": 3, "period": 7, "periodUnit": "d"}),
        ((1 / 30, 1 / 30), {"frequency": 1, "period": 30, "periodUnit": "d"}),
        ((1 / 42, 1 / 28), {"frequency": 1, "period": 28, "periodMax": 42, "periodUnit": "d"}),
        ((24 / 5, 24 / 4), {"frequency": 1, "period": 4, "periodMax": 5, "periodUnit": "h"}),
    ],
)
def test_fhir_timing_counts_whole_administrations(per_day, expected):
    (resource,) = resources(format_bundle(mention(steps=[Step(per_day_low=per_day[0], per_day_high=per_day[1])])))
    assert resource["dosage"] == [{"timing": {"repeat": expected}}]


def test_fhir_keeps_an_unread_dose_as_text_and_shows_a_correction():
    concept = Concept("RxNorm", "1", "drugg", corrected="drugg")
    (resource,) = resources(format_bundle(mention(dose=[Span(5, 9, "5 mg")], steps=[Step()], concept=concept)))
    assert resource["dosage"] == [{"text": "5 mg"}]
    assert resource["medicationCodeableConcept"]["coding"][0]["system"].endswith("/rxnorm")
    assert resource["note"] == [{"text": "Spelling corrected to drugg."}]


def test_omop_has_a_numbered_row_for_each_mention(export):
    rows = list(csv.DictReader(io.StringIO(export("omop").removeprefix("\ufeff"))))
    assert tuple(rows[0]) == omop.COLUMNS
    assert [(row["note_nlp_id"], row["note_id"], row["term_exists"]) for row in rows] == [
        (str(number), "7", exists) for number, exists in enumerate("NYYYN", start=int(rows[0]["note_nlp_id"]))
    ]
    assert all(NOTE.startswith(row["lexical_variant"], int(row["offset"])) for row in rows)
    taper = modifiers(rows[1]["term_modifiers"])
    assert (taper["status"], taper["step1_dose_low"], taper["step2_dose_low"]) == ("active", "20", "10")


def test_omop_modifiers_cannot_be_forged_and_say_when_they_are_cut():
    forged = Span(0, 1, "5%;status=active")
    (row,) = omop.note_nlp_rows(mention(status="stopped", dose=[forged], steps=[Step(1.0, 1.0, "mg")] * 100))
    found = modifiers(row[-1])
    assert (found["status"], found["dose"], found["truncated"]) == ("stopped", forged.text, "true")
    assert len(row[-1]) <= 2000


def test_omop_takes_the_entities_of_other_models():
    (row,) = omop.note_nlp_rows(Document("1", "PCR", [Entity("PROTEINAS", 0, 3, "PCR", concept=Concept("S", "1"))]))
    assert modifiers(row[-1]) == {"label": "PROTEINAS", "vocabulary": "S", "code": "1"}
