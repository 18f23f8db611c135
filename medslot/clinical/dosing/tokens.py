"""The text around a drug as tokens of the prescription vocabulary.

Tokens come from the note, not from the spans, so a span that cuts "12.5 mg" after the point changes nothing.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from medslot.clinical.dosing.numbers import NUMBER, read_digits, read_words
from medslot.clinical.patterns import read_yaml
from medslot.document import Span

# Kinds that the scanner gives, beside those of vocabulary.yaml.
SCANNED_KINDS = ("number", "ratio", "days", "schedule", "clock", "comma", "stop", "name", "word")

_LETTER = r"[^\W\d_¼½¾⅓⅔²]"
_SCANNER = re.compile(
    rf"(?P<word>(?:{_LETTER}\.){{1,4}}{_LETTER}(?!{_LETTER})|q\.(?=\s?\w)|{_LETTER}+)"
    r"|(?P<clock>(?:[01]?\d|2[0-3]):[0-5]\d(?!\d)(?: ?[ap]\.?m\b)?|(?:1[0-2]|[1-9]) ?[ap]\.?m\b"
    r"|(?<=\bat )(?:[01]\d|2[0-3])[0-5]\d(?![\d/]|[.,]\d| ?(?:[mugi]|cc)))"
    r"|(?P<schedule>[0-3½](?: ?- ?[0-3½]){2,3}(?![\d/]|\.\d))"
    r"|(?P<days>\d{1,2}/(?:7|52|12)(?![\d/]|\.\d))"
    r"|(?P<ratio>(?!(?:1/[234]|2/3|3/4)(?![\d/]|\.\d))\d{1,5}(?:\.\d{1,3})?(?:/\d+(?:\.\d+)?)+)"
    rf"|(?P<number>{NUMBER})"
    r"|(?P<line>[\r\n]\s*)|(?P<stop>[.!?;])|(?P<comma>,)|(?P<symbol>[^\s\u200b-\u200d\ufeff])",
    re.IGNORECASE,
)
_NUMBER_KINDS = frozenset({"number", "numeral", "fraction", "scale", "point"})
_LONGEST_NUMBER = 12
_LONGEST_SPELLING = 5


@dataclass(slots=True)
class Token:
    kind: str
    value: Any
    start: int
    end: int


class Cover:
    """Answers whether a stretch of text touches any of some spans, in logarithmic time."""

    def __init__(self, spans: Iterable[Span], margins: tuple[int, int] = (0, 0)) -> None:
        self.starts: list[int] = []
        self.ends: list[int] = []
        for start, end in sorted(piece for span in spans for piece in span.fragments or [(span.start, span.end)]):
            if self.ends and start - margins[0] <= self.ends[-1]:
                self.ends[-1] = max(self.ends[-1], end + margins[1])
            else:
                self.starts.append(max(0, start - margins[0]))
                self.ends.append(end + margins[1])

    def touches(self, start: int, end: int) -> bool:
        index = bisect_right(self.ends, start)
        return index < len(self.ends) and self.starts[index] < end


def read_tokens(text: str, start: int, end: int, name: Span, spans: Cover) -> list[Token]:
    """Return the tokens of text[start:end]. The drug's name is one kind, whatever its words: "Vitamin D 3"."""
    scanned = list(_scan(text, start, end, name, spans))
    return list(_join_numbers(list(_look_up(scanned))))


def vocabulary() -> dict[str, Any]:
    return read_yaml(__package__, "vocabulary.yaml")


@cache
def words_of(key: str) -> frozenset[str]:
    """Return one of the lists of names.yaml, which are no tokens."""
    return frozenset(read_yaml(__package__, "names.yaml")[key].split(", "))


@cache
def _spellings() -> tuple[dict[tuple[str, ...], tuple[str, Any]], frozenset[tuple[str, ...]]]:
    """Return each spelling's kind and meaning, and the first two words of the longer spellings."""
    meanings = {}
    for kind, entry in vocabulary().items():
        for meaning, spellings in entry.items() if isinstance(entry, dict) else [(None, entry)]:
            for spelling in spellings.split(", "):
                meanings[tuple(match[0] for match in _SCANNER.finditer(spelling))] = (kind, meaning)
    return meanings, frozenset(words[:2] for words in meanings if len(words) > 1)


def _scan(text: str, start: int, end: int, name: Span, spans: Cover) -> Iterator[tuple[Token, str]]:
    """Yield tokens, each with the spelling to look it up by."""
    previous = ""
    for match in _SCANNER.finditer(text, start, end):
        kind, written, (first, last) = match.lastgroup or "", match[0], match.span()
        value: Any = written
        if name.start <= first and last <= name.end:
            kind, written = "name", ""
        elif kind == "number":
            value = read_digits(text, first, last)
        elif kind in ("word", "symbol"):
            kind, written = "word", written.lower().replace(".", "")
        elif kind in ("line", "stop"):
            kind = _break_kind(text, match, previous, spans)
        if kind:
            yield Token(kind, value, first, last), written
            previous = kind


def _break_kind(text: str, match: re.Match[str], previous: str, spans: Cover) -> str:
    """Weigh a line end or a full stop: it may be nothing (a hard wrap, "p.o."), a pause or a sentence's end."""
    first, last = match.span()
    if spans.touches(first, first + 1) and spans.touches(last, last + 1):
        return ""
    following = text[last : last + 3].lstrip(" ")[:1]
    if match[0] == ";" or match[0].count("\n") > 1:
        return "comma" if match[0] == ";" else "stop"
    if following.islower() and (previous == "number") == (match.lastgroup == "line"):
        return ""
    return "comma" if following.islower() or following.isdigit() or following in ",(" else "stop"


def _look_up(scanned: list[tuple[Token, str]]) -> Iterator[Token]:
    meanings, openings = _spellings()
    words = tuple(spelling for _, spelling in scanned)
    position = 0
    while position < len(words):
        token = scanned[position][0]
        longest = _LONGEST_SPELLING if words[position : position + 2] in openings else 1
        for length in range(min(longest, len(words) - position), 0, -1):
            if meaning := meanings.get(words[position : position + length]):
                token = Token(*meaning, token.start, scanned[position + length - 1][0].end)
                break
        position += length
        yield token


def _join_numbers(tokens: list[Token]) -> Iterator[Token]:
    """Make one token of "twenty-five", "2.4 million", "50k" and "one (1)"."""
    position = 0
    while position < len(tokens):
        token, used = tokens[position], 1
        if token.kind in _NUMBER_KINDS and (token.value is not None or token.kind == "point"):
            run = tokens[position : position + _LONGEST_NUMBER]
            value, used = _read_number(run)
            token = Token("number" if used else "word", value, token.start, run[max(used, 1) - 1].end)
        position += used or 1
        yield token


def _read_number(run: list[Token]) -> tuple[float, int]:
    if len(run) > 1 and run[1].value in ("k", "K") and run[1].start == run[0].end:
        return run[0].value * 1000, 2
    known = next((index for index, token in enumerate(run) if token.kind == "number" and token.value is None), None)
    value, used = read_words([(token.kind, token.value) for token in run[:known]])
    restated = [token.value if token.kind in _NUMBER_KINDS else token.kind for token in run[used : used + 3]]
    return value, used + 3 * (used > 0 and restated == ["open", value, "close"])
