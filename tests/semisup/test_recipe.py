import shutil
from dataclasses import replace

import pytest

from medslot.document import Document, Entity, Relation, Slot
from medslot.models.base import Run
from medslot.models.crf import CrfModel
from medslot.models.data import TrainingData
from medslot.models.dictionary import DictionaryModel
from medslot.models.folder import load_model
from medslot.models.registry import create_model
from medslot.semisup.pseudo_labels import agreement, complete_pair, vote
from medslot.semisup.selection import choose_sentences
from tests.model_suite import spans, toy_documents

TEXTS = [Document(document.id, document.text) for document in toy_documents(24, seed=3)]
LABELLED = TrainingData(train=toy_documents(24), dev=toy_documents(8, seed=1))


def crf_semisup(tmp_path, **settings):
    config = tmp_path / "config.yaml"
    config.write_text("model: semisup\nlearner: crf\ntokenizer: regex\n")
    return create_model(config, settings)


@pytest.fixture
def fitted_on(monkeypatch):
    """The data of each CRF that gets trained."""
    seen, fit = [], CrfModel.fit
    monkeypatch.setattr(CrfModel, "fit", lambda model, data, run: seen.append(data) or fit(model, data, run))
    return seen


def test_without_unpaired_files_it_is_the_learner_on_the_labels(tmp_path):
    semisup, plain = crf_semisup(tmp_path), create_model("crf", {"tokenizer": "regex"})
    assert len(semisup.fit(LABELLED, Run()).details["round_dev_f1"]) == 1
    plain.fit(LABELLED, Run())
    assert semisup.predict(TEXTS) == plain.predict(TEXTS)


def test_the_student_learns_from_what_the_teacher_labelled(tmp_path, fitted_on):
    crf_semisup(tmp_path).fit(replace(LABELLED, unpaired_text=TEXTS), Run())
    teacher, student = fitted_on
    assert teacher.train == LABELLED.train == student.train[:24]
    assert [spans(document) for document in student.train[24:]] == [spans(d) for d in toy_documents(24, seed=3)]


def test_the_confidence_filter_leaves_sentences_out(tmp_path, fitted_on):
    crf_semisup(tmp_path, confidence=1.0).fit(replace(LABELLED, unpaired_text=TEXTS), Run())
    assert [document.entities for document in fitted_on[1].train[24:]] == [[], [], []]


def test_a_finished_round_is_not_trained_again(tmp_path, fitted_on):
    data = replace(LABELLED, unpaired_text=TEXTS)
    crf_semisup(tmp_path).fit(data, Run(tmp_path / "state"))
    shutil.rmtree(tmp_path / "state" / "round-1")
    crf_semisup(tmp_path).fit(data, Run(tmp_path / "state"))
    assert [len(seen.train) for seen in fitted_on] == [24, 48, 48]


def test_helpers_are_trained_once_on_the_labels_with_seeds_of_their_own(tmp_path, monkeypatch):
    seen, fit = [], CrfModel.fit
    monkeypatch.setattr(CrfModel, "fit", lambda *call: seen.append((call[0].config, call[1])) or fit(*call))
    model = crf_semisup(tmp_path, co_teachers=["learner"], second_opinion="crf", rounds=2)
    model.fit(replace(LABELLED, unpaired_text=TEXTS), Run())
    assert [len(data.train) for _, data in seen] == [24, 24, 24, 48, 48]
    assert len({config.seed for config, _ in seen[:3]}) == 3
    assert {config.tokenizer for config, _ in seen} == {"regex"}


def test_a_co_teacher_can_outvote_the_teacher(tmp_path, fitted_on, monkeypatch):
    monkeypatch.setattr(DictionaryModel, "predict", lambda model, documents: list(documents))
    model = crf_semisup(tmp_path, co_teachers=["dictionary"], min_vote=0.6)
    model.fit(replace(LABELLED, unpaired_text=TEXTS), Run())
    assert [document.entities for document in fitted_on[1].train[24:]] == [[]] * 24


