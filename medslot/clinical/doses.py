"""How two regimens compare. Only what both state, in units that convert, can differ."""

from collections.abc import Iterator, Sequence
from math import isclose

from medslot.document import Step
from medslot.languages.lexicon import lexicon

Steps = Sequence[Step]

# A third of a tablet is written 0.33.
_TOLERANCE = 0.015


def has_dose(steps: Steps) -> bool:
    return any(step.dose_low is not None or step.daily_dose_high is not None for step in steps)


def are_comparable(one: Steps, other: Steps) -> bool:
    """Tell whether all the doses convert to one unit, which tablets and milligrams do not."""
    return len({lexicon().size(step.dose_unit)[1] for step in (*one, *other) if step.dose_unit}) < 2


def agree(one: Steps, other: Steps) -> bool:
    """Tell whether the regimen with fewer steps says nothing against the other."""
    shorter, longer = sorted((one, other), key=len)
    return all(any(_steps_agree(step, rival) for rival in longer) for step in shorter)


def sizes(one: Steps, other: Steps) -> tuple[float, float] | None:
    """Return the daily totals with which two regimens begin or, failing those, their doses."""
    keys = ["daily_dose_high", *["dose_high"] * (len(one) == len(other) == 1)]
    for key in keys if one and other and are_comparable(one, other) else ():
        first, second = ([_in_base(s, key) for s in steps if s.stage == steps[0].stage] for steps in (one, other))
        if all(first) and all(second):
            return sum(first), sum(second)
    return None


def times_in(steps: Steps) -> set[str]:
    """Return the times of day of some steps. One note may call the same dose the evening's and the night's."""
    return {"night" if time == "evening" else time for step in steps for time in step.times_of_day}


def is_close(one: float, other: float) -> bool:
    return isclose(one, other, rel_tol=_TOLERANCE)


def _steps_agree(one: Step, other: Step) -> bool:
    if one.times_of_day and other.times_of_day and times_in([one]).isdisjoint(times_in([other])):
        return False
    return all(is_close(first, second) for first, second in _numbers(one, other) if first and second)


def _numbers(one: Step, other: Step) -> Iterator[tuple[float | None, float | None]]:
    yield one.per_day_high, other.per_day_high
    if one.rate_unit == other.rate_unit:
        yield one.rate_high, other.rate_high
    if are_comparable([one], [other]):
        yield from ((_in_base(one, key), _in_base(other, key)) for key in ("dose_low", "dose_high"))
        if not (one.dose_high and other.dose_high):
            yield _in_base(one, "daily_dose_high"), _in_base(other, "daily_dose_high")
    theirs = {(amount.ingredient, amount.unit): amount.high for amount in other.amounts}
    yield from ((amount.high, theirs.get((amount.ingredient, amount.unit))) for amount in one.amounts)


def _in_base(step: Step, key: str) -> float:
    """A weekly dose is spread over its week, so that it compares with a daily one."""
    size = getattr(step, key)
    if key == "daily_dose_high" and step.dose_high and step.per_day_high:
        size = step.dose_high * step.per_day_high
    return float(size or 0) * lexicon().size(step.dose_unit or "")[0]
