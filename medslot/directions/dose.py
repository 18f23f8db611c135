"""How much a stage gives at one time."""

from dataclasses import dataclass
from math import isclose
from typing import NamedTuple

from medslot.directions.phrases import is_volume
from medslot.directions.stages import TIMING, Stage
from medslot.languages.lexicon import lexicon
from medslot.languages.words import Word

_LARGEST_COUNT, _LARGEST_BARE_COUNT, _SMALLEST_BOTTLE, _LARGEST_NUMBER = 20, 12, 60, 1e9


class Context(NamedTuple):
    """What is known of a direction besides its words."""

    ingredients: tuple[str, ...] = ()
    is_named: bool = False
    is_note: bool = False
    is_judged: bool = False
    """Whether a model has said that these words are the regimen."""
    as_needed: bool = False


class Dose(NamedTuple):
    low: float
    high: float
    unit: str

    def times(self, low: float, high: float) -> "Dose":
        return Dose(self.low * low, self.high * high, self.unit)

    def to(self, unit: str) -> "Dose | None":
        (size, base), (other_size, other_base) = lexicon().size(self.unit), lexicon().size(unit)
        return Dose(self.low * size / other_size, self.high * size / other_size, unit) if base == other_base else None

    def equals(self, other: "Dose") -> bool:
        same = other.to(self.unit)
        return bool(same and isclose(self.low, same.low, rel_tol=0.02) and isclose(self.high, same.high, rel_tol=0.02))


@dataclass(slots=True)
class Product:
    """What is taken. It holds from one stage to the next."""

    form: str = ""
    strength: Dose | None = None
    concentration: Word | None = None
    combination: Word | None = None
    rate: Word | None = None
    is_ambiguous: bool = False
    is_measured: bool = False
    """Whether a dose has been given in units, and not as a count."""
    count: Dose | None = None
    """How many of it the last dose was."""

    def convert(self, amount: Dose) -> Dose:
        """Return a count or a volume in the drug's own unit, if that is known."""
        is_sized = amount.unit not in lexicon().facts["unsized_forms"]
        if self.strength and amount.unit == self.form and (is_sized or is_volume(self.strength.unit)):
            amount = self.strength.times(amount.low, amount.high)
        volume = amount.to("mL") if self.concentration else None
        if self.concentration and volume:
            return Dose(
                volume.low * self.concentration.low, volume.high * self.concentration.low, self.concentration.name
            )
        return amount


def note_product(stage: Stage, product: Product, context: Context) -> list[Word]:
    """Put what a stage says of the product into it, and return the other amounts. One in brackets is `restated`."""
    amounts: list[Word] = []
    before, is_bracketed = "", False
    for phrase in stage.phrases:
        kind = phrase.kind
        if kind in ("form", "count") and phrase.name not in ("", "dose"):
            product.form = phrase.name
        is_dashed = kind in ("measure", "strength") and len(phrase.parts) > 1 and not is_volume(phrase.name)
        if kind == "ratio" or (is_dashed and len(context.ingredients) > 1):
            product.combination = phrase
        elif kind == "concentration":
            product.is_ambiguous |= bool(product.concentration and product.concentration[:3] != phrase[:3])
            product.concentration = phrase
        elif kind in ("measure", "strength", "count", "bare", "stray"):
            is_restated = is_bracketed and amounts and kind != "strength"
            is_unitless = kind == "bare" and before == "name"
            amounts.append(
                phrase._replace(kind="stray") if is_unitless else phrase._replace(parts=(1.0,) if is_restated else ())
            )
        is_bracketed = kind == "open" or (is_bracketed and kind not in ("close", "take"))
        before = kind
    return amounts


