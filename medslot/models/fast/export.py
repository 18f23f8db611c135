"""A trained network to ONNX graphs and an int8 table, and back."""

from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from medslot.models.fast.network import FastNetwork, Window
from medslot.models.fast.table import FeatureTable, quantised
from medslot.models.fast.weights import Weights

_OPSET, _IR_VERSION = 17, 8
_RUNTIME = "com.microsoft"
_MATRICES, _BIASES = ("weight_ih", "weight_hh"), ("bias_ih", "bias_hh")
# torch orders an LSTM's gates input, forget, cell, output; ONNX orders them input, output, forget, cell.
_TO_ONNX, _TO_TORCH = (0, 3, 1, 2), (0, 2, 3, 1)


def export(network: FastNetwork, keys: np.ndarray) -> Weights:
    """Return the network in the form that runs without torch."""
    table = FeatureTable.of(keys, network.vectors.table.detach().cpu().numpy())
    return Weights(table, _gate(network), _tagger(network))


def restore_layers(network: FastNetwork, weights: Weights) -> None:
    """Copy exported weights into the network's layers. Tags that the export lacks keep their fresh weights."""
    graphs = (onnx.load_from_string(content).graph for content in (weights.gate, weights.tagger))
    stored = {tensor.name: numpy_helper.to_array(tensor) for graph in graphs for tensor in graph.initializer}
    for layer in range(len(network.lstm.forwards)):
        parts = dict(zip(_BIASES, np.split(stored[f"{layer}.bias"], 2, axis=1), strict=True))
        for kind in _MATRICES:
            parts[kind] = stored[f"{layer}.{kind}"].swapaxes(1, 2) * stored[f"{layer}.{kind}.scale"][..., None]
        for kind, values in parts.items():
            stored.update(zip(_lstm_names(layer, kind), _reorder_gates(values, _TO_TORCH), strict=True))
    for name, tensor in network.state_dict().items():
        if name in stored:
            tensor[: len(stored[name])] = torch.tensor(stored[name])


def _lstm_names(layer: int, kind: str) -> list[str]:
    return [f"lstm.{direction}.{layer}.{kind}_l0" for direction in ("forwards", "backwards")]


def _reorder_gates(values: np.ndarray, order: tuple[int, ...] = _TO_ONNX) -> np.ndarray:
    """Take and return (directions, 4 * hidden, ...)."""
    gates = np.split(values, 4, axis=1)
    return np.concatenate([gates[index] for index in order], axis=1)


def _gate(network: FastNetwork) -> bytes:
    graph = _Graph(network)
    hidden = graph.window(graph.normalised_input(), "gate_window", network.gate_window)
    return graph.finish(graph.add("Sigmoid", graph.linear(hidden, "gate")))


def _tagger(network: FastNetwork) -> bytes:
    graph = _Graph(network)
    vectors = graph.normalised_input()
    read = graph.add("Concat", vectors, graph.window(vectors, "window", network.window), axis=1)
    for layer in range(len(network.lstm.forwards)):
        read = graph.bilstm(read, layer)
    return graph.finish(graph.add("Softmax", graph.linear(read, "emit"), axis=1))


class _Graph:
    """Builds a graph over one text. Every value is (tokens, width), and is known by its name."""

    def __init__(self, network: FastNetwork) -> None:
        self._state = network.state_dict()
        self._width = network.norm.normalized_shape[0]
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def normalised_input(self) -> str:
        return self.add("LayerNormalization", "vectors", self._weight("norm.weight"), self._weight("norm.bias"))

    def linear(self, value: str, name: str) -> str:
        return self.add("Gemm", value, self._weight(f"{name}.weight"), self._weight(f"{name}.bias"), transB=1)

    def window(self, value: str, name: str, layer: Window) -> str:
        half = layer.size // 2
        padded = self.add("Pad", value, self._integers(half, 0, half, 0))
        shifted = [
            self.add("Slice", padded, self._integers(shift), self._integers(shift - 2 * half or 2**62))
            for shift in range(layer.size)
        ]
        return self.add("Relu", self.linear(self.add("Concat", *shifted, axis=1), name))

    def bilstm(self, value: str, layer: int) -> str:
        """Add onnxruntime's int8 LSTM, which takes under half the time of the standard one."""

        def both_ways(kind: str) -> np.ndarray:
            return _reorder_gates(np.stack([self._state[name].cpu().numpy() for name in _lstm_names(layer, kind)]))

        matrices, scaling = [], []
        for kind in _MATRICES:
            # Seven bits, because processors without VNNI saturate when they add products of full bytes.
            steps, scales = quantised(both_ways(kind), 63)
            matrices.append(self._constant(steps.swapaxes(1, 2), f"{layer}.{kind}"))
            scaling += [self._constant(scales, f"{layer}.{kind}.scale"), self._constant(np.zeros_like(scales, np.int8))]
        bias = self._constant(np.concatenate([both_ways(kind) for kind in _BIASES], axis=1), f"{layer}.bias")
        hidden = both_ways("weight_hh").shape[2]
        inputs = [self.add("Unsqueeze", value, self._integers(1)), *matrices, bias, "", "", "", "", *scaling]
        read = self.add("DynamicQuantizeLSTM", *inputs, domain=_RUNTIME, hidden_size=hidden, direction="bidirectional")
        return self.add("Reshape", read, self._integers(-1, 2 * hidden))

    def finish(self, probabilities: str) -> bytes:
        self._nodes.append(helper.make_node("Identity", [probabilities], ["chances"]))
        inputs = [helper.make_tensor_value_info("vectors", TensorProto.FLOAT, ["tokens", self._width])]
        outputs = [helper.make_tensor_value_info("chances", TensorProto.FLOAT, ["tokens", None])]
        graph = helper.make_graph(self._nodes, "medslot", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION).SerializeToString()

    def _weight(self, name: str) -> str:
        return self._constant(self._state[name].cpu().numpy(), name)

    def _integers(self, *values: int) -> str:
        return self._constant(np.array(values, np.int64))

    def _constant(self, values: np.ndarray, name: str | None = None) -> str:
        self._constants.append(numpy_helper.from_array(values, name or f"constant{len(self._constants)}"))
        return self._constants[-1].name
