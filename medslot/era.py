"""What a timeline is made of: eras, and the words that show them."""

from typing import Any, NamedTuple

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
