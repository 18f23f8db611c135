"""Every generator config learns to copy the toy task's values, and keeps the contract of a model."""

import json
import random
from itertools import permutations

import pytest

from medslot.document import Document, Slot
from medslot.errors import ConfigError
from medslot.models.base import Run
from medslot.models.data import TrainingData
from medslot.models.registry import create_model
from tests.model_suite import ModelSuite, toy_documents
from tests.models.tiny_generators import TINY, write_tiny_t5

RARE_DRUGS = [f"{first}{second}ol" for first in "abcdefgh" for second in "abcd"]


def prescription(drug):
    return Document(drug, f"Start {drug} 5 mg .", slots=[Slot("name", drug), Slot("dose", "5 mg")])


class TestLstm(ModelSuite):
    config = "lstm"
    overrides = {**TINY, "epochs": 25}

    def test_a_value_outside_the_sentence_stays_a_slot(self, trained):
        (predicted,) = trained[0].predict([Document("new", "Start zorbatol 5 mg daily .")])
        assert "name" in [slot.label for slot in predicted.slots]
        assert "name" not in [entity.label for entity in predicted.entities]
        assert predicted.meta["unplaced"] >= 1


class TestLstmNotes(ModelSuite):
    config = "lstm-notes"
    overrides = {**TINY, "epochs": 8}


class TestLstmBpeWithCopying(ModelSuite):
    config = "lstm-bpe"
    overrides = {**TINY, "subwords": "sentencepiece", "copying": True, "beam_size": 3, "learning_rate": 0.02}


class TestConv(ModelSuite):
    config = "conv-s2s"
    overrides = {**TINY, "epochs": 12}


class TestTransformer(ModelSuite):
    config = "transformer"
    overrides = {**TINY, "epochs": 12}

    def test_can_warm_start_another(self, trained):
        settings = {**TINY, "tokenizer": "regex", "warm_start": trained[1], "epochs": 1, "learning_rate": 1e-6}
        model = create_model("transformer", settings)
        model.fit(TrainingData(toy_documents(16)), Run())
        assert model.dev_f1(toy_documents(24, seed=2)) >= self.least_f1

    @pytest.mark.parametrize(
        ("change", "message"),
        [({"width": 16}, "another architecture or size"), ({"subwords": "none"}, "subwords=subword-nmt")],
    )
    def test_a_warm_start_that_does_not_fit_is_refused(self, trained, change, message):
        model = create_model("transformer", {**TINY, "tokenizer": "regex", "warm_start": trained[1], **change})
        with pytest.raises(ConfigError, match=message):
            model.fit(TrainingData(toy_documents(16)), Run())


class TestBertEncoder(ModelSuite):
    config = "bert-encoder"
    overrides = {**TINY, "encoder_layers": 0, "encoder_learning_rate": 0.005, "epochs": 12}
    needs_encoder = True


class TestBertFused(ModelSuite):
    config = "bert-fused"
    overrides = {**TINY, "drop_net": 0.25}
    needs_encoder = True

    def test_goes_on_from_a_plain_transformer(self, trained):
        training = json.loads((trained[1] / "model.json").read_text())["training"]
        plain, fused = training["warm_start"]["history"], training["history"]
        assert len(plain) == len(fused) == 10
        assert fused[0]["loss"] < 0.6 * plain[0]["loss"]


class TestT5(ModelSuite):
    config = "t5"
    overrides = {**TINY, "epochs": 25, "learning_rate": 0.02}
    needs_encoder = True

    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def _t5_as_the_encoder(cls):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("tests.model_suite.write_tiny_encoder", write_tiny_t5)
            yield


@pytest.mark.parametrize("config", ["lstm", "conv-s2s", "transformer"])
def test_an_architecture_learns_to_repeat_new_sequences_with_no_pointer(config):
    sequences = [" ".join(letters) for letters in permutations("bcdfghjk", 4)]
    random.Random(0).shuffle(sequences)
    documents = [Document(text, text, slots=[Slot("name", text)]) for text in sequences[:360]]
    settings = {"tokenizer": "regex", "subwords": "none", "epochs": 14, "schedule": "linear", "warmup": 0.1}
    model = create_model(config, {**TINY, **settings})
    model.fit(TrainingData(documents[40:]), Run())
    assert model.dev_f1(documents[:40]) >= 0.9


def test_lstm_notes_learns_from_slots_alone_to_write_an_unseen_drug():
    model = create_model("lstm-notes", {**TINY, "tokenizer": "regex", "epochs": 15})
    model.fit(TrainingData([prescription(drug) for drug in RARE_DRUGS]), Run())
    assert model.predict([prescription("zorbatol")])[0].slots == prescription("zorbatol").slots


@pytest.mark.parametrize("config", ["lstm", "conv-s2s", "transformer"])
def test_copying_writes_a_drug_that_training_never_saw(config):
    settings = {"tokenizer": "regex", "subwords": "none", "copying": True, "min_count": 2, "epochs": 15}
    model = create_model(config, {**TINY, **settings})
    model.fit(TrainingData([prescription(drug) for drug in RARE_DRUGS]), Run())
    assert model.predict([prescription("zorbatol")])[0].slots == prescription("zorbatol").slots
