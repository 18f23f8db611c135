"""A decoder that writes slots by pointing into the sentence, so that it can only copy.

A slot takes two steps of the search. The first picks a start token and a label together, or stops; its action
is 1 + start * labels + label, and 0 is stop. The second picks the end token; its action is 1 + end.
"""

from dataclasses import dataclass, fields, replace

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from medslot.models.neural.tag_votes import TagVotes

STOP = 0
_REACH = 16


@dataclass(slots=True)
class Memory:
    """The sentence as the decoder sees it. All are (batch, tokens, width) but mask (batch, tokens)."""

    start_keys: Tensor
    end_keys: Tensor
    values: Tensor
    mask: Tensor


@dataclass(slots=True)
class PointerState:
    """One row per hypothesis. `sentence` is its row of the memory."""

    sentence: Tensor
    hidden: Tensor  # (rows, width)
    cell: Tensor  # (rows, width)
    covered: Tensor  # (rows, tokens): in any slot so far
    in_group: Tensor  # (rows, tokens): in a name, or in a slot of the current drug
    anchor: Tensor  # (rows,): where the current drug starts
    start: Tensor  # (rows,)
    label: Tensor  # (rows,)
    names: Tensor  # (rows, tokens): in a name


class PointerDecoder(nn.Module):
    """`name_label` is the label that opens a group, or -1 if there is none."""

    def __init__(self, input_width: int, width: int, label_count: int, name_label: int, dropout: float) -> None:
        super().__init__()
        self.label_count, self.name_label = label_count, name_label
        self.project = nn.Linear(input_width, 4 * width)
        self.opening = nn.Parameter(torch.zeros(width))
        self.label_vectors = nn.Embedding(label_count, width)
        self.lstm = nn.LSTM(width, width, batch_first=True)
        self.query = nn.Linear(width, width)
        self.coverage = nn.Embedding(3, width)
        self.distance = nn.Embedding(2 * _REACH + 1, width)
        self.length = nn.Embedding(_REACH + 1, width)
        self.from_start = nn.Linear(width, width)
        self.start_score = nn.Linear(width, label_count)
        self.end_score = nn.Linear(width, 1)
        self.stop_score = nn.Linear(width, 1)
        self.dropout = nn.Dropout(dropout)
        for table in (self.label_vectors, self.coverage, self.distance, self.length):
            nn.init.normal_(table.weight, std=0.1)

    def remember(self, vectors: Tensor, mask: Tensor) -> Memory:
        start_keys, end_keys, following, values = self.project(vectors).chunk(4, dim=2)
        following = pad((following * mask[..., None])[:, 1:], (0, 0, 0, 1))
        return Memory(start_keys, end_keys + following, values, mask)

    def loss(self, memory: Memory, slots: Tensor) -> Tensor:
        """Return the cross-entropy per slot or stop. `slots` is (batch, slots, 3): start, end and label, or -1."""
        opening, closing = self.forced_scores(memory, slots)
        starts, ends, labels = slots.unbind(dim=2)
        is_slot = starts >= 0
        actions = pad(torch.where(is_slot, 1 + starts * self.label_count + labels, STOP), (0, 1))
        is_step = pad(is_slot, (1, 0), value=True)
        total = cross_entropy(opening.float(), actions[is_step], reduction="sum")
        return (total + cross_entropy(closing.float(), ends[is_slot], reduction="sum")) / is_step.sum()

    def forced_scores(self, memory: Memory, slots: Tensor) -> tuple[Tensor, Tensor]:
        """Score every step at once, given the gold slots: openings (steps, actions) and ends (slots, tokens)."""
        is_slot = slots[..., 0] >= 0
        starts, ends, labels = slots.clamp(min=0).unbind(dim=2)
        count, device = len(slots), slots.device
        sentence = torch.arange(count, device=device)[:, None]
        written = self.slot_vector(memory, sentence, starts, ends, labels)
        hidden, _ = self.lstm(self.dropout(torch.cat([self.opening.expand(count, 1, -1).to(written), written], dim=1)))

        state = self.first_state(memory)
        history = [state]
        for slot in range(slots.size(1)):
            history.append(self.noting(history[-1], starts[:, slot], ends[:, slot], labels[:, slot]))
        is_step = pad(is_slot, (1, 0), value=True)
        stacked = (torch.stack([getattr(past, part.name) for past in history], dim=1) for part in fields(state))
        steps = PointerState(*(values[is_step] for values in stacked))
        steps.hidden = hidden[is_step]
        closing = self.closing_scores(memory, sentence.expand_as(starts)[is_slot], starts[is_slot], labels[is_slot])
        return self.opening_scores(memory, steps), closing

    def first_state(self, memory: Memory) -> PointerState:
        sentence = torch.arange(len(memory.mask), device=memory.mask.device)
        zeros, nothing = torch.zeros_like(memory.values[:, 0]), torch.zeros_like(memory.mask)
        none = torch.zeros_like(sentence)
        return PointerState(sentence, zeros, zeros, nothing, nothing, none, none, none, nothing)

    def noting(self, state: PointerState, start: Tensor, end: Tensor, label: Tensor) -> PointerState:
        """Return the state's bookkeeping after one more slot."""
        positions = torch.arange(state.covered.size(1), device=start.device)
        span = (positions >= start[:, None]) & (positions <= end[:, None])
        is_name = label == self.name_label
        names = state.names | (span & is_name[:, None])
        in_group = torch.where(is_name[:, None], names, state.in_group | span)
        anchor = start if self.name_label < 0 else torch.where(is_name, start, state.anchor)
        return PointerState(
            state.sentence, state.hidden, state.cell, state.covered | span, in_group, anchor, start, label, names
        )

    def slot_vector(self, memory: Memory, sentence: Tensor, start: Tensor, end: Tensor, label: Tensor) -> Tensor:
        return memory.values[sentence, start] + memory.values[sentence, end] + self.label_vectors(label)

    def opening_scores(self, memory: Memory, state: PointerState) -> Tensor:
        """Return (rows, 1 + tokens * labels)."""
        positions = torch.arange(state.covered.size(1), device=state.anchor.device)
        distance = (positions - state.anchor[:, None]).clamp(-_REACH, _REACH) + _REACH
        place = self.coverage(state.covered.long() + state.in_group) + self.distance(distance)
        keys = memory.start_keys.index_select(0, state.sentence)
        scores = self.start_score((keys + place + self.query(state.hidden)[:, None]).relu())
        scores = scores.masked_fill(~memory.mask[state.sentence, :, None], -torch.inf)
        return torch.cat([self.stop_score(state.hidden), scores.flatten(1)], dim=1)

    def closing_scores(self, memory: Memory, sentence: Tensor, start: Tensor, label: Tensor) -> Tensor:
        """Return (rows, tokens)."""
        length = torch.arange(memory.mask.size(1), device=start.device) - start[:, None]
        query = self.from_start(memory.values[sentence, start]) + self.label_vectors(label)
        keys = memory.end_keys.index_select(0, sentence)
        scores = self.end_score((keys + self.length(length.clamp(0, _REACH)) + query[:, None]).relu())
        return scores[..., 0].masked_fill((length < 0) | ~memory.mask[sentence], -torch.inf)


