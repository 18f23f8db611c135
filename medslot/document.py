"""The one data model. Offsets count code points of the unaltered note, and ends are exclusive."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

NAME = "name"
SLOT_LABELS = (NAME, "dose", "route", "frequency", "duration", "reason")
MEDICATION_LABELS = (*SLOT_LABELS, "adverse_event")
ATTRIBUTE_LABELS = MEDICATION_LABELS[1:]

Status = Literal["active", "held", "stopped", "not_taken", "allergy", "possible"]
STATUSES: tuple[Status, ...] = get_args(Status)
When = Literal["past", "current", "during", "plan"]
WHENS: tuple[When, ...] = get_args(When)
Action = Literal["start", "continue", "increase", "decrease"]
ACTIONS: tuple[Action, ...] = get_args(Action)
Role = Literal["dose", "maximum", "increment", "old", "proposed", "quantity"]
"""What a dose or frequency is to its drug. `dose` is the regimen itself."""
ROLES: tuple[Role, ...] = get_args(Role)


@dataclass(frozen=True, slots=True)
class Concept:
    """What a name stands for, with its code if a terminology gave one.

    `corrected` is the spelling that matched, when it is not the note's.
    """

    system: str | None = None
    code: str | None = None
    name: str | None = None
    ingredients: tuple[str, ...] = ()
    corrected: str | None = None
    classes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a note. `text` is always `note[start:end]`; `fragments` are its pieces if it has gaps."""

    start: int
    end: int
    text: str
    score: float | None = None
    fragments: tuple[tuple[int, int], ...] = ()
    role: Role | None = None
    """None where the model does not judge roles."""


@dataclass(frozen=True, slots=True)
class Entity:
    """A labelled span."""

    label: str
    start: int
    end: int
    text: str
    score: float | None = None
    fragments: tuple[tuple[int, int], ...] = ()
    concept: Concept | None = None
    role: Role | None = None

    @property
    def span(self) -> Span:
        return Span(self.start, self.end, self.text, self.score, self.fragments, self.role)


@dataclass(frozen=True, slots=True)
class Relation:
    """A link between two entities, by index. For medications the head is the name and the label is the tail's."""

    label: str
    head: int
    tail: int
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Slot:
    """A value with no offsets. In a list of slots, a name opens a group that the following values belong to."""

    label: str
    value: str


@dataclass(frozen=True, slots=True)
class Amount:
    """How much of one ingredient a dose of a combination holds."""

    ingredient: str
    low: float
    high: float
    unit: str


@dataclass(frozen=True, slots=True)
class Step:
    """One stage of a regimen, as numbers. What is not stated, or not certain, is None."""

    dose_low: float | None = None
    dose_high: float | None = None
    dose_unit: str | None = None
    route: str | None = None
    per_day_low: float | None = None
    per_day_high: float | None = None
    as_needed: bool = False
    days: float | None = None
    daily_dose_low: float | None = None
    daily_dose_high: float | None = None
    daily_mme: float | None = None
    amounts: tuple[Amount, ...] = ()
    rate_low: float | None = None
    rate_high: float | None = None
    rate_unit: str | None = None
    interval_hours_low: float | None = None
    interval_hours_high: float | None = None
    times_of_day: tuple[str, ...] = ()
    weekdays: tuple[str, ...] = ()
    cycle_days_on: float | None = None
    cycle_days: float | None = None
    doses: float | None = None
    """How many times it is given in all."""
    up_to: bool = False
    """Whether the times a day are a limit ("up to three times a day")."""
    max_dose: float | None = None
    max_dose_unit: str | None = None
    max_dose_hours: float | None = None
    condition: str | None = None
    stage: int | None = None
    """Of several steps, those with one number run side by side, and a higher number follows them."""
    text: str | None = None
    """The step's own words."""


@dataclass(slots=True)
class Medication:
    """One mention of a drug, with all that the note says of it."""

    name: Span
    dose: list[Span] = field(default_factory=list)
    route: list[Span] = field(default_factory=list)
    frequency: list[Span] = field(default_factory=list)
    duration: list[Span] = field(default_factory=list)
    reason: list[Span] = field(default_factory=list)
    adverse_event: list[Span] = field(default_factory=list)
    status: Status | None = None
    steps: list[Step] = field(default_factory=list)
    concept: Concept | None = None
    when: When | None = None
    action: Action | None = None
    status_score: float | None = None
    start_date: str | None = None
    end_date: str | None = None
    same_as: int | None = None
    """The index of the medication whose prescription this mention repeats: "Zestril (lisinopril) 10 mg"."""

    def attributes(self) -> Iterator[tuple[str, Span]]:
        """Yield (label, span) for everything but the name."""
        for label in ATTRIBUTE_LABELS:
            for span in getattr(self, label):
                yield label, span


@dataclass(slots=True)
class Document:
    """A note or a sentence, with its labels or a model's predictions."""

    id: str
    text: str = ""
    entities: list[Entity] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)
    medications: list[Medication] = field(default_factory=list)
    meta: dict[str, Any] = field(default_factory=dict)
    patient: str | None = None
    date: str | None = None

    def with_entities(self) -> "Document":
        """Return the document with entities and relations; one that has only medications gets them from those."""
        if self.entities or not self.medications:
            return self
        index: dict[tuple[str, int, int], int] = {}
        entities: list[Entity] = []

        def place(label: str, span: Span, concept: Concept | None = None) -> int:
            key = (label, span.start, span.end)
            if key not in index:
                index[key] = len(entities)
                entities.append(
                    Entity(label, span.start, span.end, span.text, span.score, span.fragments, concept, span.role)
                )
            return index[key]

        relations = []
        for medication in self.medications:
            head = place(NAME, medication.name, medication.concept)
            relations += [Relation(label, head, place(label, span)) for label, span in medication.attributes()]
        return replace(self, entities=entities, relations=list(dict.fromkeys(relations)))
