"""A trained network to ONNX graphs and an int8 table."""

import logging
import warnings
from collections.abc import Callable, Sequence
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from medslot.models.fast.table import FeatureTable
from medslot.models.records.live import LiveNetwork, probabilities
from medslot.models.records.weights import HEAD_INPUTS, Weights

_NOT_LAYERS = ("vectors.", "pretrained.", "from_pretrained.")


def export(live: LiveNetwork) -> Weights:
    """Return the network in the form that runs without torch. A teacher has no such form, and gets no graphs."""
    features = FeatureTable.of(live.keys, live.network.vectors.table.detach().cpu().numpy())
    state = live.network.state_dict().items()
    layers = {name: weight.half().cpu().numpy() for name, weight in state if not name.startswith(_NOT_LAYERS)}
    if live.network.pretrained:
        return Weights(features, layers, {})
    network = deepcopy(live.network).cpu().eval().requires_grad_(False)

    def gate(vectors: Tensor) -> Tensor:
        return network.gate(network.norm(vectors[None]))[0].sigmoid()

    def encode(vectors: Tensor, layout: Tensor) -> tuple[Tensor, Tensor]:
        states = network.encoder(network.norm(vectors[None]), layout[None])[0]
        return network.encoder.tags(states).softmax(dim=1), states

    def heads(*inputs: Tensor) -> list[Tensor]:
        return [values[0] for values in probabilities(*network.heads(*(values[None] for values in inputs)))]

    vectors, layout = torch.zeros(7, features.table.shape[1]), torch.zeros(7, 6, dtype=torch.int64)
    spans = encode(vectors, layout)[1], layout, layout[:2, :4], layout[:3, :4]
    graphs = {
        "gate": _graph(network, gate, {"vectors": vectors}, ["hits"]),
        "encoder": _graph(network, encode, {"vectors": vectors, "layout": layout}, ["tags", "states"]),
        "heads": _graph(
            network, heads, dict(zip(HEAD_INPUTS, spans, strict=True)), ["judgements", "as_needed", "links", "roles"]
        ),
    }
    return Weights(features, layers, graphs)


class _Part(nn.Module):
    def __init__(self, network: nn.Module, forward: Callable[..., object]) -> None:
        super().__init__()
        self.network, self.forward = network, forward


def _graph(
    network: nn.Module, function: Callable[..., object], inputs: dict[str, Tensor], outputs: Sequence[str]
) -> bytes:
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        path = Path(folder) / "graph.onnx"
        torch.onnx.export(
            _Part(network, function).eval(),
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: {0: f"{name}_count"} for name in [*inputs, *outputs]},
            opset_version=17,
            dynamo=False,
        )
        # The quantiser advises the root logger, which would give itself a handler and print our lines twice.
        silence, deafness = logging.NullHandler(), logging.Filter("medslot")
        logging.root.addHandler(silence)
        logging.root.addFilter(deafness)
        try:
            # Seven bits, because processors without VNNI saturate when they add products of full bytes.
            quantize_dynamic(path, path, op_types_to_quantize=["LSTM", "MatMul"], per_channel=True, reduce_range=True)
        finally:
            logging.root.removeHandler(silence)
            logging.root.removeFilter(deafness)
        return path.read_bytes()
