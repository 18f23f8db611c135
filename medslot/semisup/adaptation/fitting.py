"""Fit a head: a softmax over the start's log-odds plus its own, which begin at zero and are held near it."""

from collections.abc import Sequence
from itertools import accumulate, chain

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from medslot.models.adapted.head import Features, Head, softmax

_CURVATURE = 0.05
"""About that of one example's loss. It only scales the steps."""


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
) -> Head:
    """Make the evidence as likely as can be, less an L2 penalty.

    `priors` (examples, choices) are log-probabilities, and `evidence` says how likely what was seen is under each
    choice. `shares` weigh the examples. `outputs` (outputs, choices) marks the choices that each output speaks for,
    by default its own. With `trusted`, a last output speaks for that choice of each example.
    """
    numbers: dict[str, int] = {}
    columns = [numbers.setdefault(feature, len(numbers)) for feature in chain.from_iterable(examples)]
    inputs = csr_array((np.ones(len(columns), np.float32), columns, [0, *accumulate(map(len, examples))]))
    basis = np.eye(priors.shape[1], dtype=np.float32) if outputs is None else outputs
    if trusted is not None:
        basis = np.pad(basis, ((0, 1), (0, 0)))
    priors, evidence, counts = (np.asarray(values, np.float32) for values in (priors, evidence, shares))
    scale = (penalty + _CURVATURE * (inputs.T @ counts))[:, None] ** -0.5
    rows = np.arange(len(priors))

    def weights_at(point: np.ndarray) -> np.ndarray:
        return (point.reshape(len(numbers), -1) * scale).astype(np.float32)

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        weights = weights_at(point)
        scores = inputs @ weights
        logits = priors + scores @ basis
        if trusted is not None:
            logits[rows, trusted] += scores[:, -1]
        odds = softmax(logits)
        fitting = odds * evidence
        total = fitting.sum(axis=1) + np.finfo(np.float32).tiny
        errors = (odds - fitting / total[:, None]) * counts[:, None]
        slopes = errors @ basis.T
        if trusted is not None:
            slopes[:, -1] = errors[rows, trusted]
        value = penalty / 2 * np.square(weights).sum(dtype=float) - (counts * np.log(total)).sum(dtype=float)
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
