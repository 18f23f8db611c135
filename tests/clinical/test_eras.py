from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.clinical.patients import eras, eras_from, notes_of, told

START = "Start [lisinopril|active plan start] [10 mg|do] [daily|f]."
TAKES = "Takes [lisinopril|active current] [10 mg|do] [daily|f]."
TAKES_20 = "Takes [lisinopril|active current] [20 mg|do] [daily|f]."
NAMED = "Takes [lisinopril|active current]."
RAISE = "Increase [lisinopril|active plan increase] from [10 mg|old] to [20 mg|do] [daily|f]."
STOP = "Stop [lisinopril|stopped plan] for [cough|ae]."
HOLD = "Hold [lisinopril|held plan]."
RESUME = "Resume [lisinopril|active plan start]."
PAST = "She once took [lisinopril|stopped past], which gave her a [cough|ae]."
COURSE = "Start [amoxicillin|active plan start] [500 mg|do] [tid|f] [for 10 days|du]."
TAPER = (
    "Start [prednisone|active plan start] [40 mg|do] [daily|f] [for 3 days|du], then [20 mg|do] [daily|f] "
    "[for 4 days|du]."
)
WELL = "Feels well."


def test_a_brand_switched_to_its_generic_is_one_era():
    (era,) = eras("01-05 Takes [Zestril|active current] [10 mg|do] [daily|f].", f"03-01 {TAKES}")
    assert (era.ingredient, era.drug, era.notes) == ("lisinopril", "Zestril; lisinopril", "p1; p2")


def test_an_unknown_name_is_followed_and_marked():
    found = eras(
        "01-05 Takes [Quorvexa|active current] and [aspirin|active current].", "02-01 Stop [QUORVEXA|stopped plan]."
    )
    assert [(era.is_known_drug, era.end_reason) for era in found] == [(True, "last_note"), (False, "stopped")]


def test_silence_stops_nothing_and_the_end_is_marked_as_only_the_last_note():
    (era,) = eras(f"01-05 {START}", f"02-01 {NAMED}", f"06-01 {WELL}")
    assert (era.end_date, era.end_reason, era.last_seen) == ("2024-06-01", "last_note", "2024-02-01")
    assert (era.daily_dose_high, era.end_words) == (10, None)


@pytest.mark.parametrize("later", [RAISE, TAKES_20])
def test_a_raised_dose_starts_an_era_the_day_after_the_last(later):
    assert told(f"01-05 {START}", f"03-01 {later}", f"04-01 {later}") == [
        ("01-05", "02-29", 10, "started", "increased"),
        ("03-01", "04-01", 20, "increased", "last_note"),
    ]


def test_a_change_to_an_unstated_dose_does_not_keep_the_old_one():
    assert told(f"01-05 {START}", "03-01 Increase [lisinopril|active plan increase].", f"04-01 {TAKES_20}") == [
        ("01-05", "02-29", 10, "started", "increased"),
        ("03-01", "03-31", None, "increased", "dose_stated"),
        ("04-01", "04-01", 20, "dose_stated", "last_note"),
    ]


def test_another_dose_with_no_frequency_is_a_change_and_the_same_one_is_not():
    listed = "Takes [lisinopril|active current] [{} mg|do]."
    assert [row[:3] for row in told(f"01-05 {START}", f"02-01 {listed.format(10)}", f"03-01 {listed.format(5)}")] == [
        ("01-05", "02-29", 10),
        ("03-01", "03-01", None),
    ]


def test_units_and_schedules_of_one_daily_dose_are_one_era():
    (era,) = eras(
        "01-05 [Metformin|active current] [1 g|do] [daily|f]",
        "02-05 [Metformin|active current] [500 mg|do] [bid|f]",
        "03-05 [Metformin|active current] [1 tablet|do] [daily|f]",
    )
    assert (era.daily_dose_high, era.dose_unit) == (1000, "mg")


def test_a_weekly_drug_has_no_daily_dose_but_its_changes_show():
    weekly = "[Methotrexate|active current] [{} mg|do] [weekly|f]"
    found = eras(f"01-05 {weekly.format(10)}", f"02-05 {weekly.format(15)}")
    assert [(e.dose_high, e.daily_dose_high, e.start_reason) for e in found] == [
        (10, None, "first_seen"),
        (15, None, "increased"),
    ]


