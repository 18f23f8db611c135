"""A hospital's table of medication orders: any table with a header, MIMIC's PRESCRIPTIONS, or FHIR."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from medslot.errors import FormatError
from medslot.formats.columns import Column, Columns
from medslot.formats.dates import DateColumn
from medslot.formats.fhir_orders import read_requests
from medslot.formats.inputs import Inputs
from medslot.formats.note_tables import present, unwrapped
from medslot.formats.reading import Failure, ReadOptions, Record
from medslot.formats.table_rows import HEAD_BYTES, file_rows, table_reader

Rows = Callable[[], Iterator[Record | Failure]]

_WHEN = "(date|time|datetime|dttm|dt)"
_SIDES = {"before": "before", "admission": "before", "home": "before", "after": "after", "discharge": "after"}
_VOID = frozenset(["cancelled", "canceled", "entered-in-error", "entered in error", "draft", "voided"])
_OVER = frozenset(["stopped", "completed", "ended", "discontinued", "expired", "inactive", "on-hold", "held"])
_DECIMAL_COMMA = re.compile(r"0,\d+|\d+,\d\d?")
_LONGEST_CELL = 1000


class _OrderColumn(Column):
    @property
    def option(self) -> str:
        return f"the header of the column that is '{self.role}'"


COLUMNS: tuple[Column, ...] = (
    _OrderColumn("drug", ("drug", "(drug|medication|medicine|med)(name)?", "drugsourcevalue", "genericname")),
    Column("note", ("noteid", "(doc|document|report)id")),
    next(column for column in Columns().wanted() if column.role == "patient"),
    Column("start", (f"(drugexposure|order)?start{_WHEN}?", f"order(ing|ed)?{_WHEN}|authoredon", "date")),
    Column("end", (f"(drugexposure|order)?(end|stop){_WHEN}?", f"discon(tinued?)?{_WHEN}")),
    Column("dose", ("dose", "dosevalrx|dos(e|age)(value|amount)?")),
    Column("unit", ("unit", "doseunit(rx|s|sourcevalue)?|units")),
    Column("per_day", ("perday", "(doses|times)per(day|24hrs)")),
    Column("frequency", ("freq(uency)?",)),
    Column("sig", ("sig|directions?|instructions?",)),
    Column("list", ("list",)),
    Column("status", ("(order)?status",)),
    Column("kind", ("drugtype",)),
)


class Order(NamedTuple):
    """One row, in the table's own words. It belongs to a note, or else to a patient from `start` to `end`."""

    place: str
    drug: str
    note: str | None = None
    patient: str | None = None
    start: str | None = None
    end: str | None = None
    dose: str | None = None
    unit: str | None = None
    per_day: float | None = None
    frequency: str | None = None
    sig: str | None = None
    side: str | None = None
    """The list that it is on, `before` or `after`, if the table says."""
    is_over: bool = False
    """Whether its status says that it has ended, on whatever day."""


def read_orders(path: Path, options: ReadOptions) -> Iterator[Order]:
    """Yield the orders of a table, a folder of its parts, or `-`. Rows that are left out are counted in a warning."""
    with Inputs([path]) as inputs, inputs.watched():

        def rows() -> Iterator[Record | Failure]:
            for file in inputs.files(path):
                is_fhir = b'"resourceType"' in file.head(HEAD_BYTES).replace(b"\0", b"")
                yield from file_rows(file, read_requests if is_fhir else table_reader(file, COLUMNS), COLUMNS, options)

        yield from orders_in(rows, str(path), options)


def orders_in(rows: Rows, name: str, options: ReadOptions) -> Iterator[Order]:
    """Yield the orders among rows that have `COLUMNS`. The rows are read again if a date is ambiguous."""
    dates = DateColumn(lambda: _dates(rows), options.date_order)
    skipped: Counter[str] = Counter()
    first: dict[str, str] = {}
    count = 0
    for row in rows():
        order = "are broken" if isinstance(row, Failure) else _order(row, dates)
        if isinstance(order, Order):
            count += 1
            yield order
        else:
            skipped[order] += 1
            first.setdefault(order, row.id if isinstance(row, Failure) else row.place)
    for cause, number in skipped.items():
        options.warn(f"left out the orders that {cause}: {number:,}; the first is {first[cause]}")
    if not count:
        raise FormatError(f"{name} holds no usable order. It needs drug, and note_id or patient and start_date.")


def _dates(rows: Rows) -> Iterator[Any]:
    return (present(row.cells.get(key)) for row in rows() if isinstance(row, Record) for key in ("start", "end"))


def _order(row: Record, dates: DateColumn) -> Order | str:
    """Return a row's order, or why it has none."""
    cells = {column.role: text for column in COLUMNS if (text := present(row.cells.get(column.role)))}
    status, side = cells.get("status", "").lower(), cells.get("list", "").lower()
    start, end = (dates.read(cells[key], row.place) if key in cells else None for key in ("start", "end"))
    if "drug" not in cells:
        return "name no drug"
    if any(len(text) > _LONGEST_CELL for text in cells.values()):
        return f"have a cell of over {_LONGEST_CELL:,} characters"
    if status in _VOID:
        return "never took effect"
    if cells.get("kind") == "BASE":
        return "are only another drug's diluent"
    if side and side not in _SIDES:
        return "have a list other than before or after"
    if "note" not in cells and not ("patient" in cells and start and (end or "end" not in cells)):
        return "have neither a note_id nor a patient with whole dates"
    note, patient = (unwrapped(cells[key]) if key in cells else None for key in ("note", "patient"))
    dose, unit, per_day, frequency, sig = map(cells.get, ("dose", "unit", "per_day", "frequency", "sig"))
    times = _number(per_day)
    words = frequency or (None if times else per_day)
    regimen = dose and _plain_number(dose), unit and normalize("NFKC", unit), times, words, sig
    return Order(row.place, cells["drug"], note, patient, start, end, *regimen, _SIDES.get(side), status in _OVER)


def _plain_number(text: str) -> str:
    """Undo a spreadsheet's spelling of a number. "5,000" and "5.000" are left for the reader of directions."""
    is_respelt = _DECIMAL_COMMA.fullmatch(text) or "e" in text.lower() or not text.isascii()
    return f"{number:f}".rstrip("0").rstrip(".") if is_respelt and (number := _number(text)) else text


def _number(text: str | None) -> float | None:
    try:
        number = float((text or "").replace(",", "."))
    except ValueError:
        return None
    return number if 0 < number < 1e9 else None
