"""The prescriptions of one drug that are running, as mention follows mention."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from medslot.clinical.doses import Steps, agree, are_comparable, has_dose, is_close, sizes, times_in
from medslot.clinical.same_drug import are_other_products
from medslot.document import Medication, Step
from medslot.languages.lexicon import lexicon

DISAGREE = "mentions disagree"
UNSTATED = "changed to a dose that is not stated"
PARTLY = "only one of the day's doses may have changed"
UNREAD = "the dose was not read as a number"
DOSE_CHANGES = ("increase", "decrease")

_DECISIONS = ("start", *DOSE_CHANGES)
# Real notes run two or three side by side; more is a disagreement, and costs time.
_MOST_SIDE_BY_SIDE = 8
_MOST_STEPS = 32


@dataclass(frozen=True, slots=True)
class Regimen:
    """How a drug is taken. `mentions` decide it, and `doubt` says why the dose is unknown, if not by silence."""

    steps: tuple[Step, ...]
    mentions: tuple[Medication, ...]
    doubt: str | None = None


def regimen_of(mention: Medication) -> Regimen:
    """Return what one mention says."""
    doubt = None
    if not has_dose(mention.steps) and not any(step.rate_high for step in mention.steps):
        is_stated = any(span.role in (None, "dose") for span in mention.dose)
        doubt = UNREAD if is_stated else UNSTATED if mention.action in DOSE_CHANGES else None
    return Regimen(tuple(mention.steps), (mention,), doubt)


def restate(running: Sequence[Regimen], mention: Medication) -> list[Regimen]:
    """Return what runs after an active mention."""
    new = regimen_of(mention)
    if not running:
        return [new]
    # What happens in the course of a stay happens in turn, whereas a list or a plan speaks of one moment.
    is_later = mention.when == "during" or not any(_is_as_late(old, mention) for old in running)
    if is_later and not new.doubt and len(running) > 1 and agree(_side_by_side(running), new.steps):
        return [_fuller(old, new) if agree(old.steps, new.steps) and len(new.steps) < 2 else old for old in running]
    rivals = [old for old in running if not _is_beside(old, mention)]
    if not rivals:
        return [*running, new] if len(running) < _MOST_SIDE_BY_SIDE else [Regimen((), (mention,), DISAGREE)]
    if not is_later:
        same = [old for old in rivals if _is_as_late(old, mention)]
        rivals = [old for old in same if agree(old.steps, new.steps)][:1] or same or rivals
    settled = _succeed(rivals[0], new) if not _is_as_late(rivals[0], mention) or is_later else _settle(rivals[0], new)
    return [*(old for old in running if not any(old is rival for rival in rivals)), settled]


def end(running: Sequence[Regimen], mention: Medication) -> list[Regimen]:
    """Return what runs after a stop or a hold: other products, and another dose that was started in its place."""
    return [
        old
        for old in running
        if (are_other_products(old.mentions[0], mention) and (len(running) > 1 or _is_as_late(old, mention)))
        or (_is_as_late(old, mention) and old.mentions[0].action and not agree(old.steps, mention.steps))
    ]


def combine(running: Sequence[Regimen]) -> Regimen | None:
    """Return prescriptions that run side by side as one regimen."""
    if len(running) < 2:
        return running[0] if running else None
    doubt = next((regimen.doubt for regimen in running if regimen.doubt), None)
    return Regimen(() if doubt else _side_by_side(running), tuple(m for old in running for m in old.mentions), doubt)


def _succeed(old: Regimen, new: Regimen) -> Regimen:
    """A later mention replaces an earlier one, unless it only repeats a part of it."""
    if partly := _change_of_one_dose(old, new):
        return partly
    is_other = are_other_products(old.mentions[0], new.mentions[0]) or not are_comparable(old.steps, new.steps)
    is_changed = new.mentions[0].action in DOSE_CHANGES or (new.doubt and not old.doubt)
    return new if is_other or is_changed or not agree(old.steps, new.steps) else _fuller(old, new)


def _change_of_one_dose(old: Regimen, new: Regimen) -> Regimen | None:
    """Raising the night's dose leaves the morning's. Lowering "to 50 mg at night" may or may not."""
    action, times = new.mentions[0].action, times_in(new.steps)
    if action not in DOSE_CHANGES or not (has_dose(new.steps) and all(step.times_of_day for step in new.steps)):
        return None
    totals = sizes(old.steps, new.steps)
    is_too_little = action == "increase" and totals is not None and totals[1] <= totals[0]
    kept = [step for step in old.steps if step.times_of_day and times.isdisjoint(times_in([step]))]
    is_one_stage = all(step.stage in (None, 1) for step in (*old.steps, *new.steps))
    if kept and action == "increase" and is_one_stage and times_in(old.steps) == times | times_in(kept):
        return Regimen(_side_by_side([replace(old, steps=tuple(kept)), new]), new.mentions)
    return Regimen((), new.mentions, PARTLY) if kept or is_too_little else None


def _settle(old: Regimen, new: Regimen) -> Regimen:
    """Of two mentions of one moment, that which starts or changes the drug settles its dose."""
    first, second = old.mentions[0], new.mentions[0]
    is_old_decided, is_new_decided = (m.when == second.when and m.action in _DECISIONS for m in (first, second))
    if old.doubt in (DISAGREE, PARTLY):
        return new if is_new_decided and has_dose(new.steps) and not is_old_decided else old
    # "10 mg" may be the strength of "two tablets".
    is_plain = are_comparable(old.steps, new.steps) or any(step.dose_high == 1 for step in (*old.steps, *new.steps))
    if (is_plain and agree(old.steps, new.steps)) or not (has_dose(old.steps) and has_dose(new.steps)):
        return _fuller(old, new)
    if (totals := sizes(old.steps, new.steps)) and is_close(*totals):
        return max(old, new, key=lambda regimen: (len(regimen.steps), regimen.steps[0].per_day_high or 0))
    if is_old_decided and is_new_decided and second.when == "plan":
        if old.steps[-1].days and len(old.steps) < _MOST_STEPS:
            return Regimen(_in_turn(old.steps, new.steps), (*old.mentions, second))
    elif is_old_decided or is_new_decided:
        return new if is_new_decided else old
    return Regimen((), (first, second), DISAGREE)


def _fuller(old: Regimen, new: Regimen) -> Regimen:
    """Take a regimen whole from one mention: a dose from one and a frequency from another was never prescribed."""
    if _detail(new) > _detail(old) or old.mentions[-1] is new.mentions[0]:
        return new
    return replace(old, mentions=(*old.mentions[: max(len(old.mentions) - 1, 1)], *new.mentions))


def _detail(regimen: Regimen) -> tuple[int, ...]:
    is_measured = any(lexicon().ucum(step.dose_unit or "") for step in regimen.steps)
    keys = ("dose_high", "daily_dose_high", "amounts", "per_day_high", "rate_high", "days", "as_needed", "route")
    return is_measured, *(sum(bool(getattr(step, key)) for step in regimen.steps) for key in keys), bool(regimen.doubt)


def _is_as_late(old: Regimen, mention: Medication) -> bool:
    """The regimen that a mention implies was there before it."""
    return old.mentions[-1].when == mention.when and old.mentions[-1] is not mention


def _is_beside(old: Regimen, mention: Medication) -> bool:
    """A rescue dose goes beside a regular one. So does, in one list, an evening dose or another product."""
    if not (has_dose(old.steps) and has_dose(mention.steps)):
        return False
    is_one_list = _is_as_late(old, mention) and mention.when != "during"
    if is_one_list and are_other_products(old.mentions[0], mention):
        return True
    if agree(old.steps, mention.steps):
        return False
    first, second = old.steps[0], mention.steps[0]
    if first.as_needed != second.as_needed and mention.action not in DOSE_CHANGES:
        return is_one_list or first.dose_low != second.dose_low
    for times in (times_in, lambda steps: {day for step in steps for day in step.weekdays}):
        these, those = times(old.steps), times(mention.steps)
        if these and those and these.isdisjoint(those):
            return is_one_list or (mention.action is not None and first.dose_low != second.dose_low)
    return False


def _side_by_side(running: Sequence[Regimen]) -> tuple[Step, ...]:
    return tuple(step if step.stage else replace(step, stage=1) for regimen in running for step in regimen.steps)


def _in_turn(first: Steps, then: Steps) -> tuple[Step, ...]:
    last = first[-1].stage or 1
    earlier = (replace(step, stage=step.stage or 1) for step in first)
    return *earlier, *(replace(step, stage=last + (step.stage or 1)) for step in then)
