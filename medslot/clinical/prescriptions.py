"""The prescriptions of one drug that are running, as mention follows mention."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isclose

from medslot.clinical.same_drug import are_other_products
from medslot.document import Medication, Step

DISAGREE = "mentions disagree"
UNSTATED = "changed to a dose that is not stated"

# Real notes run two or three side by side; more is a disagreement, and costs time.
_MOST_SIDE_BY_SIDE = 8


@dataclass(frozen=True, slots=True)
class Regimen:
    """How a drug is taken. `mentions` decide it; `doubt` says why a dose that the note gives is not in `steps`."""

    steps: tuple[Step, ...]
    mentions: tuple[Medication, ...]
    doubt: str | None = None


def restate(running: Sequence[Regimen], mention: Medication, is_later: bool) -> list[Regimen]:
    """Return what runs after an active mention. `is_later` says that it speaks of a later time than all that runs."""
    new = Regimen(tuple(mention.steps), (mention,))
    is_changed = mention.action in ("increase", "decrease")
    if not running:
        return [new]
    rivals = [old for old in running if not _is_beside(old, mention, is_later)]
    if not rivals:
        return [*running, new] if len(running) < _MOST_SIDE_BY_SIDE else [replace(new, steps=(), doubt=DISAGREE)]
    if not _has_dose(mention.steps) and (is_changed or mention.dose) and is_later:
        new = replace(new, doubt=UNSTATED if is_changed else None)
    elif agreeing := next((old for old in rivals if not old.doubt and _agree(old.steps, new.steps)), None):
        is_fuller = _detail(new.steps) > _detail(agreeing.steps)
        new = new if is_fuller else replace(agreeing, mentions=(*agreeing.mentions[:1], mention))
        rivals = [agreeing]
    elif not _has_dose(mention.steps) and (not is_later or _detail(new.steps) == 0):
        return list(running)
    elif not (is_later or is_changed or mention.action == "start" or rivals[0].doubt == UNSTATED):
        if rivals[0].mentions[0].action in ("increase", "decrease") and not rivals[0].doubt:
            return list(running)
        new = Regimen((), (rivals[0].mentions[0], mention), DISAGREE)
    return [*(old for old in running if not any(old is rival for rival in rivals)), new]


def end(running: Sequence[Regimen], mention: Medication) -> list[Regimen]:
    """Return what runs after a stop or a hold: other products, and another dose that was started in its place."""
    return [
        old
        for old in running
        if (are_other_products(old.mentions[0], mention) and (len(running) > 1 or _is_as_late(old, mention)))
        or (_is_as_late(old, mention) and old.mentions[0].action and not _agree(old.steps, mention.steps))
    ]


def combine(running: Sequence[Regimen]) -> Regimen | None:
    """Return prescriptions that run side by side as one regimen."""
    if len(running) < 2:
        return running[0] if running else None
    doubt = next((regimen.doubt for regimen in running if regimen.doubt), None)
    steps = (step if step.stage else replace(step, stage=1) for regimen in running for step in regimen.steps)
    return Regimen(() if doubt else tuple(steps), tuple(m for regimen in running for m in regimen.mentions), doubt)


def _is_as_late(old: Regimen, mention: Medication) -> bool:
    return old.mentions[-1].when == mention.when


def _is_beside(old: Regimen, mention: Medication, is_later: bool) -> bool:
    """A rescue dose goes beside a regular one. So does, in one list, an evening dose or another product."""
    if not (_has_dose(old.steps) and _has_dose(mention.steps)) or _agree(old.steps, mention.steps):
        return False
    first, second = old.steps[0], mention.steps[0]
    if first.as_needed != second.as_needed and first.dose_low != second.dose_low:
        return True
    for key in ("times_of_day", "weekdays"):
        these, those = ({time for step in steps for time in getattr(step, key)} for steps in (old.steps, mention.steps))
        if these and those and these.isdisjoint(those):
            return not is_later or mention.action is not None
    return not is_later and are_other_products(old.mentions[0], mention)


def _has_dose(steps: Sequence[Step]) -> bool:
    return any(step.dose_low is not None or step.daily_dose_high is not None for step in steps)


def _detail(steps: Sequence[Step]) -> int:
    return sum(
        8 * (step.dose_low is not None)
        + 4 * (step.daily_dose_high is not None)
        + 2 * (step.per_day_high is not None)
        + (step.days is not None)
        for step in steps
    )


def _agree(one: Sequence[Step], other: Sequence[Step]) -> bool:
    """Tell whether the shorter regimen says nothing against the longer."""
    shorter, longer = sorted((one, other), key=len)
    return all(any(steps_agree(step, rival) for rival in longer) for step in shorter)


def steps_agree(one: Step, other: Step) -> bool:
    if one.dose_unit and other.dose_unit and one.dose_unit != other.dose_unit:
        return False
    keys = ("dose_low", "dose_high", "per_day_high", "daily_dose_high", "rate_high")
    pairs = ((getattr(one, key), getattr(other, key)) for key in keys)
    if not all(isclose(a, b, rel_tol=0.01) for a, b in pairs if a is not None and b is not None):
        return False
    return not (one.times_of_day and other.times_of_day and set(one.times_of_day).isdisjoint(other.times_of_day))
