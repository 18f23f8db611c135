import csv
import gzip
import io
import json

import pytest

from medslot.formats.jsonl import read_documents
from medslot.models.rules.model import RulesModel


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/a.txt").write_bytes("Café visit.\r\nStart furosemide 40 mg by mouth daily.\r\n".encode("cp1252"))
    (tmp_path / "notes/empty.txt").touch()
    return tmp_path / "notes"


def test_the_table_goes_to_stdout_and_messages_to_stderr(extract, folder):
    result = extract(folder)
    assert result.code == 0
    assert result.out.splitlines()[3].strip() == "furosemide  active  40 mg  by mouth  daily      40 mg, 1×/day"
    assert "1 mention in 2 notes" in result.err


@pytest.mark.parametrize(
    ("text", "shown"),
    [("fentanyl patch 50 mcg q72h", "50 mcg/hour"), ("heparin 900 units/hr", "900 unit"), ("Lasix 60 mg/day", "60 mg")],
)
def test_a_rate_or_a_total_is_not_shown_as_unread(extract, tmp_path, text, shown):
    (note := tmp_path / "n.txt").write_text(f"Continue {text}.")
    table = extract(note).out
    assert shown in table.splitlines()[3][table.splitlines()[1].index("read as") :] and "?" not in table
    assert "dose not read" not in extract(note, "--to", "html").out


@pytest.mark.parametrize("encoding", ["mac-roman", "cp850", "cp1250", "gb18030"])
def test_another_code_page_gives_the_right_dose_or_none(extract, tmp_path, encoding):
    doses = {"digoxin 125 µg": 125, "bisoprolol 2·5 mg": 2.5, "morphine 5–10 mg": 5, "atenolol 50 mg, ½ tablet": 25}
    for text, dose in doses.items():
        (tmp_path / "n.txt").write_bytes(f"She takes {text} daily.".encode(encoding, "replace"))
        assert {row["dose_low"] for row in rows_of(extract(tmp_path / "n.txt", "--to", "csv").out)} <= {"", str(dose)}


def test_a_dash_for_out_is_standard_output(extract, folder):
    assert extract(folder, "--out", "-").out == extract(folder).out != ""


def test_offsets_count_the_note_as_read(extract, folder, tmp_path):
    extract(folder, "--out", tmp_path / "out.jsonl")
    note, empty = read_documents(tmp_path / "out.jsonl")
    assert (note.id, note.medications[0].name.start) == ("a", len("Café visit.\r\nStart "))
    assert (empty.id, empty.medications) == ("empty", [])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["notes", "out.jsonl"]


def test_csv_parquet_and_gzip_hold_the_same_rows(extract, write_notes, tmp_path):
    import pyarrow.parquet as pq

    notes = write_notes(3)
    printed = extract(notes, "--to", "csv").out
    extract(notes, "--out", tmp_path / "out.parquet")
    extract(notes, "--out", tmp_path / "out.csv.gz")
    assert gzip.decompress((tmp_path / "out.csv.gz").read_bytes()).decode() == printed
    expected = [("000", "active", 1), ("001", "active", 2), ("002", "active", 3)]
    for rows in rows_of(printed), pq.read_table(tmp_path / "out.parquet").to_pylist():
        assert [(row["id"], row["status"], float(row["dose_low"])) for row in rows] == expected


def test_no_notes_give_a_valid_empty_output(extract, write_notes, tmp_path):
    import pyarrow.parquet as pq

    assert extract(write_notes(0), "--to", "csv").out.startswith("id,name,status,")
    extract(write_notes(0), "--out", tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").num_rows == 0


def test_the_other_formats_are_wired(extract, folder, tmp_path):
    extract(folder, "--to", "brat", "--out", tmp_path / "brat")
    extract(folder, "--to", "i2b2", "--out", tmp_path / "i2b2")
    assert (tmp_path / "brat/a.txt").read_bytes().startswith("Café visit.\r\n".encode())
    assert "\tfurosemide" in (tmp_path / "brat/a.ann").read_text()
    assert (tmp_path / "i2b2/a.i2b2.entries").read_text().startswith('m="furosemide" 2:1 2:1')
    assert "furosemide\tB-name" in extract(folder, "--to", "conll").out
    bundles = map(json.loads, extract(folder, "--to", "fhir").out.splitlines())
    assert [bundle["resourceType"] for bundle in bundles] == ["Bundle", "Bundle"]
    first, second = (int(row["note_nlp_id"]) for row in rows_of(extract(folder, folder, "--to", "omop").out))
    assert second == first + 1
    assert extract(folder, "--to", "html").out.rstrip().endswith("</html>")


def test_summary_and_terminology(extract, tmp_path):
    (tmp_path / "n.txt").write_text("Takes furosemide 40 mg daily.\n\nStop furosemide.\n\nAllergies: penicillin")
    (tmp_path / "codes.csv").write_text("name,code\nfurosemide,F1\n")
    result = extract(tmp_path / "n.txt", "--summary", "--terminology", tmp_path / "codes.csv", "--to", "csv")
    assert [(row["name"], row["status"], row["concept_code"]) for row in rows_of(result.out)] == [
        ("furosemide", "stopped", "F1"),
        ("penicillin", "allergy", ""),
    ]


def test_a_lexicon_extends_the_rules(extract, tmp_path):
    (tmp_path / "n.txt").write_text("We spoke of blorp.")
    (tmp_path / "drugs.txt").write_text("Blorp\n")
    assert extract(tmp_path / "n.txt").out == ""
    assert "blorp" in extract(tmp_path / "n.txt", "--lexicon", tmp_path / "drugs.txt").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--to", "cvs"], "Did you mean 'csv'"),
        (["--to", "brat"], "--out"),
        (["--out", "results.xyz"], "names no format"),
        (["--encoding", "base64"], "--encoding base64 is unknown"),
        (["--model", "rulez"], "Did you mean 'rules'"),
        (["--lexicon", "absent.txt"], "absent.txt: no such file"),
        (["--lexicon", "notes/a.txt", "--model", "default"], "--model rules"),
        (["--terminology", "absent.csv"], "absent.csv"),
        (["--to", "csv", "--out", "notes", "--force"], "is a folder"),
        (["--to", "brat", "--out", "notes", "--force"], "overwrite the input"),
        (["--to", "brat", "--out", ".", "--force"], "overwrite the input"),
    ],
)
def test_bad_options_get_a_message(extract, folder, monkeypatch, arguments, message):
    monkeypatch.chdir(folder.parent)
    result = extract(folder, *arguments)
    assert (result.code, result.out) == (1, "")
    assert message in result.err
    assert [path.name for path in folder.parent.iterdir()] == ["notes"]


