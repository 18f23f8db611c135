"""A direction that stands alone, as in a pharmacy's table."""

from functools import lru_cache
from itertools import takewhile

from medslot.directions.dose import Context
from medslot.directions.steps import read_steps
from medslot.document import Step
from medslot.languages.drugs import identify
from medslot.languages.words import is_known, mark_name, read_chunk

_LONGEST_NAME = 5
_BEFORE_A_NAME = frozenset(["take", "filler", "form", "route", "of", "article", "unit", "few", "number", "numeral"])


def read_direction(text: str, product: str | None = None) -> list[Step]:
    """Return a direction's steps, or none if neither an amount nor a timing can be read.

    `product` is what was dispensed, such as "metformin 500 mg tablets". The direction may name it instead.
    """
    text, context = _with_name(text)
    if product:
        product, named = _with_name(product)
        context = context if context.is_named else named._replace(is_named=False)
    steps = read_steps(text, context, product or "")
    is_read = any(s.dose_unit or s.per_day_high or s.as_needed or s.rate_unit or s.days or s.doses for s in steps)
    return list(steps) if is_read or any(step.interval_hours_high for step in steps) else []


@lru_cache(maxsize=1 << 12)
def _with_name(text: str) -> tuple[str, Context]:
    """Mark the drug, if the first words that the lexicon lacks are one, and no "with" or "for" comes before them."""
    chunks = text.split()
    for start, chunk in enumerate(chunks):
        if not is_known(chunk):
            name = [chunk, *takewhile(lambda word: word[0].isalpha(), chunks[start + 1 : start + _LONGEST_NAME])]
            for length in range(len(name), 0, -1):
                if (length == 1 or not is_known(name[length - 1]) or len(name[length - 1]) < 3) and (
                    concept := identify(" ".join(name[:length]).strip(",:;"))
                ):
                    chunks[start : start + length] = [mark_name(" ".join(name[:length]))]
                    return " ".join(chunks), Context(concept.ingredients, is_named=True)
            return text, Context(is_named=start == 0 and len(chunks) > 1 and chunks[1][0].isdigit())
        if any(word.kind not in _BEFORE_A_NAME for _, word in read_chunk(chunk)):
            break
    return text, Context()
