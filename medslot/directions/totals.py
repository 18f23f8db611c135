"""What follows from a dose and its timing: rates, the day's total, each ingredient's amount, and MME."""

from collections.abc import Iterator
from math import inf
from typing import Any

from medslot.directions.amounts import Dose, Product, only
from medslot.directions.stages import COUNTS, Stage
from medslot.directions.timing import Timing
from medslot.document import Amount
from medslot.languages.lexicon import lexicon
from medslot.languages.words import Word

Fields = dict[str, Any]
TwoAmounts = tuple[Dose | None, Dose | None]


def describe_amounts(stage: Stage, timing: Timing, product: Product, fields: Fields) -> None:
    """Add the fields of a step that say how much. A day's total may change `per_day` too."""
    kinds, is_patch = stage.kinds, product.form == "patch" or bool(timing.per_day and timing.per_day[1] < 1)
    dose, rate = _rate(stage, timing, product, is_patch)
    dose, total = _apportion(stage, dose, timing, product.context.setting, fields)
    if dose:
        fields["dose_unit"], fields["dose_low"], fields["dose_high"] = dose
    if rate:
        fields["rate_unit"], fields["rate_low"], fields["rate_high"] = rate
    total = None if "both_sides" in kinds or "supplement" in kinds else total
    total = _capped(stage, total, dose, product, fields) if "maximum" in kinds or "most" in kinds else total
    if total and timing.per_day in (None, timing.on_a_day) and 0 < total.low <= total.high:
        fields["dose_unit"], fields["daily_dose_high"] = total.unit, total.high
        is_sure = not (fields["as_needed"] or "up_to" in kinds) and ("most" not in kinds or timing.interval)
        fields["daily_dose_low"] = total.low if is_sure and (timing.per_day or not dose) else None
    names, count = product.context.ingredients, dose if dose == stage.count else None
    totals: dict[str, Dose | None] = dict.fromkeys(names, rate or total) if len(names) == 1 else {}
    if "ratio" in kinds and not (dose or stage.count or kinds & {"unsure", *COUNTS}):  # "5/325 mg qid" is one of it.
        count = Dose("", 1, 1)
        total = count.times(*timing.on_a_day) if timing.on_a_day and "maximum" not in kinds else None
    if product.combination and count:
        amounts = fields["amounts"] = tuple(_amounts(product.combination, names, count))
        totals = {a.ingredient: total and Dose(a.unit, 0, a.high * total.high / count.high) for a in amounts}
    fields["daily_mme"] = _mme(totals, "transdermal" if is_patch and rate else stage.route)


def _rate(stage: Stage, timing: Timing, product: Product, is_patch: bool) -> TwoAmounts:
    """Return the dose and the rate, knowing that an amount beside a drip or a patch may be no dose."""
    facts, drug, kinds, dose = lexicon().facts, "".join(product.context.ingredients), stage.kinds, stage.dose
    rate = None if "unsure" in kinds else only(stage.all("rate")) if "rate" in kinds else product.rate
    if is_patch and drug in facts["hourly_patches"]:
        released, dose = (dose, None) if dose and dose.unit == "mcg" else (product.strength, dose)
        rate = released._replace(unit="mcg/hour") if released and released.unit == "mcg" else rate
        rate = rate.times(dose.low, dose.high) if rate and dose and dose.unit == "patch" else rate
    if dose and not timing.per_day:
        is_running = rate.unit.startswith("mL") if rate else drug in facts["often_infused"] and "at" in kinds
        is_running = (is_running and "route" not in kinds) or Word("infusion", "drip") in stage.phrases
        dose = None if drug in facts["always_infused"] or (is_running and "doses" not in kinds) else dose
    return dose, rate


def _apportion(stage: Stage, dose: Dose | None, timing: Timing, setting: str, fields: Fields) -> TwoAmounts:
    """Return the dose, and the total on a day on which it is given, telling the one from the other."""
    kinds, times, frequencies = stage.kinds, timing.on_a_day, stage.all("frequency")
    is_daily = bool(frequencies) and frequencies[0].name in ("daily", "per") and frequencies[0].high == 1
    total = only(stage.all("day_total")) if "day_total" in kinds and "unsure" not in kinds else None
    if "divided" in kinds:
        if not times or times[1] == 1:
            parts = stage.all("divided")[0]
            is_counted = 1 < parts.low <= parts.high and (total or is_daily)
            fields["per_day_low"], fields["per_day_high"] = parts[2:4] if is_counted else (None, None)
        return None, total or (dose if is_daily else None)
    if not (dose and times):
        return dose or (total if times == (1, 1) else None), None if dose else total
    count = stage.count.high if stage.count else 0
    if is_daily and len(frequencies) > 1 and times[0] > 1 and count != 1 and "up_to" not in kinds:
        return None, None  # "1500 mg a day, tid" is probably a total, and "500 mg daily bid" a slip.
    if count > (4 if setting == "label" else 2) and any(f.name == "per" and f.high != 1 / 7 for f in frequencies[:1]):
        return None, dose if is_daily else None  # "6 tablets a day" are hardly taken at once.
    most = min([inf, *(p.high for p in stage.all("doses") if p.high > 1)]) if "doses" in kinds else inf
    return dose, dose.times(min(times[0], most), min(times[1], most))


def _capped(stage: Stage, total: Dose | None, dose: Dose | None, product: Product, fields: Fields) -> Dose | None:
    """A maximum lowers the day's total. One that cannot be put in the total's unit hides it."""
    most_times = [Word("", "dose", 24.0, p.high) for p in stage.all("most") if p.high >= 1]
    for limit in stage.all("maximum") + most_times:
        unit = limit.name or (product.form if stage.count else "dose")
        if not (0 < limit.high < inf and limit.low >= 0):
            return None
        if "max_dose" not in fields:
            fields.update(max_dose=limit.high, max_dose_unit=unit, max_dose_hours=limit.low or None)
        is_times = limit.name == "dose" or not (limit.name or stage.count)
        most = dose and dose.times(limit.high, limit.high) if is_times else product.convert(Dose(unit, 0, limit.high))
        if not ((known := total or dose) and most and (most := most.to(known.unit))):
            return None
        if limit.low >= 24 or (not limit.low and total and dose and most.high > dose.high):
            total = Dose(most.unit, *(min(end, most.high) for end in (total[1:] if total else (inf, inf))))
    return total


def _amounts(combination: Word, names: tuple[str, ...], count: Dose) -> Iterator[Amount]:
    sizes, unit = combination.parts, combination.name
    opioids = [name in lexicon().facts["oral_mme"] for name in names]
    if sorted(opioids) == [False, True]:  # Labels put the two in either order, and the opioid is always the lesser.
        sizes, unit = tuple(sorted(sizes, reverse=opioids[1])), unit or "mg"
    if len(sizes) == len(names) > 1 and min(sizes) > 0 and all(names) and unit not in ("", "?"):
        yield from (Amount(name, *count.times(size, size)[1:], unit) for name, size in zip(names, sizes, strict=True))


def _mme(amounts: dict[str, Dose | None], route: str | None) -> float | None:
    """The CDC's factors hold for a day's total by mouth and for a patch's rate, and for no other route."""
    table, unit = ("patch_mme", "mcg/hour") if route == "transdermal" else ("oral_mme", "mg")
    for name, amount in amounts.items() if route in (None, "oral", "enteral", "transdermal") else ():
        if (factor := lexicon().facts[table].get(name)) and amount and (known := amount.to(unit)):
            return round(known.high * float(factor), 9)
    return None
