"""What the pipeline does for a hospital's notes, whatever the model: plain text, language, patient and date."""

import csv
import io
import json
from pathlib import Path

import pandas as pd
import pytest

import medslot
from medslot.document import Document, Entity
from medslot.errors import FormatError
from medslot.semisup import adapt

STORED = Path(__file__).resolve().parents[1] / "stored/format1/models"
HTML = "<p>Allergies: codeine</p><p>Take furosemide 20&#8211;40 mg daily</p>"
PLAIN = "Allergies: codeine\nTake furosemide 20–40 mg daily"
SPANISH = (
    "La paciente acude a la consulta porque tiene un dolor en el pecho desde hace dos semanas y no puede dormir por "
    "las noches. Se le indica que tome furosemida con las comidas y que vuelva en un mes para una revisión."
)
TABLE = {
    "note_id": ["n1", "n1", "n2"],
    "line": [2, 1, 1],
    "mrn": ["007", "007", None],
    "note_date": ["01/03/2024", "01/03/2024", "28/03/2024"],
    "status": ["signed", "signed", None],
    "text": ["codeine", "Allergies:", "Take furosemide 20&#8211;40 mg daily"],
}
COLUMNS = ["id", "patient", "date", "note_status", "name", "status", "dose_low"]
ROWS = [
    ["n1", "007", "2024-03-01", "signed", "codeine", "allergy", None],
    ["n2", None, "2024-03-28", None, "furosemide", "active", 20],
]


@pytest.fixture(scope="module")
def rules():
    return medslot.load("rules")


@pytest.fixture
def table(tmp_path):
    with (tmp_path / "notes.csv").open("w", newline="") as out:
        csv.writer(out).writerows([list(TABLE), *zip(*TABLE.values(), strict=True)])
    return tmp_path / "notes.csv"


@pytest.mark.parametrize("model", ["default", "rules", STORED / "adapt"])
def test_the_built_in_models_and_their_offspring_read_plain_english(model):
    extractor = medslot.load(model)
    assert extractor(HTML) == extractor(PLAIN)
    with pytest.raises(FormatError, match="not English"):
        extractor(SPANISH)


def test_a_research_model_or_corpus_is_left_as_it_is(rules, extract, tmp_path):
    assert [document.text for document in medslot.load(STORED / "crf").pipe([HTML, SPANISH])] == [HTML, SPANISH]
    assert rules(Document("1", HTML, [Entity("name", 14, 21, "codeine")])).text == HTML
    corpus = [{"id": "1", "text": HTML}, {"id": "2", "text": SPANISH, "slots": [{"label": "name", "value": "a"}]}]
    (tmp_path / "test.jsonl").write_text("\n".join(map(json.dumps, corpus)))
    result = extract(tmp_path / "test.jsonl", "--to", "jsonl")
    assert [json.loads(line)["text"] for line in result.out.splitlines()] == [HTML, SPANISH]


def test_a_note_in_another_language_fails_alone(extract, tmp_path):
    (tmp_path / "a.txt").write_text(SPANISH)
    (tmp_path / "b.rtf").write_text(r"{\rtf1 furosemide 40 mg po qd\par}")
    result = extract(tmp_path)
    assert (result.code, "failed: a: it is not English" in result.err, "40 mg" in result.out) == (3, True, True)


def test_patient_date_and_kept_columns_reach_every_output(extract, cli, table, tmp_path):
    import pyarrow.parquet as pq

    def output(name):
        return extract(table, "--keep", "status", "--to", name).out

    extract(table, "--keep", "status", "--out", tmp_path / "out.parquet", "--workers", "2")
    assert [[row[name] for name in COLUMNS] for row in pq.read_table(tmp_path / "out.parquet").to_pylist()] == ROWS
    assert [next(csv.DictReader(io.StringIO(output("csv"))))[name] for name in COLUMNS[:4]] == ROWS[0][:4]
    for name in "table", "html":
        assert "patient 007 · 2024-03-01 · status: signed" in output(name)
    allergy, statement = (json.loads(line)["entry"][0]["resource"] for line in output("fhir").splitlines())
    assert (allergy["patient"]["reference"], allergy["recordedDate"]) == ("Patient/007", "2024-03-01")
    assert ("reference" in statement["subject"], statement["dateAsserted"]) == (False, "2024-03-28")
    (tmp_path / "saved.jsonl").write_text(output("jsonl"))
    assert cli("convert", tmp_path / "saved.jsonl", "--keep", "status", "--to", "csv").out == output("csv")
    assert '"patient": "007"' in extract(table, "--summary", "--to", "jsonl").out


