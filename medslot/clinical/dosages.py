"""How much of one ingredient a regimen gives, in units that can be compared from note to note."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from math import ceil
from typing import NamedTuple

from medslot.clinical.doses import is_close
from medslot.clinical.sites import is_local
from medslot.document import Step
from medslot.languages.lexicon import lexicon

_PER_DAY = {"hour": 24, "day": 1}


class Dosage(NamedTuple):
    """One stage of a regimen, with the steps that run side by side added up."""

    daily_low: float | None = None
    daily_high: float | None = None
    unit: str | None = None
    dose_low: float | None = None
    dose_high: float | None = None
    per_day_low: float | None = None
    per_day_high: float | None = None
    as_needed: bool = False
    route: str | None = None
    mme: float | None = None
    average: float | None = None
    """The most a day, or its average where some days have no dose."""
    days: int | None = None
    words: str | None = None

    @property
    def detail(self) -> int:
        """Rank what is known: a measure above a count of tablets, and a day's amount above one dose."""
        if not (self.average or self.dose_high):
            return 0
        return 1 + bool(self.average) + 2 * _is_measure(self.unit)


def stages_of(steps: Sequence[Step], ingredient: str, ingredients: Sequence[str]) -> tuple[Dosage, ...]:
    """Return an ingredient's stages, in turn. What holds only on a condition is no stage."""
    steps = [step for index, step in enumerate(steps) if not (index and step.condition and not step.as_needed)]
    if len(steps) > 1 and all(step.days and not step.stage for step in steps[:-1]):
        steps = [replace(step, stage=number) for number, step in enumerate(steps, 1)]
    own = sorted((_share(step, ingredient, ingredients) for step in steps), key=_stage)
    stages = [_together(list(beside)) for _, beside in groupby(own, _stage)]
    if all(stage.days for stage in stages[:-1]):
        return tuple(stages) or (Dosage(),)
    return (undated(stages),)


def at_site(step: Step, site: str | None) -> Step:
    """Two grams of a gel are not two grams of its drug."""
    return _dosed(step, (None, None), (None, None), None) if is_local(site) and step.dose_unit == "g" else step


def undated(stages: Sequence[Dosage]) -> Dosage:
    """Return stages that cannot be placed in time as one, whose dose is unknown if there are several."""
    if len(stages) == 1:
        return stages[0]._replace(days=None)
    return Dosage(route=stages[0].route, words="; ".join(filter(None, (stage.words for stage in stages))) or None)


def compare(old: Dosage, new: Dosage) -> str | None:
    """Return `increased`, `decreased` or `changed`, or None if the two state nothing that differs."""
    if old.unit == new.unit and old.average and new.average:
        if _differ(old.average, new.average):
            return "increased" if new.average > old.average else "decreased"
        differ = _differ(old.daily_low, new.daily_low) or old.as_needed != new.as_needed
    elif old.unit == new.unit:
        differ = _differ(old.dose_high, new.dose_high) or _differ(old.per_day_high, new.per_day_high)
    else:
        differ = (_is_measure(old.unit) and _is_measure(new.unit)) or _differ(old.per_day_high, new.per_day_high)
    return "changed" if differ or (old.route and new.route and old.route != new.route) else None


def in_base_unit(amount: float | None, unit: str | None) -> tuple[float | None, str | None]:
    """Return masses in mg, also by weight, and volumes in mL."""
    if not unit:
        return amount, None
    measure, slash, rest = unit.partition("/")
    size, base = lexicon().size(measure)
    return amount and round(amount * size, 9), base + slash + rest


def _stage(step: Step) -> int:
    return step.stage or 1


def _differ(one: float | None, other: float | None) -> bool:
    return bool(one and other and not is_close(one, other))


def _is_measure(unit: str | None) -> bool:
    """Tablets and spoonfuls do not say how much of the drug they hold."""
    return bool(unit) and (unit == "unit" or (unit != "mL" and bool(lexicon().ucum(unit or ""))))


