"""What must hold of every architecture whatever its weights, tested on untrained networks."""

import math
from dataclasses import replace

import pytest
import torch

from medslot.document import Document, Slot
from medslot.errors import ConfigError, ModelError
from medslot.models.data import TrainingData
from medslot.models.folder import save_model
from medslot.models.neural.search import Hypothesis
from medslot.models.registry import create_model
from medslot.models.seq2seq.examples import Example, Sources, read_slots
from medslot.models.seq2seq.translator import short_and_long
from tests.model_suite import toy_documents, write_tiny_encoder
from tests.models.tiny_generators import TINY, write_tiny_t5

CONFIGS = ["lstm", "lstm-notes", "conv-s2s", "transformer", "bert-encoder", "bert-fused", "t5"]
SHORT = Document("short", "Give zorbatol 5 mg .", slots=[Slot("name", "zorbatol"), Slot("dose", "5 mg")])
LONG = Document(
    "long",
    "She takes senna 20 mg nightly and µ aspirin bid , and feels well today .",
    slots=[Slot("name", "senna"), Slot("dose", "20 mg"), Slot("name", "aspirin"), Slot("frequency", "bid")],
)


@pytest.fixture(scope="module")
def untrained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoders")
    encoders = {"bert": str(write_tiny_encoder(folder / "bert")), "t5": str(write_tiny_t5(folder / "t5"))}

    def build(config, data=None, **settings):
        encoder = encoders.get(config.split("-")[0])
        sizes = {**TINY, "encoder_layers": 2, "decoder_layers": 2, "label_smoothing": 0, "merges": 20, "beam_size": 1}
        model = create_model(config, {**sizes, "tokenizer": "regex", "encoder": encoder, **settings})
        data = data or TrainingData(toy_documents(32))
        torch.manual_seed(0)
        model.build(model.training_segments(data), data)
        model.network.eval()
        return model

    build.encoders = encoders
    return build


def examples(model, *documents):
    return [model.encode(segment) for segment in model.labelled_segments(documents)]


@pytest.mark.parametrize("copying", [False, True])
@pytest.mark.parametrize("config", CONFIGS)
@torch.no_grad()
def test_padding_changes_nothing(untrained, config, copying):
    model = untrained(config, copying=copying)
    # Three lengths, so that one of the decoder's two groups is padded too.
    documents = SHORT, LONG, replace(SHORT, slots=SHORT.slots[:1])
    batch = examples(model, *documents)
    alone = sum(model.loss([example], 0) * len(example.target) for example in batch)
    together = model.loss(examples(model, *documents), 0) * sum(len(example.target) for example in batch)
    assert together.item() == pytest.approx(alone.item(), rel=1e-4)


@pytest.mark.parametrize(
    ("lengths", "groups"),
    [([3, 40, 4, 5, 38], [[3, 4, 5], [38, 40]]), ([20, 19, 20, 18], [[20, 19, 20, 18]]), ([7], [[7]])],
)
def test_targets_are_decoded_in_two_groups_only_if_that_saves_padding(lengths, groups):
    lengths = torch.tensor(lengths)
    assert [lengths[rows].tolist() for rows in short_and_long(lengths)] == groups


@pytest.mark.parametrize("copying", [False, True])
@pytest.mark.parametrize("config", CONFIGS)
@torch.no_grad()
def test_step_by_step_equals_the_full_pass(untrained, config, copying):
    model = untrained(config, copying=copying)
    network, vocabulary = model.network, model.network.vocabulary
    if copying:
        torch.nn.init.normal_(network.copier.reader.weight, std=0.1)
    short, long = examples(model, SHORT, LONG)
    state = network.begin(Sources.collate([long, short], vocabulary.pad, model.device))
    total = 0.0
    for step, (last, wanted) in enumerate(zip([vocabulary.start, *short.target], short.target, strict=False)):
        log_probs, state = network.step(state, torch.tensor([last, last]))
        assert log_probs.exp().sum(dim=1).tolist() == pytest.approx([1, 1], abs=1e-4)
        # The rows change places at every step, as they may in a beam.
        total -= log_probs[1 - step % 2, wanted] if wanted < log_probs.size(1) else 0
        state = network.select(state, torch.tensor([1, 0]))
    assert float(total) / len(short.target) == pytest.approx(model.loss([short], 0).item(), rel=1e-4)