class PointerSteps:
    """The decoder over one batch, for `search`. Its state is the hypotheses and the number of steps taken."""

    def __init__(
        self, decoder: PointerDecoder, memory: Memory, stop_penalty: float = 0.0, votes: TagVotes | None = None
    ) -> None:
        self.decoder, self.memory, self.stop_penalty, self.votes = decoder, memory, stop_penalty, votes

    def step(self, state: tuple[PointerState, int], tokens: Tensor) -> tuple[Tensor, tuple[PointerState, int]]:
        rows, taken = state
        choice = (tokens - 1).clamp(min=0)
        scores, rows = self._close(rows, choice) if taken % 2 else self._open(rows, choice if taken else None)
        return scores.log_softmax(dim=1), (rows, taken + 1)

    def select(self, state: tuple[PointerState, int], rows: Tensor) -> tuple[PointerState, int]:
        return PointerState(*(getattr(state[0], part.name)[rows] for part in fields(PointerState))), state[1]

    def _open(self, state: PointerState, end: Tensor | None) -> tuple[Tensor, PointerState]:
        decoder = self.decoder
        if end is None:
            written = decoder.opening.expand(len(state.sentence), -1)
        else:
            written = decoder.slot_vector(self.memory, state.sentence, state.start, end, state.label)
            state = decoder.noting(state, state.start, end, state.label)
        _, (hidden, cell) = decoder.lstm(written[:, None], (state.hidden[None], state.cell[None]))
        state = replace(state, hidden=hidden[0], cell=cell[0])
        scores = decoder.opening_scores(self.memory, state)
        if self.votes:
            scores += self.votes.opening(state.sentence)
        # No slot may start inside a drug's name or inside another slot of the same drug, so decoding cannot loop.
        repeats = pad(state.in_group.repeat_interleave(decoder.label_count, dim=1), (1, 0))
        scores[:, STOP] -= self.stop_penalty
        return scores.masked_fill(repeats, -torch.inf), state

    def _close(self, state: PointerState, opening: Tensor) -> tuple[Tensor, PointerState]:
        state = replace(state, start=opening // self.decoder.label_count, label=opening % self.decoder.label_count)
        scores = self.decoder.closing_scores(self.memory, state.sentence, state.start, state.label)
        if self.votes:
            scores += self.votes.closing(state.sentence, state.start, state.label)
        return pad(scores, (1, 0), value=-torch.inf), state
