"""The `records` model: the shared suite, its layout, and that labels teach each head."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medslot.document import Document
from medslot.models.data import TrainingData
from medslot.models.fast.features import split_pieces
from medslot.models.folder import load_model
from medslot.models.records.augmentation import names_in, replace_mentions, restyle
from medslot.models.records.examples import to_example
from medslot.models.records.layout import IS_HEADING, layout_letter, windows
from medslot.models.registry import create_model
from medslot.models.train import train_model
from medslot.preprocessing.corpora.markup import parse_markup
from tests.model_suite import ModelSuite

SMALL = {"width": 16, "hidden": 16, "layers": 1, "batch_tokens": 100, "epochs": 10, "learning_rate": 0.02}
SMALL |= {"dropout": 0.0, "restyle": 0.0, "validate_every": 100, "max_tokens": 64, "reach": 8, "precision": "fp32"}
FILLER = "She walks with a stick and sleeps well. "


class TestRecords(ModelSuite):
    config = "records"
    overrides = SMALL


class TestRecordsTeacher(ModelSuite):
    config = "records"
    overrides = SMALL | {"epochs": 6, "encoder_learning_rate": 1e-3}
    needs_encoder = True


def invented_note(rng):
    a, b = rng.sample(["senna", "warfarin", "digoxin", "atenolol"], 2)
    far = FILLER * rng.randint(0, 3)
    return parse_markup(
        rng.choice(
            [
                f"ALLERGIES: {far}[{a}|allergy current]",
                f"MEDICATIONS: {far}[{a}|active current] [5 mg|do]",
                f"PRN: {far}[{a}|active current prn] [5 mg|do]",
                f"Raise [{a}|active plan increase] from [5 mg|old] to [10 mg|do]",
                f"Give [5 mg|do 1] of [{a}|active plan] and [10 mg|do 1] of [{b}|active plan]",
                f"Tried [{a}|stopped past] until [March 2019|until]",
            ]
        )
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    rng = random.Random(0)
    notes = [invented_note(rng) for _ in range(180)]
    out = tmp_path_factory.mktemp("records") / "model"
    train_model(
        create_model("records", SMALL | {"hidden": 24, "epochs": 20}), TrainingData(notes[:150], notes[150:]), out
    )
    return out


def read(folder, text):
    return load_model(folder).predict([Document("note", text)])[0].medications


def test_a_heading_far_above_decides(folder):
    far = FILLER * 200
    (allergy,), (taken,), (as_needed,) = (
        read(folder, text)
        for text in (f"ALLERGIES: {far}senna", f"MEDICATIONS: {far}senna 5 mg", f"PRN: {far}senna 5 mg")
    )
    assert (allergy.status, taken.status, taken.when) == ("allergy", "active", "current")
    assert (taken.steps[0].as_needed, as_needed.steps[0].as_needed) == (False, True)
    assert 0.5 < allergy.status_score <= 1


def test_roles_choose_the_dose(folder):
    (drug,) = read(folder, "Raise digoxin from 5 mg to 10 mg")
    assert [(span.text, span.role) for span in drug.dose] == [("5 mg", "old"), ("10 mg", "dose")]
    assert ([step.dose_low for step in drug.steps], drug.when, drug.action) == ([10], "plan", "increase")


def test_links_are_learnt(folder):
    drugs = read(folder, "Give 5 mg of senna and 10 mg of digoxin")
    assert [(drug.name.text, drug.steps[0].dose_low) for drug in drugs] == [("senna", 5), ("digoxin", 10)]


def test_a_stated_date_is_kept(folder):
    (drug,) = read(folder, "Tried warfarin until March 2019")
    assert (drug.status, drug.start_date, drug.end_date) == ("stopped", None, "2019-03")


def test_a_warm_start_keeps_what_was_learnt(folder, tmp_path):
    model = create_model("records", {"warm_start": str(folder), "epochs": 1, "learning_rate": 1e-6, "reach": 8})
    train_model(model, TrainingData([parse_markup("Give [senna|active plan]")]), tmp_path / "warm")
    assert read(tmp_path / "warm", "ALLERGIES: digoxin")[0].status == "allergy"


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text("wwwwcWP.:xX", min_size=1, max_size=600), st.data())
def test_every_hit_is_owned_by_one_window(letters, data):
    hits = sorted(data.draw(st.sets(st.integers(0, len(letters) - 1), min_size=1, max_size=40)))
    found = list(windows(letters, hits, reach=6, max_tokens=42))
    owned = [token for window in found for token in window.tokens[window.own.start : window.own.stop].tolist()]
    assert owned == sorted(set(owned)) and set(hits) <= set(owned)


def test_an_item_of_a_list_is_no_heading():
    pieces = split_pieces("Seen today.\nHome drugs:\nSenna: two at night.")
    (window,) = windows("".join(map(layout_letter, pieces)), [pieces.index("\nSenna")], 30, 64)
    assert "".join(pieces[token] for token in window.tokens[window.layout[:, IS_HEADING] == 1]) == "\nHome drugs:"


@pytest.mark.parametrize("seed", range(12))
def test_augmentation_keeps_spans_on_their_words(seed):
    rng = random.Random(seed)
    marked = f"{FILLER * 3}\nOn [folic acid|active current] [5 mg|do] and [Senna|active current] [at night|f]."
    example = to_example(parse_markup(marked))
    changed = restyle(replace_mentions(example, names_in([example]), 1.0, rng), rng)
    words = [" ".join("".join(changed.pieces[a : b + 1]).lower().split()) for a, b in changed.spans]
    assert words[1::2] == ["5 mg", "at night"] and set(words[::2]) <= {"folic acid", "senna"}
