"""The amount given at one time, from the amounts that a step names."""

from dataclasses import dataclass
from math import isclose

from medslot.clinical.dosing.phrases import AMOUNTS, FREQUENCIES, MILLILITRES, TIMINGS, Phrase, of_kind, routes_of

# More tablets than this are a pack or an overdose, and a larger bare number is a dose that lacks its unit.
_MOST_AT_ONCE = 12
_LARGEST_SMEAR = 10  # grams of a cream; more is the size of the tube


@dataclass(frozen=True, slots=True)
class Dose:
    low: float
    high: float
    unit: str

    def times(self, low: float, high: float) -> "Dose":
        return Dose(self.low * low, self.high * high, self.unit)

    def agrees_with(self, other: "Dose") -> bool:
        """Allow for a rounded restatement: "6.3 mL (500 mg)"."""
        close = isclose(self.low, other.low, rel_tol=0.03) and isclose(self.high, other.high, rel_tol=0.03)
        return close and self.unit == other.unit


@dataclass(slots=True)
class Product:
    """What is known of the thing taken. A taper names it once: "10 mg tablets: 4 daily, then 3 daily"."""

    strength: Dose | None = None
    per_millilitre: Dose | None = None
    form: str | None = None


class _Doubt(Exception):
    """The amounts of a step contradict each other, or can be read in two ways."""


def read_dose(stage: list[Phrase], product: Product) -> Dose | None:
    """Return the dose of a step, or None if it is not certain. What it tells of the product is noted there."""
    try:
        return _read_dose(stage, product)
    except _Doubt:
        return None


def as_dose(phrase: Phrase) -> Dose:
    if phrase.low is None or phrase.high is None:
        raise _Doubt
    return Dose(phrase.low, phrase.high, phrase.name or "")


def _read_dose(stage: list[Phrase], product: Product) -> Dose | None:
    first = next((phrase for phrase in stage if phrase.kind in AMOUNTS), None)
    # With no unit, 30/500 is a pair of strengths only ahead of the dose. After it, it is a date or a reading.
    stage = [phrase for phrase in stage if phrase.name != "ratio" or phrase is first]
    kinds = {phrase.kind for phrase in stage}
    if "unsure" in kinds or _has_stray_number(stage):
        raise _Doubt
    if "summed" in kinds and kinds.isdisjoint({*FREQUENCIES, "single", "change", "changed"}):
        raise _Doubt
    if "diluted" in kinds and kinds.isdisjoint(TIMINGS) and ("rate" in kinds or "infusion" in routes_of(stage)):
        return None  # "25,000 units in 250 mL at 12 mL/hr" tells what is in the bag.
    measures = _measures(stage)
    _note_product(stage, product)
    count, volume = _count(stage), _only(of_kind(stage, "volume"))
    if count and volume and not count.high == count.low == 1:
        raise _Doubt
    if count and as_dose(count).high > 2 and [phrase.name for phrase in of_kind(stage, *FREQUENCIES)] == ["allowance"]:
        raise _Doubt  # The tablets of "6 a day" or "9 per month" are not taken together.
    if volume:
        return _from_volume(volume, measures, stage, product)
    if count and "combination" in kinds:
        return _counted(count, product)
    if count:
        dose = _from_count(count, measures, product)
        # "50 mcg, 2 sprays in each nostril" is 100 mcg to some readers and 200 mcg to others.
        return None if "both_sides" in kinds and dose and dose.unit != product.form else dose
    if measures or "combination" in kinds:
        return None if "combination" in kinds and not _follows_combination(stage) else _direct(measures, stage)
    return as_dose(strength) if (strength := _only(of_kind(stage, "strength"))) else None


def _has_stray_number(stage: list[Phrase]) -> bool:
    """A number between the strength and the frequency that no rule explains may be the count."""
    kinds = [phrase.kind for phrase in of_kind(stage, "measure", "strength", "number", *FREQUENCIES)]
    return kinds[1:2] == ["number"] and kinds[0] in AMOUNTS and len(kinds) > 2 and kinds[2] in FREQUENCIES


def _only(phrases: list[Phrase]) -> Phrase | None:
    if len({(phrase.low, phrase.high, phrase.name, phrase.millilitres) for phrase in phrases}) > 1:
        raise _Doubt
    return phrases[0] if phrases else None


def _measures(stage: list[Phrase]) -> list[Phrase]:
    """An amount such as "1 g in 100 mL" is a dose, unless a volume to take makes it a concentration."""
    return of_kind(stage, "measure") if of_kind(stage, "volume") else of_kind(stage, "measure", "diluted")


def _note_product(stage: list[Phrase], product: Product) -> None:
    forms = [phrase.name for phrase in of_kind(stage, "count", "form") if phrase.name]
    product.form = forms[0] if forms else product.form
    if strengths := of_kind(stage, "strength"):
        product.strength = None
        if len({(phrase.low, phrase.name) for phrase in strengths}) > 1:
            raise _Doubt
        product.strength = as_dose(strengths[0])
    if (liquid := _only(of_kind(stage, "concentration", "diluted"))) and liquid.millilitres:
        product.per_millilitre = as_dose(liquid).times(1 / liquid.millilitres, 1 / liquid.millilitres)


