"""From spans to medication records."""

from collections import defaultdict
from dataclasses import replace

from medslot.clinical.baseline.context import judge
from medslot.clinical.baseline.items import read_sentences
from medslot.clinical.baseline.nearest import link
from medslot.clinical.regimens import read_medications
from medslot.clinical.repeats import mark_repeats
from medslot.document import ATTRIBUTE_LABELS, NAME, Document, Medication, Relation


def build_records(document: Document, *, relink: bool = False) -> Document:
    """Return the document with a medication for each drug of the patient's, and relations that match them.

    A document that has relations keeps its own grouping, unless `relink` is set. Entities are never changed. A
    document with no drug passes through, and so does one whose model has judged its medications.
    """
    if not relink and any(medication.status_score is not None for medication in document.medications):
        return document
    document = document.with_entities()
    text, entities = document.text, document.entities
    if not any(entity.label == NAME for entity in entities):
        return document
    sentences = read_sentences(text, entities)
    own_links, other_relations = _split_relations(document)
    # A generator may have given a dose to a drug that it misspelt. That dose must not fall to another drug.
    is_grouped = bool(own_links or document.meta.get("unplaced"))
    by_head = defaultdict(list)
    for relation in own_links if is_grouped and not relink else link(text, sentences):
        by_head[relation.head].append(relation)

    medications, relations = [], []
    for head, verdict in judge(text, sentences).items():
        medication = Medication(entities[head].span, concept=entities[head].concept, **verdict)
        for relation in sorted(by_head[head], key=lambda relation: entities[relation.tail].start):
            getattr(medication, relation.label).append(entities[relation.tail].span)
            relations.append(relation)
        medications.append(medication)
    for medication, steps in zip(medications, read_medications(medications, text), strict=True):
        medication.steps = steps
    mark_repeats(medications, text)
    return replace(document, medications=medications, relations=relations + other_relations)


def with_judgements(document: Document) -> Document:
    """Records that an older model or an annotator made get from the rules the judgements that they lack."""
    if all(medication.when for medication in document.medications):
        return document
    judged = {medication.name.start: medication for medication in build_records(document).medications}
    medications = [
        replace(m, status=m.status or rule.status, when=rule.when, action=m.action or rule.action)
        if not m.when and (rule := judged.get(m.name.start))
        else m
        for m in document.medications
    ]
    return replace(document, medications=medications)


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
