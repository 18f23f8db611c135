from collections import Counter

import pytest

from medslot.clinical.cohorts import UNDATED, UNKNOWN_DOSE, UNKNOWN_MME, Cohort
from medslot.errors import ConfigError
from tests.clinical.patients import eras

HEART = (
    "01-05 [Coumadin|active current] [5 mg|do] [daily|f], [digoxin|active current] [125 mcg|do] [daily|f], "
    "[atorvastatin|active current]. Once took [Zocor|stopped past].",
    "03-10 Stop [warfarin|stopped plan].",
    "04-01 Start [Eliquis|active plan start] [5 mg|do] [bid|f].",
)
MORPHINE = "01-05 [Morphine|active current] [15 mg|do] [bid|f], [Dilaudid|active current]"
OXYCODONE = "Start [oxycodone|active plan start] [5 mg|do] [q6h prn|f] [for 10 days|du]."


def choose(history, **filters):
    doubts = Counter()
    return Cohort.of(**filters).select(eras(*history), doubts), +doubts


@pytest.mark.parametrize(
    ("filters", "ingredients"),
    [
        ({"on": "2024-01-04"}, []),
        ({"on": "2024-03-10"}, ["warfarin"]),
        ({"on": "2024-03-11"}, []),
        ({"on": "2024-03"}, ["warfarin"]),
        ({"on": "2024"}, ["apixaban", "warfarin"]),
        ({"since": "2024-03-11"}, ["apixaban"]),
        ({"until": "2024-03"}, ["warfarin"]),
        ({"on": "2024-06-01"}, ["apixaban"]),
        ({"on": "2024-06-01", "seen_within": 30}, []),
        ({"stopped": True, "on": "2024-03"}, ["warfarin"]),
        ({"stopped": True, "on": "2024-02"}, []),
        ({"min_dose": 10}, ["apixaban"]),
        ({"max_dose": "5000 mcg"}, ["warfarin"]),
    ],
)
def test_who_is_on_an_anticoagulant(filters, ingredients):
    assert [era.ingredient for era in choose(HEART, drug_class="Blood thinners", **filters)[0]] == ingredients


def test_an_ingredient_goes_by_any_of_its_names():
    assert [era.ingredient for era in choose(HEART, ingredient=["Lanoxin", "warfarin"])[0]] == ["digoxin", "warfarin"]


def test_what_cannot_be_decided_is_counted():
    assert [era.ingredient for era in choose(HEART, drug_class="statin", stopped=True)[0]] == ["simvastatin"]
    assert choose(HEART, drug_class="statin", on="2024", min_dose="10 mg") == ([], {UNDATED: 1, UNKNOWN_DOSE: 1})


def test_mme_is_added_over_the_opioids_of_one_day():
    history = MORPHINE, f"02-01 {OXYCODONE}"
    chosen, doubts = choose(history, min_mme=50)
    assert [(era.ingredient, era.total_mme) for era in chosen] == [("morphine", 60), ("oxycodone", 60)]
    assert doubts == {UNKNOWN_MME: 1}
    assert [bool(choose(history, min_mme=50, on=day)[0]) for day in ("2024-02-10", "2024-02-11")] == [True, False]


@pytest.mark.parametrize(
    "history",
    [
        (MORPHINE, f"02-01 Stop [morphine|stopped plan]. {OXYCODONE}"),
        (f"{MORPHINE}. Increase [morphine|active plan increase] to [20 mg|do] [bid|f].",),
    ],
)
def test_the_day_of_a_switch_is_not_counted_twice(history):
    assert choose(history, min_mme=30)[0]
    assert not choose(history, min_mme=50)[0]


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"drug_class": "stattins and such"}, "not a known class"),
        ({"drug_class": "warfarin"}, "not a known class"),
        ({"ingredient": "statin"}, "is a class"),
        ({"on": "03/01/2024"}, "not a date"),
        ({"on": "2024-02-30"}, "not a date"),
        ({"since": "2024", "until": "2023"}, "later than"),
        ({"min_dose": "plenty"}, "not an amount"),
        ({"seen_within": 30}, "counts back"),
    ],
)
def test_a_filter_that_cannot_be_read_is_refused(filters, message):
    with pytest.raises(ConfigError, match=message):
        Cohort.of(**filters)
