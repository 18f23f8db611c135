"""An architecture with its loss and its decoding step. It maps sentences to slots, or slots to sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from medslot.models.seq2seq.architecture import Architecture, Memory
from medslot.models.seq2seq.config import Seq2SeqConfig
from medslot.models.seq2seq.copying import Copier, holding
from medslot.models.seq2seq.examples import NO_TARGET, Example, Sources, padded
from medslot.models.seq2seq.vocabulary import Vocabulary

_LEAST_PROBABILITY = 1e-30
_LEAST_SAVING = 0.15


@dataclass(slots=True)
class DecoderState:
    """`sentences` (rows,) says which sentence each hypothesis is for. `id_count` is above every source id."""

    memory: Memory
    past: Any
    sentences: Tensor
    id_count: int


class Translator(nn.Module):
    """The network of a generator, and a `search.StepDecoder`."""

    def __init__(self, config: Seq2SeqConfig, vocabulary: Vocabulary, architecture: Architecture) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.architecture = architecture
        self.copier = Copier(architecture) if config.copying else None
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

    def begin(self, sources: Sources) -> DecoderState:
        """Return the state before the first step, with one row per sentence."""
        sentences = torch.arange(len(sources.ids), device=self.device)
        return DecoderState(self._read(sources), None, sentences, int(sources.ids.max()) + 1)

    def step(self, state: DecoderState, tokens: Tensor) -> tuple[Tensor, DecoderState]:
        features, past = self._decode(tokens[:, None], state.memory, state.past)
        logits = self.architecture.output(features[:, 0]).float()
        following = DecoderState(state.memory, past, state.sentences, state.id_count)
        if self.copier is None:
            return logits.log_softmax(dim=1), following
        gate, pointer = self.copier(features, state.memory)
        written = functional.pad(gate[:, 0] * logits.softmax(dim=1), (0, max(0, state.id_count - logits.size(1))))
        probabilities = written.scatter_add(1, state.memory["ids"], pointer[:, 0])
        # An id past the vocabulary that another sentence of the batch owns must be impossible, not just unlikely.
        log_probs = probabilities.clamp(min=_LEAST_PROBABILITY).log().masked_fill(probabilities == 0, -torch.inf)
        return log_probs, following

    def select(self, state: DecoderState, rows: Tensor) -> DecoderState:
        sentences, memory = state.sentences[rows], state.memory
        # Mostly a beam only reorders within its sentence, and then the large tensors can stay where they are.
        if not torch.equal(sentences, state.sentences):
            old_beam, new_beam = len(state.sentences) // len(memory["states"]), int((sentences == sentences[0]).sum())
            shared = rows[::new_beam] // old_beam
            memory = {name: part.index_select(0, shared if part.dim() > 2 else rows) for name, part in memory.items()}
        return DecoderState(memory, self.architecture.reorder(state.past, rows), sentences, state.id_count)

    def _summed_loss(self, memory: Memory, targets: Tensor) -> Tensor:
        mask = targets != NO_TARGET
        opening = torch.full_like(targets[:, :1], self.vocabulary.start)
        previous = torch.cat([opening, targets[:, :-1].masked_fill(~mask[:, :-1], self.vocabulary.pad)], dim=1)
        features, _ = self._decode(previous, memory, None)
        # The output layer is the widest, so padding stays out of it.
        logits = self.architecture.output(features[mask]).float()
        wanted = targets[mask]
        is_writable = wanted < logits.size(1)
        wanted = wanted.masked_fill(~is_writable, self.vocabulary.unknown)
        if self.copier is None:
            return functional.cross_entropy(logits, wanted, label_smoothing=self.label_smoothing, reduction="sum")

        log_probs = logits.log_softmax(dim=1)
        gate, pointer = (part[mask] for part in self.copier(features, memory))
        places = holding(targets, memory)[mask]
        # The unknown token is a right answer only for a word that can be neither written nor copied.
        written = log_probs.gather(1, wanted[:, None])[:, 0].exp() * (is_writable | ~places.any(dim=1))
        likelihood = gate[:, 0] * written + (pointer * places).sum(dim=1)
        surprise = -(likelihood + _LEAST_PROBABILITY).log().sum()
        return (1 - self.label_smoothing) * surprise - self.label_smoothing * log_probs.mean(dim=1).sum()

    def _read(self, sources: Sources) -> Memory:
        memory = self.architecture.encode(sources) | {"ids": sources.ids, "is_pad": sources.is_pad}
        return memory if self.copier is None else memory | {"copy_keys": self.copier.keys(memory["states"])}

    def _decode(self, tokens: Tensor, memory: Memory, past: Any) -> tuple[Tensor, Any]:
        vectors = self.architecture.embed_targets(tokens)
        if self.copier is not None:
            vectors = vectors + self.copier.read(tokens, memory)
        return self.architecture.decode(vectors, memory, past)


def short_and_long(lengths: Tensor) -> Sequence[Tensor | slice]:
    """Return the rows of the two groups that need the least padding, or all rows as one if that saves little."""
    ascending, order = lengths.sort(stable=True)
    saved = torch.arange(1, len(order) + 1) * (ascending[-1] - ascending)
    if saved.max() < _LEAST_SAVING * len(order) * ascending[-1]:
        return [slice(None)]
    return order.tensor_split([int(saved.argmax()) + 1])
