"""The `fast` model: hashed word, shape and n-gram vectors, a gate, and a small BiLSTM."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from medslot.document import Document
from medslot.errors import ConfigError, needs_extra
from medslot.models.base import Report, Run, SegmentModel
from medslot.models.data import TrainingData
from medslot.models.fast.config import UNSURE, FastConfig
from medslot.models.fast.decoding import fit_calibration
from medslot.models.fast.reader import Reader
from medslot.models.fast.weights import Weights
from medslot.models.folder import load_model
from medslot.preprocessing.alignment import with_spans
from medslot.preprocessing.segments import Labels, Segment, Segmenter, assemble
from medslot.preprocessing.sentences import split_sentences
from medslot.preprocessing.tokens import regex_tokens

_BLOCK = 20_000
_BLOCK_CONTEXT = 1_000
_SIZES = {"width", "hidden", "layers"}
_WAY_OF_READING = {"split_sentences", "max_tokens", "reach"}


class FastModel(SegmentModel[FastConfig]):
    config_type = FastConfig
    weights: Weights

    def fit(self, data: TrainingData, run: Run) -> Report:
        with needs_extra("train", "Training the fast model"):
            from medslot.models.fast.training import Trainer

        source = self._take_over(self.config.warm_start) if self.config.warm_start else None
        segments = self.training_segments(data)
        labels = dict.fromkeys([*source.labels, *self.labels] if source else self.labels)
        self.labels = [label for label in labels if label != UNSURE]
        trainer = Trainer(self.config, self.labels, source.weights if source else None)

        def dev_f1(weights: Weights) -> float:
            self._use(weights)
            return self.dev_f1(data.dev)

        weights, report = trainer.train(segments, data, run, dev_f1 if data.dev else None)
        self._use(self._calibrated(weights, data.dev))
        report.dev_f1 = self.dev_f1(data.dev) if data.dev else None
        return report

    def predict(self, documents: Sequence[Document]) -> list[Document]:
        # The reader makes its own tokens and windows, at a fraction of the segmenter's cost.
        split = (list(self._passages(document.text)) for document in documents)
        return [assemble(document, parts, self.label(parts)) for document, parts in zip(documents, split, strict=True)]

    def label(self, segments: Sequence[Segment]) -> list[Labels]:
        return [Labels(self._reader.read(segment.text)) for segment in segments]

    def save(self, folder: Path) -> None:
        self.weights.save(folder)

    def load(self, folder: Path) -> None:
        self._use(Weights.load(folder))

    def _use(self, weights: Weights, min_score: float | None = None) -> None:
        config = self.config if min_score is None else self.config.model_copy(update={"min_score": min_score})
        self.weights, self._reader = weights, Reader(weights, self.labels, config)

    def _passages(self, text: str) -> Iterator[Segment]:
        """Yield the sentences, or the whole text. A very long one comes in overlapping blocks, to bound the memory."""
        for start, end in split_sentences(text) if self.config.split_sentences else [(0, len(text))]:
            for first in range(start, end, _BLOCK):
                offset = max(start, first - _BLOCK_CONTEXT)
                block = text[offset : min(end, first + _BLOCK + _BLOCK_CONTEXT)]
                yield Segment(block, [], offset, range(first - offset, first - offset + _BLOCK))

    def _take_over(self, name: str) -> "FastModel":
        """Load the model to go on from, and take its sizes and, unless they are set here, its way of reading."""
        source = load_model(name)
        if not isinstance(source, FastModel):
            raise ConfigError(
                f"warm_start: '{name}' is a {source.config.model} model. "
                "Give the folder of a fast model, or train the records config, which can start from 'default'."
            )
        taken = source.config.model_dump(include=_SIZES | (_WAY_OF_READING - self.config.model_fields_set))
        self.config = self.config.model_copy(update=taken)
        self.segmenter = Segmenter(regex_tokens, self.config.max_tokens, self.config.split_sentences)
        return source

    def _calibrated(self, weights: Weights, dev: Sequence[Document]) -> Weights:
        """Return the weights with scores that say how often such a span was exactly right on the dev set."""
        self._use(weights, min_score=0.0)
        probabilities, is_right = [], []
        for document, predicted in zip(dev, self.predict(dev), strict=True):
            gold = {(entity.label, entity.start, entity.end) for entity in with_spans(document)[0].entities}
            probabilities += [entity.score or 0.0 for entity in predicted.entities]
            is_right += [(entity.label, entity.start, entity.end) in gold for entity in predicted.entities]
        return replace(weights, calibration=fit_calibration(probabilities, is_right))
