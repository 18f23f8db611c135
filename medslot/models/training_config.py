"""Settings of the training loop. They need no torch, so an exported model can read its config without it."""

from typing import Literal

from pydantic import Field

from medslot.config import Settings
from medslot.models.base import ModelConfig


class LoopConfig(Settings):
    """How a network is optimised and which of its checkpoints is kept."""

    seed: int = Field(default=1, ge=0, lt=2**31)
    epochs: int = Field(default=10, ge=1)
    batch_size: int = Field(default=16, ge=1)
    optimizer: Literal["adamw", "nag", "sgd"] = "adamw"
    learning_rate: float = Field(default=1e-3, gt=0)
    encoder_learning_rate: float | None = Field(default=None, gt=0)
    """The rate of pretrained weights, if it differs."""
    betas: tuple[float, float] = (0.9, 0.999)
    momentum: float = Field(default=0.99, gt=0, lt=1)
    """Of `nag`."""
    weight_decay: float = Field(default=0.0, ge=0)
    clip_norm: float = Field(default=1.0, ge=0)
    """0 turns clipping off."""
    schedule: Literal["constant", "linear", "inverse_sqrt"] = "constant"
    warmup: float = Field(default=0.0, ge=0)
    """A number of updates or, below 1, a share of them all."""
    average_decay: float = Field(default=0.0, ge=0, lt=1)
    """Above 0, a moving average of the weights is what gets scored and kept."""
    select: Literal["f1", "loss", "last"] = "f1"
    """Keep the checkpoint with the best dev F1, the lowest dev loss, or the last."""
    validate_every: int = Field(default=1, ge=1)
    patience: int | None = Field(default=None, ge=1)
    """Stop after this many validations with no gain."""
    precision: Literal["auto", "fp32", "bf16"] = "auto"
    """`auto` trains in bf16 where the hardware has it."""


class NeuralConfig(ModelConfig, LoopConfig):
    """Settings of every model that the loop trains."""

    swap_values: float = Field(default=0.0, ge=0, le=1)
    """The share of training sentences whose values are swapped for others of the same label, anew each epoch."""
    swap_by_frequency: bool = False
    """Whether common values are swapped in more often than rare ones."""
    empty_share: float = Field(default=1.0, gt=0, le=1)
    """The share of the sentences with no label that an epoch trains on, drawn anew each time."""
    predict_batch_size: int = Field(default=64, ge=1)
