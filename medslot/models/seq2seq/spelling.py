"""Source embeddings made from a token's spelling, so that an unseen drug is more than the unknown token."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from medslot.models.neural.inputs.hashed import HashedInput, hashed_rows
from medslot.models.seq2seq.examples import Sources
from medslot.models.seq2seq.vocabulary import Vocabulary


class SpellingEmbedding(nn.Module):
    def __init__(self, vocabulary: Vocabulary, width: int, word_dropout: float) -> None:
        super().__init__()
        self.hashed = HashedInput(width // 2, word_dropout)
        self._rows = torch.tensor(list(map(hashed_rows, vocabulary.tokens)))
        self._unknown = vocabulary.unknown

    def forward(self, sources: Sources) -> Tensor:
        """Return (batch, src, width)."""
        return self.hashed(list(map(self._rows_of, sources.ids.cpu(), sources.own_tokens)))

    def table(self, size: int) -> Tensor:
        """Return the vectors of the first `size` ids. Past the vocabulary, each sentence means another token by one."""
        ids = torch.arange(size)
        return self.hashed([self._rows[ids.masked_fill(ids >= len(self._rows), self._unknown)]])[0]

    def _rows_of(self, ids: Tensor, own_tokens: Sequence[str]) -> Tensor:
        is_own = ids >= len(self._rows)
        rows = self._rows[ids.masked_fill(is_own, self._unknown)]
        if is_own.any():
            rows[is_own] = torch.tensor(list(map(hashed_rows, own_tokens)))[ids[is_own] - len(self._rows)]
        return rows
