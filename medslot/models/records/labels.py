"""The network's inputs and outputs, by name. Stored weights depend on every order here."""

from collections.abc import Sequence

import numpy as np

from medslot.document import ACTIONS, MEDICATION_LABELS, STATUSES, WHENS
from medslot.formats.annotations import DATE_LABELS
from medslot.preprocessing.bio import tag_names

LABELS = (*MEDICATION_LABELS, *DATE_LABELS)
TAGS = tag_names(LABELS)
HAS_ROLE = ("dose", "frequency")
JUDGEMENTS = (STATUSES, WHENS, (None, *ACTIONS))
WORD_KINDS = (None, "drug", "part of a name", "class", "drug or ordinary word")

FIRST, LAST, LABEL, ORDER = range(4)
"""The columns of a table of spans. `ORDER` is odd for a name, and even for what lies between two names."""


def span_tables(spans: Sequence[tuple[int, int, int]]) -> tuple[np.ndarray, np.ndarray]:
    """Take each span's first token, last token and label number, in order. Return the names' and attributes' tables."""
    names: list[tuple[int, ...]] = []
    attributes: list[tuple[int, ...]] = []
    for span in spans:
        (attributes if span[LABEL] else names).append((*span, 2 * len(names) + (not span[LABEL])))
    return np.array(names, np.int64).reshape(-1, 4), np.array(attributes, np.int64).reshape(-1, 4)
