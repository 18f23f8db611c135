import json

import pytest
import yaml

from medslot.errors import ConfigError
from medslot.experiments.tables import score_cell
from medslot.models.neural.pretrained import load_pretrained
from medslot.models.registry import create_model
from scripts.benchmarks import make_tables
from scripts.benchmarks.cut_encoder import cut_encoder
from scripts.benchmarks.learning_curves import curve_table, ingredient_table, plot_curves
from tests.model_suite import write_tiny_encoder

ROOT = make_tables.ROOT


def results(**scores):
    systems = {
        name.replace("_", "-"): {"runs": 1, "mean": {"span/micro/f1": f1}, "std": {}} for name, f1 in scores.items()
    }
    return {"systems": systems, "significance": {}}


def test_the_docs_show_the_committed_results():
    pages = make_tables.updated_pages()
    assert {"benchmarks.md", "papers.md"} <= {path.name for path in pages}
    for path, text in pages.items():
        assert path.read_text(encoding="utf-8") == text, "run scripts/benchmarks/make_tables.py"


def write_results(folder, **scores):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "results.json").write_text(json.dumps(results(**scores)))
    return folder


@pytest.fixture
def published(tmp_path, monkeypatch):
    monkeypatch.setattr(make_tables, "ROOT", tmp_path)
    monkeypatch.setattr(make_tables, "CORPUS_OF", {"toy": "toys", "more": "toys"})
    (tmp_path / "results").mkdir()
    make_tables.publish(write_results(tmp_path / "runs/toy", crf=0.5))
    return tmp_path / "results/toys.json"


def test_a_table_follows_its_results_and_marks_what_was_not_run(published):
    spec = {"columns": {"F1": "span/micro/f1"}, "ours": {"crf": "toy/crf", "bert": "toy/bert"}}
    assert make_tables.make_table(spec).endswith("| crf | 0.500 |\n| bert | not run |\n")


def test_the_benchmarks_of_a_corpus_share_one_file(published, tmp_path):
    make_tables.publish(write_results(tmp_path / "runs/more", bert=0.7))
    assert json.loads(published.read_bytes()) == {"toy": results(crf=0.5), "more": results(bert=0.7)}
    with pytest.raises(SystemExit, match="no benchmark unlisted"):
        make_tables.publish(write_results(tmp_path / "runs/unlisted", bert=0.7))


def test_publishing_a_folder_never_loses_a_system(published, tmp_path):
    with pytest.raises(SystemExit, match=r"toy in results/toys\.json has crf"):
        make_tables.publish(write_results(tmp_path / "runs/toy", bert=0.7))
    assert make_tables.read_benchmark("toy") == results(crf=0.5)
    make_tables.publish(write_results(tmp_path / "runs/toy", bert=0.7, crf=0.6))
    assert make_tables.read_benchmark("toy") == results(bert=0.7, crf=0.6)


@pytest.mark.parametrize("name", [name for name, spec in make_tables.SPECS.items() if "benchmarks" in spec])
def test_the_benchmarks_of_a_table_have_one_test_set_and_only_declared_reruns_in_common(name):
    spec = make_tables.SPECS[name]
    benchmarks = [make_tables.read_benchmark(benchmark) for benchmark in spec["benchmarks"]]
    assert len({(benchmark["data"]["documents"], benchmark["data"]["words"]) for benchmark in benchmarks}) == 1
    names = [system for benchmark in benchmarks for system in benchmark["systems"]]
    rerun = {system for system in names if names.count(system) > 1}
    assert rerun == set(spec.get("rerun", ()))
    shown = {row[0]: row[1] for row in make_tables.slot_table(spec).rows}
    assert shown.keys() == set(names)
    for system in rerun:
        latest = next(results for results in reversed(benchmarks) if system in results["systems"])
        assert shown[system] == score_cell(latest["systems"][system], "slot/macro/f1")


def test_a_cut_encoder_keeps_the_lowest_layers_and_the_head(tmp_path):
    whole = str(write_tiny_encoder(tmp_path / "whole", layers=3))
    cut_encoder(whole, 2, tmp_path / "cut")
    before, after = (load_pretrained(name, "AutoModelForMaskedLM")[0] for name in (whole, str(tmp_path / "cut")))
    kept = {name: weight for name, weight in before.state_dict().items() if ".layer.2." not in name}
    assert kept.keys() == after.state_dict().keys()
    assert all(weight.equal(kept[name]) for name, weight in after.state_dict().items())
    with pytest.raises(ConfigError, match="has 3 layers"):
        cut_encoder(whole, 4, tmp_path / "deeper")


@pytest.mark.parametrize("path", sorted(ROOT.glob("scripts/benchmarks/ablations/*.yaml")), ids=lambda path: path.stem)
def test_an_ablation_differs_from_the_config_that_it_extends(path):
    parent = yaml.safe_load(path.read_bytes())["extends"]
    assert create_model(path).config != create_model(parent).config


def test_curves_and_ingredients(tmp_path):
    shares = {100: results(semisup=0.8), 10: results(semisup=0.7, semisup_no_swaps=0.6)}
    gap = {"first": "semisup", "second": "semisup-no-swaps", "difference": 0.1, "low": 0.05, "high": 0.2}
    shares[10]["significance"] = {"span": {"comparisons": [gap]}}
    assert curve_table(shares, ["semisup", "crf"]).rows == [["semisup", "0.700", "0.800"], ["crf", *["not run"] * 2]]
    assert ingredient_table(shares[10]).rows[1][1:] == ["semisup", "1", "0.600", "-0.100 [-0.200, -0.050]"]
    plot_curves(shares, ["semisup", "crf"], tmp_path / "curves.png")
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")
