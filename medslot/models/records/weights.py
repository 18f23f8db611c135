"""The files of a `records` model, and the network that they make without torch."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save

from medslot.models.fast.runtime import open_graph
from medslot.models.fast.table import FeatureTable, cached_vectors
from medslot.models.records.words import word_kind

GRAPHS = ("gate", "encoder", "heads")
HEAD_INPUTS = ("states", "layout", "names", "attributes")
Calibration = dict[str, tuple[float, float]]
"""Platt scaling's slope and intercept, for `spans` and for `judgements`."""

_FEATURES, _LAYERS = "features.safetensors", "layers.safetensors"


@dataclass(frozen=True, slots=True)
class Weights:
    features: FeatureTable
    layers: dict[str, np.ndarray]
    """The rest of the network, in half precision, to go on training from."""
    graphs: dict[str, bytes]
    calibration: Calibration = field(default_factory=dict)

    def save(self, folder: Path) -> None:
        calibration = {f"calibration.{name}": np.array(values) for name, values in self.calibration.items()}
        (folder / _FEATURES).write_bytes(save(self.features.arrays() | calibration))
        (folder / _LAYERS).write_bytes(save(self.layers))
        for name, graph in self.graphs.items():
            (folder / f"{name}.onnx").write_bytes(graph)

    @classmethod
    def load(cls, folder: Path, graphs: tuple[str, ...] = GRAPHS) -> Self:
        arrays = load_file(folder / _FEATURES)
        names = [name for name in arrays if name.startswith("calibration.")]
        calibration = {name.partition(".")[2]: tuple(arrays.pop(name).tolist()) for name in names}
        contents = {name: (folder / f"{name}.onnx").read_bytes() for name in graphs}
        return cls(FeatureTable(**arrays), load_file(folder / _LAYERS), contents, calibration)


class ExportedNetwork:
    """Offers what `reader.Network` asks for. Each note goes through alone, so no batch changes a result."""

    def __init__(self, weights: Weights) -> None:
        # Only the gate's input grows with the note.
        self._gate = open_graph(weights.graphs["gate"], keeps_memory=False)
        self._encoder, self._heads = open_graph(weights.graphs["encoder"]), open_graph(weights.graphs["heads"])
        features, kinds = weights.features, weights.layers["kinds.weight"].astype(np.float32)
        self._vectors = cached_vectors(lambda pieces: features.embed(pieces) + kinds[list(map(word_kind, pieces))])

    def gate(self, pieces: list[str]) -> np.ndarray:
        return self._gate.run(["hits"], {"vectors": self._vectors(pieces)})[0]

    def encode(self, pieces: list[str], layout: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        tags, states = self._encoder.run(["tags", "states"], {"vectors": self._vectors(pieces), "layout": layout})
        return tags, states

    def heads(self, *inputs: np.ndarray) -> list[np.ndarray]:
        return self._heads.run(None, dict(zip(HEAD_INPUTS, inputs, strict=True)))
