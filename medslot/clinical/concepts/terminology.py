"""Terms and their concepts, indexed for look-up."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from medslot.clinical.concepts.names import Words, fold, normalise
from medslot.document import Concept


class Term(NamedTuple):
    """A name of a concept. Where concepts share a name, the lowest rank wins, and a tie gives none.

    `is_synonym` marks one from a publisher's list of synonyms, where strays are common.
    """

    text: str
    concept: Concept
    rank: int = 0
    is_synonym: bool = False


class Match(NamedTuple):
    """The term that a key leads to. `is_ambiguous` says that another concept has as good a claim."""

    term: Term
    is_ambiguous: bool = False

    def concept(self, *, corrected: bool = False) -> Concept | None:
        if self.is_ambiguous:
            return None
        return replace(self.term.concept, corrected=self.term.text) if corrected else self.term.concept


class Terminology:
    """A set of terms, found by their text, or by their normalised words in any order."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self.terms = list(terms)

    def __len__(self) -> int:
        return len(self.terms)

    def find_text(self, text: str) -> Match | None:
        """Look a name up as written, then without case."""
        return self._by_text.get(" ".join(text.split())) or self._by_folded.get(fold(text))

    def find_words(self, words: Words) -> Match | None:
        """Look normalised words up in their order, then in any."""
        in_order, in_any_order = self._by_words
        return in_order.get(_joined(words)) or in_any_order.get(_unordered(words))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(word for words in self._normalised for word in words)

    @cached_property
    def _normalised(self) -> list[Words]:
        return [normalise(term.text) for term in self.terms]

    @cached_property
    def _by_folded(self) -> dict[str, Match]:
        return _index((fold(term.text), term) for term in self.terms)

    @cached_property
    def _by_text(self) -> dict[str, Match]:
        """Case matters only in short names, where it tells "Ca" from "CA"."""
        return _index((term.text, term) for term in self.terms if len(term.text) <= 4)

    @cached_property
    def _by_words(self) -> tuple[dict[str, Match], dict[str, Match]]:
        pairs = [(words, term) for words, term in zip(self._normalised, self.terms, strict=True) if words]
        return _index((_joined(w), term) for w, term in pairs), _index((_unordered(w), term) for w, term in pairs)


def _joined(words: Words) -> str:
    """Spaces and hyphens between letters do not count: "co-amoxiclav". Those between numbers do."""
    return "".join(f" {word} " if word[0].isdigit() else word for word in words)


def _unordered(words: Words) -> str:
    """Words may move, but numbers keep their order: 70/30 is not 30/70."""
    numbers = [word for word in words if word[0].isdigit()]
    return " ".join([*sorted(word for word in words if not word[0].isdigit()), *numbers])


def _index(entries: Iterable[tuple[str, Term]]) -> dict[str, Match]:
    index: dict[str, Match] = {}
    for key, term in entries:
        held = index.get(key)
        if held is None or term.rank < held.term.rank:
            index[key] = Match(term)
        elif term.rank == held.term.rank and term.concept.code != held.term.concept.code:
            index[key] = Match(held.term, is_ambiguous=True)
    return index
