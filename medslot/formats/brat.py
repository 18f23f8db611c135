"""brat standoff: a .txt with its .ann."""

import re
from codecs import BOM_UTF8
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from medslot.document import ACTIONS, NAME, ROLES, STATUSES, WHENS, Concept, Document, Entity, Medication
from medslot.errors import FormatError, suggest
from medslot.formats.annotations import DATE_LABELS, Link, annotated, entity_at, medications_of, name_first
from medslot.formats.plain import read_note
from medslot.formats.standoff import Mark, Standoff, read_standoff

# An annotation is one line with tabs between its fields, so a span is cut wherever it holds either.
_ONE_LINE = re.compile(r"\S(?:[^\t\n-\r\x1c-\x1e\x85\u2028\u2029]*\S)?")
_NO_RECORD, _SAME_AS = "NoRecord", "same_as"
# Each attribute's values, and the labels that can have it.
_ATTRIBUTES: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "status": (STATUSES, (NAME,)),
    "when": (WHENS, (NAME,)),
    "action": (ACTIONS, (NAME,)),
    "role": (ROLES, ("dose", "frequency")),
}
# An attribute has a fixed set of values, so a date stands in a note.
_DATE_NOTE = re.compile(rf"\b({'|'.join(DATE_LABELS)})=([^;]*[^;\s])")


def read_brat(path: Path, warnings: Counter[str] | None = None) -> Iterator[Document]:
    """Yield a document for an .ann file, or for each below a folder. `warnings` counts what a Document cannot hold."""
    for key, file in annotation_files(path).items():
        yield to_document(key, *read_pair(file), Counter() if warnings is None else warnings)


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


def to_document(key: str, text: str, standoff: Standoff, warnings: Counter[str]) -> Document:
    """Put annotations on their text. Anything that is said of a name makes it a document with medication records.

    Each name then has one, unless it is marked NoRecord, as a relative's drug is.
    """
    values = _attribute_values(standoff)
    entities = {
        name: replace(_entity(text, mark, standoff.references.get(name)), role=values[name].get("role"))
        for name, mark in standoff.marks.items()
    }
    arrows = [
        (label, entities[a], entities[b]) for label, a, b in standoff.relations if a in entities and b in entities
    ]
    repeats = {head: tail for label, head, tail in arrows if label == _SAME_AS and head.label == tail.label == NAME}
    links = [name_first(link) for link in arrows if link[0] != _SAME_AS or link[1] not in repeats]
    document = annotated(key, text, entities.values(), links)
    fields = {entity: values[name] for name, entity in entities.items() if entity.label == NAME}
    notes = {entities[name]: note for name, note in standoff.notes.items() if name in entities}
    for name, dates in _dates(notes, links):
        fields[name] = fields[name] | dates
    unrecorded = {
        entities[mark].span for name, mark, _ in standoff.attributes if name == _NO_RECORD and mark in entities
    }
    if repeats or any(fields.values()):
        document.medications = [record for record in medications_of(document, fields) if record.name not in unrecorded]
        numbers = {record.name: number for number, record in enumerate(document.medications)}
        for second, first in repeats.items():
            if second != first and second.span in numbers:
                document.medications[numbers[second.span]].same_as = numbers.get(first.span)
    warnings.update(standoff.skipped)
    warnings["spans dropped: duplicates"] += len(entities) - len(document.entities)
    kept_relations = len(document.relations) + len(repeats)
    warnings["relations dropped: duplicates, or not between two spans"] += len(standoff.relations) - kept_relations
    warnings["attributes not kept"] += len(standoff.attributes) - sum(map(len, values.values())) - len(unrecorded)
    return document


