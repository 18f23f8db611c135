import json

import pandas as pd
import pytest

import medslot
from medslot.formats.jsonl import write_documents
from tests.clinical.mentions import note
from tests.formats.test_html import MARKUP, browser  # noqa: F401

NOTES = [
    note(
        "current: Zestril, 10 mg daily",
        "current: Keppra, 500 mg in the morning and 750 mg at night",
        "plan increase: lisinopril, 20 mg daily",
        "plan stopped: digoxin",
        key="n1",
        patient="7",
        date="2024-03-01",
    ),
    note(key="n2"),
]
ORDERS = "note_id,drug,dose,unit\nn1,lisinopril,10,mg\nn1,Lanoxin,,\nn1,levetiracetam,,\n"


@pytest.fixture
def saved(tmp_path):
    write_documents(tmp_path / "saved.jsonl", NOTES)
    (tmp_path / "orders.csv").write_text(ORDERS)
    return tmp_path / "saved.jsonl"


def test_jsonl_has_a_line_for_each_note_and_both_lists_for_each_drug(cli, saved):
    first, second = map(json.loads, cli("reconcile", saved, "--to", "jsonl").out.splitlines())
    zestril, _, digoxin = first["drugs"]
    assert second == {"id": "n2", "patient": None, "date": None, "drugs": []}
    assert [NOTES[0].text[start:end] for start, end in zestril["mentions"]] == ["Zestril", "lisinopril"]
    assert (zestril["ingredients"], zestril["change"]) == (["lisinopril"], "increased")
    assert [zestril[side][0]["dose_low"] for side in ("before", "after")] == [10, 20]
    assert (digoxin["before"], digoxin["after"]) == ([], None)


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_row_is_a_drug_and_sums_the_doses_of_a_day(cli, saved, suffix):
    cli("reconcile", saved, "--out", out := saved.with_name(f"lists.{suffix}"))
    rows = getattr(pd, f"read_{suffix}")(out).fillna({"after_dose_low": 0, "after_daily_dose_low": 0})
    assert rows[["after", "after_dose_low", "after_daily_dose_low"]].to_numpy().tolist() == [
        [True, 20, 20],
        [True, 0, 1250],
        [False, 0, 0],
    ]


@pytest.mark.parametrize("workers", [1, 2])
def test_each_discrepancy_has_its_words_and_its_row(cli, saved, workers):
    orders = saved.with_name("orders.csv")
    result = cli("reconcile", saved, "--orders", orders, "--to", "jsonl", "--workers", workers)
    found = json.loads(result.out.splitlines()[0])["discrepancies"]
    assert [(one["kind"], one["order"]["place"]) for one in found] == [
        ("stopped_but_ordered", f"{orders}:3"),
        ("other_dose", f"{orders}:2"),
    ]
    assert "stopped: digoxin" in found[0]["words"] and "lisinopril, 20 mg" in found[1]["words"]
    assert "on their date: 1; the first is n2" in result.err


def test_the_orders_are_never_overwritten_and_other_formats_are_refused(cli, saved):
    orders = saved.with_name("orders.csv")
    assert cli("reconcile", saved, "--orders", orders, "--out", orders, "--force").code == 1
    assert orders.read_text() == ORDERS
    assert "Choose from: table" in cli("reconcile", saved, "--to", "fhir").err


def test_extracts_rows_are_not_mistaken_for_notes(cli, saved):
    cli("convert", saved, "--out", rows := saved.with_name("rows.csv"))
    assert cli("reconcile", rows, "--model", "rules").code == 1


def test_python_takes_a_text_documents_a_path_or_a_frame(saved):
    text = "Medications: digoxin 125 mcg daily"
    assert [(e.name, e.after.steps[0].dose_low) for e in medslot.reconcile(text, "rules").drugs] == [("digoxin", 125)]
    for notes in (NOTES, saved, str(saved)):
        assert [len(result.drugs) for result in medslot.reconcile(notes, "rules")] == [3, 0]
    frame = pd.DataFrame({"id": ["a"], "text": [text], "ward": ["3"]})
    orders = pd.DataFrame({"note_id": ["a"], "drug": ["Lanoxin"], "dose": [0.25], "unit": ["mg"]})
    rows = medslot.reconcile(frame, "rules", orders=orders, keep=["ward"])
    assert rows[["id", "kind", "ward"]].to_numpy().tolist() == [["a", "other_dose", "3"]]


def test_the_page_sets_before_beside_after_and_keeps_text_as_text(cli, saved, browser):  # noqa: F811
    write_documents(saved, [NOTES[0], note(f"current: {MARKUP}", key=MARKUP)])
    cli("reconcile", saved, "--orders", saved.with_name("orders.csv"), "--out", out := saved.with_name("lists.html"))
    page, events = browser.new_page(offline=True), []
    for kind in ("request", "console", "pageerror"):
        page.on(kind, lambda event: events.append(getattr(event, "url", event)))
    page.goto(out.as_uri())
    page.get_by_label("Change").select_option("increased")
    row = page.locator("tbody tr:visible")
    assert row.locator("td").all_inner_texts()[1:] == ["10 mg · 1×/day", "increased", "20 mg · 1×/day"]
    row.hover()
    assert page.locator("mark.pointed").all_inner_texts() == ["Zestril", "lisinopril"]
    page.get_by_label("Change").select_option("other_dose")
    assert "20 mg daily" in page.locator("tbody tr:visible").inner_text()
    assert (page.title(), events) == ("Medication reconciliation", [out.as_uri()])
    page.close()
