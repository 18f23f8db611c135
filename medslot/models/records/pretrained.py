"""A Hugging Face encoder as a reader of a window's tokens, for a teacher."""

from bisect import bisect_right
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor, nn

_ROUND_TO = 8
"""The CPU kernels are compiled anew for each shape."""


class PretrainedReader(nn.Module):
    def __init__(self, model: Any, tokenizer: Any, frozen_layers: int) -> None:
        super().__init__()
        self.model, self.tokenizer, self.width = model, tokenizer, model.config.hidden_size
        longest = min(tokenizer.model_max_length, model.config.max_position_embeddings - 2)
        self.longest = longest - longest % _ROUND_TO
        for name, weight in model.named_parameters():
            layer = next((int(part) for part in name.split(".") if part.isdigit()), -1)
            weight.requires_grad_(layer >= frozen_layers)
        # On a CPU, fused bf16 attention and dropout's random numbers each add a third. The output's dropout remains.
        model.set_attn_implementation("eager")
        for module in model.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0

    def forward(self, windows: list[list[str]], length: int) -> Tensor:
        """Return (windows, length, width): the state of the subword in which each token starts."""
        spaced = [[piece if piece == piece.lstrip() else " " + piece.lstrip() for piece in row] for row in windows]
        encoded = self.tokenizer(
            ["".join(row) for row in spaced],
            padding=True,
            pad_to_multiple_of=_ROUND_TO,
            truncation=True,
            max_length=self.longest,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        positions = torch.zeros(len(windows), length, dtype=torch.int64)
        for number, (row, offsets) in enumerate(zip(spaced, encoded.pop("offset_mapping"), strict=True)):
            ends = offsets[: int(encoded["attention_mask"][number].sum()) - 1, 1].tolist()
            starts = (end - len(piece.lstrip()) for piece, end in zip(row, accumulate(map(len, row)), strict=True))
            positions[number, : len(row)] = torch.tensor([bisect_right(ends, start) for start in starts])
        states = self.model(**encoded.to(self.model.device)).last_hidden_state
        return states.gather(1, positions.to(states.device)[..., None].expand(-1, -1, self.width))
