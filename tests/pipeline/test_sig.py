import csv
import json

import pandas as pd
import pytest

import medslot
from medslot.errors import FormatError

TABLE = """rx_id,drug_name,sig,ward
007,metformin 500 mg tablets,take 2 twice daily,A
007,,as directed,B
009,prednisone 5 mg,"2 daily for 3 days, then 1 daily",C
010,senna,,D
"""


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "orders.csv").write_text(TABLE)
    return path


def test_each_row_gives_one_object_and_the_unread_are_counted(cli, table):
    code, out, err = cli("sig", table, "--drug-column", "drug_name", "--to", "jsonl")
    rows = [json.loads(line) for line in out.splitlines()]
    assert [(row["id"], [step["dose_low"] for step in row["steps"]]) for row in rows] == [
        ("007", [1000]),
        ("007", []),
        ("009", [10, 5]),
        ("010", []),
    ]
    assert (code, rows[0]["text"]) == (0, "take 2 twice daily")
    assert "directions: 4; not read, and so with no steps: 2" in err


def test_a_drug_column_counts_only_when_it_is_named(cli, table):
    assert "2 dose · 2×/day" in cli("sig", table)[1]


def test_csv_parquet_and_a_frame_hold_the_same_rows(cli, table, tmp_path):
    for name in ("steps.csv", "steps.parquet"):
        assert cli("sig", table, "--drug-column", "drug_name", "--keep", "ward", "--out", tmp_path / name)[0] == 0
    frame = medslot.sig(pd.read_csv(table, dtype=str), drug_column="drug_name", keep=["ward"])
    rows = list(csv.DictReader((tmp_path / "steps.csv").read_text().splitlines()))
    assert [(row["ward"], row["step"], row["daily_dose_high"]) for row in rows] == [
        ("A", "1", "2000"),
        ("B", "", ""),
        ("C", "1", "10"),
        ("C", "2", "5"),
        ("D", "", ""),
    ]
    assert list(frame.columns) == list(rows[0])
    assert frame["dose_low"].equals(pd.read_parquet(tmp_path / "steps.parquet")["dose_low"])


def test_a_text_file_holds_a_direction_a_line(cli, tmp_path):
    (path := tmp_path / "sigs.txt").write_text("1 tab bid\n\n2 puffs prn\n")
    rows = map(json.loads, cli("sig", path, "--to", "jsonl")[1].splitlines())
    assert [(row["id"], row["steps"][0]["dose_unit"]) for row in rows] == [("sigs:1", "tablet"), ("sigs:3", "puff")]


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--drug-column", "product"], "Set --drug-column to one of"), (["--to", "fhir"], "Choose from: table, jsonl")],
)
def test_a_wrong_option_is_named(cli, table, options, message):
    code, out, err = cli("sig", table, *options)
    assert (code, out, message in err) == (1, "", True)


def test_the_input_is_never_overwritten(cli, table):
    assert cli("sig", table, "--out", table, "--force")[0] == 1
    assert table.read_text() == TABLE


def test_the_python_function():
    assert medslot.sig("2 bd", "ibuprofen 200 mg tablets")[0].daily_dose_high == 800
    with pytest.raises(FormatError, match="drug_column"):
        medslot.sig(pd.DataFrame({"id": ["1"], "sig": ["1 bd"]}), drug_column="product")
    with pytest.raises(TypeError, match="takes a string"):
        medslot.sig(["1 bd"])
