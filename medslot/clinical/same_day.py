"""Notes of one day have no order, so what they say of a drug is settled by what they say."""

from collections.abc import Sequence

from medslot.clinical.dosages import Dosage, compare
from medslot.clinical.observations import UNCLEAR, Observation

_ENDS = ("stopped", "held", "left_off_list")


def settle(observations: Sequence[Observation], is_taken: bool) -> Observation:
    """Return the day's outcome, for a drug that was or was not being taken as the day began.

    A change outweighs a list that repeats the drug, and that outweighs a history.
    """
    if len(observations) == 1:
        return observations[0]
    stops = [seen for seen in observations if seen.change in _ENDS]
    taken = [seen for seen in observations if seen.after]
    changes = [seen for seen in taken if seen.change != "continued"]
    starts = [seen for seen in changes if seen.change == "started"]
    if stops and not (starts and (is_taken or all(seen.change == "held" for seen in stops))):
        stop = min(stops, key=lambda seen: _ENDS.index(seen.change))
        known = [stop.before, *(_first(seen) for seen in taken)]
        return stop._replace(before=max(filter(None, known), key=lambda dosage: dosage.detail, default=None))
    if not taken:
        return observations[0]
    rivals = changes or taken
    last = [seen for seen in rivals if not any(_leads_to(seen, other) for other in rivals)] or rivals
    best = max(last, key=lambda seen: (_first(seen).detail, len(seen.after or ()), bool(_first(seen).days)))
    if any(compare(_first(best), _first(seen)) for seen in last):
        return best._replace(change=UNCLEAR, after=(Dosage(),))
    return best


def _first(observation: Observation) -> Dosage:
    return observation.after[0] if observation.after else Dosage()


def _leads_to(one: Observation, other: Observation) -> bool:
    """Tell whether the other note changes the very dose that this one ends on."""
    was = other.before
    return bool(was and was.detail and not compare(was, _first(one)) and compare(was, _first(other)))
