"""Scores of whole drug mentions: what is said of each, once their names are paired by overlap."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import isclose
from operator import attrgetter
from typing import TypeVar

from medslot.document import ATTRIBUTE_LABELS, Document, Medication, Span, Step
from medslot.evaluation.counts import Counts, total
from medslot.formats.annotations import STEPS_UNKNOWN

NEVER_TAKEN = ("allergy", "not_taken")
_TOLERANCE = 0.02
_MILLILITRES = {"teaspoon": 5, "tablespoon": 15, "L": 1000}

_Item = TypeVar("_Item")


class _Note:
    def __init__(self, gold: Document, predicted: Document) -> None:
        self.gold, self.predicted = gold.medications, predicted.medications
        self.pairs = list(_paired(self.gold, self.predicted, attrgetter("name")))
        self.has_steps = not gold.meta.get(STEPS_UNKNOWN)


def score_mentions(pairs: Iterable[tuple[Document, Document]]) -> tuple[dict[str, Counts], dict[str, float]]:
    """Return the counts behind each F1, and the other figures, for as much as the gold labels."""
    notes = [_Note(*pair) for pair in pairs]
    if not any(note.gold for note in notes):
        return {}, {}
    names = total(Counts(len(note.pairs), len(note.predicted), len(note.gold)) for note in notes)
    rows = {"name": names, "record": names + total(map(_attributes, notes))}
    figures: dict[str, float] = {}
    if with_status := _labelled(notes, "status"):
        rows["not_active"] = _judged(
            with_status, lambda mention: None if mention.status == "active" else mention.status
        )
        figures["status"] = _accuracy(with_status, "status")
        found = (pair for note in with_status for pair in note.pairs)
        figures["shown_active"] = sum(
            right.status in NEVER_TAKEN and given.status == "active" for right, given in found
        )
    # A mention with a time and no action has none. With no time, its action is unknown.
    if with_time := _labelled(notes, "when"):
        rows["action"] = _judged(with_time, attrgetter("action"))
        figures["when"] = _accuracy(with_time, "when")
    if any(with_amounts(mention.steps) for note in notes if note.has_steps for mention in note.gold):
        figures |= _regimens([note for note in notes if note.has_steps])
    return {f"mention/{key}": row for key, row in rows.items()}, {f"mention/{key}": figures[key] for key in figures}


def _paired(
    gold: Iterable[_Item], predicted: Iterable[_Item], span_of: Callable[[_Item], Span]
) -> Iterator[tuple[_Item, _Item]]:
    """Pair those that share a character, one to one, in text order."""
    free = deque(sorted(predicted, key=lambda item: span_of(item).start))
    for item in sorted(gold, key=lambda item: span_of(item).start):
        while free and span_of(free[0]).end <= span_of(item).start:
            free.popleft()
        if free and span_of(free[0]).start < span_of(item).end:
            yield item, free.popleft()


def _attributes(note: _Note) -> Counts:
    sides = (
        (getattr(right, label), getattr(given, label)) for right, given in note.pairs for label in ATTRIBUTE_LABELS
    )
    correct = sum(1 for spans in sides for _ in _paired(*spans, lambda span: span))
    predicted, gold = (sum(1 for m in side for _ in m.attributes()) for side in (note.predicted, note.gold))
    return Counts(correct, predicted, gold)


def _labelled(notes: Sequence[_Note], field: str) -> list[_Note]:
    """Return the notes whose every mention has this field, unless there is no such mention at all."""
    complete = [note for note in notes if all(getattr(mention, field) for mention in note.gold)]
    return complete if any(note.gold for note in complete) else []


def _judged(notes: Sequence[_Note], value_of: Callable[[Medication], str | None]) -> Counts:
    """A name that is missed or invented counts against the value that it has."""
    return total(
        Counts(
            sum(value_of(right) is not None and value_of(right) == value_of(given) for right, given in note.pairs),
            *(sum(value_of(mention) is not None for mention in side) for side in (note.predicted, note.gold)),
        )
        for note in notes
    )


def _accuracy(notes: Sequence[_Note], field: str) -> float:
    same = [getattr(right, field) == getattr(given, field) for note in notes for right, given in note.pairs]
    return sum(same) / max(len(same), 1)


def _regimens(notes: Sequence[_Note]) -> dict[str, float]:
    counts: Counter[str] = Counter()
    for note in notes:
        counts["labelled"] += sum(bool(with_amounts(mention.steps)) for mention in note.gold)
        counts["stated"] += sum(bool(with_amounts(mention.steps)) for mention in note.predicted)
        for labelled, stated in ([with_amounts(m.steps) for m in pair] for pair in note.pairs):
            counts["right"] += bool(labelled) and same_regimen(labelled, stated)
            counts["wrong"] += not all(any(_same_dose(right, given) for right in labelled) for given in stated)
    return {
        "regimen_right": counts["right"] / counts["labelled"],
        "wrong_dose": counts["wrong"] / max(counts["stated"], 1),
    }


def with_amounts(steps: Iterable[Step]) -> list[Step]:
    return [step for step in steps if step.dose_low is not None]


def same_regimen(labelled: list[Step], stated: list[Step]) -> bool:
    """Every labelled amount is there, with its times a day where those are labelled, and no other amount."""
    fits = [[_same_dose(right, given) and _same_times(right, given) for given in stated] for right in labelled]
    return all(map(any, fits)) and all(any(row[index] for row in fits) for index in range(len(stated)))


def _same_times(right: Step, given: Step) -> bool:
    return right.per_day_high is None or _close(right.per_day_high, given.per_day_high)


def _same_dose(right: Step, given: Step) -> bool:
    (*bounds, unit), (*given_bounds, given_unit) = _amount(right), _amount(given)
    return unit == given_unit and all(map(_close, bounds, given_bounds))


def _amount(step: Step) -> tuple[float, float, str | None]:
    factor = _MILLILITRES.get(step.dose_unit or "", 1)
    return (step.dose_low or 0) * factor, (step.dose_high or 0) * factor, "mL" if factor > 1 else step.dose_unit


def _close(right: float, given: float | None) -> bool:
    return given is not None and isclose(right, given, abs_tol=_TOLERANCE * right)
