import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medslot.document import Concept, Document, Entity, Medication, Span, Step
from medslot.formats.csv import format_row
from medslot.formats.fhir import format_bundle
from medslot.formats.note_files import write_note_files
from medslot.formats.rows import ENTITIES, MEDICATIONS, layout_for
from medslot.formats.table import format_table

TAPER = Medication(
    Span(0, 9, "prednisne", 0.9),
    dose=[Span(10, 15, "20\nmg", 0.6), Span(21, 26, "10 mg", 0.8)],
    status="active",
    steps=[Step(20, 20, "mg", "oral"), Step(10, 10, "mg", "oral")],
    concept=Concept("RxNorm", "8640", "prednisone", ("prednisone",), "prednisone"),
)
ALLERGY = Medication(Span(30, 35, "sulfa"), status="allergy")
NOTE = Document("n1", medications=[TAPER, ALLERGY])


def as_dicts(layout, document):
    return [dict(zip(layout.columns, row, strict=True)) for row in layout.rows(document)]


def test_a_row_for_each_mention_and_step():
    first, second, allergy = as_dicts(MEDICATIONS, NOTE)
    assert [(row["step"], row["dose_low"], row["status"]) for row in (first, second, allergy)] == [
        (1, 20, "active"),
        (2, 10, "active"),
        (None, None, "allergy"),
    ]
    assert (first["dose"], first["standard_route"], first["lowest_score"]) == ("20 mg; 10 mg", "oral", 0.6)
    assert (first["concept_code"], first["corrected"]) == ("8640", "prednisone")


def test_other_labels_get_entity_rows():
    assert layout_for(["PROTEIN"]) == ENTITIES
    document = Document("n1", "p53", [Entity("PROTEIN", 0, 3, "p53", 0.5)])
    (row,) = as_dicts(ENTITIES, document)
    assert (row["label"], row["text"], row["end"], row["score"]) == ("PROTEIN", "p53", 3, 0.5)
    assert "PROTEIN  p53" in format_table(document)


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "\t=1", " =1", "\r=1"])
def test_formulas_stay_text(text):
    assert next(csv.reader(io.StringIO(format_row([text, -1.5]), newline=""))) == [f"'{text}", "-1.5"]


@given(st.lists(st.text('ab,;"\r\n\t ').map("x".__add__), min_size=1))
def test_csv_cells_come_back(cells):
    assert list(csv.reader(io.StringIO(format_row(cells), newline=""))) == [cells]


def test_the_table_shows_corrections_and_can_set_allergies_apart():
    listed, allergies = format_table(NOTE, allergies_apart=True).split("n1: allergies")
    assert "RxNorm:8640 prednisone [corrected to prednisone]" in listed
    assert "sulfa" in allergies
    assert "sulfa" not in listed


@pytest.mark.parametrize(
    ("steps", "shown"),
    [
        ([Step(1000, 1000, "mg", "oral", 2, 2)], "1000 mg, 2×/day"),
        ([Step(20, 20, "mg"), Step(0.5, 1, "tablet", None, 1 / 7, 1 / 7)], "20 mg; 0.5–1 tablet, 1×/week"),
        ([Step(dose_unit="mg", daily_dose_low=60, daily_dose_high=60)], "60 mg/day"),
        ([Step(per_day_low=4, per_day_high=6)], "?, 4–6×/day"),
        ([], "?"),
    ],
)
def test_the_table_shows_the_dose_as_read(steps, shown):
    medication = Medication(Span(0, 4, "iron"), dose=[Span(5, 9, "some")], steps=steps)
    assert format_table(Document("n", medications=[medication])).rstrip().endswith(f"  {shown}")


@pytest.mark.parametrize("write", [MEDICATIONS.rows, format_bundle])
def test_output_grows_in_step_with_an_endless_taper(write):
    def size(count):
        doses = [Span(5 * n, 5 * n + 4, "5 mg") for n in range(1, count + 1)]
        taper = Medication(Span(0, 4, "iron"), dose=doses, steps=[Step(5, 5, "mg")] * count)
        return len(str(write(Document("n", medications=[taper]))))

    assert size(1000) < 5 * size(250)


def test_the_table_holds_no_terminal_commands():
    assert "\x1b" not in format_table(Document("\x1b[2J", medications=[Medication(Span(0, 5, "a\x1b[0m"))]))


def test_no_id_leads_outside_the_folder_or_over_another_note(tmp_path):
    odd = ["../up", str(tmp_path / "absolute"), "a/../../up", "..", "", "a\\..\\b", "nul", "x" * 300, "a\0", "ok.txt/b"]
    ids = ["ok", "ward/1", *odd]
    write_note_files(tmp_path / "out", [(key, {".txt": repr(key)}) for key in ids])
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert sorted(path.read_text() for path in tmp_path.rglob("*.txt")) == sorted(map(repr, ids))
    assert (tmp_path / "out/ward/1.txt").is_file()
