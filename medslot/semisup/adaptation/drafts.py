"""A note's labels in the making: what the starting model and the teachers say, before the table has its turn."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from medslot.clinical.assembly import assemble
from medslot.clinical.doses import agree, has_dose
from medslot.clinical.records import build_records
from medslot.clinical.repeats import mark_repeats
from medslot.directions import read_direction
from medslot.document import NAME, Document, Entity, Medication, Span
from medslot.formats.annotations import AS_NEEDED, annotated
from medslot.models.base import Model
from medslot.models.fast.config import UNSURE
from medslot.models.records.examples import ODDS
from medslot.models.records.labels import HAS_ROLE
from medslot.models.records.model import RecordsModel
from medslot.semisup.adaptation.judgements import softened


@dataclass(slots=True, eq=False)
class Guess:
    """One mention. `odds` (120,) are the probabilities of its status, time and action."""

    medication: Medication
    attributes: list[Entity]
    odds: np.ndarray
    as_needed: bool = False

    @property
    def name(self) -> Entity:
        name = self.medication.name
        return Entity(NAME, name.start, name.end, name.text)


@dataclass(slots=True)
class Draft:
    note: Document
    guesses: list[Guess]
    loose: list[Entity] = field(default_factory=list)
    """Attributes whose drug and role are unknown."""
    rivals: list[Guess] = field(default_factory=list)
    """Another reader's mentions. Where only it has a span, nothing is taught, unless the table bears it out."""

    def add(self, guess: Guess) -> bool:
        """Take a mention that no name here overlaps, and tell whether it was one."""
        if any(overlap(guess.name, own.name) for own in self.guesses):
            return False
        for own in self.guesses:
            own.attributes = [span for span in own.attributes if not overlap(span, guess.name)]
        taken = [span for own in self.guesses for span in (own.name, *own.attributes)]
        guess.attributes = [a for a in guess.attributes if not any(overlap(a, span) for span in taken)]
        self.guesses = sorted([*self.guesses, guess], key=lambda own: own.name.start)
        return True

    def records(self) -> Document:
        """Return the note as its readers have it."""
        medications = [replace(guess.medication, same_as=None) for guess in self.guesses]
        mark_repeats(medications, self.note.text)
        return replace(self.note, medications=medications)

    def lesson(self) -> Document:
        """Return the note as a training document."""
        links = [(span.label, guess.name, span) for guess in self.guesses for span in guess.attributes]
        spans = [*(guess.name for guess in self.guesses), *(span for _, _, span in links)]
        doubted = (replace(span, label=UNSURE) for rival in self.rivals for span in (rival.name, *rival.attributes))
        covered = {place for span in spans for place in range(span.start, span.end)}
        for span in (*self.loose, *doubted):
            if covered.isdisjoint(places := range(span.start, span.end)):
                spans.append(replace(span, role=None))
                covered.update(places)
        meta = {
            ODDS: {guess.name.start: guess.odds for guess in self.guesses},
            AS_NEEDED: [guess.name.start for guess in self.guesses if guess.as_needed],
        }
        return replace(annotated(self.note.id, self.note.text, spans, links), meta=meta)


def overlap(one: Span | Entity, other: Span | Entity) -> bool:
    return one.start < other.end and other.start < one.end


def can_go_on(model: Model[Any]) -> bool:
    """Tell whether training can start from a model's weights."""
    return isinstance(model, RecordsModel) and not model.config.encoder


def network_guesses(model: RecordsModel, notes: Iterable[Document]) -> Iterator[list[Guess]]:
    """Yield each note's mentions, with the network's own probabilities."""
    for note in notes:
        mentions = model.reader.read(note.text)
        yield [
            Guess(
                medication, [span for span, _ in mention.attributes], np.array(mention.odds, float), mention.as_needed
            )
            for mention, medication in zip(mentions, assemble(note, mentions).medications, strict=True)
        ]


def guesses_in(predicted: Document) -> list[Guess]:
    """Return the mentions of any model's prediction. The baseline judges those that the model did not."""
    document = build_records(predicted).with_entities()
    owned: dict[int, list[Entity]] = {}
    for link in document.relations:
        owned.setdefault(document.entities[link.head].start, []).append(document.entities[link.tail])
    found = [
        Guess(m, [_with_role(span, m) for span in owned.get(m.name.start, ())], softened(m))
        for m in document.medications
    ]
    return sorted(found, key=lambda guess: guess.name.start)


def merged(note: Document, opinions: Sequence[list[Guess]], rivals: list[Guess]) -> Draft:
    """Return the first reader's mentions, and those of each later one that the others missed."""
    draft = Draft(note, list(opinions[0]), rivals=rivals)
    for guesses in opinions[1:]:
        for guess in guesses:
            draft.add(guess)
    return draft


def _with_role(span: Entity, medication: Medication) -> Entity:
    """Of a reader that judges no roles, a number that the direction's reading passed over is not the dose."""
    if span.role or span.label not in HAS_ROLE:
        return span
    steps = read_direction(span.text, medication.name.text) if span.label == "dose" else []
    is_passed_over = has_dose(steps) and has_dose(medication.steps) and not agree(steps, medication.steps)
    return replace(span, role="old" if is_passed_over and medication.action else None if is_passed_over else "dose")
