"""What follows from a dose and its timing: rates, the day's total, each ingredient's amount, and MME."""

from math import inf
from typing import Any

from medslot.directions.dose import Context, Dose, Product
from medslot.directions.stages import Stage
from medslot.directions.timing import Timing
from medslot.document import Amount
from medslot.languages.lexicon import lexicon
from medslot.languages.words import Word

Fields = dict[str, Any]
_SUMS = frozenset(["day_total", "divided", "total", "window"])


def describe_amounts(
    stage: Stage, dose: Dose | None, timing: Timing, product: Product, route: str | None, context: Context
) -> Fields:
    """Return the fields of a step that say how much. A day's total may change `per_day` too."""
    fields: Fields = {"as_needed": context.as_needed or "prn" in stage.kinds}
    dose, rate = _rate(stage, dose, timing, product, context)
    dose, total = _apportion(stage, dose, timing, product, context, fields)
    if dose:
        fields["dose_low"], fields["dose_high"], fields["dose_unit"] = (
            round(dose.low, 9),
            round(dose.high, 9),
            dose.unit,
        )
    if rate:
        fields["rate_low"], fields["rate_high"], fields["rate_unit"] = rate
    if "both_sides" in stage.kinds or "supplement" in stage.kinds:
        total = None
    if "maximum" in stage.kinds or "most" in stage.kinds:
        total = _capped(stage, total, dose, product, fields)
    if total and (not timing.per_day or timing.per_day == timing.on_a_day) and 0 < total.low <= total.high:
        fields["dose_unit"], fields["daily_dose_high"] = total.unit, round(total.high, 9)
        is_sure = not (fields["as_needed"] or "up_to" in stage.kinds) and ("most" not in stage.kinds or timing.interval)
        fields["daily_dose_low"] = round(total.low, 9) if is_sure and (timing.per_day or not dose) else None
    if context.ingredients:
        is_whole = not dose and not product.count and stage.kinds.isdisjoint(["unsure", "stray", "bare", "count"])
        count = Dose(1, 1, "") if is_whole and "ratio" in stage.kinds else dose if dose == product.count else None
        amounts = fields["amounts"] = _amounts(product.combination, count, context.ingredients)
        if amounts and count and not dose:
            total = count.times(*timing.on_a_day) if timing.on_a_day and "maximum" not in stage.kinds else None
        route = "transdermal" if _is_patch(product, timing) and rate else route
        fields["daily_mme"] = _mme(total, count, amounts, rate, route, context.ingredients)
    return fields


def _is_patch(product: Product, timing: Timing) -> bool:
    return product.form == "patch" or bool(timing.per_day and timing.per_day[1] < 1)


def _rate(
    stage: Stage, dose: Dose | None, timing: Timing, product: Product, context: Context
) -> tuple[Dose | None, Dose | None]:
    """Return the dose and the rate, knowing that an amount beside a drip or a patch may be no dose."""
    facts, drug, kinds = lexicon().facts, "".join(context.ingredients), stage.kinds
    rates = {Dose(p.low, p.high, p.name) for p in stage.all("rate") or filter(None, [product.rate])}
    rate = rates.pop() if len(rates) == 1 and "unsure" not in kinds else None
    if drug in facts["hourly_patches"] and _is_patch(product, timing):
        released = dose if dose and dose.unit == "mcg" else product.strength
        if released and released.unit == "mcg":
            rate, dose = released._replace(unit="mcg/hour"), None if dose and dose.unit == "mcg" else dose
        rate = rate.times(dose.low, dose.high) if rate and dose and dose.unit == "patch" else rate
    if dose and not timing.per_day and ("doses" not in kinds or drug in facts["always_infused"]):
        is_bag = rate and rate.unit.startswith("mL") and "route" not in kinds
        is_running = drug in facts["often_infused"] and "at" in kinds and "route" not in kinds and not rate
        if is_bag or is_running or drug in facts["always_infused"] or Word("infusion", "drip") in stage.phrases:
            dose = None
    return dose, rate if rate and 0 < rate.low <= rate.high else None


