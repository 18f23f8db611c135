import csv
import io
import json

import pytest

from medslot.document import Concept, Document, Medication, Span
from medslot.formats import omop


def note_nlp(cli, path, notes, *options):
    source = path.with_suffix(".jsonl")
    source.write_text("".join(json.dumps({"id": key, "text": text}) + "\n" for key, text in notes.items()))
    assert cli("extract", source, "--model", "rules", "--to", "omop", "--out", path, *options).code == 0
    return path


def test_two_runs_of_notes_with_any_ids_load_into_one_table(cli, cdm, tmp_path):
    first = {"12": "- Aspirin 81 mg\0 daily, warfarin 5 mg", "ward/b;c": '=Start "metformin" 500 mg.'}
    cdm.load("note_nlp", note_nlp(cli, tmp_path / "first.csv", first))
    rows = cdm.load("note_nlp", note_nlp(cli, tmp_path / "second.csv", {"ward/b;c": "Stop digoxin."}))
    by_name = {row["lexical_variant"]: row for row in rows}
    assert set(by_name) == {"Aspirin", "warfarin", "metformin", "digoxin"}
    assert by_name["Aspirin"]["note_id"] == 12
    assert by_name["Aspirin"]["snippet"] == "- Aspirin 81 mg  daily, warfarin 5 mg"
    assert by_name["metformin"]["snippet"] == first["ward/b;c"]
    assert by_name["metformin"]["note_id"] == by_name["digoxin"]["note_id"] < 0
    assert by_name["digoxin"]["term_modifiers"].startswith("note_source_value=ward/b%3Bc;status=stopped")


def test_athena_gives_the_standard_concept(cli, cdm, athena, tmp_path):
    path = note_nlp(cli, tmp_path / "out.csv", {"1": "Takes Zestril and digoxin."}, "--terminology", athena)
    assert [row["note_nlp_concept_id"] for row in cdm.load("note_nlp", path)] == [901, 0]


@pytest.mark.parametrize(("system", "vocabulary"), [("SNOMED-CT", "SNOMED"), ("RxNorm", "RxNorm")])
def test_codes_are_given_under_omops_names_for_their_vocabularies(system, vocabulary):
    medication = Medication(Span(0, 4, "Drug"), concept=Concept(system, "7"))
    (line,) = omop.note_nlp_records(Document("1", "Drug", medications=[medication]))
    row = dict(zip(omop.COLUMNS[1:], next(csv.reader(io.StringIO(line))), strict=True))
    assert (row["term_modifiers"], row["note_nlp_concept_id"]) == (f"vocabulary={vocabulary};code=7", "0")
