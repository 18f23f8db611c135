"""brat standoff: a .txt with its .ann."""

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from medslot.document import NAME, STATUSES, Concept, Document, Entity, Status
from medslot.errors import FormatError, suggest
from medslot.formats.annotations import annotated, entity_at, medications_of, name_first
from medslot.formats.plain import read_note
from medslot.formats.standoff import Mark, Standoff, read_standoff

# An annotation is one line with tabs between its fields, so a span is cut wherever it holds either.
_ONE_LINE = re.compile(r"\S(?:[^\t\n-\r\x1c-\x1e\x85\u2028\u2029]*\S)?")
_STATUS, _NO_RECORD = "Status", "NoRecord"


def read_brat(path: Path, remarks: Counter[str] | None = None) -> Iterator[Document]:
    """Yield a document for an .ann file, or for each below a folder. `remarks` counts what a Document cannot hold."""
    for key, file in annotation_files(path).items():
        yield to_document(key, *read_pair(file), Counter() if remarks is None else remarks)


def annotation_files(path: Path) -> dict[str, Path]:
    """Return the .ann files by id, which is the path below the folder without the extension."""
    if path.is_file():
        return {path.stem: path.with_suffix(".ann")}
    if not path.is_dir():
        raise FormatError(f"{path}: no such file or folder. Give a folder of brat .txt and .ann files.")
    files = [file for file in sorted(path.rglob("*.ann")) if not file.name.startswith(".")]
    if not files:
        raise FormatError(f"{path} holds no .ann file. Give a folder of brat .txt and .ann files.")
    return {file.relative_to(path).with_suffix("").as_posix(): file for file in files}


def read_pair(annotations: Path) -> tuple[str, Standoff]:
    """Return the text that an .ann file points into, and its annotations."""
    path = annotations.with_suffix(".txt")
    if not path.is_file():
        raise FormatError(f"{annotations} has no text. Put {path.name} beside it.")
    text, standoff = read_note(path), read_standoff(annotations)
    if path.read_bytes().startswith(BOM_UTF8):
        # brat counts a byte order mark as a character; other tools, and a mark added by an editor since, do not.
        marks = standoff.marks
        shifted = {
            key: replace(m, pieces=tuple((max(0, a - 1), b - 1) for a, b in m.pieces)) for key, m in marks.items()
        }
        standoff.marks = max(marks, shifted, key=lambda option: sum(fits(mark, text) for mark in option.values()))
    return text, standoff


def fits(mark: Mark, text: str) -> bool:
    """Tell whether a mark's offsets hold the words that it quotes."""
    if not all(0 <= start < end <= len(text) for start, end in mark.pieces):
        return False
    return mark.quoted is None or mark.quoted.split() == " ".join(text[a:b] for a, b in mark.pieces).split()


def to_document(key: str, text: str, standoff: Standoff, remarks: Counter[str]) -> Document:
    """Put annotations on their text. Names with a Status attribute make it a document with medication records.

    Each name then has one, unless it is marked NoRecord, as a relative's drug is.
    """
    entities = {name: _entity(text, mark, standoff.references.get(name)) for name, mark in standoff.marks.items()}
    links = [
        name_first((label, entities[head], entities[tail]))
        for label, head, tail in standoff.relations
        if head in entities and tail in entities
    ]
    document = annotated(key, text, entities.values(), links)
    statuses = {
        entities[mark]: _status(value, standoff.marks[mark].place)
        for name, mark, value in standoff.attributes
        if name.casefold() == _STATUS.casefold() and mark in entities and entities[mark].label == NAME
    }
    unrecorded = {
        entities[mark].span for name, mark, _ in standoff.attributes if name == _NO_RECORD and mark in entities
    }
    if statuses:
        document.medications = [
            record for record in medications_of(document, statuses) if record.name not in unrecorded
        ]
    remarks.update(standoff.skipped)
    remarks["spans dropped: duplicates"] += len(entities) - len(document.entities)
    remarks["relations dropped: duplicates, or not between two spans"] += len(standoff.relations) - len(
        document.relations
    )
    remarks["attributes not kept"] += len(standoff.attributes) - len(statuses) - len(unrecorded)
    return document


def format_brat(document: Document) -> str:
    """Return the .ann text: spans, relations, each drug's status and each concept."""
    document = document.with_entities()
    records = {(medication.name.start, medication.name.end): medication for medication in document.medications}
    lines = [_format_span(number, entity, document.text) for number, entity in enumerate(document.entities, start=1)]
    for number, relation in enumerate(document.relations, start=1):
        lines.append(f"R{number}\t{_word(relation.label)} Arg1:T{relation.head + 1} Arg2:T{relation.tail + 1}")
    for number, entity in enumerate(document.entities, start=1):
        record = records.get((entity.start, entity.end)) if entity.label == NAME else None
        if record and record.status:
            lines.append(f"A{number}\t{_STATUS} T{number} {record.status}")
        elif records and not record and entity.label == NAME:
            lines.append(f"A{number}\t{_NO_RECORD} T{number}")
        concept = entity.concept or (record.concept if record else None)
        if concept and concept.system and concept.code:
            # The first colon ends the system's name.
            reference = f"{_word(concept.system).replace(':', '_')}:{_word(concept.code)}"
            lines.append(f"N{number}\tReference T{number} {reference}\t{' '.join((concept.name or '').split())}")
    return "".join(f"{line}\n" for line in lines)


def _entity(text: str, mark: Mark, reference: tuple[str, str, str | None] | None) -> Entity:
    if not fits(mark, text):
        offsets = ";".join(f"{start}-{end}" for start, end in mark.pieces)
        raise FormatError(
            f"{mark.place}: span {offsets} does not match the text ({len(text)} characters). "
            "Check that the .txt file, its line ends included, was not changed after annotation."
        )
    return entity_at(text, mark.label, mark.pieces, Concept(*reference) if reference else None)


def _status(value: str, place: str) -> Status:
    wanted = value.casefold().replace("-", "_")
    for status in STATUSES:
        if status == wanted:
            return status
    raise FormatError(f"{place}: this name has an unknown status. {suggest(wanted, STATUSES)}")


def _format_span(number: int, entity: Entity, text: str) -> str:
    whole = entity.fragments or [(entity.start, entity.end)]
    pieces = [match.span() for start, end in whole for match in _ONE_LINE.finditer(text, start, end)] or whole
    offsets = ";".join(f"{start} {end}" for start, end in pieces)
    return f"T{number}\t{_word(entity.label)} {offsets}\t{' '.join(text[start:end].strip() for start, end in pieces)}"


def _word(value: str) -> str:
    return "_".join(value.split())