def _apportion(
    stage: Stage, dose: Dose | None, timing: Timing, product: Product, context: Context, fields: Fields
) -> tuple[Dose | None, Dose | None]:
    """Return the dose, and the total on a day on which it is given, telling the one from the other."""
    kinds, times, frequencies = stage.kinds, timing.on_a_day, stage.all("frequency")
    is_daily = bool(frequencies) and frequencies[0].name in ("daily", "per") and frequencies[0].high == 1
    if not _SUMS.isdisjoint(kinds):
        totals = {Dose(p.low, p.high, p.name) for p in stage.all("day_total") if "unsure" not in kinds}
        total = totals.pop() if len(totals) == 1 and all(0 < t.low <= t.high for t in totals) else None
        if "divided" in kinds:
            parts = stage.all("divided")[0]
            if not times or times[1] == 1:
                is_counted = 1 < parts.low <= parts.high and (total or is_daily)
                fields["per_day_low"], fields["per_day_high"] = parts[2:4] if is_counted else (None, None)
            return None, total or (dose if is_daily else None)
        if total and not dose:
            return total if times == (1, 1) else None, total
        is_spread = any(p.low >= 24 for p in stage.all("window")) and not (
            times or "doses" in kinds or (context.is_judged and "word" in kinds)
        )
        if is_spread or ("total" in kinds and not (times or context.is_judged or product.count)):
            return None, None
    if dose and frequencies:
        count = product.count.high if product.count else 0
        if is_daily and len(frequencies) > 1 and times and times[0] > 1 and count != 1:
            return None, None  # "1500 mg a day, tid" is probably a total, and "500 mg daily bid" a slip.
        if frequencies[0].name == "per" and frequencies[0].high != 1 / 7 and count > (2 if context.is_note else 4):
            return None, dose if is_daily else None  # "6 tablets a day" are hardly taken at once.
    most = min((p.high for p in stage.all("doses") if p.name != "single" and p.high > 1), default=inf)
    return dose, dose.times(min(times[0], most), min(times[1], most)) if dose and times else None


def _capped(stage: Stage, total: Dose | None, dose: Dose | None, product: Product, fields: Fields) -> Dose | None:
    """A maximum lowers the day's total. One that cannot be put in the total's unit hides it."""
    limits = stage.all("maximum")
    if "frequency" in stage.kinds:
        limits += [Word("maximum", "dose", 24.0, p.high) for p in stage.all("most") if p.high >= 1]
    for limit in limits:
        unit = limit.name or (product.form if product.count else "dose")
        if not (0 < limit.high < inf and limit.low >= 0):
            return None
        if "max_dose" not in fields:
            fields["max_dose"], fields["max_dose_unit"], fields["max_dose_hours"] = limit.high, unit, limit.low or None
        known = total or dose
        is_times = limit.name == "dose" or not (limit.name or product.count)
        most = dose and dose.times(limit.high, limit.high) if is_times else product.convert(Dose(0, limit.high, unit))
        if not (known and most and (most := most.to(known.unit))):
            return None
        if limit.low >= 24 or (not limit.low and total and dose and most.high > dose.high):
            total = (
                Dose(min(total.low, most.high), min(total.high, most.high), most.unit)
                if total
                else most._replace(low=most.high)
            )
    return total


def _amounts(combination: Word | None, count: Dose | None, ingredients: tuple[str, ...]) -> tuple[Amount, ...]:
    if not (combination and count and len(combination.parts) == len(ingredients) > 1) or combination.name == "?":
        return ()
    strengths, unit = combination.parts, combination.name
    if not all(size > 0 for size in strengths):
        return ()
    if (
        len(ingredients) == 2
        and (opioids := [name in lexicon().facts["oral_mme"] for name in ingredients]).count(True) == 1
    ):
        # Labels put the two in either order, and the opioid is always the lesser.
        strengths, unit = tuple(sorted(strengths, reverse=opioids[1])), unit or "mg"
    pairs = zip(ingredients, strengths, strict=True)
    return tuple(
        Amount(name, round(size * count.low, 9), round(size * count.high, 9), unit)
        for name, size in pairs
        if unit and name
    )


def _mme(
    total: Dose | None,
    count: Dose | None,
    amounts: tuple[Amount, ...],
    rate: Dose | None,
    route: str | None,
    ingredients: tuple[str, ...],
) -> float | None:
    """The CDC's factors hold by mouth and for a patch, and for no other route."""
    facts = lexicon().facts
    if rate and rate.unit == "mcg/hour" and route == "transdermal" and ingredients[0] in facts["patch_mme"]:
        return round(rate.high * float(facts["patch_mme"][ingredients[0]]), 9)
    if not total or route not in (None, "oral", "enteral"):
        return None
    totals = {a.ingredient: Dose(0, a.high * total.high / count.high, a.unit) for a in amounts if count}
    for name, amount in (totals or ({ingredients[0]: total} if len(ingredients) == 1 else {})).items():
        if name in facts["oral_mme"] and (mg := amount.to("mg")):
            return round(mg.high * float(facts["oral_mme"][name]), 9)
    return None
