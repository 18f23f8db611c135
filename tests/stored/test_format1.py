"""What the first release stored still opens, whole. The files in format1/ are its own output: never remake them."""

import csv
import json
import shutil
import socket
from pathlib import Path

import pytest
import yaml

from medslot.document import Document
from medslot.formats.jsonl import read_documents, to_plain
from medslot.models.folder import load_model

STORED = Path(__file__).parent / "format1"
MODELS = sorted(folder.name for folder in (STORED / "models").iterdir())


def holds(whole, part):
    """Whether every stored value is still there. Later releases may add keys."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def found(document):
    entities = [(entity.label, entity.start, entity.end) for entity in document.entities]
    return entities, document.slots


@pytest.mark.parametrize("name", MODELS)
def test_a_model_keeps_its_settings_and_predictions(name, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("loading used the network"))
    folder = STORED / "models" / name
    model = load_model(folder)
    assert holds(model.config.model_dump(mode="json"), yaml.safe_load((folder / "config.yaml").read_bytes()))
    stored = list(read_documents(STORED / "predictions" / f"{name}.jsonl"))
    predicted = model.predict([Document(document.id, document.text) for document in stored])
    assert [found(document) for document in predicted] == [found(document) for document in stored]


def test_a_document_file_keeps_every_key():
    path = STORED / "documents.jsonl"
    stored = [json.loads(line) for line in path.read_bytes().splitlines()]
    assert holds([to_plain(document) for document in read_documents(path)], stored)


def test_a_study_goes_on_from_its_trials(cli, tmp_path):
    def trials():
        with (out / "trials.csv").open() as rows:
            return {(float(row["l1"]), row["dev_f1"]) for row in csv.DictReader(rows)}

    out = shutil.copytree(STORED / "study", tmp_path / "study")
    earlier = trials()
    search = ("tokenizer=regex", "--search", "l1=0.01,0.1,1000", "--sampler", "grid")
    result = cli("tune", "crf", "--data", STORED / "study-data", "--out", out, *search)
    assert "Best of 3 trials" in result.out
    assert "Trial 2" in result.err and "Trial 0" not in result.err
    assert earlier < trials()
    assert load_model(out / "model").labels
