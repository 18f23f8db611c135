"""Dates in any usual spelling, as ISO dates. Whether the day or the month comes first is never guessed."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache, lru_cache
from typing import Any

DATE_ORDERS = ("mdy", "dmy", "ymd")

_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d)")
# As HL7 writes it, with any time and zone after the day.
_COMPACT = re.compile(r"((?:19|2[0-2])\d\d)()(\d\d)(\d\d)(?:T?(?:\d\d){1,3}(?:\.\d+)?)?(?:Z|[-+]\d{4})?$")
_THREE_NUMBERS = re.compile(r"(?:[A-Za-z]{3,9},? )?(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_TIME = re.compile(r"(?:[\s:,T]|\bat\b)+\d\d?[:.]\d\d.*?(?: ((?:19|2[0-2])\d\d))?$")  # Java puts the year last.
_EXCEL_EPOCH, _UNIX_EPOCH = datetime(1899, 12, 30), datetime(1970, 1, 1)
# 1990 to 2050. The day counts of SAS, R and Epic, which start from other years, lie outside.
_EXCEL_DAYS = range(32_874, 54_790)
_ENOUGH_EVIDENCE = 1000


def parse_date(value: Any, order: str | None = None) -> str | None:
    """Return the ISO date of a cell, or None if it is not a whole date, or is ambiguous and no `order` is given."""
    readings = _readings(value)
    if order:
        return readings.get(order)
    return next(iter(readings.values())) if len(set(readings.values())) == 1 else None


def is_ambiguous(value: Any) -> bool:
    """Tell whether a cell is another date in another order, as 01/02/2024 is."""
    return len(set(_readings(value).values())) > 1


def order_of(column: Iterable[Any]) -> str | None:
    """Return the one order that fits all of a column's dates, if there is one."""
    orders, evidence = set(DATE_ORDERS), 0
    for readings in map(_readings, column):
        if 0 < len(readings) < len(DATE_ORDERS):
            orders &= readings.keys()
            if not orders or (len(orders) == 1 and (evidence := evidence + 1) >= _ENOUGH_EVIDENCE):
                break
    return orders.pop() if len(orders) == 1 else None


def _readings(value: Any) -> dict[str, str]:
    """Return the date that a cell is in each order in which it is one."""
    text = str(value).strip()
    return _text_readings(text) if len(text) <= 64 else {}


@lru_cache(maxsize=4096)
def _text_readings(text: str) -> dict[str, str]:
    if found := _THREE_NUMBERS.match(text):
        first, separator, second, third = found.groups()
        orders = {"mdy": (third, first, second), "dmy": (third, second, first)}
        if separator == "-" and len(first) == len(third) == 2:
            orders["ymd"] = first, second, third
        return {order: day for order, parts in orders.items() if (day := _iso(*parts))}
    found = _YEAR_FIRST.match(text) or _COMPACT.match(text.removesuffix(".0"))
    day = (found and _iso(found[1], found[3], found[4])) or _counted(text) or _worded(text)
    return dict.fromkeys(DATE_ORDERS, day) if day else {}


def _iso(year: str, month: str, day: str) -> str | None:
    with suppress(ValueError):
        return date(int(year) if len(year) == 4 else _past_year(int(year)), int(month), int(day)).isoformat()
    return None


def _past_year(two_digits: int) -> int:
    latest = date.today().year + 1
    return latest - (latest - two_digits) % 100


def _counted(text: str) -> str | None:
    """Read Excel's count of days, or Unix time in seconds or, as pandas writes JSON, in milliseconds."""
    if not (found := re.fullmatch(r"(\d{5}|\d{9,10}|\d{12,13})(?:\.\d+)?", text)):
        return None
    count, digits = int(found[1]), len(found[1])
    if digits == 5:
        return (_EXCEL_EPOCH + timedelta(days=count)).date().isoformat() if count in _EXCEL_DAYS else None
    return (_UNIX_EPOCH + timedelta(seconds=count // 1000 if digits > 10 else count)).date().isoformat()


def _worded(text: str) -> str | None:
    """Read a date with the name of its month. One with a part missing changes with the default."""
    text = _TIME.sub(r" \1", text)
    if not re.search(r"[A-Za-z]{3}", text):
        return None
    with suppress(ValueError, OverflowError):
        first, second = (
            _parser().parse(text, default=default, ignoretz=True).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
        return first.isoformat() if first == second else None
    return None


@cache
def _parser() -> Any:
    from dateutil.parser import parser, parserinfo

    class PastYears(parserinfo):
        def convertyear(self, year: int, century_specified: bool = False) -> int:
            return year if century_specified or year > 99 else _past_year(year)

    return parser(PastYears())
