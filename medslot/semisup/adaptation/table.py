"""How complete and how right a table is, estimated together with what it teaches (expectation-maximisation)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import prod

import numpy as np

from medslot.clinical.same_drug import Identity
from medslot.semisup.adaptation.drafts import Draft
from medslot.semisup.adaptation.lists import Case, Outcome, cases_in
from medslot.semisup.adaptation.regimens import link_regimens
from medslot.semisup.adaptation.rows import add_missed_names, match, row_key, rows_of
from medslot.semisup.adaptation.teaching import shown

_ROUNDS = 12
_FIRST_RECALL = {"on": 0.8, "passing": 0.3}
_FIRST_WEIGHT = 2
_MOST_FALSE_ROWS, _MOST_WRONG_DOSES = 0.15, 0.4
"""Without a limit, a mistake that the reader makes in every note would be put down to the table."""
_DOSE_BY_CHANCE = 0.2
_FEWEST_TO_TELL = 20


@dataclass(slots=True)
class Rates:
    recall: dict[tuple[str | None, str, bool], float] = field(default_factory=dict)
    """How often a drug has a row: by list, by its state, and by whether the table has it for other notes too.

    The last keeps a table of only some kinds of drug from teaching that the others are not taken.
    """
    false_rows: float = 0.05
    """How often a drug that is off a list has a row, relative to one that is on it."""
    wrong_doses: float = 0.1
    coverage: float = 0.9
    """The share of the notes that the table speaks of at all."""

    def of_row(self, found: Outcome, is_usual: bool) -> float:
        state = "on" if found.state == "off" else found.state
        return self.recall.get((found.side, state, is_usual), _FIRST_RECALL[state])

    def likelihood(self, found: Outcome, is_usual: bool) -> float:
        rate = self.of_row(found, is_usual) * (self.false_rows if found.state == "off" else 1)
        if not found.has_row:
            return 1 - rate
        return rate * {None: 1, True: (1 - self.wrong_doses) / _DOSE_BY_CHANCE, False: self.wrong_doses}[found.fits]


class _Drug:
    """A case, with the ways that have one outcome taken together."""

    def __init__(self, case: Case, is_usual: bool) -> None:
        self.case, self.is_usual = case, is_usual
        self.weights: dict[tuple[Outcome, ...], float] = defaultdict(float)
        for outcomes, weight in zip(case.outcomes, case.weights.tolist(), strict=True):
            self.weights[outcomes] += weight
        self.ratios: dict[tuple[Outcome, ...], float] = {}

    def weigh(self, rates: Rates) -> float:
        """Set each outcome's ratio of posterior to prior. Return the probability of the drug's rows."""
        fit = {key: prod(rates.likelihood(found, self.is_usual) for found in key) for key in self.weights}
        total = sum(fit[key] * weight for key, weight in self.weights.items())
        self.ratios = {key: value / total for key, value in fit.items()}
        return total


def learn_from_table(drafts: Sequence[Draft]) -> dict[str, float]:
    """Correct the drafts by their notes' rows. Return what was corrected, and the estimates of the table's quality."""
    ordered = [(draft, rows) for draft in drafts if (rows := rows_of(draft.note)) is not None]
    sides = sorted({row.side for _, rows in ordered for row in rows}, key=str)
    spread: Counter[Identity] = Counter(key for _, rows in ordered for key in set(map(row_key, rows)))
    figures = dict.fromkeys(("rows", "rows_not_found", "names", "regimens", "judgements"), 0)
    notes = []
    for draft, rows in shown(ordered, "Matching the table"):
        figures["rows"] += len(rows)
        figures["names"] += add_missed_names(draft, rows)
        figures["regimens"] += link_regimens(draft, rows)
        figures["rows_not_found"] += sum(len(drug.rows) for drug in match(draft.records(), rows) if not drug.entry)
        cases = cases_in(draft, rows, sides)
        notes.append((bool(rows), [_Drug(case, spread[case.drug.key] > bool(case.drug.rows)) for case in cases]))

    rates = Rates()
    for _ in range(_ROUNDS):
        rates, quality = _estimate(notes, rates)
    for has_rows, drugs in notes:
        covered = _weigh(has_rows, drugs, rates)
        for drug in drugs:
            ratios = np.array([drug.ratios[outcomes] for outcomes in drug.case.outcomes])
            figures["judgements"] += drug.case.teach(covered * ratios + 1 - covered)
    return {**figures, **quality}


def _weigh(has_rows: bool, drugs: Sequence[_Drug], rates: Rates) -> float:
    """Weigh a note's drugs, and return the probability that the table speaks of the note."""
    covered = rates.coverage * prod(drug.weigh(rates) for drug in drugs)
    return 1.0 if has_rows else covered / (covered + 1 - rates.coverage)


def _estimate(notes: Sequence[tuple[bool, list[_Drug]]], rates: Rates) -> tuple[Rates, dict[str, float]]:
    expected: dict[tuple[Outcome, bool], float] = defaultdict(float)
    coverage = 0.0
    for has_rows, drugs in notes:
        coverage += (covered := _weigh(has_rows, drugs, rates))
        for drug in drugs:
            for outcomes, weight in drug.weights.items():
                for found in outcomes:
                    expected[found, drug.is_usual] += covered * weight * drug.ratios[outcomes]

    def count(**wanted: object) -> float:
        cells = ((found._asdict() | {"is_usual": is_usual}, n) for (found, is_usual), n in expected.items())
        return sum(n for cell, n in cells if wanted.items() <= cell.items())

    def share(part: float, whole: float, first: float) -> float:
        return (part + _FIRST_WEIGHT * first) / (whole + _FIRST_WEIGHT)

    first, new = Rates(), Rates()
    for side, is_usual in {(found.side, is_usual) for found, is_usual in expected}:
        for state, guess in _FIRST_RECALL.items():
            cell = {"side": side, "state": state, "is_usual": is_usual}
            new.recall[side, state, is_usual] = share(count(**cell, has_row=True), count(**cell), guess)
    if_on = sum(n * new.of_row(found, usual) for (found, usual), n in expected.items() if found.state == "off")
    false_rows, misfits = count(state="off", has_row=True), count(fits=False)
    new.false_rows = min(share(false_rows, if_on, first.false_rows), _MOST_FALSE_ROWS)
    new.wrong_doses = min(share(misfits, misfits + count(fits=True), first.wrong_doses), _MOST_WRONG_DOSES)
    new.coverage = share(coverage, len(notes), first.coverage)
    quality = {}
    if (listed := count(state="on", is_usual=True)) >= _FEWEST_TO_TELL:
        quality["complete"] = count(state="on", is_usual=True, has_row=True) / listed
        quality["wrong"] = (false_rows + misfits) / max(count(has_row=True), 1)
    return new, {key: round(value, 3) for key, value in quality.items()}