@pytest.mark.parametrize("copying", [False, True])
@pytest.mark.parametrize("config", CONFIGS)
@torch.no_grad()
def test_hypotheses_that_share_a_sentence_score_as_they_would_alone(untrained, config, copying):
    model = untrained(config, copying=copying)
    network, start = model.network, model.network.vocabulary.start
    batch = examples(model, LONG, SHORT)

    def run(chosen, *moves):
        state = network.begin(Sources.collate(chosen, network.vocabulary.pad, model.device))
        _, state = network.step(state, torch.full((len(chosen),), start))
        for rows, tokens in moves:
            log_probs, state = network.step(network.select(state, torch.tensor(rows)), torch.tensor(tokens))
        return log_probs[:, : network.vocabulary.writable]

    one, two = batch[1].target[:2]
    widened = ([0, 0, 1, 1], [one, two, one, two])
    assert torch.allclose(run(batch, widened)[3], run(batch[1:], ([0], [two]))[0], atol=1e-4)
    after_one_left = run(batch, widened, ([3, 2], [one, two]))[0]
    assert torch.allclose(after_one_left, run(batch[1:], ([0], [two]), ([0], [one]))[0], atol=1e-4)


@pytest.mark.parametrize("settings", [{}, {"copying": True, "beam_size": 3}])
@pytest.mark.parametrize("config", CONFIGS)
def test_restricted_decoding_writes_only_runs_of_the_sentence(untrained, config, settings):
    model = untrained(config, restrict=True, length_penalty=1, **settings)
    end = model.network.vocabulary.end
    # An untrained model that may end at once would write nothing to check.
    model.network.architecture.output.register_forward_hook(lambda *call: call[2].index_fill(1, torch.tensor(end), -30))
    if model.network.copier:
        torch.nn.init.constant_(model.network.copier.gate.bias, 10)
    for document in model.predict([SHORT, LONG]):
        assert document.slots
        assert all(f" {slot.value.lower()} " in f" {document.text.lower()} " for slot in document.slots)


def test_restricted_decoding_does_not_guess_between_unknown_words(untrained):
    model = untrained("lstm", restrict=True)
    vocabulary = model.network.vocabulary
    with torch.no_grad():
        model.network.architecture.output.bias[vocabulary.unknown] = 9
        model.network.architecture.output.bias[vocabulary.ids["<do>"]] = 5
    one, two = model.predict([Document("one", "mg 7 mg"), Document("two", "mg 7 mg 9 mg")])
    assert {slot.value for slot in one.slots} == {"7"}
    assert not any(digit in slot.value.split()[0] for slot in two.slots for digit in "79")


def test_any_output_can_be_read(untrained):
    vocabulary = untrained("lstm").network.vocabulary
    tokens = [vocabulary.ids[token] for token in ["mg", "<m>", "<m>", "senna", "<do>", "5", "mg"]]
    written = Hypothesis(tokens, [math.log(p) for p in (0.1, 0.1, 0.9, 0.8, 0.7, 0.5, 1.0)])
    example = Example.create(vocabulary, [])
    assert read_slots(vocabulary, example, written) == ([Slot("name", "senna"), Slot("dose", "5 mg")], [0.8, 0.5])
    assert read_slots(vocabulary, example, written, finished=False) == ([Slot("name", "senna")], [0.8])


def test_subwords_are_learnt_on_training_and_unpaired_text_only(untrained):
    data = TrainingData(toy_documents(8), [Document("dev", "qqxx " * 99)], [Document("unpaired", "zzyy " * 99)])
    vocabulary = untrained("lstm-bpe", data).network.vocabulary
    assert (len(vocabulary.split("zzyy")), len(vocabulary.split("qqxx"))) == (1, 4)


def test_drop_net_takes_one_attention_in_training_and_both_after(untrained):
    model = untrained("bert-fused", drop_net=0.5)
    fused = model.network.architecture
    memory = fused.encode(model.network.collate(examples(model, SHORT))[0])
    usual = torch.ones_like(memory["states"])
    both = fused.fuse("decoder0", memory["states"], usual, memory)
    fused.train()
    draws = [fused.fuse("decoder0", memory["states"], usual, memory) for _ in range(20)]
    from_bert = [draw for draw in draws if not draw.equal(usual)]
    assert 0 < len(from_bert) < 20
    assert all(torch.allclose((usual + draw) / 2, both, atol=1e-6) for draw in from_bert)
    assert not fused.bert.training and not any(weight.requires_grad for weight in fused.bert.parameters())


