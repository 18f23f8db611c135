"""What an encoder-decoder must offer. The loss, copying and search are built on this alone."""

from abc import ABC, abstractmethod
from typing import Any

import torch
from torch import Tensor, nn

from medslot.models.seq2seq.config import Seq2SeqConfig
from medslot.models.seq2seq.examples import Example, Sources
from medslot.models.seq2seq.vocabulary import Vocabulary
from medslot.preprocessing.segments import Segment

Memory = dict[str, Tensor]
"""What the encoder made of a batch, batch first. It holds at least `states` (batch, src, memory_width).

In a beam search, tensors of three dimensions or more keep one row for each sentence, which its hypotheses share.
Multiply by them with `times_shared`.
"""


class Dropout(nn.Dropout):
    """On a CPU, uniform numbers come twice as fast as the Bernoulli ones that torch's dropout draws."""

    def forward(self, vectors: Tensor) -> Tensor:
        if not self.training or not self.p or vectors.device.type != "cpu":
            return super().forward(vectors)
        return vectors * torch.rand(vectors.shape).ge_(self.p).div_(1 - self.p).to(vectors.dtype)


class Architecture(nn.Module, ABC):
    """A subclass sets the two widths, the two embeddings and `output`, a linear map from features to logits."""

    memory_width: int
    feature_width: int
    source_embedding: nn.Embedding
    target_embedding: nn.Embedding
    output: nn.Module

    def __init__(self, config: Seq2SeqConfig, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.unknown = vocabulary.unknown
        self.word_dropout = config.word_dropout
        self.dropout = Dropout(config.dropout)

    def prepare(self, segment: Segment, example: Example) -> Any:
        """Return what `encode` is to find in `Sources.contexts` for this sentence."""

    @abstractmethod
    def encode(self, sources: Sources) -> Memory:
        """Read a batch of sources."""

    @abstractmethod
    def decode(self, vectors: Tensor, memory: Memory, past: Any) -> tuple[Tensor, Any]:
        """Take embedded tokens (batch, steps, width). Return features (batch, steps, feature_width) and the new past.

        Either `past` is None and these are the first steps, or it is what the last call returned and there is one
        step. `memory` also holds the source's `is_pad` (batch, src).
        """

    def reorder(self, past: Any, rows: Tensor) -> Any:
        """Return the past of the given rows. By default it is a list of tensors, batch first."""
        return [part.index_select(0, rows) for part in past]

    def embed_sources(self, sources: Sources) -> Tensor:
        vectors = self.source_vectors(sources)
        if sources.soft is None:
            return vectors
        with torch.no_grad():
            table = self.source_table(sources.soft.size(1))
        # This adds zero, and gives the soft tokens the gradient that one-hots would get from multiplying the table.
        zeros = (sources.soft - sources.soft.detach()) @ table
        return vectors.index_put((~sources.is_pad,), zeros.to(vectors.dtype), accumulate=True)

    def source_vectors(self, sources: Sources) -> Tensor:
        ids = sources.ids
        if self.training and self.word_dropout:
            ids = ids.masked_fill(torch.rand(ids.shape, device=ids.device) < self.word_dropout, self.unknown)
        return self._embed(self.source_embedding, ids)

    def source_table(self, size: int) -> Tensor:
        """Return the vectors of the first `size` source ids."""
        return self._embed(self.source_embedding, torch.arange(size, device=self.source_embedding.weight.device))

    def embed_targets(self, ids: Tensor) -> Tensor:
        return self._embed(self.target_embedding, ids)

    def _embed(self, table: nn.Embedding, ids: Tensor) -> Tensor:
        return table(ids.masked_fill(ids >= table.num_embeddings, self.unknown))


def times_shared(own: Tensor, shared: Tensor) -> Tensor:
    """Multiply (rows, steps, m) by (sentences, m, n), where each sentence has an equal run of the rows."""
    return (own.reshape(len(shared), -1, own.size(2)) @ shared).view(*own.shape[:2], -1)


def attention_weights(queries: Tensor, keys: Tensor, is_pad: Tensor, bias: Tensor | None = None) -> Tensor:
    """Take queries (batch, steps, dim), keys (batch, src, dim) and is_pad (batch, src). Return (batch, steps, src)."""
    scores = times_shared(queries, keys.mT)
    return (scores if bias is None else scores + bias).masked_fill(is_pad[:, None], -torch.inf).softmax(dim=2)
