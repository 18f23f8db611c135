"""The one search: batched greedy and beam decoding for every generator."""

from dataclasses import dataclass
from typing import Protocol, TypeVar

import torch
from torch import Tensor

State = TypeVar("State")


class StepDecoder(Protocol[State]):
    """A decoder that advances many hypotheses, one per row, by a token at a time."""

    def step(self, state: State, tokens: Tensor) -> tuple[Tensor, State]:
        """Take each row's last token (rows,). Return log-probabilities (rows, vocabulary) and the next state."""
        ...

    def select(self, state: State, rows: Tensor) -> State:
        """Return the state of the given rows, which may repeat. Each sentence that stays has an equal run of them."""
        ...


@dataclass(slots=True)
class Hypothesis:
    """The tokens written for one sentence, without the end token, and the log-probability of each."""

    tokens: list[int]
    log_probs: list[float]


def search(
    decoder: StepDecoder[State],
    state: State,
    limits: Tensor,
    start: int,
    end: int,
    beam_size: int = 1,
    length_penalty: float = 0.0,
) -> list[Hypothesis]:
    """Return the best hypothesis for each sentence. A beam of 1 is greedy search.

    `state` has one row per sentence, and `limits` (sentences,) gives the most steps that each may take.
    Hypotheses are ranked by log-probability over length ** `length_penalty`. A sentence leaves the batch once its
    leader has ended. Without a penalty nothing could overtake it; with one, what does is mostly a repetition.
    """
    results: dict[int, Hypothesis] = {}
    beams = _Beams.opening(len(limits), limits.device)
    sentences = torch.arange(len(limits), device=limits.device)
    last = torch.full_like(sentences, start)
    while len(sentences):
        log_probs, state = decoder.step(state, last)
        beams, rows = beams.extend(log_probs.float(), end, beam_size, length_penalty)
        done = beams.ended[:, 0] | (limits[sentences] <= beams.tokens.size(2))
        any_done = bool(done.any())
        if any_done:
            results.update(zip(sentences[done].tolist(), beams.keep(done).leaders(end), strict=True))
            beams, rows, sentences = beams.keep(~done), rows[~done], sentences[~done]
        if len(sentences) and (any_done or beam_size > 1):
            state = decoder.select(state, rows.flatten())
        last = beams.tokens[:, :, -1].flatten()
    return [results[sentence] for sentence in range(len(limits))]


@dataclass(slots=True)
class _Beams:
    tokens: Tensor  # (sentences, beams, steps), best beam first
    log_probs: Tensor  # (sentences, beams, steps)
    lengths: Tensor  # (sentences, beams)
    ended: Tensor  # (sentences, beams)

    @classmethod
    def opening(cls, count: int, device: torch.device) -> "_Beams":
        empty, zeros = torch.zeros(count, 1, 0, device=device), torch.zeros(count, 1, device=device)
        return cls(empty.long(), empty, zeros, zeros.bool())

    def extend(self, log_probs: Tensor, end: int, beam_size: int, length_penalty: float) -> tuple["_Beams", Tensor]:
        """Return the best continuations and the decoder row (sentences, beams) that each came from."""
        count, width = self.ended.shape
        choices = min(beam_size, log_probs.size(1))
        best = log_probs.max(dim=1, keepdim=True) if choices == 1 else log_probs.topk(choices, dim=1)
        gains, tokens = (values.view(count, width, choices) for values in best)
        # An ended hypothesis has one continuation: itself, at no cost.
        standing = torch.full((choices,), -torch.inf, device=gains.device)
        standing[0] = 0.0
        gains = torch.where(self.ended[..., None], standing, gains)
        tokens = tokens.masked_fill(self.ended[..., None] | gains.isinf(), end)
        lengths = self.lengths + ~self.ended
        ranking = (self.log_probs.sum(dim=2, keepdim=True) + gains) / lengths[..., None] ** length_penalty
        chosen = ranking.flatten(1).topk(min(beam_size, width * choices), dim=1).indices
        sentence, parent = torch.arange(count, device=chosen.device)[:, None], chosen // choices
        token, gain = tokens.flatten(1).gather(1, chosen), gains.flatten(1).gather(1, chosen)
        extended = _Beams(
            torch.cat([self.tokens[sentence, parent], token[..., None]], dim=2),
            torch.cat([self.log_probs[sentence, parent], gain[..., None]], dim=2),
            lengths[sentence, parent],
            token == end,
        )
        return extended, sentence * width + parent

    def keep(self, sentences: Tensor) -> "_Beams":
        return _Beams(self.tokens[sentences], self.log_probs[sentences], self.lengths[sentences], self.ended[sentences])

    def leaders(self, end: int) -> list[Hypothesis]:
        hypotheses = []
        for tokens, log_probs in zip(self.tokens[:, 0].tolist(), self.log_probs[:, 0].tolist(), strict=True):
            length = tokens.index(end) if end in tokens else len(tokens)
            hypotheses.append(Hypothesis(tokens[:length], log_probs[:length]))
        return hypotheses
