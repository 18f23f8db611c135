"""From a note's text, through the network, to its entities, links and judged mentions."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Protocol

import numpy as np

from medslot.clinical.assembly import Mention
from medslot.document import ROLES, STATUSES, Action, Entity, Status, When
from medslot.models.fast.decoding import calibrated, spans
from medslot.models.fast.features import LONGEST_PIECE, shortened
from medslot.models.records.config import RecordsConfig
from medslot.models.records.labels import HAS_ROLE, JUDGEMENTS, LABELS, span_tables
from medslot.models.records.layout import Window, layout_letter, windows
from medslot.models.records.weights import Calibration
from medslot.models.records.words import read_pieces

_GATE_BLOCK, _GATE_MARGIN = 8192, 2
_UNCALIBRATED = (1.0, 0.0)
_SHAPE = [*map(len, JUDGEMENTS)]
_NO_ATTRIBUTE = np.zeros((1, 4), np.int64)
_SURE_LINK, _LAST_RESORT_LINK = 0.5, 0.25

_GAINS = np.eye(len(STATUSES), dtype=np.float32)
"""What each answer (column) is worth for each truth (row). An allergy or a refusal shown as active does harm."""
_GAINS[[STATUSES.index("allergy"), STATUSES.index("not_taken")], STATUSES.index("active")] = -2.2
_GAINS[STATUSES.index("active"), STATUSES.index("active")] = 0.8


class Network(Protocol):
    def gate(self, pieces: list[str]) -> np.ndarray:
        """Return each token's probability of opening the gate."""

    def encode(self, pieces: list[str], layout: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return a window's tag probabilities and states."""

    def heads(self, *inputs: np.ndarray) -> list[np.ndarray]:
        """Take states, layout, names and attributes. Return probabilities: judgements, as needed, links and roles."""


class Reader:
    def __init__(self, network: Network, config: RecordsConfig, calibration: Calibration) -> None:
        self._network, self._config = network, config
        self._span_scaling = calibration.get("spans", _UNCALIBRATED)
        self._judgement_scaling = calibration.get("judgements", _UNCALIBRATED)

    def read(self, text: str) -> list[Mention]:
        """Return a note's mentions, in order."""
        pieces = read_pieces(text)
        lengths = list(map(len, pieces))
        keys = list(map(shortened, pieces)) if max(lengths, default=0) > LONGEST_PIECE else pieces
        if not (hits := list(self._hits(keys))):
            return []
        ends = list(accumulate(lengths))
        letters = "".join(map(layout_letter, keys))
        mentions: list[Mention] = []
        for window in windows(letters, hits, self._config.reach, self._config.max_tokens):
            tokens = window.tokens.tolist()
            tags, states = self._network.encode([keys[token] for token in tokens], window.layout)
            found, entities = [], []
            for label, first, last, probability in spans(tags):
                score = calibrated(probability, self._span_scaling)
                if score >= self._config.min_score and tokens[last] - tokens[first] == last - first:
                    start, end = ends[tokens[first]] - len(pieces[tokens[first]].lstrip()), ends[tokens[last]]
                    found.append((first, last, label))
                    entities.append((LABELS[label], start, end, text[start:end], round(score, 4)))
            mentions += self._judge(window, states, found, entities)
        return mentions

    def _hits(self, pieces: list[str]) -> Iterator[int]:
        """A very long note goes through the gate in blocks, to bound the memory."""
        for start in range(0, len(pieces), _GATE_BLOCK):
            lead = min(start, _GATE_MARGIN)
            gate = self._network.gate(pieces[start - lead : start + _GATE_BLOCK + _GATE_MARGIN])
            yield from ((gate[lead : lead + _GATE_BLOCK] >= self._config.gate_threshold).nonzero()[0] + start).tolist()

    def _judge(
        self,
        window: Window,
        states: np.ndarray,
        found: list[tuple[int, int, int]],
        entities: list[tuple[str, int, int, str, float]],
    ) -> Iterator[Mention]:
        name_table, attribute_table = span_tables(found)
        if not len(name_table):
            return
        judgements, as_needed, links, roles = self._network.heads(
            states, window.layout, name_table, attribute_table if len(attribute_table) else _NO_ATTRIBUTE
        )
        names = [(span[0], entity) for span, entity in zip(found, entities, strict=True) if not span[2]]
        others = [entity for span, entity in zip(found, entities, strict=True) if span[2]]
        attributes = [
            Entity(*entity, role=ROLES[role] if entity[0] in HAS_ROLE else None)
            for entity, role in zip(others, roles.argmax(axis=1).tolist(), strict=False)
        ]
        owned, doubted = self._link(attributes, links[:, : len(attributes)], roles[:, 0].tolist())
        for number, ((first, name), judged) in enumerate(zip(names, self._decide(judgements), strict=True)):
            if first in window.own:
                is_as_needed = as_needed.item(number) > 0.5
                is_sure = number not in doubted
                yield Mention(Entity(*name), owned[number], *judged, is_as_needed, is_sure, judgements[number])

    def _link(
        self, attributes: list[Entity], links: np.ndarray, is_the_dose: list[float]
    ) -> tuple[list[list[tuple[Entity, float]]], set[int]]:
        """Return each name's attributes, and the names for which some number may or may not be the dose."""
        owned: list[list[tuple[Entity, float]]] = [[] for _ in links]
        doubted, sure = set(), self._config.min_dose_score
        best = links.max(axis=0).tolist()
        for name, index in np.argwhere(links >= min(_LAST_RESORT_LINK, 1 - sure)).tolist():
            attribute, link = attributes[index], links.item(name, index)
            if link >= _SURE_LINK or link == best[index] >= _LAST_RESORT_LINK:
                owned[name].append((attribute, round(link, 4)))
            if attribute.label == "dose" and 1 - sure < link * is_the_dose[index] < sure:
                doubted.add(name)
        return owned, doubted

    def _decide(self, judgements: np.ndarray) -> Iterator[tuple[Status, When, Action | None, float]]:
        """Choose the status that is worth most, then the likeliest time and action for that status."""
        statuses, whens, actions = JUDGEMENTS
        joint = judgements.reshape(-1, *_SHAPE)
        chosen = (joint.sum(axis=(2, 3)) @ _GAINS).argmax(axis=1)
        given = joint[np.arange(len(joint)), chosen]
        rest = given.sum(axis=2).argmax(axis=1).tolist(), given.sum(axis=1).argmax(axis=1).tolist()
        for number, (status, when, action) in enumerate(zip(chosen.tolist(), *rest, strict=True)):
            score = calibrated(given.item(number, when, action), self._judgement_scaling)
            yield statuses[status], whens[when], actions[action], round(score, 4)
