"""What an order means, and which orders go with a note. They are kept in SQLite, so that memory stays constant."""

import re
import sqlite3
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Self

from medslot.clinical.doses import has_dose
from medslot.directions import read_direction
from medslot.document import Concept, Document, Step
from medslot.formats.orders import Order
from medslot.languages.drug_lists import vocabulary
from medslot.languages.drugs import identify, lookup
from medslot.languages.words import is_known

_BRAND = re.compile(r"\[([^\[\]]+)\]|\(([^()]+)\)")
_LONGEST_NAME = 4


class OrderIndex:
    """A table's orders, by note and by patient and date."""

    def __init__(self, orders: Iterable[Order]) -> None:
        self._database = sqlite3.connect("")  # A file with no name, which leaves nothing behind.
        names = ", ".join(f'"{name}"' for name in Order._fields)
        self._database.execute(f"CREATE TABLE orders ({names})")
        rows = ([_storable(cell) if isinstance(cell, str) else cell for cell in order] for order in orders)
        try:
            self._database.executemany(f"INSERT INTO orders VALUES ({', '.join('?' * len(Order._fields))})", rows)
            self._database.execute("CREATE INDEX by_key ON orders (note, patient, start)")
        except BaseException:
            self.__exit__()
            raise
        self._is_by_note = bool(self._select("rowid = (SELECT rowid FROM orders WHERE note IS NOT NULL)"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def orders_of(self, note: Document) -> list[Order] | None:
        """Return the orders with a note's id, and its patient's that may run on its date.

        None says that the orders go by patient and date, and the note lacks one of them.
        """
        orders = self._select("note = ?", _storable(note.id)) if self._is_by_note else None
        if not (note.patient and note.date):
            return orders
        running = 'note IS NULL AND patient = ? AND start <= ? AND ("end" IS NULL OR "end" >= ?)'
        return (orders or []) + self._select(running, _storable(note.patient), note.date, note.date)

    def _select(self, condition: str, *values: str) -> list[Order]:
        rows = self._database.execute(f"SELECT * FROM orders WHERE {condition} ORDER BY rowid", values)
        return list(map(Order._make, rows))


def order_concept(order: Order) -> Concept | None:
    """Return the drug of a product's name, such as "Lisinopril 10 MG Oral Tablet [Zestril]"."""
    return _product_concept(order.drug)


def order_name(order: Order) -> str:
    """Return a product's name up to its first strength, to match one that the vocabulary lacks."""
    return re.split(r"\s\d", order.drug, maxsplit=1)[0]


def order_steps(order: Order) -> tuple[Step, ...]:
    """Return an order's regimen. Its columns count for more than its sig, and a product's strength is no dose."""
    return _steps(order.drug, order.dose, order.unit, order.per_day, order.frequency, order.sig)


@lru_cache(maxsize=20_000)
def _steps(
    drug: str, dose: str | None, unit: str | None, per_day: float | None, frequency: str | None, sig: str | None
) -> tuple[Step, ...]:
    words = " ".join(filter(None, [dose, dose and unit, frequency]))
    steps = read_direction(words, drug) if words else []
    # With no unit, "1" may be one tablet, but "20" is hardly twenty.
    is_bare = bool(dose) and not unit and not any(map(str.isalpha, dose or ""))
    if is_bare and (dose not in ("1", "2") or any(step.dose_unit == "dose" for step in steps)):
        steps = read_direction(frequency, drug) if frequency else []
    if sig and not has_dose(steps):
        steps = read_direction(sig, drug) or steps
    if per_day and len(steps) < 2:
        step = steps[0] if steps else Step()
        low, high = (size and size * max(per_day, 1) for size in (step.dose_low, step.dose_high))
        return (replace(step, per_day_low=per_day, per_day_high=per_day, daily_dose_low=low, daily_dose_high=high),)
    return tuple(steps)


@lru_cache(maxsize=20_000)
def _product_concept(name: str) -> Concept | None:
    """A pharmacy's name holds words that no note's does. It is known if each of its parts names one listed drug."""
    plain = _BRAND.sub(" ", name)
    parts = [_only_drug(vocabulary().words(part)) for part in plain.split(" / ")]
    ingredients = "/".join(dict.fromkeys(ingredient for part in parts for ingredient in part)) if all(parts) else ""
    brands = (square or round_ for square, round_ in _BRAND.findall(name))
    return next(filter(None, map(identify, filter(None, (name, plain, ingredients, *brands)))), None)


def _only_drug(words: list[str]) -> tuple[str, ...]:
    """Return the ingredients of the one drug that some words name, or none if they name several."""
    found, start = set(), 0
    while start < len(words):
        names = (words[start : start + length] for length in range(_LONGEST_NAME, 0, -1))
        name, entry = next(((name, entry) for name in names if (entry := lookup(" ".join(name)))), ([""], None))
        if entry and entry.concept and entry.concept.ingredients and not all(map(is_known, name)):  # "MG" is a unit.
            found.add(entry.concept.ingredients)
        start += len(name)
    return found.pop() if len(found) == 1 else ()


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()
