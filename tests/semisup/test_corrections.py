"""What each head learns from a few notes, and what it leaves alone in others."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import medslot
from medslot.clinical.assembly import Mention, assemble
from medslot.clinical.doses import has_dose
from medslot.document import Document, Entity, Medication, Span
from medslot.formats.annotations import recorded
from medslot.models.adapted.head import Head, phrase_of
from medslot.models.adapted.judgements import ALL, ON_LISTS, softened, verdict_of
from medslot.models.adapted.links import CHOICES, every_group
from medslot.models.adapted.model import JUDGEMENTS, LINKS, NAMES, Corrections, predict_records
from medslot.models.folder import load_model
from medslot.semisup.adaptation.learning import learn
from medslot.semisup.adaptation.table import learn_from_table
from medslot.semisup.adaptation.teaching import draft_labels, labelled_drafts
from tests.semisup.test_table import DRUGS, both, note, row, usual_notes

RULES, DEFAULT = load_model("rules"), load_model("default")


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


def from_table(notes, start=RULES):
    drafts = draft_labels(notes, start, [], None)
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


def test_a_name_that_was_removed_among_certain_words_stays_among_others():
    corrections = from_labels(*(f"The Lasix ward sent her. Takes [{drug}]." for drug in DRUGS * 6))
    assert names(corrections, "Back to the Lasix ward. Allergies: Lasix.") == ["Lasix"]


def test_a_new_names_digits_are_part_of_it():
    assert names(from_labels("Takes [QV-40]."), "Takes qv-40 in room QV-12.") == ["qv-40"]


def test_a_word_with_other_uses_is_a_drug_only_where_it_was_shown_to_be():
    corrections = from_table([note("She remains with iron, as before.", both("iron"))] * 15)
    assert [names(corrections, text) for text in ("He remains with iron, as agreed.", "Iron 45.")] == [["iron"], []]


@pytest.mark.parametrize(("word", "drug"), [("amlodpine", "amlodipine"), ("QVX", "QVX")])
def test_rows_teach_a_misspelling_and_an_abbreviation(word, drug):
    text = f"Happy with {word} so far."
    corrections = from_table([note(text, both(drug))] * 3)
    assert [names(own, text) for own in (Corrections({}), corrections)] == [[], [word]]


def test_a_listed_drug_that_the_start_passed_over_is_added_only_in_such_a_place():
    drafts = draft_labels([note("Parked: warfarin, and so on.", both("warfarin"))] * 5, RULES, [], None)
    for draft in drafts:
        draft.predicted, draft.guesses = Document("n", draft.note.text), []
    learn_from_table(drafts)
    found = learn(drafts, 25).apply([Document("n", text) for text in ("Parked: warfarin.", "Warfarin clinic rang.")])
    assert [len(document.medications) for document in found] == [1, 0]


def misread(text, *spans, status="active"):
    """Return a judged reading in which senna has all the spans."""
    entities = [Entity(label, text.index(w), text.index(w) + len(w), w, role=role) for w, label, role in spans]
    name = Entity("name", text.index("senna"), text.index("senna") + 5, "senna")
    mention = Mention(name, [(span, 0.9) for span in entities], status, "current", None, 0.9, False, len(spans) < 2)
    return assemble(Document("n", text), [mention])


def test_a_new_name_takes_the_dose_that_the_start_gave_across_it():
    document = misread("Takes senna, quorvex 10 mL.", ("10 mL", "dose", "dose"))
    (new,) = from_labels("Takes [quorvex].").apply([document])
    assert [[step.dose_low for step in m.steps] for m in new.medications] == [[], [10]]


def test_a_new_name_in_a_list_of_allergies_is_one():
    document = misread("Shuns senna and quorvex. Takes quorvex.", status="allergy")
    (new,) = from_labels("Takes [quorvex].").apply([document])
    assert [m.status for m in new.medications] == ["allergy", "allergy", "active"]


def test_a_dose_that_the_start_withheld_stays_so_when_its_frequency_is_corrected():
    document = misread("Takes senna 15 mg as agreed, #30.", ("15 mg", "dose", "dose"), ("#30", "dose", "quantity"))
    corrections = from_labels(*(f"Takes [{drug}] [5 mg:dose] [as agreed:frequency]." for drug in DRUGS))
    (found,) = corrections.apply([document])[0].medications
    assert (len(found.frequency), has_dose(found.steps)) == (1, False)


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


def test_a_dose_that_is_corrected_among_certain_words_is_left_among_others():
    text = "On {} {} mg box, takes {} mg daily."
    notes = [note(text.format(drug, 90 + n, n + 1), [row(drug, dose=str(n + 1))]) for n, drug in enumerate(DRUGS * 8)]
    corrections, other = from_table(notes, DEFAULT), "On senna 8 mg in the morning, takes 2 mg at night."
    assert [step.dose_low for step in read(corrections, text.format("senna", 8, 2), DEFAULT)[0].steps] == [2]
    assert [step.dose_low for step in read(corrections, other, DEFAULT)[0].steps] == [8, 2]


@pytest.mark.parametrize(("amount", "doses"), [("5 mg", [5]), ("5 mg/kg", []), ("5 mg per mL", []), ("2 g/5 mg", [])])
def test_a_learnt_dose_is_not_found_in_a_ratio(amount, doses):
    text = "Takes {}. We rang them, and the label says {}."
    corrections = from_table([note(text.format(drug, "40 mg"), [row(drug, dose="40")]) for drug in DRUGS * 4])
    assert [step.dose_low for step in read(corrections, text.format("senna", amount))[0].steps] == doses


def test_a_site_whose_notes_are_all_alike_teaches_nothing_of_other_notes():
    lists = [(DRUGS * 2)[n % 5 :][:3] for n in range(40)]
    corrections = from_table([note(f"Previously: {', '.join(drugs)}.", both(*drugs)) for drugs in lists], DEFAULT)
    expected = {
        "Previously: senna, warfarin.": "active",
        "She took warfarin in 2010.": "stopped",
        "Stop warfarin.": "stopped",
        "She refuses warfarin.": "not_taken",
        "Previously: allergic to senna, codeine.": "allergy",
    }
    assert read(Corrections({}), next(iter(expected)), DEFAULT)[0].status == "stopped"
    assert {text: read(corrections, text, DEFAULT)[0].status for text in expected} == expected


def test_a_heading_of_a_kind_that_the_site_never_showed_is_left_alone():
    corrections = from_table(usual_notes())
    corrections.heads[JUDGEMENTS].weights[:, ON_LISTS.index((False, False))] += 5
    texts = "Medications: warfarin.", "Discharge medications: warfarin."
    verdicts = [[verdict_of(read(own, text)[0]) for own in (Corrections({}), corrections)] for text in texts]
    assert [old == new for old, new in verdicts] == [False, True]


def test_labels_lift_an_allergy_only_in_the_place_where_they_did():
    corrections = from_labels(*(f"Allergies: see chart, has [{drug}]." for drug in DRUGS))
    texts = "Allergies: see chart, has senna.", "Allergies: senna."
    statuses = [[read(own, text)[0].status for text in texts] for own in (Corrections({}), corrections)]
    assert statuses == [["allergy", "allergy"], ["active", "allergy"]]


def test_a_teacher_never_lifts_an_allergy():
    drafts = labelled_drafts([labelled(f"Allergies: [{drug}].") for drug in DRUGS * 4], RULES, None)
    corrections = learn([replace(draft, source="teacher") for draft in drafts], 25)
    assert read(corrections, "Allergies: digoxin.")[0].status == "allergy"


def test_a_table_never_lifts_an_allergy():
    corrections = from_table([note(f"Allergies: {drug}.", both(drug)) for drug in DRUGS * 12])
    assert read(corrections, "Allergies: digoxin.")[0].status == "allergy"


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
