"""The heading that each part of a note stands under."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from medslot.clinical.baseline.items import read_words
from medslot.languages.cues import Cue, headings
from medslot.languages.phrases import tokenize

# Up to ten words that open a line or a sentence, with a colon or alone on their line; or one word and a colon.
_LABEL = re.compile(
    r"(?:^|(?<=[.;] ))[ \t*#=_]{0,8}((?:[^\W\d_][\w/&'()-]{0,24} {0,2}(?:[/&|] )?){1,10}+)[*=_ ]{0,8}(:[*_]{0,2}|\r?$)"
    r"|\b([A-Z]\w{1,24}):",
    re.MULTILINE,
)
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_NEXT_WORD = re.compile(r"[^\w]*")


def find_sections(text: str, name_starts: Sequence[int]) -> Iterator[tuple[int, list[Cue]]]:
    """Yield where each section starts, and what its heading implies, strongest first. `name_starts` is sorted."""
    found = list(_headings(text, name_starts))
    for (start, implied), (end, _) in zip(found, [*found[1:], (len(text), [])], strict=False):
        yield start, implied
        if any(cue.status for cue in implied):
            yield _end_of_status(text, start, end), [cue for cue in implied if not cue.status]


def _headings(text: str, name_starts: Sequence[int]) -> Iterator[tuple[int, list[Cue]]]:
    for match in _LABEL.finditer(text):
        if bisect_left(name_starts, match.start()) != bisect_left(name_starts, match.end()):
            continue
        label, has_colon = match[1] or match[3], ":" in match[0]
        tokens = tokenize(label)
        known = list(headings().find(tokens))
        opens_line = match.start() == 0 or text[match.start() - 1] == "\n"
        is_all_known = sum(last - first for first, last, _ in known) == len(tokens)
        if known and (has_colon or (opens_line and (label.isupper() or is_all_known))):
            yield match.end(), [cue for _, cue in sorted(meaning for *_, meaning in known)]
        elif has_colon and opens_line and label.isupper() and len(label) > 3:
            yield match.end(), []


def _end_of_status(text: str, start: int, end: int) -> int:
    """A status holds to the end of its paragraph, unless its heading is a paragraph too or its entry is "none"."""
    first = lead.end() if (lead := _NEXT_WORD.match(text, start, end)) else start
    if [item.kind for item in read_words(text, first, min(first + 12, end))][:1] == ["nothing"]:
        return start
    blank = _BLANK_LINE.search(text, first, end)
    return blank.start() if blank and not _BLANK_LINE.search(text, start, first) else end
