"""What the network reads of a note: its headings and the stretches around its drugs, in order, as windows.

Layout is read from one letter a token, so it knows no language:

    w c  a word in lower case, or capitalised      W  a word that starts a line     P  anything after a blank line
    .    a full stop or question mark              :  a colon     x  any other      X  any other that starts a line
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from medslot.models.fast.features import gap_kind

POSITION, SENTENCE, LINE, SECTION, IS_HEADING, AFTER_SKIP = range(6)
"""The columns of `Window.layout`. The first four count up through the window."""

_HEADING = re.compile(r"[WXP][wcx.]{0,11}:|c[wcx]{0,4}:|[WP][wcx]{0,5}(?=[WXP])")
_SENTENCE_START = re.compile(r"(?<=\.)[cWX]|P")
_TITLE_TOKENS = 8
_HEADINGS_CARRIED = 4


@dataclass(frozen=True, slots=True)
class Window:
    tokens: np.ndarray
    """(length,): the note's tokens that are read, by number."""
    layout: np.ndarray
    """(length, 6)."""
    own: range
    """The positions that this window answers for. The rest is context."""


@lru_cache(4096)
def layout_letter(piece: str) -> str:
    """Return a piece's letter."""
    token = piece.lstrip()
    gap = gap_kind(piece[: -len(token)])
    if gap == "paragraph":
        return "P"
    if token[0].isalpha():
        return "W" if gap == "line" else "c" if token[0].isupper() and gap != "none" else "w"
    return "X" if gap == "line" else ":" if token == ":" else "." if token in ".?!" else "x"


def windows(letters: str, hits: Sequence[int], reach: int, max_tokens: int) -> Iterator[Window]:
    """Yield the windows of a note, given its tokens' letters and the tokens, in order, that open the gate."""
    if not hits:
        return
    letters = "P" + letters[1:]
    is_read, is_hit = np.zeros(len(letters), bool), bytearray(len(letters))
    is_read[:_TITLE_TOKENS] = True
    start = stop = 0
    for hit in hits:
        is_hit[hit] = 1
        if hit - reach > stop:
            is_read[start:stop] = True
            start = hit - reach
        stop = hit + reach + 1
    is_read[start:stop] = True

    marks = np.zeros((len(letters), 6), np.int64)
    for heading in _HEADING.finditer(letters):
        start, stop = heading.span()
        # "Lasix: 40 mg" is an item of a list, and must not hide the list's heading.
        if is_hit.find(1, start, stop) < 0:
            marks[start, SECTION] = marks[start:stop, IS_HEADING] = is_read[start:stop] = 1
    marks[[start.start() for start in _SENTENCE_START.finditer(letters)], SENTENCE] = 1
    marks[:, LINE] = (np.frombuffer(letters.encode(), np.uint8) & 0x60) == 0x40
    marks[:, POSITION] = 1
    totals = marks[:, :IS_HEADING].cumsum(axis=0)
    marks[:, :IS_HEADING] = totals

    tokens = is_read.nonzero()[0]
    if len(tokens) <= max_tokens:
        yield _window(tokens, marks, range(len(tokens)))
        return
    margin = max_tokens // 7
    stride = -(-len(tokens) // -(-len(tokens) // (max_tokens - 2 * margin)))
    headings = marks[:, IS_HEADING].nonzero()[0]
    sections = marks[headings, SECTION]
    for first in range(0, len(tokens), stride):
        body = tokens[max(0, first - margin) : first + stride + margin]
        carried = headings[sections.searchsorted(marks[body[0], SECTION] - _HEADINGS_CARRIED, "right") :]
        after_title, before_body = carried.searchsorted([_TITLE_TOKENS, body[0]])
        above = np.concatenate([tokens[:_TITLE_TOKENS], carried[after_title:before_body]])
        above = above[above < body[0]]
        lead = len(above) + min(first, margin)
        yield _window(np.concatenate([above, body]), marks, range(lead, lead + stride))


def _window(tokens: np.ndarray, marks: np.ndarray, own: range) -> Window:
    layout = marks[tokens]
    layout[1:, AFTER_SKIP] = tokens[1:] - tokens[:-1] > 1
    return Window(tokens, layout, own)
