"""Amounts, and the product that they are amounts of."""

from dataclasses import dataclass
from math import isclose
from typing import NamedTuple

from medslot.languages.lexicon import lexicon
from medslot.languages.words import Word


class Context(NamedTuple):
    """What is known of a direction besides its words."""

    ingredients: tuple[str, ...] = ()
    is_named: bool = False
    setting: str = "label"
    """A `label` stands alone. The words of a `note` are `judged` if a model has said that they are the regimen."""
    as_needed: bool = False


class Dose(NamedTuple):
    unit: str
    low: float
    high: float

    def times(self, low: float, high: float) -> "Dose":
        return self if low == high == 1 else Dose(self.unit, round(self.low * low, 9), round(self.high * high, 9))

    def to(self, unit: str) -> "Dose | None":
        (size, base), (other_size, other_base) = lexicon().size(self.unit), lexicon().size(unit)
        return self.times(size / other_size, size / other_size)._replace(unit=unit) if base == other_base else None

    def equals(self, other: "Dose") -> bool:
        same = other.to(self.unit)
        return bool(same and isclose(self.low, same.low, rel_tol=0.02) and isclose(self.high, same.high, rel_tol=0.02))


@dataclass(slots=True)
class Product:
    """What is taken. It holds from one stage to the next."""

    context: Context
    form: str = ""
    strength: Dose | None = None
    concentration: Word | None = None
    combination: Word | None = None
    rate: Dose | None = None
    is_ambiguous: bool = False
    is_measured: bool = False
    """Whether a dose has been given in units, and not as a count."""

    def convert(self, amount: Dose) -> Dose:
        """Return a count or a volume in the drug's own unit, if that is known."""
        is_sized = amount.unit not in lexicon().facts["unsized_forms"]
        if self.strength and amount.unit == self.form and (is_sized or is_volume(self.strength.unit)):
            amount = self.strength.times(amount.low, amount.high)
        if self.concentration and (volume := amount.to("mL")):
            return volume.times(self.concentration.low, self.concentration.low)._replace(unit=self.concentration.name)
        return amount


def is_volume(unit: str) -> bool:
    return lexicon().size(unit)[1] in ("mL", "ounce")


def only(phrases: list[Word]) -> Dose | None:
    """Return the one sound amount that the phrases state, however often."""
    is_one = len(phrases) == 1 or len({phrase[1:4] for phrase in phrases}) == 1
    return Dose._make(phrases[0][1:4]) if is_one and 0 < phrases[0].low <= phrases[0].high else None
