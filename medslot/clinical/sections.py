"""Headings, and the status that one such as "Allergies" or "Stop taking" gives to the sentences under it."""

import re
from dataclasses import dataclass
from functools import cache

from medslot.clinical.passages import Note, Passage
from medslot.clinical.patterns import LINKING, STATUS

_DECORATION = r"[\s*#=_>•\[-]{0,8}"
_LABEL = re.compile(rf"{_DECORATION}([^\W\d_][\w /&'()-]{{0,45}}?)[*=_\] ]{{0,8}}(:|\.?\Z)")
_ITEM = re.compile(r"[-*•·–|]|\(?\d{1,3}[.)]")
_NO_ENTRY = re.compile(r"\W{0,4}(none|nil|n/a)\W{0,4}", re.IGNORECASE)
_WORD = re.compile(r"\w+")
_LONGEST_HEADING = 5


@dataclass(frozen=True, slots=True)
class Section:
    """`kind` is a status or "relative". `is_opening` marks the heading's own sentence, `is_inline` text on its line."""

    kind: str
    is_opening: bool
    is_inline: bool


def find_sections(note: Note) -> dict[int, Section]:
    """Return the section of each sentence that lies in one, by the sentence's number."""
    sections = {}
    passages = {passage.number: passage for passage in note.passages}
    kind, opening, is_inline = "", 0, False
    for number, (start, end) in enumerate(note.sentences[: note.passages[-1].number + 1]):
        if heading := _section_heading().match(note.text, start, end):
            kind, opening, is_inline = str(heading.lastgroup), number, heading.end() < end
        elif kind and _ends_section(note, number, opening, is_inline, passages):
            kind = ""
        if kind:
            sections[number] = Section(kind, number == opening, is_inline)
    return sections


def heading_words(note: Note, number: int) -> list[str]:
    """Return the words of the label that opens a sentence, or of a sentence short enough to be a heading."""
    label = _LABEL.match(note.text, *note.sentences[number])
    words = _WORD.findall(label[1].lower()) if label and label[2] != "." else []
    return words if len(words) <= _LONGEST_HEADING else []


def is_item(note: Note, number: int) -> bool:
    """Tell whether a sentence opens with a bullet or a list number."""
    return bool(_ITEM.match(note.text, note.sentences[number][0]))


def _ends_section(note: Note, number: int, opening: int, is_inline: bool, passages: dict[int, Passage]) -> bool:
    start, end = note.sentences[number]
    if number == opening + 1 and not is_inline and _NO_ENTRY.fullmatch(note.text, start, end):
        return True
    opens_with_span = number in passages and passages[number].gaps[0] == " "
    if not opens_with_span:
        words = heading_words(note, number)
        if not LINKING.words("heading").isdisjoint(words) or (words and note.text[end - 1] == ":"):
            return True
    breaks = note.line_breaks(number)
    if breaks > 1:
        # Under a heading with a blank line below it, the entries may be double-spaced too.
        is_spaced = opens_with_span and note.line_breaks(opening + 1) > 1
        is_entry = not is_inline and (number == opening + 1 or is_spaced)
        return not is_entry and not (is_item(note, number) and is_item(note, number - 1))
    if breaks and is_inline and not (opens_with_span and number - 1 in passages):
        # What was written beside its heading goes on only in more drugs, indented lines or bullets.
        return note.text[start - 1] in "\r\n" and (not is_item(note, number) or is_item(note, opening))
    return False


@cache
def _section_heading() -> re.Pattern[str]:
    kinds = "|".join(f"(?P<{kind}>{STATUS.expand(patterns)})" for kind, patterns in STATUS.entries["sections"].items())
    return re.compile(rf"{_DECORATION}(?:{kinds})[*=_\] ]{{0,8}}(?::[*_]{{0,2}}|\Z|[-–] )", re.IGNORECASE)
