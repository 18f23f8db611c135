"""Mentions that share an amount, which must count once: "Zestril (lisinopril) 10 mg daily", or a mixture."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from medslot.document import Medication, Span
from medslot.languages.drugs import identify

_OPENS_A_BRACKET = re.compile(r"\s*[(\[]\s*")


def mixture_volumes(medications: Sequence[Medication]) -> Iterator[tuple[Medication, set[Span]]]:
    """Yield each drug whose volume an earlier, other drug has too, with those spans.

    In "2 mL of lidocaine with epinephrine" the volume is the mixture's, and no amount of the epinephrine.
    """
    taken: set[Span] = set()
    for medication in medications:
        shared = taken.intersection(medication.dose)
        if shared and medication.same_as is None and any(step.dose_unit == "mL" for step in medication.steps):
            yield medication, shared
        taken.update(medication.dose)


def mark_repeats(medications: Sequence[Medication], text: str) -> None:
    """Set `same_as` on each mention that only gives the one before it another name, so that sums count it once."""
    for index, (first, second) in enumerate(pairwise(medications)):
        is_bracketed = bool(_OPENS_A_BRACKET.fullmatch(text, first.name.end, second.name.start))
        shares_a_dose = bool(second.dose) and not set(first.dose).isdisjoint(second.dose)
        if (is_bracketed or shares_a_dose) and first.status == second.status:
            concepts = identify(first.name.text), identify(second.name.text)
            one, other = (set(concept.ingredients) if concept else None for concept in concepts)
            is_its_class = shares_a_dose and other == set()  # "100 mL of Isovue contrast"
            is_unlisted = is_bracketed and None in (one, other) and set() not in (one, other)
            if (one and one == other) or is_its_class or is_unlisted:
                second.same_as = index if first.same_as is None else first.same_as
