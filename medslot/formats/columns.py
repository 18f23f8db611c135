"""Which of a table's columns holds what, by their usual names or by those that the user gave."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from medslot.errors import ConfigError, FormatError

_ABOUT_A_NOTE = (
    "con$|type|title|status|code|name|author|category|class|kind|label|subject|format|reason|source|specialty|service"
    "|dept|department|date|header|heading|desc|display|lang|^has|^is|^step"
)
_TEXT = (
    "text",
    "(clinical|full)?(note|report|doc|document)(full|plain)?te?xt",
    f"(?!.*({_ABOUT_A_NOTE}).*te?xt$)[^_]*(?<!con)te?xt|(clinical)?notes?|(note)?(body|contents?|html|rtf)|document"
    "|narrative|report|blobcontents?|rtftext",
)
_ID = (
    *("id", "noteid", "docid", "documentid", "reportid", "textid", "rowid", "eventid", "notecsnid"),
    *("(clinical)?notekey", "tiudocumentsid", "reportnumber", ".*_id"),
)
_PATIENT = (
    *("patientid", "subjectid", "personid", "mrn", "patid", "patmrn(id)?", "patientmrn", "medicalrecordnumber"),
    *("patient(number|num|no|nbr|key|durablekey|identifier|icn|sid)", "ptid", "(nhs|hospital)(number|no)"),
    *("empi", "patient"),
)
_WHEN = "(date|datetime|dttm|dt|time|timestamp|instant)"
_DATE = (
    *("notedate", "chartdate", "charttime", f"note{_WHEN}", "date", "dateofservice|dos"),
    *(f"{event}{_WHEN}" for event in ("service", "(doc|document)", "report", "contact", "encounter", "visit", "entry")),
    *("eventenddttm", "referencedatetime", "datetime"),
)
_LINE = (
    "(note|text)?line(number|num|no|nbr|seq)?",
    "(blob|text)?(seq|sequence|chunk|segment|part)(number|num|no|nbr)?",
)
# Epic keeps each saved version of a note under the note's id.
_VERSION = ("notecsnid", "contactserialnum", "contactdatereal", "contactnum", "(note)?version")

_NOT_A_NAME = re.compile(r"[\r\n]|(?:^|\s)\.?\d|[.,;!]\s|[.!]$")
_NAME_WORD = re.compile(r"note|te?xt|(?:\b|_)id\b|date|time|patient|type|report|name", re.IGNORECASE)
_LABEL_WORDS = 4


@dataclass(frozen=True, slots=True)
class Column:
    """A column to look for. `usual` are patterns, best first, for its name in lower case without punctuation.

    `given` is the user's name for it, or its position from 1. A table's first Column is the one it cannot do without.
    """

    role: str
    usual: tuple[str, ...] = ()
    given: str | None = None

    @property
    def option(self) -> str:
        return "--keep" if self.role.startswith("keep ") else f"--{self.role}-column"

    def index(self, names: Sequence[str], patterns: int | None = None) -> int | None:
        """Return the column's position if that is clear, going by only the best `patterns` if set."""
        if self.given is not None:
            found = [index for index, name in enumerate(names) if name == self.given] or [
                index for index, name in enumerate(names) if _spellings(name)[0] == _spellings(self.given)[0] != ""
            ]
            return found[0] if len(found) == 1 else None
        spelt = [(index, _spellings(name)) for index, name in enumerate(names) if is_name(name)]
        for pattern in map(re.compile, self.usual[:patterns] if spelt else ()):
            if found := [index for index, spellings in spelt if any(map(pattern.fullmatch, spellings))]:
                is_repeat = self.role != "text" and len({names[index] for index in found}) == 1  # As a join makes.
                return found[0] if len(found) == 1 or is_repeat else None
        return None

    def position(self, names: Sequence[str]) -> int | None:
        """Like `index`, and a given number that is no column's name counts from 1."""
        index = self.index(names)
        if index is None and self.given and self.given.isdecimal() and 1 <= int(self.given) <= len(names):
            return int(self.given) - 1
        return index


@dataclass(frozen=True, slots=True)
class Columns:
    """The names that the user gave for a table of notes, if any. Case, spaces and punctuation play no part."""

    text: str | None = None
    id: str | None = None
    patient: str | None = None
    date: str | None = None
    keep: Sequence[str] = ()

    def __post_init__(self) -> None:
        object.__setattr__(
            self, "keep", (self.keep,) if isinstance(self.keep, str) else tuple(dict.fromkeys(self.keep))
        )
        if "unplaced" in self.keep:
            raise ConfigError("--keep unplaced: medslot writes a count under that name. Give the column's position.")

    def wanted(self) -> tuple[Column, ...]:
        """Return all the columns that a note is made of."""
        return (
            Column("text", _TEXT, self.text),
            Column("id", _ID, self.id),
            Column("patient", _PATIENT, self.patient),
            Column("date", _DATE, self.date),
            Column("line", _LINE),
            Column("version", _VERSION),
            *(Column(f"keep {name}", given=name) for name in self.keep),
        )


