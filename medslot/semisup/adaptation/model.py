"""`adapt`: label a site's notes, correct the labels by its table, train, and keep the result only if it is better."""

import logging
import random
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from math import ceil
from pathlib import Path
from typing import Any, cast

from medslot.clinical.records import build_records
from medslot.config import merge, read_config
from medslot.document import NAME, Document
from medslot.errors import ConfigError, FormatError
from medslot.models.base import Model, Report, Run
from medslot.models.data import TrainingData
from medslot.models.folder import MANIFEST, load_model, save_model
from medslot.models.records.examples import SHARE
from medslot.models.records.model import RecordsModel
from medslot.models.registry import model_from_values
from medslot.semisup.adaptation import check
from medslot.semisup.adaptation.check import Agreement, Answer, patient_of
from medslot.semisup.adaptation.composed import Composer
from medslot.semisup.adaptation.config import AdaptConfig
from medslot.semisup.adaptation.drafts import Draft, can_go_on, network_guesses
from medslot.semisup.adaptation.rows import row_key, rows_of
from medslot.semisup.adaptation.table import learn_from_table
from medslot.semisup.adaptation.teaching import draft_labels, open_reader, shown
from medslot.semisup.selection import choose_at_random

logger = logging.getLogger(__name__)

Lesson = tuple[str, Document]
"""A patient, and a training document."""
Tests = dict[str, list[tuple[Document, Callable[[Document], Answer]]]]
"""For each source of truth, its notes, each with what scores a prediction for it."""

_READING = {"max_tokens", "reach", "gate_threshold", "min_score", "min_dose_score"}
_MOST_LABEL_SHARE = 4
_MOST_CHECKED = 500
_MOST_COMPOSED, _EPOCHS_UNREPEATED = 2000, 5
_FINISHING = 5
"""A new network that passed the check goes on to the other patients, at this many times less time and rate."""


class AdaptModel(Model[Any]):
    """Once fitted it takes on the config of the model that it chose, and is stored as that model."""

    config_type = AdaptConfig
    chosen: Model[Any]

    def fit(self, data: TrainingData, run: Run) -> Report:
        config: AdaptConfig = self.config
        start, teachers = open_reader(config.start), [open_reader(name) for name in config.first_teachers]
        trainer = _Trainer(config, start, run)
        labelled = {document.text for document in data.train}
        notes = [note for note in data.unpaired_text if note.text not in labelled]
        drafts = draft_labels(
            choose_at_random(notes, config.max_sentences, config.seed), start, teachers, run.checkpoints
        )
        tests = _tests(data, drafts, has_teachers=bool(teachers))
        findings: dict[str, Any] = {"start": config.start}
        if "table" in tests:
            findings["table"] = learn_from_table(shown(drafts, "Matching the table", len(drafts)))
        lessons = _lessons(data.train, drafts)
        if not _names_a_drug(lessons):
            raise FormatError(
                f"There is nothing to learn from: no drug was found in {len(lessons):,} notes. "
                "Give notes that name drugs, and check --text-column."
            )

        begun = None
        findings["is_adapted"] = True
        if config.check and tests:
            agreements, begun = _check(tests, lessons, start, trainer, config)
            findings["agreement"] = {name: asdict(found) for name, found in agreements.items()}
            findings["is_adapted"] = check.is_better(agreements)
        self.chosen = trainer.train("all", lessons, begun) if findings["is_adapted"] else start
        self.config, self.labels = self.chosen.config, self.chosen.labels
        if config.start == "default" or findings["is_adapted"]:
            self.config = self.config.model_copy(update={"reads_exports": config.reads_exports is not False})
        trainer.report.dev_f1 = self.dev_f1(data.dev) if data.dev else None
        trainer.report.details["adaptation"] = findings
        return trainer.report

    def predict(self, documents: Sequence[Document]) -> list[Document]:
        return self.chosen.predict(documents)

    def save(self, folder: Path) -> None:
        self.chosen.save(folder)

    def load(self, folder: Path) -> None:
        raise ConfigError(f"{folder}: 'adapt' is a way to train, not a stored model. Put back its config.yaml.")


