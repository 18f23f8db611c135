"""The same note with other drugs in it, and as other people or systems would have laid it out."""

import random
from collections.abc import Sequence
from dataclasses import replace

from medslot.models.records.examples import RecordExample

Name = tuple[str, ...]
"""A drug's pieces, with no space before the first."""

_WRAPPED_LINE = range(55, 85)


def names_in(examples: Sequence[RecordExample]) -> list[Name]:
    """Return the distinct drug names."""
    names = {
        (example.pieces[first].lstrip(), *example.pieces[first + 1 : last + 1])
        for example in examples
        for (first, last), target in zip(example.spans, example.targets, strict=True)
        if target.label == 0
    }
    return sorted(names)


def replace_mentions(example: RecordExample, names: Sequence[Name], share: float, rng: random.Random) -> RecordExample:
    pieces: list[str] = []
    spans = []
    done = 0
    for (first, last), target in zip(example.spans, example.targets, strict=True):
        pieces += example.pieces[done:first]
        own = example.pieces[first : last + 1]
        if target.label == 0 and rng.random() < share:
            word = own[0].lstrip()
            head, *rest = rng.choice(names)
            own = [own[0][: -len(word)] + (head[0].upper() + head[1:] if word.istitle() else head), *rest]
        spans.append((len(pieces), len(pieces) + len(own) - 1))
        pieces += own
        done = last + 1
    return replace(example, pieces=pieces + example.pieces[done:], spans=spans)


def restyle(example: RecordExample, rng: random.Random) -> RecordExample:
    pieces, draw = example.pieces, rng.random()
    if draw < 0.15:
        pieces = [piece.upper() for piece in pieces]
    elif draw < 0.3:
        pieces = [piece.lower() for piece in pieces]
    elif draw < 0.42:
        pieces = ["  " + piece.lstrip() if "\n" in piece else piece for piece in pieces]
    elif draw < 0.75:
        pieces = _unwrapped(pieces)
    else:
        pieces = _wrapped(_unwrapped(pieces), rng.randint(50, 90))
    if rng.random() < 0.3:
        pieces = ["\n" + piece.lstrip() if "\n" in piece else piece for piece in pieces]
    return replace(example, pieces=pieces)


def _unwrapped(pieces: list[str]) -> list[str]:
    result: list[str] = []
    column = 0
    for piece in pieces:
        if "\n" in piece:
            is_wrap = column in _WRAPPED_LINE and piece[1:] == piece.lstrip() and result[-1:] != ["."]
            piece, column = (" " + piece[1:] if is_wrap else piece), 0
        column += len(piece)
        result.append(piece)
    return result


def _wrapped(pieces: list[str], width: int) -> list[str]:
    result, column = [], 0
    for piece in pieces:
        if "\n" in piece:
            column = 0
        elif piece[0] == " " and column + len(piece) > width:
            piece, column = "\n" + piece.lstrip(), 0
        column += len(piece)
        result.append(piece)
    return result
