"""How much a stage gives at one time, and by which route."""

from medslot.directions.amounts import Dose, Product, is_volume, only
from medslot.directions.stages import COUNTS, TIMING, Stage
from medslot.languages.lexicon import lexicon
from medslot.languages.words import Word

_LARGEST_COUNT, _LARGEST_BARE_COUNT, _SMALLEST_BOTTLE, _LARGEST_NUMBER = 20, 12, 60, 1e9


def read_route(stage: Stage, earlier: str | None) -> str | None:
    """Of two routes, only a narrower one can be chosen."""
    routes = {phrase.name for phrase in stage.all("route", "both_sides")}
    if not routes:
        return "intravenous" if "infusion" in stage.kinds else earlier
    routes -= {wider for route in routes for wider in lexicon().facts["narrower_routes"].get(route, ())}
    return (routes.pop() or None) if len(routes) == 1 else None


def note_product(stage: Stage, product: Product) -> list[Word]:
    """Put what a stage says of the product into it, and return the other amounts."""
    amounts = []
    for phrase in stage.all("form", "ratio", "concentration", "measure", "strength", *COUNTS):
        if phrase.kind in ("form", "count") and phrase.name not in ("", "dose"):
            product.form = phrase.name
        if phrase.kind == "ratio" or (phrase.parts and product.context.ingredients[1:] and not is_volume(phrase.name)):
            product.combination = phrase
        elif phrase.kind == "concentration":
            product.is_ambiguous |= product.concentration not in (None, phrase)
            product.concentration = phrase
        elif phrase.kind != "form":
            amounts.append(phrase)
    return amounts


def read_dose(amounts: list[Word], stage: Stage, product: Product) -> Dose | None:
    kinds, counts = stage.kinds, [amount for amount in amounts if amount.kind in COUNTS]
    if product.context.setting != "label" or product.strength or len(amounts) > 1:
        is_metered = stage.route in ("inhaled", "nasal") or product.form in ("puff", "spray", "dose") or "form" in kinds
        counts = [count for count in counts if count.name != "dose" or (is_metered and kinds & TIMING)]
    strengths = [amount for amount in amounts if amount.kind == "strength"]
    measures = [amount for amount in amounts if amount.kind == "measure"]
    if counts and measures and not (strengths or product.strength or ("restated" in kinds and not measures[1:])):
        strengths.append(measures.pop(0))  # "500 mg, 2 tablets"
    if strengths:
        product.strength = only(strengths)
        product.is_ambiguous |= not product.strength
    if "unsure" in kinds or "scaled" in kinds or product.is_ambiguous or len({count[2:4] for count in counts}) > 1:
        return None
    stated = [Dose(*amount[1:4]) for amount in measures]
    dose = _counted(counts[0], stated, stage, product) if counts else _measured(stated, stage, product)
    if not (counts or stated) and product.strength and strengths:
        is_pack = is_volume(strengths[0].name) and (not kinds & TIMING or strengths[0].low >= _SMALLEST_BOTTLE)
        dose = None if is_pack else product.convert(product.strength)
    product.is_measured |= bool(stated)
    may_be_count = "repeats" in kinds and stage.route in (None, "oral")
    return dose if dose and 0 < dose.low <= dose.high < _LARGEST_NUMBER and not may_be_count else None


def _counted(count: Word, stated: list[Dose], stage: Stage, product: Product) -> Dose | None:
    """A count times the strength, if any amount that is stated beside it agrees."""
    form = count.name or product.form or _usual_form(count, stage, product)
    most = _LARGEST_BARE_COUNT if count.kind == "bare" else _LARGEST_COUNT if form == "tablet" else _LARGEST_NUMBER
    if not form or count.kind == "stray" or count.high > most or (count.kind == "bare" and count.high % 0.25):
        return None
    product.form = form
    stage.count = plain = Dose(form, count.low, count.high)
    dose: Dose | None = product.convert(plain)
    if dose == plain:
        is_doubtful = bool(stated) and count.high != 1 and not stage.kinds & {"total", "counted"}
        dose = _measured(stated, stage, product) if stated else plain
    elif dose and all(dose.equals(product.convert(other)) for other in stated) and count.high <= _LARGEST_COUNT:
        is_doubtful = "both_sides" in stage.kinds or bool(
            product.strength and product.strength.low < product.strength.high
        )
    else:
        return None
    return dose if dose and not is_doubtful else plain if product.context.setting == "label" else None


def _usual_form(count: Word, stage: Stage, product: Product) -> str:
    """Return what a number with no form counts, or "" if it may be an amount with no unit: "losartan 50 daily"."""
    facts, kinds, context, route = lexicon().facts, stage.kinds, product.context, stage.route
    is_product = product.combination or (product.strength and kinds & {"strength", "measure"})
    if count.kind == "bare" and context.is_named and not (is_product or "take" in kinds):
        return ""
    is_sized = context.setting == "label" or product.strength
    is_alone = not kinds & TIMING and route not in ("oral", "sublingual") and "of" in kinds
    if not (is_sized or product.combination) and (is_alone or count.high > 4 or product.is_measured):
        return ""
    is_tablet = (context.is_named or bool(product.combination)) and route in (None, "oral", "sublingual", "enteral")
    is_tablet &= not any(name.partition(" ")[0] in facts["never_tablets"] for name in context.ingredients)
    return facts["forms_by_route"].get(route) or ("tablet" if is_tablet else "dose" if is_sized else "")


def _measured(stated: list[Dose], stage: Stage, product: Product) -> Dose | None:
    """The one amount that is stated, in however many ways."""
    if not stated:
        return None if "rate" in stage.kinds else only(stage.all("contents"))  # "1 g in 250 mL"
    first, *others = doses = [product.convert(amount) for amount in stated]
    if product.concentration and stated[0].unit == "mL" and stated[0].low >= _SMALLEST_BOTTLE:
        return first if stage.kinds & TIMING and not others else None
    if "open" in stage.kinds and len(others) == 1 and not first.to(others[0].unit):
        return doses[is_volume(first.unit)]  # "5 mL (250 mg)", or "1 mg/kg (80 mg)"
    return first if all(map(first.equals, others)) else None
