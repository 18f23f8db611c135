"""Find drug names: listed ones, their misspellings, and unlisted ones by their ending or their prescription."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from medslot.document import NAME, Entity
from medslot.languages.drug_lists import vocabulary
from medslot.languages.drugs import Entry, drugs_spelt_like, entries, identify, lookup
from medslot.languages.lexicon import lexicon, read_data
from medslot.languages.phrases import Phrases, Token, spellings
from medslot.languages.words import is_known
from medslot.models.rules.surroundings import surroundings

_LISTED, _BY_ENDING, _IN_CONTEXT, _GUESSED = 0.95, 0.85, 0.8, 0.6
_SHORTEST_UNLISTED = 7
_CUE = 7
"""How far from a name a cue is sought, in tokens. It allows for a salt and a number between them."""
_ITEM_START = re.compile(r"(?:\d[.)]|[-*•]) \Z")
_ITEM_END = re.compile(r"\.? {0,3}(?:[\r\n]|\Z)")


class NameFinder:
    """Finds the vocabulary's drugs and those of a user's lexicon."""

    def __init__(self, own_names: Iterable[str] = ()) -> None:
        listed = [(name, _LISTED) for name in own_names]
        listed += [
            (entry.name, _IN_CONTEXT if entry.is_ordinary else _LISTED) for entry in entries() if _is_sought(entry)
        ]
        plurals = [(f"{name}s", score) for name, score in listed if len(name) > 2]
        respaced = [
            (name.replace(mark, new), score)
            for name, score in listed
            for mark, new in ("/ ", ("-", ""))
            if mark in name
        ]
        self._listed = Phrases([*listed, *plurals, *respaced])

    def find(self, text: str, tokens: Sequence[Token]) -> list[Entity]:
        """Return the names in a note, in order and without overlaps."""
        candidates = sorted(self._candidates(text, tokens))
        if not candidates:
            return []
        near = sorted({place for first, last, _ in candidates for place in range(first - _CUE, last + _CUE)})
        beside = surroundings("names", tokens, [place for place in near if 0 <= place < len(tokens)])
        certain = {edge for first, last, score in candidates if score > _IN_CONTEXT for edge in (first, last)}
        names: list[tuple[int, int, float]] = []
        for first, last, score in candidates:
            if names and first < names[-1][1]:
                continue
            is_used = (
                first in beside["used_before"] or last in beside["used_after"] or _has_regimen(tokens, first, last)
            )
            is_listed = not certain.isdisjoint(range(first - 2, last + 3)) or _is_alone(
                text, tokens[first].start, tokens[last - 1].end
            )
            if score == _IN_CONTEXT and not (is_used or (is_listed and not _is_measured(tokens, last))):
                continue
            if names and _is_one_name(text, tokens, names[-1][0], names[-1][1], first, last):
                first, _, score = names.pop()
            while (
                last < len(tokens)
                and tokens[last].word in _suffixes()
                and tokens[last].start - tokens[last - 1].end < 2
            ):
                last += 1
            names.append((first, last, score))
        found, refused_end = [], -3
        for first, last, score in names:
            start, end = tokens[first].start, tokens[last - 1].end
            # What refuses a name refuses the rest of its list: "sensitive to cefazolin and gentamicin".
            if first in beside["not_before"] or (first == refused_end + 1 and tokens[refused_end].word != "."):
                refused_end = last
            elif last not in beside["not_after"] and last + 1 not in beside["level_after"]:
                found.append(Entity(NAME, start, end, text[start:end], score))
        return found

    def _candidates(self, text: str, tokens: Sequence[Token]) -> Iterator[tuple[int, int, float]]:
        listed = list(self._listed.find(tokens))
        for first, last, score in listed:
            # A longer way to write a name: "flu shot".
            is_longer = last < len(tokens) and lookup(text[tokens[first].start : tokens[last].end])
            yield (first, last + 1, _LISTED) if is_longer and tokens[last].word.isalpha() else (first, last, score)
        taken = {place for first, last, _ in listed for place in range(first, last)}
        for place, token in enumerate(tokens):
            if len(token.word) >= _SHORTEST_UNLISTED and place not in taken and (score := _likeness(token.word)):
                yield place, place + 1, score
            elif token.word[0].isdigit() and place and place - 1 not in taken and _is_prescribed(text, tokens, place):
                yield place - 1, place, _GUESSED


def _is_sought(entry: Entry) -> bool:
    """Leave out what is not labelled, is a word of directions ("MG"), or opens with a route ("IV fluids")."""
    first, _, rest = entry.name.lower().partition(" ")
    kind = lexicon().kind(first)
    return entry.name.lower() not in _words("unlabelled") and not (
        kind == "route" and lookup(rest) if rest else entry.is_ordinary and kind
    )


@lru_cache(maxsize=1 << 16)
def _likeness(word: str) -> float:
    return _BY_ENDING if word.endswith(_words("endings")) else _IN_CONTEXT if drugs_spelt_like(word) else 0.0


def _is_prescribed(text: str, tokens: Sequence[Token], number: int) -> bool:
    """Tell an unknown word with a capital before a dose and its route or schedule: "Zorbitol 20 mg daily"."""
    name, kinds = tokens[number - 1], _kinds(tokens, number + 1, number + 3)
    is_unknown = len(name.word) > 3 and text[name.start].isupper() and not is_known(name.word)
    return is_unknown and kinds[:1] == ["unit"] and kinds[1:] in (["route"], ["frequency"], ["form"])


def _has_regimen(tokens: Sequence[Token], first: int, last: int) -> bool:
    after = _kinds(tokens, last, last + 3)
    is_dose = (
        _is_measured(tokens, last) and after[1:2] == ["unit"] and "/" not in [t.word for t in tokens[last : last + 3]]
    )
    return is_dose or not {"route", "form"}.isdisjoint(after[:1] + _kinds(tokens, max(first - 1, 0), first))


def _is_alone(text: str, start: int, end: int) -> bool:
    return bool(_ITEM_START.search(text, max(start - 6, 0), start) and _ITEM_END.match(text, end))


def _is_measured(tokens: Sequence[Token], last: int) -> bool:
    return any(token.word[0].isdigit() for token in tokens[last : last + 1])


def _kinds(tokens: Sequence[Token], first: int, last: int) -> list[str | None]:
    return [lexicon().kind(token.word.replace(".", "")) for token in tokens[first:last]]


def _is_one_name(text: str, tokens: Sequence[Token], start: int, end: int, first: int, last: int) -> bool:
    """Join "Lantus insulin", and the parts of a combination, which are generic."""
    gap = text[tokens[end - 1].end : tokens[first].start]
    if gap.strip().isalpha() and gap.strip() in vocabulary().joiners:
        return gap.strip() not in lexicon().spellings("and")[""] and _is_product(
            text[tokens[start].start : tokens[last - 1].end]
        )
    if gap not in (" ", "/", "-"):
        return False
    one, other = (lookup(text[tokens[a].start : tokens[b - 1].end]) for a, b in ((start, end), (first, last)))
    if not (one and other and one.concept and other.concept):
        return False
    is_kind = other.concept.name in one.concept.classes or one.concept.name in other.concept.classes
    return is_kind if gap == " " else one.kind == other.kind == "generic"


def _is_product(name: str) -> bool:
    concept = identify(name)
    return bool(concept and frozenset(concept.ingredients) in vocabulary().products)


@cache
def _suffixes() -> frozenset[str]:
    """Salts and release marks. One that is a drug by itself may be the next in a list."""
    roles = vocabulary().roles
    return frozenset(roles["salt"] - roles["ion"] | {word for word in roles["release"] if len(word) <= 3})


@cache
def _words(key: str) -> tuple[str, ...]:
    return tuple(spellings(read_data("spans")["names"][key]))
