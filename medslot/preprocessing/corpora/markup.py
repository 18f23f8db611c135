"""Passages with their labels written inline.

    Increase [Lasix|active plan increase] from [20 mg|old] to [40 mg|do] [daily|f] for [edema|r].

A drug is `[name|STATUS WHEN]`, then any action, then `prn` if a heading makes it as needed. In the short forms,
`[Lasix]` (active) and `[Lasix|held]`, its time, its action and the roles of its numbers are unknown.

An attribute is `[words|KEY]`, with a key of `KEYS`, and belongs to the drug named last. Numbers choose other drugs,
counting from that one: `[IV|mo 1]` belongs to the next drug, and `[pain|r -1 0]` to the last two.
"""

import re
from pathlib import Path
from typing import Any

from medslot.document import ACTIONS, STATUSES, WHENS, Document, Entity, Medication, Role, Span
from medslot.errors import FormatError
from medslot.formats.annotations import AS_NEEDED, recorded
from medslot.formats.plain import read_lines

KEYS: dict[str, tuple[str, Role | None]] = {
    "do": ("dose", "dose"),
    "old": ("dose", "old"),
    "prop": ("dose", "proposed"),
    "inc": ("dose", "increment"),
    "max": ("dose", "maximum"),
    "qty": ("dose", "quantity"),
    "f": ("frequency", "dose"),
    "oldf": ("frequency", "old"),
    "propf": ("frequency", "proposed"),
    "mo": ("route", None),
    "du": ("duration", None),
    "r": ("reason", None),
    "ae": ("adverse_event", None),
    "since": ("start_date", None),
    "until": ("end_date", None),
}
_FIELDS = {
    word: field for field, words in (("status", STATUSES), ("when", WHENS), ("action", ACTIONS)) for word in words
}
_MARK = re.compile(r"\[([^][|]+)(?:\|([^][|]*))?\]")
_STEP = re.compile(r"-?\d+")


def parse_markup(marked: str, key: str = "note") -> Document:
    """Return the plain text with its entities, relations and medications. `key` names it, also in errors."""
    mentions: list[tuple[Medication, list[Entity]]] = []
    owned: list[tuple[int, str, Span]] = []
    as_needed, removed = [], 0
    for mark in _MARK.finditer(marked):
        start = mark.start() - removed
        span = Span(start, start + len(mark[1]), mark[1])
        removed += len(mark[0]) - len(mark[1])
        code, *rest = (mark[2] or "").split() or ["active"]
        if code in KEYS and all(map(_STEP.fullmatch, rest)):
            owned += [(len(mentions) - 1 + int(step), code, span) for step in rest or ["0"]]
        elif code in STATUSES and all(word in _FIELDS or word == "prn" for word in rest):
            judgements: dict[str, Any] = {_FIELDS[word]: word for word in (code, *rest) if word != "prn"}
            mentions.append((Medication(span, **judgements), []))
            as_needed += [start] * ("prn" in rest)
        else:
            raise FormatError(f"{key}: the label at character {start} is neither a status nor an attribute's key.")
    for drug, code, span in owned:
        if not 0 <= drug < len(mentions):
            raise FormatError(f"{key}: the attribute at character {span.start} has no drug. Correct its number.")
        (medication, attributes), (label, role) = mentions[drug], KEYS[code]
        attributes.append(Entity(label, span.start, span.end, span.text, role=role if medication.when else None))
    document = recorded(key, _MARK.sub(r"\1", marked), mentions)
    if as_needed:
        document.meta[AS_NEEDED] = as_needed
    return document


def read_passages(path: Path) -> list[Document]:
    r"""Read a file with a passage on each line, where `\n` is a line break and `\t` a tab."""
    return [
        parse_markup(line.replace(r"\n", "\n").replace(r"\t", "\t"), f"{path.name}:{number}")
        for number, (_, line) in enumerate(read_lines(path), start=1)
        if line.strip()
    ]
