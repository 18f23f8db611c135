"""What the drug vocabulary knows of a note's words."""

from functools import cache

from medslot.languages.drugs import entries
from medslot.models.fast.features import split_pieces
from medslot.models.records.labels import WORD_KINDS


def word_kind(piece: str) -> int:
    """Return an index of `WORD_KINDS`."""
    return _kinds().get(piece.lstrip().lower(), 0)


def read_pieces(text: str) -> list[str]:
    return split_pieces(text)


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