def format_brat(document: Document) -> str:
    """Return the .ann text: spans with their roles and concepts, relations, and all that is said of each drug."""
    document = document.with_entities()
    entities = dict(enumerate(document.entities, start=1))
    names = {(entity.start, entity.end): number for number, entity in entities.items() if entity.label == NAME}
    marks = [names.get((medication.name.start, medication.name.end)) for medication in document.medications]
    records = dict(zip(marks, document.medications, strict=True))
    arrows = [(_word(relation.label), relation.head + 1, relation.tail + 1) for relation in document.relations]
    firsts = dict(enumerate(marks))
    arrows += [
        (_SAME_AS, number, first)
        for number, record in records.items()
        if number and record.same_as is not None and (first := firsts.get(record.same_as))
    ]
    attributes = [
        f"{name} T{number} {value}".rstrip()
        for number, entity in entities.items()
        for name, value in _attributes(entity, records.get(number), has_records=bool(records))
    ]
    lines = [_format_span(number, entity, document.text) for number, entity in entities.items()]
    lines += [f"R{n}\t{label} Arg1:T{head} Arg2:T{tail}" for n, (label, head, tail) in enumerate(arrows, start=1)]
    lines += [f"A{number}\t{attribute}" for number, attribute in enumerate(attributes, start=1)]
    for number, entity in entities.items():
        concept = entity.concept or (records[number].concept if number in records else None)
        if concept and concept.system and concept.code:
            # The first colon ends the system's name.
            reference = f"{_word(concept.system).replace(':', '_')}:{_word(concept.code)}"
            lines.append(f"N{number}\tReference T{number} {reference}\t{' '.join((concept.name or '').split())}")
    lines += [f"#{number}\tAnnotatorNotes T{number}\t{note}" for number, note in _date_notes(records, arrows).items()]
    return "".join(f"{line}\n" for line in lines)


def _attributes(entity: Entity, record: Medication | None, *, has_records: bool) -> list[tuple[str, str]]:
    if has_records and not record and entity.label == NAME:
        return [(_NO_RECORD, "")]
    values = {field: getattr(record or entity, field, None) for field in _ATTRIBUTES}
    return [(field.title(), value) for field, value in values.items() if value]


def _date_notes(records: dict[int | None, Medication], arrows: list[tuple[str, int, int]]) -> dict[int, str]:
    """A date is noted on its own words if it has any, so that deleting those deletes it."""
    words = {(label, head): tail for label, head, tail in reversed(arrows)}
    notes: dict[int, set[str]] = defaultdict(set)
    for number, record in records.items():
        for label in DATE_LABELS:
            if number and (date := getattr(record, label)):
                notes[words.get((label, number), number)].add(f"{label}={' '.join(date.split())}")
    return {number: "; ".join(sorted(dates)) for number, dates in notes.items()}


def _dates(notes: dict[Entity, str], links: list[Link]) -> Iterator[tuple[Entity, dict[str, str]]]:
    """Yield each name with the dates that are noted on it, or on a date that is linked to it."""
    places = [(entity, entity) for entity in notes]
    places += [(head, tail) for _, head, tail in links if tail.label in DATE_LABELS and tail in notes]
    return ((name, dict(_DATE_NOTE.findall(notes[place]))) for name, place in places if name.label == NAME)


def _entity(text: str, mark: Mark, reference: tuple[str, str, str | None] | None) -> Entity:
    if not fits(mark, text):
        offsets = ";".join(f"{start}-{end}" for start, end in mark.pieces)
        raise FormatError(
            f"{mark.place}: span {offsets} does not match the text ({len(text)} characters). "
            "Check that the .txt file, its line ends included, was not changed after annotation."
        )
    return entity_at(text, mark.label, mark.pieces, Concept(*reference) if reference else None)


def _attribute_values(standoff: Standoff) -> dict[str, dict[str, Any]]:
    """Return the values of our own attributes, by mark."""
    values: dict[str, dict[str, Any]] = defaultdict(dict)
    for name, key, value in standoff.attributes:
        field, wanted = name.casefold(), value.casefold().replace("-", "_")
        known, labels = _ATTRIBUTES.get(field, ((), ()))
        if (mark := standoff.marks.get(key)) and mark.label in labels:
            if wanted not in known:
                raise FormatError(f"{mark.place}: this {mark.label} has an unknown {field}. {suggest(wanted, known)}")
            values[key][field] = wanted
    return values


def _format_span(number: int, entity: Entity, text: str) -> str:
    whole = entity.fragments or [(entity.start, entity.end)]
    pieces = [match.span() for start, end in whole for match in _ONE_LINE.finditer(text, start, end)] or whole
    offsets = ";".join(f"{start} {end}" for start, end in pieces)
    return f"T{number}\t{_word(entity.label)} {offsets}\t{' '.join(text[start:end].strip() for start, end in pieces)}"


def _word(value: str) -> str:
    return "_".join(value.split())
