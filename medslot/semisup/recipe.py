"""`semisup`: self-training around any learner, with values swapped in from unpaired slots."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, model_validator

from medslot.config import merge, read_config
from medslot.document import Document
from medslot.errors import FormatError
from medslot.models.base import Model, ModelConfig, Report, Run
from medslot.models.data import TrainingData, only_labels
from medslot.models.folder import MANIFEST, load_model, read_manifest, save_model
from medslot.models.registry import create_model, model_from_values
from medslot.models.training_config import NeuralConfig
from medslot.preprocessing.alignment import with_spans
from medslot.semisup.pseudo_labels import agreement, complete_pair, confidence, overlay, sentences_of, vote
from medslot.semisup.selection import choose_at_random, choose_sentences

logger = logging.getLogger(__name__)

_LEARNER = "learner"
_READING = {"seed", "language", "tokenizer", "split_sentences", "max_tokens"}
_PASSED_ON = _READING | {"epochs", "encoder"}
_SEED_STEP = 1000
_CANDIDATES_PER_SENTENCE = 20
_ONE_IN_DEV = 10


class SemisupConfig(ModelConfig):
    learner: str = "tagger"
    """The config, by name or path, of the model to train."""
    settings: dict[str, Any] = Field(default_factory=dict)
    """Changes to the learner's config."""
    encoder: str | None = None
    epochs: int | None = Field(default=None, ge=1)
    """On the labels alone."""
    student_epochs: int | None = Field(default=None, ge=1)
    """In a round of self-training, which has more sentences. It is never more than `epochs`."""
    rounds: int = Field(default=1, ge=0)
    use_unpaired_slots: bool = True
    co_teachers: list[str] = Field(default_factory=list)
    """More configs to train on the labels, which vote with the teacher. `learner` is it again, with a new seed."""
    min_vote: float = Field(default=0.35, gt=0, le=1)
    """A span is taught if its mean score over the teachers is at least this."""
    confidence: float = Field(default=0.0, ge=0, le=1)
    """A sentence is left out if the mean score of its spans is lower."""
    second_opinion: str | None = None
    """The config of another model, trained on the same labels, for the agreement filter."""
    agreement: float = Field(default=0.5, ge=0, le=1)
    """A sentence is left out if the span F1 between the two models is lower."""
    max_sentences: int = Field(default=4000, ge=1)
    """The most unpaired sentences to learn from; whole documents, without `split_sentences`."""
    selection: Literal["useful", "random"] = "useful"
    hard_labels: list[str] = Field(default_factory=lambda: ["duration", "reason"])
    first_teachers: list[str] = Field(default_factory=lambda: ["rules"], min_length=1)
    """With no labels at all, these models make the first ones. Each adds the spans that those before it missed."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_keys_of_the_learner(cls, values: Mapping[str, Any]) -> Mapping[str, Any]:
        for key in values:
            if key in NeuralConfig.model_fields and key not in cls.model_fields:
                raise ValueError(f"'{key}' is a key of the learner. Write settings.{key}=.")
        return values

    def names_encoder(self) -> bool:
        return bool(self.encoder or read_config(self.learner, self.settings).get("encoder"))


class SemisupModel(Model[SemisupConfig]):
    """Trains the learner on the labels, then new ones on what the last said of the unpaired text."""

    config_type = SemisupConfig
    learner: Model[Any]

    def fit(self, data: TrainingData, run: Run) -> Report:
        config = self.config
        pool = list(sentences_of(data.unpaired_text)) if config.split_sentences else data.unpaired_text
        has_labels = bool(data.labels())
        labelled = replace(data, unpaired_slots=data.unpaired_slots if config.use_unpaired_slots else [], pairs=[])
        if not has_labels:
            labelled = self._first_labels(pool, labelled)
        report = Report()
        teacher = self._round(0, labelled, run, report)
        if config.rounds and (pool or data.pairs):
            sentences = self._choose(pool, labelled.train) if has_labels else labelled.train
            co_teachers = config.co_teachers if has_labels and sentences and _has_spans(labelled.train) else []
            votes = [
                self._train_helper(name, number, labelled, run, report).predict(sentences)
                for number, name in enumerate(co_teachers, start=1)
            ]
            check = config.second_opinion and self._train_helper(config.second_opinion, 0, labelled, run, report)
            second = check.predict(sentences) if check else None
            for number in range(1, config.rounds + 1):
                predicted = teacher.predict(sentences) if has_labels else _extended(sentences, teacher)
                taught = self._pseudo_labels(predicted, votes, second) + self._loose_pairs(teacher, data.pairs)
                logger.info("Round %d: learning from %d model-labelled sentences", number, len(taught))
                train = labelled.train + taught if has_labels else taught
                teacher = self._round(number, replace(labelled, train=train), run, report)
        self.labels = self.learner.labels
        return report

    def predict(self, documents: Sequence[Document]) -> list[Document]:
        return self.learner.predict(documents)

    def dev_f1(self, documents: Sequence[Document]) -> float:
        return self.learner.dev_f1(documents)

    def save(self, folder: Path) -> None:
        save_model(self.learner, folder / _LEARNER)

    def load(self, folder: Path) -> None:
        self.learner = load_model(folder / _LEARNER)

    def _round(self, number: int, data: TrainingData, run: Run, report: Report) -> Model[Any]:
        learner = self._new_learner(is_student=number > 0)
        self.learner, result = _fit_once(learner, f"round-{number}", data, run, report)
        report.history += [{"round": number, **row} for row in result["history"]]
        report.details.setdefault("round_dev_f1", []).append(result["dev_f1"])
        report.dev_f1 = result["dev_f1"]
        return self.learner

    def _train_helper(self, name: str, number: int, data: TrainingData, run: Run, report: Report) -> Model[Any]:
        """Train a co-teacher or, as number 0, the second opinion."""
        logger.info("Training %s to check the teacher", name)
        seed = {"seed": (self.config.seed + (number + 1) * _SEED_STEP) % 2**31}
        if name == _LEARNER:
            helper = self._new_learner(is_student=False, changes=seed)
        else:
            helper = create_model(name, self.learner.config.model_dump(include=_READING, exclude_defaults=True) | seed)
        return _fit_once(helper, f"helper-{number}", data, Run(run.checkpoints), report)[0]

    def _new_learner(self, is_student: bool, changes: Mapping[str, Any] | None = None) -> Model[Any]:
        config = self.config
        passed_on = config.model_dump(include=_PASSED_ON, exclude_unset=True, exclude_none=True)
        values = {**merge(read_config(config.learner, passed_on), config.settings), **(changes or {})}
        if is_student and config.student_epochs:
            values["epochs"] = min(config.student_epochs, values.get("epochs", config.student_epochs))
        return model_from_values(values, f"{config.learner} (the learner)")

    def _first_labels(self, pool: list[Document], data: TrainingData) -> TrainingData:
        """Label a sample of the pool with the first teachers. At most half of what is kept names no drug."""
        config = self.config
        candidates = choose_at_random(pool, config.max_sentences * _CANDIDATES_PER_SENTENCE, config.seed)
        predicted = [Document(document.id, document.text) for document in candidates]
        for teacher in config.first_teachers:
            predicted = _extended(predicted, load_model(teacher))
        predicted = [only_labels(document, config.labels) for document in predicted] if config.labels else predicted
        found = choose_at_random([d for d in predicted if d.entities], (config.max_sentences + 1) // 2, config.seed)
        teachers = " and ".join(config.first_teachers)
        if not found:
            raise FormatError(
                f"There is nothing to learn from: train.jsonl has no labels, and {teachers} found none "
                f"in {len(pool)} unpaired texts. Add labels, or notes that name drugs (unpaired_text.jsonl)."
            )
        silver = found + choose_at_random([d for d in predicted if not d.entities], len(found), config.seed)
        logger.info("No labels: starting from %d texts labelled by %s", len(silver), teachers)
        if data.dev:
            return replace(data, train=silver)
        train = [document for index, document in enumerate(silver, start=1) if index % _ONE_IN_DEV]
        return replace(data, train=train, dev=silver[_ONE_IN_DEV - 1 :: _ONE_IN_DEV])

    def _choose(self, pool: list[Document], labelled: list[Document]) -> list[Document]:
        config = self.config
        if len(pool) <= config.max_sentences:
            return pool
        logger.info("Choosing %d of %d unpaired sentences (max_sentences)", config.max_sentences, len(pool))
        if config.selection == "random":
            return choose_at_random(pool, config.max_sentences, config.seed)
        aligned = [with_spans(document)[0] for document in labelled]
        return choose_sentences(pool, aligned, config.max_sentences, config.hard_labels)

    def _pseudo_labels(
        self, predicted: list[Document], votes: list[list[Document]], second: list[Document] | None
    ) -> list[Document]:
        config = self.config
        if votes:
            predicted = [vote(opinions, config.min_vote) for opinions in zip(predicted, *votes, strict=True)]
        if second is not None:
            pairs = zip(predicted, second, strict=True)
            predicted = [own for own, other in pairs if agreement(own, other) >= config.agreement]
        return [document for document in predicted if confidence(document) >= config.confidence]

    def _loose_pairs(self, teacher: Model[Any], pairs: list[Document]) -> list[Document]:
        chosen = choose_at_random(pairs, self.config.max_sentences, self.config.seed)
        return [complete_pair(pair, own) for pair, own in zip(chosen, teacher.predict(chosen), strict=True)]


def _fit_once(
    model: Model[Any], name: str, data: TrainingData, run: Run, report: Report
) -> tuple[Model[Any], dict[str, Any]]:
    """Train a model, or load it if an interrupted run had finished it. Return it with its dev F1 and history."""
    state = run.checkpoints / name if run.checkpoints else None
    if state and (state / _LEARNER / MANIFEST).exists():
        result = read_manifest(state / _LEARNER)["training"]
        report.resumed_seconds += sum(row["seconds"] for row in result["history"])
        report.resumed_cpu_seconds += sum(row["cpu_seconds"] for row in result["history"])
        return load_model(state / _LEARNER), result
    fitted = model.fit(data, Run(state, run.on_epoch))
    result = {"dev_f1": fitted.dev_f1, "history": fitted.history}
    report.count_resumed(fitted)
    if state:
        save_model(model, state / _LEARNER, result)
    return model, result


def _has_spans(documents: list[Document]) -> bool:
    return any(with_spans(document)[0].entities for document in documents)


def _extended(documents: list[Document], model: Model[Any]) -> list[Document]:
    """Keep each document's spans, and add those of the model that do not touch them."""
    return [overlay(known.entities, own) for known, own in zip(documents, model.predict(documents), strict=True)]
