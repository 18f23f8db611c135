import csv
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import optuna
import pytest
import yaml

from medslot.errors import ConfigError, ModelError, OutputError
from medslot.experiments.space import Range, default_space, parse_space
from medslot.experiments.tune import Search, tune
from medslot.models.folder import load_model
from medslot.models.registry import create_model
from tests.model_suite import write_toy_data


@pytest.fixture
def data(tmp_path):
    return write_toy_data(tmp_path / "data")


@pytest.fixture
def search(data, tmp_path, monkeypatch):
    """Search with a stand-in for training, whose dev F1 is `score(l1)` at each of five epochs."""
    monkeypatch.setattr("medslot.experiments.tune.write_trials", lambda *_: None)

    def run(score, values="l1=1,2,3,4,5,6,7,8", **options):
        epochs = []

        def train(config, data, out, overrides, force, on_epoch):
            out.mkdir(exist_ok=True)
            for _ in range(5):
                epochs.append(overrides["l1"])
                on_epoch({"dev_f1": score(overrides["l1"])})
            return {"dev_f1": score(overrides["l1"])}

        monkeypatch.setattr("medslot.experiments.tune.train", train)
        return tune("crf", data, tmp_path / "out", Search([values], **{"sampler": "grid", **options})), epochs

    return run


def test_a_study_resumes_and_its_best_config_trains(cli, data, tmp_path):
    out = tmp_path / "my study? 100%"
    command = ("tune", "crf", "--data", data, "--out", out, "tokenizer=regex", "--search", "l1=0.01,1000,2000")
    assert cli(*command, "--sampler", "grid", "--trials", 2).code == 0
    assert "Best of 3 trials: dev F1 1.000 with l1=0.01" in cli(*command, "--sampler", "grid").out
    with (out / "trials.csv").open() as rows:
        assert sorted(float(row["l1"]) for row in csv.DictReader(rows)) == [0.01, 1000, 2000]
    assert yaml.safe_load((out / "best.yaml").read_text()) == {"model": "crf", "tokenizer": "regex", "l1": 0.01}
    assert load_model(out / "model").config == create_model(out / "best.yaml").config
    assert (out / "study.db").read_bytes().startswith(b"SQLite") and (out / "effects.png").exists()
    assert "other settings (l2=0.1)" in cli(*command, "l2=3").err


def test_a_study_goes_on_though_its_config_has_a_new_value_for_a_searched_key(cli, data, tmp_path):
    config = tmp_path / "mine.yaml"
    command = ("tune", config, "--data", data, "--out", tmp_path / "study", "--search", "l1=0.01,1000")
    for trials in (1, 2):
        config.write_text(f"extends: crf\ntokenizer: regex\nl1: {trials}\n")
        assert f"Best of {trials} trial" in cli(*command, "--sampler", "grid", "--trials", trials).out


def test_a_study_goes_on_though_its_model_has_since_gained_a_setting(cli, data, tmp_path):
    out = tmp_path / "study"
    command = ("tune", "crf", "--data", data, "--out", out, "tokenizer=regex", "--search", "l1=0.01,1000")
    assert cli(*command, "--sampler", "grid", "--trials", 1).code == 0
    with closing(sqlite3.connect(out / "study.db")) as database, database:
        older = "UPDATE study_user_attributes SET value_json = json_remove(value_json, '$.l2') WHERE key = 'settings'"
        assert database.execute(older).rowcount == 1
    assert "Best of 2 trials" in cli(*command, "--sampler", "grid").out


def test_trials_behind_the_median_are_pruned(search):
    best, epochs = search(lambda l1: l1 / 10)
    assert (best.values, best.trials) == ({"l1": 8}, 8)
    assert epochs.count(8) == 5 and len(epochs) < 40


def test_tpe_starts_from_the_config_and_does_not_repeat_itself_on_resuming(search):
    tried = [search(lambda l1: l1, "l1=0:1", sampler="tpe", trials=total, prune=False)[1][::5] for total in (2, 4)]
    assert tried[0][0] == create_model("crf").config.l1
    assert len({*tried[0], *tried[1]}) == 4


