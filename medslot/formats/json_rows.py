"""The objects of a JSON Lines file, or of a small file that is one JSON array or object, as rows."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from medslot.errors import FormatError
from medslot.formats.binary import unzipped
from medslot.formats.columns import Wanted
from medslot.formats.decoding import text_lines
from medslot.formats.fhir_notes import with_fhir_notes
from medslot.formats.limits import MAX_CELL
from medslot.formats.reading import Failure, ReadOptions, Record, cell_text, shown_id

_HEAD = 10
_OPENS_NOTES = re.compile(rb'[^\w{]*\{\s*(?=").*?(?:te?xt|note|"resourceType)\w*"\s*:', re.IGNORECASE | re.DOTALL)
_LABEL_KEY = re.compile(r'"(?:entit|slot|relation|medica)\w*"\s*:\s*\[', re.IGNORECASE)
_LABELS = ("entities", "slots", "medications")


def read_json(stream: IO[bytes], name: str, wanted: Wanted, options: ReadOptions) -> Iterator[Record | Failure]:
    """Yield each object's cells, with its `meta`, and under `labelled` whether the file is a corpus with labels."""
    objects = with_fhir_notes(json_values(text_lines(stream, name, options.encoding), name), name, options)
    head = list(islice(objects, _HEAD))
    first = [(place, value) for place, value in head if isinstance(value, dict)]
    # Spark leaves out the keys whose value is null, so no single object shows all the columns.
    names = list({key: None for _, value in first for key in value})
    sample = [[value.get(key) for key in names] for _, value in first]
    selection = wanted.select(names, first[0][0], sample) if first else None
    chosen = {role: names[at] for role, at in selection.positions.items()} if selection else {}
    main, is_labelled = wanted.columns[0].role, any(_has_labels(value) for _, value in first)

    @lru_cache
    def keys_of(keys: tuple[str, ...]) -> dict[str, str]:
        own = {column.role: keys[at] for column in wanted.columns if (at := column.index(keys)) is not None}
        return own | {role: key for role, key in chosen.items() if key in keys or role not in (main, "id")}

    for place, value in chain(head, objects):
        if not isinstance(value, dict):
            remedy = f'Put one {{"id": ..., "{main}": ...}} on each line.'
            yield value if isinstance(value, Failure) else Failure(place, f"not a valid JSON object. {remedy}")
            continue
        cells = {role: value.get(key) for role, key in keys_of(tuple(value)).items()}
        cells |= {role: _scalar(cells[role]) for role in ("id", "patient", "date") if role in cells}
        if main not in cells:
            key = shown_id(cell_text(cells.get("id")))
            yield Failure(key or place, f"{place} has no {main}. Add the key, or remove the line.")
            continue
        is_labelled = is_labelled or _has_labels(value)
        constants = selection.constants if selection else {}
        yield Record(place, {**cells, **constants, "meta": value.get("meta"), "labelled": is_labelled})


def holds_plain_notes(path: Path) -> bool:
    """Tell a JSON export of notes from a document file, which has labels somewhere or no text at all."""
    with path.open("rb") as raw, unzipped(raw, str(path)) as stream:
        if not _OPENS_NOTES.match(head := stream.read(1 << 16).replace(b"\0", b"")):
            return False
        stream.seek(0)
        return b'"resourceType"' in head or not any(map(_LABEL_KEY.search, text_lines(stream, str(path))))


def _scalar(cell: Any) -> Any:
    """Return what MongoDB wraps, as in {"$oid": "5f"}, or the id of a nested object such as a patient."""
    while isinstance(cell, dict):
        cell = next(iter(cell.values())) if len(cell) == 1 else cell.get("id", cell.get("mrn"))
    return cell


def _has_labels(value: dict[str, Any]) -> bool:
    """Tell the labels of a document file from an export's own list of medications."""
    firsts = [labels[0] for key in _LABELS if isinstance(labels := value.get(key), list) and labels]
    return any(
        isinstance(first, dict) and ("label" in first or isinstance(first.get("name"), dict)) for first in firsts
    )


def json_values(lines: Iterator[str], name: str) -> Iterator[tuple[str, Any]]:
    numbered = ((number, line) for number, line in enumerate(lines, start=1) if line.strip())
    head = list(islice(numbered, 1))
    opening = head[0][1].strip() if head else ""
    is_unfinished = opening.startswith("{") and opening.endswith(("{", "[", ","))
    if opening.startswith("[") or is_unfinished:
        size = 0
        for item in numbered:
            head.append(item)
            if (size := size + len(item[1]) + 16) > MAX_CELL:  # A line costs more memory than its characters.
                break
        whole = _parsed("".join(line for _, line in head)) if size <= MAX_CELL else None
        if whole is not None:
            values = whole if isinstance(whole, list) else [whole]
            yield from ((f"{name}, item {number}", value) for number, value in enumerate(values, start=1))
            return
        if opening in ("[", "{") or size > MAX_CELL:
            raise FormatError(f"{name} is not valid JSON of at most 64 MB. Save it with one object on each line.")
    yield from ((f"{name}:{number}", _parsed(line)) for number, line in chain(head, numbered))


def _parsed(content: str) -> Any:
    try:
        return json.loads(content, strict=False, parse_constant=lambda _: None)  # NaN is not JSON.
    except (ValueError, RecursionError):
        return None
