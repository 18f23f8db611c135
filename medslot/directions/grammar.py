"""Runs a language's grammar. Each kind of word is one character, so that a rule is a regular expression."""

import re
from functools import cache, lru_cache
from typing import Any

from medslot.directions.phrases import MADE_KINDS, READERS, fixed
from medslot.languages.lexicon import lexicon, read_data
from medslot.languages.words import UNLISTED_KINDS, Word, read_words


class Pass:
    """Rules that are tried in order at each place."""

    def __init__(self, rules: list[dict[str, str]], parts: dict[str, str]) -> None:
        self.rules = rules
        self.readers = [READERS[rule["reader"]] if "reader" in rule else fixed(rule) for rule in rules]
        # The empty group comes last, so that a rule that does not fit fails at its first character.
        self.pattern = re.compile("|".join(f"(?:{_expand(rule['pattern'], parts)})()" for rule in rules))
        self.matches = lru_cache(maxsize=1 << 14)(self._matches)
        self.read = lru_cache(maxsize=1 << 14)(lambda rule, *words: self.readers[rule](list(words)))

    def _matches(self, kinds: str) -> list[tuple[int, int, int]]:
        return [(*match.span(), (match.lastindex or 0) - 1) for match in self.pattern.finditer(kinds)]

    def apply(self, words: list[Word], places: list[int]) -> None:
        """Put each rule's phrases in the place of the words that it takes."""
        for start, end, rule in reversed(self.matches(kinds_of(words))):
            words[start:end] = phrases = self.read(rule, *words[start:end])
            places[start:end] = [places[start]] * len(phrases)


def kinds_of(words: list[Word]) -> str:
    codes = _codes()
    return "".join([codes[word[0]] for word in words])


def read_phrases(chunks: list[str]) -> tuple[list[Word], list[int]]:
    """Return the phrases of a text that was split at white space, and the number of the chunk that each starts in."""
    words, places = read_words(chunks)
    for rules in passes():
        rules.apply(words, places)
    return words, places


@cache
def passes() -> list[Pass]:
    grammar: dict[str, Any] = read_data("grammar")
    parts = grammar.pop("parts")
    return [Pass(rules, parts) for rules in grammar.values()]


@cache
def _codes() -> dict[str, str]:
    kinds = dict.fromkeys([*lexicon().entries, *UNLISTED_KINDS, *MADE_KINDS])
    return {kind: chr(0x80 + number) for number, kind in enumerate(kinds)}


def _expand(pattern: str, parts: dict[str, str]) -> str:
    def expand(name: re.Match[str]) -> str:
        return f"(?:{_expand(parts[name[0]], parts)})" if name[0] in parts else _codes()[name[0]]

    return re.sub(r"[A-Za-z_]+", expand, re.sub(r"\s+", " ", pattern)).replace(" ", "")
