"""The words of a language, from its folder of data files."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

# The files of words, by the broad kind of what they hold.
_FILES = {
    "number": "numbers",
    "unit": "units",
    "form": "forms",
    "route": "routes",
    "frequency": "frequencies",
    "cue": "words",
    "": "ordinary",
}
BROAD_KINDS = tuple(filter(None, _FILES))


@dataclass(frozen=True)
class Lexicon:
    """A language's spellings, and what is known of their meanings."""

    entries: dict[str, dict[str, tuple[str, ...]]]
    """The spellings of each meaning of each kind. A kind with one meaning calls it ""."""
    facts: dict[str, Any]
    _broad_kinds: dict[str, str]
    _sizes: dict[str, tuple[float, str]]

    def spellings(self, kind: str) -> dict[str, tuple[str, ...]]:
        """Return each meaning's spellings: `spellings("route")["oral"]` begins "po"."""
        return self.entries[kind]

    def kind(self, word: str) -> str | None:
        """Return which of `BROAD_KINDS` a lower-case word is, if any."""
        return self._broad_kinds.get(word)

    def size(self, unit: str) -> tuple[float, str]:
        """Return a unit or a period in its base unit: 1000 and "mg" for "g"."""
        return self._sizes.get(unit) or (1.0, unit)

    def ucum(self, unit: str) -> str | None:
        """Return the UCUM code of a step's unit, such as "mcg/kg/minute"."""
        codes = [self.facts["ucum"].get(part) for part in unit.split("/")]
        return "/".join(codes) if all(codes) else None

    def snomed(self, route: str) -> str | None:
        """Return the SNOMED CT code of a step's route."""
        return self.facts["snomed"].get(route)


def read_data(name: str, language: str = "en") -> Any:
    """Return one of a language's YAML files. Every value is a string: "on" and "1" stay as they are written."""
    text = (files(__package__) / language / f"{name}.yaml").read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))


@cache
def lexicon(language: str = "en") -> Lexicon:
    """Load a language once."""
    entries: dict[str, dict[str, tuple[str, ...]]] = {}
    broad_kinds: dict[str, str] = {}
    for broad, name in _FILES.items():
        for kind, entry in read_data(name, language).items():
            meanings = entry if isinstance(entry, dict) else {"": entry}
            entries[kind] = {meaning: tuple(spellings.split(", ")) for meaning, spellings in meanings.items()}
            if broad and kind != "filler":
                broad_kinds |= {spelling: broad for spellings in entries[kind].values() for spelling in spellings}
    facts = read_data("facts", language)
    sizes = {unit: (float(size.split()[0]), size.split()[1]) for unit, size in facts["sizes"].items()}
    return Lexicon(entries, facts, broad_kinds, sizes)
