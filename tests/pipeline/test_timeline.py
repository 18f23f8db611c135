import csv
import io
import json
import tempfile
from contextlib import closing
from dataclasses import replace
from datetime import date
from pathlib import Path

import pandas as pd
import polars
import pytest

import medslot
from medslot.era import Era
from medslot.errors import ConfigError
from medslot.formats import drug_exposure
from medslot.formats.jsonl import write_documents
from medslot.formats.omop_ids import integer_id
from medslot.pipeline.ledger import Checkpoint, Ledger
from medslot.pipeline.output import partial_folder
from tests.clinical.patients import notes_of

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/cohort.csv"
NOTES = [
    *notes_of(
        "01-01 Start [Zestril|active plan start] [10 mg|do] [daily|f].",
        "01-10 - Stop [lisinopril|stopped plan].\0",
        patient="7",
    ),
    *notes_of(
        "02-01 [Morphine|active current] [30 mg|do] [bid|f]. Once took [Zocor|stopped past].",
        "03-01 Feels well.",
        patient="=mrn/8",
    ),
]


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def saved(tmp_path):
    def save(notes=NOTES, name="saved.jsonl"):
        write_documents(tmp_path / name, notes)
        return tmp_path / name

    return save


def test_the_order_of_notes_and_the_workers_change_nothing(cli, saved):
    result = cli("timeline", saved(), "--to", "csv")
    assert [(row["patient"], row["ingredient"], row["end_date"]) for row in rows_of(result.out)] == [
        ("7", "lisinopril", "2024-01-10"),
        ("'=mrn/8", "morphine", "2024-03-01"),
        ("'=mrn/8", "simvastatin", ""),
    ]
    parts = saved(NOTES[::-2], "a.jsonl"), saved(NOTES[::2], "b.jsonl")
    assert cli("timeline", *parts, "--to", "csv", "--workers", 2).out == result.out


def test_notes_are_read_by_the_default_model(cli):
    rows = rows_of(cli("timeline", EXAMPLE, "--to", "csv", "--ingredient", "lisinopril").out)
    assert [(row["start_date"], row["daily_dose_high"]) for row in rows] == [("2024-01-09", "10"), ("2024-03-12", "20")]


def test_notes_with_no_patient_or_date_are_counted_and_named(cli, saved):
    lost = [
        replace(NOTES[0], id="a", patient=None),
        replace(NOTES[0], id="b", date=None),
        replace(NOTES[3], id="c", date=None),
    ]
    result = cli("timeline", saved(lost + NOTES))
    assert (result.code, result.out) == (0, cli("timeline", saved()).out)
    for line in ("no patient: a", "no date: b, c", "notes left out, as they have no date: 2"):
        assert line in result.err.splitlines()


def test_with_no_patient_at_all_nothing_is_written_or_left_behind(cli, saved, tmp_path, monkeypatch):
    source = saved([replace(note, patient=None) for note in NOTES])
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    result = cli("timeline", source, "--out", tmp_path / "eras.csv")
    assert (result.code, "--patient-column" in result.err, "4 read" in result.err) == (1, True, True)
    assert list(tmp_path.iterdir()) == [source]


def test_a_damaged_line_is_named_and_the_rest_written(cli, saved):
    with (source := saved()).open("a") as out:
        out.write("{broken\n")
    result = cli("timeline", source, "--to", "jsonl")
    assert (result.code, f"{source}:5" in result.err) == (3, True)
    assert [json.loads(line)["total_mme"] for line in result.out.splitlines()] == [None, 60, None]


def test_an_output_is_not_replaced_unasked_nor_in_a_format_for_mentions(cli, saved, tmp_path):
    assert [cli("timeline", saved(), "--out", tmp_path / "eras.csv").code for _ in range(2)] == [0, 1]
    assert "cannot be written as brat" in cli("timeline", saved(), "--to", "brat").err


