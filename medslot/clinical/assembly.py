"""A model's mentions as a document: entities, relations, and medications with their numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from medslot.clinical.regimens import read_medication
from medslot.clinical.repeats import mark_repeats, mixture_volumes
from medslot.clinical.stated_dates import date_order, stated_date
from medslot.document import ATTRIBUTE_LABELS, Action, Document, Entity, Medication, Relation, Status, When
from medslot.formats.annotations import DATE_LABELS


@dataclass(slots=True)
class Mention:
    """All that a model has judged of one drug in a note."""

    name: Entity
    attributes: list[tuple[Entity, float]]
    """Each with the probability of its link."""
    status: Status
    when: When
    action: Action | None
    status_score: float
    as_needed: bool
    is_dose_sure: bool
    odds: np.ndarray | None = None
    """(120,): the probability of each status, time and action together, if a network judged it."""


def assemble(document: Document, mentions: list[Mention], unread: Sequence[tuple[int, int]] = ()) -> Document:
    """Return a new document. Attributes that belong to no drug are not in it, and no regimen takes in `unread`."""
    text = document.text
    found = {(e.start, e.end, e.label): e for m in mentions for e in (m.name, *(own for own, _ in m.attributes))}
    numbers = {key: number for number, key in enumerate(sorted(found))}
    taken = sorted([*(key[:2] for key in numbers), *unread])
    order = date_order(text) if any(label in DATE_LABELS for _, _, label in numbers) else None
    relations = [
        Relation(own.label, numbers[m.name.start, m.name.end, m.name.label], numbers[own.start, own.end, own.label], p)
        for m in mentions
        for own, p in m.attributes
    ]
    medications = [_medication(mention, text, taken, order) for mention in mentions]
    mark_repeats(medications, text)
    as_needed = {mention.name.start for mention in mentions if mention.as_needed}
    for medication, shared in mixture_volumes(medications):
        own = [span for span in medication.dose if span not in shared]
        medication.steps = read_medication(
            replace(medication, dose=own), text, taken, medication.name.start in as_needed
        )
    return Document(document.id, text, [found[key] for key in numbers], relations, [], medications)


def _medication(mention: Mention, text: str, taken: list[tuple[int, int]], order: str | None) -> Medication:
    medication = Medication(
        mention.name.span,
        status=mention.status,
        when=mention.when,
        action=mention.action,
        status_score=mention.status_score,
    )
    for entity, _ in mention.attributes:
        if entity.label in ATTRIBUTE_LABELS:
            getattr(medication, entity.label).append(entity.span)
        elif getattr(medication, entity.label) is None:
            setattr(medication, entity.label, stated_date(entity.text, order))
    if mention.attributes:
        read = medication if mention.is_dose_sure else replace(medication, dose=[])
        medication.steps = read_medication(read, text, taken, mention.as_needed)
        # A quantity dispensed tells the reader of directions what to pass over, but is no dose.
        medication.dose = [span for span in medication.dose if span.role != "quantity"]
    return medication
