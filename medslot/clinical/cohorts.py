"""Choose among a patient's eras by drug, date and dose, and add up their opioids."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from math import inf

from medslot.clinical.dosages import in_base_unit
from medslot.clinical.periods import FOREVER, Period, period
from medslot.clinical.same_drug import identity
from medslot.clinical.sites import local_classes
from medslot.directions import read_direction
from medslot.era import LAST_NOTE, STOPS, Era
from medslot.errors import ConfigError, suggest
from medslot.languages.drugs import entries, identify

logger = logging.getLogger(__name__)

UNKNOWN_DOSE = "eras left out, as their daily dose is unknown or in another unit"
UNKNOWN_MME = "opioid eras with no MME, which add nothing to a total"
UNDATED = "eras of past use left out, as their dates are unknown"

Names = str | Sequence[str] | None
Day = str | date | None
Amount = str | float | None

_ALWAYS = Period(1, FOREVER)
_NUMBER = re.compile(r"\s*[\d.]+\s*")


@dataclass(frozen=True, slots=True)
class Cohort:
    """What an era must be. Of several ingredients and classes, any will do."""

    ingredients: frozenset[str] = frozenset()
    classes: frozenset[str] = frozenset()
    window: Period = _ALWAYS
    seen_within: int | None = None
    stopped: bool = False
    doses: tuple[float, float] = (0, inf)
    unit: str | None = None
    min_mme: float | None = None

    @classmethod
    def of(
        cls,
        *,
        ingredient: Names = None,
        drug_class: Names = None,
        on: Day = None,
        since: Day = None,
        until: Day = None,
        seen_within: int | None = None,
        stopped: bool = False,
        min_dose: Amount = None,
        max_dose: Amount = None,
        min_mme: float | None = None,
    ) -> "Cohort":
        """Read the filters as a user writes them."""
        if on and (since or until):
            raise ConfigError("--on cannot go with --since or --until. Give one date, or a first and a last.")
        window = _period("--on", on) if on else Period(_period("--since", since).first, _period("--until", until).last)
        if window.first > window.last:
            raise ConfigError("--since is later than --until. Swap them.")
        if seen_within is not None and not (on or since):
            raise ConfigError("--seen-within counts back from a date. Add --on or --since.")
        (low, unit), (high, other) = _dose("--min-dose", min_dose), _dose("--max-dose", max_dose)
        if unit and other and unit != other:
            raise ConfigError("--min-dose and --max-dose are in units that cannot be compared. Use one unit.")
        ingredients = frozenset(name for written in _many(ingredient) for name in _ingredients(written))
        classes = frozenset(map(_class, _many(drug_class)))
        doses = low or 0, high or inf
        return cls(ingredients, classes, window, seen_within, stopped, doses, unit or other, min_mme)

    def select(self, eras: Sequence[Era], doubts: Counter[str]) -> list[Era]:
        """Return those of one patient's eras that fit, with `total_mme`. What cannot be decided is counted."""
        opioids = [(era, days) for era in eras if era.daily_mme and (days := self._full_days(era, eras))]
        chosen = []
        for era in filter(self._is_drug, eras):
            if not self._is_in_window(era, doubts) or not self._has_dose(era, doubts):
                continue
            total = _highest_total(era, opioids) if era.daily_mme else None
            if self.min_mme is not None and not era.daily_mme and era.start_reason not in ("given", "past"):
                doubts[UNKNOWN_MME] += "opioid" in _classes(era)
            if self.min_mme is None or (total is not None and total >= self.min_mme):
                chosen.append(era._replace(total_mme=total) if total != era.total_mme else era)
        return chosen

    def _is_drug(self, era: Era) -> bool:
        if self.stopped and era.end_reason not in STOPS:
            return False
        is_any = not (self.ingredients or self.classes)
        return is_any or era.ingredient in self.ingredients or not self.classes.isdisjoint(_classes(era))

    def _is_in_window(self, era: Era, doubts: Counter[str]) -> bool:
        if self.window == _ALWAYS:
            return True
        end = period(era.end_date)
        days = end if self.stopped else self._days(era)
        # Past use with one date is known to have run on that date, and on no other.
        days = days or (None if self.stopped else end or period(era.start_date))
        doubts[UNDATED] += days is None
        return bool(days and days.first <= self.window.last and days.last >= self.window.first)

    def _has_dose(self, era: Era, doubts: Counter[str]) -> bool:
        if not self.unit:
            return True
        if era.dose_unit != self.unit or era.daily_dose_high is None:
            doubts[UNKNOWN_DOSE] += 1
            return False
        return self.doses[0] <= era.daily_dose_high <= self.doses[1]

    def _days(self, era: Era) -> Period | None:
        """Silence does not stop a drug, so an era that only the last note ends runs on."""
        start, end, seen = period(era.start_date), period(era.end_date), period(era.last_seen)
        if not (start and end):
            return None
        last = FOREVER if era.end_reason == LAST_NOTE else end.last
        if self.seen_within is not None and seen and era.end_reason == LAST_NOTE:
            last = max(seen.last, start.first) + self.seen_within
        return Period(start.first, last)

    def _full_days(self, era: Era, eras: Sequence[Era]) -> Period | None:
        """Return the days in the window at whose end it was prescribed, so that a switch is not counted twice."""
        if era.start_reason in ("given", "past") or not (days := self._days(era)):
            return None
        is_replaced = era.start_date == era.end_date and any(
            other is not era
            and other.start_reason == era.end_reason
            and (other.product, other.ingredient, other.start_date) == (era.product, era.ingredient, era.end_date)
            for other in eras
        )
        last = days.last - (era.end_reason in STOPS or is_replaced)
        first, last = max(days.first, self.window.first), min(last, self.window.last)
        return Period(first, last) if first <= last else None


