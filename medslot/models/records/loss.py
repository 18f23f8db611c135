"""The loss of some notes: the gate on every token, and the heads on the windows that it and the labels open."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence

from medslot.document import NAME
from medslot.models.records.config import RecordsConfig
from medslot.models.records.examples import UNKNOWN, RecordExample
from medslot.models.records.labels import JUDGEMENTS, LABELS, TAGS, span_tables
from medslot.models.records.layout import Window, layout_letter, windows
from medslot.models.records.live import LiveNetwork

# Problems and dates are named all through a note, and matter only near a drug: they do not open the gate.
_OPENS_GATE = np.array([tag[2:] in (NAME, "dose", "route", "frequency", "duration") for tag in TAGS] + [False])
_WEIGHTS = {"gate": 0.3, "tags": 1.0, "judgements": 3.0, "as_needed": 2.0, "links": 1.0, "roles": 1.0}
_CHOICES = int(np.prod([*map(len, JUDGEMENTS)]))
_TOKENS_A_MENTION = 30
_MOST_PADDING, _ROUND_TO = 1.7, 8


@dataclass(frozen=True, slots=True)
class _Row:
    """A window with its targets. `tokens` index the batch's tokens."""

    tokens: np.ndarray
    layout: np.ndarray
    tags: np.ndarray
    names: np.ndarray
    attributes: np.ndarray
    allowed: np.ndarray
    odds: np.ndarray
    as_needed: np.ndarray
    links: np.ndarray
    roles: np.ndarray


def batch_loss(live: LiveNetwork, examples: Sequence[RecordExample], config: RecordsConfig) -> dict[str, Tensor]:
    pieces = list(chain.from_iterable(example.pieces for example in examples))
    vectors = live.embed(pieces)
    tags = np.concatenate([_tags(example) for example in examples])
    gate = live.network.gate(vectors[None])[0].float()
    losses = {"gate": _binary_loss(gate, torch.from_numpy(np.where(tags == UNKNOWN, UNKNOWN, _OPENS_GATE[tags])))}

    # The gate's own false alarms are what the tagger must learn to dismiss.
    is_hit = _OPENS_GATE[tags] | (gate.detach().sigmoid() >= config.gate_threshold).cpu().numpy()
    rows = []
    for example, stop in zip(examples, accumulate(len(example.pieces) for example in examples), strict=True):
        start = stop - len(example.pieces)
        hits = is_hit[start:stop].nonzero()[0].tolist() or [int(gate[start:stop].argmax())]
        letters = "".join(map(layout_letter, example.pieces))
        rows += [_row(example, w, start, tags) for w in windows(letters, hits, config.reach, config.max_tokens)]
    for group in _by_length(rows):
        for name, loss in _group_losses(live, group, vectors, pieces).items():
            losses[name] = losses.get(name, 0) + loss
    scaled = {name: loss * _TOKENS_A_MENTION / config.batch_tokens for name, loss in losses.items()}
    return {"loss": torch.stack([_WEIGHTS[name] * loss for name, loss in scaled.items()]).sum(), **scaled}


def _tags(example: RecordExample) -> np.ndarray:
    tags = np.zeros(len(example.pieces), np.int64)
    for (first, last), target in zip(example.spans, example.targets, strict=True):
        tags[first : last + 1] = UNKNOWN if target.label == UNKNOWN else 2 * target.label + 2
        tags[first] -= target.label != UNKNOWN
    return tags