def test_a_drug_left_off_a_discharge_list_ends_there():
    kept = "[aspirin|active {0}], [digoxin|active {0}], [metformin|active {0}]"
    summary = f"02-01 Home: {kept.format('current')}, [lisinopril|active current].\nDischarge: {kept.format('plan')}."
    ends = {era.ingredient: (era.end_date, era.end_reason) for era in eras(f"01-05 {START}", summary, f"03-01 {WELL}")}
    assert (ends["lisinopril"], ends["aspirin"]) == (("2024-02-01", "left_off_list"), ("2024-03-01", "last_note"))


def test_a_hold_leaves_a_gap_and_a_restart_resumes_the_dose():
    assert told(f"01-05 {START}", f"02-01 {HOLD}", f"04-05 {NAMED} {HOLD}", f"04-10 {RESUME}") == [
        ("01-05", "02-01", 10, "started", "held"),
        ("04-10", "04-10", 10, "restarted", "last_note"),
    ]


def test_a_stop_has_its_cause_and_words():
    (era,) = eras(f"01-05 {START}", f"02-01 Feels well. {STOP} Return soon.", f"09-01 {PAST}")
    assert (era.end_date, era.end_reason, era.adverse_event) == ("2024-02-01", "stopped", "cough")
    assert era.end_words == "Stop lisinopril for cough."


@pytest.mark.parametrize(
    "later",
    [
        [],
        [f"03-03 {COURSE}"],
        ["03-08 On [amoxicillin|active current]."],
        ["03-20 Completed [amoxicillin|stopped past]."],
        ["06-01 Meds: [amoxicillin|active current] [500 mg|do] [tid|f] [for 10 days|du]."],
    ],
)
def test_a_course_runs_out_however_it_is_retold(later):
    assert told(f"03-01 {COURSE}", *later) == [("03-01", "03-10", 1500, "started", "course_ended")]


def test_a_course_may_be_renewed_repeated_or_cut_short():
    assert [row[:2] for row in told(f"03-01 {COURSE}", f"03-09 {COURSE}", f"05-01 {COURSE}")] == [
        ("03-01", "03-18"),
        ("05-01", "05-10"),
    ]
    assert told(f"03-01 {TAPER}", "03-02 Stop [prednisone|stopped plan].") == [
        ("03-01", "03-02", 40, "started", "stopped")
    ]


def test_how_long_a_drug_has_been_taken_is_no_course():
    (era,) = eras("03-01 On [warfarin|active current] [5 mg|do] [daily|f] [for 2 weeks|du].", f"06-01 {WELL}")
    assert era.end_reason == "last_note"


@pytest.mark.parametrize(
    "later", [[], ["03-05 On [prednisone|active current] [20 mg|do] [daily|f]."], [f"03-06 {TAPER}"]]
)
def test_each_stage_of_a_taper_is_an_era(later):
    assert told(f"03-01 {TAPER}", *later) == [
        ("03-01", "03-03", 40, "started", "decreased"),
        ("03-04", "03-07", 20, "decreased", "course_ended"),
    ]


def test_doses_side_by_side_add_up_and_as_needed_is_marked():
    (split,) = eras("03-01 [Lasix|active current] [80 mg|do] [in the morning|f] and [40 mg|do] [at noon|f]")
    (needed,) = eras("03-01 [Ibuprofen|active current] [400 mg|do] [q6h prn|f]")
    assert (split.daily_dose_low, split.daily_dose_high, split.as_needed) == (120, 120, False)
    assert (needed.daily_dose_low, needed.daily_dose_high, needed.as_needed) == (None, 1600, True)


def test_each_ingredient_of_a_combination_has_its_own_amount_and_changes():
    found = eras(
        "01-05 [Percocet|active current] [5/325 mg|do] [1 tablet|do] [tid|f]",
        "02-05 Increase [Percocet|active plan increase] to [10/325 mg|do] [1 tablet|do] [tid|f]",
    )
    assert [(era.ingredient, era.daily_dose_high, era.daily_mme) for era in found] == [
        ("acetaminophen", 975, None),
        ("oxycodone", 15, 22.5),
        ("oxycodone", 30, 45),
    ]
    assert {era.daily_dose_high for era in eras("01-05 [Augmentin|active current] [875 mg|do] [bid|f]")} == {None}


def test_a_patch_has_the_dose_that_it_releases():
    (era,) = eras("01-05 [Fentanyl|active current] [patch|mo] [25 mcg/hr|do] [every 72 hours|f]")
    assert (era.daily_dose_high, era.dose_unit, era.daily_mme) == (0.6, "mg", 60)


