"""The date on which a note says that a drug began or ended."""

import re

from dateutil.parser import parse

from medslot.languages.dates import order_of, parse_date

_NUMERIC_DATE = re.compile(r"(?<![\d/.-])\d\d?([/.-])\d\d?\1(?:\d{4}|\d\d)(?![\d/])")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


def date_order(text: str) -> str | None:
    """Return whether a note writes the day or the month first, if its dates show it."""
    return order_of(date[0] for date in _NUMERIC_DATE.finditer(text))


def stated_date(words: str, order: str | None) -> str | None:
    """Return as much of an ISO date as is certain: "2010-03-30", "2010-03" or "2010"."""
    words = " ".join(words.split())
    if day := parse_date(words) or parse_date(words, order):
        return day
    if _NUMERIC_DATE.fullmatch(words):
        years = {day[:4] for one in ("mdy", "dmy") if (day := parse_date(words, one))}
        return years.pop() if len(years) == 1 else None
    if len(years_named := _YEAR.findall(words)) != 1:
        return None
    try:
        # What is not stated changes with the default.
        first, second = (
            parse(words, default=parse(default), ignoretz=True) for default in ("2000-01-01", "2000-03-03")
        )
    except (ValueError, OverflowError):
        return years_named[0]
    return first.isoformat()[:7] if first.month == second.month else years_named[0]
