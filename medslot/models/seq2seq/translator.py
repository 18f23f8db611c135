"""An architecture with its loss and its decoding step. It maps sentences to slots, or slots to sentences."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from medslot.models.seq2seq.architecture import Architecture, Memory
from medslot.models.seq2seq.config import Seq2SeqConfig
from medslot.models.seq2seq.copying import Copier, holding
from medslot.models.seq2seq.examples import NO_TARGET, Example, Sources, padded
from medslot.models.seq2seq.tracking import Trail
from medslot.models.seq2seq.vocabulary import Vocabulary

_LEAST_PROBABILITY = 1e-30
_IMPOSSIBLE = math.log(2 * _LEAST_PROBABILITY)
_LEAST_SAVING = 0.15


@dataclass(slots=True)
class DecoderState:
    """`sentences` (rows,) says which sentence each hypothesis is for. `id_count` is above every source id."""

    memory: Memory
    past: Any
    sentences: Tensor
    id_count: int
    trail: Trail | None = None


class _Decoded(NamedTuple):
    features: Tensor
    past: Any
    trail: Trail | None


class Translator(nn.Module):
    """The network of a generator, and a `search.StepDecoder`."""

    def __init__(self, config: Seq2SeqConfig, vocabulary: Vocabulary, architecture: Architecture) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.architecture = architecture
        self.copier = Copier(architecture, config.tracking) if config.copying else None
        self.label_smoothing = config.label_smoothing

    @property
    def device(self) -> torch.device:
        return self.architecture.target_embedding.weight.device

    def collate(self, examples: Sequence[Example]) -> tuple[Sources, Tensor]:
        """Return the sources, and the targets (batch, steps) padded with NO_TARGET."""
        targets = padded([example.target for example in examples], NO_TARGET, self.device)
        return Sources.collate(examples, self.vocabulary.pad, self.device), targets

    def loss(self, sources: Sources, targets: Tensor) -> Tensor:
        """Return the mean loss per target token, with teacher forcing."""
        memory = self._read(sources)
        lengths = (targets != NO_TARGET).sum(dim=1)
        # A batch's sources are of one length, but its targets are not. On a CPU, padding costs more than a second call.
        groups = short_and_long(lengths) if self.device.type == "cpu" else [slice(None)]
        total = sum(
            self._summed_loss({name: part[rows] for name, part in memory.items()}, targets[rows, : lengths[rows].max()])
            for rows in groups
        )
        return total / lengths.sum()

    def forced_log_probs(self, sources: Sources, targets: Tensor) -> Tensor:
        """Return (target tokens without padding, ids): what could come at each step, with teacher forcing."""
        memory = self._read(sources)
        return self._log_probs(self._force(targets, memory), memory, targets != NO_TARGET, int(sources.ids.max()) + 1)

    def begin(self, sources: Sources) -> DecoderState:
        """Return the state before the first step, with one row per sentence."""
        sentences = torch.arange(len(sources.ids), device=self.device)
        return DecoderState(self._read(sources), None, sentences, int(sources.ids.max()) + 1)

    def step(self, state: DecoderState, tokens: Tensor) -> tuple[Tensor, DecoderState]:
        decoded = self._decode(tokens[:, None], state.memory, state.past, state.trail)
        log_probs = self._log_probs(decoded, state.memory, (slice(None), 0), state.id_count)
        if self.copier is not None:
            # An id past the vocabulary that another sentence of the batch owns must be impossible, not just unlikely.
            log_probs = log_probs.masked_fill(log_probs <= _IMPOSSIBLE, -torch.inf)
        return log_probs, DecoderState(state.memory, decoded.past, state.sentences, state.id_count, decoded.trail)

    def select(self, state: DecoderState, rows: Tensor) -> DecoderState:
        sentences, memory = state.sentences[rows], state.memory
        # Mostly a beam only reorders within its sentence, and then the large tensors can stay where they are.
        if not torch.equal(sentences, state.sentences):
            old_beam, new_beam = len(state.sentences) // len(memory["states"]), int((sentences == sentences[0]).sum())
            shared = rows[::new_beam] // old_beam
            memory = {name: part.index_select(0, shared if part.dim() > 2 else rows) for name, part in memory.items()}
        trail = state.trail and Trail(*(part[rows] for part in state.trail))
        return DecoderState(memory, self.architecture.reorder(state.past, rows), sentences, state.id_count, trail)

    def _summed_loss(self, memory: Memory, targets: Tensor) -> Tensor:
        mask, (features, _, trail) = targets != NO_TARGET, self._force(targets, memory)
        # The output layer is the widest, so padding stays out of it.
        logits = self.architecture.output(features[mask]).float()
        wanted = targets[mask]
        is_writable = wanted < logits.size(1)
        wanted = wanted.masked_fill(~is_writable, self.vocabulary.unknown)
        if self.copier is None:
            if not self.training:
                # The loss of a word that cannot be written only grows with training, and would choose an early epoch.
                wanted = wanted.masked_fill(~is_writable, NO_TARGET)
            return functional.cross_entropy(logits, wanted, label_smoothing=self.label_smoothing, reduction="sum")

        log_probs = logits.log_softmax(dim=1)
        gate, pointer = (part[mask] for part in self.copier(features, memory, trail))
        places = holding(targets, memory)[mask]
        # The unknown token is a right answer only for a word that can be neither written nor copied.
        written = log_probs.gather(1, wanted[:, None])[:, 0].exp() * (is_writable | ~places.any(dim=1))
        likelihood = gate[:, 0] * written + (pointer * places).sum(dim=1)
        surprise = -(likelihood + _LEAST_PROBABILITY).log().sum()
        return (1 - self.label_smoothing) * surprise - self.label_smoothing * log_probs.mean(dim=1).sum()

    def _log_probs(self, decoded: _Decoded, memory: Memory, steps: Any, id_count: int) -> Tensor:
        """Take an index of the decoded (batch, steps). Return (chosen, ids)."""
        features, _, trail = decoded
        logits = self.architecture.output(features[steps]).float()
        if self.copier is None:
            return logits.log_softmax(dim=1)
        gate, pointer = (part[steps] for part in self.copier(features, memory, trail))
        written = functional.pad(gate * logits.softmax(dim=1), (0, max(0, id_count - logits.size(1))))
        ids = memory["ids"][:, None].expand(-1, features.size(1), -1)[steps]
        return (written.scatter_add(1, ids, pointer) + _LEAST_PROBABILITY).log()

    def _force(self, targets: Tensor, memory: Memory) -> _Decoded:
        previous = targets[:, :-1].masked_fill(targets[:, :-1] == NO_TARGET, self.vocabulary.pad)
        return self._decode(functional.pad(previous, (1, 0), value=self.vocabulary.start), memory, None, None)

    def _read(self, sources: Sources) -> Memory:
        memory = self.architecture.encode(sources) | {"ids": sources.ids, "is_pad": sources.is_pad}
        return memory if self.copier is None else memory | {"copy_keys": self.copier.keys(memory["states"])}

    def _decode(self, tokens: Tensor, memory: Memory, past: Any, trail: Trail | None) -> _Decoded:
        vectors = self.architecture.embed_targets(tokens)
        if self.copier is not None:
            read, trail = self.copier.read(tokens, memory, trail)
            vectors = vectors + read
        return _Decoded(*self.architecture.decode(vectors, memory, past), trail)


def short_and_long(lengths: Tensor) -> Sequence[Tensor | slice]:
    """Return the rows of the two groups that need the least padding, or all rows as one if that saves little."""
    ascending, order = lengths.sort(stable=True)
    saved = torch.arange(1, len(order) + 1) * (ascending[-1] - ascending)
    if saved.max() < _LEAST_SAVING * len(order) * ascending[-1]:
        return [slice(None)]
    return order.tensor_split([int(saved.argmax()) + 1])
