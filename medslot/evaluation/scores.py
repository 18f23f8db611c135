"""Slot, span, overlap, record, relation, concept, status and mention scores over a set of documents."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from medslot.document import MEDICATION_LABELS, NAME, SLOT_LABELS, Document
from medslot.errors import FormatError
from medslot.evaluation.counts import Counts, flatten, mean_measures, total
from medslot.evaluation.items import Tally, count_document, status_pairs
from medslot.evaluation.lists import score_lists
from medslot.evaluation.mentions import NEVER_TAKEN, score_mentions
from medslot.formats.annotations import DATE_LABELS

Pair = tuple[Document, Document]

_IDS_SHOWN = 3


def score_documents(
    gold: Iterable[Document], predicted: Iterable[Document], labels: Collection[str] | None = None
) -> dict[str, float]:
    """Return flat keys such as `span/micro/f1` and `slot/dose/recall`, for each score that the gold can give.

    With medication labels, micro and macro are over the six slots, and `all` adds adverse events to micro.
    """
    scores, _ = score_pairs(pair_documents(gold, predicted), labels)
    return scores


def score_in_order(gold: Iterable[Document], predicted: Iterable[Document]) -> dict[str, float]:
    """Like `score_documents`, for predictions in the gold's own order. Ids play no part, so they may repeat."""
    scores, _ = score_pairs(list(zip(gold, predicted, strict=True)))
    return scores


def score_pairs(
    pairs: Sequence[Pair], labels: Collection[str] | None = None
) -> tuple[dict[str, float], dict[str, Counts | None]]:
    """Return the flat scores, and the counts behind each `kind/label`."""
    rows = rows_of(count_documents(pairs, labels))
    mention_counts, figures = score_mentions(pairs if labels is None else ())
    mention_counts |= score_lists(pairs if labels is None else ())
    rows |= {name: (counts.measures(), counts) for name, counts in mention_counts.items()}
    scores = flatten({name: measures for name, (measures, _) in rows.items()}) | status_scores(pairs) | figures
    return scores, {name: counts for name, (_, counts) in rows.items()}


def pair_documents(gold: Iterable[Document], predicted: Iterable[Document]) -> list[Pair]:
    """Match documents by id, in the gold's order. Both sides must hold the same ids, once each, on the same texts."""
    right, given = _by_id(gold, "gold"), _by_id(predicted, "predictions")
    if right.keys() != given.keys():
        problems = [
            f"{len(ids)} only in the {side} ({_some(ids)})"
            for side, ids in (("gold", right.keys() - given.keys()), ("predictions", given.keys() - right.keys()))
            if ids
        ]
        raise FormatError(
            f"The ids of gold and predictions differ: {'; '.join(problems)}. "
            "Run 'medslot extract' on the gold file itself, so that each document keeps its id."
        )
    for key, document in right.items():
        if document.text and given[key].text and document.text != given[key].text:
            raise FormatError(
                f"Document {key} has one text in the gold and another in the predictions, so their offsets cannot "
                "be compared. Run 'medslot extract' on the gold file itself."
            )
    return [(document, given[key]) for key, document in right.items()]


def count_documents(pairs: Sequence[Pair], labels: Collection[str] | None = None) -> dict[str, dict[str, Counts]]:
    """Add up the counts by kind of score and label, leaving out the kinds for which the gold has no answers."""
    sums: Tally = defaultdict(Counts)
    for gold, predicted in pairs:
        for key, counts in count_document(gold, predicted, labels).items():
            sums[key] += counts
    keys = sorted(sums, key=lambda key: label_order(key[1]))
    return {
        kind: {label: sums[kind, label] for of_kind, label in keys if of_kind == kind}
        for kind in _kinds_in([gold for gold, _ in pairs])
    }


def rows_of(counts: Mapping[str, Mapping[str, Counts]]) -> dict[str, tuple[dict[str, float], Counts | None]]:
    """Return the measures of each `kind/label` and of each average, with the counts behind them."""
    gold_labels = {label for label, row in counts["slot"].items() if row.gold}
    six_slots = NAME in gold_labels and gold_labels.issubset(MEDICATION_LABELS + DATE_LABELS)
    rows: dict[str, tuple[dict[str, float], Counts | None]] = {}
    for kind, by_label in counts.items():
        # Few corpora label dates, so they have rows of their own and enter no average.
        averaged = {label: row for label, row in by_label.items() if not (six_slots and label in DATE_LABELS)}
        beyond_slots = set(MEDICATION_LABELS).difference(SLOT_LABELS) if six_slots else set()
        headline = [row for label, row in averaged.items() if label not in beyond_slots]
        rows |= {f"{kind}/{label}": (row.measures(), row) for label, row in by_label.items()}
        rows[f"{kind}/micro"] = total(headline).measures(), total(headline)
        rows[f"{kind}/macro"] = mean_measures(row.measures() for row in headline), None
        if len(headline) < len(averaged):
            rows[f"{kind}/all"] = total(averaged.values()).measures(), total(averaged.values())
    return rows


def status_scores(pairs: Sequence[Pair]) -> dict[str, float]:
    """On the names found: the share with the right status, and the share of never-taken drugs shown as active."""
    found = [pair for gold, predicted in pairs for pair in status_pairs(gold, predicted)]
    shares = {
        "status/accuracy": [right == given for right, given in found],
        "status/wrongly_active": [given == "active" for right, given in found if right in NEVER_TAKEN],
    }
    return {key: sum(cases) / len(cases) for key, cases in shares.items() if cases}


def label_order(label: str) -> tuple[int, str]:
    """Sort medication labels in their usual order, and the rest after them by name."""
    return MEDICATION_LABELS.index(label) if label in MEDICATION_LABELS else len(MEDICATION_LABELS), label


def _kinds_in(gold: Sequence[Document]) -> list[str]:
    medications = [medication for document in gold for medication in document.medications]
    entities = [entity for document in gold for entity in document.entities]
    has_offsets = bool(entities or medications) or not any(document.slots for document in gold)
    has_relations = any(document.relations for document in gold)
    available = {
        "slot": True,
        "span": has_offsets,
        "overlap": has_offsets,
        "record": bool(medications) or (has_relations and any(entity.label == NAME for entity in entities)),
        "relation": has_relations,
        "concept": any(e.concept and e.concept.code for e in entities)
        or any(m.concept and m.concept.code for m in medications),
        "status": any(medication.status for medication in medications),
    }
    return [kind for kind, present in available.items() if present]


def _by_id(documents: Iterable[Document], side: str) -> dict[str, Document]:
    documents = list(documents)
    if repeated := [key for key, count in Counter(document.id for document in documents).items() if count > 1]:
        raise FormatError(f"Ids stand twice in the {side} ({_some(repeated)}). Give each document its own id.")
    return {document.id: document for document in documents}


def _some(ids: Collection[str]) -> str:
    return ", ".join(sorted(ids)[:_IDS_SHOWN]) + (", ..." if len(ids) > _IDS_SHOWN else "")
