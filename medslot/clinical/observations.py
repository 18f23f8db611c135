"""What one dated note says of each ingredient: all that a timeline keeps of it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from medslot.clinical.dosages import Dosage, at_site, stages_of, undated
from medslot.clinical.periods import period
from medslot.clinical.prescriptions import DISAGREE, UNSTATED
from medslot.clinical.reconciliation import Entry, reconcile
from medslot.clinical.same_drug import identity, is_class, name_of
from medslot.document import Document, Medication, Span, Step
from medslot.era import Quote

UNCLEAR = "dose_unclear"

_REACH = 160
_BREAK = re.compile(r"\n|(?<=[.!?])\s+(?=[A-Z])")


class Observation(NamedTuple):
    """`before` and `after` are None where the drug is not taken. `since` is when what came `before` began."""

    date: str
    note: str
    product: str
    ingredient: str
    is_known: bool
    change: str
    before: Dosage | None
    after: tuple[Dosage, ...] | None
    other: Dosage | None
    """The dose that was only given in the encounter, or only used in the past."""
    is_prescribed: bool
    """Whether durations run from this note on. In a history they may as well be how long it has been."""
    since: str | None
    start: str | None
    end: str | None
    reasons: tuple[str, ...]
    adverse_events: tuple[str, ...]
    quotes: tuple[Quote, ...]
    """The first is of the mention that shows the change."""
    site: str | None
    is_class: bool
    """Whether it stops or resumes a drug that other notes name. A class that is no drug itself has no `product`."""


def observe(document: Document, date: str) -> list[Observation]:
    """Return an observation for each ingredient of each drug that is, or was, taken."""
    entries = [entry for entry in reconcile(document, classes=True) if entry.change != "possible"]
    found: list[Observation] = []
    for entry in entries:
        if not is_class(entry.concept):
            is_kind = entry.concept is not None and entry.concept.name in entry.concept.classes
            found += _observations(entry, document, date, is_kind and _refers_back(entry, entries))
        elif _refers_back(entry, entries):
            (seen,) = _observations(replace(entry, before=None), document, date, True)
            found.append(seen._replace(product="", ingredient=name_of(entry.concept)))
    return found


def _refers_back(kind: Entry, entries: Sequence[Entry]) -> bool:
    """Tell whether a class is stopped or resumed, and the note does not say which of its drugs had been taken."""
    is_resumed = bool(kind.after and not kind.after.steps and kind.deciding.when == "plan" and kind.deciding.action)
    if not (kind.is_ended_here or is_resumed):
        return False
    members = (entry for entry in entries if entry is not kind and entry.is_of(kind))
    return all(kind.is_ended_here and entry.change in ("started", "allergy") for entry in members)


def _observations(entry: Entry, document: Document, date: str, refers_back: bool) -> Iterator[Observation]:
    ingredients = sorted(identity(entry.name, entry.concept))
    before, after = entry.before, entry.after
    shown = [entry.deciding, *(mention for side in (before, after) if side for mention in side.mentions[:1])]
    quotes = tuple(dict.fromkeys(_quote(document, mention.name, date) for mention in shown))
    since = _start(m for m in entry.mentions if m.when == "current") if before else None
    start = _start(after.mentions) if after else entry.start_date
    is_prescribed = bool(after and any(m.when != "current" and (m.duration or m.frequency) for m in after.mentions))

    def stages(steps: Sequence[Step], name: str) -> tuple[Dosage, ...]:
        return stages_of([at_site(step, entry.site) for step in steps or [Step()]], name, ingredients)

    for name in ingredients:
        yield Observation(
            date,
            document.id,
            " / ".join(ingredients),
            name,
            bool(entry.ingredients),
            _change(entry),
            undated(stages(before.steps, name)) if before else None,
            stages(after.steps, name) if after else None,
            None if before or after else undated(stages(entry.deciding.steps, name)),
            is_prescribed,
            since,
            start if period(start) else None,
            entry.end_date if period(entry.end_date) else None,
            _texts(entry.reason),
            _texts(entry.adverse_event),
            quotes,
            entry.site,
            refers_back,
        )


def _change(entry: Entry) -> str:
    if entry.change == "continued" and entry.after and entry.after.doubt in (DISAGREE, UNSTATED):
        return UNCLEAR
    return "left_off_list" if entry.is_left_off else entry.change


def _start(mentions: Iterable[Medication]) -> str | None:
    return next((m.start_date for m in mentions if m.status == "active" and period(m.start_date)), None)


def _texts(spans: Iterable[Span]) -> tuple[str, ...]:
    return tuple(" ".join(span.text.split()) for span in spans)


def _quote(document: Document, name: Span, date: str) -> Quote:
    """Quote the name's sentence or line."""
    before = _BREAK.split(document.text[max(0, name.start - _REACH) : name.start + 1])[-1][:-1].lstrip()
    after = _BREAK.split(document.text[name.end : name.end + _REACH], maxsplit=1)[0].rstrip()
    before = f"…{before.partition(' ')[2]}" if len(before) >= _REACH - 1 else before
    after = f"{after.rpartition(' ')[0]}…" if len(after) >= _REACH - 1 else after
    return Quote(document.id, date, before, " ".join(name.text.split()), after)
