"""One encoder and its heads. B is the batch, T a window's tokens, M its drug mentions and A its attributes."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm

from medslot.document import ROLES
from medslot.models.fast.network import FeatureVectors, Window
from medslot.models.neural.bilstm import BiLstm
from medslot.models.records.config import RecordsConfig
from medslot.models.records.labels import FIRST, JUDGEMENTS, LABEL, LABELS, LAST, ORDER, TAGS, WORD_KINDS
from medslot.models.records.layout import AFTER_SKIP, IS_HEADING, LINE, POSITION, SECTION, SENTENCE

_GATE_WIDTH, _LINK_WIDTH, _ATTENTION_HEADS = 32, 96, 4
_FAR = 256


class Gate(nn.Module):
    """A cheap look at every token: may it be a drug, or part of a direction?"""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.narrow = nn.Linear(width, _GATE_WIDTH)
        self.window = Window(_GATE_WIDTH, _GATE_WIDTH, 5)
        self.out = nn.Linear(_GATE_WIDTH, 1)
        nn.init.constant_(self.out.bias, -4.0)

    def forward(self, vectors: Tensor) -> Tensor:
        """Take (1, tokens, width). Return logits (1, tokens)."""
        return self.out(self.window(self.narrow(vectors)))[..., 0]


class Encoder(nn.Module):
    def __init__(self, config: RecordsConfig) -> None:
        super().__init__()
        self.place = nn.Embedding(4, config.width)
        nn.init.normal_(self.place.weight, std=0.3)
        self.dropout = nn.Dropout(config.dropout)
        self.window = Window(config.width, config.width // 2, 3)
        widths = [config.width + config.width // 2] + [2 * config.hidden] * (config.layers - 1)
        self.layers = nn.ModuleList(BiLstm(width, config.hidden, 1, 0.0) for width in widths)
        for name, bias in self.layers.named_parameters():
            if "bias_ih" in name:
                nn.init.ones_(bias.data[config.hidden : 2 * config.hidden])  # Forget gates start open.
        self.norm = nn.LayerNorm(2 * config.hidden)
        self.state_width = 2 * config.hidden + widths[0]
        self.tags = nn.Linear(self.state_width, len(TAGS))

    def forward(self, vectors: Tensor, layout: Tensor, mask: Tensor | None = None) -> Tensor:
        """Take (B, T, width), (B, T, 6) and a mask (B, T) that is False on padding. Return states.

        They are (B, T, state_width), and hold the words themselves too: a cue far from its drug is learnt sooner so.
        """
        vectors = self.drop(vectors + self.place(2 * layout[..., IS_HEADING] + layout[..., AFTER_SKIP]))
        vectors = vectors if mask is None else vectors * mask[..., None]
        words = torch.cat([vectors, self.window(vectors)], dim=2)
        lengths = None if mask is None else mask.sum(dim=1)
        states = self.layers[0](words, lengths)
        for layer in self.layers[1:]:
            states = states + layer(self.drop(states), lengths)
        return torch.cat([self.drop(self.norm(states)), words], dim=2)

    def drop(self, values: Tensor) -> Tensor:
        """Drop the same channels all along a window, which also costs far fewer random numbers."""
        return values * self.dropout(torch.ones_like(values[:, :1])) if self.training else values


class Offset(nn.Embedding):
    """A vector for a signed difference: exact up to `exact`, then on a log scale."""

    buckets: Tensor

    def __init__(self, exact: int, width: int, most: int = _FAR) -> None:
        sizes = torch.arange(-_FAR, _FAR + 1).clamp(-most, most)
        steps = torch.where(sizes.abs() > exact, exact + (2 * (sizes.abs() / exact).log2()).ceil(), sizes.abs())
        buckets = (steps * sizes.sign() + steps.max()).long()
        super().__init__(int(buckets.max()) + 1, width)
        nn.init.normal_(self.weight, std=0.1)
        self.register_buffer("buckets", buckets, persistent=False)

    def between(self, rows: Tensor, columns: Tensor) -> Tensor:
        """Take (B, rows) and (B, columns). Return (B, rows, columns, width)."""
        return self(self.buckets[(columns[:, None] - rows[:, :, None]).clamp(-_FAR, _FAR) + _FAR])


class Judge(nn.Module):
    """A mention's status, time and action, from its own state and from attention over its window."""

    def __init__(self, state_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.query = nn.Linear(state_width, width // 2)
        self.memory = nn.Linear(state_width, width // 2 + width)
        self.norm = nn.LayerNorm(width)
        self.by_position = Offset(4, _ATTENTION_HEADS)
        self.by_sentence = Offset(2, _ATTENTION_HEADS, 2)
        self.by_heading = Offset(4, _ATTENTION_HEADS, 4)
        with torch.no_grad():
            # Heads start out on the mention's sentence or on its heading, which shortens training.
            self.by_sentence.weight[2, :2] = 3
            self.by_heading.weight[4, 2:] = 4
        self.out = nn.Sequential(
            nn.Dropout(dropout),
            nn.Linear(state_width + width, 2 * width),
            nn.ReLU(),
            nn.Linear(2 * width, sum(map(len, JUDGEMENTS)) + 1),
        )
        self.together = nn.Parameter(torch.zeros(*map(len, JUDGEMENTS)))

    def forward(
        self, names: Tensor, places: Tensor, states: Tensor, layout: Tensor, mask: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """Take the names' states (B, M, width) and layout (B, M, 6).

        Return logits: of each status, time and action together (B, M, 120), and of "as needed" by a heading (B, M).
        """
        sizes = [self.query.out_features, 2 * self.query.out_features]
        keys, values = map(_heads, self.memory(states).split(sizes, dim=2))
        bias = (
            self.by_position.between(places[..., POSITION], layout[..., POSITION])
            + self.by_sentence.between(places[..., SENTENCE], layout[..., SENTENCE])
            + self.by_heading.between(places[..., SECTION], layout[..., SECTION]) * layout[:, None, :, IS_HEADING, None]
        )
        scale = (self.query.out_features // _ATTENTION_HEADS) ** -0.5
        scores = _heads(self.query(names)) @ keys.transpose(2, 3) * scale + bias.permute(0, 3, 1, 2)
        scores = scores if mask is None else scores.masked_fill(~mask[:, None, None], -1e4)
        read = (scores.softmax(dim=3) @ values).transpose(1, 2).flatten(2)
        logits = self.out(torch.cat([names / 2, self.norm(read)], dim=2)).float()
        status, when, action, as_needed = logits.split([*map(len, JUDGEMENTS), 1], dim=2)
        joint = status[..., None, None] + when[:, :, None, :, None] + action[:, :, None, None] + 4 * self.together
        return joint.flatten(2), as_needed[..., 0]


class Linker(nn.Module):
    """Whether an attribute belongs to a mention. Each pair is judged alone, since drugs may share an attribute."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.name = nn.Linear(width, _LINK_WIDTH)
        self.attribute = nn.Linear(width, _LINK_WIDTH)
        self.label = nn.Embedding(len(LABELS), _LINK_WIDTH)
        nn.init.normal_(self.label.weight, std=0.1)
        self.by_position = Offset(4, _LINK_WIDTH)
        self.by_names = Offset(6, _LINK_WIDTH, 24)
        self.by_layout = nn.ModuleList(Offset(2, _LINK_WIDTH, most) for most in (4, 2, 1))
        self.out = nn.Sequential(nn.ReLU(), nn.Linear(_LINK_WIDTH, 32), nn.ReLU(), nn.Linear(32, 1))

    def forward(self, names: tuple[Tensor, Tensor, Tensor], attributes: tuple[Tensor, Tensor, Tensor]) -> Tensor:
        """Take each side's states, layout and spans. Return logits (B, M, A)."""
        (own, own_place, own_span), (other, other_place, other_span) = names, attributes
        pairs = self.name(own)[:, :, None] + (self.attribute(other) + self.label(other_span[..., LABEL]))[:, None]
        pairs = pairs + self.by_position.between(own_place[..., POSITION], other_place[..., POSITION])
        pairs = pairs + self.by_names.between(own_span[..., ORDER], other_span[..., ORDER])
        for offset, column in zip(self.by_layout, (SENTENCE, LINE, SECTION), strict=True):
            pairs = pairs + offset.between(own_place[..., column], other_place[..., column])  # type: ignore[operator]
        return self.out(pairs)[..., 0]


class Heads(nn.Module):
    def __init__(self, width: int, config: RecordsConfig) -> None:
        super().__init__()
        self.judge = Judge(width, config.hidden, config.dropout / 2)
        self.linker = Linker(width)
        self.role = nn.Linear(width, len(ROLES))

    def forward(
        self, states: Tensor, layout: Tensor, names: Tensor, attributes: Tensor, mask: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        """Take spans (B, M, 4) and (B, A, 4). Return the judge's logits, the links' and the roles' (B, A, roles)."""
        own, other = (
            (
                _pick(states, spans[..., FIRST]) + _pick(states, spans[..., LAST]),
                _pick(layout, spans[..., FIRST]),
                spans,
            )
            for spans in (names, attributes)
        )
        return *self.judge(*own[:2], states, layout, mask), self.linker(own, other), self.role(other[0])


class RecordsNetwork(nn.Module):
    def __init__(self, vectors: FeatureVectors, config: RecordsConfig, pretrained: Any = None) -> None:
        super().__init__()
        self.vectors = vectors
        self.kinds = nn.Embedding(len(WORD_KINDS), config.width, padding_idx=0)
        with torch.no_grad():
            self.kinds.weight *= 0.3
        self.norm = nn.LayerNorm(config.width)
        self.gate = Gate(config.width)
        self.encoder = Encoder(config)
        self.heads = Heads(self.encoder.state_width, config)
        self.pretrained = pretrained
        if pretrained is not None:
            # It speaks both before and after the BiLSTM.
            self.widths = [config.width, self.encoder.state_width]
            self.from_pretrained = nn.Linear(pretrained.width, sum(self.widths))
            nn.init.normal_(self.from_pretrained.weight, std=pretrained.width**-0.5)

    def encode(self, vectors: Tensor, layout: Tensor, mask: Tensor | None, pieces: list[list[str]]) -> Tensor:
        """Take normalised vectors (B, T, width). Return states (B, T, state_width)."""
        if self.pretrained is None:
            return self.encoder(vectors, layout, mask)
        read = self.encoder.drop(layer_norm(self.pretrained(pieces, vectors.size(1)), [self.pretrained.width]))
        before, after = self.from_pretrained(read).split(self.widths, dim=2)
        return self.encoder(vectors + before, layout, mask) + after


def _pick(values: Tensor, positions: Tensor) -> Tensor:
    """Take (B, T, width) and (B, count). Return (B, count, width)."""
    if torch.onnx.is_in_onnx_export():
        return values[0][positions]
    return values[torch.arange(len(values), device=values.device)[:, None], positions]


def _heads(values: Tensor) -> Tensor:
    return values.unflatten(2, (_ATTENTION_HEADS, -1)).transpose(1, 2)
