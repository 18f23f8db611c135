"""Learn the corrections to names, and to links and roles."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from medslot.document import ATTRIBUTE_LABELS, NAME, Document, Entity
from medslot.languages.drugs import lookup
from medslot.models.adapted.head import Features, Head, name_of, phrase_of
from medslot.models.adapted.links import CHOICES, LINKED, UNLINKED, Pair, choice_of, every_group, pairs_in
from medslot.models.adapted.names import NEW, OWN, Candidate, candidates_in, is_ordinary
from medslot.models.adapted.records import overlap, records_in
from medslot.semisup.adaptation.drafts import Draft
from medslot.semisup.adaptation.fitting import fit_head

_NAME_PENALTY, _LINK_PENALTY = 1.0, 1.0
_UNCONFIRMED = 0.3
"""How likely a table is to leave one of the start's mistakes as it was."""


class _Example(NamedTuple):
    draft: Draft
    features: Features
    prior: np.ndarray
    truth: np.ndarray
    """Which choices are right."""
    phrase: str | None
    """If the start did not have the span."""
    anchors: Sequence[Features] = ()

    @property
    def is_correction(self) -> bool:
        return not self.truth[self.prior.argmax()]


def learn_names(drafts: Sequence[Draft], epochs: int) -> Head | None:
    """Only labels teach that one of the start's names is no drug."""
    missed = (_missed([guess.name for guess in draft.guesses], draft.predicted) for draft in drafts)
    probe = _probe([OWN], missed)
    examples = [
        _Example(
            draft,
            found.features,
            found.prior,
            np.array([not is_name, is_name]),
            name_of(found.span.text) if found.kind == NEW else None,
            _name_anchors(found),
        )
        for draft in drafts
        for found in candidates_in(probe, draft.predicted)
        if (is_name := _is_name(draft, found)) is not None
    ]
    return _fitted(examples, probe, _NAME_PENALTY, epochs)


def learn_links(drafts: Sequence[Draft], documents: Sequence[Document], epochs: int) -> Head | None:
    """`documents` are the start's, with their names corrected. Labels teach nothing of a kind that they never link."""
    spans = [[s for guess in d.guesses for s in guess.attributes if s.label in ATTRIBUTE_LABELS] for d in drafts]
    labelled = {s.label for draft, own in zip(drafts, spans, strict=True) if draft.source == "labels" for s in own}
    probe = _probe(every_group(), map(_missed, spans, documents))
    examples = [
        _Example(
            draft,
            pair.features,
            pair.prior,
            np.isin(range(CHOICES), right),
            phrase_of(pair.span.text) if pair.kind == NEW else None,
            _dose_anchors(pair),
        )
        for draft, document in zip(drafts, documents, strict=True)
        for pair in pairs_in(probe, document, records_in(document))
        if (draft.source != "labels" or pair.span.label in labelled) and (right := _right_choices(draft, pair))
    ]
    return _fitted(examples, probe, _LINK_PENALTY, epochs)


def label_shares(drafts: Sequence[Draft], most: float = 4) -> list[float]:
    """Corrections weigh more than other notes, whose labels repeat the mistakes that they mend."""
    labelled = {id(draft) for draft in drafts if draft.source == "labels"}
    ratio = (len(set(map(id, drafts))) - len(labelled)) / max(len(labelled), 1)
    return [min(max(ratio, 1), most) if draft.source == "labels" else 1 for draft in drafts]


def _missed(spans: Iterable[Entity], document: Document) -> list[Entity]:
    """A span that belongs to no drug counts as missed."""
    linked = {link.tail for link in document.relations}
    found = {(e.label, e.start, e.end) for place, e in enumerate(document.entities) if place in linked}
    found.update((NAME, m.name.start, m.name.end) for m in document.medications)
    return [span for span in spans if (span.label, span.start, span.end) not in found]


def _probe(groups: list[str], missed: Iterable[list[Entity]]) -> Head:
    """Return a head that puts forward every candidate."""
    phrases: dict[str, set[str]] = defaultdict(set)
    for span in (span for spans in missed for span in spans):
        phrases[(name_of if span.label == NAME else phrase_of)(span.text)].add(span.label)
    return Head(groups, np.zeros(0), {phrase: sorted(labels) for phrase, labels in phrases.items() if phrase})


