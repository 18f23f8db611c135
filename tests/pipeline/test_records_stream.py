import json

import pandas as pd
import pytest

from medslot.document import Document, Medication, Span
from medslot.formats.jsonl import write_documents
from medslot.formats.reading import ReadOptions
from medslot.pipeline.records_stream import is_path, python_notes, stream_records

TEXT = "Takes Zorvia and digoxin."
SAVED = [
    Document("empty", "Takes aspirin."),
    Document("n", TEXT, medications=[Medication(Span(6, 12, "Zorvia"), status="held", when="plan")], patient="7"),
]


def names(notes, model="rules", **options):
    with python_notes(notes, ReadOptions()) as source:
        batches = list(stream_records(source, model=model, **options))
    found = [[medication.name.text for medication in note.medications] for done in batches for note in done.records]
    return found, [failure.id for done in batches for failure in done.failures]


@pytest.mark.parametrize("workers", [1, 2])
def test_saved_records_are_used_as_they_are_with_no_model(tmp_path, workers):
    write_documents(path := tmp_path / "saved.jsonl", SAVED)
    assert names(path, "no-such-model", workers=workers) == ([[], ["Zorvia"]], [])


def test_notes_and_saved_records_go_together_and_a_bad_line_fails_alone(tmp_path):
    write_documents(saved := tmp_path / "saved.jsonl", SAVED)
    saved.write_text(saved.read_text() + '{"id": "cut", "te')
    (plain := tmp_path / "plain.jsonl").write_text(
        json.dumps({"id": "p", "text": "Takes digoxin.", "medications": [{"name": "digoxin"}]})
    )
    assert names([saved, plain]) == ([[], ["Zorvia"], ["digoxin"]], [f"{saved}:3"])


@pytest.mark.parametrize("notes", ["Takes digoxin.", ["Takes digoxin."], pd.DataFrame({"text": ["Takes digoxin."]})])
def test_texts_and_frames_go_through_the_model(notes):
    assert names(notes) == ([["digoxin"]], [])


@pytest.mark.parametrize(
    ("value", "expected"),
    [("missing.csv", True), ("Vicodin 5/500", False), ("amoxicillin/clavulanate", False), ("See list.txt", False)],
)
def test_a_string_is_a_path_only_if_it_is_written_like_one(value, expected):
    assert is_path(value) is expected
