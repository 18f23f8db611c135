import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from medslot.document import Document
from medslot.experiments.folds import write_folds
from medslot.experiments.plan import choose_systems
from medslot.experiments.tables import Table, format_latex
from medslot.formats.jsonl import read_documents, write_documents
from medslot.models.crf import CrfModel
from tests.model_suite import VALUES, toy_documents, write_toy_data


@pytest.fixture
def data(tmp_path):
    return write_toy_data(tmp_path / "data")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run(cli, data, out, monkeypatch):
    """Run a benchmark, without the plot, which would take most of each test's time."""
    monkeypatch.setattr("medslot.experiments.benchmark.can_plot", lambda: False)
    return lambda *arguments: cli("benchmark", *arguments, "tokenizer=regex", "--data", data, "--out", out)


def results(out):
    return json.loads((out / "results.json").read_text())


def shared_text(out):
    return "".join(path.read_text() for path in out.glob("results.*"))


def trained_at(out, run="crf/seed-1"):
    return (out / run / "model" / "model.json").stat().st_mtime_ns


def test_results_agree_with_evaluate_and_can_be_shared(cli, data, out, tmp_path):
    (tmp_path / "my words.txt").write_text("walk\n")
    changes = ["tokenizer=regex", "epochs=1", f"words.name={tmp_path / 'my words.txt'}"]
    assert cli("benchmark", "crf", "dictionary", *changes, "--data", data, "--out", out, "--seeds", 2).code == 0
    crf = results(out)["systems"]["crf"]
    scores = json.loads(cli("evaluate", data / "test.jsonl", out / "crf/seed-2/predictions.jsonl", "--json").out)
    assert scores.items() <= crf["mean"].items() and scores["span/micro/f1"] < 0.9
    assert (crf["seeds"], crf["std"]["span/micro/f1"], crf["overrides"]["epochs"]) == ([1, 2], 0, 1)
    assert crf["timing"]["words_per_cpu_second"] > 0
    for kind in ("slot", "span"):
        (comparison,) = results(out)["significance"][kind]["comparisons"]
        gap = results(out)["systems"]["dictionary"]["mean"][f"{kind}/micro/f1"] - scores[f"{kind}/micro/f1"]
        assert (comparison["first"], comparison["difference"]) == ("dictionary", pytest.approx(gap))
    assert "| Model | Macro F1 | m | do | mo | f | du | r |" in (out / "results.md").read_text()
    assert f"| crf | {scores['slot/macro/f1']:.3f} ± 0.000 | {scores['slot/name/f1']:.3f} |" in shared_text(out)
    assert "Model & Macro F1 & m & do & mo & f & du & r" in (out / "results.tex").read_text()
    assert (out / "speed.png").read_bytes().startswith(b"\x89PNG")
    assert not [secret for secret in (tmp_path.name, *VALUES["name"]) if secret in shared_text(out)]


def test_finished_runs_are_skipped_and_gathered(run, out):
    run("crf")
    record = (out / "crf/seed-1/run.json").read_text()
    run("dictionary")
    assert list(results(out)["systems"]) == ["crf", "dictionary"]
    assert run("crf", "--seeds", 2).code == 0
    assert (out / "crf/seed-1/run.json").read_text() == record
    assert results(out)["systems"]["crf"]["runs"] == 2


def test_a_model_from_train_is_scored_and_scored_again_once_replaced(run, cli, data, out):
    train = ("train", "crf", "--data", data, "--out", out / "crf/seed-1/model", "tokenizer=regex", "--force")
    scores = []
    for epochs in ("epochs=1", "epochs=50"):
        cli(*train, epochs)
        before = trained_at(out)
        assert run("crf", epochs).code == 0
        assert trained_at(out) == before
        scores.append(results(out)["systems"]["crf"]["mean"]["span/micro/f1"])
    assert scores[0] < scores[1]


@pytest.mark.parametrize("keep_models", [True, False])
def test_other_settings_are_refused_or_replace_the_old(run, out, keep_models):
    run("crf", "--seeds", 2)
    for model in () if keep_models else list(out.glob("*/*/model")):
        shutil.rmtree(model)
    assert "skipping" in run("crf").err
    refused = run("crf", "l1=2")
    assert refused.code == 1 and "differs in l1" in refused.err
    assert "seed-2 is left out" in run("crf", "l1=2", "--force").err
    assert results(out)["systems"]["crf"]["seeds"] == [1]


def test_a_setting_put_back_to_its_default_is_a_change(run):
    run("dictionary", "train_on_dev=0.5")
    assert "differs in train_on_dev" in run("dictionary").err


