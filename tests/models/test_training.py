import json

import pytest
import torch

from medslot.document import Document, Slot
from medslot.errors import ConfigError, ModelError, OutputError
from medslot.formats.jsonl import write_documents
from medslot.models.base import Run
from medslot.models.data import read_training_data
from medslot.models.folder import load_model
from medslot.models.pointer import PointerGenerator
from medslot.models.registry import create_model
from medslot.models.train import train
from tests.model_suite import write_tiny_encoder, write_toy_data
from tests.models.tiny_generators import write_tiny_t5

TINY = {"tokenizer": "regex", "hashed_width": 4, "lstm_layers": 1, "lstm_width": 8, "decoder_width": 8, "epochs": 3}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_toy_data(tmp_path_factory.mktemp("data"))


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


def interrupt(row):
    raise KeyboardInterrupt


def test_a_resumed_run_equals_an_unbroken_one_and_another_seed_does_not(data, tmp_path):
    train("lstm-copy", data, tmp_path / "whole", TINY)
    with pytest.raises(KeyboardInterrupt):
        train("lstm-copy", data, tmp_path / "resumed", TINY, on_epoch=interrupt)
    with pytest.raises(ModelError, match="interrupted"):
        load_model(tmp_path / "resumed")
    with pytest.raises(OutputError, match="other settings or data"):
        train("lstm-copy", data, tmp_path / "resumed", {**TINY, "seed": 2})
    seen = []
    train("lstm-copy", data, tmp_path / "resumed", TINY, on_epoch=seen.append)
    train("lstm-copy", data, tmp_path / "other", {**TINY, "seed": 2})
    assert [row["epoch"] for row in seen] == [2, 3]
    assert weights(tmp_path / "whole") == weights(tmp_path / "resumed") != weights(tmp_path / "other")


def test_the_best_checkpoint_is_kept_and_patience_stops(data, tmp_path, monkeypatch):
    scores, snapshots = iter([0.2, 0.6, 0.5, 0.4, 0.9]), []

    def dev_f1(model, documents):
        snapshots.append(model.network.decoder.opening.detach().clone())
        return next(scores)

    monkeypatch.setattr("medslot.models.base.Model.dev_f1", dev_f1)
    training = train("lstm-copy", data, tmp_path, {**TINY, "epochs": 5, "patience": 2, "validate_every": 1})
    assert (training["chosen_epoch"], training["dev_f1"], len(training["history"])) == (2, 0.6, 4)
    assert torch.equal(load_model(tmp_path).network.decoder.opening.cpu(), snapshots[1].cpu())


def test_a_plateau_uses_up_patience_unless_it_is_at_zero(data, tmp_path, monkeypatch):
    scores = iter([0.0, 0.0, 0.5, 0.5, 0.5])
    monkeypatch.setattr("medslot.models.base.Model.dev_f1", lambda model, documents: next(scores))
    training = train("lstm-copy", data, tmp_path, {**TINY, "epochs": 5, "patience": 1, "validate_every": 1})
    assert len(training["history"]) == 4


def test_a_checkpoint_can_be_chosen_by_dev_loss(data, tmp_path):
    training = train("lstm-copy", data, tmp_path, {**TINY, "select": "loss", "validate_every": 1})
    assert training["chosen_epoch"] == min(training["history"], key=lambda row: row["dev_loss"])["epoch"]


def test_a_loss_that_turns_nan_stops_the_run(data, tmp_path):
    with pytest.raises(ModelError, match="Lower learning_rate"):
        train("lstm-copy", data, tmp_path, {**TINY, "learning_rate": 1e30})


def test_an_encoder_that_cannot_be_loaded_is_named(data, tmp_path, cli):
    result = cli("train", "bert", "--data", data, "--out", tmp_path / "model", f"encoder={data}", "tokenizer=regex")
    assert result.code == 1
    assert f"The encoder '{data}' cannot be loaded" in result.err


def test_a_mistyped_encoder_folder_is_not_taken_for_a_hub_name(data, tmp_path):
    with pytest.raises(ModelError, match="no such folder"):
        train("bert", data, tmp_path / "model", {"encoder": str(tmp_path / "missing"), "tokenizer": "regex"})


def write_untyped_bert(folder):
    config = write_tiny_encoder(folder) / "config.json"
    config.write_text(json.dumps({k: v for k, v in json.loads(config.read_text()).items() if k != "model_type"}))
    (folder / "tokenizer_config.json").unlink()
    return folder


@pytest.mark.parametrize("write_encoder", [write_untyped_bert, write_tiny_t5])
def test_an_old_bert_and_half_a_t5_serve_as_encoders(write_encoder, data, tmp_path):
    settings = {"encoder": str(write_encoder(tmp_path / "encoder")), "tokenizer": "regex", "frozen_layers": 0}
    training = train("tagger", data, tmp_path / "model", {**settings, "learning_rate": 0.05, "epochs": 5})
    assert load_model(tmp_path / "model").dev_f1(read_training_data(data).dev) == training["dev_f1"] > 0.5


def test_bf16_is_used_only_where_the_hardware_has_it(data, tmp_path, monkeypatch):
    monkeypatch.setattr("medslot.models.neural.optimization._has_bf16", lambda device: False)
    with pytest.raises(ConfigError, match="precision=auto"):
        train("lstm-copy", data, tmp_path, {**TINY, "precision": "bf16"})


