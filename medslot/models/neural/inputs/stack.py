"""The inputs that a config asks for, side by side, under an optional BiLSTM."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

import torch
from pydantic import Field
from torch import Tensor, nn

from medslot.errors import ConfigError, needs_extra
from medslot.models.base import Run
from medslot.models.data import TrainingData
from medslot.models.neural.bilstm import BiLstm
from medslot.models.neural.inputs.base import Input
from medslot.models.neural.inputs.contextual import ContextualInput
from medslot.models.neural.inputs.hashed import HashedInput
from medslot.models.neural.inputs.known_values import KnownValuesInput
from medslot.models.neural.inputs.radicals import RadicalInput, read_radicals
from medslot.models.neural.inputs.settings import ContextualSettings, VectorSettings
from medslot.models.pretraining.characters import CharacterConfig, CharacterModel, train_characters
from medslot.models.pretraining.texts import read_texts, texts_of
from medslot.models.training_config import NeuralConfig
from medslot.preprocessing.corpora.fetch import cached
from medslot.preprocessing.segments import Segment, Segmenter
from medslot.preprocessing.tokens import tokenizer

logger = logging.getLogger(__name__)

_SAMPLE = 200
_MAX_UNKNOWN = 0.2


class StackConfig(NeuralConfig):
    """Settings of a model that reads tokens through a stack of inputs."""

    encoder: str | None = None
    """A Hugging Face name or a local folder."""
    frozen_layers: int | float | None = Field(default=None, ge=0)
    """How many of the encoder's lowest layers stay as they are or, below 1, what share of them."""
    hashed_width: int = Field(default=0, ge=0)
    """Above 0, embeddings of hashed words, affixes and shapes are an input."""
    known_values_width: int = Field(default=0, ge=0)
    """Above 0, how often each word and phrase is a value in the labels and the unpaired slots is an input."""
    vectors: dict[Annotated[str, Field(pattern=r"^[\w-]+$")], VectorSettings | None] = Field(default_factory=dict)
    """Sets of word vectors, each under a name of your choice."""
    contextual: ContextualSettings | None = None
    radical_width: int = Field(default=0, ge=0)
    """Above 0, embeddings of Han characters' radicals are an input."""
    unihan: Path | None = None
    """Unihan's radical file, or its folder. By default, what `medslot fetch unihan` stored."""
    word_dropout: float = Field(default=0.0, ge=0, lt=1)
    lstm_layers: int = Field(default=0, ge=0)
    lstm_width: int = Field(default=128, ge=1)
    """Of each direction."""
    dropout: float = Field(default=0.1, ge=0, lt=1)


class TrainingMaterial(NamedTuple):
    """What inputs may learn from before training begins."""

    segments: Sequence[Segment]
    data: TrainingData


class InputStack(nn.Module):
    """Turns segments into one vector per token."""

    def __init__(self, config: StackConfig, inputs: Sequence[Input]) -> None:
        super().__init__()
        if not inputs:
            raise ConfigError("The model has no input. Set encoder=, hashed_width=, vectors= or contextual=.")
        self.inputs: Any = nn.ModuleList(inputs)
        self.dropout = nn.Dropout(config.dropout)
        width = sum(part.width for part in inputs)
        self.lstm = BiLstm(width, config.lstm_width, config.lstm_layers, config.dropout)
        self.width = 2 * config.lstm_width if config.lstm_layers else width

    @classmethod
    def create(cls, config: StackConfig, segments: Sequence[Segment], data: TrainingData) -> Self:
        """Build the stack for training."""
        return cls(config, _inputs(config, TrainingMaterial(segments, data)))

    @classmethod
    def restore(cls, config: StackConfig, folder: Path) -> Self:
        """Build the stack in the shape that was saved."""
        return cls(config, _inputs(config, folder))

    def save(self, folder: Path) -> None:
        for part in self.inputs:
            part.save(folder)

    def length(self, segment: Segment) -> int:
        return max(part.length(segment) for part in self.inputs)

    def prepare(self, segment: Segment) -> "Prepared":
        return len(segment.tokens), [part.prepare(segment) for part in self.inputs]

    def forward(self, batch: Sequence["Prepared"]) -> tuple[Tensor, Tensor]:
        """Return vectors (batch, tokens, width) and mask (batch, tokens), False on padding."""
        parts = [part([prepared[index] for _, prepared in batch]) for index, part in enumerate(self.inputs)]
        vectors = self.dropout(torch.cat(parts, dim=2))
        lengths = torch.tensor([length for length, _ in batch], device=vectors.device)
        mask = torch.arange(vectors.size(1), device=vectors.device) < lengths[:, None]
        return self.lstm(vectors, lengths), mask