def test_results_are_replaced_only_by_force_and_keep_their_rights(extract, folder, tmp_path):
    out = tmp_path / "out.csv"
    out.write_text("earlier")
    out.chmod(0o600)
    assert "--force" in extract(folder, "--out", out).err
    assert out.read_text() == "earlier"
    assert extract(folder, "--out", out, "--force").code == 0
    assert ("furosemide" in out.read_text(), out.stat().st_mode & 0o777) == (True, 0o600)


def test_an_output_inside_the_input_folder_is_not_read_as_notes(extract, folder):
    for _ in range(2):
        assert "in 2 notes" in extract(folder, "--to", "brat", "--out", folder / "brat", "--force").err


def test_failed_notes_are_listed_without_their_text_and_spare_the_rest(extract, folder, tmp_path, monkeypatch):
    def predict(model, documents, real=RulesModel.predict):
        if any("Secret" in document.text for document in documents):
            raise ValueError("cannot read Secret")
        return real(model, documents)

    monkeypatch.setattr(RulesModel, "predict", predict)
    (folder / "odd.txt").write_text("Secret")
    (folder / "scan.pdf").write_bytes(b"%PDF-1.7")
    (tmp_path / "half.jsonl").write_text('{"id": "half", "text": "Lasix \\ud83d"}')
    result = extract(folder, tmp_path / "half.jsonl", "--out", tmp_path / "out.jsonl")
    assert result.code == 3
    assert [document.id for document in read_documents(tmp_path / "out.jsonl")] == ["a", "empty"]
    assert [line.split(": ")[1] for line in result.err.splitlines() if line.startswith("failed")] == [
        "odd",
        "scan.pdf",
        "half",
    ]
    assert "Secret" not in result.err


def test_a_bad_header_in_a_later_input_is_refused_at_once(extract, write_notes, tmp_path):
    (tmp_path / "a.csv").write_text("id,first,second\n")
    result = extract(write_notes(600), tmp_path / "a.csv")
    assert (result.code, result.out, "--text-column" in result.err) == (1, "", True)


def test_nothing_is_written_when_no_note_can_be_read(extract, tmp_path):
    (tmp_path / "scan.pdf").write_bytes(b"%PDF-1.7")
    result = extract(tmp_path / "scan.pdf", "--out", tmp_path / "out.csv")
    assert (result.code, "PDF" in result.err) == (1, True)
    assert [path.name for path in tmp_path.iterdir()] == ["scan.pdf"]


def test_duplicate_ids_are_reported_and_kept_apart(extract, tmp_path):
    (tmp_path / "a.csv").write_text("id,text\na,one\na#2,two\na,three\na,four\n")
    result = extract(tmp_path / "a.csv", "--to", "jsonl")
    assert [json.loads(line)["id"] for line in result.out.splitlines()] == ["a", "a#2", "a#2#2", "a#3"]
    assert "duplicate id 'a'" in result.err


def test_values_that_could_not_be_placed_are_counted(extract, write_notes, monkeypatch):
    def predict(model, documents):
        for document in documents:
            document.meta["unplaced"] = 2
        return documents

    monkeypatch.setattr(RulesModel, "predict", predict)
    assert "6 generated values could not be placed" in extract(write_notes(3)).err


def test_meta_comes_out_as_strict_json_without_an_earlier_runs_count(extract, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": "a", "text": "Lasix", "meta": {"age": NaN, "unplaced": "many"}}')
    assert extract(tmp_path / "a.jsonl", "--out", tmp_path / "out.ndjson").code == 0
    assert json.loads((tmp_path / "out.ndjson").read_text())["meta"] == {"age": None}
