"""What each head learns from a few notes, and what it leaves alone in others."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import medslot
from medslot.document import Document, Entity, Medication, Span
from medslot.formats.annotations import recorded
from medslot.models.adapted.head import Head, phrase_of
from medslot.models.adapted.judgements import ALL, ON_LISTS, softened
from medslot.models.adapted.links import CHOICES, every_group
from medslot.models.adapted.model import JUDGEMENTS, LINKS, NAMES, Corrections, predict_records
from medslot.models.folder import load_model
from medslot.semisup.adaptation.learning import learn
from medslot.semisup.adaptation.table import learn_from_table
from medslot.semisup.adaptation.teaching import draft_labels, labelled_drafts
from tests.semisup.test_table import DRUGS, both, note, row, usual_notes

RULES = load_model("rules")


def labelled(marked):
    """Read such as "[senna] [5 mg:dose:maximum]". An attribute belongs to the name before it."""
    text, mentions = "", []
    for place, part in enumerate(re.split(r"[][]", marked)):
        words, label, role = [*part.split(":"), None, None][:3] if place % 2 else (part, None, None)
        edges = len(text), len(text) + len(words), words
        if label:
            mentions[-1][1].append(Entity(label, *edges, role=role))
        elif place % 2:
            mentions.append((Medication(Span(*edges), status="active", when="current"), []))
        text += words
    return recorded("n", text, mentions)


def from_labels(*marked):
    return learn(labelled_drafts(list(map(labelled, marked)), RULES, None), 25)


def from_table(notes):
    drafts = draft_labels(notes, RULES, [], None)
    learn_from_table(drafts)
    return learn(drafts, 25)


def read(corrections, text, start=RULES):
    return corrections.apply(predict_records(start, [Document("n", text)]))[0].medications


def names(corrections, text):
    return [medication.name.text for medication in read(corrections, text)]


def test_a_verdict_is_softened_towards_what_can_be():
    (odds,) = softened([Medication(Span(0, 1, "x"), status="active", when="current")])
    assert (odds.sum(), ALL[odds.argmax()]) == (pytest.approx(1), ("active", "current", None))
    assert odds[ALL.index(("stopped", "past", None))] > 100 * odds[ALL.index(("allergy", "past", None))]


@pytest.mark.parametrize("start", ["rules", "default"])
def test_heads_that_have_learnt_nothing_change_nothing(start):
    model = medslot.load(start).model
    text = "Allergic to codeine.\n\nPlan: might stop Zestril (lisinopril) 10 mg daily; senna 2 tablets, at most 4, prn."
    sizes = {NAMES: (["own"], 2), LINKS: (every_group(), CHOICES), JUDGEMENTS: (["any"], 36)}
    idle = Corrections({name: Head(rows, np.zeros((len(rows), width))) for name, (rows, width) in sizes.items()})
    for old, new in zip(read(Corrections({}), text, model), read(idle, text, model), strict=True):
        assert new == replace(old, status_score=pytest.approx(old.status_score or 0.8, abs=1e-4))


def test_one_correction_adds_a_name_which_is_then_read_like_any_other():
    corrections = from_labels("Takes [quorvex] and [senna].")
    first, second = read(corrections, "Takes senna. We will stop Quorvex 20 mg daily.")
    assert (second.name.text, second.status, second.steps[0].dose_low, first.steps) == ("Quorvex", "stopped", 20, [])


@pytest.mark.parametrize("text", ["Steps of 2 mL of quorvex were tried.", "Senna in 1/2 quorvex every day."])
def test_a_new_name_gets_no_amount_from_a_number_before_it(text):
    found = read(from_labels("Takes [quorvex]."), text)[-1]
    assert (found.name.text, any(step.dose_low for step in found.steps)) == ("quorvex", False)


def test_corrections_remove_a_name_and_leave_the_others():
    corrections = from_labels(*(f"The Lasix ward sent her. Takes [{drug}]." for drug in DRUGS[:3]))
    assert names(corrections, "Back to the Lasix ward. On warfarin.") == ["warfarin"]


def test_a_longer_name_takes_the_place_and_the_dose_of_a_shorter():
    (found,) = read(from_labels("Takes [the senna blend]."), "On the senna blend 15 mg.")
    assert (found.name.text, found.steps[0].dose_low) == ("the senna blend", 15)


def test_corrections_add_a_phrase_with_any_numbers():
    corrections = from_labels(*(f"Takes [{drug}] [per protocol 7:frequency]." for drug in DRUGS[:2]))
    (found,) = read(corrections, "Takes warfarin per\nprotocol 12.")
    assert [span.text for span in found.frequency] == ["per\nprotocol 12"]


def test_corrections_take_a_dose_from_a_drug_only_in_their_context():
    marked = [f"Takes [{drug}] at 40 mg. Takes [senna] [15 mg:dose]." for drug in DRUGS]
    corrections, text = from_labels(*marked), "Takes warfarin at 20 mg. Takes naproxen 250 mg."
    assert [[len(m.steps) for m in read(own, text)] for own in (Corrections({}), corrections)] == [[1, 1], [0, 1]]


def test_corrections_teach_a_numbers_role():
    marked = [f"Takes [{drug}] [10 mg:dose:dose] [daily:frequency], [40 mg:dose:maximum]." for drug in DRUGS]
    (found,) = read(from_labels(*marked), "Takes warfarin 2 mg daily, 6 mg.")
    assert [(step.dose_low, step.max_dose) for step in found.steps] == [(2, 6)]


def test_labels_that_mark_only_names_leave_the_doses():
    corrections = from_labels(*(f"Takes [{drug}] 10 mg daily." for drug in DRUGS))
    assert read(corrections, "Takes warfarin 2 mg daily.")[0].steps[0].dose_low == 2


def test_a_few_rows_teach_a_name_however_many_are_missing():
    notes = [note("She is on quorvex, and well.", both("Quorvex") if n < 2 else []) for n in range(20)]
    assert names(from_table(notes), "Started quorvex and senna.") == ["quorvex", "senna"]


def test_missing_rows_never_remove_a_name():
    corrections = from_table([*usual_notes(), *[note("Takes senna and digoxin.", both("digoxin"))] * 20])
    assert names(corrections, "Takes senna and digoxin.") == ["senna", "digoxin"]


@pytest.mark.parametrize("side", ["after", None])
def test_a_table_of_one_list_does_not_choose_what_only_the_other_would_show(side):
    notes = [note(f"Takes {drug}. Relic: {DRUGS[n % 5 - 1]}.", [row(drug, side)]) for n, drug in enumerate(DRUGS * 12)]
    head = from_table(notes).heads[JUDGEMENTS]
    (scores,) = head.scores([["under relic"]])
    by_effect = dict(zip(ON_LISTS, scores.tolist(), strict=False))
    assert by_effect[True, False] == by_effect[False, False] > by_effect[True, True] == by_effect[False, True]


def test_rows_teach_which_number_is_the_dose():
    text = "Takes {} 10 mg, really {} mg."
    notes = [note(text.format(drug, 20 + n), [row(drug, dose=str(20 + n))]) for n, drug in enumerate(DRUGS * 2)]
    doses = [
        [step.dose_low for step in read(own, text.format("warfarin", 3))[0].steps]
        for own in (Corrections({}), from_table(notes))
    ]
    assert doses[0] != doses[1] == [3]


def test_a_table_does_not_outvote_labels_on_what_it_cannot_know():
    drafts = draft_labels([note(f"Takes {drug} as agreed.", both(drug)) for drug in DRUGS * 10], RULES, [], None)
    learn_from_table(drafts)
    labels = labelled_drafts([labelled(f"Takes [{drug}] [as agreed:frequency].") for drug in DRUGS[:2]], RULES, None)
    assert read(learn(drafts + labels, 25), "Takes senna as agreed.")[0].frequency


@pytest.mark.parametrize("amount", ["1/2 mg", "10-20 mg", "0.5 mg", ".5 mg", "1,000 mg"])
def test_a_phrase_never_takes_a_part_of_a_number(amount):
    head = Head([], np.zeros((0, 1)), {phrase_of("5 mg"): ["dose"]})
    assert [span.text for span in head.find(f"İ senna {amount}.")] == [amount]


@given(st.text("aİß(.*\\0 1-\n", min_size=1).map(str.strip).filter(bool), st.text("ab1. \n"))
def test_any_phrase_can_be_sought_and_its_offsets_hold(words, around):
    text = f"{around} {words} {around}"
    found = list(Head([], np.zeros((0, 1)), {phrase_of(words): ["dose"]}).find(text))
    assert all(text[span.start : span.end] == span.text and phrase_of(span.text) == phrase_of(words) for span in found)
    assert found or not words[0].isalpha() or not words[-1].isalpha()
