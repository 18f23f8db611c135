"""A BiLSTM that padding cannot reach, without packed sequences, which miss the fused CPU kernel."""

import torch
from torch import Tensor, nn


class BiLstm(nn.Module):
    """With no layers, it returns its input."""

    def __init__(self, input_width: int, width: int, layers: int, dropout: float) -> None:
        super().__init__()
        widths = [input_width, *[2 * width] * layers][:layers]
        self.forwards = nn.ModuleList(nn.LSTM(below, width, batch_first=True) for below in widths)
        self.backwards = nn.ModuleList(nn.LSTM(below, width, batch_first=True) for below in widths)
        self.dropout = nn.Dropout(dropout)

    def forward(self, vectors: Tensor, lengths: Tensor | None) -> Tensor:
        """Take (batch, tokens, input_width) and lengths (batch,), if padded. Return (batch, tokens, 2 * width)."""
        for rightwards, leftwards in zip(self.forwards, self.backwards, strict=True):
            from_right = reverse(leftwards(reverse(vectors, lengths))[0], lengths)
            vectors = self.dropout(torch.cat([rightwards(vectors)[0], from_right], dim=2))
        return vectors


def reverse(vectors: Tensor, lengths: Tensor | None) -> Tensor:
    """Reverse each row of (batch, tokens, width) within its own length, leaving the padding at the end."""
    if lengths is None:
        return vectors.flip(1)
    positions = torch.arange(vectors.size(1), device=vectors.device)
    mirrored = torch.where(positions < lengths[:, None], lengths[:, None] - 1 - positions, positions)
    return vectors.gather(1, mirrored[..., None].expand_as(vectors))
