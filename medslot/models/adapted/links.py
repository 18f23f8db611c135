"""Corrections to which words are a drug's attributes, and to what each number is to it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from medslot.document import ATTRIBUTE_LABELS, ROLES, Document, Entity
from medslot.models.adapted.context import HIDDEN, without_spans, words
from medslot.models.adapted.head import Features, Head, phrase_of, softmax
from medslot.models.adapted.names import NEW, OWN
from medslot.models.adapted.records import Cover, Record, overlap, records_in, with_records
from medslot.models.records.labels import HAS_ROLE

OTHER = "other"
"""A kind of candidate: a span that the start gave to another drug."""
UNLINKED, LINKED, CHOICES = 0, 1, 1 + len(ROLES)
"""A span is not the drug's, or is so in one of the roles. One that has no roles has only the first."""

_DOUBT = {OWN: 0.1, OTHER: 0.05, NEW: 0.2}
_RARE_ROLE, _IMPOSSIBLE = 0.1, 1e-9
_SURE_ENOUGH, _SURE_OF_A_DOSE = 0.6, 0.8
_REACH, _NEAR, _LONGEST_GAP = 80, 20, 5
_PER = re.compile(r"(?i)\s*(?:/|per\b)")
_IN_GAP = re.compile(rf"{HIDDEN}+|[^\W\d_]+|[^\s\w]")


class Pair(NamedTuple):
    """A mention and a span near it. The first feature is the pair's group: its kind, label and side."""

    kind: str
    record: Record
    span: Entity
    features: Features
    choice: int
    """The start's."""

    @property
    def prior(self) -> np.ndarray:
        return _prior(self.kind, self.choice, self.span.label in HAS_ROLE)


def choice_of(span: Entity) -> int:
    return LINKED + ROLES.index(span.role) if span.role else LINKED


def group_of(kind: str, label: str, is_after: bool) -> str:
    return f"{kind} {label} {'after' if is_after else 'before'}"


def pairs_in(head: Head, document: Document, records: Sequence[Record]) -> Iterator[Pair]:
    """Pair each span with its drugs and the nearest on each side, where the head knows the pair's group."""
    names = [record.medication.name for record in records]
    starts, text = [name.start for name in names], ""
    spans: dict[tuple[str, int, int], tuple[Entity, list[int]]] = {}
    for place, record in enumerate(records):
        for span in record.attributes:
            spans.setdefault(_key(span), (span, []))[1].append(place)
    for span in head.find(document.text) if names else ():
        place = bisect_left(starts, span.start)
        is_name = any(overlap(span, name) for name in names[max(place - 1, 0) : place + 1])
        if not (is_name or (span.label == "dose" and _is_cut_short(span, document))):
            spans.setdefault(_key(span), (span, []))
    for span, owners in spans.values():
        following = bisect_left(starts, span.start)
        for place in sorted({*owners, max(following - 1, 0), min(following, len(names) - 1)}):
            kind, is_after = OWN if place in owners else OTHER if owners else NEW, place < following
            start, end = (names[place].end, span.start) if is_after else (span.end, starts[place])
            if (kind == OWN or end - start <= _REACH) and (group := group_of(kind, span.label, is_after)) in head:
                text = text or without_spans(document)
                features = _features(group, records[place], span, text, start, end, len(owners))
                yield Pair(kind, records[place], span, features, choice_of(span) if kind == OWN else UNLINKED)


def correct_links(head: Head, document: Document) -> Document:
    records = records_in(document)
    if not (pairs := list(pairs_in(head, document, records))):
        return document
    odds = softmax(head.scores([pair.features for pair in pairs]) + [pair.prior for pair in pairs])
    judged = zip(odds.max(axis=1).tolist(), odds.argmax(axis=1).tolist(), pairs, strict=True)
    changes = [(p, choice, pair) for p, choice, pair in judged if choice != pair.choice and p > _bar(pair, choice)]
    if not changes:
        return document
    has_roles = any(span.role for span in document.entities)
    added = []
    for p, choice, pair in sorted(changes, key=itemgetter(0)):
        span, record = pair.span, pair.record
        record.attributes = [own for own in record.attributes if _key(own) != _key(span)]
        if choice != UNLINKED:
            role = ROLES[choice - LINKED] if span.label in HAS_ROLE and (has_roles or choice != LINKED) else None
            record.attributes.append(replace(span, role=role, score=span.score or round(p, 4)))
            added += [(span, _key(span))] * (pair.kind == NEW)
    # A phrase takes the place of the start's spans, and of phrases that are less sure.
    cover = Cover(added)
    for record in records:
        kept = (span for span in record.attributes if cover.over(span) in ([], [_key(span)]))
        record.attributes = sorted(kept, key=lambda span: span.start)
    return with_records(document, records)


def every_group() -> list[str]:
    return [group_of(kind, label, side) for kind in _DOUBT for label in ATTRIBUTE_LABELS for side in (False, True)]


def _is_cut_short(dose: Entity, document: Document) -> bool:
    """A phrase learnt from "5 mg" must not be found in "5 mg/kg", nor in "2 mg/5 mL"."""
    return document.text.endswith("/", 0, dose.start) or bool(_PER.match(document.text, dose.end))


def _bar(pair: Pair, choice: int) -> float:
    """A wrong dose is worse than none."""
    return _SURE_OF_A_DOSE if (pair.span.label, choice) == ("dose", LINKED) else _SURE_ENOUGH


def _key(span: Entity) -> tuple[str, int, int]:
    return span.label, span.start, span.end


def _features(group: str, record: Record, span: Entity, text: str, start: int, end: int, owners: int) -> Features:
    gap = [word[:1] if word[0] == HIDDEN else word for word in _IN_GAP.findall(text[start:end][:_REACH].lower())]
    before = ["|", "|", *words(text[max(span.start - _NEAR, 0) : span.start])]
    after = [*words(text[span.end : span.end + _NEAR]), "|"]
    rivals = [own for own in record.attributes if own.label == span.label and own.start != span.start]
    covered = [(own.label, phrase_of(own.text)) for own in record.attributes if own is not span and overlap(own, span)]
    features = [
        f"is {phrase_of(span.text)}",
        f"over {covered}",
        f"gap {' '.join(gap) if len(gap) <= _LONGEST_GAP else '...'}",
        f"far {len(gap).bit_length()} {'.' in gap}",
        f"last {before[-1]}",
        f"last {before[-2]} {before[-1]}",
        f"next {after[0]}",
        f"beside {bool(rivals)} {min(owners, 2)} {bool(covered)}",
        f"as {span.role} {record.medication.action} {int((span.score or 1) ** 2 * 4)}",
    ]
    return [group, *(f"{group} {feature}" for feature in features)]


@cache
def _prior(kind: str, choice: int, has_roles: bool) -> np.ndarray:
    odds = np.array([1, 1, *[_RARE_ROLE if has_roles else _IMPOSSIBLE] * (len(ROLES) - 1)])
    odds[choice] = 0
    odds *= _DOUBT[kind] / odds.sum()
    odds[choice] = 1 - _DOUBT[kind]
    return np.log(odds)
