"""Collect a corpus's annotations into a Document, in text order and each once."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from medslot.document import ATTRIBUTE_LABELS, NAME, Concept, Document, Entity, Medication, Relation

DATE_LABELS = ("start_date", "end_date")
AS_NEEDED = "as_needed_by_heading"
"""A key of `meta`: where the names start whose heading makes them as needed."""
STEPS_UNKNOWN = "steps_unknown"
"""A key of `meta`: true where a gold note's regimens were not labelled, so that they are not scored."""

Link = tuple[str, Entity, Entity]
"""A relation's label, head and tail."""


def entity_at(text: str, label: str, pieces: Sequence[tuple[int, int]], concept: Concept | None = None) -> Entity:
    """Return the entity on these pieces of the text. Pieces with only white space between them become one."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(pieces):
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    start, end = joined[0][0], joined[-1][1]
    return Entity(label, start, end, text[start:end], None, tuple(joined) if len(joined) > 1 else (), concept)


def annotated(key: str, text: str, entities: Iterable[Entity], links: Iterable[Link] = ()) -> Document:
    """Return the document with these entities, and the links between them as relations."""
    ordered = sorted(dict.fromkeys(entities), key=lambda entity: (entity.start, entity.end, entity.label))
    numbers = {entity: index for index, entity in enumerate(ordered)}
    found = sorted({(numbers[head], numbers[tail], label) for label, head, tail in links})
    return Document(key, text, ordered, [Relation(label, head, tail) for head, tail, label in found])


def recorded(key: str, text: str, mentions: Sequence[tuple[Medication, Sequence[Entity]]]) -> Document:
    """Return the document of these records, which get their attributes."""
    entities: list[Entity] = []
    links: list[Link] = []
    for medication, attributes in mentions:
        name = entity_at(text, NAME, [(medication.name.start, medication.name.end)])
        entities += [name, *attributes]
        links += [(attribute.label, name, attribute) for attribute in attributes]
        for attribute in attributes:
            attach(medication, attribute)
    document = annotated(key, text, entities, links)
    document.medications = [medication for medication, _ in mentions]
    return document


def medications_of(document: Document, fields: Mapping[Entity, Mapping[str, Any]]) -> list[Medication]:
    """Return a record for each name, with its `fields`, and the attributes that the relations give it and no others."""
    records = {
        index: Medication(entity.span, concept=entity.concept, **fields.get(entity, {}))
        for index, entity in enumerate(document.entities)
        if entity.label == NAME
    }
    for relation in document.relations:
        if relation.head in records:
            attach(records[relation.head], document.entities[relation.tail])
    return list(records.values())


def attach(medication: Medication, attribute: Entity) -> None:
    """Add a linked span to a record's lists. A date or a quantity dispensed belongs in none of them."""
    if attribute.label in ATTRIBUTE_LABELS and attribute.role != "quantity":
        getattr(medication, attribute.label).append(attribute.span)


def name_first(link: Link) -> Link:
    """Whichever way an arrow between a drug and its attribute was drawn, the drug is the head."""
    _, head, tail = link
    if tail.label == NAME:
        head, tail = tail, head
    return (tail.label, head, tail) if head.label == NAME and tail.label in ATTRIBUTE_LABELS + DATE_LABELS else link


def labels_in(documents: Iterable[Document]) -> set[str]:
    """Return every label that the documents use, in entities, medications or slots."""
    labels: set[str] = set()
    for document in documents:
        labels.update(entity.label for entity in document.with_entities().entities)
        labels.update(slot.label for slot in document.slots)
    return labels
