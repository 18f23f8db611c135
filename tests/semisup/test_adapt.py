import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

import medslot
from medslot.clinical.concepts import MentionDictionary
from medslot.clinical.records import build_records
from medslot.document import Concept, Document
from medslot.errors import FormatError, ModelError
from medslot.formats.jsonl import write_documents
from medslot.models.rules.model import RulesModel
from medslot.semisup.adapt import read_labels
from medslot.semisup.adaptation import model as adaptation
from tests.models.test_llm import MockServer, completion, mention

DRUGS = ["atenolol", "digoxin", "ramipril", "sertraline", "metformin", "warfarin", "naproxen", "losartan"]
NOTES = pd.DataFrame(
    {"id": f"n{n}", "patient": f"p{n}", "text": f"Seen on day {n}.\nKardex: {DRUGS[n % 8]} {5 + n} mg daily."}
    for n in range(50)
)
NEW_NOTE = "Seen on day 3.\nKardex: amlodipine 10 mg daily."
ALLERGIES = "Allergies: {}, {}, {}, {}."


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
    """The drafts of each training."""
    seen, learn = [], adaptation.learn
    monkeypatch.setattr(adaptation, "learn", lambda drafts, epochs: seen.append(drafts) or learn(drafts, epochs))
    return seen


def interrupted(*_):
    raise ModelError("stopped")


@pytest.mark.parametrize("start", ["rules", "default"])
def test_a_table_teaches_the_sites_ways_to_a_model_that_needs_no_extra(tmp_path, cli, start):
    notes, orders = site()
    notes.to_csv(tmp_path / "notes.csv", index=False)
    orders.to_csv(tmp_path / "orders.csv", index=False)
    out = tmp_path / "model"
    result = cli("adapt", tmp_path / "notes.csv", "--orders", tmp_path / "orders.csv", "--start", start, "--out", out)
    assert "on 50 patients kept aside" in result.out
    assert "The new model is better" in result.out
    assert (changes(start), changes(out)) == (["started", "started"], ["continued", "started"])
    config = medslot.load(out).model.config
    assert (config.model, config.reads_exports) == ("adapted", True)
    assert not (out / ".unfinished").exists()
    code = "import sys, medslot; medslot.extract('senna', sys.argv[1]); assert not {'torch', 'scipy'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", code, out], check=True)


def test_an_adapted_model_is_a_start_in_its_turn(tmp_path):
    notes, orders = site()
    medslot.adapt(notes, tmp_path / "first", orders=orders, start="rules", check=False)
    write_documents(tmp_path / "labels.jsonl", corrected(12))
    medslot.adapt(NOTES[:12], tmp_path / "second", labels=tmp_path / "labels.jsonl", start=tmp_path / "first")
    assert changes(tmp_path / "second") == ["continued", "started"]
    assert medslot.load(tmp_path / "second")(NEW_NOTE).medications[0].status == "held"


def test_the_starts_coded_mentions_are_kept(tmp_path):
    medslot.adapt(NOTES[:2], tmp_path / "first", start="rules")
    coded = MentionDictionary([("name", "digoxin", Concept("local", "42", "digoxin"), 1)])
    coded.save(tmp_path / "first")
    medslot.adapt(NOTES[:2], tmp_path / "second", start=tmp_path / "first", teacher="rules", check=False)
    assert MentionDictionary.load(tmp_path / "second").entries == coded.entries


def test_a_table_of_other_notes_keeps_the_start(tmp_path):
    notes, orders = site()
    orders["note_id"] = [f"n{(int(key[1:]) * 3 + 1) % 50}" for key in orders.note_id]
    assert not medslot.adapt(notes, tmp_path, orders=orders, start="rules")["adaptation"]["is_adapted"]


def test_a_killed_run_goes_on_where_it_was_and_ends_as_an_unbroken_one(tmp_path, fits, monkeypatch):
    notes, orders = site()
    whole = medslot.adapt(notes, tmp_path / "whole", orders=orders, start="rules")
    learn = adaptation.learn
    fits.clear()

    def killed(drafts, epochs):
        if len(fits) == 3:
            raise KeyboardInterrupt
        return learn(drafts, epochs)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(adaptation, "learn", killed)
        medslot.adapt(notes, tmp_path / "m", orders=orders, start="rules")
    monkeypatch.setattr(RulesModel, "predict", interrupted)
    resumed = medslot.adapt(notes, tmp_path / "m", orders=orders, start="rules")
    assert (len(fits), resumed["adaptation"]) == (6, whole["adaptation"])
    assert len({(tmp_path / out / "corrections.safetensors").read_bytes() for out in ("whole", "m")}) == 1


