"""Settings of `adapt`."""

from typing import Any

from pydantic import Field

from medslot.models.base import ModelConfig


class AdaptConfig(ModelConfig):
    start: str = "default"
    """`default`, `rules` or a folder. Training goes on from a `records` model; any other only labels the notes."""
    first_teachers: list[str] = Field(default_factory=list)
    """Models or configs that label the notes in place of `start`. Each adds what those before it missed."""
    max_sentences: int = Field(default=5000, ge=1)
    """The most unlabelled notes to learn from."""
    check: bool = True
    """Whether to compare on patients who are kept aside, and keep `start` unless the new model is better."""
    checked_notes: int = Field(default=50, ge=1)
    """With few notes, one fifth of the patients after another is kept aside, until this many notes are checked."""
    rehearsal: float = Field(default=8, ge=0)
    """Against forgetting: how many short made-up notes a trained network reads for each of the site's."""
    epochs: int | None = Field(default=None, ge=1)
    going_on: dict[str, Any] = Field(default_factory=dict)
    """Changes to the `records` config, to go on from trained weights."""
    afresh: dict[str, Any] = Field(default_factory=dict)
    """Changes to it, to train a new network."""
    settings: dict[str, Any] = Field(default_factory=dict)
    """Changes to it in either case."""
