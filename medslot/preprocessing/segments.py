"""Cut documents into the pieces that a model reads, and put its predictions back together."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from medslot.document import Document, Entity, Relation, Slot
from medslot.preprocessing.alignment import with_spans
from medslot.preprocessing.sentences import Sentence, split_sentences
from medslot.preprocessing.targets import in_slot_order, slots_of
from medslot.preprocessing.tokens import Token, Tokenizer

_WHOLE = range(2**62)


@dataclass(slots=True)
class Labels:
    """What one segment says, as gold or as predicted. Offsets count from the segment's start."""

    entities: list[Entity] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)
    unplaced: int = 0


@dataclass(slots=True)
class Segment:
    """A sentence, or a window of a long one. `offset` is its start in the note; all else counts from there.

    Windows overlap. Each answers only for the entities that start in `owned`, away from its cut edges.
    """

    text: str
    tokens: list[Token]
    offset: int = 0
    owned: range = _WHOLE
    gold: Labels = field(default_factory=Labels)

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.tokens]


@dataclass(frozen=True, slots=True)
class Segmenter:
    """Splits text into segments of at most `max_tokens`. Without `sentences`, only length ends a segment."""

    tokenize: Tokenizer
    max_tokens: int
    sentences: bool = True

    def split(self, text: str) -> list[Segment]:
        """Return the segments of a text to predict on."""
        return [segment for start, end in self._sentences(text) for segment in self.windows(text[start:end], start)]

    def split_labelled(self, document: Document) -> list[Segment]:
        """Return segments with gold entities and slots, whether the document has entities, medications or slots."""
        document, unplaced = with_spans(document)
        sentences = _joined_across(self._sentences(document.text), document.entities)
        segments = [part for start, end in sentences for part in self.windows(document.text[start:end], start)]
        order = sorted(range(len(document.entities)), key=lambda index: document.entities[index].start)
        starts = [document.entities[index].start for index in order]
        outgoing: dict[int, list[Relation]] = {}
        for relation in document.relations:
            outgoing.setdefault(relation.head, []).append(relation)
        for segment in segments:
            end = segment.offset + len(segment.text)
            nearby = order[bisect_left(starts, segment.offset) : bisect_left(starts, end)]
            inside = {old: new for new, old in enumerate(i for i in nearby if document.entities[i].end <= end)}
            entities = [_shifted(document.entities[index], -segment.offset) for index in inside]
            relations = renumbered((link for index in inside for link in outgoing.get(index, ())), inside)
            segment.gold = Labels(entities, relations, slots_of(entities, relations))
        if len(segments) == 1 and document.slots:
            segments[0].gold.slots = document.slots
        if segments:
            segments[0].gold.unplaced = len(unplaced)
        return segments

    def windows(self, sentence: str, offset: int = 0) -> Iterator[Segment]:
        """Yield the sentence whole or, if it is too long, as windows that share a third of their tokens."""
        tokens = self.tokenize(sentence)
        if len(tokens) <= self.max_tokens:
            yield from [Segment(sentence, tokens, offset)] if tokens else []
            return
        overlap = self.max_tokens // 3
        stride = self.max_tokens - overlap
        # An entity runs rightwards from its start, so the handover comes early in the overlap.
        margin = overlap // 3
        for first in range(0, len(tokens) - overlap, stride):
            window = tokens[first : first + self.max_tokens]
            start, end = window[0][0], window[-1][1]
            owned_start = window[margin][0] if first else start
            owned_end = window[stride + margin][0] if first + self.max_tokens < len(tokens) else end
            local = [(left - start, right - start) for left, right in window]
            yield Segment(sentence[start:end], local, offset + start, range(owned_start - start, owned_end - start))

    def _sentences(self, text: str) -> list[Sentence]:
        return split_sentences(text) if self.sentences else [(0, len(text))]


def assemble(document: Document, segments: Sequence[Segment], predictions: Sequence[Labels]) -> Document:
    """Return a new document that holds the predictions for its segments, and none of its own labels."""
    result = Document(document.id, document.text, meta=dict(document.meta))
    numbers: dict[tuple[str, int, int], int] = {}
    links = []
    reached = 0
    for segment, labels in zip(segments, predictions, strict=True):
        keys = [(e.label, e.start + segment.offset, e.end + segment.offset) for e in labels.entities]
        earlier_windows_end, kept = reached, set()
        for key, entity in zip(keys, labels.entities, strict=True):
            if entity.start in segment.owned and key not in numbers and key[1] >= earlier_windows_end:
                kept.add(id(entity))
                numbers[key] = len(result.entities)
                result.entities.append(_shifted(entity, segment.offset))
                reached = max(reached, key[2])
        links += [(relation, keys[relation.head], keys[relation.tail]) for relation in labels.relations]
        if segment.owned == _WHOLE or not labels.slots:
            result.slots += labels.slots
        else:  # Only its place tells which of two windows answers for a slot.
            ordered = in_slot_order(labels.entities, labels.relations)
            result.slots += [Slot(entity.label, entity.text) for entity in ordered if id(entity) in kept]
    found = {
        (relation.label, numbers[head], numbers[tail]): relation.score
        for relation, head, tail in links
        if head in numbers and tail in numbers
    }
    result.relations = [Relation(*link, score) for link, score in found.items()]
    result.meta.pop("unplaced", None)
    if unplaced := sum(labels.unplaced for labels in predictions):
        result.meta["unplaced"] = unplaced
    return result


def renumbered(relations: Iterable[Relation], numbers: Mapping[int, int]) -> list[Relation]:
    """Return the relations whose two entities have a new index in `numbers`, pointing at those."""
    kept = (link for link in relations if link.head in numbers and link.tail in numbers)
    return [replace(link, head=numbers[link.head], tail=numbers[link.tail]) for link in kept]


def _shifted(entity: Entity, by: int) -> Entity:
    fragments = tuple((start + by, end + by) for start, end in entity.fragments)
    return Entity(
        entity.label, entity.start + by, entity.end + by, entity.text, entity.score, fragments, entity.concept
    )


def _joined_across(sentences: list[Sentence], entities: list[Entity]) -> list[Sentence]:
    """Undo the splits that fall inside a gold entity, which would otherwise be lost to training."""
    covered = {position for entity in entities for position in range(entity.start + 1, entity.end)}
    joined: list[Sentence] = []
    for start, end in sentences:
        if joined and start in covered:
            start = joined.pop()[0]
        joined.append((start, end))
    return joined
