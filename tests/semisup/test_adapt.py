import json
from dataclasses import replace

import pandas as pd
import pytest

import medslot
from medslot.clinical.records import build_records
from medslot.document import Document
from medslot.errors import FormatError, ModelError
from medslot.formats.jsonl import write_documents
from medslot.models.records.model import RecordsModel
from medslot.semisup.adapt import read_labels
from tests.models.test_llm import MockServer, completion, mention

DRUGS = ["atenolol", "digoxin", "ramipril", "sertraline", "metformin", "warfarin", "naproxen", "losartan"]
NOTES = pd.DataFrame(
    {"id": f"n{n}", "patient": f"p{n}", "text": f"Seen on day {n}.\nKardex: {DRUGS[n % 8]} {5 + n} mg daily."}
    for n in range(50)
)
NEW_NOTE = "Seen on day 3.\nKardex: amlodipine 10 mg daily."
ALLERGIES = "Allergies: {}, {}, {}, {}."
TINY = {"afresh": {"width": 16, "hidden": 16, "epochs": 12, "learning_rate": 0.02}}
TINY |= {"settings": {"batch_tokens": 200}}


def table(*sides):
    return pd.DataFrame({"note_id": f"n{n}", "drug": DRUGS[n % 8], "list": side} for n in range(50) for side in sides)


def site():
    """Return notes and their table. At this site, a plan to "reup" a drug means that it was already taken."""
    plans = [f"\n\nPlan: {'reup' if n % 2 else 'start'} {DRUGS[n % 7]}." for n in range(50)]
    notes = NOTES.assign(text=[ALLERGIES.format(*(DRUGS[:7] * 2)[n % 7 + 1 :]) + plan for n, plan in enumerate(plans)])
    rows = [(f"n{n}", DRUGS[n % 7], side) for n in range(50) for side in ("after", "before")[: 1 + n % 2]]
    return notes, pd.DataFrame(rows, columns=["note_id", "drug", "list"])


def changes(model):
    return [
        medslot.reconcile(f"{ALLERGIES.format(*DRUGS[2:])}\n\nPlan: {verb} digoxin.", model).drugs[-1].change
        for verb in ("reup", "start")
    ]


@pytest.fixture
def fits(monkeypatch):
    """The site's documents in each training. It learns nothing: the result is the default model."""
    seen, default = [], medslot.load().model

    def fit(model, data, run):
        seen.append([lesson for lesson in data.train if not lesson.id.startswith("composed")])
        model.config, model.labels, model.weights = default.config, default.labels, default.weights
        return medslot.models.base.Report()

    monkeypatch.setattr(RecordsModel, "fit", fit)
    return seen


def test_rules_and_a_table_teach_a_new_network_the_sites_ways(tmp_path, cli):
    notes, orders = site()
    notes.to_csv(tmp_path / "notes.csv", index=False)
    orders.to_csv(tmp_path / "orders.csv", index=False)
    settings = [f"{key}={json.dumps(value)}" for key, value in TINY.items()]
    out = tmp_path / "model"
    result = cli(
        "adapt",
        tmp_path / "notes.csv",
        "--orders",
        tmp_path / "orders.csv",
        "--start",
        "rules",
        "--out",
        out,
        *settings,
    )
    assert "on 10 patients kept aside" in result.out
    assert "The new model is better" in result.out
    assert (changes("rules"), changes(out)) == (["started", "started"], ["continued", "started"])
    config = medslot.load(out).model.config
    assert (config.model, config.reads_exports, config.width) == ("records", True, 16)
    assert not (out / ".unfinished").exists()


