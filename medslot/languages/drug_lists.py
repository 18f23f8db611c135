"""The drug vocabulary's files, read into one index of names. Each file explains its own lines."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Literal, NamedTuple

from medslot.document import Concept
from medslot.errors import FormatError
from medslot.languages.tokens import TOKEN

Kind = Literal["generic", "brand", "abbreviation", "class", "ambiguous"]

HYPHEN = "-"
_JOINING_MARKS = frozenset("/+&,;" + HYPHEN)
_UNWRITTEN = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\ufeff'’®™]")
_DASHES = re.compile("[\u2010-\u2015\u2212]")
_LINE = re.compile(r"([^:]+?)(?: \(([^)]+)\))?(?:: (.+))?")


class Entry(NamedTuple):
    """A name, and what it stands for. An ambiguous one has no concept.

    `is_ordinary` marks a name that is also an ordinary word or a laboratory test: "iron", "Soma", "CHOP".
    """

    name: str
    kind: Kind
    concept: Concept | None
    is_ordinary: bool


class _Line(NamedTuple):
    head: str
    heading: list[str]
    brackets: list[str]
    names: list[str]


class DrugLists:
    """One language's names of drugs and classes, and the words that may stand beside them, by `key`."""

    def __init__(self, folder: Traversable) -> None:
        self._folder = folder
        self.roles: dict[str, set[str]] = {}
        self._same_word: dict[str, str] = {}
        for line in self._lines("drugs_qualifiers.txt"):
            if line.head.startswith("= "):
                self._same_word |= dict.fromkeys(line.names, line.head[2:])
            else:
                self.roles[line.head] = {name.replace(" ", "") for name in line.names}
        self.joiners = {*self.roles.pop("joiner"), *_JOINING_MARKS}

        classes = list(self._lines("drugs_classes.txt"))
        self._parents = {line.head.rstrip("*"): line.brackets for line in classes}
        self._lineages: dict[str, tuple[str, ...]] = {}
        self.products: dict[frozenset[str], Concept] = {}
        self.entries = [*self._drugs("drugs.txt"), *self._drugs("drugs_combinations.txt")]
        for line in classes:
            name = line.head.rstrip("*")
            concept = Concept(name=name, classes=self.lineage(name))
            own = [] if frozenset([name]) in self.products else [line.head]
            self.entries += [_entry(written, concept, "class") for written in own + line.names]
        self.entries += [_entry(line.head, None, "ambiguous") for line in self._lines("drugs_ambiguous.txt")]

        self.by_key: dict[str, Entry] = {}
        for entry in self.entries:
            key = self.key(self.words(entry.name))
            if self.by_key.setdefault(key, entry).concept != entry.concept:
                self.by_key[key] = Entry(entry.name, "ambiguous", None, entry.is_ordinary)

    def words(self, name: str) -> list[str]:
        """Return a name's words, numbers and joining marks, without case or accents."""
        if not name.isascii():
            name = unicodedata.normalize("NFKD", _UNWRITTEN.sub("", name))
            name = _DASHES.sub(HYPHEN, _UNWRITTEN.sub("", name))
        tokens = (token.lstrip(".") for token in TOKEN.findall(name.casefold().replace("'", "")))
        return [self._same_word.get(token, token) for token in tokens if token[:1].isalnum() or token in _JOINING_MARKS]

    def key(self, words: Sequence[str]) -> str:
        """Run words together, so that Z-Pak, Z Pak and Zpak are one name. Numbers stay apart."""
        if len(words) == 1:
            return words[0]
        said = [*words[:1], *(word for word in words[1:-1] if word not in self.joiners), *words[-1:]]
        return "".join(f" {word} " if word[0].isdigit() else word for word in said)

    def product(self, ingredients: Sequence[str]) -> Concept:
        """Return the concept of ingredients in a given order. Its name is the same for every order."""
        if listed := self.products.get(frozenset(ingredients)):
            return Concept(name=listed.name, ingredients=tuple(ingredients), classes=listed.classes)
        classes = _distinct(self._ingredient(part).classes for part in ingredients)
        return Concept(name="/".join(sorted(ingredients)), ingredients=tuple(ingredients), classes=classes)

    def _drugs(self, file: str) -> Iterator[Entry]:
        for line in self._lines(file):
            name = line.head.rstrip("*")
            ingredients = name.split("/")
            classes = [self.lineage(stated) for stated in line.heading + line.brackets]
            if len(ingredients) > 1:
                parts = [self._ingredient(part).classes for part in ingredients]
                classes += [] if line.brackets else parts
            concept = Concept(name=name, ingredients=tuple(ingredients), classes=_distinct(classes))
            if self.products.setdefault(frozenset(ingredients), concept) is not concept:
                concept = self.product(ingredients)
            yield from (_entry(written, concept, _kind(written)) for written in [line.head, *line.names])

    def _ingredient(self, name: str) -> Concept:
        if frozenset([name]) not in self.products:
            raise FormatError(f"{self._folder}: the ingredient {name!r} has no line in drugs.txt. Add one.")
        return self.products[frozenset([name])]

    def lineage(self, name: str) -> tuple[str, ...]:
        """Return a class and all those above it."""
        if name not in self._parents:
            raise FormatError(f"{self._folder}: the class {name!r} has no line in drugs_classes.txt. Add one.")
        if name not in self._lineages:
            self._lineages[name] = _distinct([(name,), *map(self.lineage, self._parents[name])])
        return self._lineages[name]

    def _lines(self, file: str) -> Iterator[_Line]:
        heading: list[str] = []
        for text in map(str.strip, (self._folder / file).read_text(encoding="utf-8-sig").splitlines()):
            if text.startswith("["):
                heading = _listed(text.strip("[]"))
            elif not text.startswith("#") and (line := _LINE.fullmatch(text)):
                yield _Line(line[1], heading, _listed(line[2]), _listed(line[3]))


@cache
def vocabulary(language: str = "en") -> DrugLists:
    return DrugLists(files(__package__) / language)


def _entry(written: str, concept: Concept | None, kind: Kind) -> Entry:
    return Entry(written.rstrip("*"), kind, concept, written.endswith("*"))


def _kind(name: str) -> Kind:
    return "generic" if name.islower() else "abbreviation" if name.isupper() else "brand"


def _listed(names: str | None) -> list[str]:
    return [name.strip() for name in names.split(",")] if names else []


def _distinct(groups: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for group in groups for name in group))
