"""The lines of a brat .ann file, parsed but not yet checked against a text."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from medslot.errors import FormatError
from medslot.formats.plain import read_lines

_OFFSETS = r"\d{1,12} \d{1,12}"
_LINES = {
    "T": (rf"(\S+) ({_OFFSETS}(?:; ?{_OFFSETS})*)(?:\s(.*))?", "T1<tab>Type start end<tab>text"),
    "R": (r"(\S+) [^\s:]+:(\S+) [^\s:]+:(\S+)", "R1<tab>Type Arg1:T1 Arg2:T2"),
    "E": (r"[^\s:]+:(\S+)(?:\s.*)?", "E1<tab>Type:T1 Role:T2"),
    "A": (r"(\S+) (\S+)(?: (\S+))?", "A1<tab>Name T1 value"),
    "N": (r"\S+ (\S+) ([^\t:]+):([^\t]+)(?:\t(.*))?", "N1<tab>Reference T1 System:code<tab>name"),
    "#": (r"\S+ (\S+)(?:\s(.*))?", "#1<tab>AnnotatorNotes T1<tab>text"),
    "*": (r"\S+ .*", "*<tab>Type T1 T2"),
}
_LINES["M"] = _LINES["A"]


@dataclass(frozen=True, slots=True)
class Mark:
    """A `T` line. `place` is its file and line, for messages."""

    label: str
    pieces: tuple[tuple[int, int], ...]
    quoted: str | None
    place: str


@dataclass(slots=True)
class Standoff:
    """An .ann file. Everything refers to marks by their ids: an event stands for its trigger."""

    marks: dict[str, Mark] = field(default_factory=dict)
    relations: list[tuple[str, str, str]] = field(default_factory=list)
    attributes: list[tuple[str, str, str]] = field(default_factory=list)
    """Name, mark and value."""
    references: dict[str, tuple[str, str, str | None]] = field(default_factory=dict)
    """System, code and name."""
    notes: dict[str, str] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)


def read_standoff(path: Path) -> Standoff:
    """Parse a file. Lines may refer to later ones, so references are resolved at the end."""
    lines = [(place, *_parse(place, line.strip())) for place, line in read_lines(path) if line.strip()]
    standoff = Standoff()
    for place, key, groups in lines:
        if key in standoff.marks:
            # Any word with a T opens such a line, so only a numbered id is safe to show.
            shown = f"the id {key}" if key[1:].isdigit() else "this id"
            raise FormatError(f"{place}: {shown} stands twice. Give each annotation its own id.")
        if key[0] == "T":
            numbers = [int(number) for number in re.findall(r"\d+", groups[1])]
            standoff.marks[key] = Mark(
                groups[0], tuple(zip(numbers[::2], numbers[1::2], strict=True)), groups[2], place
            )
    targets = {key: key for _, key, _ in lines} | {key: groups[0] for _, key, groups in lines if key[0] == "E"}

    def mark(place: str, key: str) -> str:
        if key not in targets or targets[key] not in targets:
            raise FormatError(f"{place}: refers to an id that the file does not define. Add it, or delete this line.")
        return targets[key]

    for place, key, groups in lines:
        if key[0] == "R":
            standoff.relations.append((groups[0], mark(place, groups[1]), mark(place, groups[2])))
        elif key[0] in "AM":
            standoff.attributes.append((groups[0], mark(place, groups[1]), groups[2] or ""))
        elif key[0] == "N":
            standoff.references[mark(place, groups[0])] = groups[1], groups[2], groups[3]
        elif key[0] == "#" and groups[0] in targets:
            standoff.notes[targets[groups[0]]] = (groups[1] or "").strip()
        elif key[0] in "E*":
            standoff.skipped["events read as their triggers" if key[0] == "E" else "equivalences not kept"] += 1
    return standoff


def _parse(place: str, line: str) -> tuple[str, tuple[str, ...]]:
    key, *rest = line.split(None, 1)
    pattern, example = _LINES.get(key[0], _LINES["T"])
    match = re.fullmatch(pattern, rest[0]) if rest and key[0] in _LINES else None
    if not match:
        raise FormatError(f"{place}: not a brat annotation. Write it as '{example}', or delete the line.")
    return key, match.groups()
