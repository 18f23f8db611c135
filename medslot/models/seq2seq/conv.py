"""Convolutional sequence to sequence (Gehring et al. 2017), with the scaling and initialisation of fairseq's fconv."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.parametrizations import weight_norm

from medslot.models.seq2seq.architecture import Architecture, Memory, attention_weights, times_shared
from medslot.models.seq2seq.config import Seq2SeqConfig
from medslot.models.seq2seq.examples import Sources
from medslot.models.seq2seq.vocabulary import Vocabulary

_HALF = 0.5**0.5
# Later positions share the last embedding.
_POSITIONS = 512


class Conv(Architecture):
    """Gated convolutions on both sides, and an attention in every decoder layer."""

    def __init__(self, config: Seq2SeqConfig, vocabulary: Vocabulary, writable: int) -> None:
        super().__init__(config, vocabulary)
        width, embedding, kept = config.width, config.embedding_width, 1 - config.dropout
        self.memory_width = self.feature_width = embedding
        self.kernel_size = config.kernel_size
        self.source_embedding = _embedding(len(vocabulary), embedding)
        self.target_embedding = _embedding(writable, embedding)
        self.source_positions = _embedding(_POSITIONS, embedding)
        self.target_positions = _embedding(_POSITIONS, embedding)

        def layers(count: int, inputs: int, outputs: int, gain: float = 1.0) -> nn.ModuleList:
            return nn.ModuleList(_linear(inputs, outputs, gain) for _ in range(count))

        self.into_encoder, self.into_decoder = _linear(embedding, width, kept), _linear(embedding, width, kept)
        self.encoder = layers(config.encoder_layers, self.kernel_size * width, 2 * width, 4 * kept)
        self.decoder = layers(config.decoder_layers, self.kernel_size * width, 2 * width, 4 * kept)
        self.queries = layers(config.decoder_layers, width, embedding)
        self.contexts = layers(config.decoder_layers, embedding, width)
        self.out_of_encoder, self.out_of_decoder = _linear(width, embedding), _linear(width, embedding)
        self.output = _linear(embedding, writable, kept)

    def encode(self, sources: Sources) -> Memory:
        positions = torch.arange(sources.ids.size(1), device=sources.ids.device).clamp(max=_POSITIONS - 1)
        embedded = self.dropout(self.embed_sources(sources) + self.source_positions(positions))
        hidden = self.into_encoder(embedded)
        reach = self.kernel_size // 2
        for layer in self.encoder:
            inputs = self.dropout(hidden.masked_fill(sources.is_pad[..., None], 0))
            hidden = (hidden + self._convolve(layer, functional.pad(inputs, (0, 0, reach, reach)))) * _HALF
        keys = self.out_of_encoder(hidden)
        # Every decoder layer sends a gradient back, so their sum is scaled down.
        keys = keys.detach() + (keys - keys.detach()) / (2 * len(self.decoder))
        root_length = (~sources.is_pad).sum(dim=1).sqrt()
        return {"states": (keys + embedded) * _HALF, "keys": keys, "root_length": root_length}

    def decode(self, vectors: Tensor, memory: Memory, past: list[Tensor] | None) -> tuple[Tensor, list[Tensor]]:
        """The past is the count of steps taken, then each layer's last inputs."""
        rows, steps, _ = vectors.shape
        taken = past[0] if past else torch.zeros(rows, 1, dtype=torch.long, device=vectors.device)
        positions = (taken + torch.arange(steps, device=vectors.device)).clamp(max=_POSITIONS - 1)
        embedded = self.dropout(vectors + self.target_positions(positions))
        hidden = self.into_decoder(embedded)
        before = (
            past[1:] if past else [hidden.new_zeros(rows, self.kernel_size - 1, hidden.size(2))] * len(self.decoder)
        )
        present = [taken + steps]
        for layer, query, context, earlier in zip(self.decoder, self.queries, self.contexts, before, strict=True):
            inputs = torch.cat([earlier, self.dropout(hidden)], dim=1)
            present.append(inputs[:, steps:])
            gated = self._convolve(layer, inputs)
            weights = attention_weights((query(gated) + embedded) * _HALF, memory["keys"], memory["is_pad"])
            read = times_shared(weights, memory["states"]) * memory["root_length"][:, None, None]
            attended = (gated + context(read)) * _HALF
            hidden = (hidden + attended) * _HALF
        return self.dropout(self.out_of_decoder(hidden)), present

    def _convolve(self, layer: nn.Module, inputs: Tensor) -> Tensor:
        """Apply a gated convolution to inputs that are already padded, as one matrix product."""
        steps = inputs.size(1) - self.kernel_size + 1
        windows = torch.cat([inputs[:, shift : shift + steps] for shift in range(self.kernel_size)], dim=2)
        return functional.glu(layer(windows), dim=2)


def _embedding(rows: int, width: int) -> nn.Embedding:
    table = nn.Embedding(rows, width)
    nn.init.normal_(table.weight, std=0.1)
    return table


def _linear(inputs: int, outputs: int, gain: float = 1.0) -> nn.Module:
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=(gain / inputs) ** 0.5)
    nn.init.zeros_(layer.bias)
    return weight_norm(layer)
