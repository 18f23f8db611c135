import json
from base64 import b64encode

import pytest

from medslot.document import Document
from tests.formats.reading import documents

TEXT = "Digoxin 125 µg – daily"
NOTE = Document("d1", TEXT, patient="p7", date="2024-03-25")


def attachment(text=TEXT, kind="text/plain", encoding="utf-8"):
    return {"contentType": kind, "data": b64encode(text.encode(encoding)).decode()}


def reference(*attachments, **changes):
    return {
        "resourceType": "DocumentReference",
        "id": "d1",
        "status": "current",
        "text": {"div": "<div>A summary</div>"},
        "subject": {"reference": "Patient/p7"},
        "date": "2024-03-25T23:30:00-08:00",
        "content": [{"attachment": item} for item in attachments or [attachment()]],
    } | changes


def report(**parts):
    subject = {"reference": "urn:uuid:p7"}
    return {
        "resourceType": "DiagnosticReport",
        "id": "d1",
        "subject": subject,
        "effectiveDateTime": "2024-03-25",
    } | parts


def bundle(*resources):
    return {"resourceType": "Bundle", "type": "searchset", "entry": [{"resource": item} for item in resources]}


@pytest.mark.parametrize(
    "resource",
    [
        reference(),
        reference(attachment(kind="text/plain; charset=UTF-16LE", encoding="utf-16-le")),
        reference(attachment(kind="text/plain;charset=iso-8859-1", encoding="cp1252")),
        reference(attachment("%PDF-", "application/pdf"), attachment("<p>a</p>", "text/html"), attachment()),
        reference(subject={"reference": "https://example.org/fhir/Patient/p7/_history/2"}),
        reference(subject={"identifier": {"value": "p7"}}, date=None, context={"period": {"start": "2024-03-25"}}),
        reference({"url": "#b"}, contained=[{"resourceType": "Binary", "id": "b", **attachment()}]),
        report(presentedForm=[attachment()]),
        report(conclusion=TEXT),
        bundle({"resourceType": "Patient", "id": "p7"}, report(result=[]), bundle(reference())),
        bundle(reference({"url": "Binary/b"}), {"resourceType": "Binary", "id": "b", **attachment()}),
    ],
)
def test_a_note_comes_with_its_patient_and_date(saved, resource):
    assert documents(saved("a.ndjson", json.dumps(resource))) == [NOTE]
    assert documents(saved("a.json", json.dumps(resource, indent=2))) == [NOTE]


def test_what_is_not_read_is_counted_and_listed(saved, caplog):
    resources = [
        reference(id="wrong", status="entered-in-error"),
        reference(id="draft", docStatus="entered-in-error"),
        reference(attachment("%PDF-", "application/pdf"), id="scan"),
        reference(attachment("%PDF-"), id="mislabelled"),
        reference({"contentType": "text/plain", "url": "Binary/9"}, id="link"),
        reference({"data": "Not base64!"}, id="garbled"),
        reference(id="odd", content=5),
        reference(status="superseded"),
    ]
    *failures, note = documents(saved("a.ndjson", "\n".join(map(json.dumps, resources))))
    causes = {"scan": "PDF", "mislabelled": "PDF", "link": "only a link", "garbled": "base64", "odd": "no attachment"}
    assert ([failure.id for failure in failures if causes[failure.id] in failure.cause], note) == (list(causes), NOTE)
    assert all(part in caplog.text for part in ("skipped wrong", "skipped draft", "2 FHIR resources entered in error"))


def test_a_bulk_export_is_read_as_a_folder(saved, tmp_path):
    saved("DocumentReference.000.ndjson", json.dumps(reference(type={"coding": [{"display": "Consult note"}]})))
    saved("Patient.000.ndjson", json.dumps({"resourceType": "Patient", "id": "p7", "text": {"div": "Ann"}}))
    saved("log.ndjson", json.dumps({"eventId": "kickoff"}))
    (note,) = documents(tmp_path, keep=["type"])
    assert (note.text, note.meta) == (TEXT, {"type": "Consult note"})


def test_a_transaction_gives_the_patients_id_rather_than_the_entrys_address(saved):
    transaction = bundle(reference(attachment(kind="text/richtext"), subject={"reference": "urn:uuid:9"}))
    transaction["entry"].append({"fullUrl": "urn:uuid:9", "resource": {"resourceType": "Patient", "id": "p7"}})
    assert documents(saved("a.json", json.dumps(transaction))) == [NOTE]
