"""A direction that stands alone, as in a pharmacy's table."""

from functools import lru_cache
from itertools import takewhile
from operator import attrgetter

from medslot.directions.amounts import Context
from medslot.directions.phrases import kinds_in
from medslot.directions.steps import read_steps
from medslot.document import Step
from medslot.languages.drugs import identify
from medslot.languages.words import is_known, mark_name, read_chunk

LONGEST_DIRECTION, _LONGEST_NAME = 2000, 5
_RESULTS = attrgetter("dose_unit", "per_day_high", "interval_hours_high", "rate_unit", "days", "doses", "as_needed")


def read_direction(text: str, product: str | None = None) -> list[Step]:
    """Return a direction's steps, or none if neither an amount nor a timing can be read.

    `product` is what was dispensed, such as "metformin 500 mg tablets". The direction may name it instead.
    """
    if max(len(text), len(product or "")) > LONGEST_DIRECTION:
        return []
    text, context = _with_name(text)
    parts = [_with_name(part) for part in product.split(" / ")] if product else []  # RxNorm's "A 325 MG / B 5 MG"
    if parts and not context.is_named:
        context = Context(tuple(name for _, named in parts for name in named.ingredients))
    steps = read_steps(text, context, " / ".join(words for words, _ in parts))
    return list(steps) if any(map(any, map(_RESULTS, steps))) else []


@lru_cache(maxsize=1 << 12)
def _with_name(text: str) -> tuple[str, Context]:
    """Mark the drug, if the first words that the lexicon lacks are one, and no "with" or "for" comes before them."""
    chunks = text.split()
    for start, chunk in enumerate(chunks):
        kinds = {word.kind for _, word in read_chunk(chunk)}
        if not is_known(chunk) and "damage" not in kinds:
            name = [chunk, *takewhile(lambda word: word[0].isalpha(), chunks[start + 1 : start + _LONGEST_NAME])]
            for length in range(len(name), 0, -1):
                ends_well = length == 1 or not is_known(name[length - 1]) or len(name[length - 1]) == 1
                if ends_well and (concept := identify(words := " ".join(name[:length]).strip(",:;"))):
                    chunks[start : start + length] = [mark_name(words)]
                    return " ".join(chunks), Context(concept.ingredients, is_named=True)
            return text, Context(is_named=start == 0 and len(chunks) > 1 and chunks[1][0].isdigit())
        if not kinds <= kinds_in("BEFORE_A_NAME"):
            break
    return text, Context()
