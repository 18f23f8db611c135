"""The Transformer (Vaswani et al. 2017) as in fairseq: post-norm layers and sinusoidal positions."""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from medslot.models.seq2seq.architecture import Architecture, Dropout, Memory
from medslot.models.seq2seq.config import Seq2SeqConfig
from medslot.models.seq2seq.examples import Sources
from medslot.models.seq2seq.vocabulary import Vocabulary


class Attention(nn.Module):
    """Multi-head attention. Keys and values are projected apart from the queries, so that a decoder can keep them."""

    def __init__(self, width: int, heads: int, memory_width: int | None = None) -> None:
        super().__init__()
        self.heads = heads
        self.queries = nn.Linear(width, width)
        self.keys_and_values = nn.Linear(memory_width or width, 2 * width)
        self.output = nn.Linear(width, width)
        nn.init.xavier_uniform_(self.queries.weight, gain=0.5**0.5)
        for half in self.keys_and_values.weight.data.chunk(2):
            nn.init.xavier_uniform_(half, gain=0.5**0.5)
        nn.init.xavier_uniform_(self.output.weight)
        nn.init.zeros_(self.output.bias)

    def project(self, states: Tensor) -> Tensor:
        """Take (batch, length, memory_width). Return keys and values as (batch, length, 2, heads, dim)."""
        return self.keys_and_values(states).unflatten(2, (2, self.heads, -1))

    def forward(self, hidden: Tensor, projected: Tensor, is_pad: Tensor | None = None) -> Tensor:
        """Attend from (batch, steps, width). Without `is_pad` (batch, length), no step sees a later one."""
        # The hypotheses of a sentence attend to its one copy of the source as if they were so many steps.
        queries = self.queries(hidden).view(len(projected), -1, self.heads, projected.size(4)).transpose(1, 2)
        keys, values = projected.permute(2, 0, 3, 1, 4)
        visible = None if is_pad is None else ~is_pad[:: len(hidden) // len(projected), None, None]
        is_causal = is_pad is None and hidden.size(1) > 1
        mixed = functional.scaled_dot_product_attention(queries, keys, values, visible, is_causal=is_causal)
        return self.output(mixed.transpose(1, 2).reshape(hidden.shape))


class _Layer(nn.Module):
    def __init__(self, config: Seq2SeqConfig, reads_source: bool) -> None:
        super().__init__()
        width, inner = config.width, config.feedforward_width
        self.own, self.own_norm = Attention(width, config.heads), nn.LayerNorm(width)
        if reads_source:
            self.source, self.source_norm = Attention(width, config.heads), nn.LayerNorm(width)
        self.feedforward = nn.Sequential(
            nn.Linear(width, inner), nn.ReLU(inplace=True), nn.Linear(inner, width), Dropout(config.dropout)
        )
        self.feedforward_norm = nn.LayerNorm(width)

    def forward(self, hidden: Tensor) -> Tensor:
        return self.feedforward_norm(hidden + self.feedforward(hidden))


class Transformer(Architecture):
    """`read` and `fuse` are where the BERT variants differ."""

    def __init__(self, config: Seq2SeqConfig, vocabulary: Vocabulary, writable: int) -> None:
        super().__init__(config, vocabulary)
        width = self.memory_width = self.feature_width = config.width
        self.source_embedding = nn.Embedding(len(vocabulary), width)
        self.target_embedding = nn.Embedding(writable, width)
        self.encoder: Any = nn.ModuleList(_Layer(config, reads_source=False) for _ in range(config.encoder_layers))
        self.decoder: Any = nn.ModuleList(_Layer(config, reads_source=True) for _ in range(config.decoder_layers))
        self.output = nn.Linear(width, writable, bias=False)
        for weight in (self.source_embedding.weight, self.target_embedding.weight, self.output.weight):
            nn.init.normal_(weight, std=width**-0.5)

    def read(self, sources: Sources) -> tuple[Tensor, Memory]:
        """Return the encoder's input (batch, src, width), and whatever `fuse` will need."""
        return self._with_positions(self.embed_sources(sources), 0), {}

    def fuse(self, layer: str, hidden: Tensor, attended: Tensor, memory: Memory) -> Tensor:
        """Return what a layer adds to `hidden`, given the result of its attention over the source."""
        return attended

    def encode(self, sources: Sources) -> Memory:
        hidden, memory = self.read(sources)
        for number, layer in enumerate(self.encoder):
            attended = self.dropout(layer.own(hidden, layer.own.project(hidden), sources.is_pad))
            hidden = layer(layer.own_norm(hidden + self.fuse(f"encoder{number}", hidden, attended, memory)))
        projected = {f"source{number}": layer.source.project(hidden) for number, layer in enumerate(self.decoder)}
        return memory | projected | {"states": hidden}

    def decode(self, vectors: Tensor, memory: Memory, past: list[Tensor] | None) -> tuple[Tensor, list[Tensor]]:
        """The past is each layer's keys and values of the steps so far."""
        hidden = self._with_positions(vectors, past[0].size(1) if past else 0)
        present = []
        for number, layer in enumerate(self.decoder):
            projected = layer.own.project(hidden)
            present.append(torch.cat([past[number], projected], dim=1) if past else projected)
            hidden = layer.own_norm(hidden + self.dropout(layer.own(hidden, present[-1])))
            attended = self.dropout(layer.source(hidden, memory[f"source{number}"], memory["is_pad"]))
            hidden = layer(layer.source_norm(hidden + self.fuse(f"decoder{number}", hidden, attended, memory)))
        return hidden, present

    def _with_positions(self, vectors: Tensor, first: int) -> Tensor:
        _, steps, width = vectors.shape
        rates = torch.linspace(0, -math.log(10_000), width // 2, device=vectors.device).exp()
        angles = torch.arange(first, first + steps, device=vectors.device)[:, None] * rates
        return self.dropout(vectors * width**0.5 + torch.cat([angles.sin(), angles.cos()], dim=1))
