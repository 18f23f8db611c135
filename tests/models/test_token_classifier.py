import json

import pytest
import torch
from transformers import BertConfig, BertForTokenClassification, BertTokenizer

from medslot.document import Document
from medslot.models.folder import load_model
from tests.model_suite import VALUES, write_tiny_encoder, write_toy_data

TAGS = ["O", "S-DRUG", "B-Dose", "E-Dose", "B-PER"]
TAG_OF = dict.fromkeys(VALUES["name"], 1) | dict.fromkeys(("5", "20", "81"), 2) | {"mg": 3, "she": 4, "##s": 2}


@pytest.fixture
def classifier(tmp_path):
    """A classifier with no layers, whose embeddings spell out each subword's tag. It reads 12 subwords at most."""
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *TAG_OF]
    sizes = {"hidden_size": len(TAGS), "num_hidden_layers": 0, "num_attention_heads": 1, "max_position_embeddings": 14}
    model = BertForTokenClassification(BertConfig(vocab_size=len(words), id2label=dict(enumerate(TAGS)), **sizes))
    model.bert.embeddings.word_embeddings.weight.data = 9 * torch.eye(len(TAGS))[[TAG_OF.get(w, 0) for w in words]]
    model.classifier.weight.data = torch.eye(len(TAGS))
    model.save_pretrained(tmp_path / "ner")
    BertTokenizer(vocab={word: index for index, word in enumerate(words)}).save_pretrained(tmp_path / "ner")
    return f"hf:{tmp_path / 'ner'}"


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("medslot.experiments.benchmark.can_plot", lambda: False)
    folders = ("--data", write_toy_data(tmp_path / "data"), "--out", tmp_path / "out")
    return lambda *arguments: cli("benchmark", *arguments, "tokenizer=regex", *folders)


def test_a_classifier_is_a_row_under_our_labels_and_reads_long_sentences_whole(run, classifier, tmp_path):
    result = run(classifier, "label_map.DRUG=name")
    assert result.code == 0 and "left out: PER" in result.err
    scores = json.loads((tmp_path / "out/results.json").read_text())["systems"]["hf-ner"]["mean"]
    assert [scores[f"span/{label}/f1"] for label in VALUES] == [1, 1, 0]
    note = Document("n", "She " + "walks and " * 20 + "takes sennas aspirin 81 mg")
    (found,) = load_model(tmp_path / "out/hf-ner/seed-1/model").predict([note])
    assert [(e.label, e.text) for e in found.entities] == [("name", "sennas"), ("name", "aspirin"), ("dose", "81 mg")]


def test_a_classifier_that_cannot_answer_is_refused(run, classifier, tmp_path):
    assert "Did you mean 'name'" in run(classifier, "label_map.DRUG=nam").err
    assert "DRUG, Dose, PER, and none is the data's" in run(classifier, "labels=[name]").err
    assert "not a token classifier" in run(f"hf:{write_tiny_encoder(tmp_path / 'encoder')}").err
