"""A table's column of dates, all of which are read in one order."""

from collections.abc import Callable, Iterable
from typing import Any

from medslot.errors import ConfigError, FormatError, suggest
from medslot.languages.dates import DATE_ORDERS, is_ambiguous, order_of, parse_date


def known_order(order: str | None) -> str | None:
    """Return an order that a user gave."""
    if order is not None and order.lower() not in DATE_ORDERS:
        raise ConfigError(f"--date-order {order} is unknown. {suggest(order, DATE_ORDERS)}")
    return order and order.lower()


class DateColumn:
    """Reads the dates of one column. At the first ambiguous one, `cells` goes through the column to find its order."""

    def __init__(self, cells: Callable[[], Iterable[Any]], order: str | None = None) -> None:
        self._cells, self._order = cells, known_order(order)

    def read(self, value: Any, place: str) -> str | None:
        """Return a cell's ISO date, or None if it holds none."""
        if self._order is None and is_ambiguous(value):
            self._order = order_of(self._cells())
            if self._order is None:
                raise ambiguous_dates(place)
        return parse_date(value, self._order)


def ambiguous_dates(place: str) -> FormatError:
    """Return the error for a column that has no one order."""
    return FormatError(
        f"{place}: the day and the month cannot be told apart in the column of dates. Set --date-order to mdy if the "
        "month comes first, dmy if the day does, or ymd."
    )
