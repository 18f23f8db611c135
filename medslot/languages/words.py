"""Looking text up in the lexicon, through dotted and run-together shorthand, slips of the pen and damage."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from math import nan
from typing import Any, NamedTuple

from medslot.languages.lexicon import lexicon
from medslot.languages.tokens import TOKEN


class Word(NamedTuple):
    """A word or a phrase: its kind, and its meaning as a name or a range. A period's range is in hours."""

    kind: str
    name: str = ""
    low: float = 0.0
    high: float = 0.0
    parts: tuple[float, ...] = ()
    joiner: str = ""
    """The kind of word between the ends of a range: "10 to 20" may be a change, and "5-325" a combination."""


# Characters that no text holds, with which a caller marks a drug's name, a maximum, prose that it left out,
# a value that it left out as not the regimen's, and a doubt about the amount.
NAME_MARK, LIMIT_MARK, GAP_MARK, OMITTED_MARK, UNSURE_MARK = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3", "\ufdd4"
UNKNOWN, DAMAGE, MASK = Word("word"), Word("damage"), Word("mask", "", nan, nan)
_MARKS = {
    NAME_MARK: Word("name"),
    LIMIT_MARK: Word("limit"),
    GAP_MARK: Word("word", "gap"),
    OMITTED_MARK: Word("omitted"),
    UNSURE_MARK: Word("unsure"),
}
_MARKS |= {",": Word("comma"), "_": MASK}
UNLISTED_KINDS = ("name", "omitted", "comma", "damage", "suspect", "few", "number", "clock", "padded")

# A word that is one letter away from one of these may be a slip for it.
_BEARS_ON_NUMBERS = frozenset(
    ["numeral", "tens", "fraction", "scale", "roman", "ordinal", "period", "hourly", "daily", "adverb",
     "per_day", "repeats", "times", "every", "time", "meals", "weekday", "weekdays", "except", "then", "and",
     "limit", "divided", "alternating"]
)  # fmt: skip
_SHORTHAND = frozenset(["per_day", "prn", "daily", "repeats", "every", "x", "od", "form", "glyph"])
_RANGES = {(kind, kind) for kind in ("numeral", "tens", "fraction", "roman", "repeats", "per_day", "weekday")}
_RANGES |= {("fraction", "numeral"), ("daily", "per_day"), ("od", "per_day"), ("period", "every")}
_SHORTEST_RESPELT, _LONGEST_WORD, _LONGEST_NUMBER = 5, 24, 12

_DOTTED = re.compile(r"(?<![^\W\d_])(?:(?:[^\W\d_]\.)+[^\W\d_]\b(?!\.)|[^\W\d_](?:\.[^\W\d_](?![^\W\d_]))*\.(?!\.))")
# A decimal comma, a point that may mark thousands or end a sentence, and a de-identifier's brackets.
_TWO_READINGS = re.compile(
    r"(?:\d+,\d\d?(?!\d)|\b0,\d+|\d+\.000(?!\d)|\d+(?:\.\d+){2,}|(?<=[a-z]{2})\.\d+)[\d,.]*(?<![,.])"
    r"|\[\*\*.*|.*\*\*\]|_+"
)
_CODE = re.compile(r"(?<![\w/])([a-z])\d+(?![.,]\d)(?=([a-z]*))")


class _Tables(NamedTuple):
    words: dict[str, Word]
    phrases: dict[str, Any]
    """A tree of the spellings of several tokens. Under "" is the word that ends there."""
    inner: frozenset[str]
    near: dict[str, set[str]]


def _shortened(spelling: str) -> Iterator[str]:
    """Two spellings share one of these if a letter was changed, added or lost, or two were swapped."""
    for place in range(len(spelling) + 1):
        yield f"{spelling[:place]}?{spelling[place + 1 :]}"
        yield f"{spelling[:place]}?{spelling[place:]}"


@cache
def _tables() -> _Tables:
    words = dict(_MARKS)
    inner: set[str] = set()
    phrases: dict[str, Any] = {}
    near: dict[str, set[str]] = {}
    respelt = lexicon().facts["respelt"]
    for kind, meanings in lexicon().entries.items():
        for meaning, spellings in meanings.items():
            size, base = lexicon().size(meaning)
            value = size / 60 if base == "minute" else float(meaning) if meaning[:1].isdigit() else 0.0
            word = Word(kind, "" if meaning[:1].isdigit() else meaning, value, value)
            for spelling in spellings:
                tokens = [spelling] if spelling.isalpha() else TOKEN.findall(spelling)
                if len(tokens) == 1:
                    words[spelling] = word
                else:
                    node = phrases
                    for token in tokens:
                        node = node.setdefault(token, {})
                    node[""] = word
                    inner.update(tokens)
                if (kind in _BEARS_ON_NUMBERS and len(tokens) == 1 and len(spelling) > 2) or spelling in respelt:
                    for key in _shortened(spelling):
                        near.setdefault(key, set()).add(spelling)
    return _Tables(words, phrases, frozenset(inner), near)


def mark_name(name: str) -> str:
    """Return a drug's name as one chunk, which is read as a name whatever its words are."""
    return NAME_MARK + NAME_MARK.join(name.split())


def unmarked(chunks: Sequence[str]) -> str:
    """Return the chunks of a marked text as a person would read them."""
    text = " ".join(chunks)
    if not text.isascii():
        text = text.replace(LIMIT_MARK, "").replace(UNSURE_MARK, "").replace(GAP_MARK, "…").replace(OMITTED_MARK, "…")
        text = " ".join(text.replace(NAME_MARK, " ").split())
    return text.strip(" ,;:…")