class _Trainer:
    """Trains each network once, however often the run is interrupted."""

    def __init__(self, config: AdaptConfig, start: Model[Any], run: Run) -> None:
        self.report, self.is_afresh = Report(), not can_go_on(start)
        self._config, self._start, self._run = config, start, run
        self._new(None)  # A wrong setting should show before a teacher's hours are spent.

    def train(self, name: str, lessons: Sequence[Lesson], begun: str | None = None) -> Model[Any]:
        """`begun` names an earlier network of this run. A new one goes on from it, which saves most of the time."""
        state, report = self._run.checkpoints, self.report
        if state and (state / name / MANIFEST).exists():
            return load_model(state / name)
        logger.info("Training on %s notes", f"{len(lessons):,}")
        model = self._new(state / begun if state and begun and self.is_afresh else None)
        checkpoints = state and state / f"{name}-epochs"
        documents = [lesson for _, lesson in lessons]
        fitted = model.fit(TrainingData(documents + self._rehearsal(documents)), Run(checkpoints, self._run.on_epoch))
        if not self.is_afresh:
            model.weights = replace(model.weights, calibration=cast(RecordsModel, self._start).weights.calibration)
        report.history += fitted.history
        report.resumed_seconds += fitted.resumed_seconds
        report.resumed_cpu_seconds += fitted.resumed_cpu_seconds
        if not state:
            return model
        save_model(model, state / name)
        return load_model(state / name)

    def _rehearsal(self, lessons: Sequence[Document]) -> list[Document]:
        """Return made-up notes with the start's own answers, so that it keeps what the site's notes never ask of it."""
        if self.is_afresh or not self._config.rehearsal:
            return []
        composer = Composer(lessons, random.Random(self._config.seed))
        read = self._config.rehearsal * sum(lesson.meta[SHARE] for lesson in lessons)
        count = min(ceil(read * _EPOCHS_UNREPEATED), _MOST_COMPOSED)
        notes = [Document(f"composed {number}", composer.note()) for number in range(count)]
        guesses = network_guesses(cast(RecordsModel, self._start), notes)
        composed = (Draft(note, own).lesson() for note, own in zip(notes, guesses, strict=True))
        return [replace(lesson, meta=lesson.meta | {SHARE: read / count}) for lesson in composed]

    def _new(self, begun: Path | None) -> RecordsModel:
        config, values = self._config, read_config("records", {"seed": self._config.seed, "select": "last"})
        if not self.is_afresh:
            values |= self._start.config.model_dump(include=_READING) | {"warm_start": config.start}
        values = merge(merge(values, config.afresh if self.is_afresh else config.going_on), config.settings)
        values |= {"epochs": config.epochs} if config.epochs else {}
        if begun:
            values |= {"warm_start": str(begun), "epochs": max(1, values["epochs"] // _FINISHING)}
            values["learning_rate"] = float(values["learning_rate"]) / _FINISHING
            values["max_updates"] = values.get("max_updates") and max(1, values["max_updates"] // _FINISHING)
        return cast(RecordsModel, model_from_values(values, "adapt (its settings)"))


def _lessons(labels: Sequence[Document], drafts: Sequence[Draft]) -> list[Lesson]:
    """Corrections weigh at least as much as all the other notes, whose labels repeat the mistakes that they mend."""
    ratio = len(drafts) / len(labels) if labels else 1
    own = min(max(ratio, 1), _MOST_LABEL_SHARE)
    drafted = [(draft, draft.lesson()) for draft in drafts]
    for draft, lesson in drafted:
        lesson.meta[SHARE] = 1 if rows_of(draft.note) else min(1, own / max(ratio, 1))
    return [
        *((patient_of(document), replace(document, meta=document.meta | {SHARE: own})) for document in labels),
        *((patient_of(draft.note), lesson) for draft, lesson in drafted),
    ]


def _names_a_drug(lessons: Sequence[Lesson]) -> bool:
    return any(entity.label == NAME for _, lesson in lessons for entity in lesson.with_entities().entities)


def _tests(data: TrainingData, drafts: Sequence[Draft], has_teachers: bool) -> Tests:
    """Agreement with a teacher counts only where there is nothing better."""
    tests: Tests = {}
    rows = [row for draft in drafts for row in rows_of(draft.note) or ()]
    if rows:
        score = partial(check.table_answer, sides={row.side for row in rows}, known=set(map(row_key, rows)))
        tests["table"] = [(d.note, partial(score, d.note)) for d in drafts if rows_of(d.note) is not None]
    if data.train:
        tests["labels"] = [(gold, partial(check.label_answer, gold)) for gold in data.train]
    if has_teachers and not tests:
        tests["teacher"] = [(draft.note, partial(check.label_answer, draft.records())) for draft in drafts]
    return tests


def _check(
    tests: Tests, lessons: Sequence[Lesson], start: Model[Any], trainer: _Trainer, config: AdaptConfig
) -> tuple[Mapping[str, Agreement], str | None]:
    """Return the agreements on the patients kept aside, and the name of the last network trained without them."""
    folds = check.deal(([note for note, _ in tests[name]] for name in sorted(tests)), config.seed)
    if len(folds) < check.FEWEST_PATIENTS:
        return {}, None
    answers: dict[str, list[tuple[Document, Answer, Answer]]] = defaultdict(list)
    name = None
    for fold in range(check.FOLDS):
        if not _names_a_drug(rest := [lesson for lesson in lessons if folds.get(lesson[0]) != fold]):
            continue
        model = trainer.train(name := f"fold-{fold}", rest)
        for source, cases in tests.items():
            aside = [case for case in cases if folds[patient_of(case[0])] == fold][:_MOST_CHECKED]
            texts = [Document(note.id, note.text) for note, _ in aside]
            for (note, score), *both in zip(aside, start.predict(texts), model.predict(texts), strict=True):
                before, after = (score(build_records(document)) for document in both)
                answers[source].append((note, before, after))
        # A new network costs too much to be trained five times.
        enough = 2 * check.FEWEST_PATIENTS if trainer.is_afresh else config.checked_notes
        if max(map(len, answers.values())) >= enough:
            break
    compared = {source: check.compare(found) for source, found in answers.items()}
    return {source: found for source, found in compared.items() if found}, name
