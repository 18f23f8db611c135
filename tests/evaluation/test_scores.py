import json
from dataclasses import replace

import pytest

from medslot.document import Concept, Document, Entity, Medication, Relation, Slot
from medslot.errors import FormatError
from medslot.evaluation.scores import score_documents
from medslot.formats.jsonl import write_documents

TEXT = "Give senna 2 tabs and iron 65 mg. Later senna caused cramps."


def at(label, value, after=0):
    start = TEXT.index(value, after)
    return Entity(label, start, start + len(value), value)


SENNA, TABS, IRON, MG = at("name", "senna"), at("dose", "2 tabs"), at("name", "iron"), at("dose", "65 mg")
AGAIN, CRAMPS = at("name", "senna", 30), at("adverse_event", "cramps")


def note(*entities, **parts):
    return Document("n", TEXT, list(entities), **parts)


def score(gold, predicted, labels=None):
    return score_documents([gold], [predicted], labels)


def test_micro_and_macro_are_over_the_six_slots():
    scores = score(note(SENNA, IRON, TABS, CRAMPS), note(SENNA, IRON, MG, AGAIN))
    assert (scores["span/micro/precision"], scores["span/micro/recall"]) == (2 / 4, 2 / 3)
    assert scores["span/macro/f1"] == pytest.approx((0.8 + 0) / 2)
    assert (scores["span/all/recall"], scores["span/adverse_event/f1"]) == (2 / 4, 0)


def test_other_label_sets_are_averaged_whole_and_can_be_narrowed():
    gold, predicted = note(at("Drug", "senna"), CRAMPS), note(at("Drug", "senna"))
    assert score(gold, predicted)["span/micro/recall"] == 0.5
    assert score(gold, predicted, ["Drug"])["span/micro/recall"] == 1


def test_one_long_span_overlaps_only_one_gold_span():
    scores = score(note(SENNA, IRON), note(at("name", "senna 2 tabs and iron")))
    assert (scores["span/micro/f1"], scores["overlap/micro/precision"], scores["overlap/micro/recall"]) == (0, 1, 0.5)


def test_slots_are_a_set_per_sentence():
    assert score(note(SENNA, AGAIN), note(SENNA))["slot/micro/recall"] == 0.5
    assert score(note(SENNA), note(AGAIN))["slot/micro/f1"] == 0


@pytest.mark.parametrize("text", [TEXT, ""])
@pytest.mark.parametrize("answers", [(SENNA,), (SENNA, TABS, AGAIN)])
def test_the_same_answers_score_the_same_with_and_without_offsets(answers, text):
    gold, bare = note(SENNA, TABS, AGAIN), Document("n", text, slots=[Slot(e.label, e.text) for e in answers])
    assert score(gold, bare) == score(gold, note(*answers))
    assert score(gold, bare)["slot/micro/recall"] == len(answers) / 3


def test_a_generator_pays_for_values_that_could_not_be_placed():
    scores = score(note(SENNA), note(SENNA, slots=[Slot("name", "senna"), Slot("dose", "9 g")]))
    assert (scores["slot/micro/precision"], scores["span/micro/precision"]) == (0.5, 1)


def test_gold_with_only_slots_gives_only_slot_scores_ignoring_case_and_spacing():
    scores = score(note(slots=[Slot("name", "SENNA"), Slot("dose", "65mg")]), note(SENNA, MG, AGAIN))
    assert scores["slot/micro/f1"] == 1
    assert {key.partition("/")[0] for key in scores} == {"slot"}


def test_a_dose_on_the_wrong_drug_is_a_right_span_but_a_wrong_record():
    gold = note(medications=[Medication(SENNA.span, dose=[TABS.span]), Medication(IRON.span)])
    scores = score(gold, note(SENNA, TABS, IRON, relations=[Relation("dose", 2, 1)]))
    assert (scores["span/micro/f1"], scores["record/micro/f1"], scores["record/dose/f1"]) == (1, 2 / 3, 0)


def test_relations_need_both_spans_and_their_direction():
    gold = note(AGAIN, CRAMPS, relations=[Relation("causes", 0, 1)])
    assert score(gold, note(CRAMPS, AGAIN, relations=[Relation("causes", 1, 0)]))["relation/causes/f1"] == 1
    assert score(gold, note(CRAMPS, AGAIN, relations=[Relation("causes", 0, 1)]))["relation/causes/f1"] == 0


def test_concepts_need_the_span_and_the_code():
    def coded(*codes):
        return note(*(replace(e, concept=Concept("X", code)) for e, code in zip((SENNA, IRON), codes, strict=True)))

    assert score(coded("1", "2"), coded("1", "3"))["concept/micro/f1"] == 0.5


def test_status_is_scored_on_the_names_found():
    def listed(*statuses):
        pairs = zip((SENNA, IRON, AGAIN), statuses, strict=False)
        return note(medications=[Medication(name.span, status=status) for name, status in pairs])

    scores = score(listed("held", "allergy", "allergy"), listed("held", "active"))
    assert (scores["status/accuracy"], scores["status/wrongly_active"], scores["status/held/f1"]) == (0.5, 1, 1)


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ([Document("m", TEXT)], r"1 only in the gold \(n\); 1 only in the predictions \(m\)"),
        ([note(), note()], "twice in the predictions"),
        ([Document("n", "Another text")], "one text in the gold and another"),
    ],
)
def test_sides_that_do_not_match_are_refused(predicted, message):
    with pytest.raises(FormatError, match=message):
        score_documents([note(SENNA)], predicted)


def test_evaluate_prints_a_table_or_one_flat_object(cli, tmp_path):
    gold, predicted = tmp_path / "gold.jsonl", tmp_path / "pred.jsonl"
    write_documents(gold, [note(SENNA, at("[/b]", "iron"))])
    write_documents(predicted, [note(SENNA)])
    rows = [line.split() for line in cli("evaluate", gold, predicted).out.splitlines()]
    assert ["span/micro", "1.0000", "0.5000", "0.6667", "2", "1"] in rows
    assert ["span/[/b]", "0.0000", "0.0000", "0.0000", "1", "0"] in rows
    assert json.loads(cli("evaluate", gold, predicted, "--json", "--labels", "name").out)["span/micro/f1"] == 1
    assert "Did you mean 'name'" in cli("evaluate", gold, predicted, "--labels", "nam").err

    write_documents(predicted, [])
    result = cli("evaluate", gold, predicted)
    assert result.code == 1
    assert "pred.jsonl: The ids of gold and predictions differ" in result.err

    write_documents(gold, [note()])
    assert "has no labelled spans" in cli("evaluate", gold, gold).err


def test_a_concept_with_no_code_is_not_scored():
    coded = Entity("name", 0, 5, "Lasix", concept=Concept("RxNorm", "202991"))
    plain = Entity("name", 6, 10, "iron")
    named = Entity("name", 6, 10, "iron", concept=Concept(ingredients=("iron",)))
    scores = score_documents(
        [Document("n", "Lasix iron", [coded, plain])], [Document("n", "Lasix iron", [coded, named])]
    )
    assert scores["concept/micro/f1"] == 1
