"""Corrections to which words are drugs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from medslot.clinical.records import build_records
from medslot.document import Document, Entity, Medication, Span
from medslot.languages.drugs import lookup
from medslot.models.adapted.context import lists_of, without_spans, words
from medslot.models.adapted.head import Features, Head, name_of, softmax
from medslot.models.adapted.judgements import WARNINGS
from medslot.models.adapted.records import Cover, Record, overlap, records_in, with_records
from medslot.models.rules.model import with_attributes

OWN, NEW = "own", "new"
"""Kinds of candidate: the start's, and the head's phrases. A head that lacks a kind as a feature leaves it alone."""

_LIKELY, _OPEN, _PASSED_OVER, _UNLIKELY = (np.log([1 - p, p]) for p in (0.85, 0.4, 0.15, 0.04))
_NEAR = 24


class Candidate(NamedTuple):
    kind: str
    span: Span
    features: Features
    prior: np.ndarray
    """The log-probabilities that it is no name, and that it is one."""


def candidates_in(head: Head, document: Document) -> Iterator[Candidate]:
    text = document.text
    for m in document.medications if OWN in head else ():
        more = [f"sure {int((m.name.score or 1) ** 2 * 5)}", f"bare {not any(m.attributes())}"]
        yield _candidate(OWN, m.name, text, more, _LIKELY)
    found = list(head.find(text))
    own = Cover((m.name, m.name.text) for m in (document.medications if found else ()))
    for span in found:
        if (names := own.over(span)) != [span.text]:
            others = list(map(name_of, names))
            # The start may well have met these, and judged by their context.
            is_doubtful = is_ordinary(span.text) or any(len(name) > len(span.text) for name in names)
            prior = _UNLIKELY if is_doubtful else _PASSED_OVER if not names and lookup(span.text) else _OPEN
            yield _candidate(NEW, span.span, text, [f"over {others}"], prior)


def correct_names(head: Head, document: Document) -> Document:
    if not (candidates := list(candidates_in(head, document))):
        return document
    logits = head.scores([c.features for c in candidates]) + [c.prior for c in candidates]
    judged = list(zip(candidates, softmax(logits)[:, 1].tolist(), strict=True))
    dropped = {c.span.start for c, p in judged if c.kind == OWN and p < 0.5}
    added = [replace(c.span, score=round(p, 4)) for c, p in judged if c.kind == NEW and p > 0.5]
    if not (dropped or added):
        return document
    records = [record for record in records_in(document) if record.medication.name.start not in dropped]
    return with_records(document, _with_names(document, records, added))


def is_ordinary(name: str) -> bool:
    """Tell a drug's name that has other uses, such as "potassium"."""
    entry = lookup(name)
    return bool(entry and entry.is_ordinary)


def _candidate(kind: str, span: Span, text: str, more: Features, prior: np.ndarray) -> Candidate:
    before = ["|", "|", *words(text[max(span.start - _NEAR, 0) : span.start])]
    rest = text[span.end : span.end + _NEAR]
    after, phrase = [*words(rest), "|", "|"], name_of(span.text)
    beside = [f"last {before[-1]}", f"next {after[0]}", f"number {rest.lstrip()[:1].isdigit()} {after[0]}"]
    features = [f"is {phrase}", f"is {span.text}", f"ends {phrase[-4:]}", f"last {before[-2]} {before[-1]}"]
    features += [*beside, *more, *(f"is {phrase} {feature}" for feature in beside)]
    return Candidate(kind, span, [kind, *(f"{kind} {feature}" for feature in features)], prior)


def _with_names(document: Document, records: Sequence[Record], names: Sequence[Span]) -> list[Record]:
    """A name that overlaps one of the start's takes its place. The rules read what is said of any other."""
    old, new = Cover((record.medication.name, record) for record in records), Cover((name, name) for name in names)
    kept = [record for record in records if not new.over(record.medication.name)]
    fresh = {}
    for name in names:
        if replaced := old.over(name):
            kept.append(Record(replace(replaced[-1].medication, name=name, concept=None), replaced[-1].attributes))
        else:
            fresh[name.start] = Record(Medication(name), [])
    for record in kept:
        record.attributes = [span for span in record.attributes if not new.over(span)]
    if not fresh:
        return kept
    every = sorted((record.name for record in (*kept, *fresh.values())), key=lambda name: name.start)
    read = records_in(build_records(with_attributes(Document(document.id, document.text), every)))
    added = [record for record in read if record.medication.name.start in fresh]
    _hand_over(kept, added, read)
    taken = Cover((span, span) for record in kept for span in record.attributes)
    added = [_unread(record, taken) for record in added]
    _share_warnings(document, [*kept, *added], {record.medication.name.start for record in added})
    return kept + added


def _hand_over(kept: Sequence[Record], added: Sequence[Record], read: Sequence[Record]) -> None:
    """The start may have reached across a name that it did not see. It loses what the rules give only to that name."""
    claims = Cover((span, new.medication.name) for new in added for span in new.attributes)
    by_rules = {record.medication.name.start: record.attributes for record in read}
    for record in kept:
        own = record.medication.name
        record.attributes = [
            span
            for span in record.attributes
            if not any(own.start < name.start < span.start for name in claims.over(span))
            or any(overlap(span, other) for other in by_rules.get(own.start, ()))
        ]


def _share_warnings(document: Document, records: Sequence[Record], fresh: set[int]) -> None:
    """A new name in a list of allergies or refusals is one too, unless it has a direction."""
    medications = sorted((record.medication for record in records), key=lambda medication: medication.name.start)
    undirected = fresh - {record.medication.name.start for record in records if record.attributes}
    text = without_spans(replace(document, entities=[*document.entities, *(record.name for record in records)]))
    for drugs in lists_of(medications, text):
        if warned := next((m for m in drugs if m.status in WARNINGS and m.name.start not in fresh), None):
            for m in (m for m in drugs if m.name.start in undirected):
                m.status, m.when, m.action = warned.status, warned.when, warned.action


def _unread(record: Record, taken: Cover[Entity]) -> Record:
    """Keep the rules' verdict and their free spans. A number before a name is too often no dose to take on trust."""
    m = record.medication
    spans = [s for s in record.attributes if not taken.over(s) and (s.label != "dose" or s.start > m.name.start)]
    return Record(Medication(m.name, status=m.status, when=m.when, action=m.action), spans)
