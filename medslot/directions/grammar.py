"""Runs a language's grammar. Each kind of word is one character, so that a rule is a regular expression."""

import re
from functools import cache, lru_cache
from itertools import accumulate

from medslot.directions import phrases
from medslot.directions.phrases import GRAMMAR
from medslot.languages.lexicon import lexicon
from medslot.languages.words import UNLISTED_KINDS, Word

_KIND = re.compile(r"[A-Za-z_]+(?:=\w+)?")
_TERM = re.compile(r"(\w*)(?:\(([\d, ]+)\))?(?: as )?(\w*)=?(.*)")
Groups = tuple[tuple[int, int], ...]


class Pass:
    """Rules that are tried in order at each place."""

    def __init__(self, rules: list[dict[str, str]], parts: dict[str, str]) -> None:
        self.rules = rules
        patterns = [_expand(rule["pattern"], parts) for rule in rules]
        # An empty group tells which rule matched. It comes last, so that a misfit fails at its first character.
        self._pattern = re.compile("|".join(f"(?:{pattern})()" for pattern in patterns))
        self._ends = [0, *accumulate(len(re.findall(r"\((?!\?)", pattern)) + 1 for pattern in patterns)]
        self._kept = [_expand(rule.get("keep", ""), parts) for rule in rules]
        self.matches, self.read = lru_cache(1 << 9)(self._matches), lru_cache(1 << 10)(self._phrases)

    def _matches(self, kinds: str) -> list[tuple[int, int, int, Groups]]:
        """Return the matches from right to left, each with its rule and the spans of its groups within it."""
        found = []
        for match in self._pattern.finditer(kinds):
            rule, (start, end) = self._ends.index(match.lastindex or 0) - 1, match.span()
            spans = map(match.span, [0, *range(self._ends[rule] + 1, self._ends[rule + 1])])
            found.append((start, end, rule, tuple((max(a - start, 0), max(b - start, 0)) for a, b in spans)))
        return found[::-1]

    def _phrases(self, rule: int, groups: Groups, *words: Word) -> tuple[list[Word], list[int], str]:
        made: list[tuple[Word, int]] = []
        for term in filter(None, self.rules[rule].get("gives", "").split(" + ")):
            reader, numbers, kind, name = _TERM.findall(term)[0]
            spans = [groups[int(number)] for number in (numbers or "0").split(",")]
            read = getattr(phrases, reader) if reader and numbers else None
            taken = [words[start:end] for start, end in spans]
            found = [read(*taken) if read else phrases.phrase(taken[0], reader)] if reader else taken[0]
            for at, word in enumerate(found, min(spans[0][0], len(words) - 1)):
                is_renamed = kind and word.kind not in ("unsure", "irregular", "ratio", "filler")
                made.append((word._replace(kind=kind if is_renamed else word.kind, name=name or word.name), at))
        made += [(word, 0) for word in words if _code(word) in self._kept[rule]]
        return [word for word, _ in made], [offset for _, offset in made], kinds_of([word for word, _ in made])


def run(passes: list[Pass], words: list[Word], places: list[int]) -> None:
    """Put each rule's phrases in the place of the words that it takes."""
    kinds = kinds_of(words)
    for rules in passes:
        for start, end, rule, groups in rules.matches(kinds):
            words[start:end], offsets, codes = rules.read(rule, groups, *words[start:end])
            places[start:end] = map(places[start:end].__getitem__, offsets)
            kinds = kinds[:start] + codes + kinds[end:]


def kinds_of(words: list[Word]) -> str:
    return "".join(map(_code, words))


@cache
def passes(group: str, setting: str = "") -> list[Pass]:
    """Return the passes of the group `phrases` or `clauses`, less the rules that hold `only` in other settings."""
    chosen = ([rule for rule in rules if setting in rule.get("only", setting)] for rules in GRAMMAR[group].values())
    return [Pass(rules, GRAMMAR["parts"]) for rules in chosen]


@lru_cache(1 << 12)
def _code(word: Word) -> str:
    names = [f"{word.kind}={meaning}" for meaning in (word.joiner, word.name, f"{word.low:g}")]
    return next((_codes()[name] for name in [*names, word.kind] if name in _codes()), "?")


@cache
def _codes() -> dict[str, str]:
    kinds = [*lexicon().entries, *UNLISTED_KINDS, *GRAMMAR["kinds"].split(", ")]
    return {kind: chr(0x80 + number) for number, kind in enumerate(dict.fromkeys(kinds))}


@cache
def _any_meaning(name: str) -> str:
    meanings = "".join(code for kind, code in _codes().items() if kind.startswith(f"{name}="))
    return f"[{_codes()[name]}{meanings}]"


def _expand(pattern: str, parts: dict[str, str]) -> str:
    def expand(name: re.Match[str]) -> str:
        return f"(?:{_expand(parts[name[0]], parts)})" if name[0] in parts else _any_meaning(name[0])

    return _KIND.sub(expand, re.sub(r"\s+", " ", pattern)).replace(" ", "")