@pytest.mark.parametrize(
    ("config", "settings", "message"),
    [
        ("transformer", {"width": 30}, "multiple of heads"),
        ("conv-s2s", {"kernel_size": 4}, "must be odd"),
        ("lstm", {"encoder": "bert"}, "no pretrained part"),
        ("bert-fused", {"encoder": None}, "needs encoder="),
        ("bert-fused", {"drop_net": 0.6}, "drop_net"),
        ("t5", {"subwords": "sentencepiece"}, "its own subwords"),
        ("t5", {"copying": "only"}, "cannot only copy"),
    ],
)
def test_settings_that_cannot_work_are_refused(config, settings, message):
    with pytest.raises(ConfigError, match=message):
        create_model(config, settings)


@pytest.mark.parametrize(
    ("config", "encoder", "message"),
    [("t5", "bert", "cannot be loaded.*BertConfig"), ("bert-encoder", "t5", "encoder=")],
)
def test_an_encoder_of_the_wrong_kind_is_refused(untrained, config, encoder, message):
    with pytest.raises(ModelError, match=message):
        untrained(config, encoder=untrained.encoders[encoder])


@torch.no_grad()
def test_forced_probabilities_give_the_loss(untrained):
    network = (model := untrained("lstm-notes")).network
    sources, targets = network.collate(examples(model, SHORT, LONG))
    chosen = network.forced_log_probs(sources, targets).gather(1, targets[targets >= 0][:, None])
    assert -chosen.mean().item() == pytest.approx(network.loss(sources, targets).item(), rel=1e-4)


@torch.no_grad()
def test_unseen_words_are_told_apart_by_their_spelling(untrained):
    model = untrained("lstm-notes")
    sources, _ = model.network.collate(examples(model, *(Document(w, w) for w in ("zorbatol", "Quux", "zorbatol"))))
    first, other, again = model.network.architecture.embed_sources(sources)[:, 0]
    assert len(sources.ids[:, 0].unique()) == 1
    assert first.equal(again) and not first.allclose(other)


def test_copying_only_leaves_no_value_to_be_written_from_memory(untrained):
    vocabulary = untrained("lstm-notes").network.vocabulary
    assert all(token.startswith("<") for token in vocabulary.tokens[: vocabulary.writable])


def test_values_are_copied_though_the_slots_have_another_case(untrained):
    slots = [Slot("name", "zorbatol"), Slot("dose", "5 MG")]
    (example,) = examples(untrained("lstm-notes"), Document("cased", "Zorbatol 5 mg", slots=slots))
    assert [token for token in example.target if token in example.source] == example.source


def test_a_sample_ends_where_restriction_leaves_it_no_word(untrained):
    model = untrained("lstm", restrict=True)
    end = torch.tensor(model.network.vocabulary.end)
    model.network.architecture.output.register_forward_hook(lambda *call: call[2].index_fill(1, end, -30))
    (written,) = model.read(examples(model, Document("unseen", "quux blarg")), sample=True)
    assert len(written.tokens) == 1


@pytest.mark.parametrize(("theirs", "ours"), [("only", True), (True, "only")])
def test_a_warm_start_cannot_change_whether_values_are_only_copied(untrained, tmp_path, theirs, ours):
    save_model(untrained("lstm-notes", copying=theirs), tmp_path)
    with pytest.raises(ConfigError, match=f"copying={theirs}"):
        untrained("lstm-notes", copying=ours, warm_start=tmp_path)


def test_a_warm_start_from_a_tracking_model_must_track(untrained, tmp_path):
    save_model(untrained("lstm-notes"), tmp_path)
    with pytest.raises(ConfigError, match="tracking=True"):
        untrained("lstm-notes", tracking=False, warm_start=tmp_path)


@pytest.mark.parametrize("tracking", [True, False])
@torch.no_grad()
def test_with_tracking_the_decoder_reads_only_the_place_that_a_repeated_word_came_from(untrained, tracking):
    network = (model := untrained("lstm-notes", tracking=tracking)).network
    torch.nn.init.normal_(network.copier.reader.weight)
    (example,) = examples(model, Document("list", "senna 5 mg , iron 5 mg"))
    memory = network.begin(Sources.collate([example], network.vocabulary.pad, model.device)).memory
    read, _ = network.copier.read(torch.tensor([example.source[4:6]]), memory, None)
    assert torch.allclose(read[0, 1], network.copier.reader(memory["states"][0, 5]), atol=1e-5) == tracking


def test_scaled_weights_carry_more_of_a_word_through_the_lstm(untrained):
    def spread(initialization):
        model = untrained("lstm", initialization=initialization)
        sources, _ = model.network.collate(examples(model, LONG))
        return model.network.architecture.encode(sources)["keys"].std(dim=1).mean()

    assert spread("scaled") > 3 * spread("uniform")
