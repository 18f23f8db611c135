"""The files of a `fast` model: a table of int8 feature vectors, and two ONNX graphs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load, save

from medslot.models.fast.table import FeatureTable

_TABLE, _GATE, _TAGGER = "features.safetensors", "gate.onnx", "tagger.onnx"


@dataclass(frozen=True, slots=True)
class Weights:
    features: FeatureTable
    gate: bytes
    tagger: bytes
    calibration: tuple[float, float] = (1.0, 0.0)
    """The slope and intercept that turn the log-odds of a span's least sure token into those of its being right."""

    def save(self, folder: Path) -> None:
        (folder / _TABLE).write_bytes(save({**self.features.arrays(), "calibration": np.array(self.calibration)}))
        (folder / _GATE).write_bytes(self.gate)
        (folder / _TAGGER).write_bytes(self.tagger)

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = load((folder / _TABLE).read_bytes())
        slope, intercept = arrays.pop("calibration").tolist()
        gate, tagger = ((folder / name).read_bytes() for name in (_GATE, _TAGGER))
        return cls(FeatureTable(**arrays), gate, tagger, (slope, intercept))
