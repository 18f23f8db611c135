"""Choose the line of a discharge summary that best fits a prescription row."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from medslot.preprocessing.corpora.mimic.tables import Prescription
from medslot.preprocessing.tokens import TOKEN

# A list number or a redacted date must not pass for a dose.
_NOISE = re.compile(r"^\s*\d+[.)](?!\d)|\[\*\*[^\[\]]*\]|(?<=\b[a-z])\.(?=[a-z]\b)")
_BRACKETED = re.compile(r"\([^()]*\)")
_LETTERS = re.compile(r"[^\W\d_]+")
_SYNONYMS = {
    "po": ("oral", "orally", "by mouth"),
    "iv": ("intravenous", "intravenously"),
    "im": ("intramuscular",),
    "sc": ("subcutaneous", "subcutaneously", "subcut", "sq"),
    "sl": ("sublingual",),
    "ih": ("inhalation", "inhaled"),
    "tp": ("topical",),
    "td": ("transdermal",),
    "pr": ("rectal",),
    "tab": ("tabs", "tablet", "tablets"),
    "cap": ("caps", "capsule", "capsules"),
    "supp": ("suppository",),
    "ptch": ("patch",),
    "unit": ("units",),
    "gm": ("g", "gram"),
}


class ScoredLine(NamedTuple):
    """A line as it was written, with one point for the drug and one each for dose, unit, strength, form and route."""

    line: str
    points: int


class Summary:
    """The lines of an admission's discharge summaries."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._lines = [line.strip() for text in texts for line in text.splitlines()]
        self._numbers: dict[str, list[int]] = {}
        for number, line in enumerate(self._lines):
            for word in set(_LETTERS.findall(line.lower())):
                self._numbers.setdefault(word, []).append(number)
        self._phrases: dict[int, str] = {}

    def best_line(self, order: Prescription) -> ScoredLine | None:
        """Return the line with most points among those that name the drug; the earliest wins a tie."""
        names, features = _sought(order)
        best = None
        for number in sorted({number for name in names for number in self._naming(name)}):
            points = 1 + sum(any(form in self._phrase(number) for form in forms) for forms in features)
            if not best or points > best.points:
                best = ScoredLine(self._lines[number], points)
        return best

    def _naming(self, name: str) -> list[int]:
        longest = max(_LETTERS.findall(name), key=len, default="")
        return [number for number in self._numbers.get(longest, ()) if name in self._phrase(number)]

    def _phrase(self, number: int) -> str:
        if number not in self._phrases:
            self._phrases[number] = _phrase(self._lines[number])
        return self._phrases[number]


def words_of(text: str) -> list[str]:
    """Return lower-case words and numbers, with "p.o." as "po", "1,000" as "1000" and "5.0" as "5"."""
    tokens = TOKEN.findall(_NOISE.sub(lambda noise: "" if noise[0] == "." else " ", text.lower()))
    return [_number(token) if token[-1].isdecimal() else token for token in tokens if token[-1].isalnum()]


def _number(token: str) -> str:
    whole, _, decimals = token.replace(",", "").partition(".")
    return f"{whole or 0}.{decimals.rstrip('0')}".rstrip(".")


def _phrase(text: str) -> str:
    """Spaces at both ends make a substring test a test for whole words."""
    return f" {' '.join(words_of(text))} "


@lru_cache(maxsize=2**16)
def _sought(order: Prescription) -> tuple[set[str], list[set[str]]]:
    """Return the ways to write the drug's name, and the ways to write each feature that earns a point."""
    names = [_BRACKETED.sub(" ", name) for name in (order.drug, order.drug_name_generic, order.drug_name_poe)]
    strength = " ".join(words_of(order.prod_strength)[:2])
    features = [[order.dose_val_rx], [order.dose_unit_rx], [strength], [order.form_unit_disp], order.route.split("/")]
    return _forms(names), [_forms(values) for values in features]


def _forms(values: Sequence[str]) -> set[str]:
    return {_phrase(form) for value in values for form in (value, *_SYNONYMS.get(value.lower(), ()))} - {"  "}
