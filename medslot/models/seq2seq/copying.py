"""The pointer-generator of See et al. 2017, for any architecture."""

import torch
from torch import Tensor, nn

from medslot.models.seq2seq.architecture import Architecture, Memory, attention_weights, times_shared
from medslot.models.seq2seq.tracking import Trail, TrailBias, follow


class Copier(nn.Module):
    """P(token) = gate · P_vocabulary(token) + (1 − gate) · the attention on the source positions that hold it."""

    def __init__(self, architecture: Architecture, tracking: bool) -> None:
        super().__init__()
        width = architecture.feature_width
        self.keys = nn.Linear(architecture.memory_width, width, bias=False)
        self.queries = nn.Linear(width, width)
        self.gate = nn.Linear(width, 1)
        self.reader = nn.Linear(architecture.memory_width, architecture.target_embedding.embedding_dim, bias=False)
        # A pretrained decoder starts with the inputs that it knows.
        nn.init.zeros_(self.reader.weight)
        self.trail_bias = TrailBias(width) if tracking else None

    def read(self, tokens: Tensor, memory: Memory, trail: Trail | None) -> tuple[Tensor, Trail | None]:
        """Return what to add to the embeddings of tokens (batch, steps): the source states that hold them.

        This is the selective read of Gu et al. 2016. It tells the decoder where it is, even after an unknown word.
        With tracking it reads only the last place of the trail, which it continues and returns too.
        """
        places = holding(tokens, memory)
        if self.trail_bias is not None:
            trail = follow(places, trail)
            places = trail.place[..., None] == torch.arange(places.size(2), device=places.device)
        shares = places.to(memory["states"].dtype) / places.sum(dim=2, keepdim=True).clamp(min=1)
        return self.reader(times_shared(shares, memory["states"])), trail

    def forward(self, features: Tensor, memory: Memory, trail: Trail | None) -> tuple[Tensor, Tensor]:
        """Return the gate (batch, steps, 1) and the probability of copying each position (batch, steps, src)."""
        queries = self.queries(features) * features.size(2) ** -0.5
        bias = None if self.trail_bias is None else self.trail_bias(features, trail)
        gate = self.gate(features).float().sigmoid()
        return gate, (1 - gate) * attention_weights(queries, memory["copy_keys"], memory["is_pad"], bias)


def holding(tokens: Tensor, memory: Memory) -> Tensor:
    """Return (batch, steps, src), True where a source position holds the step's token."""
    return torch.eq(tokens[..., None], memory["ids"][:, None]) & ~memory["is_pad"][:, None]
