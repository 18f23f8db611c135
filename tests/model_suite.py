"""The tests that every model passes. A model's test class inherits `ModelSuite` and names its config."""

import json
import random
import socket
from dataclasses import replace

import pytest

from medslot.document import Document, Entity, Relation
from medslot.formats.jsonl import write_documents
from medslot.models.data import read_training_data
from medslot.models.folder import load_model
from medslot.models.registry import create_model
from medslot.models.train import train_model
from medslot.preprocessing.targets import slots_of

VALUES = {
    "name": ["aspirin", "senna", "warfarin", "metformin", "lisinopril"],
    "dose": ["5 mg", "20 mg", "81 mg"],
    "frequency": ["daily", "nightly", "bid"],
}
OPENINGS = ["Start", "Continue", "She takes", "Give"]
WITHOUT_DRUG = ["She feels well today", "Continue to walk"]


def toy_documents(count, seed=0):
    """Sentences such as "Start senna 5 mg daily .", with entities, relations and slots."""
    rng = random.Random(seed)
    documents = []
    for number in range(count):
        if number % 8 == 7:
            documents.append(Document(f"toy-{seed}-{number}", f"{rng.choice(WITHOUT_DRUG)} ."))
            continue
        text, entities = rng.choice(OPENINGS), []
        for label in list(VALUES)[: rng.randint(2, 3)]:
            value = rng.choice(VALUES[label])
            entities.append(Entity(label, len(text) + 1, len(text) + 1 + len(value), value))
            text += f" {value}"
        relations = [Relation(entity.label, 0, index) for index, entity in enumerate(entities) if index]
        documents.append(
            Document(f"toy-{seed}-{number}", f"{text} .", entities, relations, slots_of(entities, relations))
        )
    return documents


def write_toy_data(folder, offsets=True):
    """Write a data folder of toy sentences, with unpaired files. Without `offsets`, its labels are slots alone."""
    for name, count, seed in (("train", 64, 0), ("dev", 16, 1), ("test", 16, 2)):
        documents = toy_documents(count, seed)
        if not offsets:
            documents = [replace(document, entities=[], relations=[]) for document in documents]
        write_documents(folder / f"{name}.jsonl", documents)
    write_documents(folder / "unpaired_text.jsonl", [Document(d.id, d.text) for d in toy_documents(32, 3)])
    write_documents(
        folder / "unpaired_slots.jsonl", [Document(d.id, slots=d.slots) for d in toy_documents(32, 4) if d.slots]
    )
    return folder


def write_tiny_encoder(folder, layers=1):
    """Write a small random BERT that knows the toy words, for `encoder=`."""
    import torch
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    words = " ".join([*OPENINGS, *WITHOUT_DRUG, *(value for values in VALUES.values() for value in values), "."])
    letters = "abcdefghijklmnopqrstuvwxyz0123456789"
    known = sorted({*words.lower().split(), *letters, *(f"##{letter}" for letter in letters)})
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *known]
    BertTokenizer(vocab={word: index for index, word in enumerate(vocabulary)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": layers, "num_attention_heads": 2, "intermediate_size": 64}
    BertForMaskedLM(BertConfig(vocab_size=len(vocabulary), max_position_embeddings=64, **sizes)).save_pretrained(folder)
    return folder


def spans(document):
    return [(entity.label, entity.start, entity.end) for entity in document.entities]


class ModelSuite:
    config: str
    overrides = ()
    """Settings that make the model small and quick: a dict."""
    needs_encoder = False
    """Whether to set `encoder` to a tiny random BERT."""
    offsets = False
    """Whether the training data has offsets. By default a model must learn from slots alone."""
    least_f1 = 0.8

    @pytest.fixture(scope="class")
    @classmethod
    def trained(cls, tmp_path_factory):
        root = tmp_path_factory.mktemp("model")
        overrides = {"tokenizer": "regex", **dict(cls.overrides)}
        if cls.needs_encoder:
            overrides["encoder"] = str(write_tiny_encoder(root / "encoder"))
        model = create_model(cls.config, overrides)
        train_model(model, read_training_data(write_toy_data(root / "data", cls.offsets)), root / "model")
        if cls.needs_encoder:
            (root / "encoder").rename(root / "moved")
        return model, root / "model"

    def test_learns_the_toy_task(self, trained):
        assert trained[0].dev_f1(toy_documents(24, seed=2)) >= self.least_f1

    def test_loads_offline_and_predicts_the_same(self, trained, monkeypatch):
        model, folder = trained
        monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("loading used the network"))
        documents = toy_documents(8, seed=2)
        assert load_model(folder).predict(documents) == model.predict(documents)

    def test_folder_has_a_version_a_card_and_no_pickle(self, trained):
        folder = trained[1]
        assert json.loads((folder / "model.json").read_text())["format_version"] == 1
        assert "patients' notes" in (folder / "README.md").read_text()
        assert not [path for path in folder.rglob("*") if path.suffix in {".pkl", ".pt", ".bin", ".pickle"}]

    def test_every_file_of_the_folder_has_the_same_rights(self, trained):
        assert len({path.stat().st_mode for path in trained[1].rglob("*") if path.is_file()}) == 1

    def test_ignores_labels_on_its_input(self, trained):
        labelled = toy_documents(4, seed=2)
        assert trained[0].predict(labelled) == trained[0].predict([Document(d.id, d.text) for d in labelled])

    def test_batch_does_not_change_a_prediction(self, trained):
        documents = [*toy_documents(4, seed=2), Document("long", "She feels well today " * 5 + "Give senna 5 mg .")]
        together = trained[0].predict(documents)
        assert [spans(d) for d in together] == [spans(trained[0].predict([d])[0]) for d in documents]

    def test_empty_notes_give_empty_results(self, trained):
        documents = [Document("empty", ""), Document("blank", " \r\n\t")]
        assert trained[0].predict(documents) == documents
        assert trained[0].predict([]) == []

    def test_spans_match_the_text_of_an_untidy_note(self, trained):
        text = (
            "\ufeff🙂 café\u200b\r\n\r\nStart senna 5 mg daily .\r\n\r\n"
            + "walk " * 300
            + ".\n\nGive aspirin 81 mg bid ."
        )
        (predicted,) = trained[0].predict([Document("untidy", text)])
        assert predicted.text == text
        assert any(entity.start > len(text) - 30 for entity in predicted.entities)
        for entity in predicted.entities:
            assert text[entity.start : entity.end] == entity.text
            assert 0 <= entity.score <= 1
