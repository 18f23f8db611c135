"""A note's mentions as one entry a drug: what was taken on arrival, what is to be taken now, and what changed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from medslot.clinical.concepts.names import fold
from medslot.clinical.prescriptions import Regimen, combine, end, restate, steps_agree
from medslot.clinical.regimens import read_medication
from medslot.clinical.same_drug import concept_of, group_by_drug, is_class
from medslot.document import WHENS, Concept, Document, Medication, Span, Step

Change = Literal[
    "continued", "started", "stopped", "held", "increased", "decreased", "changed",
    "given", "past", "not_taken", "possible", "allergy",
]  # fmt: skip
CHANGES: tuple[Change, ...] = get_args(Change)

_ENDS = ("stopped", "held", "not_taken")
_DOSE_CHANGES = ("increase", "decrease")
_SHORTEST_FULL_LIST = 3


@dataclass(frozen=True, slots=True)
class Entry:
    """One drug of a note, under all its names. `before` and `after` are None where it is not taken."""

    name: str
    concept: Concept | None
    mentions: tuple[Medication, ...]
    change: Change
    before: Regimen | None
    after: Regimen | None
    deciding: Medication
    """The mention that shows the change."""
    is_left_off: bool = False
    """Whether it stops only because a full list of discharge medications lacks it."""

    @property
    def ingredients(self) -> tuple[str, ...]:
        return self.concept.ingredients if self.concept else ()

    @property
    def start_date(self) -> str | None:
        return next((m.start_date for m in (self.deciding, *reversed(self.mentions)) if m.start_date), None)

    @property
    def end_date(self) -> str | None:
        """The end of an earlier course is not that of the one which now runs."""
        mentions = self.after.mentions if self.after else (self.deciding, *reversed(self.mentions))
        return next((m.end_date for m in mentions if m.end_date), None)

    @property
    def reason(self) -> list[Span]:
        return _distinct(span for mention in self.mentions for span in mention.reason)

    @property
    def adverse_event(self) -> list[Span]:
        return _distinct(span for mention in self.mentions for span in mention.adverse_event)


def reconcile(document: Document, *, classes: bool = False) -> list[Entry]:
    """Return an entry for each drug of a note, in the order of first mention. Classes are left out unless asked for."""
    drugs = group_by_drug([_placed(mention) for mention in document.medications])
    entries = [_entry(mentions, document.text) for mentions in drugs]
    named = [entry for entry in entries if not is_class(entry.concept)]
    if _has_full_list(named):
        entries = [_left_off(entry) if _is_unlisted(entry) else entry for entry in entries]
    return [entry for entry in entries if classes or not is_class(entry.concept)]


def _placed(mention: Medication) -> Medication:
    """Records made by hand may lack a status or a time."""
    if mention.status and mention.when:
        return mention
    is_decision = mention.action or mention.status in ("stopped", "held", "possible")
    when = mention.when or ("plan" if is_decision else "current")
    return replace(mention, status=mention.status or "active", when=when)


def _entry(mentions: list[Medication], text: str) -> Entry:
    told = (
        sorted((m for m in mentions if m.same_as is None), key=lambda m: WHENS.index(m.when or "current")) or mentions
    )
    events = [m for m in told if m.when in ("during", "plan") and (m.status == "active" or m.status in _ENDS)]
    arrival = _on_arrival([m for m in told if m.when == "current"])
    before = combine(arrival or _implied(events, text))
    running = arrival or ([before] if before else [])
    for mention in events:
        running = _follow(running, mention)
    if not before and running and not _goes_on(events):
        running = []
    after = combine(running)
    change, deciding = _change(before, after, events, told)
    concepts = [concept for mention in mentions if (concept := concept_of(mention))]
    # The name is that of the product now taken, and the concept the narrowest: "Lantus", not "insulin".
    concept = max(concepts, key=lambda one: (len(one.ingredients), one.name not in one.classes), default=None)
    name = next((m for m in mentions if concept_of(m) == concept), mentions[0]).name.text
    return Entry(name, concept, tuple(mentions), change, before, after, deciding)


def _follow(running: list[Regimen], mention: Medication) -> list[Regimen]:
    if mention.status != "active":
        return end(running, mention)
    # What happens in the course of a stay happens in turn, whereas a list or a plan speaks of one moment.
    is_later = mention.when == "during" or all(old.mentions[-1].when != mention.when for old in running)
    return restate(running, mention, is_later)


def _on_arrival(mentions: Sequence[Medication]) -> list[Regimen]:
    running: list[Regimen] = []
    sureness = 0.0
    for mention in mentions:
        if mention.status == "active":
            running, sureness = _follow(running, mention), max(sureness, mention.status_score or 1)
        elif mention.status in ("stopped", "held") and (mention.status_score or 1) >= sureness:
            running = end(running, mention)
    return running


def _implied(events: Sequence[Medication], text: str) -> list[Regimen]:
    """A drug that the encounter first continues, changes or stops was being taken."""
    if not events:
        return []
    first = events[0]
    if first.action in _DOSE_CHANGES:
        return [Regimen(_former_steps(first, text), (first,))]
    if first.action == "continue" or first.status in ("stopped", "held"):
        return [Regimen(tuple(first.steps), (first,))]
    return []


def _former_steps(mention: Medication, text: str) -> tuple[Step, ...]:
    """In "increase from 10 mg to 20 mg daily" the frequency is both regimens'."""
    dose, frequency = (
        [replace(s, role="dose") for s in spans if s.role == "old"] for spans in (mention.dose, mention.frequency)
    )
    if not dose and not frequency:
        return ()
    former = replace(
        mention,
        dose=dose or [span for span in mention.dose if span.role == "dose"],
        frequency=frequency or [span for span in mention.frequency if span.role == "dose"],
        duration=[],
    )
    taken = sorted((span.start, span.end) for _, span in mention.attributes())
    return tuple(read_medication(former, text, taken))