Prepared = tuple[int, list[Any]]
"""A segment's length in tokens, and what each input made of it."""


def _inputs(config: StackConfig, source: TrainingMaterial | Path) -> list[Input]:
    """Make the inputs from training data or from a model folder, in the order that their weights are saved in."""
    # Radicals are read first, so that a missing file is reported before anything slow has begun.
    radicals = [_radicals(config, source)] if config.radical_width else []
    inputs = [_transformer(config, config.encoder, source)] if config.encoder else []
    if config.hashed_width:
        inputs.append(HashedInput(config.hashed_width, config.word_dropout))
    inputs += [_vectors(config, name, settings, source) for name, settings in config.vectors.items() if settings]
    if config.contextual:
        inputs.append(_contextual(config, config.contextual, source))
    if config.known_values_width:
        inputs.append(_known_values(config, source))
    return inputs + radicals


def _transformer(config: StackConfig, name: str, source: TrainingMaterial | Path) -> Input:
    # Importing transformers or gensim takes seconds, which a model that does not use them should not pay.
    from medslot.models.neural.inputs.transformer import FOLDER, TransformerInput
    from medslot.models.neural.pretrained import load_architecture, load_pretrained

    model, subwords = load_architecture(source / FOLDER) if isinstance(source, Path) else load_pretrained(name)
    if isinstance(source, TrainingMaterial):
        _warn_if_unreadable(name, subwords, source.segments[:_SAMPLE])
    frozen = config.frozen_layers
    if frozen and frozen < 1:
        frozen = round(frozen * model.config.num_hidden_layers)
    return TransformerInput(model, subwords, None if frozen is None else int(frozen))


def _warn_if_unreadable(name: str, subwords: Any, segments: Sequence[Segment]) -> None:
    ids = [number for s in segments for number in subwords(s.text, add_special_tokens=False, verbose=False).input_ids]
    if ids.count(subwords.unk_token_id) > _MAX_UNKNOWN * len(ids):
        logger.warning("The encoder %s does not know much of this text. Set encoder= to one for its language.", name)


def _vectors(config: StackConfig, name: str, settings: VectorSettings, source: TrainingMaterial | Path) -> Input:
    with needs_extra("train", "Word vectors"):
        from medslot.models.neural.inputs.vectors import VectorInput, read_vectors, train_vectors

    if isinstance(source, Path):
        return VectorInput.restore(name, settings, source, config.word_dropout)
    if settings.path:
        vectors = read_vectors(settings.path, settings.max_words)
    else:
        texts = read_texts(settings.text).train if settings.text else texts_of(source.data)
        segmenter = _segmenter(config)
        logger.info("Training the %s vectors on %d texts", name, len(texts))
        vectors = train_vectors([part.words for text in texts for part in segmenter.split(text)], settings, config.seed)
    return VectorInput.create(name, settings, vectors, config.word_dropout)


def _contextual(config: StackConfig, settings: ContextualSettings, source: TrainingMaterial | Path) -> Input:
    if isinstance(source, Path):
        return ContextualInput.restore(source)
    if settings.path:
        model = CharacterModel.load(settings.path)
    else:
        logger.info("Training the character language model")
        loop = CharacterConfig(width=settings.width, epochs=settings.epochs, seed=config.seed)
        model, _ = train_characters(texts_of(source.data), [], loop, Run())
    return ContextualInput.create(model, source.segments if settings.pooled else [])


def _radicals(config: StackConfig, source: TrainingMaterial | Path) -> Input:
    if isinstance(source, Path):
        return RadicalInput.restore(source, config.radical_width)
    return RadicalInput(read_radicals(config.unihan or cached("unihan")), config.radical_width)


def _known_values(config: StackConfig, source: TrainingMaterial | Path) -> Input:
    if isinstance(source, Path):
        return KnownValuesInput.restore(source, config.known_values_width)
    return KnownValuesInput.create(source.data, _segmenter(config), config.known_values_width)


def _segmenter(config: StackConfig) -> Segmenter:
    return Segmenter(tokenizer(config.tokenizer, config.language), config.max_tokens)