def _count(stage: list[Phrase]) -> Phrase | None:
    """Return how many are taken at a time, passing over the number dispensed: "tds, 21 capsules"."""
    counts: list[Phrase] = []
    is_timed = is_instructed = False
    has_frequency = bool(of_kind(stage, *FREQUENCIES))
    for phrase in stage:
        if phrase.kind == "schedule":
            counts += [] if counts and phrase.low == 1 else [Phrase("count", phrase.low, phrase.low)]
        elif phrase.kind in ("count", "bare"):
            most = as_dose(phrase).high
            if most > _MOST_AT_ONCE and phrase.kind == "count" and phrase.name in ("tablet", "capsule"):
                if not has_frequency:
                    raise _Doubt
            elif is_timed and not is_instructed and not counts and most > 1 and _has_strength_before(stage, phrase):
                raise _Doubt  # "150 mg weekly, 2 tablets" may be the dose or the whole course.
            else:
                counts.append(phrase)
        is_timed = is_timed or phrase.kind in FREQUENCIES or phrase.kind in ("prn", "duration")
        is_instructed = phrase.kind == "take" or (is_instructed and phrase.kind == "filler")
    if len({(phrase.low, phrase.high) for phrase in counts}) > 1:
        raise _Doubt
    return counts[0] if counts else None


def _has_strength_before(stage: list[Phrase], count: Phrase) -> bool:
    return any(phrase.start < count.start for phrase in of_kind(stage, "measure", "strength"))


def _counted(count: Phrase, product: Product) -> Dose | None:
    number = as_dose(count)
    form = count.name or product.form
    return Dose(number.low, number.high, form) if form and number.high <= _MOST_AT_ONCE * 2 else None


def _from_count(count: Phrase, measures: list[Phrase], product: Product) -> Dose | None:
    number = as_dose(count)
    if count.kind == "bare" and number.high > _MOST_AT_ONCE:
        raise _Doubt
    totals = [phrase for phrase in measures if phrase.is_total]
    if len(measures) == 1 and not product.strength:
        measure = as_dose(measures[0])
        if totals or (count.in_brackets and not measures[0].in_brackets):
            return measure  # "1000 mg (2 tablets)" says one thing twice.
        if measures[0].in_brackets and measures[0].start > count.start and not number.low == number.high == 1:
            raise _Doubt  # "2 tablets (500 mg)": each, or together?
        if measure.low != measure.high or "/" in measure.unit:
            raise _Doubt
    if measures and not product.strength:
        product.strength = min(map(as_dose, measures), key=lambda dose: dose.low)
    if not product.strength:
        return _counted(count, product)
    dose = product.strength.times(number.low, number.high)
    if not all(dose.agrees_with(as_dose(phrase)) or as_dose(phrase) == product.strength for phrase in measures):
        raise _Doubt
    return dose


def _from_volume(volume: Phrase, measures: list[Phrase], stage: list[Phrase], product: Product) -> Dose | None:
    amount, measure = as_dose(volume), _only(measures)
    if product.per_millilitre:
        size = MILLILITRES[amount.unit]
        dose = product.per_millilitre.times(amount.low * size, amount.high * size)
        if not measure:
            # With no word of how it is taken, "400 mg/5 mL, 100 mL" is the size of the bottle.
            return dose if of_kind(stage, "take", "route", *TIMINGS) else None
        is_pack = volume.in_brackets and volume.start < measure.start  # "100 units/mL (3 mL) pen, inject 10 units"
        return as_dose(measure) if is_pack or dose.agrees_with(as_dose(measure)) else None
    if measure and (measure.in_brackets or volume.in_brackets):
        return as_dose(measure)
    # In "250 mg, take 10 mL", the milligrams may be those of 5 mL.
    return None if measure or of_kind(stage, "strength") else amount


def _follows_combination(stage: list[Phrase]) -> bool:
    """Insulin is dosed in units whatever its mixture: "70/30, 20 units"."""
    return of_kind(stage, *AMOUNTS)[-1].name == "unit"


def _direct(measures: list[Phrase], stage: list[Phrase]) -> Dose | None:
    """Of "15 mg/kg (300 mg)" and "1 g (1000 mg)", take the first."""
    if len(measures) == 2 and measures[1].in_brackets and measures[0].name != measures[1].name:
        measures = measures[:1]
    measure = _only(measures)
    if not measure:
        return None
    dose = as_dose(measure)
    is_tube = dose.unit == "g" and dose.low > _LARGEST_SMEAR and of_kind(stage, "percentage")
    return None if (is_tube and "intravenous" not in routes_of(stage)) or _may_count_tablets(dose, stage) else dose


def _may_count_tablets(dose: Dose, stage: list[Phrase]) -> bool:
    """Tell "81 mg x 4", which may be four tablets at once, from "4 mg IV x 2" and "2 g q8h x 3"."""
    is_multiplied = any(phrase.name == "repeats" for phrase in stage) and not of_kind(stage, *FREQUENCIES)
    return is_multiplied and "/" not in dose.unit and routes_of(stage) <= {"oral"}
