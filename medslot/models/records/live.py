"""The torch network, fed with pieces: for training, and for a teacher's predictions."""

from array import array
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from medslot.models.fast.features import MOST_FEATURES, features
from medslot.models.records.network import RecordsNetwork
from medslot.models.records.words import word_kind

_KIND_DROPOUT = 0.25
"""The lexicon lacks many drugs, so the network must also do without it."""


class LiveNetwork:
    """Offers what `reader.Network` asks for."""

    def __init__(self, network: RecordsNetwork, keys: np.ndarray, bf16: bool = False) -> None:
        self.network, self.keys, self.bf16 = network, keys, bf16
        self._rows = {key: row for row, key in enumerate(keys.tolist())}
        self._rows_of = lru_cache(500_000)(self._look_up)

    @property
    def device(self) -> torch.device:
        return self.network.norm.weight.device

    def embed(self, pieces: Sequence[str]) -> Tensor:
        """Return normalised vectors (pieces, width). Each distinct piece is summed once."""
        numbers: dict[str, int] = {}
        order = [numbers.setdefault(piece, len(numbers)) for piece in pieces]
        joined = bytearray().join(map(self._rows_of, numbers))
        rows = torch.frombuffer(joined, dtype=torch.int64).view(len(numbers), -1).to(self.device)
        kinds = rows[:, -1]
        if self.network.training:
            kinds = kinds * (torch.rand(len(kinds), device=self.device) >= _KIND_DROPOUT)
        vectors = self.network.norm(self.network.vectors(rows[:, :-1]) + self.network.kinds(kinds))
        return vectors.index_select(0, torch.tensor(order, device=self.device))

    @torch.no_grad()
    def gate(self, pieces: list[str]) -> np.ndarray:
        return self.network.gate(self.embed(pieces)[None])[0].sigmoid().cpu().numpy()

    @torch.no_grad()
    def encode(self, pieces: list[str], layout: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bf16):
            states = self.network.encode(self.embed(pieces)[None], self._tensor(layout), None, [pieces]).float()
        return self.network.encoder.tags(states[0]).softmax(dim=1).cpu().numpy(), states[0].cpu().numpy()

    @torch.no_grad()
    def heads(self, *inputs: np.ndarray) -> list[np.ndarray]:
        return [values[0].cpu().numpy() for values in probabilities(*self.network.heads(*map(self._tensor, inputs)))]

    def _tensor(self, values: np.ndarray) -> Tensor:
        return torch.from_numpy(values)[None].to(self.device)

    def _look_up(self, piece: str) -> bytes:
        rows = [self._rows.get(key, -1) for key in features(piece)]
        return array("q", [*rows, *[-1] * (MOST_FEATURES - len(rows)), word_kind(piece)]).tobytes()


def probabilities(judgements: Tensor, as_needed: Tensor, links: Tensor, roles: Tensor) -> tuple[Tensor, ...]:
    return judgements.softmax(dim=2), as_needed.sigmoid(), links.sigmoid(), roles.softmax(dim=2)
