"""Probabilities over a mention's status, time and action: the start's, and those once corrected."""

from collections.abc import Sequence
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from medslot.clinical.repeats import mark_repeats
from medslot.document import Document, Medication
from medslot.models.adapted.context import Setting, mention_features
from medslot.models.adapted.head import Features, Head, softmax
from medslot.models.records.labels import JUDGEMENTS

Judgement = tuple[str | None, str | None, str | None]

WARNINGS = ("allergy", "not_taken")
"""To lose one does harm, so nothing that was learnt of other mentions bears on it: only labels in the same `place`."""

ALL: list[Judgement] = list(product(*JUDGEMENTS))
_NUMBERS = {judgement: number for number, judgement in enumerate(ALL)}
_STATUS = np.array([JUDGEMENTS[0].index(status) for status, _, _ in ALL])

_UNSCORED, _LEAST_TRUST, _MOST_TRUST = 0.8, 0.55, 0.88
"""At a new site a reader is surer than it should be. Above one half, its verdict stands until something is learnt."""
_KEEPING_THE_STATUS = 3
_RARE_STATUS, _IMPLAUSIBLE = 0.15, 1e-4
_ACTION_WEIGHTS = {None: 1.0, "start": 0.4, "continue": 0.6, "increase": 0.05, "decrease": 0.05}
_ANOTHER_CHANGE, _AGAINST_A_CUE = 0.4, 0.3


class Effect(NamedTuple):
    """The lists that a drug is on, if this is its only mention. None is where the rest of the note decides."""

    before: bool
    after: bool | None


def _effect(status: str | None, when: str | None, action: str | None) -> Effect:
    if when == "past" or status in ("allergy", "possible", "not_taken"):
        return Effect(False, False)
    if status != "active":
        return Effect(when != "current", False)
    if when == "current" or action not in (None, "start"):
        return Effect(True, True)
    return Effect(False, True if when == "plan" else None if action else False)


def _plausibility(status: str | None, when: str | None, action: str | None) -> float:
    """Past use has stopped, an allergy is current, a possibility lies ahead, and only what is taken has an action."""
    is_timely = {"allergy": when == "current", "possible": when == "plan", "stopped": True}.get(
        status or "", when != "past"
    )
    if not is_timely or (action and status != "active"):
        return _IMPLAUSIBLE
    return (1.0 if status == "active" or when == "past" else _RARE_STATUS) * _ACTION_WEIGHTS[action]


def _alternatives() -> np.ndarray:
    """Most mistakes are in one field. "Current" is what a reader says for want of a cue, and often hides past use."""
    status, when, action = (field[:, None] != field for field in np.array(ALL, object).T)
    is_past, is_current = (np.array([judgement[1] == time for judgement in ALL]) for time in ("past", "current"))
    nearness = _ANOTHER_CHANGE ** ((status & ~is_past).astype(int) + when + action)
    odds = PLAUSIBILITY * nearness * np.where(when & ~is_current[:, None], _AGAINST_A_CUE, 1) * (status | when | action)
    return (odds / odds.sum(axis=1, keepdims=True)).astype(np.float32)


PLAUSIBILITY = np.array([_plausibility(*judgement) for judgement in ALL], np.float32)
_ALTERNATIVES = _alternatives()
"""(120, 120): for each verdict, the probabilities of the truth if it is wrong."""
ON_LISTS = list(dict.fromkeys(_effect(*judgement) for judgement in ALL))
EFFECT = np.array([ON_LISTS.index(_effect(*judgement)) for judgement in ALL])
"""(120,): each judgement's effect, which is all that a table can tell of it."""
EFFECTS = np.eye(EFFECT.max() + 1, dtype=np.float32)[:, EFFECT]
FIELDS = np.array([[j[n] == value for j in ALL] for n, values in enumerate(JUDGEMENTS) for value in values], np.float32)
"""(5, 120) and (15, 120): the judgements that an output speaks for."""


def verdict_of(medication: Medication) -> int:
    """Return an index of `ALL`."""
    return _NUMBERS[medication.status or "active", medication.when or "current", medication.action]


def softened(medications: Sequence[Medication]) -> np.ndarray:
    """Return probabilities (mentions, 120) for a reader's verdicts."""
    verdicts = list(map(verdict_of, medications))
    trust = np.array([m.status_score or _UNSCORED for m in medications], np.float32).clip(_LEAST_TRUST, _MOST_TRUST)
    odds = _ALTERNATIVES[verdicts] * (1 - trust[:, None])
    odds[range(len(odds)), verdicts] = trust
    return odds


def corrected_odds(priors: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Take `softened` verdicts and the head's outputs, of which there are four kinds.

    A table's move probability between effects. Within an effect that is not the start's, it goes to the judgement
    that is usual in such a context. Labels' and teachers' speak for any field, and for the start's verdict.
    """
    effects, usual, fields, trust = np.split(scores, np.cumsum([len(EFFECTS), len(FIELDS), len(FIELDS)]), axis=1)
    verdicts = priors.argmax(axis=1)
    likely = priors * softmax(usual @ FIELDS) + np.finfo(np.float32).tiny
    likely *= (priors @ EFFECTS.T / (likely @ EFFECTS.T)) @ EFFECTS
    logits = np.log(np.where(EFFECTS[EFFECT[verdicts]], priors, likely)) + effects @ EFFECTS + fields @ FIELDS
    logits[range(len(logits)), verdicts] += trust[:, 0]
    return softmax(logits)


def correct_judgements(head: Head, documents: Sequence[Document]) -> None:
    """Change the medications in place."""
    medications = [medication for document in documents for medication in document.medications]
    if not medications:
        return
    settings = zip(medications, chain.from_iterable(map(mention_features, documents)), strict=True)
    features = [_features(head, medication, setting) for medication, setting in settings]
    priors = softened(medications)
    odds = corrected_odds(priors, head.scores(features))
    chosen = _choose(odds, priors.argmax(axis=1))
    olds, news = (values[range(len(chosen)), chosen].tolist() for values in (priors, odds))
    results = zip(chosen.tolist(), olds, news, strict=True)
    for document in documents:
        has_new_status = False
        for m, (number, old, new) in zip(document.medications, results, strict=False):
            if number != verdict_of(m):
                has_new_status |= m.status != ALL[number][0]
                m.status, m.when, m.action = ALL[number]
            elif m.status_score:
                new = _moved(m.status_score, old, new)
            m.status_score = round(new, 4)
        if has_new_status:
            for m in document.medications:
                m.same_as = None
            mark_repeats(document.medications, document.text)


def _features(head: Head, medication: Medication, setting: Setting) -> Features:
    """Notes with no discharge list, say, have taught nothing of one, though they share its word "medications"."""
    is_open = medication.status not in WARNINGS and all(map(head.__contains__, setting.kind))
    return setting.context + setting.said if is_open else [setting.place]


def _choose(odds: np.ndarray, verdicts: np.ndarray) -> np.ndarray:
    """Take the likeliest effect, and then its likeliest judgement, with a leaning to the start's status."""
    leaning = np.where(_STATUS[verdicts, None] == _STATUS, _KEEPING_THE_STATUS, 1)
    return (odds * leaning * EFFECTS[(odds @ EFFECTS.T).argmax(axis=1)]).argmax(axis=1)


def _moved(score: float, old: float, new: float) -> float:
    """The start's score is calibrated, so it is kept, with its odds multiplied as ours were."""
    raised, lowered = score * new * (1 - old), (1 - score) * old * (1 - new)
    return raised / (raised + lowered) if raised else 0.0
