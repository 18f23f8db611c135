"""Scores of a note's two lists, as `reconcile` makes them from the predicted mentions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from medslot.clinical.reconciliation import Entry, reconcile
from medslot.document import Document, Step
from medslot.evaluation.counts import Counts
from medslot.evaluation.mentions import same_regimen, with_amounts


def score_lists(pairs: Iterable[tuple[Document, Document]]) -> dict[str, Counts]:
    """Count each list by drug, and by drug with its regimen, on the gold notes that have lists."""
    counts: dict[str, Counts] = defaultdict(Counts)
    for gold, predicted in pairs:
        if "drugs" in gold.meta and "drug_of_mention" in gold.meta:
            entries = [(entry, set(_labelled_drugs(entry, gold))) for entry in reconcile(predicted)]
            for side in ("before", "after"):
                listed = [
                    (getattr(e, side).steps, drugs) for e, drugs in entries if getattr(e, side) and drugs != {"class"}
                ]
                wanted = [drug for drug in gold.meta["drugs"] if drug[side] is not None]
                sizes, fits = (len(listed), len(wanted)), []
                for drug in wanted:
                    if match := next((entry for entry in listed if drug["drug"] in entry[1]), None):
                        listed.remove(match)
                        labelled = with_amounts(Step(**step) for step in drug[side])
                        fits.append(same_regimen(labelled, with_amounts(match[0])))
                counts[f"list/{side}"] += Counts(len(fits), *sizes)
                counts[f"list/{side}_with_regimen"] += Counts(sum(fits), *sizes)
    return counts


def _labelled_drugs(entry: Entry, gold: Document) -> Iterator[str]:
    """An entry is known by the gold mentions that its own overlap, so that spelling plays no part."""
    for right, drug in zip(gold.medications, gold.meta["drug_of_mention"], strict=False):
        if any(m.name.start < right.name.end and right.name.start < m.name.end for m in entry.mentions):
            yield drug
