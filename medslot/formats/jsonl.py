"""The document file: JSON Lines of Documents."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from medslot.document import Document, Entity, Span, Step
from medslot.errors import FormatError
from medslot.files import replacing
from medslot.formats.binary import unzipped
from medslot.formats.decoding import NOT_UNICODE, has_bad_bytes, text_lines
from medslot.formats.limits import MAX_META_DEPTH, is_too_deep
from medslot.formats.reading import shown_id
from medslot.languages.dates import parse_date

_ALWAYS_IN_A_STEP = frozenset(field.name for field in fields(Step)[:10])
_ITEMS_A_PART = 500
_SCALARS = (str, int, float)


def read_documents(path: Path) -> Iterator[Document]:
    """Yield the documents of a file, gzipped or not, checking every span against its text."""
    if not path.is_file():
        raise FormatError(f"{path}: no such file. Give a JSON Lines file of documents.")
    with path.open("rb") as raw, unzipped(raw, str(path)) as stream:
        for number, line in enumerate(text_lines(stream, str(path)), start=1):
            if has_bad_bytes(line):
                raise FormatError(f"{path}:{number}: {NOT_UNICODE}")
            if line.strip():
                yield parse_document(line, f"{path}:{number}")


def parse_document(line: str, place: str, unread: Sequence[str] = ()) -> Document:
    """Read one line; `place` names it in errors. Keys in `unread` are passed over, which saves time."""
    try:
        values = json.loads(line)
        if isinstance(values, dict):
            values |= {key: [] for key in unread}
            values |= {key: str(values[key]) for key in ("id", "patient") if isinstance(values.get(key), int)}
            # A file may have used these keys for values of its own.
            values["patient"] = values["patient"] if isinstance(values.get("patient"), str) else None
            values["date"] = parse_date(values.get("date"))
            if is_too_deep(values.get("meta")):
                raise RecursionError
        _refuse_misspelt_keys(values, place)
        document = _validator().validate_python(values)
    except json.JSONDecodeError as error:
        raise FormatError(
            f"{place}: not valid JSON at column {error.colno}. Put one JSON object on each line."
        ) from None
    except RecursionError:
        raise FormatError(f"{place}: it is nested over the limit of {MAX_META_DEPTH} deep. Flatten its meta.") from None
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"])) or "the line"
        raise FormatError(
            f"{place}: {key}: {problem['msg']}. See docs/formats.md for the keys of a document."
        ) from None
    _check_references(document, place)
    return document


def write_documents(path: Path, documents: Iterable[Document]) -> None:
    """Write a document file, whole or not at all."""
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="\n") as out:
        out.writelines(map(format_document, documents))


def format_document(document: Document) -> str:
    """Return one line of a document file, with its line end."""
    return json_line(document)


def format_in_parts(document: Document) -> Iterator[str]:
    """Yield the same line in parts. Made whole, that of a very long list would take twice its records' memory."""
    if len(document.entities) <= _ITEMS_A_PART:
        yield format_document(document)
        return
    for number, (key, value) in enumerate(_stated(document).items()):
        yield f'{", " if number else "{"}"{key}": '
        if isinstance(value, list):
            for start in range(0, len(value), _ITEMS_A_PART):
                yield (", " if start else "[") + _ENCODER.encode(value[start : start + _ITEMS_A_PART])[1:-1]
        yield "]" if isinstance(value, list) else _ENCODER.encode(value)
    yield "}\n"


def json_line(value: Any) -> str:
    """Return a line of JSON for values that may hold documents or parts of them."""
    return _ENCODER.encode(value) + "\n"


def to_plain(value: Any) -> Any:
    """Turn a document or a part of one into JSON values."""
    if isinstance(value, (list, tuple)):
        return [to_plain(item) for item in value]
    if not _keys(value.__class__):
        return value
    return {key: item if isinstance(item, _SCALARS) else to_plain(item) for key, item in _stated(value).items()}


def _stated(part: Any) -> dict[str, Any]:
    """Return the fields of one part of a document. Empty ones are left out, but for ten of a step."""
    if isinstance(part, Step):
        return {
            key: item
            for key in _keys(Step)
            if (item := getattr(part, key))
            or key in _ALWAYS_IN_A_STEP
            or (item is not None and item is not False and item == 0)
        }
    if not (keys := _keys(part.__class__)):
        raise TypeError(f"{type(part).__name__} cannot be written as JSON")
    return {
        key: item for key in keys if (item := getattr(part, key)) or (item is not None and isinstance(item, _SCALARS))
    }


_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=_stated)


@cache
def _keys(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind)) if is_dataclass(kind) else ()


@cache
def _validator() -> TypeAdapter[Document]:
    return TypeAdapter(Document)


def _refuse_misspelt_keys(values: Any, place: str) -> None:
    """Other keys are the user's own business, but "entites" would silently drop a document's labels."""
    known = _keys(Document)
    for key in values.keys() - known if isinstance(values, dict) else ():
        nearest = get_close_matches(key.lower(), known, n=1, cutoff=0.85)
        if nearest and nearest[0] not in values:
            raise FormatError(f"{place}: unknown key '{key}'. Did you mean '{nearest[0]}'?")


def _check_references(document: Document, place: str) -> None:
    spans: list[Entity | Span] = [*document.entities]
    for medication in document.medications:
        spans += [medication.name, *(span for _, span in medication.attributes())]
    for span in spans:
        inside = 0 <= span.start < span.end <= len(document.text)
        inside &= all(span.start <= start < end <= span.end for start, end in span.fragments)
        if not inside or document.text[span.start : span.end] != span.text:
            raise FormatError(
                f"{place}: in document {shown_id(document.id)}, span {span.start}-{span.end} does not match the text. "
                "Offsets count code points from 0, end excluded; check that line ends were not changed."
            )
    count = len(document.entities)
    for relation in document.relations:
        if not (0 <= relation.head < count and 0 <= relation.tail < count):
            raise FormatError(
                f"{place}: in document {shown_id(document.id)}, relation {relation.head}->{relation.tail} "
                f"points past its {count} entities. Head and tail index the entities, from 0."
            )
