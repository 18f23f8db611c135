"""A direction that stands alone, as in a pharmacy's table."""

from functools import lru_cache
from itertools import takewhile

from medslot.directions.dose import Context
from medslot.directions.steps import read_product, read_steps
from medslot.document import Step
from medslot.languages.drugs import identify
from medslot.languages.words import is_known, mark_name, read_chunk

LONGEST_DIRECTION = 2000
_LONGEST_NAME = 5
_BEFORE_A_NAME = frozenset(
    ["take", "filler", "form", "route", "of", "article", "unit", "period", "few", "number", "numeral"]
)


def read_direction(text: str, product: str | None = None) -> list[Step]:
    """Return a direction's steps, or none if neither an amount nor a timing can be read.

    `product` is what was dispensed, such as "metformin 500 mg tablets". The direction may name it instead.
    """
    if max(len(text), len(product or "")) > LONGEST_DIRECTION:
        return []
    text, context = _with_name(text)
    if product:
        product, ingredients = _as_one_product(product)
        context = context if context.is_named else Context(ingredients)
    steps = read_steps(text, context, product or "")
    for step in steps:
        if step.dose_unit or step.per_day_high or step.as_needed or step.rate_unit or step.interval_hours_high:
            return list(steps)
    return list(steps) if any(step.days or step.doses for step in steps) else []


@lru_cache(maxsize=1 << 12)
def _as_one_product(product: str) -> tuple[str, tuple[str, ...]]:
    """Return a product's marked words and its ingredients. RxNorm's "A 325 MG / B 5 MG" becomes "325/5 mg"."""
    named = [_with_name(part) for part in product.split(" / ")]
    parts = [read_product(*part) for part in named]
    sizes = [part.strength for part in parts if part.strength]
    ingredients = tuple(name for _, context in named for name in context.ingredients)
    if len(named) == len(sizes) == len(ingredients) > 1 and len({size.unit for size in sizes}) == 1:
        return f"{'/'.join(f'{size.low:g}' for size in sizes)} {sizes[0].unit} {parts[-1].form}", ingredients
    text, context = _with_name(product)
    return text, ingredients or context.ingredients


def _with_name(text: str) -> tuple[str, Context]:
    """Mark the drug, if the first words that the lexicon lacks are one, and no "with" or "for" comes before them."""
    chunks = text.split()
    for start, chunk in enumerate(chunks):
        if not is_known(chunk):
            name = [chunk, *takewhile(lambda word: word[0].isalpha(), chunks[start + 1 : start + _LONGEST_NAME])]
            for length in range(len(name), 0, -1):
                ends_well = length == 1 or not is_known(name[length - 1]) or len(name[length - 1]) == 1
                if ends_well and (concept := identify(words := " ".join(name[:length]).strip(",:;"))):
                    chunks[start : start + length] = [mark_name(words)]
                    return " ".join(chunks), Context(concept.ingredients, is_named=True)
            return text, Context(is_named=start == 0 and len(chunks) > 1 and chunks[1][0].isdigit())
        if any(word.kind not in _BEFORE_A_NAME for _, word in read_chunk(chunk)):
            break
    return text, Context()
