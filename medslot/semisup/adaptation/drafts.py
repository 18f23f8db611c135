"""What a note should have been read as, by its labels, its teachers or its rows, beside how the start read it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from medslot.clinical.doses import agree, has_dose
from medslot.clinical.repeats import mark_repeats
from medslot.directions import read_direction
from medslot.document import Document, Entity, Medication, Span
from medslot.models.adapted.records import Record, overlap, records_in


@dataclass(slots=True, eq=False)
class Guess(Record):
    is_judged: bool = False
    """Whether its status is a reviewer's or a teacher's, and so is to be learnt."""
    evidence: np.ndarray | None = None
    """(120,): how likely the note's rows are under each status, time and action."""


@dataclass(slots=True)
class Draft:
    note: Document
    predicted: Document
    """By the start."""
    source: Literal["labels", "teacher", "table"]
    guesses: list[Guess]
    rivals: list[Guess] = field(default_factory=list)
    """Another reader's mentions. Where only it has a name, nothing is taught, unless the table bears it out."""

    def add(self, guess: Guess) -> bool:
        """Take a mention that no name here overlaps, and tell whether it was one."""
        if self.guess_at(name := guess.name):
            return False
        for own in self.guesses:
            own.attributes = [span for span in own.attributes if not overlap(span, name)]
        taken = [span for own in self.guesses for span in (own.name, *own.attributes)]
        guess.attributes = [a for a in guess.attributes if not any(overlap(a, span) for span in taken)]
        self.guesses = sorted([*self.guesses, guess], key=lambda own: own.medication.name.start)
        return True

    def guess_at(self, span: Span | Entity) -> Guess | None:
        return next((guess for guess in self.guesses if overlap(guess.medication.name, span)), None)

    def records(self) -> Document:
        """Return the note as its readers have it."""
        medications = [replace(guess.medication, same_as=None) for guess in self.guesses]
        mark_repeats(medications, self.note.text)
        return replace(self.note, medications=medications)


def guesses_in(document: Document, is_judged: bool = False) -> list[Guess]:
    return [Guess(record.medication, list(record.attributes), is_judged) for record in records_in(document)]


def is_old_dose(span: Entity, medication: Medication) -> bool:
    """Of a reader that judges no roles, it is a number of a change that the direction's reading passed over."""
    if span.role:
        return span.role == "old"
    steps = read_direction(span.text, medication.name.text) if span.label == "dose" and medication.action else []
    return has_dose(steps) and has_dose(medication.steps) and not agree(steps, medication.steps)


def merged(note: Document, predicted: Document, opinions: Sequence[list[Guess]], rivals: list[Guess]) -> Draft:
    """Return the first teacher's mentions, and those of each later reader that the others missed."""
    first, *later = [*opinions, guesses_in(predicted)]
    draft = Draft(note, predicted, "teacher" if opinions else "table", first, rivals)
    for guesses in later:
        for guess in guesses:
            draft.add(guess)
    return draft