def read_words(chunks: Sequence[str]) -> tuple[list[Word], list[int]]:
    """Return the words of a text that was split at white space, and the number of the chunk that each starts in."""
    phrases = _tables().phrases
    tokens = [(token, word, place) for place, chunk in enumerate(chunks) for token, word in read_chunk(chunk)]
    words, places = [], []
    resume, count = 0, len(tokens)
    for index, (token, word, place) in enumerate(tokens, 1):
        if index <= resume:
            continue
        node = phrases.get(token)
        while node and index < count and (node := node.get(tokens[index][0])):
            index += 1
            if "" in node:
                word, resume = node[""], index
        words.append(word)
        places.append(place)
    return words, places


@lru_cache(maxsize=1 << 13)
def is_known(chunk: str) -> bool:
    """Tell whether every token of a chunk is in the lexicon, alone or as part of a longer spelling."""
    inner = _tables().inner
    return all(word.kind not in ("word", "suspect") or token in inner for token, word in read_chunk(chunk))


@lru_cache(maxsize=1 << 13)
def read_chunk(chunk: str) -> tuple[tuple[str, Word], ...]:
    """Return the tokens of a run of characters between spaces, each with the word that it is by itself."""
    if chunk[0] == NAME_MARK:
        return ((NAME_MARK, _MARKS[NAME_MARK]),)
    chunk = chunk.lower()
    if word := _tables().words.get(chunk):
        return ((chunk, word),)
    chunk = re.sub(r"(?<=\d)·(?=\d)", ".", chunk).replace("⁄", "/")
    chunk = re.sub(r"(?<=\d)\.(?=[^\W\d_]\b)", " ", chunk)  # q.3.d.
    chunk = _DOTTED.sub(lambda letters: letters[0].replace(".", "") + " ", chunk)
    chunk = _CODE.sub(_read_code, _TWO_READINGS.sub(" _ ", chunk))
    read = [pair for token in TOKEN.findall(chunk) for pair in _read_token(token)]
    return tuple(pair for index, pair in enumerate(read) if not _is_hyphen(read, index))


def _read_code(code: re.Match[str]) -> str:
    """B12 is no number, nor is 15 with a letter for its first digit. But q6, x7, m2 and t1t are shorthand."""
    before, after = (_tables().words.get(letters, UNKNOWN).kind for letters in code.groups())
    is_listed = "" in _tables().phrases.get(code[1], {}).get(code[0][1:], ())
    return code[0] if before in ("every", "x") or before == after == "device" or is_listed else GAP_MARK


def _is_hyphen(read: list[tuple[str, Word]], index: int) -> bool:
    """Tell the hyphen of "twice-a-day" from the dash of "one-two"."""
    if read[index][1].kind != "dash" or not 0 < index < len(read) - 1:
        return False
    (left, before), (right, after) = read[index - 1], read[index + 1]
    return left.isalpha() and right.isalpha() and (before.kind, after.kind) not in _RANGES


def _read_token(token: str) -> list[tuple[str, Word]]:
    tables = _tables()
    if token in tables.words:
        return [(token, tables.words[token])]
    if token[-1].isdecimal():
        value = float(token.replace(",", "")) if len(token) <= _LONGEST_NUMBER else nan
        padded = ("clock" if len(token) == 4 else "padded") if token[0] == "0" and token[1:].isdecimal() else ""
        return [(token, Word(padded or ("few" if value <= 4 else "number"), "", value, value))]
    if token.isalpha() and (token in tables.inner or (len(token) > _LONGEST_WORD and token.isascii())):
        return [(token, UNKNOWN)]
    for pieces in _pieces(token, 4) if len(token) <= _LONGEST_WORD else ():
        if any(tables.words[piece].kind in _SHORTHAND for piece in pieces):
            return [(piece, tables.words[piece]) for piece in pieces]
    return [_respelt(token) if token.isalpha() and token.isascii() else (token, DAMAGE)]


def _pieces(token: str, most: int, before: str = "") -> Iterator[list[str]]:
    """Yield the ways in which a token is known words run together: "capsbd"."""
    words = _tables().words
    for end in range(len(token), 0, -1) if most else ():
        piece, rest = token[:end], token[end:]
        kind = words.get(piece, UNKNOWN).kind
        may_be_a_letter = kind in ("every", "x", "glyph") or before in ("every", "x")
        may_be_a_letter |= kind == "period" and words.get(rest, UNKNOWN).kind == "prn"
        if kind not in ("word", "filler") and (end > 1 or may_be_a_letter):
            yield from ([piece, *others] for others in (_pieces(rest, most - 1, kind) if rest else [[]]))


def _respelt(token: str) -> tuple[str, Word]:
    """A slip for one of a few long words is read as that word. Any other near miss is suspect."""
    tables = _tables()
    swapped = (token[:at] + token[at + 1] + token[at] + token[at + 2 :] for at in range(len(token) - 1))
    near = {spelling for key in _shortened(token) for spelling in tables.near.get(key, ())}
    near.update(other for other in swapped if other in tables.near.get(f"{other}?", ()))
    if not near or len(token) < 3:
        return token, UNKNOWN
    spelling, meanings = min(near), {tables.words[spelling] for spelling in near}
    is_clear = len(meanings) == 1 and len(token) >= _SHORTEST_RESPELT and spelling[0] == token[0]
    if is_clear and not near.isdisjoint(lexicon().facts["respelt"]):
        return spelling, tables.words[spelling]
    return token, Word("suspect")
