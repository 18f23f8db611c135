"""Find the spans of a text with NumPy and onnxruntime: a cheap gate on every token, the tagger only where it opens."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

import numpy as np

from medslot.document import Entity
from medslot.models.fast.config import FastConfig
from medslot.models.fast.decoding import calibrated, spans
from medslot.models.fast.features import short_keys, split_pieces
from medslot.models.fast.runtime import open_graph
from medslot.models.fast.table import cached_vectors
from medslot.models.fast.weights import Weights


class Reader:
    """Each text goes through the graphs alone, so its spans and scores never depend on the batch that it came in."""

    def __init__(self, weights: Weights, labels: Sequence[str], config: FastConfig) -> None:
        self._labels, self._config, self._calibration = labels, config, weights.calibration
        self._gate, self._tagger = _graph(weights.gate), _graph(weights.tagger)
        self._vectors = cached_vectors(weights.features.embed)

    def read(self, text: str) -> list[Entity]:
        """Return the entities of a text, in order."""
        pieces = split_pieces(text)
        if not pieces:
            return []
        vectors = self._vectors(short_keys(pieces))
        regions = self._regions(vectors)
        ends = list(accumulate(map(len, pieces))) if regions else []
        entities = []
        for offset, stop in regions:
            for label, first, last, probability in spans(self._tag(vectors[offset:stop])):
                score = calibrated(probability, self._calibration)
                if score >= self._config.min_score:
                    start, end = ends[offset + first] - len(pieces[offset + first].lstrip()), ends[offset + last]
                    entities.append(Entity(self._labels[label], start, end, text[start:end], round(score, 4)))
        return entities

    def _regions(self, vectors: np.ndarray) -> list[list[int]]:
        """Return the first token and the stop of each stretch that is within reach of a token that opens the gate."""
        reach = self._config.reach
        regions: list[list[int]] = []
        for token in (self._gate(vectors) >= self._config.gate_threshold).nonzero()[0].tolist():
            if not regions or token - reach > regions[-1][1]:
                regions.append([max(0, token - reach), 0])
            regions[-1][1] = token + reach + 1
        return regions

    def _tag(self, vectors: np.ndarray) -> np.ndarray:
        if len(vectors) <= self._config.max_tokens:
            return self._tagger(vectors)
        return np.concatenate(list(self._tag_in_windows(vectors)))

    def _tag_in_windows(self, vectors: np.ndarray) -> Iterator[np.ndarray]:
        """Keep to the lengths of training. A window's edges are only context: its neighbours answer for them."""
        margin = self._config.max_tokens // 6
        stride = self._config.max_tokens - 2 * margin
        for first in range(0, len(vectors), stride):
            lead = min(first, margin)
            yield self._tagger(vectors[first - lead : first + stride + margin])[lead : lead + stride]


def _graph(content: bytes) -> Callable[[np.ndarray], np.ndarray]:
    """Return a graph as a function from vectors (tokens, width) to probabilities (tokens, outputs), on one thread."""
    session = open_graph(content)
    return lambda vectors: session.run(["chances"], {"vectors": vectors})[0]
