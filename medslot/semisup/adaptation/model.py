"""`adapt`: learn where a site's table, labels and teachers differ from a model, and keep that only if it is better."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from medslot.clinical.concepts import MentionDictionary
from medslot.document import MEDICATION_LABELS, Document
from medslot.errors import ConfigError, FormatError
from medslot.models.adapted.model import AdaptedModel, Corrections
from medslot.models.base import Model, ModelConfig, Report, Run
from medslot.models.data import TrainingData
from medslot.models.folder import model_folder
from medslot.semisup.adaptation import check
from medslot.semisup.adaptation.check import Agreement, Answer, patient_of
from medslot.semisup.adaptation.config import AdaptConfig
from medslot.semisup.adaptation.drafts import Draft
from medslot.semisup.adaptation.learning import corrected, learn
from medslot.semisup.adaptation.rows import row_key, rows_of
from medslot.semisup.adaptation.table import learn_from_table
from medslot.semisup.adaptation.teaching import draft_labels, labelled_drafts, open_reader, shown
from medslot.semisup.selection import choose_at_random

Tests = dict[str, list[tuple[Draft, Callable[[Document], Answer]]]]
"""For each source of truth, its notes, each with what scores a prediction for it."""


class AdaptModel(Model[Any]):
    """Once fitted it takes on the config of the model that it chose, and is stored as that model."""

    config_type = AdaptConfig
    chosen: Model[Any]

    def fit(self, data: TrainingData, run: Run) -> Report:
        config: AdaptConfig = self.config
        start = open_reader(config.start)
        self._codes = MentionDictionary.load(model_folder(config.start)).entries if config.start != "rules" else []
        drafts = _drafts(data, start, config, run.checkpoints)
        tests = _tests(drafts)
        findings: dict[str, Any] = {"start": config.start, "is_adapted": bool(drafts)}
        if "table" in tests:
            findings["table"] = learn_from_table([draft for draft, _ in tests["table"]])
        if drafts and not any(draft.guesses for draft in drafts):
            raise FormatError(
                f"There is nothing to learn from: no drug was found in {len(drafts):,} notes. "
                "Give notes that name drugs, and check --text-column."
            )
        if config.check and drafts:
            agreements = _check(tests, drafts, config, run.checkpoints)
            findings["agreement"] = {name: asdict(found) for name, found in agreements.items()}
            findings["is_adapted"] = check.is_better(agreements)
        self.chosen = _adapted(start, learn(drafts, config.epochs)) if findings["is_adapted"] else start
        self.config, self.labels = self.chosen.config, self.chosen.labels
        if config.start == "default" or findings["is_adapted"]:
            self.config = self.config.model_copy(update={"reads_exports": config.reads_exports is not False})
        return Report(self.dev_f1(data.dev) if data.dev else None, details={"adaptation": findings})

    def predict(self, documents: Sequence[Document]) -> list[Document]:
        return self.chosen.predict(documents)

    def save(self, folder: Path) -> None:
        """The start's coded mentions join those of the labels, which are in the folder by now."""
        self.chosen.save(folder)
        MentionDictionary(self._codes + MentionDictionary.load(folder).entries).save(folder)

    def load(self, folder: Path) -> None:
        raise ConfigError(f"{folder}: 'adapt' is a way to train, not a stored model. Put back its config.yaml.")


def _adapted(start: Model[Any], corrections: Corrections) -> AdaptedModel:
    model = AdaptedModel(ModelConfig(model="adapted", language=start.config.language))
    model.start, model.corrections, model.labels = start, corrections, list(MEDICATION_LABELS)
    return model


def _drafts(data: TrainingData, start: Model[Any], config: AdaptConfig, state: Path | None) -> list[Draft]:
    """A note with no labels, rows or teacher has nothing to teach."""
    teachers = [open_reader(name) for name in config.first_teachers]
    labelled = {document.text for document in data.train}
    notes = [n for n in data.unpaired_text if n.text not in labelled and (teachers or rows_of(n) is not None)]
    notes = choose_at_random(notes, config.max_sentences, config.seed)
    return labelled_drafts(data.train, start, state) + draft_labels(notes, start, teachers, state)


def _tests(drafts: Sequence[Draft]) -> Tests:
    """Agreement with a teacher counts only where there is nothing better."""
    tests: Tests = {}
    listed = [draft for draft in drafts if draft.source != "labels" and rows_of(draft.note) is not None]
    if rows := [row for draft in listed for row in rows_of(draft.note) or ()]:
        score = partial(check.table_answer, sides={row.side for row in rows}, known=set(map(row_key, rows)))
        tests["table"] = [(draft, partial(score, draft.note)) for draft in listed]
    if labelled := [draft for draft in drafts if draft.source == "labels"]:
        tests["labels"] = [(draft, partial(check.label_answer, draft.note)) for draft in labelled]
    return tests or {"teacher": [(draft, partial(check.label_answer, draft.records())) for draft in drafts]}


def _check(tests: Tests, drafts: Sequence[Draft], config: AdaptConfig, state: Path | None) -> dict[str, Agreement]:
    """Return the agreements on the patients kept aside."""
    folds = check.deal(([draft.note for draft, _ in tests[name]] for name in sorted(tests)), config.seed)
    if len(folds) < check.FEWEST_PATIENTS:
        return {}
    answers: dict[str, list[tuple[Document, Answer, Answer]]] = defaultdict(list)
    for fold in shown(range(check.FOLDS), "Checking"):
        stored = state and state / f"fold-{fold}"
        if stored and Corrections.is_in(stored):
            corrections = Corrections.load(stored)
        else:
            corrections = learn([d for d in drafts if folds.get(patient_of(d.note)) != fold], config.epochs)
            if stored:
                corrections.save(stored)
        for source, cases in tests.items():
            aside = [case for case in cases if folds[patient_of(case[0].note)] == fold]
            for (draft, score), new in zip(aside, corrected(corrections, [draft for draft, _ in aside]), strict=True):
                answers[source].append((draft.note, score(draft.predicted), score(new)))
        if all(len(answers[source]) >= min(config.checked_notes, len(cases)) for source, cases in tests.items()):
            break
    compared = {source: check.compare(found) for source, found in answers.items()}
    return {source: found for source, found in compared.items() if found}