@dataclass(frozen=True, slots=True)
class Selection:
    """The position of each role's column in one table, and the roles whose value is the same in all its rows."""

    positions: dict[str, int]
    constants: dict[str, Any] = field(default_factory=dict)

    def cells(self, row: Sequence[Any]) -> dict[str, Any]:
        """Return a row's cell for each role."""
        return {role: row[at] if at < len(row) else None for role, at in self.positions.items()} | self.constants


@dataclass(frozen=True, slots=True)
class Wanted:
    """The columns to read from a file. `partition` holds those that its folders name, as in `site=north/`."""

    columns: tuple[Column, ...]
    partition: Mapping[str, str | None] = field(default_factory=dict)

    def select(self, names: Sequence[str], place: str, sample: Sequence[Sequence[Any]] = ()) -> Selection:
        """Find the columns among `names`, or raise an error that lists these. `sample` is the first rows."""
        selection, main = Selection({}), self.columns[0]
        for column in self.columns:
            if (at := column.position(names)) is not None:
                selection.positions[column.role] = at
            elif (column.given or column.role not in (main.role, "id")) and (
                at := column.index(list(self.partition))
            ) is not None:
                selection.constants[column.role] = list(self.partition.values())[at]
            elif column.given or column is main:
                raise self._unclear(column, names, place)
        at = selection.positions.get(main.role)
        if main.role == "text" and at is not None:
            if at in [selection.positions.get(role) for role in ("id", "patient")]:
                raise FormatError(f"{place}: the notes' own column cannot also be their id or patient. Name another.")
            if not main.given and (_has_sequel(at, names) or _has_rival(main, at, names, sample)):
                raise self._unclear(main, names, place)
        return selection

    def has_key(self, names: Sequence[str], roles: Sequence[str] = ("id", "patient")) -> bool:
        """Tell whether a row names a column of ids, which a row of data does not."""
        return any(
            Column(column.role, column.usual).index([name]) is not None or column.index([name]) is not None
            for column in self.columns
            if column.role in roles
            for name in names
        )

    def _unclear(self, column: Column, names: Sequence[str], place: str) -> FormatError:
        problem = (
            f"no single column '{column.given}'"
            if column.given
            else f"it is not clear which column is the {column.role}"
        )
        is_data = any(map(str.isdigit, "".join(names[:1])))
        if not is_data and is_header(names) and (self.has_key(names) or self.columns[0].index(names, 2) is not None):
            shown = [
                name.strip() if len(name.split()) == 1 or _NAME_WORD.search(name) else str(number)
                for number, name in enumerate([*names, *self.partition], start=1)
                if name.strip()
            ]
            return FormatError(f"{place}: {problem}. Set {column.option} to one of: {', '.join(shown)}.")
        # The row may be a patient's, so none of it is shown.
        if not column.option.startswith("--"):
            return FormatError(f"{place}: {problem}. Add a header row that names one column '{column.role}'.")
        return FormatError(
            f"{place}: {problem}, and there may be no header row. Add one, such as id,text, or set {column.option} "
            f"to a column's name or its position, 1 to {len(names)}."
        )


def is_name(cell: str) -> bool:
    """Tell whether a cell could be a column's name."""
    return len(cell) <= 64 and len(cell.split()) <= 5 and not _NOT_A_NAME.search(cell.strip())


def is_header(row: Sequence[str]) -> bool:
    """Tell whether each cell of a row could be a column's name."""
    return all(is_name(cell) or cell.startswith("Unnamed: ") for cell in row)


@lru_cache(maxsize=1024)
def _short_spellings(name: str) -> tuple[str, str, str]:
    words = re.sub(r"[\W_]+|(?<=[a-z])(?=I[dD]\s*$)", "_", name).strip("_").casefold()
    unqualified = re.sub(r"[\W_]+", "", name.rpartition(".")[2]).casefold()
    return words.replace("_", ""), words, unqualified


def _spellings(name: str) -> tuple[str, str, str]:
    """Return a name without punctuation, with underscores between its words, and without its table's name."""
    return _short_spellings(name[:200])


def _has_sequel(at: int, names: Sequence[str]) -> bool:
    """Tell whether the notes go on in another column, as `note_text` does in `note_text_2`."""
    return any(_spellings(name)[0] in (_spellings(names[at])[0] + number for number in "12") for name in names)


def _has_rival(text: Column, at: int, names: Sequence[str], sample: Sequence[Sequence[Any]]) -> bool:
    """Tell whether the column that is named like the notes holds only labels, while another holds prose."""

    def most_words(index: int) -> int:
        cells = (row[index] for row in sample if index < len(row))
        return max((len(cell.split(maxsplit=50)) for cell in cells if isinstance(cell, str)), default=0)

    if not 0 < (own := most_words(at)) <= _LABEL_WORDS or any(len(str(row[at : at + 1])) > 100 for row in sample):
        return False
    is_well_named = text.index([names[at]], 2) is not None
    others = (index for index, name in enumerate(names) if not is_well_named or text.index([name]) is not None)
    return any(most_words(index) > max(own + 1, _LABEL_WORDS - 1) for index in others)
