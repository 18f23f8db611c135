"""One self-contained page: each patient's drugs as bars over time, and behind each bar the notes' words."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from medslot.era import STOPS, Era
from medslot.formats.era_rows import describe_dose
from medslot.formats.html import load_template, open_page

_MOST_TICKS = 9
_NARROWEST, _LOWEST, _TALLEST = 0.5, 7, 20
_PERCENT_A_LETTER = 0.62


class Bar(NamedTuple):
    """`left` and `width` are percentages of the chart, and `height` is in pixels."""

    number: int
    era: Era
    left: float
    width: float
    height: float
    label: str


def format_header() -> str:
    """Return the page up to its first patient."""
    return open_page("timeline", "Medication timelines")


def format_patient(eras: Sequence[Era]) -> str:
    """Return one patient's section."""
    dated = [(number, era) for number, era in enumerate(eras) if era.start_date and era.end_date]
    first = min((_day(era.start_date) for _, era in dated), default=1)
    length = max((_day(era.end_date) for _, era in dated), default=1) + 1 - first
    lanes: dict[tuple[str, str | None, bool], list[tuple[int, Era]]] = {}
    for number, era in dated:
        lanes.setdefault((era.ingredient, era.product, era.start_reason == "given"), []).append((number, era))
    bars = [list(_bars(lane, first, length)) for lane in lanes.values()]
    ticks = [(round(100 * (day - first) / length, 2), label) for day, label in _ticks(first, length)]
    return str(load_template("timeline.html").patient(eras, bars, ticks, describe_dose, STOPS))


def _bars(lane: Sequence[tuple[int, Era]], first: int, length: int) -> Iterator[Bar]:
    """Heights compare the doses of one lane that share a unit. A label shrinks where it would overrun the next."""
    lefts = [100 * (_day(era.start_date) - first) / length for _, era in lane]
    for (number, era), left, limit in zip(lane, lefts, [*lefts[1:], 108], strict=True):
        width = max(_NARROWEST, 100 * (_day(era.end_date) + 1 - _day(era.start_date)) / length)
        most = max(other.daily_dose_high or 0 for _, other in lane if other.dose_unit == era.dose_unit)
        height = max(_LOWEST, _TALLEST * (era.daily_dose_high / most if era.daily_dose_high else 0.5))
        labels = describe_dose(era), f"{era.daily_dose_high:g}" if era.daily_dose_high else ""
        label = next((label for label in labels if len(label) * _PERCENT_A_LETTER <= limit - left), "")
        yield Bar(number, era, round(left, 2), round(width, 2), round(height, 1), label)


def _ticks(first: int, length: int) -> list[tuple[int, str]]:
    start, end = date.fromordinal(first), date.fromordinal(first + length - 1)
    months = range(start.year * 12 + start.month - (start.day == 1), end.year * 12 + end.month)
    if len(months) < 2:
        return [(day, str(date.fromordinal(day))) for day in range(first, first + length, length // 6 + 1)]
    step = next(
        (n for n in (1, 2, 3, 6) if len(months) <= n * _MOST_TICKS), 12 * (len(months) // 12 // _MOST_TICKS + 1)
    )
    days = (date(month // 12, month % 12 + 1, 1) for month in months if month % step == 0)
    return [(day.toordinal(), str(day)[: 7 if step < 12 else 4]) for day in days]


def _day(text: str | None) -> int:
    return date.fromisoformat(text or "").toordinal()
