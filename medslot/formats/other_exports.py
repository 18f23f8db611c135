"""Exports of many notes that are not read. Taken for one note, each would mix its patients."""

import re

from medslot.errors import FormatError

_ID = r"(?:note|doc|document)[_ ]?id"
_TEXT = r"(?:\w{1,20}[_ ]?)?te?xt"
_KINDS = {
    "a report with columns aligned by spaces": rf"(?=[\w ]*_id\b)(?=[\w ]*\b{_TEXT}\b)[\w ]+\r?\n-+ [- ]+\r?\n",
    "a script of SQL statements": r"(?:.*+\n)*?(?:INSERT INTO .*\sVALUES\s*\(|CREATE TABLE \S+ ?\(|COPY .* FROM stdin)",
    "FHIR as XML": r"(?:<\?.*?>\s*)?<\w+ xmlns=.http://hl7\.org/fhir",
    "a table as XML": rf"(?s)(?=<)(?=.*?[< ]{_ID}[>=])(?:.*?[< ]{_TEXT}[>=]){{2}}",
    "a table as HTML": rf"(?s)(?=<).*?>\s*{_ID}\s*<(?:(?!<tr\b).)*?>\s*{_TEXT}\s*<",
}
_PATTERNS = {kind: re.compile(pattern, re.IGNORECASE) for kind, pattern in _KINDS.items()}


def refuse_other_export(text: str, name: str) -> str:
    """Return the text of a file, unless it opens as one of those exports."""
    head = text[:2048].lstrip()
    for kind, pattern in _PATTERNS.items():
        if pattern.match(head):
            raise FormatError(f"{name} is {kind}, not one note. Export its rows as CSV, Parquet or JSON Lines.")
    return text
