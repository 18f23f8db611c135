"""A prediction taken apart into each drug's spans, and put together again once they are corrected."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Generic, TypeVar

from medslot.clinical.assembly import Mention, assemble
from medslot.clinical.doses import has_dose
from medslot.document import ATTRIBUTE_LABELS, NAME, Document, Entity, Medication, Span
from medslot.formats.annotations import DATE_LABELS

Item = TypeVar("Item")

_LINKED = frozenset(ATTRIBUTE_LABELS + DATE_LABELS)


@dataclass(slots=True, eq=False)
class Record:
    """One mention. Its `attributes` count, and those of its medication are as the start had them."""

    medication: Medication
    attributes: list[Entity]

    @property
    def name(self) -> Entity:
        name = self.medication.name
        return Entity(NAME, name.start, name.end, name.text, name.score, name.fragments, self.medication.concept)


def records_in(document: Document) -> list[Record]:
    """Take a document with medications and entities. Return its mentions in order."""
    owned: dict[int, list[Entity]] = {}
    for link in document.relations:
        if (span := document.entities[link.tail]).label in _LINKED:
            owned.setdefault(document.entities[link.head].start, []).append(span)
    medications = sorted(document.medications, key=lambda medication: medication.name.start)
    return [Record(medication, owned.get(medication.name.start, [])) for medication in medications]


def overlap(one: Span | Entity, other: Span | Entity) -> bool:
    return one.start < other.end and other.start < one.end


class Cover(Generic[Item]):
    """Finds what overlaps a span, in a time that does not grow with the note. Of two items there, the later stands."""

    def __init__(self, placed: Iterable[tuple[Span | Entity, Item]]) -> None:
        self._items = {place: item for span, item in placed for place in range(span.start, span.end)}

    def over(self, span: Span | Entity) -> list[Item]:
        found = (self._items[place] for place in range(span.start, span.end) if place in self._items)
        return [item for item, _ in groupby(found)]


def with_records(document: Document, records: Sequence[Record]) -> Document:
    """Return the document with these mentions. A regimen is read anew only where its own spans changed."""
    spans = document.entities
    scores = {(spans[link.head].start, spans[link.tail].start): link.score for link in document.relations}
    records = sorted(records, key=lambda record: record.medication.name.start)
    kept = Cover((span, True) for record in records for span in (record.name, *record.attributes))
    removed = [(span.start, span.end) for span in spans if not kept.over(span)]
    result = assemble(document, [_mention(record, scores) for record in records], removed)
    for record, new in zip(records, result.medications, strict=True):
        old = record.medication
        new.concept = old.concept
        if (old.dose, old.route, old.frequency, old.duration) == (new.dose, new.route, new.frequency, new.duration):
            new.steps = old.steps
        elif has_dose(new.steps) and not new.dose:  # A correction must not bring an amount that no one chose.
            new.steps = [] if has_dose(old.steps) else old.steps
    return replace(result, meta=document.meta)


def _mention(record: Record, scores: dict[tuple[int, int], float | None]) -> Mention:
    old = record.medication
    links = [(span, scores.get((old.name.start, span.start))) for span in record.attributes]
    as_needed = bool(old.steps) and all(step.as_needed for step in old.steps)
    # A dose that the start was too unsure of to give stays withheld.
    doses = [span.span for span in record.attributes if span.label == "dose" and span.role != "quantity"]
    is_sure = has_dose(old.steps) or old.dose != doses
    return Mention(record.name, links, old.status, old.when, old.action, old.status_score, as_needed, is_sure)  # type: ignore[arg-type]
