"""The pairing of Kocabiyikoglu et al.: match rows to lines, then thin the pairs out."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from medslot.document import NAME, Document, Slot
from medslot.errors import FormatError
from medslot.preprocessing.corpora.corpus import Corpus, split_by_share, stable_hash
from medslot.preprocessing.corpora.mimic.matching import Summary, words_of
from medslot.preprocessing.corpora.mimic.tables import Admission, Prescription, find_tables, read_admissions

Slots = tuple[Slot, ...]

MAX_LINE_CHARACTERS = 300
_DEV_PATIENTS = 0.01
_ALIKE = 0.8
_COMPARED = 50

_ROWS, _DRUGS, _SUMMARISED, _MATCHED, _SHORT, _DISTINCT = _STEPS = (
    "prescription rows",
    "name a drug that is not a diluent",
    "have a discharge summary of the same admission",
    "match a line",
    f"match a line of at most {MAX_LINE_CHARACTERS} characters",
    "are left without near-duplicates",
)


def read_mimic(folder: Path) -> Corpus:
    """Return pairs, and their texts and slots apart. With prescription tables alone, return the slots."""
    tables = find_tables(folder)
    counts: Counter[str] = Counter()
    admissions = _drugs_only(read_admissions(tables), counts)
    if not tables.notes:
        slots = _unpaired_slots(_slots(order) for admission in admissions for order in admission.orders)
        steps = {step: counts[step] for step in (_ROWS, _DRUGS)} | {"differ in their slots": len(slots)}
        return Corpus({"unpaired_slots": slots}, steps=steps)
    pairs = list(_pairs(admissions, counts))
    if counts[_DRUGS] and not counts[_SUMMARISED]:
        raise FormatError(
            f"{tables.notes} has no discharge summary of any admission in {tables.prescriptions}. "
            "Give tables of one release, or leave the notes out to write the slots alone."
        )
    splits = split_by_share(pairs, {"dev": _DEV_PATIENTS}, rest="pairs", group=lambda pair: pair.meta["patient"])
    held_out = {pair.text for pair in splits["dev"]}
    lines = {pair.text for pair in splits["pairs"]} - held_out
    splits["unpaired_text"] = [Document(f"line-{n}", line) for n, line in enumerate(_shuffled(lines), start=1)]
    splits["unpaired_slots"] = _unpaired_slots(tuple(pair.slots) for pair in splits["pairs"])
    return Corpus(splits, steps={step: counts[step] for step in _STEPS})


class _SeenLines:
    """Tells near-duplicates: lines with the same drug and numbers that share most of their words."""

    def __init__(self) -> None:
        self._exact: set[str] = set()
        # Comparing with the latest few of a kind, not with all, keeps the time linear.
        self._latest: dict[str, deque[str]] = defaultdict(lambda: deque(maxlen=_COMPARED))

    def add(self, drug: str, line: str) -> bool:
        """Remember the line, and tell whether it is new."""
        words = set(words_of(line))
        kind = f"{drug.casefold()}\n{' '.join(sorted(word for word in words if word[0].isdecimal()))}"
        written = " ".join(sorted(words))
        if (key := f"{kind}\n{written}") in self._exact:
            return False
        self._exact.add(key)
        others = map(str.split, self._latest[kind])
        if any(len(words.intersection(other)) >= _ALIKE * len(words.union(other)) for other in others):
            return False
        self._latest[kind].append(written)
        return True


def _drugs_only(admissions: Iterable[Admission], counts: Counter[str]) -> Iterator[Admission]:
    for admission in admissions:
        counts[_ROWS] += len(admission.orders)
        admission.orders = [order for order in admission.orders if order.drug and order.drug_type.upper() != "BASE"]
        counts[_DRUGS] += len(admission.orders)
        yield admission


def _pairs(admissions: Iterable[Admission], counts: Counter[str]) -> Iterator[Document]:
    seen = _SeenLines()
    for admission in admissions:
        if not (admission.summaries and admission.orders):
            continue
        summary = Summary(admission.summaries)
        matches = [(order, match) for order in admission.orders if (match := summary.best_line(order))]
        short = [(order, match) for order, match in matches if len(match.line) <= MAX_LINE_CHARACTERS]
        counts.update({_SUMMARISED: len(admission.orders), _MATCHED: len(matches), _SHORT: len(short)})
        # A stay has many rows for one drug. Of those that chose the same line, the one that fits it best stays.
        for order, match in sorted(short, key=lambda pair: -pair[1].points):
            if seen.add(order.drug, match.line):
                counts[_DISTINCT] += 1
                key = f"{admission.patient}-{admission.id}-{counts[_DISTINCT]}"
                meta = {"patient": admission.patient, "points": match.points}
                yield Document(key, match.line, slots=list(_slots(order)), meta=meta)


@lru_cache(maxsize=2**16)
def _slots(order: Prescription) -> Slots:
    # A length in doses or hours says how long the order is valid, not how long the course is.
    is_course = order.duration and order.duration_interval.lower() in ("days", "weeks", "months")
    values = {
        NAME: order.drug,
        "dose": order.dose_val_rx and f"{order.dose_val_rx} {order.dose_unit_rx}",
        "route": order.route,
        "frequency": order.frequency,
        "duration": f"{order.duration} {order.duration_interval}" if is_course else "",
    }
    return tuple(Slot(label, " ".join(value.split())) for label, value in values.items() if value)


def _unpaired_slots(rows: Iterable[Slots]) -> list[Document]:
    distinct = {repr(slots): slots for slots in set(rows)}
    return [Document(f"row-{n}", slots=list(distinct[key])) for n, key in enumerate(_shuffled(distinct), start=1)]


def _shuffled(values: Iterable[str]) -> list[str]:
    """A fixed order that keeps no trace of which line went with which row."""
    return sorted(values, key=stable_hash)