def _highest_total(era: Era, opioids: Sequence[tuple[Era, Period]]) -> float | None:
    own = next((days for other, days in opioids if other is era), None)
    if own is None:
        return None
    beside = [
        (other.daily_mme or 0, days) for other, days in opioids if days.first <= own.last and days.last >= own.first
    ]
    rises = {max(days.first, own.first) for _, days in beside}
    return round(max(sum(mme for mme, days in beside if days.first <= day <= days.last) for day in rises), 6)


def _classes(era: Era) -> list[str]:
    return (era.classes or "").split("; ")


def _many(names: Names) -> Iterable[str]:
    return [names] if isinstance(names, str) else names or []


def _ingredients(name: str) -> frozenset[str]:
    concept = identify(name)
    if concept and not concept.ingredients:
        raise ConfigError(f"--ingredient {name} is a class of drugs. Give it as --drug-class.")
    if not concept:
        logger.warning("%s is not a known drug, so it is matched only as written", name)
    return identity(name, concept)


def _class(name: str) -> str:
    known = {one for entry in entries() if entry.concept for one in entry.concept.classes} | local_classes()
    concept = identify(name)
    for candidate in (name.lower(), concept and concept.name):
        if candidate and candidate in known:
            return candidate
    raise ConfigError(f"--drug-class {name} is not a known class. {suggest(name.lower(), known)}")


def _period(option: str, day: Day) -> Period:
    if not day:
        return _ALWAYS
    if not (days := period(str(day))):
        raise ConfigError(f"{option} {day} is not a date. Write it as 2024-03-15, 2024-03 or 2024.")
    return days


def _dose(option: str, amount: Amount) -> tuple[float | None, str | None]:
    if amount is None:
        return None, None
    words = f"{amount} mg" if _NUMBER.fullmatch(str(amount)) else str(amount).removesuffix("/day")
    steps = read_direction(words)
    if len(steps) != 1 or not steps[0].dose_high:
        raise ConfigError(f"{option} {amount} is not an amount. Write it as '40 mg'.")
    return in_base_unit(steps[0].dose_high, steps[0].dose_unit)
