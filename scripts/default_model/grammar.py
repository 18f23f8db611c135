"""A small grammar that writes labelled text.

A file holds rules. `== name` opens one, and its choices follow, one a line or separated by `|`.

    3*text           a choice three times as likely
    {rule}           another rule; {@rule} keeps one choice for the whole text; {1-9} is a number
    [a|b|]           a choice in place
    <label:text>     a labelled span; <dose.old:text> has a role, and <plain:text> takes all labels off
    «text»           a scope; `== name «»` makes a scope of each of the rule's choices
    \\n \\t \\s         a line break, a tab, a space at a choice's edge; \\ also escapes the signs above

An attribute belongs to every name in the smallest scope around it that has any. Outside all scopes it has no link.
"""

import random
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from medslot.document import NAME

Source = Callable[[random.Random], str]

_SYMBOL = re.compile(r"\\.|\{[^}]*\}|<[\w.]+:|[\[\]|>«»]|[^\\{<\[\]|>«»]+")
_WEIGHT = re.compile(r"(\d+(?:\.\d+)?)\*")
_RANGE = re.compile(r"(\d+)-(\d+)")
_ESCAPES = {"n": "\n", "t": "\t", "s": " "}


@dataclass(slots=True, eq=False)
class Part:
    """A stretch of text, its label and role if it has them, and the names that it belongs to."""

    text: str
    label: str | None = None
    role: str | None = None
    owners: list["Part"] = field(default_factory=list)


@dataclass(slots=True)
class _Choice:
    options: list[list["_Node"]]
    cumulative_weights: list[float]
    label: str | None = None
    is_scope: bool = False


@dataclass(slots=True)
class _Reference:
    name: str


_Node = str | _Choice | _Reference


@dataclass(slots=True)
class _Text:
    rng: random.Random
    parts: list[Part] = field(default_factory=list)
    kept: dict[str, str] = field(default_factory=dict)


class Grammar:
    """`sources` are rules whose text comes from code, such as a draw from a lexicon."""

    def __init__(self, files: Iterable[Path], sources: Mapping[str, Source]) -> None:
        self._sources = sources
        self._rules: dict[str, _Choice] = {}
        for path in files:
            for block in path.read_text(encoding="utf-8").split("\n== ")[1:]:
                head, *lines = (line for line in block.splitlines() if line and not line.startswith("//"))
                rule = _parse_choice(_SYMBOL.findall("|".join(lines))[::-1], strip=True)
                rule.is_scope = head.endswith(" «»")
                self._rules[head.removesuffix(" «»")] = rule

    def write(self, rule: str, rng: random.Random) -> list[Part]:
        """Return one text of a rule."""
        text = _Text(rng)
        self._expand(_Reference(rule), text)
        return [part for part in text.parts if part.text]

    def write_plain(self, rule: str, rng: random.Random) -> str:
        return "".join(part.text for part in self.write(rule, rng))

    def _expand(self, node: _Node, text: _Text) -> None:
        if isinstance(node, str):
            text.parts.append(Part(node))
        elif isinstance(node, _Choice):
            first = len(text.parts)
            for child in text.rng.choices(node.options, cum_weights=node.cumulative_weights)[0]:
                self._expand(child, text)
            if node.label:
                text.parts[first:] = [_labelled("".join(part.text for part in text.parts[first:]), node.label)]
            elif node.is_scope:
                _link(text.parts[first:])
        elif node.name in self._rules:
            self._expand(self._rules[node.name], text)
        elif node.name.startswith("@"):
            if node.name not in text.kept:
                text.kept[node.name] = self.write_plain(node.name[1:], text.rng)
            text.parts.append(Part(text.kept[node.name]))
        elif numbers := _RANGE.fullmatch(node.name):
            text.parts.append(Part(str(text.rng.randint(int(numbers[1]), int(numbers[2])))))
        else:
            text.parts.append(Part(self._sources[node.name](text.rng)))


def _labelled(text: str, code: str) -> Part:
    label, _, role = code.partition(".")
    if label == "plain":
        return Part(text)
    return Part(text, label, role or ("dose" if label in ("dose", "frequency") else None))


def _link(parts: list[Part]) -> None:
    names = [part for part in parts if part.label == NAME]
    for part in parts:
        if part.label not in (None, NAME) and not part.owners:
            part.owners = names


def _parse_choice(symbols: list[str], strip: bool = False, opener: str = "[") -> _Choice:
    """Take symbols off the end of the list, up to the bracket that closes this choice."""
    options: list[list[_Node]] = [[]]
    weights = [1.0]
    while symbols and (symbol := symbols.pop()) not in ("]", ">", "»"):
        if symbol == "|":
            options.append([])
            weights.append(1.0)
        elif symbol[0] in "[<«":
            options[-1].append(_parse_choice(symbols, opener=symbol))
        elif symbol[0] == "{":
            options[-1].append(_Reference(symbol[1:-1]))
        elif symbol[0] == "\\":
            options[-1].append(_ESCAPES.get(symbol[1], symbol[1]))
        else:
            if strip and not options[-1]:
                symbol = symbol.lstrip()
                if weight := _WEIGHT.match(symbol):
                    weights[-1], symbol = float(weight[1]), symbol[weight.end() :]
            options[-1].append(symbol.rstrip() if strip and symbols[-1:] == ["|"] else symbol)
    return _Choice(options, list(accumulate(weights)), opener[1:-1] or None, opener == "«")
