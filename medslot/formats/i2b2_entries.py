"""The files of the i2b2 2009 challenge: entries, and the line:token positions that they point at."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from medslot.document import SLOT_LABELS
from medslot.errors import FormatError
from medslot.formats.plain import read_lines

FIELDS = dict(zip(("m", "do", "mo", "f", "du", "r"), SLOT_LABELS, strict=True))
SUFFIX = ".i2b2.entries"
TEST_GOLD = "converted.noduplicates.sorted"
NOTES = "train.test.released*"

Position = tuple[int, int]
"""A line, counted from 1, and a token in it, counted from 0."""
Part = tuple[Position, Position]
"""A first and a last token."""

_BETWEEN_FIELDS = re.compile(r'(?<!\|)\|{2,}+\s*+(?=[a-z]+=")')
_FIELD = re.compile(r'([a-z]+)="(.*)"((?:[\s,]*+\d{1,9}+:\d{1,9}+)*+)[\s,|]*+')


@dataclass(frozen=True, slots=True)
class I2b2Entry:
    """One line: the parts and the quoted text of each field that it names. `place` is its file and line."""

    parts: dict[str, tuple[Part, ...]]
    quoted: dict[str, str]
    place: str


class TokenGrid:
    """A note's tokens as the official scorer counts them: every space or tab ends one, so some are empty."""

    def __init__(self, text: str) -> None:
        lines = [line.split(" ") for line in text.replace("\t", " ").split("\n")]
        self._line_starts = [0, *accumulate(map(len, lines))]
        self._token_starts = [0, *accumulate(len(token) + 1 for line in lines for token in line)]
        self.line_count = len(lines)

    def has_lines(self, part: Part) -> bool:
        return all(1 <= line <= self.line_count for line, _ in part)

    def tokens(self, part: Part) -> range:
        """Return a part's tokens, numbered through the note. Positions past the end of a line are dropped."""
        (first_line, first), (last_line, last) = part
        starts = self._line_starts
        return range(
            min(starts[first_line - 1] + first, starts[first_line]),
            min(starts[last_line - 1] + last + 1, starts[last_line]),
        )

    def characters(self, tokens: range) -> tuple[int, int]:
        """Return the start and end in the text of a run of tokens."""
        return self._token_starts[tokens.start], self._token_starts[tokens.stop] - 1

    def position(self, character: int) -> Position:
        """Return the position of the token that holds a character."""
        token = bisect_right(self._token_starts, character) - 1
        line = bisect_right(self._line_starts, token)
        return line, token - self._line_starts[line - 1]


def read_entries(path: Path) -> list[I2b2Entry]:
    """Read a file of entries, as untidy as the release's are."""
    return parse_entries(read_lines(path))


def parse_entries(lines: Iterable[tuple[str, str]]) -> list[I2b2Entry]:
    """Parse (place, line) pairs, skipping blank lines."""
    return [_parse(place, line.strip()) for place, line in lines if line.strip()]


def entry_files(folder: Path) -> dict[str, Path]:
    """Return the entry files below a folder, by note id. In a release, those are the test gold alone."""
    if not folder.is_dir():
        raise FormatError(f"{folder}: no such folder. Give a folder of <id>{SUFFIX} files.")
    files: dict[str, Path] = {}
    for key, path in _entry_files(min(folder.rglob(TEST_GOLD), default=folder)):
        if files.setdefault(key, path) != path:
            raise FormatError(f"{files[key]} and {path} both hold entries of note {key}. Remove one of them.")
    return files


def note_files(folder: Path) -> dict[str, Path]:
    """Return the notes below a folder, by id: the file's name, which has no extension or `.txt`."""
    if not folder.is_dir():
        raise FormatError(f"{folder}: no such folder. Give the folder that holds the notes.")
    folder = min(filter(Path.is_dir, folder.rglob(NOTES)), default=folder)
    paths = [path for path in sorted(folder.rglob("*")) if path.suffix in ("", ".txt") and path.is_file()]
    return {path.stem: path for path in paths if not path.name.startswith(".")}


def _entry_files(folder: Path) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.rglob("[!.]*")):
        if path.name.endswith(SUFFIX):
            yield path.name.removesuffix(SUFFIX), path
        elif path.suffix in (".m", ".entries") and (digits := re.match(r"\d+", path.name)):
            yield digits[0], path


def _parse(place: str, line: str) -> I2b2Entry:
    entry = I2b2Entry({}, {}, place)
    for number, written in enumerate(_BETWEEN_FIELDS.split(line), start=1):
        field = _FIELD.fullmatch(written)
        positions = [(int(a), int(b)) for a, b in re.findall(r"(\d+):(\d+)", field[3])] if field else []
        if not field or len(positions) % 2 or field[1] in entry.parts:
            raise FormatError(
                f"{place}: field {number} is malformed or repeated. Write each field once, as "
                'do="5 mg" 17:1 17:2 or do="nm", with || between fields.'
            )
        entry.parts[field[1]] = tuple(zip(positions[::2], positions[1::2], strict=True))
        entry.quoted[field[1]] = field[2]
    return entry
