from collections import Counter

import pytest

import medslot
from medslot.clinical.cohorts import Cohort
from medslot.clinical.discrepancies import find_discrepancies
from medslot.clinical.reconciliation import reconcile
from medslot.formats.orders import Order
from medslot.languages.drugs import lookup
from medslot.languages.lexicon import read_data
from tests.clinical.patients import eras, note

LIPITOR = "01-05 [Lipitor|active current] [40 mg|do] [daily|f]."
WARFARIN = "01-05 [warfarin|active current] [5 mg|do] [daily|f]."
STOP = "Stop the [statin|stopped plan]."


def ends(*history):
    return [(era.product, era.end_reason) for era in eras(*history)]


@pytest.mark.parametrize(
    ("marked", "drug_class", "is_member"),
    [
        ("[Timoptic|active current]", "antihypertensive", False),
        ("[Timoptic|active current] [topically|mo]", "ophthalmic beta blocker", True),
        ("[Cosopt|active current]", "beta blocker", False),
        ("[timolol|active current] eye drops", "glaucoma drug", True),
        ("[timolol|active current] [10 mg|do] [bid|f]", "antihypertensive", True),
        ("[heparin|active current] flush", "anticoagulant", False),
        ("[hydrocortisone|active current] 2.5% cream", "corticosteroid", False),
        ("[hydrocortisone|active current] 2.5% cream", "topical corticosteroid", True),
        ("[ibuprofen|active current] gel caps", "nsaid", True),
        ("[aspirin|active current] for eye pain", "antiplatelet", True),
        ("[nitroglycerin|active current] ointment", "nitrate", True),
        ("[clonidine|active current] [1 patch|do] [topically|mo] [weekly|f]", "antihypertensive", True),
    ],
)
def test_a_local_product_is_of_no_systemic_class(marked, drug_class, is_member):
    assert bool(Cohort.of(drug_class=drug_class).select(eras(f"01-05 {marked}"), Counter())) == is_member


def test_the_weight_of_a_gel_is_no_dose_of_its_drug():
    (era,) = eras("01-05 [Voltaren|active current] gel [2 g|do] [qid|f]")
    assert (era.product, era.daily_dose_high, era.route) == ("diclofenac (topical)", None, "topical")


def test_a_course_of_drops_leaves_the_tablets():
    drops = "02-01 Start [prednisolone|active plan start] eye drops [qid|f] [for 7 days|du]."
    assert ends("01-05 [prednisolone|active current] [10 mg|do] [daily|f].", drops, "03-01 Well.") == [
        ("prednisolone", "last_note"),
        ("prednisolone (ophthalmic)", "course_ended"),
    ]


def test_notes_that_name_no_site_join_those_that_do():
    history = (
        "01-05 [nystatin|active current]",
        "02-01 [nystatin|active current] cream",
        "03-01 [nystatin|stopped plan]",
    )
    assert ends(*history) == [("nystatin (topical)", "stopped")]


def test_stopping_an_ointment_leaves_the_capsules_and_their_order():
    marked = "[tacrolimus|active current] [2 mg|do] [bid|f]. Stop [tacrolimus|stopped plan] ointment."
    entries = reconcile(note("n", None, marked))
    assert [(entry.site, entry.change) for entry in entries] == [("systemic", "continued"), ("topical", "stopped")]
    orders = [Order("1", "tacrolimus 1 mg capsule"), Order("2", "tacrolimus 0.1% ointment")]
    found = find_discrepancies(entries, orders, None)
    assert [(one.kind, one.order.place) for one in found] == [("stopped_but_ordered", "2")]


@pytest.mark.parametrize(
    ("kept", "stopped"),
    [
        ("[Flovent|active current] [2 puffs|do] [bid|f]", "[Flonase|*]"),
        ("[Nasonex|active current]", "[mometasone|*] inhaler"),
        ("[budesonide|active current] [0.5 mg|do] [nebulized|mo]", "[budesonide|*] [orally|mo]"),
        ("[ipratropium|active current] [2 puffs|do] [inhaled|mo]", "[ipratropium|*] nasal spray"),
        ("[ciprofloxacin|active current] ear drops", "[ciprofloxacin|*] eye drops"),
        ("[triamcinolone|active current] cream", "[Nasacort|*]"),
    ],
)
def test_stopping_a_drug_at_one_site_leaves_it_at_another(kept, stopped):
    first, second = (
        f"{kept}. {stopped.replace('*', 'active current')}.",
        f"Stop {stopped.replace('*', 'stopped plan')}.",
    )
    changes = {entry.mentions[0].name.start == 0: entry.change for entry in reconcile(note("n", None, first + second))}
    assert changes == {True: "continued", False: "stopped"}
    assert sorted(reason for _, reason in ends(f"01-05 {first}", f"03-01 {second}")) == ["last_note", "stopped"]


