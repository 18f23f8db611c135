import pytest
from hypothesis import given
from hypothesis import strategies as st

from medslot.clinical.reconciliation import CHANGES, reconcile
from medslot.clinical.regimens import read_medications
from medslot.document import ACTIONS, STATUSES, WHENS, Document, Medication, Span
from tests.clinical.mentions import note
from tests.clinical.prescriptions import describe


def lists(*mentions):
    return [
        (entry.name, entry.change, *(side and describe(side.steps) for side in (entry.before, entry.after)))
        for entry in reconcile(note(*mentions))
    ]


@pytest.mark.parametrize(
    ("mentions", "expected"),
    [
        (["current: Zestril, 10 mg daily", "plan continue: lisinopril"], ("continued", "10 mg, 1/d", "10 mg, 1/d")),
        (["current: Zestril, 10 mg daily", "plan: lisinopril, 20 mg daily"], ("increased", "10 mg, 1/d", "20 mg, 1/d")),
        (["plan: lisinopril, 5 mg daily", "current: Zestril, 10 mg daily"], ("decreased", "10 mg, 1/d", "5 mg, 1/d")),
        (["current: metformin, 1 g BID", "plan: metformin, 1000 mg BID"], ("continued", "1 g, 2/d", "1 g, 2/d")),
        (["current: Lasix, 20 mg BID", "plan: Lasix, 40 mg daily"], ("changed", "20 mg, 2/d", "40 mg, 1/d")),
        (["current: Lasix, 20 mg daily", "plan increase: Lasix"], ("increased", "20 mg, 1/d", "-")),
        (["current: Lasix, 20 mg daily", "during: Lasix, 80 mg"], ("continued", "20 mg, 1/d", "20 mg, 1/d")),
        (["current: Lasix", "plan continue: Lasix, 20 mg daily"], ("continued", "20 mg, 1/d", "20 mg, 1/d")),
        (["current: warfarin, 5 mg daily", "plan held: Coumadin"], ("held", "5 mg, 1/d", None)),
        (
            ["current: warfarin, 5 mg daily", "during held: warfarin", "plan start: warfarin"],
            ("continued", "5 mg, 1/d", "-"),
        ),
        (
            [
                "current: Keppra, 500 mg in the morning and 750 mg at night",
                "plan increase: Keppra, 1000 mg in the evening",
            ],
            ("increased", "500 mg, 1/d; 750 mg, 1/d", "500 mg, 1/d; 1000 mg, 1/d"),
        ),
        (["current: Keppra, 500 mg BID", "plan increase: Keppra, 750 mg at night"], ("increased", "500 mg, 2/d", "-")),
        (
            ["current: Keppra, 500 mg in the morning and 750 mg at night", "current: Keppra, 1250 mg daily"],
            ("continued", "500 mg, 1/d; 750 mg, 1/d", "500 mg, 1/d; 750 mg, 1/d"),
        ),
        (["plan stopped: digoxin"], ("stopped", "-", None)),
        (["past stopped: Zocor, 80 mg daily", "plan start: simvastatin"], ("started", None, "-")),
        (["during: fentanyl, 50 mcg"], ("given", None, None)),
        (["during start: cefazolin", "during stopped: cefazolin"], ("given", None, None)),
        (["during start: cefazolin, 1 g q8h"], ("started", None, "1 g, 3/d")),
        (["past stopped: Zocor"], ("past", None, None)),
        (["current not_taken: aspirin"], ("not_taken", None, None)),
        (["plan possible start: aspirin, 81 mg daily"], ("possible", None, None)),
        (["current allergy: codeine"], ("allergy", None, None)),
        (["current: Lantus, 20 units nightly", "plan stopped: insulin"], ("stopped", "20 unit, 1/d", None)),
        (["current: Zorvia XR, 5 mg daily", "plan stopped: zorvia"], ("stopped", "5 mg, 1/d", None)),
        (["plan start: Zestril, 20 mg daily", "plan stopped: Zestril, 10 mg daily"], ("started", None, "20 mg, 1/d")),
        (
            ["current: Keppra, 500 mg in the morning", "current: Keppra, 750 mg at night"],
            ("continued", "500 mg, 1/d; 750 mg, 1/d", "500 mg, 1/d; 750 mg, 1/d"),
        ),
        (
            ["current: OxyContin, 20 mg BID", "plan start: oxycodone, 5 mg prn"],
            ("changed", "20 mg, 2/d", "20 mg, 2/d; 5 mg, prn"),
        ),
        (
            ["plan start: Lamictal, 25 mg daily for 14 days", "plan increase: Lamictal, 50 mg daily"],
            ("started", None, "25 mg, 1/d, 14d; 50 mg, 1/d"),
        ),
    ],
)
def test_one_drug(mentions, expected):
    assert [entry[1:] for entry in lists(*mentions)] == [expected]


