import pytest

from medslot.document import Document, Step
from medslot.evaluation.scores import score_documents
from medslot.formats.annotations import STEPS_UNKNOWN
from medslot.preprocessing.corpora.markup import parse_markup


def score(gold, predicted):
    return score_documents([parse_markup(gold)], [parse_markup(predicted)])


def dose(amount, unit="mg", per_day=None):
    return Step(amount, amount, unit, per_day_low=per_day, per_day_high=per_day)


def dosed(steps, key="note"):
    document = parse_markup("[iron]", key)
    document.medications[0].steps = steps
    return document


def test_a_slip_at_an_edge_costs_only_the_exact_scores():
    scores = score("[iron ER] [65 mg|do], [senna] [daily|f]", "[iron] ER [65|do] mg, [senna] [daily|f -1]")
    assert (scores["mention/name/f1"], scores["mention/record/f1"], scores["record/micro/f1"]) == (1, 0.75, 0.25)


def test_missed_and_invented_names_count_against_status_and_action():
    scores = score(
        "[a|held plan] [b|allergy current] [c|active plan start] [d|stopped past] e",
        "[a|held during] [b|active current] [c|active plan start] d [e|possible plan start]",
    )
    assert (scores["mention/not_active/precision"], scores["mention/not_active/recall"]) == (1 / 2, 1 / 3)
    assert (scores["mention/action/precision"], scores["mention/action/recall"]) == (1 / 2, 1)
    assert (scores["mention/status"], scores["mention/when"], scores["mention/shown_active"]) == (2 / 3, 2 / 3, 1)


def test_what_the_gold_does_not_label_is_not_scored():
    scores = score("[iron|held]", "[iron|held plan start]")
    assert not {"mention/when", "mention/action/f1", "mention/wrong_dose"} & scores.keys()


@pytest.mark.parametrize(
    ("gold", "predicted", "right", "wrong"),
    [
        ([dose(50, per_day=2)], [dose(50.5, per_day=2)], 1, 0),
        ([dose(50)], [dose(50, per_day=3)], 1, 0),
        ([dose(5, "mL")], [dose(1, "teaspoon")], 1, 0),
        ([dose(50, per_day=2)], [dose(50)], 0, 0),
        ([dose(50), dose(25)], [dose(50)], 0, 0),
        ([dose(50)], [Step(per_day_high=1)], 0, 0),
        ([dose(50)], [dose(50), dose(200)], 0, 1),
        ([dose(50)], [dose(50, "mcg")], 0, 1),
    ],
)
def test_a_regimen_is_right_or_lacking_or_has_a_wrong_dose(gold, predicted, right, wrong):
    scores = score_documents([dosed(gold)], [dosed(predicted)])
    assert (scores["mention/regimen_right"], scores["mention/wrong_dose"]) == (right, wrong)


def test_a_dose_where_the_gold_has_none_is_wrong_unless_its_steps_are_unknown():
    gold, predicted = [dosed([dose(5)]), dosed([], "other")], [dosed([dose(5)]), dosed([dose(9)], "other")]
    assert score_documents(gold, predicted)["mention/wrong_dose"] == 0.5
    gold[1].meta[STEPS_UNKNOWN] = True
    assert score_documents(gold, predicted)["mention/wrong_dose"] == 0


def test_dates_enter_no_average():
    dated, plain = "[iron] in [2020|since], [rash|ae]", "[iron] in 2020, [rash|ae]"
    for scores in (score(dated, plain), score(plain, dated)):
        assert (scores["span/start_date/f1"], scores["span/micro/f1"], scores["span/all/f1"]) == (0, 1, 1)


def test_a_prediction_with_no_records_scores_nothing():
    gold = dosed([dose(5)])
    scores = score_documents([gold], [Document("note", gold.text)])
    assert (scores["mention/name/f1"], scores["mention/status"], scores["mention/regimen_right"]) == (0, 0, 0)
