"""Where in its source a copying decoder is, and has been.

A token alone does not tell: in a list of drugs "mg" and "daily" stand many times, and a decoder that takes one for
another skips all that lies between.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

# What is written next mostly lies ahead, so an earlier place must be this many times nearer to win.
_BACKWARD_COST = 4
_NEAR = 3


class Trail(NamedTuple):
    """After each step: the `place` (rows, steps) last copied, at first -1, and all `copied` (rows, steps, src)."""

    place: Tensor
    copied: Tensor


def follow(holders: Tensor, earlier: Trail | None) -> Trail:
    """Take (rows, steps, src), True where a position holds the step's token, and go on from the earlier steps.

    A token comes from the nearest of its positions, and from one that was copied before only if all were.
    """
    rows, _, length = holders.shape
    positions = torch.arange(length, device=holders.device)
    place = earlier.place[:, -1] if earlier else positions.new_full((rows,), -1)
    copied = earlier.copied[:, -1] if earlier else torch.zeros_like(holders[:, 0])
    farthest = _BACKWARD_COST * length
    places, all_copied = [], []
    for holds in holders.unbind(dim=1):
        ahead = positions - place[:, None]
        cost = torch.maximum(ahead, -_BACKWARD_COST * ahead) + farthest * (copied & (ahead != 1))
        place = torch.where(holds.any(dim=1), cost.masked_fill(~holds, 2 * farthest).argmin(dim=1), place)
        copied = copied | (positions == place[:, None])
        places.append(place)
        all_copied.append(copied)
    return Trail(torch.stack(places, dim=1), torch.stack(all_copied, dim=1))


class TrailBias(nn.Module):
    """What a pointer adds to a position's score for its distance from the last place, and for having been copied."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.weights = nn.Linear(width, 2 * _NEAR + 4)

    def forward(self, features: Tensor, trail: Trail) -> Tensor:
        """Take features (rows, steps, width). Return (rows, steps, src)."""
        near, per_ahead, per_behind, if_copied = self.weights(features).float().split([2 * _NEAR + 1, 1, 1, 1], dim=2)
        ahead = torch.arange(trail.copied.size(2), device=features.device) - trail.place[..., None]
        far = ahead.abs().log1p() * torch.where(ahead > 0, per_ahead, per_behind)
        return near.gather(2, ahead.clamp(-_NEAR, _NEAR) + _NEAR) + far + if_copied * trail.copied
