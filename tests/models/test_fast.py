import itertools
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from medslot.document import Document, Entity
from medslot.errors import ConfigError
from medslot.models.base import Run
from medslot.models.data import TrainingData
from medslot.models.fast.config import UNSURE
from medslot.models.fast.decoding import best_tags, calibrated, fit_calibration, spans
from medslot.models.fast.features import GAP, LONGEST_PIECE, MOST_FEATURES, WORD, features, shortened, split_pieces
from medslot.models.fast.reader import Reader
from medslot.models.folder import load_model, save_model
from medslot.models.registry import create_model
from medslot.preprocessing.tokens import regex_tokens
from tests.model_suite import ModelSuite, toy_documents, write_tiny_encoder
from tests.model_suite import spans as spans_of

SMALL = {"width": 16, "hidden": 16, "epochs": 8, "batch_size": 8, "learning_rate": 0.02, "dropout": 0.0}
UNTIDY = st.text("aB3 .,\t\r\n-é药🙂\u200b\u0301", max_size=120)


def fitted(train, **settings):
    model = create_model("fast", SMALL | settings)
    model.fit(TrainingData(train), Run())
    return model


class TestFast(ModelSuite):
    config = "fast"
    overrides = SMALL

    def test_runs_without_torch_spacy_or_onnx(self, trained):
        program = (
            "import sys, medslot\n"
            "from medslot.models.folder import load_model\n"
            "from medslot.document import Document\n"
            f"(found,) = load_model({str(trained[1])!r}).predict([Document('1', 'Give senna 5 mg .')])\n"
            "print(found.entities[0].text, sorted({'torch', 'spacy', 'onnx'} & set(sys.modules)))"
        )
        assert subprocess.check_output([sys.executable, "-c", program], text=True) == "senna []\n"

    def test_scores_too_are_the_same_in_any_batch(self, trained):
        documents = toy_documents(12, seed=2)
        assert trained[0].predict(documents) == [trained[0].predict([document])[0] for document in documents]

    def test_the_gate_spares_the_tagger_text_without_drugs(self, trained):
        model = trained[0]
        reader, read = Reader(model.weights, model.labels, model.config.model_copy(update={"gate_threshold": 0.5})), []
        tagger = reader._tagger
        reader._tagger = lambda vectors: read.append(len(vectors)) or tagger(vectors)
        found = reader.read("She feels well today . " * 200 + "Give senna 5 mg .")
        assert [entity.text for entity in found] == ["senna", "5 mg"]
        assert sum(read) < 50

    def test_no_drug_is_lost_or_doubled_between_windows_and_blocks(self, trained):
        model = load_model(trained[1])
        model.config = model.config.model_copy(update={"split_sentences": False})
        (predicted,) = model.predict([Document("long", "Give senna 20 mg daily . " * 2000)])
        assert [entity.start for entity in predicted.entities if entity.label == "name"] == list(range(5, 50_000, 25))

    def test_warm_start_goes_on_from_the_old_weights_and_adds_labels(self, trained):
        extra = Document("new", "Give senna orally .", [Entity("route", 11, 17, "orally")])
        model = fitted([extra], warm_start=str(trained[1]), width=32, epochs=1, learning_rate=1e-7)
        assert model.labels == [*trained[0].labels, "route"]
        assert model.config.width == 16
        documents = toy_documents(8, seed=2)
        assert list(map(spans_of, model.predict(documents))) == list(map(spans_of, trained[0].predict(documents)))


def test_warm_start_reads_text_as_its_source_did_unless_told_otherwise(tmp_path):
    save_model(fitted(toy_documents(8), epochs=1, split_sentences=False, reach=9), tmp_path)
    config = fitted(toy_documents(8), warm_start=str(tmp_path), epochs=1, reach=5).config
    assert (config.split_sentences, config.reach) == (False, 5)


def test_warm_start_refuses_another_architecture():
    with pytest.raises(ConfigError, match="'rules' is a rules model"):
        fitted(toy_documents(8), warm_start="rules")