def read_dose(amounts: list[Word], stage: Stage, product: Product, route: str | None, context: Context) -> Dose | None:
    kinds = stage.kinds
    counts = [a for a in amounts if a.kind in ("count", "bare", "stray")]
    if context.is_note or product.strength or len(amounts) > 1:
        is_metered = route in ("inhaled", "nasal") or product.form in ("puff", "spray", "dose") or "form" in kinds
        counts = [count for count in counts if count.name != "dose" or (is_metered and kinds & TIMING)]
    measures = [a for a in amounts if a.kind in ("measure", "strength")]
    strengths = [a for a in measures if a.kind == "strength"]
    if counts and not strengths and not counts[0].parts and not product.strength:
        strengths = [a for a in measures[:1] if not a.parts]  # "500 mg, 2 tablets"
    product.count = None
    if strengths:
        product.is_ambiguous |= len({a[1:4] for a in strengths}) > 1
        product.strength = Dose(strengths[0].low, strengths[0].high, strengths[0].name)
    stated = [Dose(a.low, a.high, a.name) for a in measures if a not in strengths]
    if not {"unsure", "scaled"}.isdisjoint(kinds) or product.is_ambiguous or len({a[2:4] for a in counts}) > 1:
        return None
    if "repeats" in kinds and route in (None, "oral"):
        return None
    dose = _counted(counts[0], stated, stage, product, route, context) if counts else _measured(stated, stage, product)
    product.is_measured |= bool(stated)
    if not (counts or stated) and product.strength and strengths:
        is_pack = is_volume(strengths[0].name) and (TIMING.isdisjoint(kinds) or strengths[0].low >= _SMALLEST_BOTTLE)
        dose = None if is_pack else product.convert(product.strength)
    return dose if dose and 0 < dose.low <= dose.high < _LARGEST_NUMBER else None


def _counted(
    count: Word, stated: list[Dose], stage: Stage, product: Product, route: str | None, context: Context
) -> Dose | None:
    """A count times the strength, if any amount that is stated beside it agrees."""
    form = count.name or product.form or _usual_form(count, stage, product, route, context)
    most = _LARGEST_BARE_COUNT if count.kind == "bare" else _LARGEST_COUNT if form == "tablet" else _LARGEST_NUMBER
    if not form or count.kind == "stray" or count.high > most or (count.kind == "bare" and count.high % 0.25):
        return None
    product.form = form
    product.count = plain = Dose(count.low, count.high, product.form)
    dose = product.convert(plain)
    if count.parts and not product.strength:
        return _measured(stated, stage, product)  # "650 mg (2 tablets)"
    is_doubtful = "both_sides" in stage.kinds or (product.strength and product.strength.low != product.strength.high)
    if stated and dose == plain:
        is_doubtful = count.high != 1 and "total" not in stage.kinds
        dose = _measured(stated, stage, product) or plain
    elif dose == plain:
        return plain
    elif not all(dose.equals(product.convert(other)) for other in stated) or count.high > _LARGEST_COUNT:
        return None
    return dose if not is_doubtful else None if context.is_note else plain


def _usual_form(count: Word, stage: Stage, product: Product, route: str | None, context: Context) -> str:
    """Return what a number with no form counts, or "" if it may be an amount with no unit: "losartan 50 daily"."""
    facts, kinds = lexicon().facts, stage.kinds
    is_product = product.combination or (product.strength and ("strength" in kinds or "measure" in kinds))
    if count.kind == "bare" and context.is_named and not (is_product or "take" in kinds):
        return ""
    if context.is_note and not (product.strength or product.combination):
        is_alone = TIMING.isdisjoint(kinds) and route not in ("oral", "sublingual") and "of" in kinds
        if is_alone or count.high > 4 or product.is_measured:
            return ""
    is_tablet = (context.is_named or bool(product.combination)) and route in (None, "oral", "sublingual", "enteral")
    is_tablet &= not any(name.partition(" ")[0] in facts["never_tablets"] for name in context.ingredients)
    has_size = product.strength or not context.is_note
    return facts["forms_by_route"].get(route) or ("tablet" if is_tablet else "dose" if has_size else "")


def _measured(stated: list[Dose], stage: Stage, product: Product) -> Dose | None:
    """The one amount that is stated, in however many ways."""
    whole = product.concentration
    if not stated and whole and whole.high and "concentration" in stage.kinds and "rate" not in stage.kinds:
        return Dose(whole.high, whole.high, whole.name)  # "1 g in 250 mL"
    doses = [product.convert(amount) for amount in stated]
    if (
        whole
        and stated
        and stated[0].unit == "mL"
        and stated[0].low >= _SMALLEST_BOTTLE
        and TIMING.isdisjoint(stage.kinds)
    ):
        return None
    is_restated = "open" in stage.kinds and len(doses) == 2 and not doses[0].to(doses[1].unit)
    if is_restated:  # "5 mL (250 mg)", or "1 mg/kg (80 mg)"
        return doses[is_volume(doses[0].unit)]
    return doses[0] if doses and all(doses[0].equals(other) for other in doses[1:]) else None
