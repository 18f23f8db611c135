"""The int8 vectors of hashed features, from which a token's vector is summed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np

from medslot.models.fast.features import FIRST_NGRAM, features
from medslot.models.fast.memo import Memo

_PIECES_AT_ONCE = 64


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

    def embed(self, pieces: Sequence[str]) -> np.ndarray:
        """Sum each piece's features that training saw, with its n-grams scaled to weigh as one."""
        hashes = list(map(features, pieces))
        sizes = np.array(list(map(len, hashes)))
        wanted = np.fromiter(chain.from_iterable(hashes), np.uint32)
        order, keys = self._sorted
        places = keys[:-1].searchsorted(wanted)
        known = (keys.take(places) == wanted).nonzero()[0]
        rows, stops = order.take(places.take(known)), sizes.cumsum()
        weights, values = self.scales.take(rows), self.table.take(rows, axis=0).astype(np.float32)
        bounds = known.searchsorted([stops - sizes, stops - sizes + FIRST_NGRAM, stops]).tolist()
        vectors = np.empty((len(pieces), self.table.shape[1]), np.float32)
        # A product for each, so that no bit of a vector depends on the other pieces.
        for vector, start, first_ngram, stop in zip(vectors, *bounds, strict=True):
            if stop > first_ngram:
                weights[first_ngram:stop] *= (stop - first_ngram) ** -0.5
            weights[start:stop].dot(values[start:stop], out=vector)
        return vectors

    @cached_property
    def _sorted(self) -> tuple[np.ndarray, np.ndarray]:
        order = self.keys.argsort().astype(np.int32)
        return order, self.keys[order].astype(np.uint32)


def cached_vectors(embed: Callable[[Sequence[str]], np.ndarray]) -> Callable[[Sequence[str]], np.ndarray]:
    """Return `embed`, remembering each piece's vector: as bytes, since joining those is the fastest way to stack."""

    def compute(pieces: Sequence[str]) -> Iterator[bytes]:
        for start in range(0, len(pieces), _PIECES_AT_ONCE):
            yield from map(np.ndarray.tobytes, embed(pieces[start : start + _PIECES_AT_ONCE]))

    memo = Memo(compute)
    return lambda pieces: np.frombuffer(b"".join(memo(pieces)), np.float32).reshape(len(pieces), -1)