def _name_anchors(found: Candidate) -> list[Features]:
    """Of its own names and of listed ones, the start judged by the words around them, and so must a correction."""
    is_ambiguous = found.kind == OWN or bool(lookup(found.span.text))
    return [_without(found.features, " last ", " next ", " number ")] * is_ambiguous


def _dose_anchors(pair: Pair) -> list[Features]:
    """Where the words on one side of a corrected dose never varied, they may be what the correction depends on."""
    sides = (
        [(" last ", " gap "), (" next ",)] if pair.features[0].endswith("after") else [(" last ",), (" next ", " gap ")]
    )
    return [_without(pair.features, *side) for side in sides if pair.span.label == "dose"]


def _without(features: Features, *kinds: str) -> Features:
    return [feature for feature in features if not any(kind in feature for kind in kinds)]


def _is_name(draft: Draft, found: Candidate) -> bool | None:
    guess, span = draft.guess_at(found.span), found.span
    if found.kind == OWN:
        return bool(guess) if draft.source == "labels" else None
    if guess:
        return (guess.name.start, guess.name.end) == (span.start, span.end)
    # A missing row says nothing, but that "potassium" may have been a blood test, as the start thought.
    is_possible = any(overlap(span, rival.medication.name) for rival in draft.rivals)
    return None if is_possible and not is_ordinary(span.text) else False


def _right_choices(draft: Draft, pair: Pair) -> Sequence[int]:
    """A span that is only cut differently is right, until a phrase takes its place."""
    if not (guess := draft.guess_at(pair.record.medication.name)):
        return []
    span = pair.span
    for own in guess.attributes:
        is_same = (own.start, own.end) == (span.start, span.end) if pair.kind == NEW else overlap(own, span)
        if is_same and own.label == span.label:
            return [choice_of(own)] if own.role or pair.kind != OWN else range(LINKED, CHOICES)
    if draft.source == "teacher" and pair.kind == OWN:
        is_placed = any(overlap(span, own) for other in draft.guesses for own in other.attributes)
        return [UNLINKED] * is_placed
    return [UNLINKED]


def _fitted(examples: Sequence[_Example], probe: Head, penalty: float, epochs: int) -> Head | None:
    """Learn only the groups of candidates in which something was corrected.

    A table repeats the start where it knows no better, so it has a say only where it made a correction itself.
    """
    corrections = [example for example in examples if example.is_correction]
    groups = {example.features[0] for example in corrections}
    by_table = {(e.features[0], e.phrase) for e in corrections if e.draft.source == "table"}
    kept = [
        e
        for e in examples
        if ((e.features[0], e.phrase) in by_table if e.draft.source == "table" else e.features[0] in groups)
    ]
    if not kept:
        return None
    features, priors = [e.features for e in kept], np.array([e.prior for e in kept])
    floors = [[_UNCONFIRMED * (e.draft.source == "table" and not e.is_correction)] for e in kept]
    evidence = np.maximum([e.truth for e in kept], floors)
    anchors = [(number, anchor) for number, e in enumerate(kept) if e.is_correction for anchor in e.anchors]
    shares = label_shares([e.draft for e in kept])
    head = fit_head(features, priors, evidence, shares, penalty=penalty, epochs=epochs, anchors=anchors)
    choices = (priors + head.scores(features)).argmax(axis=1)
    changed = [example for example, choice in zip(kept, choices, strict=True) if choice != example.prior.argmax()]
    return _only(replace(head, phrases=probe.phrases), changed) if changed else None


def _only(head: Head, changed: Sequence[_Example]) -> Head:
    """Groups and phrases that change nothing, even in the notes that they were learnt from, would only cost time."""
    groups, phrases = tuple({example.features[0] for example in changed}), {example.phrase for example in changed}
    rows = [row for row, feature in enumerate(head.features) if feature.startswith(groups)]
    used = {phrase: labels for phrase, labels in head.phrases.items() if phrase in phrases}
    return Head([head.features[row] for row in rows], head.weights[rows], used)