@pytest.mark.parametrize("second", ["10 mg daily", "2 tablets daily"])
def test_doses_that_disagree_are_unknown_until_the_plan_settles_them(second):
    home = "current: Norvasc, 5 mg daily", f"current: amlodipine, {second}", "current: Norvasc, 5 mg daily"
    (entry,) = reconcile(note(*home, "plan: Norvasc, 10 mg daily"))
    assert (entry.before.steps, entry.before.doubt) == ((), "mentions disagree")
    assert (describe(entry.after.steps), entry.after.doubt) == ("10 mg, 1/d", None)


def test_a_change_that_states_the_old_dose_gives_both_lists():
    text = "Raise lamotrigine from 50 mg to 100 mg twice daily."
    doses = [Span(23, 28, "50 mg", role="old"), Span(32, 38, "100 mg", role="dose")]
    often = [Span(39, 50, "twice daily", role="dose")]
    mention = Medication(Span(6, 17, "lamotrigine"), doses, [], often, status="active", when="plan", action="increase")
    (mention.steps,) = read_medications([mention], text)
    (entry,) = reconcile(Document("n", text, medications=[mention]))
    assert (describe(entry.before.steps), describe(entry.after.steps)) == ("50 mg, 2/d", "100 mg, 2/d")


@pytest.mark.parametrize(("plan", "expected"), [("plan", "stopped"), ("plan continue", "continued")])
def test_only_a_full_list_stops_a_drug_by_leaving_it_off(plan, expected):
    kept = ("aspirin", "Lipitor", "digoxin")
    *_, entry = reconcile(note(*(f"current: {d}" for d in (*kept, "niacin")), *(f"{plan}: {d}" for d in kept)))
    assert (entry.name, entry.change, entry.is_left_off) == ("niacin", expected, expected == "stopped")


def test_a_class_makes_no_entry_and_a_combination_is_not_its_parts():
    entries = reconcile(note("current: antibiotics", "current: Percocet", "current: Tylenol"))
    assert [set(entry.ingredients) for entry in entries] == [{"oxycodone", "acetaminophen"}, {"acetaminophen"}]


def test_a_drug_is_not_the_drug_that_names_its_class():
    assert [entry[1] for entry in lists("past stopped: penicillin", "plan: amoxicillin")] == ["past", "started"]


def test_an_unknown_second_name_joins_its_prescription():
    document = note("current: Zorvia, 5 mg daily", "current: warfarin", "plan held: Zorvia")
    document.medications[1].same_as = 0
    assert [(entry.ingredients, entry.change) for entry in reconcile(document)] == [(("warfarin",), "held")]


@pytest.mark.parametrize(("score", "is_taken"), [(0.5, True), (0.95, False)])
def test_the_surer_of_two_mentions_says_whether_a_drug_was_taken(score, is_taken):
    document = note("current: digoxin", "current stopped: digoxin")
    document.medications[0].status_score, document.medications[1].status_score = 0.9, score
    assert [bool(entry.before) for entry in reconcile(document)] == [is_taken]


def test_a_doubtful_start_on_the_ward_does_not_go_on():
    document = note("during start: cefazolin")
    document.medications[0].status_score = 0.3
    assert [entry.change for entry in reconcile(document)] == ["given"]


JUDGEMENTS = st.tuples(*map(st.sampled_from, (WHENS, STATUSES, ("", *ACTIONS)))).map(" ".join)
DIRECTIONS = st.sampled_from(["", ", 5 mg daily", ", 10 mg at night", ", 1 tablet prn", ", BID", ", 5 mg for 3 days"])


@given(
    st.lists(
        st.tuples(JUDGEMENTS, st.sampled_from([": Lasix", ": furosemide ER"]), DIRECTIONS).map("".join), min_size=1
    )
)
def test_any_mentions_give_one_entry_whose_change_fits_its_lists_and_no_invented_dose(mentions):
    document = note(*mentions)
    (entry,) = reconcile(document)
    assert entry.change in CHANGES and len(entry.mentions) == len(mentions)
    assert (entry.change == "started") == (not entry.before and bool(entry.after))
    assert bool(entry.after) == (entry.change in ("started", "continued", "increased", "decreased", "changed"))
    stated = {(step.dose_low, step.per_day_low) for mention in document.medications for step in mention.steps}
    assert {(s.dose_low, s.per_day_low) for side in (entry.before, entry.after) if side for s in side.steps} <= stated
