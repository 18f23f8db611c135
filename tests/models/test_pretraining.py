import json

import pytest
import torch
from transformers import AutoConfig, AutoModelForMaskedLM

from medslot.models.neural.pretrained import load_pretrained
from medslot.models.pretraining.characters import CharacterModel
from medslot.models.pretraining.masked import mask, masked_loss
from tests.model_suite import toy_documents, write_tiny_encoder, write_toy_data


def history(folder):
    return json.loads((folder / "pretraining.json").read_text())["history"]


def test_an_encoder_learns_the_text_and_never_reads_the_test_file(tmp_path, cli):
    data, encoder, out = write_toy_data(tmp_path / "data"), write_tiny_encoder(tmp_path / "bert"), tmp_path / "out"
    (data / "test.jsonl").write_text("not to be read")
    command = ("pretrain", encoder, "--data", data, "--out", out, "epochs=4", "learning_rate=0.005")
    assert cli(*command).code == 0
    assert history(out)[-1]["dev_loss"] < history(out)[0]["dev_loss"]
    before, after = (load_pretrained(str(folder))[0].get_input_embeddings().weight for folder in (encoder, out))
    assert before.shape == after.shape and not before.equal(after)
    assert "already exists" in cli(*command).err


@pytest.mark.parametrize("family", ["bert", "albert", "distilbert", "xlm-roberta", "deberta-v2", "mobilebert"])
@torch.no_grad()
def test_scoring_only_the_masked_positions_gives_the_models_own_loss(family):
    sizes = {"hidden_size": 16, "embedding_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = AutoConfig.for_model(family, vocab_size=20, pad_token_id=1, initializer_range=0.5, **sizes)
    model = AutoModelForMaskedLM.from_config(config).eval()
    ids = torch.tensor([[2, 4, 9, 4, 3], [2, 4, 3, 1, 1]])
    labels = torch.tensor([[-100, 7, -100, 8, -100], [-100, 11, -100, -100, -100]])
    loss = masked_loss(model, [(ids[0], labels[0]), (ids[1, :3], labels[1, :3])], pad=1)
    assert loss.item() == pytest.approx(model(ids, attention_mask=(ids != 1).long(), labels=labels).loss.item(), 1e-4)


def test_a_character_model_learns_from_a_folder_of_notes(tmp_path, cli):
    (notes := tmp_path / "notes").mkdir()
    for document in toy_documents(40):
        (notes / f"{document.id}.txt").write_text(document.text)
    assert cli("pretrain", "char-lm", "--data", notes, "--out", tmp_path / "out", "width=16", "batch_size=4").code == 0
    model = CharacterModel.load(tmp_path / "out")
    assert model.loss([model.encode(" Start senna 5 mg daily . ")]) < model.loss([model.encode(" ylad gm 5 annes ")])


def test_neither_direction_sees_the_character_that_it_predicts():
    model = CharacterModel("abc", 4)
    (right, left), (other_right, other_left) = (model([model.encode(text)]) for text in ("aabaa", "aacaa"))
    assert right[0, :2].equal(other_right[0, :2]) and left[0, 3:].equal(other_left[0, 3:])
    assert not right[0, 2].equal(other_right[0, 2])


@pytest.mark.parametrize(("length", "chosen"), [(1, 1), (100, 15)])
def test_masking_chooses_its_share_and_spares_the_ends(length, chosen):
    class Tokenizer(list):
        mask_token_id = 1

    ids = torch.arange(2, length + 4)
    masked, labels = mask(ids, Tokenizer(range(200)), 0.15)
    predicted = labels >= 0
    assert predicted.sum() == chosen and not predicted[[0, -1]].any()
    assert labels[predicted].equal(ids[predicted]) and masked[~predicted].equal(ids[~predicted])


def test_bad_input_is_named(tmp_path, cli):
    data, out = write_toy_data(tmp_path / "data"), tmp_path / "out"
    assert "Did you mean 'epochs'" in cli("pretrain", "char-lm", "--data", data, "--out", out, "epoch=1").err
    assert "cannot be loaded" in cli("pretrain", tmp_path / "absent", "--data", data, "--out", out).err
    assert "no such file" in cli("pretrain", "char-lm", "--data", tmp_path / "absent", "--out", out).err
