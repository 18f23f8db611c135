import csv
import io
import json

import pytest

from medslot.formats.jsonl import read_documents

TEXT = "Start Lasix 40 mg, and aspirin 81 mg."
SLOTS = [("name", "lasix"), ("dose", "40mg"), ("name", "aspirin"), ("dose", "81 mg"), ("route", "by mouth")]


def spans(path):
    return [(entity.label, entity.text) for document in read_documents(path) for entity in document.entities]


@pytest.fixture
def saved(tmp_path):
    def save(**document):
        (tmp_path / "in.jsonl").write_text(json.dumps({"id": "n1", "text": TEXT, **document}) + "\n")
        return tmp_path / "in.jsonl"

    return save


def test_slots_are_aligned_and_what_is_not_in_the_text_is_counted(cli, saved, tmp_path):
    source = saved(slots=[{"label": label, "value": value} for label, value in SLOTS])
    result = cli("convert", source, "--out", tmp_path / "out.jsonl")
    (document,) = read_documents(tmp_path / "out.jsonl")
    assert [(m.name.text, m.dose[0].text, m.route) for m in document.medications] == [
        ("Lasix", "40 mg", []),
        ("aspirin", "81 mg", []),
    ]
    assert len(document.slots) == len(SLOTS)
    assert "could not be placed in their text, and so have no span: 1" in result.err


@pytest.mark.parametrize("name", ["brat", "conll", "i2b2"])
def test_predictions_come_back_from_each_label_format(cli, extract, tmp_path, name):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/123").write_text("Start furosemide 40 mg daily\nand aspirin 81 mg daily\n")
    extract(tmp_path / "notes", "--out", tmp_path / "first.jsonl")
    assert cli("convert", tmp_path / "first.jsonl", "--to", name, "--out", tmp_path / "labels").code == 0
    notes = ["--notes", tmp_path / "notes"] if name == "i2b2" else []
    assert cli("convert", tmp_path / "labels", *notes, "--out", tmp_path / "back.jsonl").code == 0
    assert spans(tmp_path / "back.jsonl") == spans(tmp_path / "first.jsonl") != []


@pytest.mark.parametrize("name", ["csv", "table", "fhir", "omop", "html", "conll", "jsonl"])
def test_converting_predictions_equals_extracting_to_that_format(cli, extract, write_notes, tmp_path, name):
    extract(write_notes(3), "--out", tmp_path / "out.jsonl.gz")
    assert cli("convert", tmp_path / "out.jsonl.gz", "--to", name).out == extract(write_notes(3), "--to", name).out


def test_gold_labels_get_records_only_where_the_format_needs_them(cli, saved):
    entities = [{"label": "name", "start": 6, "end": 11, "text": "Lasix"}]
    source = saved(entities=[*entities, {"label": "dose", "start": 12, "end": 17, "text": "40 mg"}])
    assert json.loads(cli("convert", source, "--to", "jsonl").out) == json.loads(source.read_text())
    (row,) = csv.DictReader(io.StringIO(cli("convert", source, "--to", "csv").out))
    assert (row["name"], row["status"], row["dose_low"]) == ("Lasix", "active", "40")


def test_other_labels_give_entity_rows_and_no_medication_formats(cli, saved):
    source = saved(entities=[{"label": "CHEMICAL", "start": 6, "end": 11, "text": "Lasix"}])
    assert cli("convert", source, "--to", "csv").out.splitlines()[1].startswith("n1,CHEMICAL,Lasix")
    assert "holds medications" in cli("convert", source, "--to", "fhir").err


def test_plain_notes_become_unlabelled_documents(cli, tmp_path):
    (tmp_path / "a.csv").write_text("id;text\n01;Lasix\n")
    assert json.loads(cli("convert", tmp_path / "a.csv", "--to", "jsonl").out) == {"id": "01", "text": "Lasix"}


def test_standard_input_keeps_its_labels(cli, saved, monkeypatch):
    line = saved(entities=[{"label": "name", "start": 6, "end": 11, "text": "Lasix"}]).read_bytes()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(line)))
    assert json.loads(cli("convert", "-", "--to", "jsonl").out) == json.loads(line)


def test_a_bad_line_leaves_no_output_and_the_input_is_never_replaced(cli, saved, tmp_path):
    source = saved(entities=[{"label": "name", "start": 6, "end": 11, "text": "Lasix"}])
    assert "overwrite the input" in cli("convert", source, "--out", source, "--force").err
    source.write_text(source.read_text() + source.read_text().replace('"start": 6', '"start": 5'))
    result = cli("convert", source, "--out", tmp_path / "out.csv")
    assert (result.code, "in.jsonl:2" in result.err) == (1, True)
    assert list(tmp_path.iterdir()) == [source]


def test_the_columns_of_plain_notes_can_be_named(cli, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"mrn": "01", "hpi": "Lasix"}')
    result = cli("convert", tmp_path / "a.jsonl", "--text-column", "hpi", "--id-column", "mrn", "--to", "jsonl")
    assert json.loads(result.out) == {"id": "01", "text": "Lasix", "patient": "01"}


def test_a_relatives_drug_gets_no_record_on_its_way_back_from_brat(cli, extract, tmp_path):
    (tmp_path / "n.txt").write_text("Her mother takes warfarin.\n\nStart furosemide 40 mg daily.")
    extract(tmp_path / "n.txt", "--to", "brat", "--out", tmp_path / "review")
    assert "warfarin" in (tmp_path / "review/n.ann").read_text()
    cli("prepare", "brat", tmp_path / "review", "--rename", "dose=dose", "--out", tmp_path / "data")
    for source in tmp_path / "review", tmp_path / "data/train.jsonl":
        rows = csv.DictReader(io.StringIO(cli("convert", source, "--to", "csv").out))
        assert [row["name"] for row in rows] == ["furosemide"]


def test_a_row_always_has_a_status_and_a_given_one_is_kept(cli, saved):
    lasix, aspirin = {"start": 6, "end": 11, "text": "Lasix"}, {"start": 23, "end": 30, "text": "aspirin"}
    source = saved(medications=[{"name": lasix}, {"name": aspirin, "status": "held"}])
    rows = csv.DictReader(io.StringIO(cli("convert", source, "--to", "csv").out))
    assert [row["status"] for row in rows] == ["active", "held"]


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.conll", "redirected"])
def test_evaluate_reads_what_convert_reads(cli, saved, tmp_path, name):
    source, path = saved(entities=[{"label": "name", "start": 6, "end": 11, "text": "Lasix"}]), tmp_path / name
    cli("convert", source, "--to", "conll" if name == "a.conll" else "jsonl", "--out", path)
    assert json.loads(cli("evaluate", path, path, "--json").out)["span/name/f1"] == 1


def test_a_document_file_may_be_utf16_as_powershell_redirects_it(saved):
    source = saved()
    source.write_text(source.read_text(), encoding="utf-16")
    assert [document.text for document in read_documents(source)] == [TEXT]