def test_python_gives_the_rows_of_parquet(cli, saved, tmp_path):
    cli("timeline", saved(), "--out", tmp_path / "eras.parquet")
    written = polars.read_parquet(tmp_path / "eras.parquet")
    assert written.equals(polars.from_pandas(medslot.timeline(NOTES)))
    assert medslot.cohort(written, drug_class="statin", stopped=True)["patient"].to_list() == ["=mrn/8"]


def test_a_frame_of_notes_gives_a_frame_of_eras():
    notes = pd.DataFrame({"who": [5, 5], "date": pd.to_datetime(["2024-02-01", "2024-01-01"])})
    notes["text"] = ["Feels well.", "Medications: warfarin 5 mg daily"]
    eras = medslot.timeline(notes, "rules", patient_column="who", drug_class="anticoagulant", on=date(2024, 1, 15))
    assert eras[["patient", "ingredient", "end_date"]].to_numpy().tolist() == [["5", "warfarin", "2024-02-01"]]
    with pytest.raises(ConfigError, match=r"^drug_class nothing"):
        medslot.cohort(eras, drug_class="nothing")


def test_a_saved_timeline_can_be_asked_again_however_pandas_read_it(cli, saved):
    eras = pd.read_csv(io.StringIO(cli("timeline", saved(), "--to", "csv").out), parse_dates=["start_date", "end_date"])
    assert medslot.cohort(eras, min_mme=50, on="2024-02")["total_mme"].tolist() == [60]
    assert medslot.cohort(eras, ingredient="Prinivil")[["patient", "end_date"]].to_numpy().tolist() == [
        ["7", "2024-01-10"]
    ]
    assert medslot.cohort(eras, min_mme=61).empty


def test_two_runs_load_into_drug_exposure(cli, saved, cdm, athena, tmp_path):
    for name, notes in (("first", NOTES[:2]), ("second", NOTES[2:])):
        result = cli("timeline", saved(notes), "--to", "omop", "--terminology", athena, "--out", tmp_path / name)
        rows = {row["drug_source_value"]: row for row in cdm.load("drug_exposure", tmp_path / name)}
    assert "needs both dates: 1" in result.err
    assert {key: value for key, value in rows.pop("lisinopril").items() if value and key != "drug_exposure_id"} == {
        "person_id": 7,
        "drug_concept_id": 901,
        "drug_exposure_start_date": date(2024, 1, 1),
        "drug_exposure_end_date": date(2024, 1, 10),
        "drug_type_concept_id": 32858,
        "stop_reason": "stopped",
        "quantity": 100,
        "sig": "Zestril 10 mg daily",
        "drug_source_value": "lisinopril",
        "dose_unit_source_value": "mg",
    }
    (morphine,) = rows.values()
    assert (morphine["person_id"] < 0, morphine["drug_concept_id"], morphine["stop_reason"]) == (True, 0, None)
    assert morphine["sig"].startswith("person_source_value=%3Dmrn/8;")


def test_two_patients_never_share_a_person_id():
    assert integer_id("007") == integer_id("7")
    exposures = drug_exposure.DrugExposures()
    lines = [next(exposures([Era(patient, "aspirin", "2024-01-01", "2024-01-02")])) for patient in ("007", "7")]
    assert len({line.partition(",")[0] for line in lines}) == 2


def test_an_unfinished_extraction_is_not_dropped_unasked(cli, saved, tmp_path):
    partial_folder(out := tmp_path / "out.csv").mkdir()
    with closing(Ledger(partial_folder(out) / "progress.sqlite")) as ledger:
        ledger.save(Checkpoint(notes=5))
    assert "unfinished extraction" in cli("timeline", saved(), "--out", out).err
    cli("timeline", saved(), "--out", out, "--force")
    assert rows_of(out.read_text())


def test_a_documents_date_may_be_in_any_spelling():
    notes = [replace(NOTES[0], date="January 5, 2024 10:30")]
    assert list(medslot.timeline(notes).start_date) == ["2024-01-05"]
