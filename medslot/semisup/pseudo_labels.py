"""Labels that a model gave, and the filters that decide which of them are fit to learn from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from medslot.document import Document, Entity
from medslot.preprocessing.alignment import align
from medslot.preprocessing.segments import renumbered
from medslot.preprocessing.sentences import split_sentences


def sentences_of(documents: Iterable[Document]) -> Iterator[Document]:
    """Yield each sentence as a document of its own, with no labels."""
    for document in documents:
        for start, end in split_sentences(document.text):
            yield Document(f"{document.id}:{start}", document.text[start:end])


def confidence(document: Document) -> float:
    """Return the mean score of a document's spans, or 1 if it has none.

    The mean, not the least: reasons and durations score lowest, and a filter on the least would leave out
    just the sentences that hold them.
    """
    return fmean([_score(entity) for entity in document.entities] or [1.0])


def agreement(first: Document, second: Document) -> float:
    """Return the span F1 between two labellings of one text, or 1 if both are empty."""
    one, other = ({(e.label, e.start, e.end) for e in document.entities} for document in (first, second))
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1.0


def vote(opinions: Sequence[Document], least: float) -> Document:
    """Return the spans whose mean score over some labellings of one text is at least `least`.

    Of two that overlap, the surer stays, unless one labelling holds both. The first labelling gives the relations,
    and stands as it is if it has a slot with no place in the text, which the others cannot vote on.
    """
    if opinions[0].meta.get("unplaced"):
        return opinions[0]
    scores: dict[Entity, float] = defaultdict(float)
    voters: dict[Entity, set[int]] = defaultdict(set)
    for number, opinion in enumerate(opinions):
        for entity in opinion.entities:
            span = replace(entity, score=None, concept=None)
            scores[span] += _score(entity) / len(opinions)
            voters[span].add(number)
    winners: list[Entity] = []
    for span in sorted((span for span in scores if scores[span] >= least), key=lambda span: -scores[span]):
        if all(span.end <= other.start or other.end <= span.start or voters[span] & voters[other] for other in winners):
            winners.append(span)
    kept = [replace(span, score=round(scores[span], 4)) for span in winners]
    kept.sort(key=lambda entity: entity.start)
    first, places = opinions[0], {(e.label, e.start, e.end): number for number, e in enumerate(kept)}
    numbers = {old: places[key] for old, e in enumerate(first.entities) if (key := (e.label, e.start, e.end)) in places}
    return Document(first.id, first.text, kept, renumbered(first.relations, numbers))


def overlay(trusted: Sequence[Entity], document: Document) -> Document:
    """Return the document labelled with the trusted spans, and with those of its own that do not touch them."""
    covered = {position for entity in trusted for position in range(entity.start, entity.end)}
    others = [entity for entity in document.entities if covered.isdisjoint(range(entity.start, entity.end))]
    entities = sorted([*trusted, *others], key=lambda entity: entity.start)
    return replace(document, entities=entities, relations=[], slots=[])


def complete_pair(pair: Document, predicted: Document) -> Document:
    """Label a loose pair: its row's values where the line holds them, and the prediction for what rows never say."""
    return overlay(align(pair.text, pair.slots).entities, predicted)


def _score(entity: Entity) -> float:
    return 1.0 if entity.score is None else entity.score
