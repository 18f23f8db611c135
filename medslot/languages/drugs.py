"""What a drug's name stands for, by the built-in vocabulary. A wrong identity is worse than none."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from medslot.document import Concept
from medslot.languages.drug_lists import HYPHEN, Entry, vocabulary
from medslot.languages.spelling import PLURAL, Speller

__all__ = ["Entry", "drugs_spelt_like", "entries", "generic_names", "identify", "lookup"]

_LONGEST_NAME = 200
_MOST_WORDS_IN_A_NAME = 12
# Here a number or a sign makes another substance: NS-398 is not saline, nor (-)-albuterol albuterol.
_STUDY_CODE_OR_ISOMER = re.compile(r"[A-Za-z]{1,4}-?\d{3,}|\([-+−]\).+")


class _Part(NamedTuple):
    concept: Concept
    is_generic: bool
    is_joined: bool


def entries() -> Sequence[Entry]:
    """Return every listed name, with its kind and concept."""
    return vocabulary().entries


def lookup(name: str) -> Entry | None:
    """Return the entry of a listed name, whatever its case, spaces and hyphens, and in the plural."""
    words = vocabulary().words(name)
    return _entry(words) if words else None


def generic_names(concept: Concept) -> list[str]:
    """Return a concept's own name, and then its other generic ones."""
    listed = (e for e in entries() if e.concept and e.concept.name == concept.name and e.kind == "generic")
    return list(dict.fromkeys([concept.name or "", *(entry.name for entry in listed)]))


def drugs_spelt_like(word: str) -> list[Concept]:
    """Return the drugs whose one-word names an unknown word, in lower case, may be a slip for."""
    near = (lookup(candidate.word) for candidate in _speller().candidates(word) if candidate.is_slip)
    return [entry.concept for entry in near if entry and entry.concept]


def identify(name: str) -> Concept | None:
    """Return the drug, combination or class that a mention names, if every word of it is understood.

    A class has no ingredients. A combination's are in the order in which its strengths are written.
    """
    return _identify(name) if len(name) <= _LONGEST_NAME else None


@lru_cache(maxsize=1 << 14)
def _identify(name: str) -> Concept | None:
    words = vocabulary().words(name)
    if _STUDY_CODE_OR_ISOMER.fullmatch(name):
        return entry.concept if (entry := _entry(words)) else None
    return _read(words) or _read([word for word in words if not word[0].isdigit()]) or _respell(words)


def _entry(words: Sequence[str]) -> Entry | None:
    known = vocabulary()
    key = known.key(words)
    return known.by_key.get(key) or (known.by_key.get(key.removesuffix(PLURAL)) if _is_plural(words[-1]) else None)


def _is_plural(word: str) -> bool:
    return len(word) > 3 and word.endswith(PLURAL)


def _read(words: Sequence[str]) -> Concept | None:
    if words and (entry := _entry(words)):
        return entry.concept
    parts = _parts(words)
    return _combine(parts) if parts else None


def _parts(words: Sequence[str]) -> list[_Part] | None:
    """Return the names among the words, or None if any other word might make it another drug."""
    known = vocabulary()
    parts: list[_Part] = []
    start, joiner, takes_salt = 0, "", False
    while start < len(words):
        word, length = words[start], 1
        if word in known.joiners:
            joiner = word
        elif takes_salt and joiner in ("", HYPHEN) and word in known.roles["salt"]:
            joiner = ""
        else:
            length, entry = _longest(words[start : start + _MOST_WORDS_IN_A_NAME])
            if entry and entry.concept:
                parts.append(_Part(entry.concept, entry.kind == "generic", bool(joiner)))
                joiner, takes_salt = "", entry.name.lower() not in known.roles["ion"]
            elif entry or not length:
                return None
        start += length
    # A brand with "Plus" after it is another product.
    return None if joiner.isalpha() else parts


def _longest(words: Sequence[str]) -> tuple[int, Entry | None]:
    """Return the length of the name or qualifier that the words start with, and the name's entry."""
    for length in range(len(words), 0, -1):
        key = vocabulary().key(words[:length])
        if key in _qualifiers() or key.removesuffix(PLURAL) in _qualifiers():
            return length, None
        if entry := _entry(words[:length]):
            return length, entry
    return int(words[0][0].isdigit()), None


@cache
def _qualifiers() -> frozenset[str]:
    return frozenset(
        word for role, words in vocabulary().roles.items() if role not in ("salt", "ion") for word in words
    )


def _combine(parts: list[_Part]) -> Concept | None:
    parts = [part for part in parts if not any(_is_kind_of(other.concept, part.concept) for other in parts)]
    if len({part.concept for part in parts}) == 1:
        return parts[0].concept
    if not parts or not all(part.concept.ingredients for part in parts):
        return None
    ingredients = list(dict.fromkeys(name for part in parts for name in part.concept.ingredients))
    if whole := [part.concept for part in parts if len(part.concept.ingredients) == len(ingredients)]:
        return whole[0]
    # With nothing to join them, the second name may be no drug: "Imitrex NS" is a nasal spray.
    added = [part for part in parts if not set(part.concept.ingredients) <= set(parts[0].concept.ingredients)]
    is_joined = all(part.is_joined for part in added) or all(part.is_generic for part in parts)
    return vocabulary().product(ingredients) if is_joined or frozenset(ingredients) in vocabulary().products else None


def _is_kind_of(narrow: Concept, broad: Concept) -> bool:
    """In "Lantus insulin" and "Omnipaque contrast" the second name only says what the first is."""
    return broad.name in narrow.classes and narrow.name != broad.name


def _respell(words: Sequence[str]) -> Concept | None:
    """Correct one word. Every word that is as close must lead to the same drug."""
    for index, word in enumerate(words):
        candidates = _speller().candidates(word)
        readings = {near: _read([*words[:index], near.word, *words[index + 1 :]]) for near in candidates}
        for near, concept in readings.items():
            if concept and near.is_slip and set(readings.values()) <= {concept, None}:
                return replace(concept, corrected=near.word)
    return None


@cache
def _speller() -> Speller:
    known = vocabulary()
    words = {word for entry in known.entries for word in known.words(entry.name)}
    return Speller(words.union(known.by_key, *known.roles.values()))
