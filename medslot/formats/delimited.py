"""The rows of a CSV or TSV file, or of a database's dump."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, NamedTuple, Self

from medslot.errors import FormatError
from medslot.formats.broken_rows import Row, RowShape
from medslot.formats.columns import Wanted
from medslot.formats.decoding import text_lines
from medslot.formats.headers import HEAD_ROWS, find_header
from medslot.formats.limits import MAX_CELL, MAX_EMPTY_ROWS, Filler
from medslot.formats.reading import Failure, ReadOptions, Record

SEPARATORS = "\x01\t|;,^~"

_UNSPLIT = "\0"
_HEAD_CHARACTERS = 1 << 18
# What database clients and batch jobs print under the header and after the last row.
DECORATION = re.compile(
    r"[+|,;:\s]*+--[-+|,;:\s]*+|\s*+(?:\(?\d+ (?:row|record)(?:s|\(s\))?(?:(?: affected| selected)?[.)]| in set .*)"
    r"|Completion time: \S+|Elapsed: [\d:.]+|Time: [\d.]+ ms.*|SQL>.*|\\\.|\x1a"
    r"|(?i:(?:total (?:rows|records)|(?:row|record) count|trl|trailer)[:|,;\s]+\d+[|,;]*))\s*"
)
_OPENS_QUOTE = re.compile(rf'(?:^|[{SEPARATORS}] ?)"')
_BACKSLASHED = re.compile(r'\\([\\"])')


class Dialect(NamedTuple):
    separator: str
    is_padded: bool = False


def read_delimited(stream: IO[bytes], name: str, wanted: Wanted, options: ReadOptions) -> Iterator[Record | Failure]:
    """Yield the rows below the header, less the repeats of it that joined files have."""
    lines = text_lines(stream, name, options.encoding)
    taken, head = first_rows(lines)
    if not head:
        raise FormatError(f"{name} is empty. It needs a header row, such as: id,text")
    index, has_header = find_header([row.cells for row, _ in head], wanted)
    first, dialect = head[index]
    skipped = first.last if has_header else first.number - 1
    names = [cell.strip() if has_header else "" for cell in first.cells]
    rows = split_rows(chain(taken[skipped:], lines), name, dialect, len(names), skipped, header=names)
    sample = list(islice(rows, 10))
    selection = wanted.select(names, name, [row.cells for row in sample if len(row.cells) == len(names)])
    shape = RowShape(len(names), selection.positions, wanted.columns[0].role)
    for row, fault in shape.checked(chain(sample, rows)):
        place = f"{name}:{row.number}"  # A broken row may be a piece of a note, so its first cell is never shown.
        yield Failure(place, fault) if fault else Record(place, selection.cells(row.cells))


def first_rows(lines: Iterator[str]) -> tuple[list[str], list[tuple[Row, Dialect]]]:
    """Return the lines taken, and the first rows, each split in its own way: titles do not follow the table's."""
    taken: list[str] = []
    rows: list[tuple[Row, Dialect]] = []
    start = quotes = characters = 0
    for line in lines:
        taken.append(line)
        quotes += line.count('"')
        characters += len(line.strip())
        if quotes % 2 == 0 or (len(taken) == start + 1 and not _OPENS_QUOTE.search(line)):
            if line.strip(f' \r\n"{SEPARATORS}') or len(taken) > start + 1:
                rows.append(_sniffed(taken, start))
            start, quotes = len(taken), 0
        if characters > _HEAD_CHARACTERS or len(rows) == HEAD_ROWS:
            break
    return taken, rows or ([_sniffed(taken, start)] if start < len(taken) else [])


def sniff(line: str) -> Dialect:
    """Return the dialect of one line."""
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)  # A name may hold a comma, but hardly a tab.
    try:
        found = sniffer.sniff(" ".join(line[:300].replace("'", "").splitlines()), SEPARATORS)
    except csv.Error:
        return Dialect(_UNSPLIT)
    return Dialect(found.delimiter, bool(found.skipinitialspace))


def split_rows(
    lines: Iterable[str], name: str, dialect: Dialect, width: int, skipped: int = 0, header: list[str] | None = None
) -> Iterator[Row]:
    """Yield the rows of a table that should be `width` cells wide, and starts after `skipped` lines.

    Empty rows, decoration and repeats of the `header` are passed over.
    """
    feed, filler = _Feed(iter(lines), name, dialect, skipped), Filler(name)
    opening = dialect.separator + " " * dialect.is_padded + '"'
    for number, cells in enumerate(iter(feed.parse, None), start=1):
        if len(cells) != width:
            cells = feed.parse_otherwise(width) or cells
        line = feed.taken[0]
        words = list(map(str.strip, cells))
        if (not cells and line.strip()) or (any(words) and words != header and not DECORATION.fullmatch(line[:4096])):
            is_quoted = line.startswith('"') or opening in line
            yield Row(feed.before + 1, feed.before + len(feed.taken), cells, is_quoted)
        else:
            filler.add(sum(map(len, feed.taken)), number)


def _sniffed(lines: list[str], start: int) -> tuple[Row, Dialect]:
    text = "".join(lines[start:])[: 1 << 16]
    dialect = sniff(text)
    pieces = re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)
    cells = next(csv.reader(pieces, delimiter=dialect.separator))
    return Row(start + 1, len(lines), cells), dialect


class _Feed:
    """The lines of a file for the CSV reader, which can be given a row's lines again."""

    def __init__(self, lines: Iterator[str], name: str, dialect: Dialect, before: int) -> None:
        self.before = before
        self.taken: list[str] = []
        self._lines, self._name, self._separator = lines, name, dialect.separator
        self._again: deque[str] = deque()
        self._backslashes = False
        csv.field_size_limit(max(MAX_CELL, csv.field_size_limit()))
        self._reader = csv.reader(self, delimiter=dialect.separator, strict=True, skipinitialspace=dialect.is_padded)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        line = self._again.popleft() if self._again else next(self._lines)
        self.taken.append(line)
        if len(self.taken) > MAX_EMPTY_ROWS or (len(line) > 1 << 20 and line.count(self._separator) > 1 << 20):
            raise self._endless()
        return _BACKSLASHED.sub(lambda found: '""' if found[1] == '"' else "\\", line) if self._backslashes else line

    def parse(self) -> list[str] | None:
        """Return the next row, which has no cells if its quotes are broken, or None at the end."""
        self.before += len(self.taken)
        self.taken = []
        try:
            return next(self._reader, None)
        except csv.Error as error:
            if "field limit" in str(error):
                raise self._endless() from None
            return []

    def parse_otherwise(self, width: int) -> list[str] | None:
        """Read a row that did not fit as Spark and MySQL write it, or as a dump does that never quotes."""
        if any('\\"' in line for line in self.taken):
            for _ in range(2):  # The second turn goes back to the first reading.
                self._again.extendleft(reversed(self.taken))
                self.taken, self._backslashes = [], not self._backslashes
                if len(cells := self.parse() or []) == width:
                    return cells
        line = self.taken[0]
        if len(self.taken) == 1 and self._separator in "\t|" and '"' in line and line.count('"') % 2 == 0:
            cells = next(csv.reader([line], delimiter=self._separator, quoting=csv.QUOTE_NONE))
            return cells if len(cells) == width else None
        return None

    def _endless(self) -> FormatError:
        return FormatError(
            f"{self._name}:{self.before + 1}: a row runs on far past the limit of 5 MB a note. "
            "Look for an unclosed quote."
        )
