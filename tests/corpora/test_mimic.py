import pytest

from medslot.document import Slot
from medslot.preprocessing.corpora.mimic.matching import Summary
from medslot.preprocessing.corpora.mimic.tables import Prescription

ROWS = "SUBJECT_ID,HADM_ID,DRUG_TYPE,DRUG,DOSE_VAL_RX,DOSE_UNIT_RX,ROUTE\n"
NOTES = "SUBJECT_ID,HADM_ID,CATEGORY,ISERROR,TEXT\n"


def mimic3(rows, notes):
    return {"PRESCRIPTIONS.csv.gz": ROWS + "\n".join(rows), "NOTEEVENTS.csv": NOTES + "\n".join(notes)}


def summary(patient, *lines):
    return f'{patient},{patient}0,Discharge summary,,"' + "\n".join(lines) + '"'


@pytest.mark.parametrize(
    ("lines", "best", "points"),
    [
        (["Senna helped.", "Senna 25 mg", "senna 5mg tablet p.o.", "Senna 5 mg Tab PO"], 2, 6),
        (["5. Senna [**5-1**]", "Senna 0.5", "Senna 5.0"], 2, 2),
        (["Sennaplus 5 mg PO", "Give 5 mg PO", "senna by mouth"], 2, 2),
    ],
)
def test_the_earliest_line_with_most_points_wins(lines, best, points):
    order = Prescription("Senna (Bulk)", "5", "mg", "PO/NG", prod_strength="5mg Tablet", form_unit_disp="TAB")
    assert Summary(["\n".join(lines)]).best_line(order) == (lines[best], points)


def test_each_step_drops_its_rows(prepare):
    drugs = ["Senna", "Senna", "Iron", "Zinc", "Heparin"]
    rows = [*(f"1,10,MAIN,{drug},5,mg,PO" for drug in drugs), "1,10,BASE,Water,5,mL,IV", "1,11,MAIN,Senna,5,mg,PO"]
    notes = [
        summary(1, "1. Senna 5 mg PO at night", "2. Iron 5 mg PO at night", "Zinc " + "and so on " * 40),
        "1,10,Nursing,,Heparin 5 mg PO",
        "1,10,Discharge summary,1,Heparin 5 mg PO",
        "1,,Discharge summary,,Heparin 5 mg PO",
        summary(2, "7. SENNA 5 mg PO at night, please.").replace(",20,", ",20.0,"),
    ]
    result = prepare("mimic", mimic3([*rows, "2,20,MAIN,Senna,5,mg,PO"], notes))
    assert result.out.startswith(
        "8 prescription rows 7 name a drug that is not a diluent 6 have a discharge summary of the same admission "
        "5 match a line 4 match a line of at most 300 characters 2 are left without near-duplicates"
    )
    assert [pair.text for pair in result.pairs] == ["1. Senna 5 mg PO at night", "2. Iron 5 mg PO at night"]
    assert result.pairs[0].slots == [Slot("name", "Senna"), Slot("dose", "5 mg"), Slot("route", "PO")]
    assert [(bool(d.text), bool(d.slots)) for d in result.unpaired_text] == [(True, False)] * 2
    assert [(bool(d.text), bool(d.slots)) for d in result.unpaired_slots] == [(False, True)] * 2


def test_held_out_patients_reach_no_other_file(prepare):
    rows = [f"{n},{n}0,MAIN,{drug},{n},mg,PO" for n in range(1, 101) for drug in ("Senna", "Iron")]
    result = prepare("mimic", mimic3(rows, [summary(n, f"Senna {n} mg", f"Iron {n} mg") for n in range(1, 101)]))
    [patient] = {pair.meta["patient"] for pair in result.dev}
    assert len(result.pairs) == len(result.unpaired_text) == len(result.unpaired_slots) == 198
    assert all(f" {patient} " not in document.text for document in result.pairs + result.unpaired_text)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_mimic4_takes_frequency_and_duration_from_the_pharmacy(prepare, separator):
    tables = {
        "hosp/prescriptions.csv": "subject_id,hadm_id,pharmacy_id,drug,dose_val_rx,dose_unit_rx,route\r\n"
        "1,10,7,Senna,08.60,mg,PO\r\n1,10,,Iron,,,\r\n",
        "hosp/pharmacy.csv.gz": "\ufeffpharmacy_id,frequency,duration,duration_interval\n7,BID,3,Days\n,QHS,,\n",
    }
    tables = {name: content.replace(",", separator) for name, content in tables.items()}
    values = sorted([slot.value for slot in row.slots] for row in prepare("mimic", tables).unpaired_slots)
    assert values == [["Iron"], ["Senna", "08.60 mg", "PO", "BID", "3 Days"]]
    notes = {"note/discharge.csv.gz": 'note_id,subject_id,hadm_id,text\n1-DS-1,1,10,"___ ""well""\nSenna 8.6 mg"\n'}
    assert [pair.text for pair in prepare("mimic", tables | notes, "--force").pairs] == ["Senna 8.6 mg"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"NOTEEVENTS.csv": NOTES}, "holds no prescriptions.csv"),
        ({"prescriptions.csv": ROWS.replace("HADM_ID,", "")}, "prescriptions.csv lacks the column hadm_id"),
        ({"prescriptions.csv": ""}, "prescriptions.csv"),
        ({"prescriptions.csv": ROWS + "1,10,MAIN,Senna,5,mg,PO\n1,Secret\n"}, "prescriptions.csv, row 3,"),
        ({"a/prescriptions.csv": ROWS, "b/PRESCRIPTIONS.csv": ROWS}, "different releases"),
        (mimic3(["1,10,MAIN,Senna,5,mg,PO"], [summary(2, "Secret")]), "no discharge summary of any admission"),
        (mimic3([], [summary(1, "fine"), '1,10,Discharge summary,,"Secret"x,"y']), "NOTEEVENTS.csv"),
    ],
)
def test_bad_tables_are_named_but_not_quoted(prepare, files, message):
    result = prepare("mimic", files)
    assert result.code == 1
    assert message in result.err
    assert "Secret" not in result.err


def test_a_download_cut_short_is_refused(prepare, tmp_path):
    prepare("mimic", {"PRESCRIPTIONS.csv.gz": ROWS + "".join(f"{n},{n},MAIN,D{n},5,mg,PO\n" for n in range(5000))})
    [table] = tmp_path.rglob("*.gz")
    table.write_bytes(table.read_bytes()[:-5000])
    assert "check that the download is complete" in prepare("mimic", table.parent, "--force").err
