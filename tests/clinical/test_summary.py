import json

import pytest

import medslot
from medslot.clinical.summary import summarize
from medslot.document import Concept, Document, Medication, Span
from tests.clinical.prescriptions import describe


def listed(text):
    (document,) = medslot.load("rules").pipe([text])
    return [(m.name.text.lower(), m.status, describe(m.steps)) for m in summarize(document).medications]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Takes warfarin 5 mg daily. INR is high. Hold Warfarin.", [("warfarin", "held", "5 mg, 1/d")]),
        ("Hold warfarin. Later, restart warfarin 2 mg daily.", [("warfarin", "active", "2 mg, 1/d")]),
        ("Takes losartan 25 mg BID. Increase losartan to 100 mg.", [("losartan", "active", "100 mg")]),
        ("Takes losartan 25 mg BID. Continue losartan twice daily.", [("losartan", "active", "25 mg, 2/d")]),
        ("Start cefalexin 500 mg BID. Continue cefalexin for 7 days.", [("cefalexin", "active", "500 mg, 2/d")]),
        ("Stopped losartan 100 mg daily in May. Restart losartan.", [("losartan", "active", "-")]),
        ("Takes Lasix 20 mg daily. Stop furosemide.", [("lasix", "stopped", "20 mg, 1/d")]),
        ("Takes bumetanide (Bumex) 1 mg daily. Hold Bumex.", [("bumetanide", "held", "1 mg, 1/d")]),
        ("Takes metoprolol tartrate 25 mg BID. Hold metoprolol.", [("metoprolol tartrate", "held", "25 mg, 2/d")]),
        ("Stop metoprolol tartrate. Start metoprolol succinate.", [("metoprolol succinate", "active", "-")]),
        ("Takes oxycodone ER 20 mg BID, oxycodone 5 mg prn.", [("oxycodone", "active", "20 mg, 2/d; 5 mg, prn")]),
    ],
)
def test_repeated_mentions_become_one_entry_with_the_last_status(text, expected):
    assert listed(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Stop prednisone. Start prednisolone.",
        "Takes potassium chloride. Takes potassium citrate.",
        "Stop insulin glargine. Start insulin lispro.",
    ],
)
def test_different_drugs_stay_apart(text):
    assert len(listed(text)) == 2


def test_an_allergy_comes_last_and_no_later_mention_hides_it():
    text = "Allergies: codeine (rash)\n\nMedications: codeine 30 mg prn, senna nightly"
    assert [entry[:2] for entry in listed(text)] == [("codeine", "active"), ("senna", "active"), ("codeine", "allergy")]


def test_ingredients_merge_a_brand_with_its_drug_and_reasons_add_up():
    text = "Zorvia gout colchicine pain gout"
    brand, drug = (Concept("x", code, ingredients=("colchicine",)) for code in "12")
    mentions = [
        Medication(Span(0, 6, "Zorvia"), reason=[Span(7, 11, "gout")], status="active", concept=brand),
        Medication(Span(12, 22, "colchicine"), reason=[Span(23, 27, "pain"), Span(28, 32, "gout")], concept=drug),
    ]
    (merged,) = summarize(Document("n", text, medications=mentions)).medications
    assert [span.text for span in merged.reason] == ["gout", "pain"]


def test_the_command_line_writes_the_list(cli, tmp_path):
    (note := tmp_path / "n.txt").write_text("Takes digoxin 125 mcg daily. Discontinue digoxin.")
    result = cli("extract", note, "--model", "rules", "--summary", "--to", "jsonl")
    assert [medication["status"] for medication in json.loads(result.out)["medications"]] == ["stopped"]