def test_an_interrupted_trial_is_taken_up_first(search):
    def interrupt(l1):
        raise KeyboardInterrupt(l1)

    with pytest.raises(KeyboardInterrupt) as stopped:
        search(interrupt, "l1=1,2,3")
    tried = search(lambda l1: l1, "l1=1,2,3")[1][::5]
    assert tried[0] == stopped.value.args[0] and sorted(tried) == [1, 2, 3]


@pytest.mark.parametrize(("values", "sampler"), [("l1=1,2,3,4", "grid"), ("l1=0:1", "tpe")])
def test_workers_share_the_trials_and_fail_none_of_each_other(data, tmp_path, monkeypatch, values, sampler):
    out, in_step, tried = tmp_path / "out", Barrier(2, timeout=60), []

    def train(config, data, out, overrides, force, on_epoch):
        out.mkdir()
        (out / "l1").write_text(str(overrides["l1"]))
        tried.append(overrides["l1"])
        in_step.wait()
        return {"dev_f1": overrides["l1"] / 10}

    monkeypatch.setattr("medslot.experiments.tune.train", train)
    monkeypatch.setattr("medslot.experiments.tune.write_trials", lambda *_: None)
    with ThreadPoolExecutor() as pool:
        found = list(pool.map(lambda _: tune("crf", data, out, Search([values], sampler, 4)), range(2)))
    trials = optuna.load_study(study_name="medslot", storage=f"sqlite:///{out}/study.db").trials
    assert [trial.state.name for trial in trials] == ["COMPLETE"] * 4 and len(set(tried)) == 4
    assert max(found, key=lambda best: best.trials).values["l1"] == float((out / "model/l1").read_text()) == max(tried)


def test_a_study_is_not_deleted_under_a_running_trial(search, data, tmp_path):
    def score(l1):
        for other, force, cause in (("l1=1", True, "Another worker"), ("l1=5,6", False, "other search space")):
            with pytest.raises(OutputError, match=cause):
                tune("crf", data, tmp_path / "out", Search([other]), force=force)
        return 0.5

    assert search(score, "l1=1")[0].dev_f1 == 0.5


def test_a_failed_trial_spares_the_rest(search):
    def score(l1):
        if l1 > 2:
            raise ModelError("The loss became nan")
        return l1 / 10

    with pytest.raises(ModelError, match=r"No trial finished.*nan"):
        search(score, "l1=3,4")
    assert search(score, "l1=1,2,3")[0].values == {"l1": 2}


def test_spaces_are_read_with_the_type_of_their_key():
    space = parse_space(["rate=1e-4:1e-2:log", "gamma=0:1", "epochs=2:9", "crf=true,false"], {"gamma": [0.0, 1.0]})
    assert space["crf"] == [True, False]
    assert [space[key].grid() for key in ("rate", "gamma", "epochs")] == [[1e-4, 1e-3, 1e-2], [0, 0.5, 1], [2, 6, 9]]


def test_joint_searches_its_four_weights():
    space = default_space(create_model("joint").config.model_dump())
    assert list(space) == ["alpha", "beta", "gamma", "delta"] and space["gamma"] == Range(0.0, 1.0)


@pytest.mark.parametrize(
    ("config", "keys", "cause"),
    [
        ("crf", "l3=1,2", "unknown key"),
        ("crf", "l1=2:1", "low must"),
        ("crf", "l1", "key="),
        ("joint", "beta=0:2", "beta"),
    ],
)
def test_a_bad_space_is_refused_before_any_trial(data, tmp_path, config, keys, cause):
    with pytest.raises(ConfigError, match=cause):
        tune(config, data, tmp_path / "out", Search([keys]))
    assert not (tmp_path / "out").exists()


def test_tuning_needs_a_dev_set(cli, data, tmp_path):
    (data / "dev.jsonl").unlink()
    assert "dev.jsonl is missing" in cli("tune", "crf", "--data", data, "--out", tmp_path / "out").err
