"""Text to pieces, and a piece to hashed features. A piece is a token with the white space before it."""

import re
from collections.abc import Callable
from functools import cache
from operator import itemgetter
from zlib import crc32

from medslot.preprocessing.tokens import TOKEN

WORD, GAP, SHAPE, FIRST_NGRAM = range(4)
"""Positions in a piece's list of features."""
MOST_FEATURES = 33
LONGEST_PIECE = 64

# The first branch is only a shortcut to the commonest kind.
_PIECE = re.compile(rf" [A-Za-z]++(?![^\0-\x7f])|\s*(?:{TOKEN.pattern})")
_LINE_BREAK = re.compile(r"\r\n?|[\n\f\v\x85\u2028\u2029]")
_DIGIT = re.compile(r"\d")
_ENDS = 7
_GAPS = {"": "none", " ": "space", "\xa0": "space"}
_PLAIN_SIGNS = str.maketrans("‐‑‒–—−’‘´“”μ×", "------'''\"\"µx")


def split_pieces(text: str) -> list[str]:
    """Return the pieces of a text. Joined, they are the text up to its last token."""
    # Trailing white space would be scanned again from each of its characters.
    return _PIECE.findall(text.rstrip())


def short_keys(pieces: list[str]) -> list[str]:
    """Return the pieces, each `shortened`."""
    return list(map(shortened, pieces)) if max(map(len, pieces), default=0) > LONGEST_PIECE else pieces


def shortened(piece: str) -> str:
    """Return a stand-in for a very long piece, so that the caches which are keyed on pieces stay small."""
    if len(piece) <= LONGEST_PIECE:
        return piece
    token = piece.lstrip()
    gap = piece[: -len(token)]
    gap = "\n" * min(2, len(_LINE_BREAK.findall(gap))) or gap[:2]
    return gap + token[:16] + token[16:][-16:]


def features(piece: str) -> list[int]:
    """Return the hashes of a piece's word, of the gap before it, of its shape and of its character n-grams."""
    token = piece.lstrip()
    word = token.lower()
    if not word.isascii():
        word = word.translate(_PLAIN_SIGNS).encode(errors="replace").decode()
    if len(word) > 4 and not word.isalpha():
        word = _DIGIT.sub("0", word)
    names = [f"word {word}", f"gap {gap_kind(piece[: -len(token)])}", f"shape {_shape(token)}"]
    if len(word) > 1 and word[0].isalpha():
        marked = f"<{word}>" if len(word) <= 2 * _ENDS else f"<{word[:_ENDS]}{word[-_ENDS:]}>"
        names += _ngrams(len(marked))(marked)
    return list(map(crc32, map(str.encode, names)))


@cache
def _ngrams(length: int) -> Callable[[str], tuple[str, ...]]:
    """Return what cuts a marked word of this length into its n-grams and, if it is long, its ends."""
    parts = [slice(start, start + size) for size in (3, 4) for start in range(length - size + 1)]
    return itemgetter(*parts, *([slice(5), slice(-5, None), slice(-6, None)] if length > 6 else []))


def gap_kind(space: str) -> str:
    """Name the white space before a token: none, space, wide, line or paragraph."""
    return _GAPS.get(space) or ("wide", "line", "paragraph")[min(2, len(_LINE_BREAK.findall(space)))]


def _shape(token: str) -> str:
    if token[-1].isdigit():
        return _DIGIT.sub("0", token[:7])
    if not token[0].isalpha():
        return "sign"
    case = "lower" if token.islower() else "upper" if token.isupper() else "title" if token.istitle() else "mixed"
    return f"{case} {min(len(token), 5)}"
