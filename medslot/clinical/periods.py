"""Days as numbers, and the days that a date such as "2010" or "2010-03" may stand for."""

import calendar
import re
from datetime import date
from typing import NamedTuple

FOREVER = date.max.toordinal()

_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d)(?:[T ].*)?)?)?")


class Period(NamedTuple):
    first: int
    last: int


def period(text: str | None) -> Period | None:
    """Return the first and last day of an ISO year, month or day, or None if the text is none of these."""
    if not (text and (parts := _DATE.fullmatch(text))):
        return None
    year, month = int(parts[1]), int(parts[2] or 12)
    try:
        first = date(year, int(parts[2] or 1), int(parts[3] or 1))
        last = first if parts[3] else date(year, month, calendar.monthrange(year, month)[1])
    except ValueError:
        return None
    return Period(first.toordinal(), last.toordinal())


def iso(day: int) -> str:
    return date.fromordinal(min(day, FOREVER)).isoformat()
