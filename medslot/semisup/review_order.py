"""Which notes a person should correct first, and what the random ones among them say of a model's accuracy."""

import heapq
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from math import sqrt
from typing import TypeVar

from medslot.document import Document
from medslot.formats.reading import Note

NoteT = TypeVar("NoteT", bound=Note)

RANDOM_EVERY = 3
FEWEST_NOTES = 3
_Z = 1.96


@dataclass(frozen=True, slots=True)
class Pick:
    document: Document
    is_random: bool


@dataclass(frozen=True, slots=True)
class Estimate:
    """The share of mentions that were wholly right, with its 95% interval."""

    accuracy: float
    low: float
    high: float
    notes: int
    mentions: int


def random_notes(notes: Iterable[NoteT], count: int, seed: int = 0) -> list[NoteT]:
    """Draw from a stream of any length. The draw goes by the ids alone, so a smaller one is the start of a larger."""
    return heapq.nsmallest(count, notes, key=lambda note: sha256(ascii((seed, note.id)).encode()).digest())


def expected_mistakes(document: Document) -> float:
    """Return how many of its spans, links and judgements the model itself expects to be wrong."""
    scores = [item.score for item in document.entities] + [item.score for item in document.relations]
    scores += [medication.status_score for medication in document.medications]
    return sum(1 - score for score in scores if score is not None)


def order_notes(
    predicted: Sequence[Document], count: int, disagreements: Mapping[str, int] | None = None, seed: int = 0
) -> list[Pick]:
    """Return `count` notes, the likeliest to be wrong first, with every third drawn at random.

    `disagreements` counts, by note id, the differences from an orders table; each weighs as one mistake.
    The random notes are set aside before the others are chosen, or they would be the easier ones.
    """
    count, differences = min(count, len(predicted)), disagreements or {}
    shuffled = random_notes(predicted, len(predicted), seed)
    drawn, rest = iter(shuffled), shuffled[count // RANDOM_EVERY :]
    chosen = iter(sorted(rest, key=lambda note: -expected_mistakes(note) - differences.get(note.id, 0)))
    turns = (place % RANDOM_EVERY == 0 for place in range(1, count + 1))
    return [Pick(next(drawn if is_random else chosen), is_random) for is_random in turns]


def count_right(predicted: Document, corrected: Document) -> tuple[int, int]:
    """Return the mentions that needed no change, and all mentions, with the missed and the invented."""
    given, right = _mentions(predicted), _mentions(corrected)
    return sum(given.get(name) == said for name, said in right.items()), len(given.keys() | right.keys())


def estimate_accuracy(counts: Iterable[tuple[int, int]]) -> Estimate | None:
    """Take `count_right` of each random note. There is no estimate until three of them have mentions.

    A note's mentions tend to be right or wrong together, so Wilson's interval is taken at the effective sample size
    of Korn and Graubard (1998).
    """
    notes = [(right, size) for right, size in counts if size]
    if len(notes) < FEWEST_NOTES:
        return None
    mentions, freedom = sum(size for _, size in notes), len(notes) - 1
    share = sum(right for right, _ in notes) / mentions
    variance = len(notes) / freedom * sum((right - share * size) ** 2 for right, size in notes) / mentions**2
    effective = min(mentions, share * (1 - share) / variance) if variance > 1e-12 else len(notes)
    student = _Z + 2.37 / freedom + 2.82 / freedom**2 + 2.56 / freedom**3  # The t quantile, by Fisher's expansion.
    spread = student**2 / effective
    centre, reach = share + spread / 2, sqrt(spread * (share * (1 - share) + spread / 4))
    low, high = ((centre + sign * reach) / (1 + spread) for sign in (-1, 1))
    return Estimate(share, max(low, 0.0), min(high, 1.0), len(notes), mentions)


def _mentions(document: Document) -> dict[tuple[int, int], object]:
    return {
        (m.name.start, m.name.end): (
            (m.status, m.when, m.action),
            {(label, span.start, span.end, span.role or "dose") for label, span in m.attributes()},
        )
        for m in document.medications
    }
