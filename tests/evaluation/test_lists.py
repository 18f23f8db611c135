from medslot.document import Step
from medslot.evaluation.scores import score_documents
from medslot.preprocessing.corpora.markup import parse_markup

TEXT = "On [Lasix|active current] and [senna|active current]. Start [digoxin|{}] and [steroids|active plan start]."
FORTY = {"dose_low": 40, "dose_high": 40, "dose_unit": "mg", "per_day_high": 1}


def test_lists_are_scored_by_drug_and_by_regimen():
    gold, predicted = parse_markup(TEXT.format("active plan start")), parse_markup(TEXT.format("possible plan"))
    gold.meta = {
        "drug_of_mention": ["furosemide", "senna", "digoxin", "class"],
        "drugs": [
            {"drug": "furosemide", "before": [FORTY], "after": [FORTY]},
            {"drug": "senna", "before": [], "after": []},
            {"drug": "digoxin", "before": None, "after": []},
        ],
    }
    predicted.medications[0].steps = [Step(20, 20, "mg", per_day_high=1)]
    scores = score_documents([gold], [predicted])
    assert (scores["list/before/f1"], scores["list/before_with_regimen/f1"]) == (1, 0.5)
    assert (scores["list/after/precision"], scores["list/after/f1"]) == (1, 0.8)


def test_gold_with_no_lists_gets_no_list_score():
    note = parse_markup(TEXT.format("active plan"))
    assert not [key for key in score_documents([note], [note]) if key.startswith("list/")]


def test_a_dose_that_the_gold_lacks_is_not_its_regimen():
    gold, predicted = (parse_markup("On [senna|active current].") for _ in range(2))
    gold.meta = {"drug_of_mention": ["senna"], "drugs": [{"drug": "senna", "before": [], "after": []}]}
    predicted.medications[0].steps = [Step(15, 15, "mg")]
    assert score_documents([gold], [predicted])["list/before_with_regimen/f1"] == 0
