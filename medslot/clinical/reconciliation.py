"""A note's mentions as one entry a drug: what was taken on arrival, what is to be taken now, and what changed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from medslot.clinical.concepts.names import fold
from medslot.clinical.doses import agree, has_dose, is_close, sizes
from medslot.clinical.prescriptions import DOSE_CHANGES, Regimen, combine, end, regimen_of, restate
from medslot.clinical.same_drug import (
    are_other_products,
    concept_of,
    group_by_drug,
    is_class,
    is_used_as,
    name_of,
    narrowest_concept,
)
from medslot.clinical.sites import by_site, may_mean
from medslot.directions import read_direction
from medslot.document import WHENS, Concept, Document, Medication, Span, Step

Change = Literal[
    "continued", "started", "stopped", "held", "increased", "decreased", "changed",
    "given", "past", "not_taken", "possible", "allergy",
]  # fmt: skip
CHANGES: tuple[Change, ...] = get_args(Change)

_SHORTEST_LIST = 3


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
    site: str | None = None
    """Where it acts, if the note says: `systemic`, or such as `topical`."""

    def is_of(self, kind: "Entry") -> bool:
        """Tell whether the name of a class may stand for this drug."""
        is_there = may_mean(kind.site, self.site)
        return is_there and any(is_used_as(one, name_of(kind.concept)) for one in self.ingredients)

    @property
    def is_ended_here(self) -> bool:
        return self.change in ("stopped", "held")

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
    groups = [[_placed(m, m is drug[0]) for m in drug] for drug in group_by_drug(document.medications)]
    drugs = [
        (mentions, narrowest_concept(mentions), site) for g in groups for site, mentions in by_site(g, document.text)
    ]
    named = [mentions for mentions, concept, _ in drugs if not is_class(concept)]
    has_plan = sum(any(m.when == "plan" and m.status == "active" for m in drug) for drug in named) >= _SHORTEST_LIST
    is_visit = not any(mention.when == "during" for mention in document.medications)
    entries = [_entry(*drug, has_plan, is_visit) for drug in drugs]
    for kind in [entry for entry in entries if is_class(entry.concept) and entry.is_ended_here]:
        if meant := _meant_by(kind, entries):
            mentions = sorted([*meant.mentions, kind.deciding], key=lambda mention: mention.name.start)
            ended = _entry(mentions, meant.concept, meant.site, has_plan, is_visit)
            if not ended.after:
                entries = [ended if entry is meant else entry for entry in entries if entry is not kind]
    entries = [entry for entry in entries if classes or not is_class(entry.concept)]
    if has_plan and _has_full_list(entries):
        return [replace(e, after=None, change="stopped", is_left_off=True) if _is_unlisted(e) else e for e in entries]
    return entries


def _meant_by(kind: Entry, entries: Sequence[Entry]) -> Entry | None:
    """A bare "stop the statin" means the one statin that was taken, unless the note stops another by name."""
    members = [entry for entry in entries if entry.is_of(kind)]
    taken = [entry for entry in members if entry.before or entry.change in ("past", "held")]
    return taken[0] if len(taken) == 1 and taken[0].after else None


def _placed(mention: Medication, is_first: bool) -> Medication:
    """Records made by hand may lack a status or a time."""
    if mention.status and mention.when:
        return mention
    is_decision = not is_first or mention.action or mention.status in ("stopped", "held", "possible")
    when = mention.when or ("plan" if is_decision else "current")
    return replace(mention, status=mention.status or "active", when=when)


def _entry(
    mentions: list[Medication], concept: Concept | None, site: str | None, has_plan: bool, is_visit: bool
) -> Entry:
    told = [m for when in WHENS for m in mentions if m.when == when and (m.same_as is None or m.steps)] or mentions
    events = [m for m in told if m.when in ("during", "plan") and m.status not in ("allergy", "possible")]
    running = _on_arrival([m for m in told if m.when == "current"])
    if not running:
        running = _implied(events)
    elif is_visit and len(running) == 1 and not (has_dose(running[0].steps) or running[0].doubt):
        # In a stay, the dose that is continued may be the ward's and not that at home.
        running = [old for old in _implied(events) if has_dose(old.steps)] or running
    before = combine(running)
    for mention in events:
        if mention.status != "active":
            running = end(running, mention)
        elif not (before and running and _is_one_off(mention)):
            running = restate(running, mention)
    after = combine(running) if before or _goes_on(events, has_plan) else None
    change, deciding = _change(before, after, events, told)
    named = next(mention for mention in mentions if concept_of(mention) == concept)
    if after and len(running) > 1:
        named = min(after.mentions, key=lambda mention: len(mention.name.text))
    elif after and are_other_products(named, after.mentions[0]):
        named = after.mentions[0]
    return Entry(named.name.text, concept, tuple(mentions), change, before, after, deciding, site=site)


def _on_arrival(mentions: Sequence[Medication]) -> list[Regimen]:
    """Where one mention has the drug taken and a later one stopped, the surer counts."""
    running: list[Regimen] = []
    sureness = 0.0
    for mention in mentions:
        if mention.status == "active":
            running, sureness = restate(running, mention), max(sureness, mention.status_score or 1)
        elif mention.status in ("stopped", "held") and (mention.status_score or 1) >= sureness:
            running = end(running, mention)
    return running


def _implied(events: Sequence[Medication]) -> list[Regimen]:
    """A drug that the encounter first continues, changes or stops was being taken."""
    if events and events[0].status == "active" and events[0].action in DOSE_CHANGES:
        return [Regimen(_former_steps(events[0]), (events[0],))]
    return [regimen_of(events[0])] if events and _was_running(events[0]) else []


def _former_steps(mention: Medication) -> tuple[Step, ...]:
    """In "increase from 10 mg to 20 mg daily" the frequency is both regimens'."""
    old = [[span for span in spans if span.role == "old"] for spans in (mention.dose, mention.frequency)]
    new = [[span for span in spans if span.role == "dose"] for spans in (mention.dose, mention.frequency)]
    # What several new steps say cannot be shared out among the old ones.
    spans = [span for was, now in zip(old, new, strict=True) for span in was or now * (len(mention.steps) < 2)]
    words = " ".join(span.text for span in sorted(spans, key=lambda span: span.start))
    return tuple(read_direction(words, mention.name.text)) if any(old) else ()