@pytest.mark.parametrize("config", ["crf", "relations-joint"])
def test_dev_documents_may_share_an_id(config, tmp_path):
    dev = write_toy_data(tmp_path / "data") / "dev.jsonl"
    dev.write_text(dev.read_text() * 2)
    small = {} if config == "crf" else {"encoder": None, "hashed_width": 4}
    training = train(config, dev.parent, tmp_path / "model", {"tokenizer": "regex", "epochs": 1, **small})
    assert training["documents"]["dev"] == 32 and training["dev_f1"] is not None


def test_a_misspelt_label_is_refused_and_an_absent_slot_is_not(data):
    with pytest.raises(ConfigError, match="Did you mean 'dose'"):
        read_training_data(data, labels=["name", "dos"])
    assert read_training_data(data, labels=["name", "reason"]).labels() == ["name"]


def test_a_damaged_checkpoint_names_a_remedy_that_works(data, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train("lstm-copy", data, tmp_path, {**TINY, "epochs": 1}, on_epoch=interrupt)
    (state,) = tmp_path.rglob("state.safetensors")
    state.write_bytes(state.read_bytes()[:100])
    with pytest.raises(ModelError, match="Delete it"):
        train("lstm-copy", data, tmp_path, {**TINY, "epochs": 1})
    state.unlink()
    assert train("lstm-copy", data, tmp_path, {**TINY, "epochs": 1})["chosen_epoch"] == 1


def test_out_is_replaced_only_with_force_and_other_files_stay(data, tmp_path, cli):
    command = ["train", "crf", "--data", data, "--out", tmp_path, "tokenizer=regex"]
    train("lstm-copy", data, tmp_path, {**TINY, "epochs": 1})
    (tmp_path / "mine.txt").write_text("keep")
    assert "--force" in cli(*command).err
    assert load_model(tmp_path).config.model == "pointer"
    assert cli(*command, "--force").code == 0
    assert load_model(tmp_path).config.model == "crf"
    assert (tmp_path / "mine.txt").read_text() == "keep"
    assert not (tmp_path / "weights.safetensors").exists()


def test_out_may_not_be_the_data(data, cli):
    assert "overwrite the input" in cli("train", "crf", "--data", data, "--out", data, "--force").err


def test_training_without_labels_says_what_to_do(tmp_path, cli):
    (tmp_path / "data").mkdir()
    result = cli("train", "crf", "--data", tmp_path / "data", "--out", tmp_path / "model")
    assert result.code == 1
    assert "train.jsonl is missing or has no labels" in result.err
    assert not (tmp_path / "model").exists()


def test_a_tagger_refuses_slots_of_which_none_is_in_the_text(tmp_path, cli):
    write_documents(tmp_path / "data/train.jsonl", [Document("n", "Take Senokot.", slots=[Slot("name", "senna")])])
    result = cli("train", "crf", "--data", tmp_path / "data", "--out", tmp_path / "model", "tokenizer=regex")
    assert (result.code, "nothing to learn" in result.err) == (1, True)


def test_damaged_and_newer_folders_are_refused(data, tmp_path):
    train("crf", data, tmp_path, {"tokenizer": "regex"})
    (tmp_path / "weights.crfsuite").write_bytes(b"lCRF")
    with pytest.raises(ModelError, match="cannot be read"):
        load_model(tmp_path)
    (tmp_path / "model.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ModelError, match="format 99"):
        load_model(tmp_path)


def test_an_epoch_keeps_every_labelled_sentence_and_a_fresh_share_of_the_others(data, tmp_path, monkeypatch):
    batches, loss = [], PointerGenerator.loss
    monkeypatch.setattr(PointerGenerator, "loss", lambda *call: batches.append(call[1]) or loss(*call))
    train("lstm-copy", data, tmp_path, {**TINY, "batch_size": 64, "empty_share": 0.25})
    empty = [frozenset(id(example) for example in batch if not len(example[1])) for batch in batches]
    assert [(len(batch), len(kept)) for batch, kept in zip(batches, empty, strict=True)] == [(56 + 2, 2)] * 3
    assert len(set(empty)) > 1


def test_a_tagger_drops_the_spans_that_score_below_its_least(data):
    training = read_training_data(data)
    model = create_model("tagger-few-labels", {"encoder": None, "tokenizer": "regex", "epochs": 1, "min_score": 0})
    model.fit(training, Run())
    scores = sorted(entity.score for document in model.predict(training.dev) for entity in document.entities)
    model.config = model.config.model_copy(update={"min_score": scores[-1]})
    kept = {entity.score for document in model.predict(training.dev) for entity in document.entities}
    assert scores[0] < scores[-1] and kept == {scores[-1]}


def test_a_share_of_dev_can_be_trained_on_and_is_then_not_scored(data, tmp_path):
    whole = train("dictionary", data, tmp_path / "whole")["documents"]
    moved = train("dictionary", data, tmp_path / "moved", {"train_on_dev": 0.5})["documents"]
    assert 0 < moved["dev"] < whole["dev"]
    assert moved["train"] + moved["dev"] == whole["train"] + whole["dev"]
