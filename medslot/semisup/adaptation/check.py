"""Whether an adapted model is better than the one it started from, on patients whom it has not seen."""

import random
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from medslot.clinical.doses import has_dose
from medslot.clinical.orders import order_steps
from medslot.clinical.same_drug import Identity
from medslot.document import Document
from medslot.evaluation.items import scored_items
from medslot.evaluation.significance import compare_systems
from medslot.semisup.adaptation.lists import outcome
from medslot.semisup.adaptation.rows import match, rows_of

Answer = tuple[set[Hashable], set[Hashable]]
"""What should be found in a note, and what was."""

FOLDS = 5
FEWEST_PATIENTS = 5
_LEAST_CHANCE = 0.8


@dataclass(frozen=True, slots=True)
class Agreement:
    """F1 before and after. `chance` is the share of bootstrap samples of patients in which the difference holds."""

    before: float
    after: float
    low: float
    high: float
    chance: float
    patients: int

    @property
    def is_clear(self) -> bool:
        return self.patients >= FEWEST_PATIENTS and self.chance >= _LEAST_CHANCE


def patient_of(note: Document) -> str:
    """A note with no patient is taken to be its patient's only one."""
    return f"patient {note.patient}" if note.patient else f"note {note.id}"


def deal(groups: Iterable[Sequence[Document]], seed: int) -> dict[str, int]:
    """Give each patient a fold, so that each group of notes is spread evenly."""
    folds: dict[str, int] = {}
    for notes in groups:
        patients = sorted(set(map(patient_of, notes)).difference(folds))
        random.Random(seed).shuffle(patients)
        for patient in patients:
            folds[patient] = len(folds) % FOLDS
    return folds


def table_answer(note: Document, predicted: Document, sides: Collection[str | None], known: set[Identity]) -> Answer:
    """An item is a drug on a list, or its dose there. A drug that the table never has is passed over."""
    wanted: set[Hashable] = set()
    found: set[Hashable] = set()
    for drug in match(predicted, rows_of(note) or []):
        for side in sides if drug.rows or drug.key in known else ():
            rows = [row for row in drug.rows if row.side == side]
            is_dosed = any(has_dose(order_steps(row)) for row in rows)
            wanted.update([(note.id, drug.key, side)] * bool(rows), [(note.id, drug.key, side, True)] * is_dosed)
            said = outcome(drug.entry, side, rows) if drug.entry else None
            if said and (said.state == "on" or (said.state == "passing" and rows)):
                found.add((note.id, drug.key, side))
                found.update([(note.id, drug.key, side, said.fits)] * (said.fits is not None))
    return wanted, found


def label_answer(gold: Document, predicted: Document) -> Answer:
    """An item is a name, an attribute with its name, or a name's status, time and action, as far as labelled."""
    fields = [key for key in ("status", "when") if any(getattr(mention, key) for mention in gold.medications)]
    fields += ["action"] * ("when" in fields)
    wanted, found = (
        {(gold.id, item) for item in items}
        | {(gold.id, m.name.start, *(getattr(m, key) for key in fields)) for m in document.medications if fields}
        for items, document in zip(scored_items(gold, predicted)["record"], (gold, predicted), strict=True)
    )
    return set(wanted), set(found)


def compare(answers: Iterable[tuple[Document, Answer, Answer]]) -> Agreement | None:
    """Take each note with its answers before and after. A patient's notes are drawn together."""
    by_patient: dict[str, list[Answer]] = defaultdict(lambda: [(set(), set()), (set(), set())])
    for note, *pair in answers:
        if any(items for answer in pair for items in answer):
            for (wanted, found), (more_wanted, more_found) in zip(by_patient[patient_of(note)], pair, strict=True):
                wanted |= more_wanted
                found |= more_found
    if not by_patient:
        return None
    before, after = zip(*by_patient.values(), strict=True)
    (result,) = compare_systems({"before": [before], "after": [after]})[1]
    low, high = (result.low, result.high) if result.first == "after" else (-result.high, -result.low)
    figures = {"before": _f1(before), "after": _f1(after), "low": low, "high": high}
    figures["chance"] = 1 - result.bootstrap_p / 2
    return Agreement(**{key: round(value, 3) + 0.0 for key, value in figures.items()}, patients=len(by_patient))


def is_better(agreements: Mapping[str, Agreement]) -> bool:
    """Tell whether some agreement clearly rose, and none clearly fell."""
    changes = [found.after - found.before for found in agreements.values() if found.is_clear]
    return bool(changes) and min(changes) > 0


def _f1(answers: Sequence[Answer]) -> float:
    right = sum(len(wanted & found) for wanted, found in answers)
    return 2 * right / max(sum(len(wanted) + len(found) for wanted, found in answers), 1)
