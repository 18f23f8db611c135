"""The notes in a file of HL7 v2 messages (MDM or ORU), one a message, as rows."""

import re
from collections.abc import Iterator
from typing import IO

from medslot.formats.columns import Wanted
from medslot.formats.decoding import text_lines
from medslot.formats.limits import MAX_NOTE_CHARACTERS, TOO_LONG
from medslot.formats.reading import Failure, ReadOptions, Record

OPENING = re.compile(r"(?:MSH|FHS|BHS)\|\^~\\&")

# Each column comes from the first of these segments and fields that is filled.
_FIELDS = {
    "id": (("TXA", 12), ("OBR", 3), ("MSH", 9)),
    "patient": (("PID", 3), ("PID", 2)),
    "date": (("TXA", 4), ("TXA", 6), ("OBR", 7), ("MSH", 6)),  # MSH counts its separator as a field.
}
_TEXT_TYPES = ("TX", "FT", "ST")
_WITHDRAWN = ("D", "W")
_SEGMENT = re.compile(r"[A-Z][A-Z0-9]{2}\|")

Segments = list[list[str]]


def read_hl7(stream: IO[bytes], name: str, wanted: Wanted, options: ReadOptions) -> Iterator[Record | Failure]:
    """Yield each message that has text. Escapes such as `\\.br\\` are left in it."""
    selection, skipped = wanted.select(["text", *_FIELDS], name), 0
    for number, segments in _messages(text_lines(stream, name, options.encoding)):
        place = f"{name}:{number}"
        results = [fields for fields in segments or () if fields[0] == "OBX" and _field(fields, 11) not in _WITHDRAWN]
        lines = [_field(fields, 5) for fields in results if _field(fields, 2) in _TEXT_TYPES]
        comments = [_field(fields, 3) for fields in segments or () if fields[0] == "NTE"]
        if segments is None:
            yield Failure(place, TOO_LONG)
        elif lines:
            cells = [
                "\n".join(lines + comments).replace("~", "\n"),
                *(_first(segments, places) for places in _FIELDS.values()),
            ]
            yield Record(place, selection.cells(cells))
        elif any(_field(fields, 2) in ("ED", "RP") for fields in results):
            yield Failure(place, "the message holds its note as a file or a link. Export it as text (TX or FT).")
        else:
            skipped += 1
    if skipped:
        options.warn(f"{name}: skipped {skipped:,} HL7 message{'' if skipped == 1 else 's'} with no note")


def _messages(lines: Iterator[str]) -> Iterator[tuple[int, Segments | None]]:
    """Yield each message's first line and its segments, or None for those of one that is too long."""
    segments: list[list[str]] = []
    start = size = 0
    for number, framed in enumerate(lines, start=1):
        line = framed.strip("\r\n\x0b\x1c")
        if line.startswith("MSH|"):
            if start:
                yield start, _split(segments, size)
            segments, start, size = [], number, 0
        if start and line and (size := size + len(line)) <= 2 * MAX_NOTE_CHARACTERS:
            if _SEGMENT.match(line):
                segments.append([line])
            else:  # A sender let a line break into a field.
                segments[-1].append(line)
    if start:
        yield start, _split(segments, size)


def _split(segments: list[list[str]], size: int) -> Segments | None:
    return ["\n".join(lines).split("|") for lines in segments] if size <= 2 * MAX_NOTE_CHARACTERS else None


def _field(fields: list[str], index: int) -> str:
    return fields[index] if index < len(fields) else ""


def _first(segments: Segments, places: tuple[tuple[str, int], ...]) -> str | None:
    values = (_field(fields, index) for kind, index in places for fields in segments if fields[0] == kind)
    return next((part for value in values for part in value.partition("~")[0].split("^") if part), None)
