import json

import pytest

import medslot
from medslot.errors import ConfigError
from medslot.formats.jsonl import write_documents
from tests.model_suite import write_toy_data


def test_each_step_takes_strings_and_agrees_with_its_command(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("medslot.experiments.benchmark.can_plot", lambda: False)
    monkeypatch.setattr("medslot.experiments.tune.write_trials", lambda *_: None)
    write_toy_data(tmp_path / "data")
    assert medslot.train("crf", data="data", out="crf", tokenizer="regex", epochs=20)["dev_f1"] > 0.9
    assert medslot.load("crf").model.config.epochs == 20

    results = medslot.benchmark("crf", data="data", out="bench", tokenizer="regex", epochs=1)
    files = "data/test.jsonl", "bench/crf/seed-1/predictions.jsonl"
    scores = medslot.evaluate(*files)
    assert scores == json.loads(cli("evaluate", *files, "--json").out)
    assert scores.items() <= results["systems"]["crf"]["mean"].items()
    assert medslot.evaluate(*files, labels=["name"])["span/micro/f1"] == scores["span/name/f1"]

    best = medslot.tune("crf", data="data", out="study", search="l1=0.1,1000", sampler="grid", tokenizer="regex")
    assert (best.values, best.trials) == ({"l1": 0.1}, 2)


def test_prepare_returns_what_it_wrote(tmp_path):
    (tmp_path / "tagged").mkdir()
    for split in ("train", "dev", "test"):
        (tmp_path / "tagged" / f"{split}.conll").write_text(f"{split} O\nsenna B-Drug\n")
    corpus = medslot.prepare("conll", str(tmp_path / "tagged"), out=str(tmp_path / "data"), rename={"Drug": "name"})
    (document,) = corpus.splits["test"]
    assert isinstance(document, medslot.Document) and document.entities[0].label == "name"
    write_documents(tmp_path / "copy.jsonl", [document])
    assert (tmp_path / "copy.jsonl").read_text() == (tmp_path / "data/test.jsonl").read_text()


def test_a_wrong_choice_is_refused_by_name(tmp_path):
    with pytest.raises(ConfigError, match="Did you mean 'n2c2'"):
        medslot.evaluate(tmp_path, tmp_path, scorer="n2c3")
    with pytest.raises(ConfigError, match="tpe or grid"):
        medslot.tune("crf", tmp_path, tmp_path / "out", sampler="random")
