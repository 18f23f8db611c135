"""From spans to medication records."""

from collections.abc import Iterator
from dataclasses import replace

from medslot.clinical.adverse_events import link_adverse_events
from medslot.clinical.linking import link_regimens
from medslot.clinical.passages import Drug, Note, read_note
from medslot.clinical.reasons import link_reasons
from medslot.clinical.regimens import read_medications
from medslot.clinical.status import assign_statuses
from medslot.document import ATTRIBUTE_LABELS, MEDICATION_LABELS, NAME, Document, Entity, Medication, Relation


def build_records(document: Document, *, relink: bool = False) -> Document:
    """Return the document with a medication for each drug of the patient's, and relations that match them.

    A document that has relations keeps its own grouping, unless `relink` is set. Otherwise each attribute goes to the
    drug that it fits, or to none. Entities are never changed, and a document with no drug passes through.
    """
    document = document.with_entities()
    entities = document.entities
    if not any(entity.label == NAME for entity in entities):
        return document
    note = read_note(document.text, [entity for entity in entities if entity.label in MEDICATION_LABELS])
    assign_statuses(note)
    own_links, other_relations = _split_relations(document)
    drugs = [drug for passage in note.passages for drug in passage.drugs if drug.status]
    # A generator may have given a dose to a drug that it misspelt. That dose must not fall to another drug.
    is_grouped = bool(own_links or document.meta.get("unplaced"))
    links = own_links if is_grouped and not relink else link_attributes(note, entities)

    by_head: dict[int, list[Relation]] = {}
    for link in links:
        by_head.setdefault(link.head, []).append(link)
    numbers = _numbers(entities)
    medications, relations = [], []
    for drug, name in sorted(_mentions(drugs), key=lambda mention: mention[1].start):
        own = sorted(by_head.get(numbers[id(name)], ()), key=lambda link: entities[link.tail].start)
        medication = Medication(name.span, status=drug.status, concept=name.concept)
        for link in own:
            getattr(medication, link.label).append(entities[link.tail].span)
        medications.append(medication)
        relations += own
    for medication, steps in zip(medications, read_medications(medications, document.text), strict=True):
        medication.steps = steps
    return replace(document, medications=medications, relations=relations + other_relations)


def link_attributes(note: Note, entities: list[Entity]) -> list[Relation]:
    """Link a note whose statuses are set. The relations index `entities`, the very objects it was read from."""
    link_regimens(note)
    link_reasons(note)
    link_adverse_events(note)
    numbers = _numbers(entities)
    drugs = [drug for passage in note.passages for drug in passage.drugs]
    links = (
        Relation(attribute.label, numbers[id(name)], numbers[id(attribute)])
        for drug, name in _mentions(drugs)
        for attribute in drug.attributes
    )
    return list(dict.fromkeys(links))


def _numbers(entities: list[Entity]) -> dict[int, int]:
    return {id(entity): number for number, entity in enumerate(entities)}


def _mentions(drugs: list[Drug]) -> Iterator[tuple[Drug, Entity]]:
    return ((drug, name) for drug in drugs for name in drug.names)


def _split_relations(document: Document) -> tuple[list[Relation], list[Relation]]:
    """Part the links of a drug and an attribute, turned to point from the drug, from all other relations."""
    links: dict[tuple[int, int], Relation] = {}
    others = []
    for relation in document.relations:
        head, tail = relation.head, relation.tail
        if document.entities[tail].label == NAME:
            head, tail = tail, head
        label = document.entities[tail].label
        if document.entities[head].label == NAME and label in ATTRIBUTE_LABELS:
            links[head, tail] = Relation(label, head, tail, relation.score)
        else:
            others.append(relation)
    return list(links.values()), others
