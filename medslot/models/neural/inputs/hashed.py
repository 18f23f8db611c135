"""Embeddings of hashed words, affixes and shapes: no vocabulary, and something to say of any unseen word."""

from functools import lru_cache
from zlib import crc32

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from medslot.models.features import word_shape
from medslot.models.neural.inputs.base import Input
from medslot.preprocessing.segments import Segment

_ROWS = 2**15
_WORD_COLUMNS = 2


class HashedInput(Input):
    """Word dropout hides a word but not its affixes, which teaches the network to read unseen words."""

    def __init__(self, width: int, word_dropout: float) -> None:
        super().__init__()
        self.width = 2 * width
        self.word_dropout = word_dropout
        self.table = nn.Embedding(_ROWS, width, padding_idx=0)
        nn.init.normal_(self.table.weight[1:], std=0.1)
        self.norm = nn.LayerNorm(self.width)

    def prepare(self, segment: Segment) -> Tensor:
        return torch.tensor([hashed_rows(word) for word in segment.words])

    def forward(self, prepared: list[Tensor]) -> Tensor:
        rows = pad_sequence(prepared, batch_first=True).to(self.table.weight.device)
        words, parts = rows[..., :_WORD_COLUMNS], rows[..., _WORD_COLUMNS:]
        if self.training:
            words = words * (torch.rand(*words.shape[:2], 1, device=rows.device) >= self.word_dropout)
            parts = parts * (torch.rand(parts.shape, device=rows.device) >= self.word_dropout / 2)
        vectors = self.table(torch.cat([words, parts], dim=2))
        return self.norm(torch.cat([vectors[:, :, :_WORD_COLUMNS].sum(2), vectors[:, :, _WORD_COLUMNS:].sum(2)], dim=2))


@lru_cache(maxsize=2**16)
def hashed_rows(word: str) -> tuple[int, ...]:
    """Return the rows of the table that a word is made of."""
    lower = word.lower()
    # The word has two rows, so that two words seldom share both.
    features = (lower, lower[::-1], word_shape(word), lower[:3], lower[:5], lower[-2:], lower[-3:], lower[-4:])
    encoded = (f"{column}{feature}".encode(errors="replace") for column, feature in enumerate(features))
    return tuple(1 + crc32(feature) % (_ROWS - 1) for feature in encoded)
