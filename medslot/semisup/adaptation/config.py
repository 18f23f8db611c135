"""Settings of `adapt`."""

from pydantic import Field

from medslot.models.base import ModelConfig


class AdaptConfig(ModelConfig):
    start: str = "default"
    """`default`, `rules` or a folder: the model whose answers are corrected."""
    first_teachers: list[str] = Field(default_factory=list)
    """Models or configs whose answers are learnt. Each adds what those before it missed."""
    max_sentences: int = Field(default=5000, ge=1)
    """The most unlabelled notes to learn from."""
    check: bool = True
    """Whether to compare on patients who are kept aside, and keep `start` unless the new model is better."""
    checked_notes: int = Field(default=500, ge=1)
    """One fifth of the patients after another is kept aside, until this many notes are checked."""
    epochs: int = Field(default=25, ge=1)
    """The most steps of L-BFGS, each of which reads all the examples."""
