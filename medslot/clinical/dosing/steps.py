"""From a medication's spans to its steps."""

from collections.abc import Iterator

from medslot.clinical.dosing.asides import (
    blank_old_doses,
    mark_asides,
    mark_changes,
    mark_combinations,
    mark_insulin_steps,
)
from medslot.clinical.dosing.dose import Dose, Product, as_dose, read_dose
from medslot.clinical.dosing.grammar import read_phrases
from medslot.clinical.dosing.ownership import own_phrases
from medslot.clinical.dosing.phrases import AMOUNTS, FREQUENCIES, Phrase, of_kind
from medslot.clinical.dosing.shorthand import mark_shorthand
from medslot.clinical.dosing.stages import Stage, split_stages
from medslot.clinical.dosing.timing import Range, read_days, read_per_day, read_route
from medslot.clinical.dosing.tokens import Cover, Token, read_tokens
from medslot.document import Medication, Step

# How many characters before and after a span can change its meaning.
_MARGINS = (48, 80)
_MAY_CHANGE_DOSE = AMOUNTS | {"number", "schedule", "ceiling", "by", "form", "word"}


def read_steps(medication: Medication, text: str) -> list[Step]:
    """Return a medication's regimen as numbers: no step if it has no dosing spans, and several for a taper."""
    dosing = [*medication.dose, *medication.route, *medication.frequency, *medication.duration]
    if not dosing:
        return []
    spans, reasons = Cover(dosing), Cover(medication.reason)
    windows = Cover([medication.name, *dosing], _MARGINS)
    phrases: list[Phrase] = []
    for start, end in zip(windows.starts, windows.ends, strict=True):
        tokens = read_tokens(text, start, end, medication.name, spans)
        if end < len(text):
            tokens.append(Token("word", "", end, end))  # The text goes on, so the last phrase may be cut short.
        blank_old_doses(tokens)
        nearby = list(read_phrases(tokens))
        mark_combinations(nearby, medication.name, text)
        mark_shorthand(nearby, medication.name, text)
        mark_changes(nearby, text)
        mark_insulin_steps(nearby)
        mark_asides(nearby)
        phrases += own_phrases(nearby, spans, reasons)
    return list(_steps(split_stages(phrases)))


def _steps(stages: list[Stage]) -> Iterator[Step]:
    """A later step keeps the dose, route and frequency that it does not restate: "40 mg daily, then 20 mg"."""
    product = Product()
    dose, route, per_day = None, None, None
    for stage in stages:
        kinds = {phrase.kind for phrase in stage}
        own_dose = read_dose(stage, product)
        dose = own_dose if kinds & _MAY_CHANGE_DOSE else dose
        if kinds & {"route", "both_sides", "od"}:
            route = read_route(stage, product.form) or (None if kinds & {"route"} else route)
        if kinds & {*FREQUENCIES, "single", "prn", "most_per_day", "rate"} or not kinds & {*AMOUNTS, "duration"}:
            per_day = read_per_day(stage, product.form)
        yield _step(stage, dose, route, per_day, read_days(stage, is_only_step=len(stages) == 1))


def _step(stage: Stage, dose: Dose | None, route: str | None, per_day: Range | None, days: float | None) -> Step:
    as_needed = any(phrase.kind == "prn" for phrase in stage)
    dose, per_day, total = _apportion(stage, dose, per_day)
    unit = dose.unit if dose else total.unit if total else None
    least, most = _daily_range(stage, total, as_needed)
    return Step(
        dose_low=_tidy(dose.low) if dose else None,
        dose_high=_tidy(dose.high) if dose else None,
        dose_unit=unit if dose or most else None,
        route=route,
        per_day_low=float(per_day[0]) if per_day else None,
        per_day_high=float(per_day[1]) if per_day else None,
        as_needed=as_needed,
        days=_tidy(days),
        daily_dose_low=_tidy(least),
        daily_dose_high=_tidy(most),
    )


def _apportion(stage: Stage, dose: Dose | None, per_day: Range | None) -> tuple[Dose | None, Range | None, Dose | None]:
    """Return the dose, the administrations a day and the day's total, telling a total from a dose."""
    kinds = [phrase.kind for phrase in stage]
    totals = [as_dose(phrase) for phrase in stage if phrase.kind == "day_total"]
    total = totals[0] if len(set(totals)) == 1 and "unsure" not in kinds else None
    if "divided" in kinds:
        parts = stage[kinds.index("divided")]
        is_daily = bool(totals) or "daily" in kinds
        if "frequency" not in kinds:
            per_day = (parts.low, parts.high) if parts.low and parts.high and is_daily else None
        return None, per_day, total or (dose if is_daily else None)
    if per_day and per_day[1] > 1 and _is_per_day(kinds):
        return None, per_day, None  # "1500 mg a day, tid" is probably a total, and "500 mg daily bid" a slip.
    if total and not dose:
        return total if per_day == (1, 1) else None, per_day, total
    return dose, per_day, dose.times(*per_day) if dose and per_day and per_day[0] >= 1 else None


def _is_per_day(kinds: list[str]) -> bool:
    """Tell whether "daily" comes straight after the amount, ahead of the other frequency."""
    return next((kind for kind in kinds if kind in FREQUENCIES), None) == "daily"


def _daily_range(stage: Stage, total: Dose | None, as_needed: bool) -> tuple[float | None, float | None]:
    """An as-needed drug has only a most per day. A stated maximum lowers it, or hides it if in another unit."""
    if not total or of_kind(stage, "both_sides") or (total.unit == "unit" and of_kind(stage, "supplement")):
        return None, None
    most = total.high
    for phrase in stage:
        if phrase.kind == "ceiling" and phrase.name == total.unit and phrase.high:
            most = min(most, phrase.high)
        elif as_needed and (
            phrase.kind == "ceiling" or (phrase.kind == "most_per_day" and of_kind(stage, "frequency"))
        ):
            return None, None
    return None if as_needed else min(total.low, most), most


def _tidy(number: float | None) -> float | None:
    """Drop the noise of binary arithmetic: 0.1 mg x 3 is 0.3."""
    return None if number is None else round(float(number), 9)
