"""Spelling correction that would rather give up than turn one drug into another."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from medslot.languages.lexicon import read_data

_SHORTEST = 6
# Short names lie close together, so another consonant is more often another name than a slip.
_SHORTEST_FOR_A_CONSONANT = 8
_SHORTEST_FOR_TWO_SLIPS = 9
# Drug names of one class share their ending and differ at the start, so a consonant there may make another drug.
_DISTINCTIVE_START = 4
_DOUBLED = re.compile(r"(.)\1")
_SPELLING = read_data("spelling")
PLURAL: str = _SPELLING["plural"]
_VOWELS = re.compile(f"[{_SPELLING['vowels']}]")
_SAME_SOUND = str.maketrans(_SPELLING["same_sound"])
_CHEMICAL_ENDING = re.compile(_SPELLING["chemical_ending"])


class Candidate(NamedTuple):
    """A known word near a written one. One that differs by more than a slip can only cast doubt on the others."""

    word: str
    is_slip: bool


class Speller:
    """Finds the known words that an unknown one may be a misspelling of."""

    def __init__(self, words: Iterable[str]) -> None:
        self._known = set(words)
        self._by_initial: dict[str, dict[str, str]] = defaultdict(dict)
        for word in self._known:
            if len(word) >= _SHORTEST - 1 and word.isalpha():
                plain = _simplified(word)
                self._by_initial[plain[0].translate(_SAME_SOUND)][word] = plain

    def candidates(self, word: str) -> list[Candidate]:
        """Return the nearest words, best first. A word that is known, short or far from all has none."""
        if word in self._known or len(word) < _SHORTEST or not word.isalpha():
            return []
        plain = _simplified(word)
        choices = self._by_initial.get(plain[0].translate(_SAME_SOUND), {})
        near = process.extract(plain, choices, scorer=OSA.distance, score_cutoff=2, limit=None)
        slips = {other: edits for _, edits, other in near if _is_slip(word, other, edits)}
        if not slips:
            return []
        nearest = [Candidate(other, other in slips) for _, edits, other in near if edits <= min(slips.values())]
        return sorted(nearest, key=lambda candidate: (OSA.distance(word, candidate.word), candidate.word))


def _simplified(word: str) -> str:
    """Level what writers cannot hear: doubled letters, ph and f, y and i."""
    for written, heard in _SPELLING["unheard"].items():
        word = word.replace(written, heard)
    return _DOUBLED.sub(r"\1", word)


def _is_slip(word: str, other: str, edits: int) -> bool:
    """Allow one edit, or two in a long word if they only move its letters: metropolol."""
    written, known = _simplified(word), _simplified(other)
    is_shuffled = sorted(written) == sorted(known)
    if written.translate(_SAME_SOUND) == known.translate(_SAME_SOUND):
        return True
    if len(word) < _SHORTEST_FOR_TWO_SLIPS and OSA.distance(word, other) > 1:
        return False
    if edits == 2 or is_shuffled:
        return is_shuffled and (edits == 1 or len(written) >= _SHORTEST_FOR_TWO_SLIPS)
    same_consonants = _VOWELS.sub("", written) == _VOWELS.sub("", known)
    if not same_consonants and max(len(word), len(other)) < _SHORTEST_FOR_A_CONSONANT:
        return False
    if len(written) != len(known):
        return written.replace(*_SPELLING["chemical_pair"]) != known.replace(*_SPELLING["chemical_pair"])
    if written[-3:-1] != known[-3:-1] and _CHEMICAL_ENDING.search(written) and _CHEMICAL_ENDING.search(known):
        return False
    return same_consonants or written[:_DISTINCTIVE_START] == known[:_DISTINCTIVE_START]