def _row(example: RecordExample, window: Window, offset: int, tags: np.ndarray) -> _Row:
    positions = {token: position for position, token in enumerate(window.tokens.tolist())}
    seen = [
        (index, (positions[first], positions[last], target.label))
        for index, ((first, last), target) in enumerate(zip(example.spans, example.targets, strict=True))
        if first in positions and last in positions and target.label != UNKNOWN
    ]
    names = [(index, span[0] in window.own) for index, span in seen if LABELS[span[2]] == NAME]
    attributes = [index for index, span in seen if LABELS[span[2]] != NAME]
    allowed, as_needed = np.zeros((len(names), _CHOICES), bool), np.full(len(names), UNKNOWN)
    odds = np.zeros(allowed.shape, np.float32)
    links = np.full((len(names), len(attributes)), UNKNOWN)
    for number, (name, is_own) in enumerate(names):
        target = example.targets[name]
        if is_own and target.allowed is not None:
            allowed[number], as_needed[number] = target.allowed, target.as_needed
        if is_own and target.odds is not None:
            odds[number], as_needed[number] = target.odds, target.as_needed
        if is_own:
            links[number] = [name in example.owners[a] if a in example.owners else UNKNOWN for a in attributes]
    roles = np.array([example.targets[index].role for index in attributes], np.int64)
    tokens = window.tokens + offset
    tables = span_tables([span for _, span in seen])
    return _Row(tokens, window.layout, tags[tokens], *tables, allowed, odds, as_needed, links, roles)


def _by_length(rows: list[_Row]) -> Iterator[list[_Row]]:
    group: list[_Row] = []
    for row in sorted(rows, key=lambda row: -len(row.tokens)):
        if group and len(group[0].tokens) > _MOST_PADDING * len(row.tokens) + 8:
            yield group
            group = []
        group.append(row)
    yield group


def _group_losses(live: LiveNetwork, rows: list[_Row], vectors: Tensor, pieces: list[str]) -> dict[str, Tensor]:
    def padded(field: str, value: int = 0) -> Tensor:
        tensors = [torch.from_numpy(getattr(row, field)) for row in rows]
        # The CPU kernels are compiled anew for each shape, so sizes are rounded up.
        size = -(-max(map(len, tensors)) // _ROUND_TO) * _ROUND_TO
        longest = tensors[0].new_zeros(max(size, _ROUND_TO), *tensors[0].shape[1:])
        return pad_sequence([*tensors, longest], batch_first=True, padding_value=value)[:-1].to(live.device)

    network, tokens, layout = live.network, padded("tokens", UNKNOWN), padded("layout")
    mask = tokens != UNKNOWN
    words = [[pieces[token] for token in row.tokens.tolist()] for row in rows] if network.pretrained else []
    read = vectors.index_select(0, tokens.clamp(min=0).flatten()).unflatten(0, tokens.shape)
    states = network.encode(read, layout, mask, words)
    losses = {"tags": _choice_loss(network.encoder.tags(states), padded("tags", UNKNOWN))}
    if not any(len(row.names) for row in rows):
        return losses
    judgements, as_needed, links, roles = network.heads(states, layout, padded("names"), padded("attributes"), mask)
    allowed = padded("allowed")
    is_known = allowed.any(dim=2)
    fitting = judgements[is_known].log_softmax(dim=1).masked_fill(~allowed[is_known], -torch.inf)
    linked = torch.full(links.shape, UNKNOWN)
    for number, row in enumerate(rows):
        linked[number, : len(row.names), : len(row.attributes)] = torch.from_numpy(row.links)
    return losses | {
        "judgements": -fitting.logsumexp(dim=1).sum() - (padded("odds") * judgements.log_softmax(dim=2)).sum(),
        "as_needed": _binary_loss(as_needed, padded("as_needed", UNKNOWN)),
        "links": _binary_loss(links, linked),
        "roles": _choice_loss(roles, padded("roles", UNKNOWN)),
    }


def _choice_loss(logits: Tensor, targets: Tensor) -> Tensor:
    return cross_entropy(logits.float().flatten(0, 1), targets.flatten(), ignore_index=UNKNOWN, reduction="sum")


def _binary_loss(logits: Tensor, targets: Tensor) -> Tensor:
    targets = targets.to(logits.device)
    weights = (targets != UNKNOWN).float()
    return binary_cross_entropy_with_logits(logits.float(), targets.clamp(min=0).float(), weights, reduction="sum")
