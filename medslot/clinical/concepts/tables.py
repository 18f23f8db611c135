"""Terminologies that come as a table: DrugBank's, Athena's when saved again, and a user's names and codes."""

import re
from collections.abc import Iterator
from pathlib import Path

from medslot.clinical.concepts.releases import ATHENA_COLUMNS, athena_terms
from medslot.clinical.concepts.terminology import Term
from medslot.document import Concept
from medslot.errors import FormatError
from medslot.formats.sheets import read_rows

Rows = list[list[str]]

_DRUGBANK_COLUMNS = ("drugbank id", "common name", "synonyms")
_CODE_HEADING = re.compile(r"(?:^| )(?:codes?|ids?|identifier|cui|rxcui|rxnorm|atc|ndc|snomed|sctid|c[oó]digo)(?: |$)")
_INGREDIENT_HEADING = re.compile(r"(?:^| )(?:ingredients?|generic|substance|preferred|canonical|standard)(?: |$)")
_NAME_HEADING = re.compile(
    r"(?:^| )(?:names?|terms?|drugs?|medications?|medicines?|brands?|synonyms?|alias|mention|text|label|description"
    r"|display|nombre|t[eé]rmino)(?: |$)"
)
_TITLE_ROWS = 20


def read_table(path: Path) -> Iterator[Term]:
    """Yield the terms of a CSV, TSV or xlsx file."""
    rows = [[" ".join(cell.split()) for cell in row] for row in read_rows(path)]
    for number, row in enumerate(rows[:_TITLE_ROWS]):
        headings = [_heading(cell) for cell in row]
        for columns, read in ((_DRUGBANK_COLUMNS, _drugbank), (ATHENA_COLUMNS, athena_terms)):
            if set(columns) <= set(headings):
                return read(_select(rows[number + 1 :], [headings.index(name) for name in columns]))
    return _user_table(rows, path)


def _drugbank(rows: Rows) -> Iterator[Term]:
    for code, name, synonyms in rows:
        if code and name:
            concept = Concept("DrugBank", code, name, (name,))
            yield Term(name, concept)
            yield from (Term(synonym, concept, 1, True) for synonym in synonyms.split(" | ") if synonym)


def _user_table(rows: Rows, path: Path) -> Iterator[Term]:
    """Read names with their codes, or with their ingredients. A code's first name is its preferred one."""
    rows = [row for row in rows if sum(map(bool, row)) > 1]  # A row of one cell is a title, or has no code.
    if not rows:
        raise FormatError(f"{path} has no row of two cells. Give a table of names and codes, such as: aspirin,1191")
    pairs, is_coded = _names_and_values(rows, path)
    concepts: dict[str, Concept] = {}
    for name, value in pairs:
        if name and value:
            preferred = name if is_coded else value
            yield Term(name, concepts.setdefault(value, Concept(_system(path), value, preferred, (preferred,))))
    if not is_coded:
        yield from (Term(value, concept, 1) for value, concept in concepts.items())


def _names_and_values(rows: Rows, path: Path) -> tuple[Rows, bool]:
    """Return (name, value) rows, and whether the values are codes rather than ingredients."""
    for number, row in enumerate(rows[:_TITLE_ROWS]):
        roles = [_role(cell) for cell in row]
        names = _places(roles, "name") or _places(roles, "ingredient")
        values = _places(roles, "code") or _places(roles, "ingredient")
        if len(names) == len(values) == 1 and names != values:
            return _select(rows[number + 1 :], names + values), roles[values[0]] == "code"
        if names and values and names != values:
            break  # These are the headings, and they are unclear. A later row that looks like headings is data.
    used = sorted({index for row in rows for index, cell in enumerate(row) if cell})
    if len(used) != 2:
        raise FormatError(
            f"{path}: it is not clear which of its {len(used)} columns hold the names and the codes. "
            "Head those two columns 'name' and 'code', and quote any name that holds the separator."
        )
    pairs = _select(rows[any(map(_role, rows[0])) :], used)
    first, second = (sum(any(map(str.isdigit, pair[side])) for pair in pairs) for side in (0, 1))
    return [pair[::-1] for pair in pairs] if first > max(second, len(pairs) / 2) else pairs, max(first, second) > len(
        pairs
    ) / 2


def _heading(cell: str) -> str:
    return re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=Id|ID|Code|Name)", " ", cell[:100])).strip().lower()


def _role(cell: str) -> str | None:
    heading = _heading(cell)
    if any(map(str.isdigit, heading)) or len(heading.split()) > 3:
        return None
    roles = (("code", _CODE_HEADING), ("ingredient", _INGREDIENT_HEADING), ("name", _NAME_HEADING))
    return next((role for role, pattern in roles if pattern.search(heading)), None)


def _places(roles: list[str | None], role: str) -> list[int]:
    return [index for index, found in enumerate(roles) if found == role]


def _select(rows: Rows, columns: list[int]) -> Rows:
    return [[row[column] if column < len(row) else "" for column in columns] for row in rows]


def _system(path: Path) -> str:
    """The file's name stands for the code system, in a form that brat can hold."""
    return re.sub(r"[\s:]+", "-", path.name.split(".")[0]) or "table"
