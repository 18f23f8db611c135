"""The int8 vectors of hashed features, from which a token's vector is summed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from medslot.models.fast.features import FIRST_NGRAM, features


def quantised(values: np.ndarray, largest: int) -> tuple[np.ndarray, np.ndarray]:
    """Return whole numbers up to `largest`, and a scale for each row along the last axis."""
    scales = np.abs(values).max(axis=-1).clip(min=1e-8) / largest
    return np.rint(values / scales[..., None]).astype(np.int8), scales


@dataclass(frozen=True)
class FeatureTable:
    keys: np.ndarray
    """(features,): each feature's hash. The words themselves are not stored."""
    table: np.ndarray
    """(features, width), int8."""
    scales: np.ndarray
    """(features,): what each row of the table is multiplied by."""

    @classmethod
    def of(cls, keys: np.ndarray, vectors: np.ndarray) -> Self:
        return cls(keys, *quantised(vectors, 127))

    def arrays(self) -> dict[str, np.ndarray]:
        return {"keys": self.keys, "table": self.table, "scales": self.scales}

    def vectors(self) -> np.ndarray:
        return self.table * self.scales[:, None]

    def vector(self, piece: str) -> np.ndarray:
        """Sum the vectors of the features that training saw, with the n-grams scaled to weigh as one."""
        found = list(map(self._rows.get, features(piece)))
        own = [row for row in found[:FIRST_NGRAM] if row is not None]
        ngrams = [row for row in found[FIRST_NGRAM:] if row is not None]
        rows = np.array(own + ngrams, np.intp)
        weights = self.scales.take(rows)
        if ngrams:
            weights[len(own) :] *= len(ngrams) ** -0.5
        return weights.dot(self.table.take(rows, axis=0))

    @cached_property
    def _rows(self) -> dict[int, int]:
        return {key: row for row, key in enumerate(self.keys.tolist())}
