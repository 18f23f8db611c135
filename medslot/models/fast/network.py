"""The network as torch trains it. `export` writes the same computation as ONNX."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, pad

from medslot.models.fast.config import FastConfig, FeatureSettings
from medslot.models.fast.features import FIRST_NGRAM, WORD
from medslot.models.neural.bilstm import BiLstm

GATE_WINDOW = 5
TAGGER_WINDOW = 3
_GATE_WIDTH = 32


class FeatureVectors(nn.Module):
    """A token's vector is the sum of its features' vectors, with its n-grams scaled to weigh as one."""

    hide_word: Tensor

    def __init__(self, table: Tensor, counts: Tensor, config: FeatureSettings) -> None:
        super().__init__()
        self.table = nn.Parameter(table)
        self.hide_spelling = config.spelling_dropout
        hide_word = config.word_dropout + (1 - config.word_dropout) / (2 + counts)
        self.register_buffer("hide_word", hide_word, persistent=False)

    def forward(self, rows: Tensor) -> Tensor:
        """Take rows of the table (tokens, features), -1 where there is none. Return (tokens, width)."""
        is_used = rows >= 0
        if self.training:
            shows_spelling = torch.rand(len(rows), device=rows.device) >= self.hide_spelling
            shows_word = torch.rand(len(rows), device=rows.device) >= self.hide_word[rows[:, WORD]]
            is_used[:, WORD] &= shows_word & shows_spelling
            is_used[:, FIRST_NGRAM:] &= shows_spelling[:, None]
        weights = is_used.float()
        weights[:, FIRST_NGRAM:] /= weights[:, FIRST_NGRAM:].sum(dim=1, keepdim=True).clamp(min=1).sqrt()
        sizes = is_used.sum(dim=1)
        offsets = sizes.cumsum(dim=0) - sizes
        return embedding_bag(rows[is_used], self.table, offsets, mode="sum", per_sample_weights=weights[is_used])


class Window(nn.Linear):
    """A convolution over tokens, as a linear layer on each token's neighbours side by side."""

    def __init__(self, width: int, out_width: int, size: int) -> None:
        super().__init__(width * size, out_width)
        self.size = size

    def forward(self, input: Tensor) -> Tensor:
        """Take (batch, tokens, width), zero on padding. Return (batch, tokens, out_width)."""
        padded = pad(input, (0, 0, self.size // 2, self.size // 2))
        neighbours = [padded[:, shift : shift + input.size(1)] for shift in range(self.size)]
        return super().forward(torch.cat(neighbours, dim=2)).relu()


class FastNetwork(nn.Module):
    def __init__(self, vectors: FeatureVectors, tag_count: int, config: FastConfig) -> None:
        super().__init__()
        self.vectors = vectors
        self.norm = nn.LayerNorm(config.width)
        self.dropout = nn.Dropout(config.dropout)
        self.gate_window = Window(config.width, _GATE_WIDTH, GATE_WINDOW)
        self.gate = nn.Linear(_GATE_WIDTH, 1)
        self.window = Window(config.width, config.width, TAGGER_WINDOW)
        self.lstm = BiLstm(2 * config.width, config.hidden, config.layers, config.dropout)
        self.emit = nn.Linear(2 * config.hidden, tag_count)

    def forward(self, rows: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Take the rows of all the batch's tokens in a run. Return logits: tags (tokens, tags) and gate (tokens,)."""
        mask = torch.arange(int(lengths.max()), device=rows.device) < lengths[:, None]
        tokens = self.dropout(self.norm(self.vectors(rows)))
        vectors = tokens.new_zeros(*mask.shape, tokens.size(1)).index_put((mask,), tokens)
        read = self.lstm(torch.cat([vectors, self.window(vectors)], dim=2), lengths)
        return self.emit(read)[mask], self.gate(self.gate_window(vectors))[mask][:, 0]
