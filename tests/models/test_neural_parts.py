from itertools import product

import pytest
import torch

from medslot.models.neural.crf_layer import CrfLayer
from medslot.models.neural.inputs.transformer import TransformerInput
from medslot.models.neural.pointer_decoder import PointerDecoder, PointerSteps
from medslot.models.neural.pretrained import load_pretrained
from medslot.models.neural.search import search
from medslot.models.neural.tag_votes import TagVotes
from medslot.models.relations.pairs import Mentions
from medslot.models.relations.span_tags import SpanTags
from medslot.preprocessing.segments import Segment
from medslot.preprocessing.tokens import regex_tokens
from tests.model_suite import write_tiny_encoder

END = 0


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


class Bigrams:
    """A decoder whose next token depends on the sentence and the last token."""

    def __init__(self, tables):
        self.tables = torch.tensor(tables).log()

    def step(self, sentences, tokens):
        return self.tables[sentences, tokens], sentences

    def select(self, sentences, rows):
        return sentences[rows]


def test_beam_search_finds_what_greedy_misses_and_keeps_to_each_limit():
    trap = [[0.0, 0.6, 0.4, 0.0], [0.4, 0.0, 0.3, 0.3], [1.0, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0]]
    empty, endless = [[1.0, 0.0, 0.0, 0.0]] * 4, [[0.0, 0.0, 0.0, 1.0]] * 4
    arguments = (Bigrams([empty, trap, endless]), torch.arange(3), torch.tensor([9, 9, 4]), END, END)
    assert [found.tokens for found in search(*arguments)] == [[], [1], [3, 3, 3, 3]]
    assert [found.tokens for found in search(*arguments, beam_size=5)] == [[], [2], [3, 3, 3, 3]]


def test_a_search_with_a_length_penalty_stops_when_its_leader_has_ended():
    decoder = Bigrams([[[0.0, 0.9, 0.1], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]])
    (found,) = search(decoder, torch.arange(1), torch.tensor([50]), END, END, beam_size=2, length_penalty=1)
    assert found.tokens == [1]


def test_tags_vote_for_where_a_slot_starts_and_ends():
    emissions = 9 * torch.eye(3)[torch.tensor([[0, 1, 2, 0, 2], [0, 0, 1, 2, 2]])]
    votes = TagVotes(emissions, torch.arange(5) < torch.tensor([[5], [4]]), ["O", "B-x", "I-x"], ["x"])
    sentences = torch.arange(2)
    assert (votes.opening(sentences) == 0).nonzero().tolist() == [[0, 0], [0, 1 + 1], [1, 0], [1, 1 + 2]]
    closing = votes.closing(sentences, torch.tensor([1, 2]), torch.zeros_like(sentences))
    # The second slot ends with its sentence, whatever the padding says.
    assert (closing[:, 2:] > -0.01).nonzero().tolist() == [[0, 0], [1, 1]]


def test_span_tags_learn_entities_that_overlap():
    tags, vectors = SpanTags(4, labels=2), torch.eye(4)
    gold = Mentions(torch.tensor([[1, 2], [1, 4]]), torch.tensor([0, 1]), torch.zeros(0, 3))
    optimizer = torch.optim.SGD(tags.parameters(), lr=1)
    for _ in range(30):
        optimizer.zero_grad()
        tags.loss(vectors, gold).backward()
        optimizer.step()
    ranges = torch.triu_indices(5, 5, offset=1).T
    found = (tags.probabilities(vectors, ranges) > 0.5).nonzero()
    assert [(ranges[span].tolist(), label) for span, label in found.tolist()] == [([1, 2], 0), ([1, 4], 1)]


@torch.no_grad()
def test_the_crf_agrees_with_listing_every_valid_path():
    crf = CrfLayer(["O", "B-x", "I-x"])
    crf.moves.normal_()
    emissions, mask = (
        torch.randn(2, 5, 3) + torch.tensor([0, 0, 2]),
        torch.tensor([[True] * 5, [True] * 3 + [False] * 2]),
    )
    valid = [p for p in product(range(3), repeat=3) if p[0] != 2 and (0, 2) not in (p[:2], p[1:])]
    scores = [emissions[1, range(3), p].sum() + crf.moves[p[:-1], p[1:]].sum() for p in valid]
    probabilities = torch.stack(scores).softmax(dim=0)
    best = valid[probabilities.argmax()]

    tags, marginals = crf.decode(emissions, mask)
    assert tuple(tags[1, :3].tolist()) == best
    assert torch.isclose(marginals[1, 1], probabilities[[path[1] == best[1] for path in valid]].sum(), atol=1e-4)
    assert torch.isclose(crf.loss(emissions[1:], tags[1:], mask[1:]) * 3, -probabilities.max().log(), atol=1e-4)


@torch.no_grad()
def test_pointer_steps_equal_the_full_pass():
    decoder = PointerDecoder(6, 8, label_count=2, name_label=0, dropout=0.0).eval()
    memory = decoder.remember(torch.randn(1, 7, 6), torch.ones(1, 7, dtype=torch.bool))
    slots = [(1, 2, 0), (3, 3, 1), (5, 5, 0)]
    openings, closings = decoder.forced_scores(memory, torch.tensor([slots]))
    steps, state, action = PointerSteps(decoder, memory), (decoder.first_state(memory), 0), 0
    for index, (start, end, label) in enumerate(slots):
        log_probs, state = steps.step(state, torch.tensor([action]))
        allowed = log_probs[0].isfinite()
        assert torch.allclose(log_probs[0, allowed], openings[index, allowed].log_softmax(dim=0), atol=1e-5)
        log_probs, state = steps.step(state, torch.tensor([1 + start * 2 + label]))
        assert torch.allclose(log_probs[0, 1:], closings[index].log_softmax(dim=0), atol=1e-5)
        action = 1 + end


@torch.no_grad()
def test_more_subwords_than_the_encoder_takes_are_all_read(tmp_path):
    encoder = TransformerInput(*load_pretrained(str(write_tiny_encoder(tmp_path)))).eval()
    texts = ["qwertyuiop " * 20 + ending for ending in ("senna", "aspirin")]
    vectors = encoder([encoder.prepare(Segment(text, regex_tokens(text))) for text in texts])
    assert vectors.shape == (2, 21, encoder.width)
    assert not torch.allclose(vectors[0, -1], vectors[1, -1])
