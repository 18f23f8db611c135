import random
from dataclasses import replace

import pytest

from medslot.document import Document, Entity, Medication, Span
from medslot.formats.orders import Order
from medslot.models.adapted.judgements import ALL, softened
from medslot.models.folder import load_model
from medslot.semisup.adaptation import check
from medslot.semisup.adaptation.rows import ORDERS, row_key
from medslot.semisup.adaptation.table import learn_from_table
from medslot.semisup.adaptation.teaching import draft_labels

DRUGS = ["atenolol", "digoxin", "ramipril", "sertraline", "metformin"]


def row(drug, side="before", dose=None, per_day=None):
    return Order("", drug, dose=dose, unit=dose and "mg", per_day=per_day, side=side)


def both(*drugs):
    return [row(drug, side) for drug in drugs for side in ("before", "after")]


def note(text, rows):
    return Document("n", text, meta={ORDERS: rows})


def usual_notes(keep=1.0):
    rng = random.Random(0)
    text = f"Medications: {', '.join(DRUGS)}."
    return [note(text, [one for one in both(*DRUGS) if rng.random() < keep]) for _ in range(30)]


def taught(text, rows, others=None, change=lambda draft: None):
    drafts = draft_labels([note(text, rows), *(others or usual_notes())], load_model("rules"), [], None)
    change(drafts[0])
    return drafts[0], learn_from_table(drafts)


def verdicts(draft):
    odds = softened([guess.medication for guess in draft.guesses])
    return [
        (guess.name.text, *ALL[(own * (1 if guess.evidence is None else guess.evidence)).argmax()][:2])
        for guess, own in zip(draft.guesses, odds, strict=True)
    ]


def test_a_drug_only_on_the_list_after_is_taught_as_a_plan_in_all_its_mentions():
    draft, _ = taught("Atenolol. Digoxin, yes, digoxin.", [*both("atenolol"), row("Lanoxin 125 mcg tablet", "after")])
    assert verdicts(draft) == [
        ("Atenolol", "active", "current"),
        ("Digoxin", "active", "plan"),
        ("digoxin", "active", "plan"),
    ]


def test_a_missing_row_speaks_only_in_a_complete_table_and_never_removes_a_name():
    complete, _ = taught("Atenolol and digoxin.", both("atenolol"))
    gappy, figures = taught("Atenolol and digoxin.", both("atenolol"), usual_notes(keep=0.4))
    assert verdicts(complete)[1] != ("digoxin", "active", "current") == verdicts(gappy)[1]
    assert [guess.name.text for guess in complete.guesses] == ["Atenolol", "digoxin"]
    assert figures["complete"] == pytest.approx(0.4, abs=0.07)


def test_a_table_of_some_drugs_says_nothing_of_the_others():
    others = [note(f"Medications: {', '.join(DRUGS)}.", both("atenolol")) for _ in range(30)]
    draft, figures = taught("Atenolol and digoxin.", both("atenolol"), others)
    assert (verdicts(draft)[1], figures["judgements"]) == (("digoxin", "active", "current"), 0)


def test_a_note_that_the_table_passes_over_keeps_its_list():
    draft, _ = taught(f"Medications: {', '.join(DRUGS)}.", [])
    assert {verdict[1:] for verdict in verdicts(draft)} == {("active", "current")}


def test_wrong_doses_are_counted():
    notes = [note("Takes atenolol 50 mg daily.", [row("atenolol", dose="50" if n % 5 else "75")]) for n in range(40)]
    assert taught("Well.", [], notes)[1]["wrong"] == pytest.approx(0.2, abs=0.03)


def test_a_row_teaches_a_name_that_no_list_has():
    text = "She is on quorvex, and feels well."
    assert verdicts(taught(text, both("Quorvex 20 mg capsule"))[0]) == [("quorvex", "active", "current")]


def forget_links(draft):
    draft.guesses[0].attributes, draft.guesses[0].medication.steps = [], []


@pytest.mark.parametrize(("dose", "linked"), [("50", ["50 mg", "twice a day"]), ("20", []), ("75", [])])
def test_a_regimen_teaches_the_links_that_read_as_it_but_takes_no_neighbours(dose, linked):
    text = "Takes atenolol 50 mg twice a day and ramipril 20 mg twice a day."
    own = taught(text, [row("atenolol", dose=dose, per_day=2)], change=forget_links)[0].guesses[0].attributes
    assert [(span.text, span.role) for span in own] == [(words, "dose") for words in linked]


def test_a_regimen_teaches_the_role_of_its_number():
    def misread(draft):
        guess = draft.guesses[0]
        guess.attributes, guess.medication.steps = [replace(a, role="maximum") for a in guess.attributes], []

    draft, figures = taught("Takes atenolol 50 mg.", [row("atenolol", dose="50")], change=misread)
    assert ([span.role for span in draft.guesses[0].attributes], figures["regimens"]) == (["dose"], 1)


def test_agreement_counts_lists_and_doses_of_the_drugs_that_the_table_has():
    rows = [row("atenolol", dose="25"), row("digoxin")]
    (draft,) = draft_labels([note("Takes atenolol 50 mg, and senna.", rows)], load_model("rules"), [], None)
    wanted, found = check.table_answer(draft.note, draft.records(), {"before"}, set(map(row_key, rows)))
    assert (len(wanted), len(found), len(wanted & found)) == (3, 2, 1)


def test_agreement_with_labels_asks_only_for_what_they_say():
    gold = Document("n", "senna", [Entity("name", 0, 5, "senna")])
    judged = replace(gold, medications=[Medication(Span(0, 5, "senna"), status="held", when="plan")])
    assert len(set(map(frozenset, check.label_answer(gold, judged)))) == 1
    assert len(set(map(frozenset, check.label_answer(judged, gold)))) == 2


def agreement(gains, patient=lambda number: None):
    """Each note has one item, which only the new model finds (1), only the old (-1), or both (0)."""
    answers = [
        (Document(str(n), patient=patient(n)), ({n}, set() if gain > 0 else {n}), ({n}, set() if gain < 0 else {n}))
        for n, gain in enumerate(gains)
    ]
    return check.compare(answers)


def test_only_a_clear_gain_over_enough_patients_counts():
    rose, fell = agreement([1] * 5 + [0] * 10), agreement([-1] * 5 + [0] * 10)
    assert check.is_better({"table": rose})
    assert fell.high < 0 < rose.low
    assert not check.is_better({"table": rose, "labels": fell})
    assert not check.is_better({"table": agreement([0] * 20)})
    assert not check.is_better({"table": agreement([1, 1, 1, -1, -1] + [0] * 10)})
    assert not check.is_better({"table": agreement([1] * 20, lambda number: str(number % 2))})


def test_a_patients_notes_share_a_fold():
    notes = [Document(str(n), patient=str(n % 10)) for n in range(50)]
    assert sorted(check.deal([notes], seed=1).values()) == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4]


def test_renewals_count_once_and_an_order_that_ended_on_an_unknown_day_says_nothing():
    renewed = [Order(str(n), "atenolol", start=f"202{n}-01-01") for n in range(3)]
    others = [note("Takes atenolol and digoxin.", [row("atenolol", None), row("digoxin", None)]) for _ in range(60)]
    ended, figures = taught("Atenolol and digoxin.", [*renewed, Order("", "digoxin", is_over=True)], others)
    missing, _ = taught("Atenolol and digoxin.", renewed, others)
    assert figures["rows"] == 2 + 120
    assert verdicts(ended)[1] == ("digoxin", "active", "current") != verdicts(missing)[1]
