"""A step's numbers and a note's particulars in words, for the printed table and the page."""

from collections.abc import Sequence
from itertools import groupby

from medslot.document import Amount, Document, Step


def describe_step(step: Step) -> str:
    """Return all that a step says: "5–10 mg · oral · 4–6×/day · as needed"."""
    shows_total = step.dose_low is None or step.per_day_high != 1
    parts = [
        how_much(step),
        step.route,
        rate(step),
        how_often(step),
        ", ".join((*step.times_of_day, *map(str.title, step.weekdays))),
        "as needed" if step.as_needed else "",
        f"{step.days:g} day{'' if step.days == 1 else 's'}" if step.days else "",
        f"of every {step.cycle_days:g}" if step.cycle_days else "",
        f"{step.doses:g} dose{'' if step.doses == 1 else 's'}" if step.doses else "",
        daily_total(step) if shows_total else "",
        step.condition,
    ]
    return " · ".join(filter(None, parts))


def describe_regimen(steps: Sequence[Step]) -> str:
    """Return steps in one line: "and" joins those that run side by side, and "then" those that follow."""
    stages = groupby(enumerate(steps), key=lambda item: item[1].stage or -item[0])
    return ", then ".join(
        filter(None, (" and ".join(filter(None, (describe_step(s) for _, s in own))) for _, own in stages))
    )


def rate(step: Step) -> str:
    """Return the rate of an infusion or a patch, or nothing."""
    return _amount(step.rate_low, step.rate_high, step.rate_unit)


def describe_amount(amount: Amount) -> str:
    """Return one ingredient's share of a dose: "codeine 30–60 mg"."""
    return f"{amount.ingredient} {_amount(amount.low, amount.high, amount.unit)}"


def describe_note(document: Document) -> str:
    """Return a note's patient, date and kept columns: "patient 42 · 2024-03-01 · ward: 3"."""
    kept = (item for item in document.meta.items() if isinstance(item[1], str))
    parts = [document.patient and f"patient {document.patient}", document.date, *map(": ".join, kept)]
    return " · ".join(filter(None, parts))


def how_much(step: Step) -> str:
    """Return the dose of one administration, or nothing if it is not known."""
    return _amount(step.dose_low, step.dose_high, step.dose_unit)


def any_amount(step: Step) -> str:
    """Return the dose or, failing that, what else was read of the amount."""
    return how_much(step) or rate(step) or daily_total(step)


def daily_total(step: Step) -> str:
    """Return the dose of a day, or nothing if it is not known."""
    amount = _amount(step.daily_dose_low, step.daily_dose_high, step.dose_unit)
    return amount and f"{amount}/day"


def how_often(step: Step) -> str:
    """Return the administrations a day, or in the period that gives whole numbers; nothing if they are not known."""
    low, high = step.per_day_low, step.per_day_high
    if not (low and high):
        return ""
    if step.interval_hours_high and step.interval_hours_high > 24 and step.interval_hours_high % 24:
        return f"every {_range(step.interval_hours_low, step.interval_hours_high)} hours"
    if low >= 1:
        return f"{_range(None if step.up_to else round(low, 2), round(high, 2))}×/day"
    weekly = round(low * 7, 6), round(high * 7, 6)
    if all(times == round(times) for times in weekly):
        return f"{_range(*weekly)}×/week"
    return f"every {_range(round(1 / high, 2), round(1 / low, 2))} days"


def _amount(low: float | None, high: float | None, unit: str | None) -> str:
    return f"{_range(low, high)} {unit or ''}".rstrip() if high else ""


def _range(low: float | None, high: float) -> str:
    if low is None:
        return f"up to {high:.12g}"
    return f"{high:.12g}" if low == high else f"{low:.12g}–{high:.12g}"
