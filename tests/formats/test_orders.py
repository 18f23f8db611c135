import json

import pandas as pd
import pytest

from medslot.errors import FormatError
from medslot.formats.orders import Order, read_orders
from medslot.formats.reading import ReadOptions

HEPARIN = Order("", "Heparin", None, "42", "2150-03-01", "2150-03-04", "5,000", "UNIT")
MIMIC_III = """ROW_ID,SUBJECT_ID,HADM_ID,STARTDATE,ENDDATE,DRUG_TYPE,DRUG,DRUG_NAME_GENERIC,DOSE_VAL_RX,DOSE_UNIT_RX
1,42,9,2150-03-01 00:00:00,2150-03-04 00:00:00,MAIN,Heparin,Heparin Sodium,"5,000",UNIT
2,42,9,2150-03-01 00:00:00,2150-03-04 00:00:00,BASE,D5W,,250,ml
"""
MIMIC_IV = """subject_id,hadm_id,starttime,stoptime,drug_type,drug,dose_val_rx,dose_unit_rx,doses_per_24_hrs
42,9,2150-03-01 08:00:00,2150-03-04 17:00:00,MAIN,Heparin,"5,000",UNIT,3
"""


def read(path, warnings=None):
    options = ReadOptions(warn=(warnings if warnings is not None else []).append)
    return [order._replace(place="") for order in read_orders(path, options)]


@pytest.mark.parametrize(("content", "per_day"), [(MIMIC_III, None), (MIMIC_IV, 3)])
def test_mimic(tmp_path, content, per_day):
    (path := tmp_path / "prescriptions.csv").write_text(content)
    assert read(path) == [HEPARIN._replace(per_day=per_day)]


@pytest.mark.parametrize("suffix", ["csv", "parquet", "xlsx"])
def test_typed_cells_read_like_text(tmp_path, suffix):
    frame = pd.DataFrame({"Note ID": [7], "Drug": ["Lasix"], "dose": [40.0], "per_day": [2], "list": ["After"]})
    getattr(frame, f"to_{suffix.replace('xlsx', 'excel')}")(path := tmp_path / f"o.{suffix}", index=False)
    (order,) = read(path)
    assert (order.note, float(order.dose), order.per_day, order.side) == ("7", 40, 2, "after")


@pytest.mark.parametrize(("cell", "dose"), [("2,5", "2.5"), ("1.25E-01", "0.125"), ("5,000", "5,000"), ("1½", "1½")])
def test_a_spreadsheets_numbers(tmp_path, cell, dose):
    (path := tmp_path / "o.csv").write_text(f"note_id;drug;dose\nn;Lasix;{cell}\n", encoding="utf-8")
    assert [order.dose for order in read(path)] == [dose]


def test_fhir_requests(tmp_path):
    request = {"resourceType": "MedicationRequest", "subject": {"reference": "Patient/42"}, "authoredOn": "2024-01-02"}
    dosage = {
        "timing": {"repeat": {"frequency": 1, "period": 8, "periodUnit": "h"}},
        "doseAndRate": [{"doseQuantity": {"value": 500, "unit": "mg"}}],
    }
    resources = [
        request | {"medicationReference": {"reference": "Medication/m"}, "dosageInstruction": [dosage]},
        {"resourceType": "Medication", "id": "m", "code": {"coding": [{"display": "Keflex"}]}},
        *(request | {"medicationCodeableConcept": {"text": "Lasix"}, "status": s} for s in ("stopped", "cancelled")),
    ]
    bundle = {"resourceType": "Bundle", "entry": [{"resource": resource} for resource in resources]}
    (path := tmp_path / "bundle.json").write_text(json.dumps(bundle, indent=1))
    assert read(path) == [
        Order("", "Keflex", None, "42", "2024-01-02", None, "500", "mg", 3),
        Order("", "Lasix", None, "42", "2024-01-02", is_over=True),
    ]


def test_rows_that_cannot_be_used_are_counted(tmp_path):
    rows = ["7,Lasix,13/01/2024,", "7,,13/01/2024,", "7,Lasix,soon,", "7,Lasix,02/01/2024,later", "7,Zocor,02/01/2024,"]
    (path := tmp_path / "o.csv").write_text("\n".join(["patient,drug,start_date,end_date", *rows]))
    warnings = []
    assert [order.start for order in read(path, warnings)] == ["2024-01-13", "2024-01-02"]
    assert [line.rpartition(": ")[2] for line in warnings] == [f"{n}; the first is {path}:{n + 2}" for n in (1, 2)]


@pytest.mark.parametrize(("content", "cause"), [("note_id,what\n1,Lasix", "drug"), ("drug,dose\nLasix,4", "note_id")])
def test_a_table_that_lacks_a_column_is_refused(tmp_path, content, cause):
    (path := tmp_path / "o.csv").write_text(content)
    with pytest.raises(FormatError, match=cause):
        read(path)
