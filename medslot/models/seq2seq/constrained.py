"""Decoding that can write nothing but runs of the sentence's own words."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from medslot.models.seq2seq.examples import Example, Sources, padded
from medslot.models.seq2seq.translator import DecoderState, Translator


class Cursor(NamedTuple):
    """All are (rows, src). `offered` marks the source positions that the last step could write."""

    starts_word: Tensor
    ends_word: Tensor
    offered: Tensor


State = tuple[DecoderState, Cursor]


class ConstrainedDecoder:
    """After a marker any word may open a value. The value then follows the sentence, and stops where a word ends.

    Probabilities are masked but not scaled up again, so a value that the model was forced into scores low.
    """

    def __init__(self, translator: Translator) -> None:
        self._translator = translator
        vocabulary = translator.vocabulary
        markers = [vocabulary.ids[token] for token in vocabulary.markers.values()]
        self._markers = torch.tensor(markers, device=translator.device)
        self._closers = torch.tensor([*markers, vocabulary.end], device=translator.device)

    def begin(self, sources: Sources, examples: Sequence[Example]) -> State:
        words = padded([[*example.word_numbers[:-1], -1] for example in examples], -1, sources.ids.device)
        starts_word, ends_word = ((words != words.roll(shift, dims=1)) & (words >= 0) for shift in (1, -1))
        return self._translator.begin(sources), Cursor(starts_word, ends_word, torch.zeros_like(starts_word))

    def step(self, state: State, tokens: Tensor) -> tuple[Tensor, State]:
        inner, cursor = state
        ids = inner.memory["ids"]
        reached = cursor.offered & (ids == tokens[:, None])
        may_close = (reached & cursor.ends_word).any(dim=1, keepdim=True) | (inner.past is None)
        onward = reached.roll(1, dims=1) & (ids != self._translator.vocabulary.end)
        offered = torch.where(torch.isin(tokens, self._markers)[:, None], cursor.starts_word, onward)

        log_probs, inner = self._translator.step(inner, tokens)
        gains = self._source_log_probs(log_probs, ids, offered).masked_fill(~offered, -torch.inf)
        allowed = torch.full((len(ids), max(inner.id_count, log_probs.size(1))), -torch.inf, device=ids.device)
        allowed.scatter_reduce_(1, ids, gains, "amax")
        allowed[:, self._closers] = log_probs[:, self._closers].masked_fill(~may_close, -torch.inf)
        return allowed, (inner, cursor._replace(offered=offered))

    def select(self, state: State, rows: Tensor) -> State:
        return self._translator.select(state[0], rows), Cursor(*(part[rows] for part in state[1]))

    def _source_log_probs(self, log_probs: Tensor, ids: Tensor, offered: Tensor) -> Tensor:
        """Return (rows, src). The unknown token stands for a token outside the softmax, if only one is on offer."""
        is_outside = ids >= log_probs.size(1)
        gains = log_probs.gather(1, ids.masked_fill(is_outside, self._translator.vocabulary.unknown))
        candidates = ids.masked_fill(~(is_outside & offered), -1)
        is_ambiguous = ((candidates >= 0) & (candidates != candidates.amax(dim=1, keepdim=True))).any(dim=1)
        return gains.masked_fill(is_outside & is_ambiguous[:, None], -torch.inf)
