"""Probabilities over a mention's status, time and action, and the few kinds of them that the two lists tell apart."""

from functools import cache
from itertools import product

import numpy as np

from medslot.document import Medication
from medslot.models.records.labels import JUDGEMENTS

Judgement = tuple[str | None, str | None, str | None]

ALL: list[Judgement] = list(product(*JUDGEMENTS))
"""In the order of the network's output."""

_TRUST = 0.85
_RARE_STATUS = 0.15
_ACTION_WEIGHTS = {None: 1.0, "start": 0.4, "continue": 0.6, "increase": 0.05, "decrease": 0.05}
_ANOTHER_CHANGE, _AGAINST_A_CUE = 0.4, 0.3


def _kind(status: str | None, when: str | None, action: str | None) -> Judgement:
    if when == "past" or status in ("allergy", "possible") or (status, when) == ("not_taken", "current"):
        return None, None, None
    if status != "active":
        return "not_taken" if status == "not_taken" else "stopped", when, None
    return status, when, None if when == "current" else "increase" if action == "decrease" else action


def _plausibility(status: str | None, when: str | None, action: str | None) -> float:
    """Past use has stopped, an allergy is current, a possibility lies ahead, and only what is taken has an action."""
    is_timely = {"allergy": when == "current", "possible": when == "plan", "stopped": True}.get(
        status or "", when != "past"
    )
    if not is_timely or (action and status != "active"):
        return 0.0
    return (1.0 if status == "active" or when == "past" else _RARE_STATUS) * _ACTION_WEIGHTS[action]


_KINDS = list(dict.fromkeys(_kind(*judgement) for judgement in ALL))
KIND = np.array([_KINDS.index(_kind(*judgement)) for judgement in ALL])
"""(120,): judgements with the same number have the same effect on the lists."""


def softened(medication: Medication) -> np.ndarray:
    """Return probabilities (120,) for a verdict that came with none."""
    odds = (1 - _TRUST) * alternatives(medication)
    odds[ALL.index(_verdict(medication))] = _TRUST
    return odds


def alternatives(medication: Medication) -> np.ndarray:
    """Return the probabilities (120,) of the truth, if a mention's verdict is wrong."""
    return _alternatives(_verdict(medication))


def _verdict(medication: Medication) -> Judgement:
    return medication.status or "active", medication.when or "current", medication.action


@cache
def _alternatives(verdict: Judgement) -> np.ndarray:
    odds = np.array([_plausibility(*other) * _nearness(verdict, other) for other in ALL])
    return odds / odds.sum()


def _nearness(verdict: Judgement, other: Judgement) -> float:
    """Most mistakes are in one field. "Current" is what a reader says for want of a cue, and often hides past use."""
    status, when, action = (own != changed for own, changed in zip(verdict, other, strict=True))
    changes = (status and other[1] != "past") + when + action
    return _ANOTHER_CHANGE**changes * (_AGAINST_A_CUE if when and verdict[1] != "current" else 1) * (verdict != other)


def by_kind(odds: np.ndarray) -> np.ndarray:
    return np.bincount(KIND, odds)
