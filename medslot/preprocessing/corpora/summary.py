"""What `prepare` prints: counts per split and label, and what was dropped and why."""

from collections import Counter

from medslot.document import MEDICATION_LABELS, SLOT_LABELS, Document
from medslot.preprocessing.corpora.corpus import Corpus


def summarise(corpus: Corpus) -> str:
    """Return plain text with a column for each file of the data folder."""
    columns = {name: _labels(documents) for name, documents in corpus.splits.items()}
    found = set().union(*columns.values())
    labels = [label for label in MEDICATION_LABELS if label in found] + sorted(found.difference(MEDICATION_LABELS))
    rows = [("documents", [len(documents) for documents in corpus.splits.values()])]
    rows += [(label, [counts[label] for counts in columns.values()]) for label in labels]
    if "adverse_event" in found and found.issubset(MEDICATION_LABELS):
        rows.append(("six slots", [sum(counts[label] for label in SLOT_LABELS) for counts in columns.values()]))
    totals = [
        ("all labels", [counts.total() for counts in columns.values()]),
        ("relations", [sum(len(d.relations) for d in documents) for documents in corpus.splits.values()]),
    ]
    rows += [(name, numbers) for name, numbers in totals if any(numbers)]
    table = [["", *columns], *([name, *(f"{number:,}" for number in numbers)] for name, numbers in rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    blocks = [
        [f"{count:>9,}  {step}" for step, count in corpus.steps.items()],
        ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in table],
        [f"{count:>9,}  {warning}" for warning, count in corpus.warnings.items() if count],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _labels(documents: list[Document]) -> Counter[str]:
    return Counter(item.label for document in documents for item in document.entities or document.slots)
