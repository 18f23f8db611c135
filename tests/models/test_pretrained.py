"""Encoders in the layouts that the clinical BERTs are published in."""

import json

import pytest
import torch
from transformers import BertConfig, BertForPreTraining

from medslot.errors import ModelError
from medslot.models.neural.pretrained import load_architecture, load_pretrained, save_architecture

SPECIAL = ["[PAD]", "[unused1]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "<S>"]
CASED, UNCASED = ["Lasix", "lasix", "PO", "po"], ["lasix", "po", "ℝ"]


def write_early_bert(folder, words):
    """Write config.json with no architecture, vocab.txt, and a pytorch_model.bin in the names and format of 2019."""
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8}
    sizes |= {"vocab_size": len(SPECIAL + words), "type_vocab_size": 2, "max_position_embeddings": 16}
    model = BertForPreTraining(BertConfig(**sizes))
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter)
    weights = {
        name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): weight
        for name, weight in model.state_dict().items()
    }
    torch.save(weights, folder / "pytorch_model.bin", _use_new_zipfile_serialization=False)
    (folder / "config.json").write_text(json.dumps(sizes))
    (folder / "vocab.txt").write_text("\n".join(SPECIAL + words) + "\n", encoding="utf-8")
    return model.bert


@pytest.mark.parametrize(
    ("words", "settings", "expected"),
    [
        (CASED, None, ["Lasix", "PO"]),
        (CASED, {"model_max_length": 16}, ["Lasix", "PO"]),
        (CASED, {"do_lower_case": True}, ["lasix", "po"]),
        (UNCASED, None, ["lasix", "po"]),
    ],
)
def test_weights_and_case_are_read_as_published_and_kept(tmp_path, words, settings, expected):
    published = write_early_bert(tmp_path, words).state_dict()
    if settings:
        (tmp_path / "tokenizer_config.json").write_text(json.dumps(settings))
    model, tokenizer = load_pretrained(str(tmp_path))
    assert all(weight.equal(published[name]) for name, weight in model.state_dict().items())
    save_architecture(model, tokenizer, tmp_path / "saved")
    assert tokenizer.tokenize("Lasix PO") == load_architecture(tmp_path / "saved")[1].tokenize("Lasix PO") == expected


def test_a_weights_file_with_more_than_tensors_is_refused(tmp_path):
    weights = write_early_bert(tmp_path, CASED).state_dict()
    torch.save({**weights, "origin": tmp_path}, tmp_path / "pytorch_model.bin")
    with pytest.raises(ModelError, match="holds more than tensors"):
        load_pretrained(str(tmp_path))
