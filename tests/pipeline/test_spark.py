import runpy
import shutil
import sys
from pathlib import Path

import pytest

from medslot.errors import OutputError
from medslot.formats.limits import MAX_NOTE_CHARACTERS

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/spark_extract.py"


@pytest.fixture
def spark(monkeypatch, tmp_path):
    sql = pytest.importorskip("pyspark.sql")
    if not shutil.which("java"):
        pytest.skip("Spark needs Java")
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.ui.enabled": "false",
        "spark.sql.warehouse.dir": str(tmp_path / "warehouse"),
    }
    with sql.SparkSession.builder.master("local[1]").config(map=settings).getOrCreate() as session:
        yield session


def test_spark_writes_the_rows_of_a_local_run(spark, extract, tmp_path, capsys):
    import pyarrow as pa
    import pyarrow.parquet as pq

    texts = ["Start furosemide 40 mg daily.", None, "a" * (MAX_NOTE_CHARACTERS + 1), "Allergies: penicillin"]
    notes = tmp_path / "my notes/a.parquet"
    notes.parent.mkdir()
    pq.write_table(pa.table({"note_id": ["01", "02", "03", "04"], "note.text": texts}), notes)
    extract(notes, "--out", tmp_path / "local.parquet")
    script = runpy.run_path(str(SCRIPT))

    def run(out, *options):
        return script["run"](spark, script["parse_arguments"]([str(notes), str(out), "--model", "rules", *options]))

    assert run(tmp_path / "out") == 3
    assert "failed: 03: " in capsys.readouterr().err
    rows = pq.read_table(tmp_path / "out").to_pylist()
    assert [row["id"] for row in rows] == ["01", "04"]
    assert rows == pq.read_table(tmp_path / "local.parquet").to_pylist()
    with pytest.raises(OutputError, match="destroy the notes"):
        run(notes.parent, "--force")


def test_spark_joins_rows_and_carries_their_columns(spark):
    from medslot.pipeline.spark import extract_records

    spark.conf.set("spark.sql.shuffle.partitions", 2)
    rows = [("n1", 2, 7, "01/03/2024", "east", "codeine"), ("n2", 1, 8, "28/03/2024", "west", "None")]
    rows += [("n1", 1, 7, "01/03/2024", "east", "<p>Allergies:</p>")]
    notes = spark.createDataFrame(rows, ["note_id", "line", "mrn", "note_date", "ward", "text"])
    found = extract_records(notes, keep=["ward"], model="rules").select("id", "patient", "date", "ward", "status")
    assert list(map(tuple, found.collect())) == [("n1", "7", "2024-03-01", "east", "allergy")]


def test_spark_writes_the_timeline_of_a_local_run(spark, cli, tmp_path, capsys):
    import pandas as pd

    spark.conf.set("spark.sql.shuffle.partitions", 2)
    notes = pd.read_csv(SCRIPT.parents[1] / "examples/cohort.csv", dtype=str).sample(frac=1, random_state=0)
    notes.loc[notes.note_id == "204", "note_date"] = None
    notes.to_parquet(path := tmp_path / "notes.parquet", index=False)
    cli("timeline", path, "--model", "rules", "--out", tmp_path / "local.parquet")
    script = runpy.run_path(str(SCRIPT))
    options = [str(path), str(tmp_path / "out"), "--model", "rules", "--timeline", "--partitions", "2"]
    assert script["run"](spark, script["parse_arguments"](options)) == 3
    assert "204: it has no date" in capsys.readouterr().err
    eras = pd.read_parquet(tmp_path / "out").sort_values("patient", kind="stable", ignore_index=True)
    assert set(eras.patient) == {"1", "2", "3"}
    pd.testing.assert_frame_equal(eras, pd.read_parquet(tmp_path / "local.parquet"))


def test_spark_counts_the_eras_that_a_filter_cannot_decide(spark):
    from medslot.clinical.cohorts import UNKNOWN_DOSE
    from medslot.pipeline.timeline_spark import patient_timelines

    spark.conf.set("spark.sql.shuffle.partitions", 1)
    note = ("n1", "7", "2024-03-01", "Start aspirin 81 mg daily. Start metformin.")
    notes = spark.createDataFrame([note], "id string, patient string, date string, text string").coalesce(1)
    rows = patient_timelines(notes, model="rules", min_dose="50 mg").select("patient", "ingredient", "error")
    assert list(map(tuple, rows.collect())) == [("7", "aspirin", None), ("7", None, f"{UNKNOWN_DOSE}: 1")]