@pytest.mark.parametrize("gap", [" ", "\n03-01 "])
def test_a_class_at_a_site_means_the_drug_there(gap):
    history = (
        f"01-05 [prednisone|active current]. [Flovent|active current].{gap}Stop the [steroid|stopped plan] inhaler."
    )
    assert ends(*history.split("\n")) == [("fluticasone (inhaled)", "stopped"), ("prednisone", "last_note")]


def test_two_names_of_one_prescription_share_their_site():
    text = "Medications:\nfluticasone (Flonase) 2 sprays daily\nfluticasone (Flovent) 2 puffs bid"
    assert [(entry.site, len(entry.mentions)) for entry in medslot.reconcile(text).drugs] == [
        ("nasal", 2),
        ("inhaled", 2),
    ]


def test_an_order_goes_with_the_product_of_its_site():
    entries = reconcile(note("n", None, "[Flovent|active current]. Stop [Flonase|stopped plan]."))
    found = find_discrepancies(entries, [Order("1", "fluticasone inhaler"), Order("2", "fluticasone nasal")], None)
    assert [(one.kind, one.order.place) for one in found] == [("stopped_but_ordered", "2")]


def test_other_inhaled_drugs_and_one_product_under_two_names_stay_whole():
    first = "01-05 [albuterol|active current] [2.5 mg|do]. [budesonide|active current] [0.5 mg|do]."
    second = "03-01 Stop [albuterol|stopped plan] inhaler and [Pulmicort|stopped plan]."
    assert ends(first, second) == [("albuterol", "stopped"), ("budesonide (inhaled)", "stopped")]


def test_the_local_products_are_known_names():
    assert [name for names in read_data("local_use")["names"].values() for name in names if not lookup(name)] == []


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        ([LIPITOR, f"03-01 {STOP}"], ["stopped"]),
        ([f"{LIPITOR} {STOP}"], ["stopped"]),
        ([LIPITOR, f"03-01 {STOP} Start [Crestor|active plan start]."], ["stopped", "last_note"]),
        ([f"{LIPITOR} {STOP} Start [Crestor|active plan start]."], ["stopped", "last_note"]),
        ([f"{LIPITOR} [Crestor|active current].", f"03-01 {STOP}"], ["last_note", "last_note"]),
        ([LIPITOR, f"03-01 {STOP} That is the [Zocor|stopped plan]."], ["last_note", "stopped"]),
        ([LIPITOR, "03-01 Once gave up a [statin|stopped past]."], ["last_note"]),
        ([f"01-01 {STOP}", LIPITOR], ["last_note"]),
        (["01-05 [aspirin|active current]", "03-01 Stop [NSAIDs|stopped plan]."], ["last_note"]),
        (["01-05 [Timoptic|active current]", "03-01 Stop the [beta blocker|stopped plan]."], ["last_note"]),
        (["01-05 [Flovent|active current]", "03-01 Stop the [steroid|stopped plan]."], ["stopped"]),
        (
            ["01-05 [Flovent|active current] [Flonase|active current]", "03-01 [steroid|stopped plan]"],
            ["last_note"] * 2,
        ),
        (["01-05 [Lantus|active current]", "03-01 Stop [insulin|stopped plan]."], ["stopped"]),
        (["01-05 [Percocet|active current]", "03-01 Stop [narcotics|stopped plan]."], ["stopped", "stopped"]),
    ],
)
def test_a_class_stands_for_its_one_running_drug(history, expected):
    assert [reason for _, reason in ends(*history)] == expected


def test_a_class_is_held_and_resumed():
    held, resumed = eras(
        WARFARIN, "02-01 Hold [anticoagulation|held plan].", "02-10 Resume the [blood thinner|active plan start]."
    )
    assert (held.end_date, held.end_reason, held.end_words) == ("2024-02-01", "held", "Hold anticoagulation.")
    assert (resumed.start_date, resumed.start_reason, resumed.daily_dose_high) == ("2024-02-10", "restarted", 5)
    assert (resumed.ingredient, resumed.is_known_drug) == ("warfarin", True)
