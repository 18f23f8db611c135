"""Which of a patient's products a note means by "stop the statin", or by a name with no word of its site."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from medslot.clinical.observations import Observation
from medslot.clinical.periods import FOREVER, period
from medslot.clinical.same_drug import is_used_as
from medslot.clinical.sites import FLUSH, is_local, local_site, may_mean
from medslot.clinical.stretches import follow

History = list[Observation]

# Whether a drug runs is told from its latest notes alone, so that time grows in step with a long record.
_RECALLED = 30


def histories(observations: Iterable[Observation]) -> list[History]:
    """Return the observations of each ingredient of each product, by date."""
    found: dict[tuple[str, str], dict[str, History]] = {}
    for seen in sorted(observations, key=lambda seen: (seen.date, not seen.is_class, seen.note)):
        if seen.is_class:
            meant = _meant(seen, [history for sites in found.values() for history in sites.values()])
            for history in meant:
                own = history[0]
                site = local_site(own.site) or None
                history.append(seen._replace(product=own.product, ingredient=own.ingredient, site=site, is_known=True))
            if meant or not seen.product:
                continue
        sites = found.setdefault((seen.ingredient, seen.product), {})
        only = min(sites) if len(sites) == 1 else None
        if not seen.site and _goes_on_at(only or None, seen):
            seen = seen._replace(site=only)
        elif only == "" and _goes_on_at(seen.site, seen) and not any(old.site for old in sites[""]):
            sites[local_site(seen.site)] = [old._replace(site=seen.site) for old in sites.pop("")]
        sites.setdefault(local_site(seen.site), []).append(seen)
    return [found[key][site] for key in sorted(found) for site in sorted(found[key])]


def _goes_on_at(site: str | None, seen: Observation) -> bool:
    """Tell whether notes that name no site may be of the same local product as those that do."""
    return is_local(site) and site != FLUSH and seen.change not in ("started", "given")


def _meant(seen: Observation, known: Sequence[History]) -> list[History]:
    """Return the one product of a class that runs or, for a restart, that is held. Of several, none is guessed."""
    known = [history for history in known if may_mean(seen.site, history[0].site)]
    members = [history for history in known if is_used_as(history[0].ingredient, seen.ingredient)]
    states = [(history, _state(history, seen.date)) for history in members]
    running = {_product(history) for history, state in states if state == "running"}
    held = {_product(history) for history, state in states if state == "held"}
    products = (set() if running else held) if seen.after else running or held
    if len(products) != 1:
        return []
    return [history for history in known if _product(history) in products]


def _product(history: History) -> tuple[str, str]:
    return history[0].product, local_site(history[0].site)


def _state(history: History, date: str) -> str | None:
    """Return whether a drug was `running` or `held` as a day began."""
    today = bisect_left(history, date, key=lambda seen: seen.date)
    stretches = [one for one in follow(history[max(today - _RECALLED, 0) : today]) if one.start_reason != "given"]
    day = period(date)
    if not (stretches and day) or stretches[-1].start_reason == "past":
        return None
    last = stretches[-1]
    return "running" if (last.end or FOREVER) >= day.first else "held" if last.end_reason == "held" else None
