"""A labelled note as tokens and targets. What a document does not say is not learnt from."""

import sys
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from medslot.document import ROLES, Document, Medication
from medslot.formats.annotations import AS_NEEDED
from medslot.models.fast.config import UNSURE
from medslot.models.fast.features import shortened
from medslot.models.records.labels import JUDGEMENTS, LABELS
from medslot.models.records.words import read_pieces

UNKNOWN = -1
SHARE = "share"
"""A key of a training document's `meta`: how many times an epoch reads it, on average."""
ODDS = "odds"
"""A key of a training document's `meta`: by where a name starts, the probabilities (120,) to teach for it."""


@dataclass(frozen=True, slots=True)
class Target:
    """What is known of one span."""

    label: int
    """An index of `LABELS`, or `UNKNOWN` for text whose tags teach nothing."""
    role: int = UNKNOWN
    allowed: np.ndarray | None = None
    """Of a name (120,): which statuses, times and actions fit its labels."""
    as_needed: bool = False
    odds: np.ndarray | None = None
    """Of a name (120,): probabilities to learn, in place of `allowed`."""


@dataclass(frozen=True, slots=True)
class RecordExample:
    pieces: list[str]
    spans: list[tuple[int, int]]
    """Each span's first and last token, in order."""
    targets: list[Target]
    owners: dict[int, set[int]]
    """The names that each attribute belongs to, as indices of `spans`. One that is left out teaches no link."""
    share: float = 1.0


def to_example(document: Document) -> RecordExample:
    """Take a document with entities. Of two that overlap, the first is kept."""
    pieces = read_pieces(document.text)
    ends = list(accumulate(map(len, pieces)))
    medications = {medication.name.start: medication for medication in document.medications}
    spans: list[tuple[int, int]] = []
    targets, numbers = [], {}
    for index, entity in sorted(enumerate(document.entities), key=lambda item: (item[1].start, -item[1].end)):
        first, last = bisect_right(ends, entity.start), min(bisect_left(ends, entity.end), len(ends) - 1)
        if (entity.label not in LABELS and entity.label != UNSURE) or last < first:
            continue
        if spans and first <= spans[-1][1]:
            numbers[index] = len(spans) - 1
            continue
        numbers[index] = len(spans)
        spans.append((first, last))
        label = UNKNOWN if entity.label == UNSURE else LABELS.index(entity.label)
        role = ROLES.index(entity.role) if entity.role else UNKNOWN
        odds = document.meta.get(ODDS, {}).get(entity.start) if label == 0 else None
        allowed = allowed_judgements(medications.get(entity.start)) if label == 0 and odds is None else None
        targets.append(Target(label, role, allowed, entity.start in document.meta.get(AS_NEEDED, ()), odds))
    owners: dict[int, set[int]] = {}
    for relation in document.relations:
        if relation.head in numbers and relation.tail in numbers:
            owners.setdefault(numbers[relation.tail], set()).add(numbers[relation.head])
    pieces = [sys.intern(shortened(piece)) for piece in pieces]
    return RecordExample(pieces, spans, targets, owners, document.meta.get(SHARE, 1.0))


def allowed_judgements(medication: Medication | None) -> np.ndarray | None:
    """With a time, no action means none. Without one, the action is unknown too."""
    if medication is None or medication.status is None:
        return None
    statuses, whens, actions = JUDGEMENTS
    allowed = np.zeros([*map(len, JUDGEMENTS)], bool)
    rest = (whens.index(medication.when), actions.index(medication.action)) if medication.when else ()
    allowed[(statuses.index(medication.status), *rest)] = True
    return allowed.ravel()
