import json
import math

import pytest
import torch
from torch.nn.functional import gumbel_softmax

from medslot.document import Document, Slot
from medslot.errors import ConfigError
from medslot.formats.jsonl import read_documents, write_documents
from medslot.models.base import Run
from medslot.models.data import read_training_data
from medslot.models.neural.search import Hypothesis
from medslot.models.registry import create_model
from medslot.semisup.joint.gumbel import cycle_losses, relaxed
from tests.model_suite import ModelSuite, write_toy_data
from tests.models.tiny_generators import TINY

TERMS = {"alpha": "nlg_paired", "beta": "nlu_paired", "gamma": "nlg_unpaired", "delta": "nlu_unpaired"}
SMALL = {**TINY, "tokenizer": "regex", "unpaired_batch_size": 4, "cycles_after": 0}
SMALL_NLU = {"hashed_width": 16, "lstm_layers": 1, "lstm_width": 16, "decoder_width": 16, "dropout": 0.0}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return read_training_data(write_toy_data(tmp_path_factory.mktemp("data")))


def one_update(data, config, **settings):
    """Return an untrained model's losses on one batch, and the parts of it that their gradient reaches."""
    model = create_model(config, {**SMALL, **({"nlu": SMALL_NLU} if config == "joint" else {}), **settings})
    segments = model.training_segments(data)
    torch.manual_seed(0)
    model.build(segments, data)
    losses = model.loss([model.encode(segment) for segment in segments[:4]], 0.5)
    losses["loss"].backward()
    gradients = {
        name: [w.grad for w in part.parameters() if w.grad is not None] for name, part in model.network.items()
    }
    assert all(gradient.isfinite().all() for part in gradients.values() for gradient in part)
    return losses, {name for name, part in gradients.items() if any(gradient.any() for gradient in part)}


def only(weight):
    return {name: float(name == weight) for name in TERMS}


@pytest.mark.parametrize("settings", [{}, {"copying": True, "min_count": 12}, {"architecture": "transformer"}])
@pytest.mark.parametrize("weight", ["gamma", "delta"])
def test_a_gumbel_cycle_reaches_both_models(data, weight, settings):
    assert one_update(data, "joint-i2b2", **only(weight), **settings)[1] == {"nlu", "nlg"}


@pytest.mark.parametrize("weight", ["gamma", "delta"])
def test_each_cycle_of_joint_notes_is_used_and_trains_both_models(data, weight):
    assert create_model("joint-notes").config.weights(1)[weight] > 0
    assert one_update(data, "joint-notes", **only(weight))[1] == {"nlu", "nlg"}


def test_a_restricted_reading_may_hold_words_that_the_nlu_cannot_write(data):
    assert one_update(data, "joint-i2b2", **only("gamma"), restrict=True)[1] == {"nlu", "nlg"}


@pytest.mark.parametrize("temperature", [0.5, 4])
def test_a_sample_relaxed_after_the_draw_is_a_gumbel_softmax(temperature):
    torch.manual_seed(0)
    logits = torch.tensor([1.0, 0.0, -2.0], requires_grad=True)
    log_probs = logits.log_softmax(dim=0).expand(40_000, -1)
    winners = torch.multinomial(log_probs.exp(), 1)
    ours, torchs = relaxed(log_probs, winners, temperature), gumbel_softmax(log_probs, temperature)
    assert ours.argmax(dim=1, keepdim=True).equal(winners)
    assert torch.allclose(ours.mean(dim=0), torchs.mean(dim=0), atol=0.01)
    gradients = [torch.autograd.grad(soft[:, 0].mean(), logits, retain_graph=True)[0] for soft in (ours, torchs)]
    assert torch.allclose(*gradients, atol=0.005)


def test_self_training_learns_only_readings_that_were_sure_throughout(data):
    model = create_model("joint-notes", {**SMALL, "word_dropout": 0})
    model.build(segments := model.training_segments(data), data)
    example = model.nlu.encode(next(segment for segment in segments if segment.gold.slots))
    tokens = example.target[:-1]

    def self_training(least):
        written = Hypothesis(tokens, [math.log(least), *[0.0] * (len(tokens) - 1)])
        return cycle_losses(model.nlu.network, model.nlg.network, [example], [written], 1).self_training.item()

    assert self_training(0.99) == pytest.approx(model.nlu.loss([example], 0).item(), rel=1e-4)
    assert self_training(0.5) == 0


@pytest.mark.parametrize(
    ("cycles_after", "expected"), [(0, [1, 1, 1, 1]), (1, [0, 1, 1, 1]), (0.5, [0, 0, 1, 1]), (9, [0, 0, 0, 1])]
)
def test_the_cycles_wait(cycles_after, expected):
    config = create_model("joint-notes", {"epochs": 4, "cycles_after": cycles_after}).config
    weights = [config.weights(epoch / 4) for epoch in range(4)]
    assert [w["gamma"] * 10 for w in weights] == [w["delta"] * 10 for w in weights] == expected
    assert all(w["beta"] == 1 for w in weights)


def test_the_loss_that_chooses_an_epoch_is_the_nlus_alone(data):
    model = create_model("joint-i2b2", SMALL)
    segments = model.training_segments(data)
    model.build(segments, data)
    model.network.eval()
    batch = [model.encode(segment) for segment in segments[:4]]
    assert model.loss(batch, 1.0)["loss"] == model.nlu.loss([example for example, _ in batch], 1.0)


