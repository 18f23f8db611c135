"""A Hugging Face token classifier, run as it is: `hf:NAME`. Nothing is trained."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from pydantic import Field
from safetensors.torch import load_model

from medslot.document import MEDICATION_LABELS
from medslot.errors import ConfigError, suggest
from medslot.models.base import ModelConfig, Report, Run, SegmentModel
from medslot.models.data import TrainingData
from medslot.models.neural.checkpoint import WEIGHTS, save_weights
from medslot.models.neural.loop import length_batches
from medslot.models.neural.pretrained import load_architecture, load_pretrained, save_architecture
from medslot.models.processes import process_group
from medslot.preprocessing.bio import OUTSIDE, from_tags
from medslot.preprocessing.segments import Labels, Segment

logger = logging.getLogger(__name__)

_CLASS = "AutoModelForTokenClassification"
_FOLDER = "classifier"
_MARKS = {"B-": "B", "S-": "B", "U-": "B", "I-": "I", "E-": "I", "L-": "I"}


class TokenClassifierConfig(ModelConfig):
    classifier: str
    """A Hugging Face name or a folder."""
    label_map: dict[str, str] = Field(default_factory=dict)
    """Our label for each of the classifier's. One that is ours but for its case needs no entry."""
    predict_batch_size: int = Field(default=32, ge=1)


class TokenClassifier(SegmentModel[TokenClassifierConfig]):
    config_type = TokenClassifierConfig

    def fit(self, data: TrainingData, run: Run) -> Report:
        # Such models learn from words given one by one, each of which a byte-level tokenizer must open with a space.
        network, self._tokenizer = load_pretrained(self.config.classifier, _CLASS, add_prefix_space=True)
        self._network = network.to(process_group().device).eval()
        self.labels = self._shared_labels(data.labels() or list(MEDICATION_LABELS))
        return Report(self.dev_f1(data.dev) if data.dev else None)

    @torch.no_grad()
    def label(self, segments: Sequence[Segment]) -> list[Labels]:
        found: dict[int, Labels] = {}
        for batch in length_batches([len(segment.tokens) for segment in segments], self.config.predict_batch_size):
            found.update(zip(batch, self._label_batch([segments[index] for index in batch]), strict=True))
        return [found[index] for index in range(len(segments))]

    def save(self, folder: Path) -> None:
        save_architecture(self._network, self._tokenizer, folder / _FOLDER)
        save_weights(self._network, folder / WEIGHTS)

    def load(self, folder: Path) -> None:
        self._network, self._tokenizer = load_architecture(folder / _FOLDER, _CLASS)
        load_model(self._network, folder / WEIGHTS)
        self._network.to(process_group().device).eval()

    def _shared_labels(self, ours: list[str]) -> list[str]:
        """Return those of our labels that the classifier has, having checked the map against both."""
        name, config = self.config.classifier, self._network.config
        if not any("TokenClassification" in kind for kind in config.architectures or [_CLASS]):
            raise ConfigError(f"'{name}' is not a token classifier. To train an encoder, give: tagger encoder={name}")
        theirs = {_split(tag)[1] for tag in config.id2label.values()} - {OUTSIDE}
        for label, ours_for_it in self.config.label_map.items():
            if ours_for_it not in (*ours, *MEDICATION_LABELS):
                raise ConfigError(f"label_map: the data has no label '{ours_for_it}'. {suggest(ours_for_it, ours)}")
            if label not in theirs:
                logger.warning("label_map: %s has no label '%s'. %s", name, label, suggest(label, theirs))
        mapped = {label: self._our_label(label, ours) for label in sorted(theirs)}
        if not any(mapped.values()):
            raise ConfigError(
                f"'{name}' has the labels {', '.join(mapped)}, and none is the data's. "
                f"Map them, as in label_map.{next(iter(mapped), 'DRUG')}={ours[0]}"
            )
        if unused := [label for label, own in mapped.items() if not own]:
            logger.warning("%s: these labels are not in label_map, and are left out: %s", name, ", ".join(unused))
        return [label for label in ours if label in mapped.values()]

    def _our_label(self, label: str, ours: list[str]) -> str | None:
        wanted = self.config.label_map.get(label, label).casefold()
        return next((own for own in ours if own.casefold() == wanted), None)

    def _our_tag(self, tag: str) -> str:
        mark, label = _split(tag)
        return f"{mark}-{own}" if (own := self._our_label(label, self.labels)) else OUTSIDE

    def _label_batch(self, segments: list[Segment]) -> list[Labels]:
        """A word has the tag of its first subword. Subwords beyond the model's length go on in a further row."""
        config = self._network.config
        names = {number: self._our_tag(tag) for number, tag in config.id2label.items()}
        rows = self._tokenizer(
            [segment.words for segment in segments],
            is_split_into_words=True,
            truncation=True,
            max_length=min(self._tokenizer.model_max_length, getattr(config, "max_position_embeddings", 512) - 2),
            return_overflowing_tokens=True,
            padding=True,
            return_tensors="pt",
        )
        inputs: dict[str, Any] = {key: rows[key].to(self._network.device) for key in ("input_ids", "attention_mask")}
        scores, numbers = (part.tolist() for part in self._network(**inputs).logits.softmax(dim=2).max(dim=2))
        first: list[dict[int, tuple[str, float]]] = [{} for _ in segments]
        for row, owner in enumerate(rows["overflow_to_sample_mapping"].tolist()):
            for word, number, score in zip(rows.word_ids(row), numbers[row], scores[row], strict=True):
                first[owner].setdefault(word, (names[number], score))
        found = []
        for segment, words in zip(segments, first, strict=True):
            tags, sure = zip(*(words.get(word, (OUTSIDE, 1.0)) for word in range(len(segment.tokens))), strict=True)
            found.append(Labels(from_tags(segment.text, segment.tokens, tags, sure)))
        return found


def _split(tag: str) -> tuple[str, str]:
    """Read a tag of BIO, BIOES or BILOU, or a bare label, as B or I and its label."""
    return (_MARKS[tag[:2]], tag[2:]) if tag[:2] in _MARKS else ("I", tag)
