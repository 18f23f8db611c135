"""What every reader takes and gives: options, rows, and the failures that stand in for some."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

from medslot.document import Document
from medslot.formats.columns import Columns

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Failure:
    """A note or row that could not be read or processed. `id` is its place in the file if its id is unknown."""

    id: str
    cause: str


Note = Document | Failure


@dataclass(slots=True)
class CorpusDocument(Document):
    """A document of a labelled corpus, read without its labels. They point into its text, so that must not change."""


class Record(NamedTuple):
    """A row of a table: where it is, and its cell for the role of each column that was found."""

    place: str
    cells: dict[str, Any]


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """How to read notes. `warn` hears of what was skipped or assumed."""

    columns: Columns = field(default_factory=Columns)
    encoding: str | None = None
    warn: Callable[[str], None] = logger.warning
    date_order: str | None = None
    with_dates: bool = True
    """False where only the texts matter, so that an ambiguous date stops nothing."""


def cell_text(value: Any) -> str:
    """Return a typed cell as text. A missing value is empty, and a whole number has no decimals."""
    if value is None or (isinstance(value, float) and value != value):
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    is_whole = isinstance(value, float | Decimal) and float(value).is_integer() and value == int(value)
    return str(int(value) if is_whole else value)


def shown_id(note_id: str) -> str | None:
    """Return an id that a message may show. Several words may be a piece of a note that slipped into its column."""
    return note_id if 0 < len(note_id) <= 100 and len(note_id.split()) == 1 else None
