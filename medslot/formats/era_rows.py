"""A patient's eras as flat rows, the same for CSV, Parquet, pandas and Spark."""

from typing import get_args, get_type_hints

from medslot.document import Step
from medslot.era import Era
from medslot.formats.wording import daily_total, how_much, how_often

COLUMNS: dict[str, type] = {
    name: (get_args(kind) or [kind])[0] for name, kind in get_type_hints(Era).items() if name != "quotes"
}


def describe_dose(era: Era) -> str:
    """Return the dose of a day or, failing that, what is known: "20 mg/day", "15 mg 1×/week"."""
    step = Step(era.dose_low, era.dose_high, era.dose_unit, None, era.per_day_low, era.per_day_high)
    total = Step(dose_unit=era.dose_unit, daily_dose_low=era.daily_dose_low, daily_dose_high=era.daily_dose_high)
    parts = [daily_total(total)] if era.daily_dose_high else [how_much(step), how_often(step)]
    return " ".join(filter(None, [*parts, "as needed" if era.as_needed else ""]))