def _goes_on(events: Sequence[Medication]) -> bool:
    """What was only given in the encounter ends with it."""
    return any(m.status == "active" and (m.when == "plan" or m.action == "continue") for m in events)


def _has_full_list(entries: Sequence[Entry]) -> bool:
    """A plan that lists most home drugs again, with no word on what to do, is a list of all that is to be taken."""
    home = [entry for entry in entries if entry.before and entry.after]
    relisted = [e for e in home if any(m.when == "plan" and m.status == "active" and not m.action for m in e.mentions)]
    return len(relisted) >= _SHORTEST_FULL_LIST and 2 * len(relisted) >= len(home)


def _is_unlisted(entry: Entry) -> bool:
    return bool(entry.before and entry.after) and not any(mention.when == "plan" for mention in entry.mentions)


def _left_off(entry: Entry) -> Entry:
    return replace(entry, after=None, change="stopped", is_left_off=True)


def _change(
    before: Regimen | None, after: Regimen | None, events: Sequence[Medication], told: Sequence[Medication]
) -> tuple[Change, Medication]:
    if before and after:
        changes = [m for m in events if m.status == "active" and m.action in _DOSE_CHANGES]
        change = _compare(before.steps, after.steps)
        if changes and change in (None, "changed"):
            return "increased" if changes[-1].action == "increase" else "decreased", changes[-1]
        return change or "continued", after.mentions[0 if change else -1]
    if after:
        return "started", after.mentions[0]
    if before:
        return "held" if events[-1].status == "held" else "stopped", events[-1]
    if allergies := [mention for mention in told if mention.status == "allergy"]:
        return "allergy", allergies[0]
    if given := [mention for mention in events if mention.status == "active"]:
        return ("held", events[-1]) if events[-1].status == "held" else ("given", given[0])
    last = next((mention for mention in reversed(told) if mention.status != "possible"), told[-1])
    return "past" if last.status in ("active", "stopped", None) else last.status, last


def _compare(before: Sequence[Step], after: Sequence[Step]) -> Change | None:
    """Return how two regimens differ, or None if they state nothing that does."""
    if not before or not after or before == after:
        return None
    if len(before) == len(after) and all(any(steps_agree(old, new) for new in after) for old in before):
        return None
    if len({step.dose_unit for step in (*before, *after)}) == 1:
        old, new = (_first_stage(steps) for steps in (before, after))
        for key in ("daily_dose_high", "dose_high"):
            sizes = [[getattr(step, key) for step in steps] for steps in (old, new)]
            if all(map(all, sizes)):
                was, now = map(sum, sizes)
                return "increased" if now > was else "decreased" if now < was else "changed"
    return "changed"


def _first_stage(steps: Sequence[Step]) -> list[Step]:
    return [step for step in steps if step.stage == steps[0].stage]


def _distinct(spans: Iterable[Span]) -> list[Span]:
    by_text: dict[str, Span] = {}
    for span in spans:
        by_text.setdefault(fold(span.text), span)
    return list(by_text.values())
