"""From drafts to corrections: names first, then links and roles, then judgements, each on top of the last."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from medslot.document import Document, Medication
from medslot.models.adapted.context import mention_features
from medslot.models.adapted.head import Features, Head
from medslot.models.adapted.judgements import (
    ALL,
    EFFECT,
    EFFECTS,
    FIELDS,
    ON_LISTS,
    PLAUSIBILITY,
    WARNINGS,
    corrected_odds,
    softened,
)
from medslot.models.adapted.model import JUDGEMENTS, LINKS, NAMES, Corrections
from medslot.models.records.examples import allowed_judgements
from medslot.semisup.adaptation.drafts import Draft, Guess
from medslot.semisup.adaptation.fitting import fit_head, side_by_side
from medslot.semisup.adaptation.rows import rows_of
from medslot.semisup.adaptation.spans import label_shares, learn_links, learn_names

_TABLE_PENALTY, _USUAL_PENALTY, _LABEL_PENALTY = 10.0, 2.0, 4.0
_SMALLEST_WEIGHT = 0.01
_RULED_OUT = -30
_PLACE_SHARE = 8
"""One feature alone must do what some dozens do for other mentions."""
_CAPITAL, _SMALL_LETTER = re.compile("[A-Z]"), re.compile(r"[^\W\d_A-Z]")


class _Mention(NamedTuple):
    draft: Draft
    medication: Medication
    guess: Guess
    context: Features
    said: Features
    unworded: Features
    """Those of its features that it would have among other words."""
    place: str
    share: float
    """The drugs of a list are right or wrong together, so they count for less."""


def learn(drafts: Sequence[Draft], epochs: int) -> Corrections:
    heads: dict[str, Head] = {}
    documents = [draft.predicted for draft in drafts]
    if head := learn_names(drafts, epochs):
        heads[NAMES] = head
        documents = Corrections({NAMES: head}).apply(documents)
    if head := learn_links(drafts, documents, epochs):
        heads[LINKS] = head
        documents = Corrections({LINKS: head}).apply(documents)
    if head := _learn_judgements(drafts, documents, epochs):
        heads[JUDGEMENTS] = head
    return Corrections(heads)


def corrected(corrections: Corrections, drafts: Sequence[Draft]) -> list[Document]:
    """Return the adapted model's readings, and leave the start's as they are."""
    copies = [replace(d.predicted, medications=[replace(m) for m in d.predicted.medications]) for d in drafts]
    return corrections.apply(copies)


def _learn_judgements(drafts: Sequence[Draft], documents: Sequence[Document], epochs: int) -> Head | None:
    """The table is learnt first, and labels and teachers then overrule it."""
    mentions = [mention for pair in zip(drafts, documents, strict=True) for mention in _mentions(*pair)]
    listed = [mention for mention in mentions if mention.guess.evidence is not None]
    judged = [mention for mention in mentions if mention.guess.is_judged and mention.guess.medication.status]
    if not (listed or judged):
        return None
    heads = [Head([], np.zeros((0, width), np.float32)) for width in (len(EFFECTS), len(FIELDS), len(FIELDS) + 1)]
    if listed:
        heads[:2] = _from_table(listed, epochs)
    if judged:
        heads[2] = _from_labels(judged, side_by_side(heads, _SMALLEST_WEIGHT), epochs)
    return side_by_side(heads, _SMALLEST_WEIGHT)


def _mentions(draft: Draft, document: Document) -> Iterator[_Mention]:
    elsewhere = replace(document, text=_SMALL_LETTER.sub("x", _CAPITAL.sub("X", document.text)))
    for medication, own, other in zip(document.medications, *map(mention_features, (document, elsewhere)), strict=True):
        if guess := draft.guess_at(medication.name):
            common = {*other.context, *other.said}
            unworded = [feature for feature in own.context + own.said if feature in common]
            yield _Mention(draft, medication, guess, own.context, own.said, unworded, own.place, own.among**-0.5)


def _from_table(mentions: Sequence[_Mention], epochs: int) -> list[Head]:
    """Rows tell only a mention's effect on the lists, so they move nothing else.

    Whether a drug that is on neither list was given today or years ago is learnt from the contexts in which the
    start says so and the rows agree.
    """
    priors, shares = softened([m.medication for m in mentions]), np.array([m.share for m in mentions])
    fitting = priors * np.array([m.guess.evidence for m in mentions], np.float32)
    by_effect, verdicts = priors @ EFFECTS.T, priors.argmax(axis=1)
    features, evidence = [m.context + m.said for m in mentions], fitting @ EFFECTS.T / by_effect
    told = _told_apart([m.draft for m in mentions])
    anchors = list(enumerate(m.unworded for m in mentions))
    head = fit_head(
        features,
        np.log(by_effect),
        evidence,
        shares,
        penalty=_TABLE_PENALTY,
        epochs=epochs,
        outputs=told,
        anchors=anchors,
    )
    effects = replace(head, weights=head.weights @ told)

    alike = np.log(PLAUSIBILITY) + _RULED_OUT * (1 - EFFECTS[EFFECT[verdicts]])
    shares = shares * fitting[range(len(verdicts)), verdicts] / fitting.sum(axis=1)
    contexts, truths = [m.context for m in mentions], np.eye(len(ALL), dtype=bool)[verdicts]
    return [effects, fit_head(contexts, alike, truths, shares, penalty=_USUAL_PENALTY, epochs=epochs, outputs=FIELDS)]


def _told_apart(drafts: Sequence[Draft]) -> np.ndarray:
    """Return (groups, effects). A table of one list cannot choose between effects that differ only on the other."""
    notes = {id(draft): draft.note for draft in drafts}.values()
    sides = {row.side or "after" for note in notes for row in rows_of(note) or ()}
    seen = [tuple(on for side, on in effect._asdict().items() if side in sides) for effect in ON_LISTS]
    return np.array([[own == group for own in seen] for group in dict.fromkeys(seen)], np.float32)


def _from_labels(mentions: Sequence[_Mention], table: Head, epochs: int) -> Head:
    """A labelled warning comes twice: it teaches of others like any mention, and of warnings by its place."""
    warned = [m for m in mentions if m.medication.status in WARNINGS and m.draft.source == "labels"]
    features = [m.context + m.said for m in mentions] + [[m.place] for m in warned]
    anchors = list(enumerate(m.unworded for m in mentions))
    mentions = [*mentions, *(m._replace(share=m.share * _PLACE_SHARE) for m in warned)]
    priors = softened([m.medication for m in mentions])
    so_far = np.log(corrected_odds(priors, table.scores(features)) + np.finfo(np.float32).tiny)
    truths = np.array([_truth(mention.guess) for mention in mentions])
    shares = np.multiply(label_shares([m.draft for m in mentions]), [m.share for m in mentions])
    verdicts = priors.argmax(axis=1)
    return fit_head(
        features,
        so_far,
        truths,
        shares,
        penalty=_LABEL_PENALTY,
        epochs=epochs,
        outputs=FIELDS,
        trusted=verdicts,
        anchors=anchors,
    )


def _truth(guess: Guess) -> np.ndarray | None:
    """The rows may overrule a teacher."""
    if guess.evidence is None:
        return allowed_judgements(guess.medication)
    return np.arange(len(ALL)) == (softened([guess.medication]) * guess.evidence).argmax()