def test_unsure_tokens_are_not_learnt_as_outside():
    def doubted(document):
        return replace(
            document, entities=[replace(e, label=UNSURE) if e.label == "name" else e for e in document.entities]
        )

    documents = toy_documents(96)
    model = fitted(documents[:20] + [doubted(document) for document in documents[20:]])
    assert UNSURE not in model.labels
    assert model.dev_f1(toy_documents(16, seed=2)) > 0.95


def test_word_vectors_add_the_encoders_words(tmp_path):
    model = fitted(toy_documents(1), word_vectors=str(write_tiny_encoder(tmp_path)), epochs=1)
    assert "walk" not in toy_documents(1)[0].text
    assert features("walk")[WORD] in model.weights.features.keys


def test_the_export_computes_what_torch_does():
    import torch

    from medslot.models.fast.export import export
    from medslot.models.fast.network import FastNetwork, FeatureVectors

    config = create_model("fast", SMALL | {"layers": 2}).config
    pieces = split_pieces("Start Lasix 40 mg\ntwice daily.")
    keys = sorted({key for piece in pieces for key in features(piece)})
    torch.manual_seed(0)
    vectors = FeatureVectors(torch.randn(len(keys), 16), torch.ones(len(keys)), config)
    network = FastNetwork(vectors, 3, config).eval()
    network.emit.weight.data *= 3
    weights = export(network, np.array(keys, np.uint32))
    vectors.table.data = torch.from_numpy(weights.features.vectors())
    rows = [[keys.index(key) for key in features(piece)] for piece in pieces]
    padded = torch.tensor([row + [-1] * (MOST_FEATURES - len(row)) for row in rows])
    with torch.no_grad():
        tags, gate = network(padded, torch.tensor([len(pieces)]))

    reader = Reader(weights, ["name"], config)
    stacked = weights.features.embed(pieces)
    assert np.allclose(reader._tagger(stacked), tags.softmax(dim=1), atol=2e-3)  # The LSTM runs in int8.
    assert np.allclose(reader._gate(stacked)[:, 0], gate.sigmoid(), atol=1e-5)


@given(UNTIDY)
def test_pieces_are_the_tokens_with_their_leading_space(text):
    pieces = split_pieces(text)
    assert "".join(pieces) == text.rstrip()
    assert [piece.lstrip() for piece in pieces] == [text[start:end] for start, end in regex_tokens(text)]


@given(st.sampled_from(["", " ", " " * 90, "\r\n" * 50]), st.text("abé", min_size=1, max_size=200))
def test_any_piece_has_a_short_key_and_few_features(gap, word):
    key = shortened(gap + word)
    assert len(key) <= LONGEST_PIECE
    assert len(features(key)) <= MOST_FEATURES
    assert features(key)[GAP] == features(gap + word)[GAP]


def test_windows_and_unix_line_ends_look_alike():
    assert features("\r\nmg") == features("\nmg") != features("\n\nmg")


@given(st.integers(0, 10_000))
def test_decoding_finds_the_best_valid_sequence(seed):
    chances = np.random.default_rng(seed).dirichlet(np.ones(5), size=4)

    def is_valid(tags):
        return all(tag not in (2, 4) or before in (tag, tag - 1) for before, tag in itertools.pairwise([0, *tags]))

    valid = filter(is_valid, itertools.product(range(5), repeat=4))
    assert tuple(best_tags(chances)) == max(valid, key=lambda tags: chances[range(4), tags].prod())


def test_a_span_is_as_sure_as_its_least_sure_token_or_its_end():
    chances = np.array([[0.1, 0.9, 0.0], [0.0, 0.2, 0.8], [0.6, 0.0, 0.4]])
    assert list(spans(chances)) == [(0, 0, 1, 0.6)]


def test_calibration_brings_overconfident_scores_down_to_how_often_they_are_right():
    calibration = fit_calibration([0.999] * 500 + [0.9] * 500, [True] * 400 + [False] * 350 + [True] * 250)
    assert calibrated(0.999, calibration) == pytest.approx(0.8, abs=0.02)
    assert calibrated(0.9, calibration) == pytest.approx(0.5, abs=0.02)
    assert fit_calibration([], []) == pytest.approx((1.0, 0.0))
