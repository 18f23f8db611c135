"""The forms of a name that are compared: folded, normalised and shortened."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from medslot.languages.drug_lists import vocabulary
from medslot.languages.spelling import PLURAL
from medslot.languages.tokens import TOKEN

Words = tuple[str, ...]

_MARKS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\ufeff]")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")


@dataclass(frozen=True, slots=True)
class Knowledge:
    """The content of names.yaml and the vocabulary's qualifiers, normalised."""

    salts: frozenset[str]
    ions: frozenset[str]
    releases: frozenset[str]
    forms: frozenset[str]
    synonyms: dict[Words, list[Words]]
    symbols: dict[str, list[Words]]


def fold(name: str) -> str:
    """Return a name without its case and line breaks."""
    return " ".join(name.casefold().split())


def normalise(name: str) -> Words:
    """Return a name's words without case, accents, punctuation, plurals and stop words."""
    plain = name.casefold()
    for sign, word in _source()["spelt_out"].items():
        plain = plain.replace(sign, f" {word} ")
    if not plain.isascii():
        plain = _MARKS.sub("", unicodedata.normalize("NFKD", plain)).casefold()
    tokens = TOKEN.findall(_DECIMAL_COMMA.sub(".", re.sub(_source()["unsaid"], " ", plain)))
    words = [token.lstrip(".") for token in tokens if token[-1].isalnum() or token == "+"]
    stop_words = _listed("stop_words")
    if len(words) > 1 and words[-1] in _listed("unsaid_endings"):
        words.pop()
    # A stop word that ends a name is none: "Inderal LA", "anti-La".
    kept = [word for word in words[:-1] if word not in stop_words] + words[-1:]
    return tuple(word.removesuffix(PLURAL) if len(word) > 4 else word for word in kept)


def shortenings(words: Words) -> Iterator[Words]:
    """Yield a name without its last words, for as long as those are a form, a release or a salt."""
    known = knowledge()
    while len(words) > 1 and (words[-1] in known.forms or words[-1] in known.releases or _ends_in_salt(words)):
        words = words[:-1]
        yield words


def _ends_in_salt(words: Words) -> bool:
    """The drug of "warfarin sodium" is warfarin, but that of "potassium chloride" is not potassium."""
    known = knowledge()
    return words[-1] in known.salts and words[0] not in known.salts and words[0] not in known.ions


@cache
def _source() -> dict[str, Any]:
    return yaml.safe_load((files(__package__) / "names.yaml").read_text(encoding="utf-8"))


@cache
def _listed(key: str) -> frozenset[str]:
    return frozenset(_source()[key].split(", "))


@cache
def knowledge() -> Knowledge:
    def names(line: str) -> list[Words]:
        return [normalise(name) for name in line.split(", ")]

    def words(*roles: str) -> frozenset[str]:
        return frozenset(word for role in roles for listed in vocabulary().roles[role] for word in normalise(listed))

    return Knowledge(
        salts=words("salt") | _listed("spanish_salts"),
        ions=words("ion"),
        releases=words("release"),
        forms=words("form", "route"),
        synonyms={name: group for group in map(names, _source()["synonyms"]) for name in group},
        symbols={symbol: names(line) for symbol, line in _source()["symbols"].items()},
    )
