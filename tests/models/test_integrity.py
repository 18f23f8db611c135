import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from medslot.document import Concept
from medslot.errors import ModelError
from medslot.models.data import TrainingData
from medslot.models.folder import load_model, model_folder, read_manifest, save_model
from medslot.models.registry import create_model
from medslot.models.train import train_model
from tests.model_suite import toy_documents

STORED = Path(__file__).parents[1] / "stored" / "format1" / "models"


@pytest.fixture
def default(tmp_path):
    return shutil.copytree(model_folder("default"), tmp_path / "model")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def assert_each_file_is_checked(folder):
    files = [path for path in folder.rglob("[!.]*.*") if path.name not in ("README.md", "config.yaml", "model.json")]
    assert files
    for path in files:
        whole = path.read_bytes()
        middle = len(whole) // 2
        path.write_bytes(whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :])
        with pytest.raises(ModelError, match=f"{path.name} is missing or fails its checksum"):
            load_model(folder)
        path.unlink()
        with pytest.raises(ModelError, match=f"{path.name} is missing"):
            load_model(folder)
        path.write_bytes(whole)
    load_model(folder)


def test_one_flipped_bit_in_the_shipped_model_is_refused(default, caplog):
    assert_each_file_is_checked(default)
    assert not caplog.text


@pytest.mark.parametrize("name", ["adapt", "tagger", "lstm-bpe"])
def test_inner_models_tokenizers_and_vocabularies_are_checked(name, tmp_path):
    save_model(load_model(STORED / name), tmp_path)
    assert_each_file_is_checked(tmp_path)


def test_the_concept_dictionary_is_checked(tmp_path):
    documents = toy_documents(4)
    documents[0].entities[0] = replace(documents[0].entities[0], concept=Concept("local", "1"))
    train_model(create_model("dictionary", {"tokenizer": "regex"}), TrainingData(documents), tmp_path)
    assert "concepts.json" in read_manifest(tmp_path)["integrity"]["sha256"]
    assert_each_file_is_checked(tmp_path)


def test_changed_labels_are_refused(default):
    edit(default / "model.json", '"dose"', '"dosd"')
    with pytest.raises(ModelError, match="its labels"):
        load_model(default)


def test_a_changed_setting_is_refused_by_name(default):
    edit(default / "config.yaml", "language: en", "language: el")
    with pytest.raises(ModelError, match="language is el in its config, and was saved as en"):
        load_model(default)


def test_a_setting_that_needs_no_training_may_be_edited(tmp_path, caplog):
    save_model(load_model(STORED / "transformer"), tmp_path)
    edit(tmp_path / "config.yaml", "restrict: false\n", "# Our choice.\r\nrestrict: true\r\n")
    assert load_model(tmp_path).config.restrict
    assert "restrict is True" in caplog.text
