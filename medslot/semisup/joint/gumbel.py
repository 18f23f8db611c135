"""A reconstruction cycle whose gradient passes through the words in between, by straight-through Gumbel-softmax.

The first model writes without gradients, and is then teacher-forced on what it wrote. That gives the gradient of
sampling step by step, in one fused call.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor

from medslot.models.neural.search import Hypothesis
from medslot.models.seq2seq.examples import NO_TARGET, Example, Sources, padded
from medslot.models.seq2seq.translator import Translator

_SURE = math.log(0.8)


class CycleLosses(NamedTuple):
    reconstruction: Tensor
    """Of the second model, at rebuilding the sources. Its gradient reaches both."""
    self_training: Tensor
    """Of the first model, under dropout, at writing again those sequences of which it was sure throughout."""


def cycle_losses(
    first: Translator,
    second: Translator,
    examples: Sequence[Example],
    written: Sequence[Hypothesis],
    temperature: float,
) -> CycleLosses:
    """Take what `first` wrote for the examples' sources. The two models share a vocabulary."""
    vocabulary = first.vocabulary
    sources = Sources.collate(examples, vocabulary.pad, first.device)
    targets = padded([[*hypothesis.tokens, vocabulary.end] for hypothesis in written], NO_TARGET, first.device)
    is_pad = targets == NO_TARGET
    log_probs, tokens = first.forced_log_probs(sources, targets), targets[~is_pad][:, None]
    # `restrict` writes a word of the sentence that the softmax lacks at the probability of the unknown token.
    tokens = tokens.masked_fill(tokens >= log_probs.size(1), vocabulary.unknown)
    soft = relaxed(log_probs, tokens, temperature)
    between = replace(sources, ids=targets.masked_fill(is_pad, vocabulary.pad), is_pad=is_pad, soft=soft)
    is_sure = torch.tensor([min(h.log_probs, default=-math.inf) >= _SURE for h in written], device=first.device)
    again = log_probs.gather(1, tokens)[is_sure[:, None].expand_as(is_pad)[~is_pad]]
    rebuilt = second.loss(between, sources.ids.masked_fill(sources.is_pad, NO_TARGET))
    return CycleLosses(rebuilt, -again.sum() / len(tokens))


def relaxed(log_probs: Tensor, winners: Tensor, temperature: float) -> Tensor:
    """Return a Gumbel-softmax sample of each row of (rows, ids), given which id (rows, 1) won it."""
    with torch.no_grad():
        # Gumbel-max is a race of exponential clocks. Those that lost have no memory of the time already run.
        further = (-torch.rand_like(log_probs).log() / log_probs.exp()).scatter_(1, winners, 0.0)
        perturbed = -(further - torch.rand_like(further[:, :1]).clamp(min=1e-10).log()).log()
    return ((perturbed + (log_probs - log_probs.detach())) / temperature).softmax(dim=1)
