"""What the language's data knows of a note's words."""

import re
from functools import cache

from medslot.languages.cues import heading_spellings
from medslot.languages.drugs import entries
from medslot.models.fast.features import short_keys, split_pieces
from medslot.models.fast.memo import Memo
from medslot.models.records.labels import WORD_KINDS
from medslot.models.records.layout import layout_letter

_DRUG = WORD_KINDS.index("drug")
_SHORTEST_PART = 4
_GLUED = "+"
# One look-up a token answers both questions.
_letters = Memo(lambda pieces: [_GLUED if _glued_at(piece) else layout_letter(piece) for piece in pieces])


def word_kind(piece: str) -> int:
    """Return an index of `WORD_KINDS`."""
    return _kinds().get(piece.lstrip().lower(), 0)


def read_pieces(text: str) -> list[str]:
    """Return a text's pieces. A heading that an export ran into a drug's name is parted from it."""
    return cut(text)[0]


def cut(text: str) -> tuple[list[str], list[str], str]:
    """Return a text's pieces, the same with stand-ins for the very long ones, and their layout letters."""
    pieces = split_pieces(text)
    letters = "".join(_letters(keys := short_keys(pieces)))
    if _GLUED in letters:
        places = (_glued_at(piece) if letter == _GLUED else 0 for piece, letter in zip(pieces, letters, strict=True))
        pieces = [part for piece, at in zip(pieces, places, strict=True) for part in (piece[:at], piece[at:]) if part]
        letters = "".join(map(layout_letter, keys := short_keys(pieces)))
    return pieces, keys, letters


def _glued_at(piece: str) -> int:
    word = piece.lstrip()
    if heading := _heading_word().match(word):
        rest = word[heading.end() :]
        is_name = _kinds().get(rest.lower()) == _DRUG or (rest.istitle() and heading[0][-1].islower())
        if is_name and len(rest) >= _SHORTEST_PART and word.lower() not in _kinds():
            return len(piece) - len(rest)
    return 0


@cache
def _heading_word() -> re.Pattern[str]:
    words = {heading.split()[-1] for heading in heading_spellings()}
    longest_first = sorted((word for word in words if len(word) >= _SHORTEST_PART), key=lambda word: (-len(word), word))
    return re.compile("|".join(map(re.escape, longest_first)), re.IGNORECASE)


@cache
def _kinds() -> dict[str, int]:
    parts: dict[str, int] = {}
    whole = {}
    for entry in entries():
        name = entry.name.lower()
        if name.isalpha():
            is_doubtful = entry.is_ordinary or entry.kind == "ambiguous"
            kind = "drug or ordinary word" if is_doubtful else "class" if entry.kind == "class" else "drug"
            whole[name] = WORD_KINDS.index(kind)
        else:
            words = (word for word in name.replace("-", " ").split() if len(word) > 3)
            parts |= dict.fromkeys(words, WORD_KINDS.index("part of a name"))
    return parts | whole
