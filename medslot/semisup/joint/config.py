"""Settings of joint training."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from medslot.models.base import ModelConfig
from medslot.models.seq2seq.config import Seq2SeqConfig
from medslot.models.seq2seq.model import FROM_SCRATCH
from medslot.models.training_config import NeuralConfig

TERMS = {"alpha": "nlg_paired", "beta": "nlu_paired", "gamma": "nlg_unpaired", "delta": "nlu_unpaired"}
"""Each weight, and the name in the history of the loss that it weighs."""


def _check_weight(weight: Any) -> Any:
    points = weight if isinstance(weight, list) and weight else [weight]
    try:
        # YAML reads 1e-3 as a string.
        is_valid = all(0 <= float(point) <= 1 for point in points)
    except (TypeError, ValueError):
        is_valid = False
    if not is_valid:
        raise ValueError(f"a loss weight is a number from 0 to 1, or a schedule of them such as [0, 1], not {weight}.")
    return weight


Weight = Annotated[float | list[float], BeforeValidator(_check_weight)]
"""A constant, or a schedule: evenly spaced points from the start of training to its end, joined by straight lines."""


class JointConfig(Seq2SeqConfig):
    """The generator settings describe the NLG and, unless there is an `nlu` section, the NLU too."""

    alpha: Weight = 1.0
    """Slots to text, on pairs."""
    beta: Weight = 0.1
    """Text to slots, on pairs."""
    gamma: Weight = 1.0
    """Unpaired text to slots and back to text."""
    delta: Weight = 0.1
    """Unpaired slots to text and back to slots."""
    cycles_after: float = Field(default=0.0, ge=0)
    """For this many epochs or, below 1, this share of them, gamma and delta are 0: an untrained model writes noise.

    The last epoch never waits, so that a short run is still a joint one.
    """
    cycle: Literal["gumbel", "back-translation"] = "gumbel"
    """With `gumbel` a cycle's gradient reaches both models, with `back-translation` only the second."""
    temperature: float = Field(default=1.0, gt=0)
    """Of the Gumbel-softmax."""
    self_training: float = Field(default=0.0, ge=0)
    """Above 0, gamma's `gumbel` cycle takes the NLU's likeliest reading, and the NLU learns it with this weight."""
    neighbour_epochs: int = Field(default=0, ge=0)
    """Unless gamma is 0, the NLU's word vectors first learn for this long what stands around them in unpaired text."""
    unpaired_batch_size: int = Field(default=32, ge=1)
    delexicalize: bool = False
    """The NLG writes a marker where a value belongs, and the value is then put in as it was given."""
    nlu: dict[str, Any] | None = None
    """The network of another generator to use as the NLU, such as `model: pointer` and its sizes."""

    def weights(self, progress: float) -> dict[str, float]:
        """Return the four weights at this share of training. They change only between epochs."""
        epoch = min(int(progress * self.epochs + 1e-9), self.epochs - 1)
        weights = {}
        for name in TERMS:
            points = np.atleast_1d(getattr(self, name))
            weights[name] = float(np.interp((epoch + 0.5) / self.epochs, np.linspace(0, 1, len(points)), points))
        waiting = self.cycles_after if self.cycles_after >= 1 else int(self.cycles_after * self.epochs)
        return weights | {"gamma": 0.0, "delta": 0.0} if epoch < min(waiting, self.epochs - 1) else weights

    def uses(self, weight: str) -> bool:
        """Tell whether a weight is ever above 0."""
        return bool(np.any(getattr(self, weight)))

    @model_validator(mode="after")
    def _check_joint(self) -> Self:
        if not any(map(self.uses, TERMS)):
            raise ValueError("alpha, beta, gamma and delta are all 0, so nothing would be learnt. Raise one.")
        if self.architecture not in FROM_SCRATCH or self.warm_start:
            raise ValueError(f"the NLG is trained from scratch: its architecture is one of {', '.join(FROM_SCRATCH)}.")
        if self.cycle == "gumbel" and (self.nlu or self.delexicalize):
            raise ValueError(
                "cycle=gumbel needs two models that pass each other the same tokens. "
                "Set nlu=null and delexicalize=false with it, or start from the joint-i2b2 config."
            )
        if self.neighbour_epochs and self.nlu and self.uses("gamma"):
            raise ValueError(
                "the word vectors of an nlu section cannot learn their neighbours. Set neighbour_epochs=0."
            )
        shared = {*ModelConfig.model_fields, *NeuralConfig.model_fields} - {"model"}
        if misplaced := sorted(shared.intersection(self.nlu or ())):
            raise ValueError(f"nlu.{misplaced[0]} is shared by both models. Write it as {misplaced[0]}=.")
        return self
