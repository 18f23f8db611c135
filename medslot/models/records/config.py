"""Settings of the `records` model."""

from typing import Literal

from pydantic import Field

from medslot.models.base import ModelConfig
from medslot.models.fast.config import FeatureSettings
from medslot.models.training_config import LoopConfig


class RecordsConfig(ModelConfig, LoopConfig, FeatureSettings):
    tokenizer: Literal["regex"] = "regex"
    split_sentences: Literal[False] = False
    max_tokens: int = Field(default=384, ge=32)
    """The longest window that the network reads at once."""
    batch_size: Literal[1] = 1
    """An update reads `batch_tokens`, however many notes those are."""
    batch_tokens: int = Field(default=3000, ge=16)
    max_updates: int | None = Field(default=None, ge=1)
    """If all the epochs would take more, each reads only a random part of the notes."""
    hidden: int = Field(default=128, ge=4, multiple_of=8)
    """Of each direction of the BiLSTM."""
    layers: int = Field(default=2, ge=1)
    dropout: float = Field(default=0.25, ge=0, lt=1)
    replace_mentions: float = Field(default=0.3, ge=0, le=1)
    """The share of drug names that are replaced by others, anew each epoch."""
    restyle: float = Field(default=0.3, ge=0, le=1)
    """The share of notes that are given another letter case or line width, anew each epoch."""
    encoder: str | None = None
    """A Hugging Face encoder that reads each window too. It makes a slow teacher, which needs torch to run."""
    frozen_layers: int = Field(default=0, ge=0)
    """How many of the encoder's lowest layers keep their weights."""
    warm_start: str | None = None
    """`default`, or the folder of a `records` model, to go on training from. Its sizes are taken over."""
    gate_threshold: float = Field(default=0.1, ge=0, lt=1)
    """The network reads only around tokens that the gate gives at least this probability. With 0 it reads all."""
    reach: int = Field(default=28, ge=1)
    """How many tokens it reads on each side of such a token. Headings are always read."""
    min_score: float = Field(default=0.3, ge=0, le=1)
    """Spans with a lower score are left out."""
    min_dose_score: float = Field(default=0.6, ge=0, le=1)
    """A mention whose choice of doses is less sure than this gets no amount."""
