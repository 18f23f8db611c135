"""From tag probabilities to spans with calibrated scores. Tags are O, then B- and I- of each label in turn."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress, count

import numpy as np

_TINY = 1e-6
_SURE = 0.999
_PRIOR = 1.0
_NEWTON_STEPS = 50


def best_tags(probabilities: np.ndarray) -> list[int]:
    """Return the likeliest valid BIO sequence for probabilities (tokens, tags)."""
    tags = probabilities.argmax(axis=1).tolist()
    for at in compress(count(), tags):
        # An I- tag is even, and may follow only itself or its B- tag, which is one lower.
        if not tags[at] % 2 and tags[at] - (tags[at - 1] if at else 0) not in (0, 1):
            # The search is slow, and nothing changes beyond a token that is surely outside.
            start = next((token for token in range(at, 0, -1) if probabilities.item(token - 1, 0) > _SURE), 0)
            stop = next((token for token in range(at, len(tags)) if probabilities.item(token, 0) > _SURE), len(tags))
            tags[start:stop] = _viterbi(np.log(probabilities[start:stop] + _TINY))
    return tags


def spans(probabilities: np.ndarray) -> Iterator[tuple[int, int, int, float]]:
    """Yield each span's label number, first token, last token, and the probability of its least sure decision."""
    tags = best_tags(probabilities)
    for first in compress(count(), tags):
        if (tag := tags[first]) % 2:
            last, least = first, probabilities.item(first, tag)
            while last + 1 < len(tags) and tags[last + 1] == tag + 1:
                last += 1
                least = min(least, probabilities.item(last, tag + 1))
            if last + 1 < len(tags):
                least = min(least, 1 - probabilities.item(last + 1, tag + 1))
            yield tag // 2, first, last, least


def calibrated(probability: float, calibration: tuple[float, float]) -> float:
    slope, intercept = calibration
    return 0.5 + 0.5 * math.tanh((slope * _log_odds(probability) + intercept) / 2)


def fit_calibration(probabilities: Sequence[float], is_right: Sequence[bool]) -> tuple[float, float]:
    """Fit Platt scaling. A weak prior keeps it near the identity when spans are few, or all right."""
    inputs = np.array([(_log_odds(probability), 1.0) for probability in probabilities]).reshape(-1, 2)
    identity = np.array([1.0, 0.0])
    # From zero, where the curvature is greatest, Newton's steps do not overshoot.
    weights = np.zeros(2)
    for _ in range(_NEWTON_STEPS):
        predicted = 0.5 + 0.5 * np.tanh(inputs @ weights / 2)
        gradient = inputs.T @ (predicted - is_right) + _PRIOR * (weights - identity)
        curvature = (inputs.T * predicted * (1 - predicted)) @ inputs + _PRIOR * np.eye(2)
        weights -= np.linalg.solve(curvature, gradient)
    return float(weights[0]), float(weights[1])


def _log_odds(probability: float) -> float:
    return math.log((probability + _TINY) / (1 - probability + _TINY))


@cache
def _transitions(size: int) -> np.ndarray:
    tags = np.arange(size)
    is_inside = (tags > 0) & (tags % 2 == 0)
    return np.where(is_inside & ~np.isin(tags - tags[:, None], (0, 1)), -np.inf, 0.0)


def _viterbi(scores: np.ndarray) -> list[int]:
    transitions = _transitions(scores.shape[1])
    best, pointers = scores[0] + transitions[0], []
    for row in scores[1:]:
        paths = best[:, None] + transitions
        pointers.append(paths.argmax(axis=0))
        best = paths.max(axis=0) + row
    path = [int(best.argmax())]
    for sources in reversed(pointers):
        path.append(int(sources[path[-1]]))
    return path[::-1]
