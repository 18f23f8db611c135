"""Fit a head: a softmax over the start's log-odds plus its own, which begin at zero and are held near it."""

from collections.abc import Sequence
from itertools import accumulate, chain

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from medslot.models.adapted.head import Features, Head, softmax

_CURVATURE = 0.05
"""About that of one example's loss. It only scales the steps."""
_ANCHOR_SHARE = 0.2
_TINY = np.finfo(np.float32).tiny


def fit_head(
    examples: Sequence[Features],
    priors: np.ndarray,
    evidence: np.ndarray,
    shares: Sequence[float] | np.ndarray,
    *,
    penalty: float,
    epochs: int,
    outputs: np.ndarray | None = None,
    trusted: np.ndarray | None = None,
    anchors: Sequence[tuple[int, Features]] = (),
) -> Head:
    """Make the evidence as likely as can be, less an L2 penalty.

    `priors` (examples, choices) are log-probabilities, and `evidence` says how likely what was seen is under each
    choice. `shares` weigh the examples. `outputs` (outputs, choices) marks the choices that each output speaks for,
    by default its own. With `trusted`, a last output speaks for that choice of each example.

    An anchor is an example's number and some of its features, which alone should leave its prior as it is. Without
    them, notes that are all alike would teach a correction to every note.
    """
    seen = len(examples)
    rows = np.array([*range(seen), *(number for number, _ in anchors)])
    examples = [*examples, *(features for _, features in anchors)]
    numbers: dict[str, int] = {}
    columns = [numbers.setdefault(feature, len(numbers)) for feature in chain.from_iterable(examples)]
    inputs = csr_array((np.ones(len(columns), np.float32), columns, [0, *accumulate(map(len, examples))]))
    basis = np.eye(priors.shape[1], dtype=np.float32) if outputs is None else outputs
    if trusted is not None:
        basis = np.pad(basis, ((0, 1), (0, 0)))
    priors, evidence, counts = (np.asarray(values, np.float32) for values in (priors, evidence, shares))
    priors, counts, trusted = priors[rows], counts[rows], None if trusted is None else trusted[rows]
    counts[seen:] *= _ANCHOR_SHARE
    anchored = softmax(priors[seen:])
    scale = (penalty + _CURVATURE * (inputs.T @ counts))[:, None] ** -0.5
    every = np.arange(len(priors))

    def weights_at(point: np.ndarray) -> np.ndarray:
        return (point.reshape(len(numbers), -1) * scale).astype(np.float32)

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        weights = weights_at(point)
        scores = inputs @ weights
        logits = priors + scores @ basis
        if trusted is not None:
            logits[every, trusted] += scores[:, -1]
        odds = softmax(logits)
        fitting = odds[:seen] * evidence
        total = fitting.sum(axis=1) + _TINY
        likelihoods = np.concatenate([np.log(total), (anchored * np.log(odds[seen:] + _TINY)).sum(axis=1)])
        errors = (odds - np.vstack([fitting / total[:, None], anchored])) * counts[:, None]
        slopes = errors @ basis.T
        if trusted is not None:
            slopes[:, -1] = errors[every, trusted]
        value = penalty / 2 * np.square(weights).sum(dtype=float) - (counts * likelihoods).sum(dtype=float)
        return value, ((inputs.T @ slopes + penalty * weights) * scale).astype(float).ravel()

    origin, options = np.zeros(len(numbers) * len(basis)), {"maxiter": epochs, "maxcor": 5}
    return Head(list(numbers), weights_at(minimize(loss, origin, jac=True, method="L-BFGS-B", options=options).x))


def side_by_side(heads: Sequence[Head], smallest: float) -> Head:
    """Return one head with the outputs of all, less the features whose weights are all smaller than `smallest`."""
    rows = {feature: row for row, feature in enumerate(dict.fromkeys(f for head in heads for f in head.features))}
    parts = [np.zeros((len(rows), head.weights.shape[1]), np.float32) for head in heads]
    for head, part in zip(heads, parts, strict=True):
        part[[rows[feature] for feature in head.features]] = head.weights
    weights = np.hstack(parts)
    is_kept = np.abs(weights).max(axis=1, initial=0) >= smallest
    return Head([feature for feature, row in rows.items() if is_kept[row]], weights[is_kept])
