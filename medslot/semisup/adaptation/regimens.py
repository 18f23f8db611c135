"""A row's dose, where no mention has it, picks out the words near the drug that read as it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from medslot.clinical.orders import order_steps
from medslot.clinical.regimens import read_medication
from medslot.document import Entity, Medication, Step
from medslot.formats.annotations import attach
from medslot.formats.orders import Order
from medslot.languages.phrases import tokenize
from medslot.models.adapted.records import overlap
from medslot.models.records.labels import HAS_ROLE
from medslot.models.rules.regimens import find_regimens
from medslot.semisup.adaptation.drafts import Draft, Guess, is_old_dose
from medslot.semisup.adaptation.rows import fits, match

_FARTHEST_DOSE, _FARTHEST_FREQUENCY = 120, 40
"""In characters, from the name and from the dose."""


def link_regimens(draft: Draft, rows: Sequence[Order]) -> int:
    """Give each row's regimen to the nearest mention that can be read so. Return how many mentions changed."""
    by_start = {guess.name.start: guess for guess in draft.guesses}
    drugs = [
        ([by_start[mention.name.start] for mention in drug.entry.mentions], drug.rows)
        for drug in match(draft.records(), rows)
        if drug.entry
    ]
    changed = 0
    for guesses, own in drugs:
        for row in own:
            if any(_holds(row, guess.medication.steps) for guess in guesses):
                continue
            readings = [reading for guess in guesses for reading in _readings(draft, guess, row)]
            if readings:
                _, guess, spans = min(readings, key=lambda reading: reading[0])
                _take(draft, guess, spans, [row, *(r for r in own if _holds(r, guess.medication.steps))])
                changed += _holds(row, guess.medication.steps)
    return changed


def _holds(row: Order, steps: Sequence[Step]) -> bool:
    """Tell whether a regimen has a row's dose, and its times a day too."""
    is_timed = any(step.per_day_high for step in steps) or not any(step.per_day_high for step in order_steps(row))
    return bool(fits(row, steps)) and is_timed


def _readings(draft: Draft, guess: Guess, row: Order) -> Iterator[tuple[int, Guess, list[Entity]]]:
    """Yield each dose, perhaps with a frequency, that reads as the row, with its distance from the name."""
    seen = [(span, other.medication) for other in draft.guesses for span in other.attributes if span.label in HAS_ROLE]
    # An old dose on the list before the encounter is no mistake of the reader's.
    old = [span for span, medication in seen if row.side != "after" and is_old_dose(span, medication)]
    text, reach = draft.note.text, _FARTHEST_DOSE + 2 * _FARTHEST_FREQUENCY
    tokens = tokenize(text, max(guess.name.start - reach, 0), guess.name.end + reach)
    found = [*(span for span, _ in seen), *find_regimens(text, tokens, [other.name for other in draft.guesses])]
    spans = [span for span in found if not any(overlap(span, other) for other in old)]
    for dose in spans:
        if dose.label != "dose" or _gap(guess.name, dose) > _FARTHEST_DOSE or not _may_own(draft, guess, dose):
            continue
        times = [span for span in spans if span.label == "frequency" and _may_own(draft, guess, span)]
        near = sorted((span for span in times if _gap(dose, span) <= _FARTHEST_FREQUENCY), key=lambda s: _gap(dose, s))
        for chosen in (*([dose, span] for span in near), [dose]):
            chosen = [replace(span, role="dose", score=None) for span in chosen]
            if _holds(row, _read(draft, guess, chosen).steps):
                yield _gap(guess.name, dose), guess, chosen
                break


def _may_own(draft: Draft, guess: Guess, span: Entity) -> bool:
    """A wrong row must not fetch a neighbour's dose from beyond the neighbour's name."""
    start, end = min(guess.name.start, span.start), max(guess.name.end, span.end)
    owners = (
        other for other in draft.guesses if other is not guess and any(overlap(span, a) for a in other.attributes)
    )
    is_behind = any(
        start <= other.name.start < end or _gap(other.name, span) < _gap(guess.name, span) for other in owners
    )
    return not is_behind and not any(overlap(span, other.name) for other in draft.guesses)


def _take(draft: Draft, guess: Guess, chosen: list[Entity], rows: Sequence[Order]) -> None:
    """Link the spans beside the mention's own or, if the rows then do not hold, in their place."""
    others = [span for span in guess.attributes if not any(overlap(span, new) for new in chosen)]
    aside = [span for span in others if span.label not in HAS_ROLE or span.role not in (None, "dose")]
    for kept in (others, aside):
        attributes = sorted([*kept, *chosen], key=lambda span: span.start)
        medication = _read(draft, guess, attributes)
        if all(_holds(row, medication.steps) for row in rows):
            for other in draft.guesses:
                other.attributes = [span for span in other.attributes if not any(overlap(span, new) for new in chosen)]
            guess.medication, guess.attributes = medication, attributes
            return


def _read(draft: Draft, guess: Guess, attributes: Sequence[Entity]) -> Medication:
    old = guess.medication
    medication = Medication(old.name, status=old.status, when=old.when, action=old.action, concept=old.concept)
    for span in attributes:
        attach(medication, span)
    taken = sorted({(s.start, s.end) for other in draft.guesses for s in (other.name, *other.attributes, *attributes)})
    medication.steps = read_medication(medication, draft.note.text, taken)
    return medication


def _gap(one: Entity, other: Entity) -> int:
    return max(one.start - other.end, other.start - one.end, 0)
