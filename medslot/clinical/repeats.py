"""Two names for one prescription, as in "Zestril (lisinopril) 10 mg daily"."""

import re
from collections.abc import Sequence
from itertools import pairwise

from medslot.document import Medication
from medslot.languages.drugs import identify

_OPENS_A_BRACKET = re.compile(r"\s*[(\[]\s*")


def mark_repeats(medications: Sequence[Medication], text: str) -> None:
    """Set `same_as` on each mention that only gives the one before it another name, so that sums count it once."""
    for index, (first, second) in enumerate(pairwise(medications)):
        is_bracketed = bool(_OPENS_A_BRACKET.fullmatch(text, first.name.end, second.name.start))
        shares_a_dose = bool(second.dose) and not set(first.dose).isdisjoint(second.dose)
        if (is_bracketed or shares_a_dose) and first.status == second.status:
            concepts = identify(first.name.text), identify(second.name.text)
            one, other = (set(concept.ingredients) if concept else None for concept in concepts)
            if (one and one == other) or (is_bracketed and None in (one, other) and set() not in (one, other)):
                second.same_as = index if first.same_as is None else first.same_as
