"""Finding listed phrases in a text, with their offsets."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any, Generic, NamedTuple, TypeVar

from medslot.languages.tokens import TOKEN

Meaning = TypeVar("Meaning")

# Dotted shorthand, a word with an apostrophe and a number with a decimal comma stay whole.
_WHOLE = re.compile(
    rf"(?<![^\W\d_])(?:[^\W\d_]\.)+[^\W\d_]\b\.?|[^\W\d_]{{1,20}}['’][^\W\d_]{{1,2}}\b|\d+[,·]\d\d?(?!\d)|{TOKEN.pattern}"
)
_HYPHEN = re.compile(r"(?<=[^\W\d_])-(?=\w)")


class Token(NamedTuple):
    """A token's offsets, and its text in lower case."""

    start: int
    end: int
    word: str


def tokenize(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    """Return the tokens of a stretch of text, less the hyphens inside words."""
    return [
        Token(*match.span(), match[0].lower().replace("’", "'"))
        for match in _WHOLE.finditer(text, start, len(text) if end is None else end)
        if match[0] != "-" or not _HYPHEN.match(text, match.start())
    ]


def spellings(listed: str) -> Iterator[str]:
    """Spell out a list such as "on hold, not|never been? given"."""
    for phrase in listed.split(", "):
        choices = [
            [*word[:-1].split("|"), ""] if word[1:].endswith("?") else word.split("|") for word in phrase.split()
        ]
        yield from (" ".join(filter(None, words)) for words in product(*choices))


class Phrases(Generic[Meaning]):
    """Phrases and their meanings. Of two with one spelling, the first stands."""

    def __init__(self, meanings: Iterable[tuple[str, Meaning]]) -> None:
        self._tree: dict[str, Any] = {}
        for spelling, meaning in meanings:
            node = self._tree
            for word in [spelling.lower()] if spelling.isalpha() else [token.word for token in tokenize(spelling)]:
                node = node.setdefault(word, {})
            node.setdefault("", meaning)

    def find(self, tokens: Sequence[Token]) -> Iterator[tuple[int, int, Meaning]]:
        """Yield the longest phrases, from left to right: the first token, the one after the last, and the meaning."""
        resume = 0
        for first, token in enumerate(tokens):
            if first >= resume and (node := self._tree.get(token.word)):
                last, found = first + 1, None
                while node:
                    found = (first, last, node[""]) if "" in node else found
                    node = node.get(tokens[last].word) if last < len(tokens) else None
                    last += 1
                if found:
                    resume = found[1]
                    yield found
