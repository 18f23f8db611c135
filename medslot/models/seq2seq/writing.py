"""Have a translator write for some examples: by search, or at random."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils import parametrize

from medslot.models.neural.search import Hypothesis, StepDecoder, search
from medslot.models.seq2seq.examples import Example, Sources
from medslot.models.seq2seq.translator import Translator


@torch.no_grad()
def write(
    translator: Translator,
    examples: Sequence[Example],
    limits: Sequence[int],
    decoder: Any = None,
    *,
    sample: bool = False,
    beam_size: int = 1,
    length_penalty: float = 0.0,
) -> list[Hypothesis]:
    """Write without dropout, at most `limits` tokens for each. A `decoder` wraps the translator to constrain it."""
    vocabulary, device, was_training = translator.vocabulary, translator.device, translator.training
    sources = Sources.collate(examples, vocabulary.pad, device)
    translator.eval()
    # The cache keeps normalised weights from being worked out again at every step.
    with parametrize.cached():
        state = decoder.begin(sources, examples) if decoder else translator.begin(sources)
        stepper = _Sampling(decoder or translator) if sample else decoder or translator
        most = torch.tensor(limits, device=device)
        hypotheses = search(
            stepper, state, most, vocabulary.start, vocabulary.end, 1 if sample else beam_size, length_penalty
        )
    translator.train(was_training)
    return hypotheses


class _Sampling:
    """Turns greedy search into sampling, by leaving it only the token that was drawn."""

    def __init__(self, decoder: StepDecoder[Any]) -> None:
        self._decoder = decoder

    def step(self, state: Any, tokens: Tensor) -> tuple[Tensor, Any]:
        log_probs, state = self._decoder.step(state, tokens)
        # One random number a row, where torch.multinomial would draw one for every token.
        cumulative = log_probs.softmax(dim=1).cumsum(dim=1)
        drawn = torch.searchsorted(cumulative, (1 - torch.rand_like(cumulative[:, :1])) * cumulative[:, -1:])
        # A constraint may leave a row no token at all, and search then ends it.
        is_stuck = log_probs.isneginf().all(dim=1, keepdim=True)
        only = torch.full_like(log_probs, -torch.inf).scatter_(1, drawn.masked_fill(is_stuck, 0), 0.0)
        return only.masked_fill_(is_stuck, -torch.inf), state

    def select(self, state: Any, rows: Tensor) -> Any:
        return self._decoder.select(state, rows)
