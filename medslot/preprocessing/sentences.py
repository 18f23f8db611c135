"""A sentence splitter for clinical text: hard wraps, lists, headings and dotted abbreviations."""

import re
from collections.abc import Iterator
from itertools import pairwise

from medslot.languages.lexicon import read_data

Sentence = tuple[int, int]

_DATA = read_data("sentences")
_WORDS = {key: frozenset(listed.split(", ")) for key, listed in _DATA["words"].items()}
_PATTERNS = _DATA["patterns"]
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_STOP = re.compile(r"[.!?。！？](?:(?<=[。！？])|[)\]\"”’]?(?=\s)|(?<=[a-z]{3}\.)(?=[A-Z][a-z]{2}))")
_ANSWER = re.compile(rf"\? {{1,3}}(?:{_PATTERNS['answer']}) ?(?:[-.,;(\r\n]|\Z)", re.IGNORECASE)
_NEXT_WORD = re.compile(r"\s*(\S{0,20})")
_LIST_MARKER = re.compile(r"(?:[-*•·–#>]+|\(?\d{1,3}[.)]|#\d{1,2}\.?|\(?[a-z]\))(?:\s|(?=[^\W\d_]))")
_HEADING = re.compile(r"[A-Z][\w/&'()-]*(?: [\w/&'()-]+){0,4} ?:(?!\d)")
_LAST_WORD = re.compile(r"[^\W\d_]+(?:\.[^\W\d_]+)*\Z")
_ORDER = re.compile(
    r"[^\W\d_][\w/-]{3,30}(?: [^\W\d_]{1,20}){0,2} ?\.?\d[\d.,/-]{0,9} ?"
    f"(?:{_PATTERNS['order_unit']})"
)
_CONTINUING = re.compile(rf"(?:{_PATTERNS['continuing']})\b", re.IGNORECASE)
_AMOUNT = re.compile(rf"[\d.,/-]{{1,10}} ?(?:{_PATTERNS['amount_unit']})\b", re.IGNORECASE)
_NEIGHBOURS = 3
_WIDEST_WRAP = 130
_NARROWEST_WRAP = 30


def split_sentences(text: str) -> list[Sentence]:
    """Return (start, end) of each sentence, in order. Together they hold all but the white space between them."""
    cuts = sorted({0, len(text), *_punctuation_cuts(text), *_line_cuts(text)})
    sentences = []
    for start, end in pairwise(cuts):
        piece = text[start:end].lstrip()
        if piece:
            first = end - len(piece)
            sentences.append((first, first + len(piece.rstrip())))
    return sentences


def _punctuation_cuts(text: str) -> Iterator[int]:
    next_item, item_line_end = "", 0
    for match in _STOP.finditer(text):
        stop, after = match.span()
        before = text[stop - 16 if stop > 16 else 0 : stop]
        word = before.rpartition(" ")[2]
        if text[stop] == "?" and _ANSWER.match(text, stop):
            continue  # A form's question keeps its answer: "On warfarin? No"
        if text[stop] != "." or (len(word) > 6 and word.isalpha()):
            yield after
        elif not word[-1:].isdecimal():
            if _ends_sentence(text, word, after):
                yield after
        elif number := _list_number(before, next_item if stop < item_line_end else "", is_first=stop <= 16):
            # The number belongs to its item, also in a list that runs on in one line.
            yield stop - len(number)
            next_item = str(int(number.lstrip("#")) + 1)
            item_line_end = stop + len(text[stop : stop + 200].partition("\n")[0])
        else:
            yield after


def _list_number(before: str, expected: str, *, is_first: bool) -> str:
    """Return the number that ends `before`, if it opens an item of a list."""
    lead = before.rstrip("0123456789").removesuffix("#")
    number = before[len(lead) :]
    if not 0 < len(number.lstrip("#")) <= 2:
        return ""
    opening = lead.rstrip(" \t")
    if not opening:
        return number if is_first or len(lead) > 8 else ""
    follows_break = (
        opening[-1] in "\r\n" or (opening != lead and opening[-1] in ".;") or (opening[-1] == ":" and number == "1")
    )
    return number if follows_break or (number == expected and opening != lead) else ""


def _ends_sentence(text: str, before: str, after: int) -> bool:
    last = before if before.isalpha() else match[0] if (match := _LAST_WORD.search(before)) else ""
    word = last.lower()
    if word in _WORDS["never_final"] or last in _WORDS["never_final"]:
        return False
    if "." not in word and len(word) != 1 and word not in _WORDS["shorthand"]:
        return True
    # After shorthand, only a capitalised word or a list number opens a sentence: "p.o. BID" goes on.
    upcoming = _NEXT_WORD.match(text, after)
    following = upcoming[1] if upcoming else ""
    if _LIST_MARKER.match(following + " "):
        return True
    is_capitalised = following[:1].isupper() and not following[1:2].isupper() and word not in _WORDS["before_a_letter"]
    return is_capitalised and not _CONTINUING.match(following)


def _line_cuts(text: str) -> Iterator[int]:
    raw_lines = _LINE.findall(text)
    lines = [line.strip() for line in raw_lines]
    lengths = [len(line) for line in lines]
    end = 0
    for index, (line, following) in enumerate(pairwise(lines)):
        end += len(raw_lines[index])
        if line and following and not _is_closed(line, following):
            width = max(lengths[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1])
            is_hanging = raw_lines[index + 1][0] in " \t" and bool(_LIST_MARKER.match(line))
            if _goes_on(line, following) or _is_wrap(line, following, width, is_hanging=is_hanging):
                continue
        if line:
            yield end


def _is_closed(line: str, following: str) -> bool:
    """A heading, a table's row and a line before a new item end where they end."""
    return bool(line[-1] == ":" or "|" in line or _LIST_MARKER.match(following) or _HEADING.match(following))


def _goes_on(line: str, following: str) -> bool:
    """Tell a line that stops in the middle of a phrase."""
    if line[-1] in ",(/" or line.rsplit(None, 1)[-1].lower() in _WORDS["dangling"]:
        return True
    if _AMOUNT.match(following):
        return not _AMOUNT.search(line[:20]) or len(line) > 50
    # "Daily weights" and "PRN morphine" open a line of their own; "daily for pain" does not.
    is_continuing = _CONTINUING.match(following) and not following[:2].istitle()
    return bool(is_continuing) and not _ORDER.match(following.partition(" ")[2] if following[0].isupper() else "")


def _is_wrap(line: str, following: str, width: int, *, is_hanging: bool) -> bool:
    """Tell a line that ran out of room from one that its writer ended."""
    if "\t" in line[4:] or (line.isupper() and len(line) < 40) or (_ORDER.match(line) and _ORDER.match(following)):
        return False
    first_word = following.split(None, 1)[0]
    is_full = len(line) + 1 + len(first_word) > 0.8 * min(width, _WIDEST_WRAP)
    if first_word[0].islower():
        return is_hanging or first_word in _WORDS["dangling"] or (is_full and len(line) >= _NARROWEST_WRAP)
    return is_full and 50 <= len(line) <= _WIDEST_WRAP
