"""The ways in which one drug's mentions may be judged together, and what `reconcile` would make of each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from medslot.clinical.reconciliation import Entry, reconcile
from medslot.document import Concept, Document, Medication
from medslot.formats.orders import Order
from medslot.models.adapted.judgements import ALL, Judgement, softened
from medslot.semisup.adaptation.drafts import Draft, Guess
from medslot.semisup.adaptation.rows import Match, fits, match

Side = str | None
"""`before`, `after`, or None for rows that name no list."""

_WAYS = 32
_MOST_MENTIONS = 40
_ALL_ALIKE = 0.6


def _kind(status: str | None, when: str | None, action: str | None) -> Judgement:
    if when == "past" or status in ("allergy", "possible") or (status, when) == ("not_taken", "current"):
        return None, None, None
    if status != "active":
        return "not_taken" if status == "not_taken" else "stopped", when, None
    return status, when, None if when == "current" else "increase" if action == "decrease" else action


_KINDS = list(dict.fromkeys(_kind(*judgement) for judgement in ALL))
_KIND = np.array([_KINDS.index(_kind(*judgement)) for judgement in ALL])
"""(120,): judgements with the same number are the same to `reconcile`, whatever the drug's other mentions."""


class Outcome(NamedTuple):
    """What a judging of a drug's mentions puts on one list, beside what the table has there."""

    side: Side
    state: Literal["on", "off", "passing"]
    """Rows that name no list may or may not cover what is `passing`: stopped, or given only in the encounter."""
    has_row: bool
    fits: bool | None


@dataclass(slots=True)
class Case:
    """One drug of one note. W is the number of ways to judge its M mentions."""

    drug: Match
    guesses: list[Guess]
    kinds: np.ndarray
    """(W, M), the likeliest way first."""
    weights: np.ndarray
    """(W,), summing to 1."""
    outcomes: list[tuple[Outcome, ...]]
    """Of each way."""

    def teach(self, likelihoods: np.ndarray) -> int:
        """Set each mention's evidence, given the rows' likelihood (W,). Return how many change their likeliest kind."""
        changed = 0
        for guess, kinds in zip(self.guesses, self.kinds.T, strict=True):
            before, after = (np.bincount(kinds, self.weights * by, len(_KINDS)) for by in (1, likelihoods))
            guess.evidence = np.where(before > 0, after / before.clip(1e-30), 1)[_KIND]
            changed += int(after.argmax() != before.argmax())
        return changed


def cases_in(draft: Draft, rows: Sequence[Order], sides: Sequence[Side]) -> Iterator[Case]:
    """Yield the drugs of a note on which the table has a say."""
    by_start = {guess.name.start: guess for guess in draft.guesses}
    drugs = match(draft.records(), rows)
    unmatched = {ingredient for drug in drugs if not drug.entry for ingredient in drug.key}
    for drug in drugs:
        # One side may name the parts of what the other has as a combination.
        is_unclear = not (drug.rows or unmatched.isdisjoint(drug.key))
        if drug.entry and not is_unclear and len(drug.entry.mentions) <= _MOST_MENTIONS:
            yield _case(drug, drug.entry, [by_start[m.name.start] for m in drug.entry.mentions], sides)


def outcome(entry: Entry, side: Side, rows: Sequence[Order]) -> Outcome:
    own = [row for row in rows if row.side == side]
    regimens = [regimen for name in ([side] if side else ["after", "before"]) if (regimen := getattr(entry, name))]
    is_passing = not side and not entry.after and (entry.before or entry.change in ("given", "held"))
    verdicts = [{fits(row, regimen.steps) for row in own} - {None} for regimen in regimens]
    fit = max((all(found) for found in verdicts if found), default=None)
    return Outcome(side, "passing" if is_passing else "on" if regimens else "off", bool(own), fit)


def _case(drug: Match, entry: Entry, guesses: list[Guess], sides: Sequence[Side]) -> Case:
    concept = entry.concept or Concept(name=entry.name)
    mentions = [
        replace(m, concept=concept, status_score=None, same_as=None if m.same_as is None else 0) for m in entry.mentions
    ]
    # What the rest of the note decides, as by a full discharge list, says nothing of this drug's own mentions.
    if bool(_entry(mentions).after) != bool(entry.after):
        sides = [side for side in sides if side == "before"]
    priors = softened([guess.medication for guess in guesses])
    ways = _ways(np.array([np.bincount(_KIND, prior) for prior in priors]))
    judged = [
        {kind: _judged(mention, prior, kind) for kind in {way[place] for way in ways}}
        for place, (mention, prior) in enumerate(zip(mentions, priors, strict=True))
    ]
    entries = (_entry([options[kind] for options, kind in zip(judged, way, strict=True)]) for way in ways)
    outcomes = [tuple(outcome(found, side, drug.rows) for side in sides) for found in entries]
    weights = np.array(list(ways.values()))
    return Case(drug, guesses, np.array(list(ways)), weights / weights.sum(), outcomes)


def _ways(odds: np.ndarray) -> dict[tuple[int, ...], float]:
    """Take (mentions, kinds). Return the likeliest joint choices with their weights, and those with all alike."""
    relative = odds / odds.max(axis=1, keepdims=True)
    beam: list[tuple[float, tuple[int, ...]]] = [(1.0, ())]
    for row in relative.tolist():
        longer = ((weight * p, (*way, kind)) for weight, way in beam for kind, p in enumerate(row) if p)
        beam = sorted(longer, reverse=True)[:_WAYS]
    ways = {way: weight for weight, way in beam}
    # A reader that misjudges one mention of a drug tends to misjudge the others in the same way.
    for kind, least in enumerate(relative.min(axis=0).tolist()):
        way = (kind,) * len(odds)
        if least:
            ways[way] = max(ways.get(way, 0), _ALL_ALIKE * least)
    return ways


def _judged(mention: Medication, prior: np.ndarray, kind: int) -> Medication:
    status, when, action = ALL[np.where(kind == _KIND, prior, -1).argmax()]
    return replace(mention, status=status, when=when, action=action)  # type: ignore[arg-type]


def _entry(mentions: list[Medication]) -> Entry:
    return reconcile(Document("", medications=mentions), classes=True)[0]