def test_convert_reads_an_export_in_json_as_plain_notes(cli, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"note_id": 1, "mrn": 7, "note_text": "a"}')
    assert json.loads(cli("convert", tmp_path / "a.jsonl", "--to", "jsonl").out) == {
        "id": "1",
        "text": "a",
        "patient": "7",
    }


def test_each_kind_of_frame_comes_back_as_itself(rules):
    import duckdb
    import pandas as pd
    import polars as pl
    import pyarrow as pa

    arrow, connection = pa.table(TABLE), duckdb.connect()
    frames = [pd.DataFrame(TABLE), pl.DataFrame(TABLE), arrow, connection.from_arrow(arrow), pl.LazyFrame(TABLE)]
    results = [rules.dataframe(frame, keep=["status"]) for frame in frames]
    assert list(map(type, results)) == [*map(type, frames[:-1]), pl.DataFrame]
    for result in results:
        assert [[row[name] for name in COLUMNS] for row in pa.table(result).to_pylist()] == ROWS
    connection.register("found", results[3])
    assert connection.sql("SELECT count(*) FROM found").fetchall() == [(2,)]
    assert rules.pipe(arrow.select(["text"]).to_reader())["id"].to_pylist() == ["0", "2"]
    assert medslot.extract(frames[1].clear(), "rules").schema == rules.pipe(frames[1]).schema


def test_a_frames_errors(rules):
    import pandas as pd

    notes = pd.DataFrame({"text": [SPANISH, PLAIN], "date": "01/02/2024"})
    with pytest.raises(FormatError, match="Set date_order"):
        rules.dataframe(notes)
    with pytest.raises(FormatError, match="note 0: it is not English"):
        rules.dataframe(notes, date_order="dmy")
    rows = rules.dataframe(notes, date_order="dmy", errors="column")
    assert (rows.error.notna().tolist(), rows.date[1]) == ([True, False, False], "2024-02-01")


def test_spacy_gets_a_doc_of_the_plain_text():
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "HEADING", "pattern": "Allergies"}])
    nlp.add_pipe("medslot", config={"model": "rules"})
    marked = nlp.make_doc(HTML)
    marked.user_data["patient"] = "007"
    ((doc, context),) = nlp.pipe([(marked, "n1")], as_tuples=True)
    assert (doc.text, context, doc.user_data["patient"]) == (PLAIN, "n1", "007")
    assert [span.text for span in doc.ents[:2]] == ["Allergies", "codeine"]


@pytest.mark.parametrize(("teacher", "texts"), [("rules", [PLAIN]), (str(STORED / "crf"), [HTML, SPANISH])])
def test_adapt_learns_from_the_notes_as_its_model_will_read_them(monkeypatch, tmp_path, teacher, texts):
    monkeypatch.setattr(adapt, "train_model", lambda model, data, *_, **__: (model.config, data.unpaired_text))
    notes = [Document("1", HTML), Document("2", SPANISH)]
    config, sample = adapt.adapt(notes, tmp_path, overrides={"start": teacher})
    assert (config.model_dump()["reads_exports"], [note.text for note in sample]) == (teacher == "rules", texts)


def test_the_patient_and_date_may_be_in_a_frames_index():
    notes = pd.DataFrame({"mrn": ["007"], "chartdate": ["2024-03-25"], "note_id": [5], "text": ["digoxin"]})
    rows = medslot.extract(notes.set_index(["mrn", "chartdate", "note_id"]), "rules")
    assert rows[["id", "patient", "date"]].to_numpy().tolist() == [["5", "007", "2024-03-25"]]
