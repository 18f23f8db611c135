"""i2b2 2009 entries as Documents, and Documents as entries."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path

from medslot.document import NAME, Document, Medication, Span
from medslot.errors import FormatError
from medslot.formats.annotations import annotated, entity_at, medications_of
from medslot.formats.i2b2_entries import (
    FIELDS,
    SUFFIX,
    I2b2Entry,
    Part,
    TokenGrid,
    entry_files,
    note_files,
    read_entries,
)
from medslot.formats.plain import read_note

__all__ = ["SUFFIX", "format_entries", "read_i2b2", "to_document"]

Regimen = dict[str, list[Span]]

_NEAR_LINES = 2
_DOTTED = re.compile(r"[^\W\d]\.\w")
_LIST_ITEM = re.compile(r"\s*(?:\d+\s?[.)]|[-*•])\s")


def read_i2b2(entries: Path, notes: Path, warnings: Counter[str] | None = None) -> Iterator[Document]:
    """Yield a document for each file of entries in one folder, on its note from the other."""
    texts = note_files(notes)
    for key, path in entry_files(entries).items():
        if key not in texts:
            raise FormatError(f"{path}: its note {key} is not in {notes}. Set --notes to the folder of the notes.")
        yield to_document(key, read_note(texts[key]), read_entries(path), Counter() if warnings is None else warnings)


def to_document(key: str, text: str, entries: Iterable[I2b2Entry], warnings: Counter[str]) -> Document:
    """Put entries on their note, trusting offsets over quoted text. Each entry stays a record of its own."""
    grid = TokenGrid(text)
    medications, entities, links = [], [], []
    for entry in entries:
        found = {}
        for code, label in FIELDS.items():
            pieces = [_piece(text, grid, part) for part in entry.parts.get(code, ())]
            warnings["parts dropped: offsets outside the note"] += pieces.count(None)
            if kept := [piece for piece in pieces if piece]:
                found[label] = entity_at(text, label, kept)
                differs = _letters(entry.quoted[code]) != _letters("".join(text[a:b] for a, b in kept))
                warnings["fields read by offsets that quote other text"] += differs
        if name := found.pop(NAME, None):
            medications.append(Medication(name.span))
            for label, entity in found.items():
                getattr(medications[-1], label).append(entity.span)
            entities += [name, *found.values()]
            links += [(label, name, entity) for label, entity in found.items()]
        else:
            warnings["entries dropped: no drug name"] += 1
    document = annotated(key, text, entities, links)
    document.medications = medications
    return document


def format_entries(document: Document) -> str:
    """Return a note's entries by the challenge's rules: one for each regimen and reason, and none for an allergy."""
    grid = TokenGrid(document.text)
    lines = document.text.split("\n")
    entries = []
    for medication in document.medications or medications_of(document, {}):
        if medication.status == "allergy":
            continue
        line, _ = grid.position(medication.name.start)
        layout = "list" if _LIST_ITEM.match(lines[line - 1]) else "narrative"
        attributes = [(label, span) for label, span in medication.attributes() if _is_near(span, medication.name, grid)]
        reasons = [[span] for label, span in attributes if label == "reason"] or [[]]
        for regimen, reason in product(_regimens(attributes), reasons):
            spans = regimen | {NAME: [medication.name], "reason": reason}
            fields = [_format_field(code, spans.get(label, []), document.text, grid) for code, label in FIELDS.items()]
            entries.append("||".join([*fields, f'ln="{layout}"\n']))
    return "".join(dict.fromkeys(entries))


def _piece(text: str, grid: TokenGrid, part: Part) -> tuple[int, int] | None:
    """Return a part's characters, less the sentence's punctuation that clings to its last token."""
    if not grid.has_lines(part) or not (tokens := grid.tokens(part)):
        return None
    start, end = grid.characters(tokens)
    value = text[start:end].strip()
    if not value:
        return None
    last = value.rsplit(None, 1)[-1]
    trimmed = last.rstrip(":;," if _DOTTED.search(last) else ".:;,") or last
    start = text.index(value, start)
    return start, start + len(value) - len(last) + len(trimmed)


def _letters(value: str) -> str:
    return "".join(filter(str.isalnum, value.casefold()))


def _is_near(span: Span, name: Span, grid: TokenGrid) -> bool:
    """The challenge attaches nothing beyond two lines. Labels, which have no score, are written as they are."""
    earlier_end, later_start = min(span.end, name.end) - 1, max(span.start, name.start)
    return span.score is None or grid.position(later_start)[0] - grid.position(earlier_end)[0] <= _NEAR_LINES


def _regimens(attributes: list[tuple[str, Span]]) -> list[Regimen]:
    regimens: list[Regimen] = [{}]
    for label, span in sorted(attributes, key=lambda attribute: attribute[1].start):
        if label == "dose" and _opens_regimen(span, regimens[-1]):
            regimens.append({})
        regimens[-1].setdefault(label, []).append(span)
    return regimens


def _opens_regimen(dose: Span, regimen: Regimen) -> bool:
    """A second dose in the same unit, or after a schedule, is another regimen; "25 mg, 2 tablets" is one."""
    if "dose" not in regimen:
        return False
    previous = regimen["dose"][-1]
    schedule = regimen.get("frequency", []) + regimen.get("duration", [])
    return any(span.start > previous.start for span in schedule) or _unit(previous) == _unit(dose)


def _unit(dose: Span) -> str:
    return "".join(filter(str.isalpha, dose.text.casefold())).removesuffix("s")


def _format_field(code: str, spans: list[Span], text: str, grid: TokenGrid) -> str:
    pieces = sorted(piece for span in spans for piece in span.fragments or [(span.start, span.end)])
    if not pieces:
        return f'{code}="nm"'
    # Quotes and pipes would end the field early; scorers read only the offsets.
    quoted = "...".join(" ".join(re.sub(r'["|]', " ", text[start:end]).lower().split()) for start, end in pieces)
    offsets = ("{}:{} {}:{}".format(*grid.position(start), *grid.position(end - 1)) for start, end in pieces)
    return f'{code}="{quoted}" {",".join(offsets)}'