@pytest.mark.parametrize(("weight", "trained"), [("alpha", "nlg"), ("beta", "nlu"), ("gamma", "nlg"), ("delta", "nlu")])
def test_with_back_translation_each_term_trains_one_model(data, weight, trained):
    assert one_update(data, "joint", **only(weight))[1] == {trained}


@pytest.mark.parametrize("removed", TERMS)
def test_a_zero_weight_removes_its_term(data, removed):
    weights = {"alpha": 0.9, "beta": 0.5, "gamma": 0.3, "delta": 0.2, removed: 0}
    losses, _ = one_update(data, "joint-i2b2", **weights)
    assert TERMS[removed] not in losses
    expected = sum(weight * losses[TERMS[name]].item() for name, weight in weights.items() if weight)
    assert losses["loss"].item() == pytest.approx(expected)


def test_a_weight_follows_its_schedule(data):
    model = create_model("joint-i2b2", {**SMALL, "epochs": 4, "batch_size": 32, "gamma": 0, "delta": [0, 0, 1]})
    history = model.fit(data, Run()).history
    assert [row["delta"] for row in history] == pytest.approx([0, 0, 0.25, 0.75])
    assert ["nlu_unpaired" in row for row in history] == [False, False, True, True]


@pytest.mark.parametrize("config", ["joint-i2b2", "joint-i2b2-bpe", "joint-mimic", "joint-mimic-bpe"])
def test_the_papers_runs_have_its_weights(config):
    settings = create_model(config).config
    assert (settings.select, settings.validate_every) == ("loss", 1)
    assert settings.weights(0.1) == {"alpha": 1, "beta": 0.1, "gamma": 1, "delta": 0.1}
    assert (settings.cycle, settings.subwords != "none") == ("gumbel", config.endswith("bpe"))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"alpha": 1.5}, "alpha: a loss weight is a number from 0 to 1"),
        ({"delta": [0, -1]}, "delta: a loss weight"),
        ({"gamma": "high"}, "gamma: a loss weight"),
        ({"beta": []}, "beta: a loss weight"),
        (only(None), "all 0"),
        ({"cycle": "gumbel"}, "nlu=null"),
        ({"neighbour_epochs": 1}, "an nlu section"),
        ({"nlu.epochs": 3}, "Write it as epochs="),
        ({"nlu.model": "crf"}, "must be a generator"),
        ({"nlu.lstm_widht": 3}, "Did you mean 'lstm_width'"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(ConfigError, match=message):
        create_model("joint", settings)


@pytest.mark.parametrize(("weight", "file"), [("gamma", "unpaired_text.jsonl"), ("delta", "unpaired_slots.jsonl")])
def test_a_positive_weight_needs_its_unpaired_file(cli, tmp_path, weight, file):
    (write_toy_data(tmp_path / "data") / file).unlink()
    command = ["train", "joint", "--data", tmp_path / "data", "--out", tmp_path / "model", "tokenizer=regex"]
    refused = cli(*command)
    assert refused.code == 1 and file in refused.err and f"{weight}=0" in refused.err


class TestPaperJoint(ModelSuite):
    config = "joint-i2b2"
    overrides = {**SMALL, "copying": True, "learning_rate": 0.02, "gamma": [0, 0, 0, 0.1], "delta": [0, 0, 0, 0.1]}


class TestJoint(ModelSuite):
    config = "joint"
    overrides = {**SMALL, "nlu": SMALL_NLU, "epochs": 12, "learning_rate": 0.02}

    def test_logs_and_plots_the_four_losses(self, trained):
        history = json.loads((trained[1] / "model.json").read_text())["training"]["history"]
        assert all(history[-1][term] < history[0][term] for term in TERMS.values())
        assert (trained[1] / "losses.png").read_bytes().startswith(b"\x89PNG")

    def test_writes_a_sentence_with_values_that_it_never_saw(self, cli, trained):
        written = cli("verbalize", "--model", trained[1], "name=Zorbatol", "dose=0.125 mg")
        assert written.code == 0
        assert written.out.endswith(" Zorbatol 0.125 mg.\n")

    @pytest.mark.parametrize("options", [[], ["--sample"]])
    def test_each_drug_keeps_its_own_dose(self, cli, trained, tmp_path, options):
        slots = [Slot("name", "senna"), Slot("dose", "7 mg"), Slot("name", "iron"), Slot("dose", "9 mg")]
        write_documents(tmp_path / "in.jsonl", [Document("two", slots=slots), Document("none")])
        command = ["verbalize", tmp_path / "in.jsonl", "--model", trained[1], "--out", tmp_path / "out.jsonl"]
        assert cli(*command, *options).code == 0
        two, none = read_documents(tmp_path / "out.jsonl")
        pairs = [(two.entities[link.head].text, two.entities[link.tail].text) for link in two.relations]
        assert pairs == [("senna", "7 mg"), ("iron", "9 mg")]
        assert none == Document("none")
        assert "--force" in cli(*command).err

    def test_verbalize_refuses_bad_input(self, cli, trained, tmp_path):
        assert "Did you mean 'name'" in cli("verbalize", "--model", trained[1], "nmae=senna").err
        assert "label=value" in cli("verbalize", "--model", trained[1], "name=senna", "daily").err
        assert "no such file" in cli("verbalize", "--model", trained[1], tmp_path / "missing.jsonl").err
        assert "max_tokens" in cli("verbalize", "--model", trained[1], "name=" + "senna " * 200).err
        assert "no trained NLG" in cli("verbalize", "--model", "rules", "name=senna").err
