"""A patient's eras as flat rows, the same for CSV, Parquet, pandas and Spark."""

from typing import Any, NamedTuple, get_args, get_type_hints

from medslot.document import Step
from medslot.formats.wording import daily_total, how_much, how_often

STOPS = frozenset({"stopped", "held", "left_off_list", "reported_past", "not_taken", "allergy"})
"""The reasons for an end that say that the drug was given up."""
LAST_NOTE = "last_note"


class Quote(NamedTuple):
    """The words around a drug's name."""

    note: str
    date: str
    before: str
    name: str
    after: str

    @property
    def words(self) -> str:
        return self.before + self.name + self.after


class Era(NamedTuple):
    """A stretch of one ingredient at one dose. Both of its dates are days of use; past use may lack them."""

    patient: str
    ingredient: str
    start_date: str | None = None
    end_date: str | None = None
    daily_dose_low: float | None = None
    daily_dose_high: float | None = None
    dose_unit: str | None = None
    start_reason: str | None = None
    end_reason: str | None = None
    notes: str | None = None
    last_seen: str | None = None
    drug: str | None = None
    classes: str | None = None
    dose_low: float | None = None
    dose_high: float | None = None
    per_day_low: float | None = None
    per_day_high: float | None = None
    as_needed: bool | None = None
    route: str | None = None
    daily_mme: float | None = None
    total_mme: float | None = None
    directions: str | None = None
    reason: str | None = None
    adverse_event: str | None = None
    stated_start: str | None = None
    stated_end: str | None = None
    start_words: str | None = None
    end_words: str | None = None
    product: str | None = None
    is_known_drug: bool | None = None
    concept_system: str | None = None
    concept_code: str | None = None
    quotes: tuple[Quote, ...] = ()

    def row(self) -> tuple[Any, ...]:
        return self[:-1]


COLUMNS: dict[str, type] = {
    name: (get_args(kind) or [kind])[0] for name, kind in get_type_hints(Era).items() if name != "quotes"
}


def describe_dose(era: Era) -> str:
    """Return the dose of a day or, failing that, what is known: "20 mg/day", "15 mg 1×/week"."""
    step = Step(era.dose_low, era.dose_high, era.dose_unit, None, era.per_day_low, era.per_day_high)
    total = Step(dose_unit=era.dose_unit, daily_dose_low=era.daily_dose_low, daily_dose_high=era.daily_dose_high)
    parts = [daily_total(total)] if era.daily_dose_high else [how_much(step), how_often(step)]
    return " ".join(filter(None, [*parts, "as needed" if era.as_needed else ""]))
