"""From a note's text, through the network, to its entities, links and judged mentions."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, Protocol

import numpy as np

from medslot.clinical.assembly import Mention
from medslot.document import ROLES, STATUSES, Action, Entity, Status, When
from medslot.models.fast.decoding import calibrated, spans
from medslot.models.records.config import RecordsConfig
from medslot.models.records.labels import HAS_ROLE, JUDGEMENTS, LABELS, span_tables
from medslot.models.records.layout import Window, windows
from medslot.models.records.weights import Calibration
from medslot.models.records.words import cut

_GATE_BLOCK, _GATE_MARGIN = 8192, 2
_TOKENS_A_GROUP = 2048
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


class _Note(NamedTuple):
    number: int
    text: str
    pieces: list[str]
    ends: list[int]


class _Passage(NamedTuple):
    note: _Note
    window: Window
    keys: list[str]


class _Spans(NamedTuple):
    """What was tagged in a window."""

    places: list[tuple[int, int, int]]
    """Each span's first token, last token and label number."""
    entities: list[tuple[str, int, int, str, float]]


class Reader:
    def __init__(self, network: Network, config: RecordsConfig, calibration: Calibration) -> None:
        self._network, self._config = network, config
        self._span_scaling = calibration.get("spans", _UNCALIBRATED)
        self._judgement_scaling = calibration.get("judgements", _UNCALIBRATED)

    def read(self, text: str) -> list[Mention]:
        """Return a note's mentions, in order."""
        return self.read_all([text])[0]

    def read_all(self, texts: Sequence[str]) -> list[list[Mention]]:
        """Return each note's mentions.

        A step is taken for a group of windows in turn, while its code and weights are in the processor's cache. The
        network still sees each window alone: it scales its int8 inputs by their range, which a batch would change.
        """
        mentions: list[list[Mention]] = [[] for _ in texts]
        for group in self._groups(texts):
            tags, states = zip(*[self._network.encode(p.keys, p.window.layout) for p in group], strict=True)
            found = list(map(self._spans, group, tags))
            answers = list(map(self._ask_heads, group, states, found))
            for passage, own, answer in zip(group, found, answers, strict=True):
                if answer:
                    mentions[passage.note.number] += self._judge(passage.window, own, *answer)
        return mentions

    def _groups(self, texts: Sequence[str]) -> Iterator[list[_Passage]]:
        group, length = [], 0
        for number, text in enumerate(texts):
            pieces, keys, letters = cut(text)
            if not (hits := list(self._hits(keys))):
                continue
            note = _Note(number, text, pieces, list(accumulate(map(len, pieces))))
            for window in windows(letters, hits, self._config.reach, self._config.max_tokens):
                group.append(_Passage(note, window, [keys[token] for token in window.tokens.tolist()]))
                if (length := length + len(window.tokens)) >= _TOKENS_A_GROUP:
                    yield group
                    group, length = [], 0
        if group:
            yield group

    def _hits(self, pieces: list[str]) -> Iterator[int]:
        """A very long note goes through the gate in blocks, to bound the memory."""
        for start in range(0, len(pieces), _GATE_BLOCK):
            lead = min(start, _GATE_MARGIN)
            gate = self._network.gate(pieces[start - lead : start + _GATE_BLOCK + _GATE_MARGIN])
            yield from ((gate[lead : lead + _GATE_BLOCK] >= self._config.gate_threshold).nonzero()[0] + start).tolist()

    def _spans(self, passage: _Passage, tags: np.ndarray) -> _Spans:
        (_, text, pieces, ends), tokens = passage.note, passage.window.tokens.tolist()
        found = _Spans([], [])
        for label, first, last, probability in spans(tags):
            score = calibrated(probability, self._span_scaling)
            if score >= self._config.min_score and tokens[last] - tokens[first] == last - first:
                start, end = ends[tokens[first]] - len(pieces[tokens[first]].lstrip()), ends[tokens[last]]
                found.places.append((first, last, label))
                found.entities.append((LABELS[label], start, end, text[start:end], round(score, 4)))
        return found

    def _ask_heads(self, passage: _Passage, states: np.ndarray, found: _Spans) -> list[np.ndarray]:
        """A window with no name gets no answer."""
        names, attributes = span_tables(found.places)
        if not len(names):
            return []
        return self._network.heads(
            states, passage.window.layout, names, attributes if len(attributes) else _NO_ATTRIBUTE
        )

    def _judge(self, window: Window, found: _Spans, *answer: np.ndarray) -> Iterator[Mention]:
        judgements, as_needed, links, roles = answer
        names = [(span[0], entity) for span, entity in zip(*found, strict=True) if not span[2]]
        others = [entity for span, entity in zip(*found, strict=True) if span[2]]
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
        names, indices = (links >= min(_LAST_RESORT_LINK, 1 - sure)).nonzero()
        for name, index in zip(names.tolist(), indices.tolist(), strict=True):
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
