import gzip
import pickle

import numpy as np
import pytest
import torch
from gensim.models.fasttext import FastText, save_facebook_model

from medslot.errors import FormatError
from medslot.models.data import TrainingData
from medslot.models.folder import load_model
from medslot.models.neural.inputs.contextual import ContextualInput
from medslot.models.neural.inputs.radicals import RadicalInput, read_radicals
from medslot.models.neural.inputs.settings import VectorSettings
from medslot.models.neural.inputs.stack import InputStack
from medslot.models.neural.inputs.vectors import VectorInput, read_vectors
from medslot.models.pretraining.characters import CharacterModel
from medslot.models.registry import create_model
from medslot.models.train import train
from medslot.preprocessing.segments import Segment
from medslot.preprocessing.tokens import regex_tokens
from tests.model_suite import ModelSuite, toy_documents, write_tiny_encoder, write_toy_data

QUICK = {"epochs": 5, "batch_size": 8, "learning_rate": 0.02, "lstm_width": 16, "dropout": 0.1}
UNIHAN = "# Invented lines\r\nU+75C5\tkRSKangXi\t104.5\r\nU+75DB\tkRSKangXi\t104.7\r\nU+836F\tkRSUnicode\t140'.6\r\n"
ROWS = "senna 1 2 3\ndaily 4 5 6\n"


def segment(text):
    return Segment(text, regex_tokens(text))


def vectors_of(part, text):
    return part.eval()([part.prepare(segment(text))])[0]


class TestStackedBiLstmCrf(ModelSuite):
    config = "stacked-bilstm-crf"
    overrides = QUICK | {"vectors.general.width": 8, "vectors.medical.width": 8, "contextual.width": 16}


class TestBiLstmCrf(ModelSuite):
    config = "bilstm-crf"
    overrides = QUICK | {"vectors.general.width": 8, "hashed_width": 8}


class TestBertBiLstmCrf(ModelSuite):
    config = "bert-bilstm-crf"
    overrides = QUICK
    needs_encoder = True


class TestChineseRecipe(ModelSuite):
    config = "zh-adr"
    overrides = QUICK | {"hashed_width": 8}


@pytest.mark.parametrize("name", ["albert-bilstm-crf", "bert-radical-crf", "pharmaconer"])
def test_recipes_are_an_encoder_under_a_bilstm_and_a_crf(name):
    config = create_model(name).config
    assert config.encoder and config.lstm_layers and config.crf


def test_a_share_of_frozen_layers_leaves_a_shallow_encoder_something_to_learn(tmp_path):
    config = create_model("bert-bilstm-crf", {"encoder": str(write_tiny_encoder(tmp_path))}).config
    encoder = InputStack.create(config, [segment("senna")], TrainingData()).inputs[0].pretrained
    assert all(weight.requires_grad for weight in encoder.encoder.parameters())
    assert not any(weight.requires_grad for weight in encoder.embeddings.parameters())


def test_a_model_loads_without_the_files_that_it_was_built_from(tmp_path):
    from transformers import AlbertConfig, AlbertModel

    encoder = write_tiny_encoder(tmp_path / "sources" / "albert")
    sizes = {"embedding_size": 8, "hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 16}
    AlbertModel(AlbertConfig(vocab_size=128, num_hidden_layers=2, **sizes)).save_pretrained(encoder)
    (encoder.parent / "words.vec").write_text(ROWS)
    (encoder.parent / "Unihan_RadicalStrokeCounts.txt").write_text(UNIHAN)
    CharacterModel("abc", 4).save(encoder.parent / "characters")
    paths = {"encoder": "albert", "vectors.general.path": "words.vec", "unihan": ".", "contextual.path": "characters"}
    overrides = QUICK | {key: str(encoder.parent / name) for key, name in paths.items()} | {"frozen_layers": None}
    training = train("bert-radical-crf", write_toy_data(tmp_path / "data"), tmp_path / "model", overrides)
    encoder.parent.rename(tmp_path / "moved")
    assert load_model(tmp_path / "model").dev_f1(toy_documents(16, seed=1)) == training["dev_f1"] > 0.5


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("words.vec", f"2 3\n{ROWS}".encode()),
        ("glove.txt", ROWS.replace("\n", "\r\n").encode()),
        ("words.vec.gz", gzip.compress(f"2 3\n{ROWS}".encode())),
        ("words.bin", b"2 3\nsenna " + np.float32([1, 2, 3]).tobytes() + b"daily " + np.float32([4, 5, 6]).tobytes()),
    ],
    ids=["word2vec", "glove", "gzip", "binary"],
)
def test_each_format_gives_the_same_vectors(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    part = VectorInput.create("general", VectorSettings(), read_vectors(tmp_path / name, 10), 0.0)
    vectors = vectors_of(part, "Senna unknown daily")
    assert torch.allclose(vectors / vectors[0, 0], torch.tensor([[1.0, 2, 3], [0, 0, 0], [4, 5, 6]]))


def test_fasttext_gives_an_unseen_word_the_vector_that_gensim_does(tmp_path):
    model = FastText([["metformin", "daily"]] * 5, vector_size=6, bucket=50, workers=1)
    save_facebook_model(model, str(tmp_path / "words.bin"))
    part = VectorInput.create("medical", VectorSettings(), read_vectors(tmp_path / "words.bin", 10), 0.0)
    similarity = torch.cosine_similarity(vectors_of(part, "metformina"), torch.tensor(model.wv["metformina"])[None])
    assert similarity.item() == pytest.approx(1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pickle.dumps({}), "pickle"),
        (b"", "vectors"),
        (b"3 3\nsenna 1 2 3\n", "cut short"),
        (b"just a note", "not word"),
    ],
)
def test_other_files_are_refused(tmp_path, content, cause):
    (tmp_path / "words.vec").write_bytes(content)
    with pytest.raises(FormatError, match=cause):
        read_vectors(tmp_path / "words.vec", 10)


def test_characters_with_one_radical_share_a_vector(tmp_path):
    (tmp_path / "unihan.txt").write_text(UNIHAN)
    ill, pain, drug, unlisted, latin = vectors_of(RadicalInput(read_radicals(tmp_path / "unihan.txt"), 4), "病痛药水mg")
    assert ill.equal(pain) and unlisted.equal(latin)
    assert not ill.equal(drug) and not drug.equal(latin)


def test_pooling_remembers_the_contexts_of_training_alone():
    torch.manual_seed(0)
    model = CharacterModel("abcdefghijklmnopqrstuvwxyz ", 4)
    plain, pooled = ContextualInput.create(model, []), ContextualInput.create(model, [segment("stop senna now")])
    earlier, (senna, unseen) = vectors_of(plain, "stop senna now")[1], vectors_of(plain, "senna daily")
    assert not earlier.equal(senna)
    vectors_of(pooled, "give senna and daily walks")
    expected = torch.stack([torch.cat([senna, torch.minimum(senna, earlier)]), torch.cat([unseen, unseen])])
    assert vectors_of(pooled, "senna daily").equal(expected)
