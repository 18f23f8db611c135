import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medslot.clinical.records import build_records
from medslot.document import Document
from medslot.errors import FormatError
from medslot.evaluation.scores import score_documents
from medslot.languages.drugs import entries
from medslot.languages.lexicon import read_data
from medslot.models.data import TrainingData
from medslot.models.folder import load_model
from medslot.models.registry import create_model
from medslot.models.train import train_model
from tests.clinical.markup import parse, read_notes
from tests.model_suite import ModelSuite

CASES = [
    "[Nadolol][20mg|do] [p.o.|mo] [b.i.d.|f] [for 2 weeks|du]",
    "[Clonazepam] [.25 mg|do] [qhs|f], [heparin] [7,500 units|do] [subq|mo] [q12h|f].",
    "[Diltiazem hydrochloride ER] [120 mg|do] capsule, [one to two capsules|do] [every 12 hours|f]",
    "[Amoxicillin] [250 mg/5 mL|do], [7.5 mL|do] [three times a day|f] [x 10 days|du] for [otitis media|r]",
    "[Norepinephrine] [drip|mo] at [0.1 mcg/kg/min|do] for [septic shock|r]",
    "[Oxycodone/acetaminophen] [5/325 mg|do] [q6h prn|f] [low back pain|r]",
    "[Vitamin B12] [1000 mcg|do] [IM|mo] [monthly|f]",
    "[Lisinopril] [ten milligrams|do] [a day|f]",
    "[Morphine] [20 mg/mL|do], [0.25 mL|do] [SL|mo] [q2h|f]",
    "[Bisoprolol] [2,5 mg|do], [digoxin] [62·5 micrograms|do]",
    "[Protonix] [40|do] [daily|f]",
    "[Flucloxacillin] [500mg|do] [qds|f] [7/7|du]",
    "She takes [sertralene] and [zorbitinib].",
    "Start [Zorbitol] [20 mg|do] [daily|f].",
    "Given [potassium] [40 mEq|do] [PO|mo]; potassium was 3.1.",
    "[Shingles vaccine] given.",
    "[Lisinopril|stopped] was stopped due to [cough|ae].",
    "Allergic to [sulfa|allergy] ([hives|ae]).",
    "[Gout|r 1], on [allopurinol]. No headache.",
    "[Hypothyroidism|r 1].\nContinue [Synthroid].",
    "Start [ibuprofen]; watch for bleeding.",
]
NOT_DRUGS = [
    "Tacrolimus trough 8. Vancomycin level 15. Iron 40, calcium 9.1, digoxin 0.9 ng/mL.",
    "Sensitive to cefazolin, gentamicin and Bactrim.",
    "Seen by Dr. Norco in April with her niece Yasmin. Her friend Lyrica phoned.",
    "A diet rich in iron. Walks 2 miles daily for 3 weeks for back pain.",
    "Insulin resistance and opioid use disorder. ASA class 3.",
]


@pytest.fixture(scope="module")
def rules():
    return load_model("rules")


def records(document):
    return [
        (m.name.text, m.status, [(label, span.text) for label, span in m.attributes()]) for m in document.medications
    ]


def names(model, text):
    return [entity.text for entity in model.predict([Document("n", text)])[0].entities if entity.label == "name"]


class TestRules(ModelSuite):
    config = "rules"


@pytest.mark.parametrize("marked", CASES)
def test_finds_the_whole_record(rules, marked):
    gold = parse(marked)
    assert records(build_records(rules.predict([gold])[0])) == records(gold)


@pytest.mark.parametrize("text", NOT_DRUGS)
def test_finds_nothing_in_look_alikes(rules, text):
    assert rules.predict([Document("n", text)])[0].entities == []


def test_dev_notes(rules):
    gold = read_notes()
    scores = score_documents(gold, [build_records(document) for document in rules.predict(gold)])
    assert scores["record/micro/f1"] > 0.9
    assert scores["record/dose/precision"] > 0.98


PIECES = [
    "aspirin",
    "İ",
    "5",
    "mg",
    ".",
    " ",
    "\n",
    "for",
    "pain",
    "§",
    "(",
    "-",
    "/",
    "bid",
    "iron",
    "stop",
    "ß",
    "%",
    "²",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(["", " "]))
def test_spans_match_the_text_and_never_overlap(rules, pieces, joint):
    text = joint.join(pieces)
    reached = 0
    for entity in rules.predict([Document("n", text)])[0].entities:
        assert reached <= entity.start < entity.end
        assert text[entity.start : entity.end] == entity.text
        reached = entity.end


def test_labels_limit_what_is_found():
    (found,) = create_model("rules", {"labels": ["name", "dose"]}).predict([Document("n", "senna 2 tabs daily")])
    assert [entity.label for entity in found.entities] == ["name", "dose"]


def test_each_class_that_treats_a_condition_is_in_the_vocabulary():
    named = {name for classes in read_data("conditions")["treated_by"] for name in classes.split(", ")}
    assert named - {name for entry in entries() if entry.concept for name in entry.concept.classes} == {"none"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_lexicon_adds_names(rules, tmp_path, encoding):
    (tmp_path / "drugs.txt").write_bytes("# ours\r\n\r\nBrévia Forte\r\n XK-42 \r\n".encode(encoding))
    text = "On BRÉVIA\nFORTE, XK42 and aspirin."
    assert names(rules, text) == ["aspirin"]
    assert names(create_model("rules", {"lexicon": tmp_path / "drugs.txt"}), text) == [
        "BRÉVIA\nFORTE",
        "XK42",
        "aspirin",
    ]


def test_a_saved_model_keeps_its_lexicon(tmp_path):
    (tmp_path / "drugs.txt").write_text("Brevia\n")
    data = TrainingData(train=[parse("[Brevia]")])
    train_model(create_model("rules", {"lexicon": tmp_path / "drugs.txt"}), data, tmp_path / "model")
    (tmp_path / "drugs.txt").unlink()
    assert names(load_model(tmp_path / "model"), "On Brevia.") == ["Brevia"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"# none\n", "no drug names"),
        (b"name,code\nBrevia,1\n", "a table"),
        (b"%PDF-1.4", "PDF"),
    ],
)
def test_a_bad_lexicon_is_named(tmp_path, content, cause):
    if content:
        (tmp_path / "drugs.txt").write_bytes(content)
    with pytest.raises(FormatError, match=f"drugs.txt.*{cause}"):
        names(create_model("rules", {"lexicon": tmp_path / "drugs.txt"}), "aspirin")


def test_needs_neither_torch_nor_spacy():
    code = (
        "import sys; from medslot.document import Document; from medslot.models.folder import load_model;"
        "load_model('rules').predict([Document('n', 'aspirin')]); sys.exit(bool({'torch', 'spacy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_pitfalls(rules, shared):
    for line in (shared / "cases/pitfalls.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        found = build_records(rules.predict([Document(case["id"], case["text"])])[0]).medications
        assert [(m.name.text, m.status) for m in found] == [(e["name"], e["status"]) for e in case["expect"]]
        for medication, expected in zip(found, case["expect"], strict=True):
            for label in expected.keys() - {"name", "status"}:
                assert [span.text for span in getattr(medication, label)] == expected[label]
