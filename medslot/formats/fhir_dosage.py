"""A mention's steps as FHIR dosages. What FHIR's timing cannot say is left to the text."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from math import lcm
from operator import add
from typing import Any

from medslot.document import Medication, Span, Step
from medslot.formats.rows import STEPS_WITH_WORDS
from medslot.languages.lexicon import lexicon

Json = dict[str, Any]

SNOMED = "http://snomed.info/sct"
_UCUM = "http://unitsofmeasure.org"
_EVENTS = {"morning": "MORN", "noon": "NOON", "afternoon": "AFT", "evening": "EVE", "night": "NIGHT"}


def dosages(medication: Medication) -> list[Json]:
    """Return a dosage for each step. Those with one `sequence` run side by side."""
    spans = {*medication.dose, *medication.route, *medication.frequency, *medication.duration}
    words = " ".join(word for span in sorted(spans, key=lambda s: (s.start, s.end)) for word in span.text.split())
    steps = _with_other_doses(medication.steps, spans) or [Step()]
    return [
        {
            "sequence": (step.stage or number) if len(steps) > 1 else None,
            "text": step.text or (words if number <= STEPS_WITH_WORDS else None),
            **_dosage(step),
        }
        for number, step in enumerate(steps, start=1)
    ]


def _with_other_doses(steps: list[Step], spans: Iterable[Span]) -> list[Step]:
    """Put back an old or proposed dose, which a step's words leave out. The condition is then not the step's."""
    others = sorted((span for span in spans if span.role not in (None, "dose", "maximum")), key=lambda s: s.start)
    if len(steps) != 1 or not others:
        return steps
    (step,), words = steps, (steps[0].text or "").split("…")
    if len(words) == len(others) + 1:
        between = [" ".join(span.text.split()) for span in others]
        step = replace(step, text="".join(map(add, words, [*between, ""])))
    is_proposed = any(span.role == "proposed" for span in others)
    return [replace(step, condition=None) if is_proposed else step]


def _dosage(step: Step) -> Json:
    code = lexicon().snomed(step.route or "")
    dose = _quantities("dose", step.dose_low, step.dose_high, step.dose_unit)
    rate = _quantities("rate", step.rate_low, step.rate_high, step.rate_unit)
    return {
        "additionalInstruction": [{"text": step.condition}],
        # Days on and days off would read as every day.
        "timing": None if step.cycle_days else {"repeat": _repeat(step)},
        "asNeededBoolean": step.as_needed or None,
        "route": {"coding": [code and {"system": SNOMED, "code": code}], "text": step.route},
        "doseAndRate": [dose | rate],
        "maxDosePerPeriod": {
            "numerator": _quantity(step.max_dose, step.max_dose_unit),
            "denominator": _quantity(*_period(step.max_dose_hours)),
        }
        if step.max_dose and step.max_dose_hours
        else None,
    }


def _repeat(step: Step) -> Json:
    repeat = _interval(step) or _on_weekdays(step) or _frequency(step.per_day_low, step.per_day_high)
    if step.up_to and repeat:
        repeat = repeat | {"frequency": None, "frequencyMax": repeat.get("frequencyMax") or repeat["frequency"]}
    is_named = _EVENTS.keys() >= set(step.times_of_day)
    return {
        "boundsDuration": _quantity(step.days, "day") | {"unit": "d"} if step.days else None,
        "count": int(step.doses) if step.doses and step.doses == int(step.doses) else None,
        **repeat,
        "dayOfWeek": list(step.weekdays),
        "when": [_EVENTS[time] for time in step.times_of_day] if is_named else None,
    }


def _interval(step: Step) -> Json:
    """Every eight hours is not just three times a day."""
    low, high = step.interval_hours_low, step.interval_hours_high
    if not (low and high) or (step.per_day_high and abs(step.per_day_high * low - 24) > 0.1):
        return {}
    size, unit = (24, "d") if low % 24 == high % 24 == 0 else (1 / 60, "min") if low < 1 else (1, "h")
    longest = _number(high / size) if high > low else None
    return {"frequency": 1, "period": _number(low / size), "periodMax": longest, "periodUnit": unit}


def _on_weekdays(step: Step) -> Json:
    """Beside `dayOfWeek`, the frequency is that on each of those days."""
    if not (step.weekdays and step.per_day_low and step.per_day_high):
        return {}
    low, high = (round(times * 7 / len(step.weekdays), 6) for times in (step.per_day_low, step.per_day_high))
    return _frequency(low, high) if low >= 1 else {}


@lru_cache(1024)
def _frequency(per_day_low: float | None, per_day_high: float | None) -> Json:
    """FHIR counts whole administrations in a period: 3/7 a day is 3 in 7 days."""
    if not (per_day_low and per_day_high):
        return {}
    low, high = (Fraction(per_day).limit_denominator(10_000) for per_day in (per_day_low, per_day_high))
    if not low:
        return {}
    if low != high and low.numerator == high.numerator == 1:
        return {"frequency": 1, "period": high.denominator, "periodMax": low.denominator, "periodUnit": "d"}
    if 1 <= low < high and lcm(low.denominator, high.denominator) > 1:
        return {"frequency": 1, "period": _number(24 / high), "periodMax": _number(24 / low), "periodUnit": "h"}
    days = lcm(low.denominator, high.denominator)
    most = int(high * days) if high != low else None
    return {"frequency": int(low * days), "frequencyMax": most, "period": days, "periodUnit": "d"}


def _quantities(kind: str, low: float | None, high: float | None, unit: str | None) -> Json:
    if low is None or high is None:
        return {}
    if low == high:
        return {f"{kind}Quantity": _quantity(low, unit)}
    return {f"{kind}Range": {"low": _quantity(low, unit), "high": _quantity(high, unit)}}


def _quantity(value: float, unit: str | None) -> Json:
    code = lexicon().ucum(unit or "")
    return {"value": _number(value), "unit": unit, "system": code and _UCUM, "code": code}


def _period(hours: float) -> tuple[float, str]:
    return (hours, "hour") if hours % 24 else (hours / 24, "day")


def _number(value: float | Fraction) -> float:
    """A FHIR decimal shows its precision, so 5 must not become 5.0."""
    rounded = round(float(value), 9)
    return int(rounded) if rounded.is_integer() else rounded