def test_other_data_is_refused_and_a_new_test_set_needs_no_training(run, data, out):
    run("crf", "dictionary")
    before = trained_at(out)
    write_documents(data / "test.jsonl", toy_documents(5, seed=9))
    assert "other data" in run("crf").err
    assert run("crf", "--force").code == 0
    assert (list(results(out)["systems"]), results(out)["data"]["documents"], trained_at(out)) == (["crf"], 5, before)


def test_a_model_trained_on_other_data_is_refused(run, cli, data, out):
    cli("train", "crf", "--data", data, "--out", out / "crf/seed-1/model", "tokenizer=regex")
    write_documents(data / "train.jsonl", toy_documents(9))
    assert "differs in the training data" in run("crf").err


def test_failed_runs_spare_the_rest(run, out, tmp_path, monkeypatch):
    monkeypatch.setattr(CrfModel, "fit", lambda *_: {}["a patient's word"])
    (tmp_path / "lost.yaml").write_text(f"model: dictionary\nwords: {{name: {tmp_path / 'absent.txt'}}}")
    result = run("crf", tmp_path / "lost.yaml", "dictionary")
    assert result.code == 1 and "absent.txt: no such file" in result.err and "patient's" not in result.err
    assert list(results(out)["systems"]) == ["dictionary"]
    assert results(out)["failed"] == ["crf/seed-1", "lost/seed-1"]
    assert "lost/seed-1" in (out / "results.md").read_text() and "absent.txt" not in shared_text(out)
    assert tmp_path.name not in shared_text(out)