def test_a_model_that_is_no_better_is_not_kept_and_no_patient_is_checked_by_their_own_lessons(tmp_path, fits):
    notes = NOTES.assign(patient=[f"p{n // 2}" for n in range(50)], text=NOTES.text.str.replace("Kardex:", "Takes"))
    found = medslot.adapt(notes, tmp_path, orders=table("before", "after"))["adaptation"]
    assert (found["is_adapted"], found["agreement"]["table"]["patients"]) == (False, 25)
    aside = [{int(key[1:]) // 2 for key in set(notes.id) - {draft.note.id for draft in train}} for train in fits]
    assert ([len(train) for train in fits], sorted(p for fold in aside for p in fold)) == ([40] * 5, list(range(25)))
    assert medslot.load(tmp_path)(NEW_NOTE) == medslot.load()(NEW_NOTE)


def test_notes_alone_keep_the_start_and_say_so(tmp_path, cli):
    NOTES.to_csv(tmp_path / "notes.csv", index=False)
    result = cli("adapt", tmp_path / "notes.csv", "--out", tmp_path / "m")
    assert "Give --orders, --labels or --teacher" in result.out
    assert medslot.load(tmp_path / "m")(NEW_NOTE) == medslot.load()(NEW_NOTE)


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
    medslot.adapt(NOTES[:12], tmp_path / "m", labels=tmp_path / "labels.jsonl")
    model = medslot.load(tmp_path / "m")
    assert [m.status for m in model(NEW_NOTE).medications] == ["held"]
    others = "ALLERGIES: Penicillin.\n\nMEDICATIONS: Aspirin 81 mg daily."
    assert [m.status for m in model(others).medications] == ["allergy", "active"]


def test_a_labelled_note_is_learnt_once_and_one_not_accepted_is_no_label(tmp_path, fits):
    labels = corrected(3)
    labels[2].meta = {"review": {"accepted": False}}
    write_documents(tmp_path / "labels.jsonl", labels)
    medslot.adapt(NOTES[:6], tmp_path / "m", labels=tmp_path / "labels.jsonl", teacher="rules", check=False)
    assert [(d.note.id, d.source == "labels") for d in fits[0]] == [(f"n{n}", n < 2) for n in range(6)]


def test_a_file_with_no_drug_is_no_labels(tmp_path):
    write_documents(tmp_path / "labels.jsonl", [build_records(Document("n", "Well."))])
    with pytest.raises(FormatError, match="labelled drug"):
        read_labels(tmp_path / "labels.jsonl")


def test_a_teacher_is_not_asked_twice_by_a_resumed_run_and_may_refuse_a_note(tmp_path, fits, monkeypatch):
    def answer(passage):
        return completion(content=None, refusal="no") if "day 1." in passage else completion(mention("Kardex"))

    with MockServer() as server:
        server.answer = answer
        (tmp_path / "llm.yaml").write_text(f"model: llm\nurl: {server.url}\nname: mock\n")
        options = {"teacher": tmp_path / "llm.yaml", "check": False}
        with monkeypatch.context() as patch, pytest.raises(ModelError, match="stopped"):
            patch.setattr(adaptation, "learn", interrupted)
            medslot.adapt(NOTES[:3], tmp_path / "m", **options)
        server.requests.clear()
        medslot.adapt(NOTES[:3], tmp_path / "m", **options)
        assert not server.requests
    assert [draft.note.id for draft in fits[0]] == ["n0", "n2"]
    assert [m.name.text for m in medslot.load(tmp_path / "m")(NEW_NOTE).medications] == ["Kardex", "amlodipine"]


def test_the_released_settings_still_teach_a_lexicon(tmp_path, fits):
    (tmp_path / "names.txt").write_text("zed mixture\n")
    (tmp_path / "rules.yaml").write_text(f"model: rules\nlexicon: {tmp_path / 'names.txt'}\n")
    teachers = [str(tmp_path / "rules.yaml"), "default"]
    medslot.adapt(["Gave the zed mixture."] * 3, tmp_path / "m", first_teachers=teachers, max_sentences=2, check=False)
    (found,) = medslot.load(tmp_path / "m")("We stopped the zed mixture 5 mL daily.").medications
    assert (len(fits[0]), found.name.text, found.status, found.steps[0].dose_low) == (2, "zed mixture", "stopped", 5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"orders": table("after").assign(note_id="other")}, "no order for these notes"),
        ({"orders": table("after"), "config": "semisup"}, "cannot learn from --orders"),
        ({"teacher": "crf"}, "must be trained first"),
        ({"start": "defualt"}, "Did you mean 'default'"),
        ({"epoch": 8}, "Did you mean 'epochs'"),
    ],
)
def test_mistakes_are_named_and_leave_nothing(tmp_path, options, message):
    with pytest.raises(medslot.errors.MedslotError, match=message):
        medslot.adapt(NOTES, tmp_path / "m", **options)
    assert not (tmp_path / "m").exists()


def test_the_starting_model_is_never_written_over(tmp_path):
    with pytest.raises(medslot.errors.OutputError, match="overwrite the input"):
        medslot.adapt(NOTES, tmp_path, start=tmp_path, force=True)
