"""Mention replacement: new labelled sentences from old ones, with other values of the same labels."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Self

from medslot.document import Document, Entity, Slot
from medslot.preprocessing.segments import Labels, Segment
from medslot.preprocessing.targets import slots_of
from medslot.preprocessing.tokens import Tokenizer


class MentionReplacer:
    """Draws from the distinct values of each label, so that rare ones are seen as often as common ones.

    With `by_frequency`, a value is drawn as often as the slots hold it.
    """

    def __init__(self, slots: Iterable[Slot], rate: float = 0.7, *, by_frequency: bool = False) -> None:
        values: dict[str, list[str]] = defaultdict(list)
        for slot in slots:
            if value := slot.value.strip():
                values[slot.label].append(value)
        self._values = {label: sorted(found if by_frequency else set(found)) for label, found in values.items()}
        self._rate = rate

    @classmethod
    def from_data(
        cls, segments: Iterable[Segment], unpaired_slots: Iterable[Document], *, by_frequency: bool = False
    ) -> Self:
        """Pool the values of labelled segments and of unpaired slots."""
        groups = [segment.gold.slots for segment in segments] + [document.slots for document in unpaired_slots]
        return cls((slot for slots in groups for slot in slots), by_frequency=by_frequency)

    def swap(self, segment: Segment, tokenize: Tokenizer, rng: random.Random) -> Segment:
        """Return a segment with about `rate` of its values changed. One with overlaps or gaps is left as it is."""
        text, entities = self.swap_text(segment.text, segment.gold.entities, rng)
        if text == segment.text:
            return segment
        relations = segment.gold.relations
        return Segment(text, tokenize(text), gold=Labels(entities, relations, slots_of(entities, relations)))

    def swap_text(self, text: str, entities: Sequence[Entity], rng: random.Random) -> tuple[str, list[Entity]]:
        """Return the new text and its entities, in their old order. Equal values change alike."""
        order = sorted(range(len(entities)), key=lambda index: entities[index].start)
        overlapping = any(entities[left].end > entities[right].start for left, right in pairwise(order))
        if overlapping or any(entity.fragments for entity in entities):
            return text, list(entities)
        chosen: dict[tuple[str, str], str | None] = {}
        moved = list(entities)
        result, position = "", 0
        for index in order:
            entity = entities[index]
            key = (entity.label, entity.text.lower())
            if key not in chosen:
                pool = self._values.get(entity.label)
                chosen[key] = rng.choice(pool) if pool and rng.random() < self._rate else None
            value = chosen[key] or entity.text
            result += text[position : entity.start]
            # "nadolol20mg" with "two tablets" for its dose would be one word.
            result += " " if result[-1:].isalnum() and value != entity.text and text[entity.start].isascii() else ""
            moved[index] = replace(entity, start=len(result), end=len(result) + len(value), text=value, concept=None)
            result, position = result + value, entity.end
        return result + text[position:], moved
