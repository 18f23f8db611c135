"""The contract that every model keeps: fit, predict, save and load, over Documents."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import Field

from medslot.config import Settings
from medslot.document import Document
from medslot.errors import FormatError
from medslot.evaluation.scores import score_in_order
from medslot.models.data import TrainingData
from medslot.preprocessing.alignment import with_spans
from medslot.preprocessing.segments import Labels, Segment, Segmenter, assemble
from medslot.preprocessing.tokens import TokenizerName, tokenizer

logger = logging.getLogger(__name__)


class ModelConfig(Settings):
    """Settings of every model."""

    model: str
    """The architecture: a key of `registry.ARCHITECTURES`."""
    seed: int = Field(default=1, ge=0, lt=2**31)
    language: str = "en"
    tokenizer: TokenizerName = "spacy"
    split_sentences: bool = True
    max_tokens: int = Field(default=128, ge=8)
    """Longer sentences are read as overlapping windows."""
    labels: list[str] | None = None
    """The labels to learn. By default, all that the training data has."""
    unpaired: Path | None = None
    """A folder whose unpaired files are used in place of the data folder's."""
    train_on_dev: float = Field(default=0.0, ge=0, lt=1, exclude_if=lambda share: not share)
    """The share of the dev documents that are trained on too. The others choose the epoch."""
    reads_exports: bool | None = Field(default=None, exclude_if=lambda value: value is None)
    """Whether `extract` reads HTML and RTF as plain text and, if `language` is en, refuses other languages.

    It is true of `default`, `rules` and what `adapt` makes of them. A model of a research corpus takes text as it is.
    """

    @classmethod
    def defaults(cls) -> dict[str, Any]:
        """Return, as JSON, the settings that a config need not name."""
        return cls.model_construct().model_dump(mode="json", warnings=False)

    def has_built_in_teacher(self) -> bool:
        """Tell whether, given no labels, the model learns from `default` or `rules`."""
        return not {"default", "rules"}.isdisjoint(getattr(self, "first_teachers", ()))

    def names_encoder(self) -> bool:
        """Tell whether the model starts from a pretrained encoder, which `encoder=` would replace."""
        return bool(getattr(self, "encoder", None))


@dataclass(frozen=True, slots=True)
class Run:
    """Where one call of `fit` may keep state to resume from, and who hears of each epoch's figures."""

    checkpoints: Path | None = None
    on_epoch: Callable[[dict[str, float]], None] | None = None

    def stage(self, name: str) -> "Run":
        """Return the run of a stage that comes before the main one. It resumes on its own, and reports no epochs."""
        return Run(self.checkpoints and self.checkpoints / name)


@dataclass(slots=True)
class Report:
    """What training found. `history` has one row of figures per epoch."""

    dev_f1: float | None = None
    history: list[dict[str, float]] = field(default_factory=list)
    resumed_seconds: float = 0.0
    resumed_cpu_seconds: float = 0.0
    details: dict[str, Any] = field(default_factory=dict)

    def count_resumed(self, stage: "Report") -> None:
        """Add the time that another stage had taken before it was interrupted."""
        self.resumed_seconds += stage.resumed_seconds
        self.resumed_cpu_seconds += stage.resumed_cpu_seconds


ConfigT = TypeVar("ConfigT", bound=ModelConfig)


class Model(ABC, Generic[ConfigT]):
    """Finds entities, and perhaps slots and relations. `clinical.records` turns them into medications."""

    config_type: ClassVar[type[ModelConfig]]
    generates: ClassVar[bool] = False
    """Whether the model writes slots, and so is chosen by slot F1 rather than span F1."""

    def __init__(self, config: ConfigT) -> None:
        self.config = config
        self.labels: list[str] = []

    @abstractmethod
    def fit(self, data: TrainingData, run: Run) -> Report:
        """Learn from the data and set `labels`."""

    @abstractmethod
    def predict(self, documents: Sequence[Document]) -> list[Document]:
        """Return a new document for each, in order. Labels on the input play no part."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write the model's own files, with no pickle. `folder.save_model` adds the config and labels."""

    @abstractmethod
    def load(self, folder: Path) -> None:
        """Read what `save` wrote, with no network. `config` and `labels` are already set."""

    def dev_f1(self, documents: Sequence[Document]) -> float:
        """Return the score that checkpoints are chosen by: slot F1 for a generator, else span F1."""
        gold = documents if self.generates else [with_spans(document)[0] for document in documents]
        scores = score_in_order(gold, self.predict(documents))
        return scores.get("slot/micro/f1" if self.generates else "span/micro/f1", 0.0)


class SegmentModel(Model[ConfigT]):
    """A model that reads one sentence, or one window of a long sentence, at a time."""

    def __init__(self, config: ConfigT) -> None:
        super().__init__(config)
        tokenize = tokenizer(config.tokenizer, config.language)
        self.segmenter = Segmenter(tokenize, config.max_tokens, config.split_sentences)

    @abstractmethod
    def label(self, segments: Sequence[Segment]) -> list[Labels]:
        """Predict each segment's labels, in order."""

    def predict(self, documents: Sequence[Document]) -> list[Document]:
        split = [self.segmenter.split(document.text) for document in documents]
        predictions = iter(self.label([segment for segments in split for segment in segments]))
        return [
            assemble(document, segments, list(islice(predictions, len(segments))))
            for document, segments in zip(documents, split, strict=True)
        ]

    def training_segments(self, data: TrainingData) -> list[Segment]:
        """Set `labels` from the training documents, and return their segments."""
        self.labels = data.labels()
        segments = self.labelled_segments(data.train)
        if not any(segment.gold.entities or segment.gold.slots for segment in segments):
            raise FormatError(
                "The data folder's train.jsonl is missing or has no labels. Make one with 'medslot prepare', "
                "or use the semisup config, which can start from unpaired_text.jsonl alone."
            )
        if not self.generates and not any(segment.gold.entities for segment in segments):
            raise FormatError(
                "No slot value of train.jsonl is in its document's text, so a tagger has nothing to learn. "
                "Write the values as the text has them."
            )
        return segments

    def labelled_segments(self, documents: Iterable[Document]) -> list[Segment]:
        """Split training documents, aligning those that have only slots."""
        segments = [segment for document in documents for segment in self.segmenter.split_labelled(document)]
        if unplaced := sum(segment.gold.unplaced for segment in segments):
            logger.info("%d slot values are not in their text, so no span was made for them", unplaced)
        return segments