def _was_running(mention: Medication) -> bool:
    return mention.status in ("stopped", "held") or (mention.status == "active" and mention.action == "continue")


def _is_one_off(mention: Medication) -> bool:
    """A dose on the ward does not replace that at home."""
    return mention.when == "during" and mention.action in (None, "start") and not _is_scheduled(mention)


def _is_scheduled(mention: Medication) -> bool:
    return has_dose(mention.steps) and any(step.per_day_high for step in mention.steps)


def _goes_on(events: Sequence[Medication], has_plan: bool) -> bool:
    """What was only given ends with the encounter. What was likely started there goes on, unless a plan omits it."""
    active = [mention for mention in events if mention.status == "active"]
    is_started = any(mention.action and (mention.status_score or 1) > 0.5 for mention in active)
    return any(mention.when == "plan" for mention in active) or (is_started and not has_plan)


def _has_full_list(entries: Sequence[Entry]) -> bool:
    """A plan that lists most home drugs again, with no word on what to do, is a list of all that is to be taken."""
    home = [entry for entry in entries if entry.before and entry.after and not is_class(entry.concept)]
    relisted = [e for e in home if any(m.when == "plan" and m.status == "active" and not m.action for m in e.mentions)]
    return len(relisted) >= _SHORTEST_LIST and 2 * len(relisted) >= len(home)


def _is_unlisted(entry: Entry) -> bool:
    is_planned = any(mention.when == "plan" for mention in entry.mentions)
    return bool(entry.before and entry.after) and not is_planned and not is_class(entry.concept)


def _change(
    before: Regimen | None, after: Regimen | None, events: Sequence[Medication], told: Sequence[Medication]
) -> tuple[Change, Medication]:
    if before and after:
        said = [m for m in events if m.status == "active" and m.action in DOSE_CHANGES]
        change = _compare(before, after)
        if said and (change == "changed" or (not change and not (said[-1].when == "during" and events[-1].steps))):
            return "increased" if said[-1].action == "increase" else "decreased", said[-1]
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


def _compare(before: Regimen, after: Regimen) -> Change | None:
    """Return how two regimens differ, or None if they state nothing that does."""
    if before is after:
        return None
    old, new = before.steps, after.steps
    if agree(old, new) and (len(old) == len(new) or not (has_dose(old) and has_dose(new))):
        return "changed" if are_other_products(before.mentions[0], after.mentions[0]) else None
    totals = sizes(old, new)
    return "changed" if not totals or is_close(*totals) else "increased" if totals[1] > totals[0] else "decreased"


def _distinct(spans: Iterable[Span]) -> list[Span]:
    by_text: dict[str, Span] = {}
    for span in spans:
        by_text.setdefault(fold(span.text), span)
    return list(by_text.values())
