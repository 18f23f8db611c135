from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import medslot
from medslot.document import Document, Entity, Relation
from medslot.errors import FormatError
from medslot.evaluation.scores import score_documents
from medslot.models.base import Run
from medslot.models.data import TrainingData
from medslot.models.folder import load_model, save_model
from medslot.models.registry import create_model
from medslot.models.relations.baselines import link_nearest, relation_types, score_baselines
from medslot.models.relations.pairs import RangePooler
from tests.model_suite import ModelSuite, toy_documents

QUICK = {"epochs": 6, "learning_rate": 0.01, "encoder_learning_rate": 0.01, "frozen_layers": None}
WITHOUT_ENCODER = {"encoder": None, "hashed_width": 8, "lstm_layers": 1, "lstm_width": 16, "learning_rate": 0.02}


class RelationSuite(ModelSuite):
    overrides = QUICK
    needs_encoder = True

    def test_its_relations_attach_attributes_to_drugs(self, trained):
        gold = toy_documents(16, seed=2)
        assert score_documents(gold, trained[0].predict(gold))["relation/micro/f1"] > 0.8
        (medication,) = medslot.load(trained[1])("Start senna 5 mg daily .").medications
        assert (medication.name.text, [dose.text for dose in medication.dose]) == ("senna", ["5 mg"])


class TestJoint(RelationSuite):
    config = "relations-joint"


class TestSequential(RelationSuite):
    config = "relations-sequential"


def review(drug, other, verb):
    """The effect holds the first drug's name. It is due to the second drug, a sentence away, if that worsened it."""
    text = f"I had {drug} rash today. Then {other} {verb} it."
    spans = [("Drug", drug), ("Effect", f"{drug} rash"), ("Drug", other)]
    entities = [Entity(label, text.index(value), text.index(value) + len(value), value) for label, value in spans]
    return Document(text, text, entities, [Relation("due to", 1, 2 if verb == "worsened" else 0)])


DRUGS = ["senna", "iron", "zinc"]
REVIEWS = [review(a, b, verb) for a in DRUGS for b in DRUGS if a != b for verb in ("worsened", "eased")]


@pytest.mark.parametrize("config", ["relations-joint", "relations-sequential"])
def test_overlaps_and_links_across_sentences_are_learnt(config, tmp_path):
    settings = {"known_values_width": 0, "epochs": 30, "batch_size": 4, "validate_every": 30}
    model = create_model(config, WITHOUT_ENCODER | settings)
    report = model.fit(TrainingData(REVIEWS, REVIEWS), Run())
    assert report.details["dev_relation_f1"] == pytest.approx(
        {"model": 1, "link every pair": 2 / 3, "link the nearest": 2 / 3}
    )
    save_model(model, tmp_path)
    assert load_model(tmp_path).dev_f1(REVIEWS) == 1


def test_data_with_no_relations_is_refused():
    data = TrainingData([replace(document, relations=[]) for document in REVIEWS])
    with pytest.raises(FormatError, match="no relations"):
        create_model("relations-joint", WITHOUT_ENCODER).fit(data, Run())


@given(st.integers(1, 20), st.data())
def test_a_range_pools_to_its_maximum(length, data):
    vectors = torch.randn(length, 3, generator=torch.Generator().manual_seed(length))
    start, end = (data.draw(st.integers(0, length)) for _ in range(2))
    expected = vectors[start:end].amax(dim=0) if start < end else torch.zeros(3)
    assert RangePooler(vectors)(torch.tensor([start]), torch.tensor([end]))[0].equal(expected)


def test_the_end_that_fits_the_data_chooses_its_nearest():
    entities = [Entity(label, at, at + 1, "x") for label, at in (("A", 0), ("B", 2), ("B", 4), ("B", 18), ("A", 20))]
    relations = [Relation("of", 1, 0), Relation("of", 2, 0), Relation("of", 3, 4)]
    gold = [Document("1", "x" * 21, entities, relations)]
    (kind,) = relation_types(gold)
    assert list(link_nearest(entities, kind)) == relations
    assert score_baselines(gold, gold, [kind]) == pytest.approx({"link every pair": 2 / 3, "link the nearest": 1})