def test_a_model_that_is_no_better_is_not_kept_and_no_patient_is_checked_by_their_own_lessons(tmp_path, fits):
    notes = NOTES.assign(patient=[f"p{n // 2}" for n in range(50)])
    found = medslot.adapt(notes, tmp_path, orders=table("after"))["adaptation"]
    assert (found["is_adapted"], found["agreement"]["table"]["patients"]) == (False, 25)
    aside = [{int(key[1:]) // 2 for key in set(notes.id) - {lesson.id for lesson in train}} for train in fits]
    assert ([len(train) for train in fits], sorted(p for fold in aside for p in fold)) == ([40] * 5, list(range(25)))
    assert medslot.load(tmp_path)(NEW_NOTE) == medslot.load()(NEW_NOTE)


def test_too_few_patients_keep_the_start_and_say_so(tmp_path, cli, fits):
    NOTES[:3].to_csv(tmp_path / "notes.csv", index=False)
    table("after").to_csv(tmp_path / "orders.csv", index=False)
    result = cli(
        "adapt",
        tmp_path / "notes.csv",
        "--orders",
        tmp_path / "orders.csv",
        "--start",
        "rules",
        "--out",
        tmp_path / "m",
    )
    assert ("needs 5 patients" in result.out, fits, medslot.load(tmp_path / "m").model.config.model) == (
        True,
        [],
        "rules",
    )


def corrected(count):
    documents = medslot.load("rules").pipe(zip(NOTES.id[:count], NOTES.text, strict=False))
    return [replace(d, medications=[replace(m, status="held", when="plan") for m in d.medications]) for d in documents]


def test_corrections_change_the_default_model_and_it_keeps_what_they_never_show(tmp_path):
    write_documents(tmp_path / "labels.jsonl", corrected(12))
    settings = {"batch_tokens": 300, "learning_rate": 0.002}
    medslot.adapt(NOTES[:12], tmp_path / "m", labels=tmp_path / "labels.jsonl", check=False, settings=settings)
    model = medslot.load(tmp_path / "m")
    assert [m.status for m in model(NEW_NOTE).medications] == ["held"]
    others = "ALLERGIES: Penicillin.\n\nMEDICATIONS: Aspirin 81 mg daily."
    assert [m.status for m in model(others).medications] == ["allergy", "active"]


def test_a_labelled_note_is_learnt_once_and_one_not_accepted_is_no_label(tmp_path, fits):
    labels = corrected(3)
    labels[2].meta = {"review": {"accepted": False}}
    write_documents(tmp_path / "labels.jsonl", labels)
    medslot.adapt(NOTES[:6], tmp_path / "m", labels=tmp_path / "labels.jsonl", check=False)
    assert [(d.id, bool(d.medications)) for d in fits[0]] == [(f"n{n}", n < 2) for n in range(6)]


def test_a_file_with_no_drug_is_no_labels(tmp_path):
    write_documents(tmp_path / "labels.jsonl", [build_records(Document("n", "Well."))])
    with pytest.raises(FormatError, match="labelled drug"):
        read_labels(tmp_path / "labels.jsonl")


def test_a_teacher_is_not_asked_twice_by_a_resumed_run_and_may_refuse_a_note(tmp_path, fits, monkeypatch):
    def answer(passage):
        return completion(content=None, refusal="no") if "day 1." in passage else completion(mention("Kardex"))

    def interrupted(*_):
        raise ModelError("stopped")

    with MockServer() as server:
        server.answer = answer
        (tmp_path / "llm.yaml").write_text(f"model: llm\nurl: {server.url}\nname: mock\n")
        options = {"teacher": tmp_path / "llm.yaml", "check": False}
        with monkeypatch.context() as patch, pytest.raises(ModelError, match="stopped"):
            patch.setattr(RecordsModel, "fit", interrupted)
            medslot.adapt(NOTES[:3], tmp_path / "m", **options)
        server.requests.clear()
        medslot.adapt(NOTES[:3], tmp_path / "m", **options)
        assert not server.requests
    names = [(d.id, e.text) for d in fits[0] for e in d.entities if e.label == "name"]
    assert names == [("n0", "Kardex"), ("n2", "Kardex")]


def test_the_released_settings_still_teach_a_lexicon(tmp_path, fits):
    (tmp_path / "names.txt").write_text("zed mixture\n")
    (tmp_path / "rules.yaml").write_text(f"model: rules\nlexicon: {tmp_path / 'names.txt'}\n")
    teachers = [str(tmp_path / "rules.yaml"), "default"]
    medslot.adapt(["Gave the zed mixture."] * 3, tmp_path / "m", first_teachers=teachers, max_sentences=2, check=False)
    assert [[entity.text for entity in lesson.entities] for lesson in fits[0]] == [["zed mixture"]] * 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"orders": table("after").assign(note_id="other")}, "no order for these notes"),
        ({"orders": table("after"), "config": "semisup"}, "cannot learn from --orders"),
        ({"teacher": "crf"}, "must be trained first"),
        ({"start": "defualt"}, "Did you mean 'default'"),
        ({"settings": {"hiden": 8}}, "Did you mean 'hidden'"),
    ],
)
def test_mistakes_are_named_and_leave_nothing(tmp_path, options, message):
    with pytest.raises(medslot.errors.MedslotError, match=message):
        medslot.adapt(NOTES, tmp_path / "m", **options)
    assert not (tmp_path / "m").exists()


def test_the_starting_model_is_never_written_over(tmp_path):
    with pytest.raises(medslot.errors.OutputError, match="overwrite the input"):
        medslot.adapt(NOTES, tmp_path, start=tmp_path, force=True)