def test_what_is_given_in_an_encounter_lasts_its_day_and_leaves_the_home_dose_alone():
    given = "02-01 Gave [morphine|active during] [4 mg|do] [IV|mo]."
    assert told("01-05 [Morphine|active current] [15 mg|do] [bid|f]", given, f"03-01 {WELL}") == [
        ("01-05", "03-01", 30, "first_seen", "last_note"),
        ("02-01", "02-01", None, "given", "given"),
    ]


def test_what_was_never_taken_has_no_era():
    assert (
        eras("01-05 Allergy: [codeine|allergy current]. No [aspirin|not_taken current]. May try [Lasix|possible plan].")
        == []
    )


def test_past_use_is_one_era_with_no_dates_and_ends_one_that_runs():
    (era,) = eras(f"01-05 {PAST}", f"02-05 {PAST}")
    assert (era.start_date, era.end_date, era.adverse_event, era.notes) == (None, None, "cough", "p1; p2")
    assert told(f"01-05 {START}", f"02-05 {PAST}") == [("01-05", "02-05", 10, "started", "reported_past")]


def test_stated_dates_count_and_may_be_partial():
    since = "02-01 On [lisinopril|active current] since [2010-03|since]."
    (era,) = eras(f"01-05 {TAKES}", since, "06-01 Stopped [lisinopril|stopped past] in [2024-04|until].")
    assert (era.start_date, era.stated_start, era.end_date, era.stated_end) == (
        "2010-03-01",
        "2010-03",
        "2024-04-30",
        "2024-04",
    )
    older = "02-01 Took [lisinopril|stopped past] from [2004|since] to [2006|until]."
    assert [row[:2] for row in told(f"01-05 {START}", older)] == [("2004-01-01", "2006-12-31"), ("01-05", "02-01")]


def test_a_planned_start_change_or_stop_waits_for_its_date():
    assert told(
        f"01-05 {START} From [2024-01-08|since].",
        f"02-01 {RAISE} From [2024-02-10|since].",
        f"02-05 {TAKES}",
        "03-01 Stop [lisinopril|stopped plan] on [2024-03-09|until].",
    ) == [("01-08", "02-09", 10, "started", "increased"), ("02-10", "03-09", 20, "increased", "stopped")]


@pytest.mark.parametrize(
    ("one", "other", "last"),
    [
        (TAKES, RAISE, (20, "increased", "last_note")),
        (RAISE, RAISE, (20, "increased", "last_note")),
        (RAISE, RAISE.replace("20", "40").replace("10", "20"), (40, "increased", "last_note")),
        (TAKES, STOP, (10, "started", "stopped")),
        (HOLD, RESUME, (10, "started", "last_note")),
        (TAKES, TAKES_20, (None, "dose_unclear", "last_note")),
    ],
)
def test_two_notes_on_one_day_give_the_same_whichever_has_the_first_id(one, other, last):
    for first, second in ((one, other), (other, one)):
        found = told(f"01-05 {START}", f"02-01 {first}", f"02-01 {second}")
        assert found[-1][2:] == last
        assert len(found) == 1 + (last[1] != "started")


SENTENCES = [START, TAKES, TAKES_20, NAMED, RAISE, STOP, HOLD, RESUME, PAST, WELL]
SENTENCES += [text.replace("amoxicillin", "lisinopril").replace("prednisone", "lisinopril") for text in (COURSE, TAPER)]
DATES = ["", "", " [2023|since]", " [2024-01-10|since]", " [2024-01-10|until]", " [2024-01|until]", " [9999|until]"]


@settings(max_examples=200)
@given(
    st.lists(st.tuples(st.integers(1, 20), st.sampled_from(SENTENCES), st.sampled_from(DATES)), min_size=1, max_size=7)
)
def test_eras_never_overlap_nor_depend_on_the_order_of_the_notes(history):
    notes = notes_of(*(f"01-{day:02} {text}{date * (text != WELL)}" for day, text, date in history))
    found = eras_from(notes)
    assert found == eras_from([replace(document) for document in reversed(notes)])
    assert all(era.start_date <= era.end_date for era in found if era.start_date and era.end_date)
    followed = [era for era in found if era.start_reason != "past"]
    assert all(one.end_date <= other.start_date for one, other in pairwise(followed))
