"""Count one document's predictions against its gold, for each kind of score and each label."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from medslot.document import ATTRIBUTE_LABELS, NAME, Document, Entity, Span
from medslot.evaluation.counts import Counts
from medslot.preprocessing.alignment import with_spans
from medslot.preprocessing.sentences import split_sentences

Item = tuple[str, object]
"""A label, and what must be equal for two items of that label to be the same."""
Place = tuple[int, int]
Tally = dict[tuple[str, str], Counts]
"""Counts by kind of score and label."""


def count_document(gold: Document, predicted: Document, labels: Collection[str] | None = None) -> Tally:
    """Count slots, spans, overlaps, records, relations, concepts and statuses, of the given labels or of all."""
    gold, predicted = gold.with_entities(), placed_on(gold, predicted)
    by_kind = {kind: _compare(*sides) for kind, sides in scored_items(gold, predicted, labels).items()}
    by_kind["overlap"] = _overlaps(gold, predicted, by_kind["span"].keys())
    statuses = list(status_pairs(gold, predicted))
    by_kind["status"] = _compare(
        ((right, index) for index, (right, _) in enumerate(statuses)),
        ((given, index) for index, (_, given) in enumerate(statuses)),
    )
    return {(kind, label): counts for kind, rows in by_kind.items() for label, counts in rows.items()}


def scored_items(
    gold: Document, predicted: Document, labels: Collection[str] | None = None
) -> dict[str, tuple[set[Item], set[Item]]]:
    """Return the gold and the predicted items for each kind of score that compares sets."""
    gold, predicted = gold.with_entities(), placed_on(gold, predicted)

    def wanted(items: Iterable[Item]) -> set[Item]:
        return {item for item in items if labels is None or item[0] in labels}

    right, given = _slots(gold, predicted)
    return {
        "slot": (wanted(right), wanted(given)),
        "span": (wanted(_spans(gold)), wanted(_spans(predicted))),
        "record": (wanted(_records(gold)), wanted(_records(predicted))),
        "concept": (wanted(_concepts(gold)), wanted(_concepts(predicted))),
        "relation": (set(_relations(gold, labels)), set(_relations(predicted, labels))),
    }


def placed_on(gold: Document, predicted: Document) -> Document:
    """Give a prediction the gold's text and, if it has only slots, their offsets, so that all are scored alike."""
    return with_spans(replace(predicted, text=predicted.text or gold.text))[0]


def status_pairs(gold: Document, predicted: Document) -> Iterator[tuple[str, str]]:
    """Yield (gold, predicted) status for each name that was found exactly and whose gold has a status."""
    given = {_place(medication.name): medication.status for medication in predicted.medications}
    for medication in gold.medications:
        if medication.status and _place(medication.name) in given:
            yield medication.status, given[_place(medication.name)] or "none"


def _compare(gold: Iterable[Item], predicted: Iterable[Item]) -> dict[str, Counts]:
    sides: dict[str, tuple[set[object], set[object]]] = defaultdict(lambda: (set(), set()))
    for side, items in enumerate((gold, predicted)):
        for label, identity in items:
            sides[label][side].add(identity)
    return {label: Counts.of_sets(*pair) for label, pair in sides.items()}


def _place(span: Span | Entity) -> Place:
    return span.start, span.end


def fold(value: str) -> str:
    """Return a value as it is compared: without case or white space."""
    return "".join(value.casefold().split())


def _values(document: Document) -> set[tuple[str, str]]:
    """A generator answers with its raw slots, placed or not; a tagger with its entities."""
    if document.slots:
        return {(slot.label, fold(slot.value)) for slot in document.slots}
    return {(entity.label, fold(entity.text)) for entity in document.entities}


def _slots(gold: Document, predicted: Document) -> tuple[Iterable[Item], Iterable[Item]]:
    """Return a set of values per sentence, or for the whole document if the gold is given as slots."""
    if gold.slots:
        return _values(gold), _values(predicted)
    starts = [start for start, _ in split_sentences(gold.text)]
    expected, placed = _sentences_by_value(gold, starts), _sentences_by_value(predicted, starts)
    # A generated value that was never placed counts once, in the first sentence whose gold has it, if any does.
    given = {value: placed.get(value) or {min(expected.get(value, {0}))} for value in _values(predicted)}
    return (
        [(label, (value, number)) for (label, value), numbers in expected.items() for number in numbers],
        [(label, (value, number)) for (label, value), numbers in given.items() for number in numbers],
    )


def _sentences_by_value(document: Document, starts: list[int]) -> dict[tuple[str, str], set[int]]:
    numbers = defaultdict(set)
    for entity in document.entities:
        numbers[entity.label, fold(entity.text)].add(bisect_right(starts, entity.start))
    return numbers


def _spans(document: Document) -> list[tuple[str, Place]]:
    return [(entity.label, _place(entity)) for entity in document.entities]


def _overlaps(gold: Document, predicted: Document, labels: Iterable[str]) -> dict[str, Counts]:
    """Pair spans one to one, so that a long prediction earns nothing by covering several gold spans."""
    counts = {}
    for label in labels:
        right, given = ({place for name, place in _spans(side) if name == label} for side in (gold, predicted))
        inexact = _count_overlapping(sorted(right - given), sorted(given - right))
        counts[label] = Counts(len(right & given) + inexact, len(given), len(right))
    return counts


def _count_overlapping(left: list[Place], right: list[Place]) -> int:
    pairs = 0
    while left and right:
        if left[-1][0] >= right[-1][1]:
            left.pop()
        elif right[-1][0] >= left[-1][1]:
            right.pop()
        else:
            pairs += 1
            del left[-1], right[-1]
    return pairs


def _records(document: Document) -> Iterator[Item]:
    if document.medications:
        for medication in document.medications:
            name = _place(medication.name)
            yield NAME, name
            yield from ((label, (name, _place(span))) for label, span in medication.attributes())
        return
    yield from (item for item in _spans(document) if item[0] == NAME)
    for relation in document.relations:
        head, tail = document.entities[relation.head], document.entities[relation.tail]
        if head.label == NAME and tail.label in ATTRIBUTE_LABELS:
            yield tail.label, (_place(head), _place(tail))


def _relations(document: Document, labels: Collection[str] | None) -> Iterator[Item]:
    spans = _spans(document)
    for relation in document.relations:
        head, tail = spans[relation.head], spans[relation.tail]
        if labels is None or (head[0] in labels and tail[0] in labels):
            yield relation.label, (head, tail)


def _concepts(document: Document) -> Iterator[Item]:
    yield from ((e.label, (_place(e), e.concept.code)) for e in document.entities if e.concept and e.concept.code)
    yield from ((NAME, (_place(m.name), m.concept.code)) for m in document.medications if m.concept and m.concept.code)