def _share(step: Step, ingredient: str, ingredients: Sequence[str]) -> Step:
    """Return a step as one ingredient's. A combination's amount that names no ingredient is nobody's."""
    if len(ingredients) > 1:
        step = step if ingredient in lexicon().facts["oral_mme"] else replace(step, daily_mme=None)
        if amount := next((amount for amount in step.amounts if amount.ingredient == ingredient), None):
            low, high = _times_a_day(step)
            daily = low and low * amount.low, high and high * amount.high
            return _dosed(step, (amount.low, amount.high), daily, amount.unit)
        if _is_measure(step.dose_unit):
            return _dosed(step, (None, None), (None, None), None)
    elif step.rate_unit and step.rate_high and _is_patch(step):
        unit, _, time = step.rate_unit.rpartition("/")
        if times := _PER_DAY.get(time):
            daily = (step.rate_low or step.rate_high) * times, step.rate_high * times
            return _dosed(step, (None, None), daily, unit)
    return step


def _is_patch(step: Step) -> bool:
    """A drip's rate changes by the hour, but a patch's holds all day."""
    return step.route == "transdermal" or (not step.route and 0 < (step.per_day_high or 0) < 1)


def _times_a_day(step: Step) -> tuple[float | None, float | None]:
    """Go by the day's total where there is one, as a stated maximum has lowered it."""
    if step.dose_low and step.dose_high:
        low, high = step.daily_dose_low, step.daily_dose_high
        return low and low / step.dose_low, high and high / step.dose_high
    if (step.per_day_low or 0) < 1 or step.max_dose:
        return None, None
    return None if step.as_needed or step.up_to else step.per_day_low, step.per_day_high


def _dosed(step: Step, dose: Sequence[float | None], daily: Sequence[float | None], unit: str | None) -> Step:
    return replace(
        step, dose_low=dose[0], dose_high=dose[1], daily_dose_low=daily[0], daily_dose_high=daily[1], dose_unit=unit
    )


def _alone(step: Step) -> Dosage:
    amounts = step.daily_dose_low, step.daily_dose_high, step.dose_low, step.dose_high
    daily_low, daily_high, low, high = (in_base_unit(amount, step.dose_unit)[0] for amount in amounts)
    average = daily_high or (high * step.per_day_high if high and step.per_day_high else None)
    unit = in_base_unit(None, step.dose_unit)[1]
    timing = step.per_day_low, step.per_day_high, step.as_needed
    return Dosage(
        daily_low, daily_high, unit, low, high, *timing, step.route, step.daily_mme, average, _days(step), step.text
    )


def _days(step: Step) -> int | None:
    if step.days and not step.cycle_days:
        return ceil(step.days)
    if step.doses and not step.as_needed:
        if step.per_day_low:
            return int((step.doses - 1) / step.per_day_low + 1e-6) + 1
        return 1 if step.doses == 1 else None
    return None


def _together(steps: Sequence[Step]) -> Dosage:
    parts = [_alone(step) for step in steps]
    if len(parts) == 1:
        return parts[0]
    routes, lengths = {part.route for part in parts} - {None}, {part.days for part in parts}
    whole = Dosage(
        as_needed=any(part.as_needed for part in parts),
        route=routes.pop() if len(routes) == 1 else None,
        mme=_total([part.mme for part in parts]),
        days=None if None in lengths else max(filter(None, lengths)),
        words="; ".join(filter(None, (part.words for part in parts))) or None,
    )
    if len({part.unit for part in parts}) > 1:
        return whole
    return whole._replace(
        daily_low=_total([part.daily_low for part in parts if not part.as_needed]),
        daily_high=_total([part.daily_high for part in parts]),
        unit=parts[0].unit,
        average=_total([part.average for part in parts]),
    )


def _total(amounts: Sequence[float | None]) -> float | None:
    return round(sum(filter(None, amounts)), 9) if amounts and all(amounts) else None