def test_a_vote_keeps_the_surer_of_two_spans_and_the_relations_of_those_that_stay():
    text = "oral senna 5 mg daily"

    def opinion(*found, relations=()):
        entities = [Entity(label, at, at + len(word), word, score) for label, word, at, score in found]
        return Document("d", text, entities, list(relations))

    links = [Relation("route", 1, 0), Relation("dose", 1, 2)]
    first = opinion(("route", "oral", 0, 0.6), ("name", "senna", 5, 0.9), ("dose", "5 mg", 11, 0.9), relations=links)
    voted = vote([first, opinion(("name", "senna", 5, 0.7), ("dose", "5 mg daily", 11, 0.8))], 0.35)
    assert [(entity.text, entity.score) for entity in voted.entities] == [("senna", 0.8), ("5 mg", 0.45)]
    assert voted.relations == [Relation("dose", 0, 1)]


def test_a_vote_keeps_nested_spans_and_slots_with_no_place():
    nested = Document("d", "rash on arms", [Entity("adr", 0, 12, "rash on arms"), Entity("site", 8, 12, "arms")])
    assert spans(vote([nested, nested], 0.35)) == spans(nested)
    unplaced = Document("d", nested.text, slots=[Slot("route", "oral")], meta={"unplaced": 1})
    assert vote([unplaced, nested], 0.35).slots == unplaced.slots


def test_the_shipped_recipe_takes_another_learner():
    model = create_model("semisup", {"learner": "crf"})
    model.fit(replace(LABELLED, unpaired_text=TEXTS), Run())
    assert [spans(document) for document in model.predict(TEXTS)] == [spans(d) for d in toy_documents(24, seed=3)]


def test_notes_alone_give_a_model_that_starts_from_the_rules(tmp_path, cli):
    crf_semisup(tmp_path)
    (tmp_path / "notes").mkdir()
    for document in toy_documents(40):
        (tmp_path / "notes" / f"{document.id}.txt").write_text(document.text)
    result = cli(
        "adapt",
        tmp_path / "notes",
        "--out",
        tmp_path / "model",
        "--config",
        tmp_path / "config.yaml",
        "--max-notes",
        30,
    )
    assert "30 of 40 notes" in result.err
    (predicted,) = load_model(tmp_path / "model").predict([Document("n", "Start senna 5 mg daily .")])
    assert [entity.text for entity in predicted.entities] == ["senna", "5 mg", "daily"]


def test_notes_with_no_drug_are_an_error(tmp_path, cli):
    (tmp_path / "note.txt").write_text("She feels well.")
    result = cli("adapt", tmp_path / "note.txt", "--out", tmp_path / "model", "--config", "semisup")
    assert (result.code, "nothing to learn from" in result.err) == (1, True)


def test_a_loose_pair_takes_the_row_first_and_the_prediction_for_the_rest():
    pair = Document("p", "folic acid 1 mg daily", slots=[Slot("name", "Folic Acid"), Slot("route", "PO")])
    predicted = Document("p", pair.text, [Entity("name", 6, 10, "acid"), Entity("frequency", 16, 21, "daily")])
    completed = complete_pair(pair, predicted)
    assert [entity.text for entity in completed.entities] == ["folic acid", "daily"]
    assert agreement(completed, predicted) == 0.5


def test_selection_prefers_clean_close_and_hard_sentences():
    labelled = [
        Document("a", "senna was given for constipation", [Entity("reason", 20, 32, "constipation")]),
        Document("b", "iron was given twice daily"),
    ]
    texts = [
        "iron was given for anaemia",
        "iron was given for anaemia",
        "iron was given twice weekly",
        "the bus left at noon",
        "was 1/2 3/4 5/6",
    ]
    pool = [Document(str(number), text) for number, text in enumerate(texts)]
    chosen = [[d.id for d in choose_sentences(pool, labelled, count, ["reason"])] for count in (1, 2, 3)]
    assert chosen == [["0"], ["0", "2"], ["0", "2", "3"]]