def test_results_keep_no_folder_of_a_relative_path(run, out, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ward 7").mkdir()
    (tmp_path / "ward 7" / "drugs.txt").write_text("walk\n")
    assert run("dictionary", "words.name=ward 7/drugs.txt").code == 0
    assert "drugs.txt" in shared_text(out) and "ward" not in shared_text(out)


def test_results_tell_a_local_encoder_from_a_public_one(run, out, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ward" / "bert").mkdir(parents=True)
    run("crf")
    path = out / "crf/seed-1/run.json"
    record = json.loads(path.read_text())
    for encoder, shown in (("ward/bert", "bert"), ("google-bert/bert-base-cased",) * 2):
        path.write_text(json.dumps(record | {"overrides": {"encoder": encoder}}))
        run("dictionary")
        assert results(out)["systems"]["crf"]["overrides"] == {"encoder": shown}


def test_results_do_not_name_the_document_that_failed_a_run(run, data, out):
    broken = {"id": "MRN123", "text": "Rest.", "entities": [{"label": "name", "start": 0, "end": 9, "text": "aspirin"}]}
    with (data / "train.jsonl").open("a") as lines:
        lines.write(json.dumps(broken) + "\n")
    assert "MRN123" in run("crf").err
    assert results(out)["failed"] == ["crf/seed-1"] and "MRN123" not in shared_text(out)


def test_without_the_train_extra_the_rest_is_run_and_tabled(cli, data, out, monkeypatch):
    monkeypatch.delitem(sys.modules, "medslot.models.tagger", raising=False)
    for name in ("torch", "matplotlib"):
        monkeypatch.setitem(sys.modules, name, None)
    result = cli("benchmark", "bert", "dictionary", "--data", data, "--out", out)
    assert result.code == 1 and result.err.count("[train] extra") == 2
    assert (list(results(out)["systems"]), results(out)["failed"]) == (["dictionary"], ["bert"])


@pytest.mark.parametrize(("mistake", "advice"), [("crff", "Did you mean 'crf'"), ("epoch=1", "Did you mean 'epochs'")])
def test_a_mistake_stops_all_before_any_training(run, out, mistake, advice):
    assert advice in run("crf", mistake).err
    assert not out.exists()


def test_the_users_own_results_file_is_kept(run, out):
    out.mkdir()
    (out / "results.md").write_text("mine")
    assert run("crf").code == 1
    assert (out / "results.md").read_text() == "mine"


def test_outside_predictions_are_a_row_with_significance(cli, data, out, tmp_path):
    answers = [Document(d.id, slots=d.slots[:1]) for d in read_documents(data / "test.jsonl")][::-1]
    path = tmp_path / "medex" / "predictions.jsonl"
    write_documents(path, answers)
    command = ("benchmark", "dictionary", path, "--data", data, "--out", out)
    assert cli(*command).code == 0
    scores = json.loads(cli("evaluate", data / "test.jsonl", path, "--json").out)
    assert scores.items() <= results(out)["systems"]["medex"]["mean"].items()
    assert (scores["span/name/f1"], scores["span/dose/f1"]) == (1, 0)
    (comparison,) = results(out)["significance"]["slot"]["comparisons"]
    assert comparison["second"] == "medex" and comparison["mcnemar_p"] < 0.01

    write_documents(path, [replace(answer, slots=[]) for answer in answers])
    assert "differs in its source" in cli(*command).err
    assert cli(*command, "--force").code == 0 and results(out)["systems"]["medex"]["mean"]["slot/micro/f1"] == 0


@pytest.mark.parametrize(
    ("name", "count", "options", "cause"),
    [("a", 3, (), "only in the gold"), ("crf", 16, (), "Two rows"), ("a", 16, ("--folds", 2), "--folds")],
)
def test_predictions_that_cannot_be_a_row_stop_all_before_training(run, out, tmp_path, name, count, options, cause):
    write_documents(tmp_path / f"{name}.jsonl", toy_documents(count, seed=2))
    assert cause in run("crf", tmp_path / f"{name}.jsonl", *options).err
    assert not out.exists()


def test_trained_models_are_scored_on_another_corpus_and_keep_their_own_results(run, cli, data, out, tmp_path):
    run("crf")
    before = trained_at(out), results(out)
    cli("train", "dictionary", "--data", data, "--out", tmp_path / "words")
    write_documents(tmp_path / "clinic/test.jsonl", toy_documents(5, seed=9))
    assert "on-clinic" in run("crf", tmp_path / "words", "--test", tmp_path / "clinic").out
    assert (trained_at(out), results(out)) == before
    other = results(out / "on-clinic")
    assert (list(other["systems"]), other["data"]["documents"]) == (["crf", "words"], 5)
    assert other["systems"]["words"]["mean"]["span/micro/f1"] == 1


def test_gold_with_no_offsets_gets_slot_scores(run, data, out):
    write_toy_data(data, offsets=False)
    assert run("crf", "dictionary").code == 0
    assert list(results(out)["significance"]) == ["slot"]


def test_i2b2_gets_the_official_score_and_the_published_figures(run, data, out):
    test = [replace(document, meta={"corpus": "i2b2"}) for document in read_documents(data / "test.jsonl")]
    write_documents(data / "test.jsonl", test)
    assert run("crf").code == 0
    assert results(out)["systems"]["crf"]["mean"]["official/exact/horizontal/system/f1"] > 0.9
    assert "| LSTM (published) | 0.78 | 0.94 | 0.92 | 0.93 | 0.89 | 0.49 | 0.50 |" in (out / "results.md").read_text()


def test_cross_validation_reports_the_linking_baselines(run, out):
    assert "Link the nearest" in run("crf", "--folds", 3).out
    crf = results(out)["systems"]["crf"]
    assert (crf["runs"], results(out)["data"]["documents"]) == (3, 96)
    assert crf["mean"]["baseline on gold entities/link every pair"] == 1
    assert "other data or folds" in run("crf", "--folds", 2).err


def test_folds_test_each_document_once_and_keep_groups_together(tmp_path):
    documents = [Document(str(number), f"text {number}", meta={"group": number // 3}) for number in range(60)]
    write_documents(tmp_path / "data/train.jsonl", documents)
    tested = []
    for folder in write_folds(tmp_path / "data", 4, tmp_path / "folds"):
        splits = [list(read_documents(folder / f"{name}.jsonl")) for name in ("train", "dev", "test")]
        assert all(splits) and sum(len({d.meta["group"] for d in split}) for split in splits) == 20
        tested += splits[2]
    assert sorted(tested, key=lambda document: int(document.id)) == documents


def test_names_stay_text_in_tables():
    table = Table("Title", ["Model"], [["a|b <i> 5%_&"]])
    assert r"| a\|b \<i\> 5%\_& |" in table.markdown()
    assert r"a$|$b $<$i$>$ 5\%\_\& \\" in table.latex()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_a_wide_table_compiles_and_fits_the_page(tmp_path):
    table = Table("Wide", ["Model", *["Words per CPU second"] * 8], [["[a_b] 5% & <c>", *["0.500 ± 0.010"] * 8]])
    opening = r"\documentclass{article}\usepackage{graphicx}\begin{document}"
    (tmp_path / "page.tex").write_text(opening + format_latex([table]) + r"\end{document}", encoding="utf-8")
    done = subprocess.run(["pdflatex", "-halt-on-error", "page.tex"], cwd=tmp_path, capture_output=True, check=True)
    assert b"Overfull" not in done.stdout


def test_an_encoder_replaces_those_that_configs_have_and_is_added_to_no_other():
    def encoders(*configs):
        return [system.config.encoder for system in choose_systems(configs, {"encoder": "mine"})[0]]

    assert encoders("lstm", "lstm-copy", "bert", "bert-fused", "semisup") == [None, None, "mine", "mine", "mine"]
    assert encoders("lstm-copy") == ["mine"]
