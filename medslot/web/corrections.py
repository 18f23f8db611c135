"""A note's mentions as the page edits them, and the document that they make."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from medslot.clinical.assembly import Mention, assemble
from medslot.clinical.concepts import ConceptLinker
from medslot.clinical.regimens import read_medication
from medslot.document import NAME, Action, Document, Entity, Role, Span, Status, When
from medslot.errors import FormatError
from medslot.formats.annotations import AS_NEEDED, DATE_LABELS
from medslot.web.server import Body

Label = Literal["dose", "route", "frequency", "duration", "reason", "adverse_event", "start_date", "end_date"]

_CERTAIN = 1.0
"""The score of what a person has seen. A mention that has one is not judged again by any later step."""


class Attribute(Body):
    label: Label
    start: int
    end: int
    role: Role | None = None


class Card(Body):
    """A mention as the page shows it and sends it back. `start` and `end` are the name's."""

    start: int
    end: int
    status: Status
    when: When
    action: Action | None = None
    as_needed: bool = False
    """Whether something outside its own words, such as a heading, makes it as needed."""
    attributes: list[Attribute]


def mentions_of(document: Document) -> list[Card]:
    """Return a document's medications, each with its spans and those that only a relation gives it."""
    document = document.with_entities()
    linked: dict[int, list[tuple[str, Entity | Span]]] = {}
    for relation in document.relations:
        head, tail = document.entities[relation.head], document.entities[relation.tail]
        if head.label == NAME and (tail.label in DATE_LABELS or tail.role == "quantity"):
            linked.setdefault(head.start, []).append((tail.label, tail))
    taken = sorted((entity.start, entity.end) for entity in document.entities)
    mentions = []
    for m in document.medications:
        spans = {(s.start, s.end, label): s.role for label, s in [*m.attributes(), *linked.get(m.name.start, ())]}
        attributes = [
            Attribute.model_validate({"label": label, "start": start, "end": end, "role": spans[start, end, label]})
            for start, end, label in sorted(spans)
        ]
        is_implied = m.name.start in document.meta.get(AS_NEEDED, ()) or (
            any(step.as_needed for step in m.steps)
            and not any(step.as_needed for step in read_medication(m, document.text, taken))
        )
        mentions.append(
            Card(
                start=m.name.start,
                end=m.name.end,
                status=m.status or "active",
                when=m.when or "current",
                action=m.action,
                as_needed=is_implied,
                attributes=attributes,
            )
        )
    return mentions


def corrected(note: Document, mentions: Sequence[Card], predicted: Sequence[Card] = ()) -> Document:
    """Return the note with these mentions as its entities, relations and medications, and its steps read again."""
    text, mentions = note.text, sorted(mentions, key=_place)
    if len(set(map(_place, mentions))) < len(mentions):
        raise FormatError("Two drugs have the same words. Remove one.")
    entities: dict[tuple[str, int, int], Entity] = {}

    def entity(label: str, start: int, end: int, role: Role | None = None) -> Entity:
        if not (0 <= start < end <= len(text) and text[start:end].strip()):
            raise FormatError(f"The span {start}-{end} is empty or outside the note. Select some words.")
        return entities.setdefault((label, start, end), Entity(label, start, end, text[start:end], role=role))

    def judged(m: Card) -> Mention:
        own = dict.fromkeys(entity(a.label, a.start, a.end, a.role) for a in sorted(m.attributes, key=_place))
        links = [(attribute, _CERTAIN) for attribute in own]
        name = entity(NAME, *_place(m))
        return Mention(name, links, m.status, m.when, m.action, _CERTAIN, m.as_needed, True)

    document = ConceptLinker().link_document(assemble(note, list(map(judged, mentions))))
    _pass_over_removed(document, mentions, predicted)
    meta = {key: value for key, value in note.meta.items() if key not in (AS_NEEDED, "unplaced")}
    if implied := [mention.start for mention in mentions if mention.as_needed]:
        meta[AS_NEEDED] = implied
    return replace(document, meta=meta, patient=note.patient, date=note.date)


def _pass_over_removed(document: Document, mentions: Sequence[Card], predicted: Sequence[Card]) -> None:
    """A direction is also read from the words beside its spans, which would bring back a dose that was removed."""
    kept = [(entity.start, entity.end) for entity in document.entities]
    marked = (_place(attribute) for mention in predicted for attribute in mention.attributes)
    if removed := [(start, end) for start, end in marked if not any(a < end and start < b for a, b in kept)]:
        taken = sorted(kept + removed)
        for medication, mention in zip(document.medications, mentions, strict=True):
            medication.steps = read_medication(medication, document.text, taken, mention.as_needed)


def _place(span: Card | Attribute) -> tuple[int, int]:
    return span.start, span.end
