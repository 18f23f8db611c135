"""Settings of the `fast` tagger."""

from typing import Literal

from pydantic import Field

from medslot.config import Settings
from medslot.models.training_config import NeuralConfig

UNSURE = "unsure"
"""A training label for text whose true labels are unknown. Nothing is learnt from its tokens' tags."""


class FeatureSettings(Settings):
    """How a token gets its vector."""

    width: int = Field(default=64, ge=4)
    """Of a token's vector."""
    max_features: int = Field(default=100_000, ge=100)
    """The most words, n-grams and shapes of the training text that get a vector. Each takes `width` bytes."""
    word_dropout: float = Field(default=0.1, ge=0, lt=1)
    """How often a word is known by its spelling alone. Rare words are hidden more often."""
    spelling_dropout: float = Field(default=0.05, ge=0, lt=1)
    """How often a word is known by its shape and context alone."""
    word_vectors: str | None = None
    """A Hugging Face encoder, by name or folder, whose embeddings the words' vectors start from."""


class FastConfig(NeuralConfig, FeatureSettings):
    tokenizer: Literal["regex"] = "regex"
    hidden: int = Field(default=96, ge=4)
    """Of each direction of the BiLSTM."""
    layers: int = Field(default=1, ge=1)
    dropout: float = Field(default=0.3, ge=0, lt=1)
    consistency: float = Field(default=0.0, ge=0)
    """Above 0, each example is read twice, and the two dropouts are pushed to agree (R-Drop). For small corpora."""
    warm_start: str | None = None
    """The folder of a `fast` model, to go on training from. Its sizes and labels are taken over."""
    gate_threshold: float = Field(default=0.1, ge=0, lt=1)
    """The tagger reads only around tokens that the gate gives at least this probability. With 0 it reads everything."""
    reach: int = Field(default=32, ge=1)
    """How many tokens it reads on each side of such a token."""
    min_score: float = Field(default=0.0, ge=0, le=1)
    """Spans with a lower score are left out."""
