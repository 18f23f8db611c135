"""Asks a language model for slots, and keeps those that the text holds."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from medslot.clinical.assembly import Mention, assemble
from medslot.document import MEDICATION_LABELS, NAME, Document, Slot
from medslot.errors import FormatError
from medslot.evaluation.scores import score_in_order
from medslot.files import write_text
from medslot.models.base import Model, Report, Run
from medslot.models.data import TrainingData
from medslot.models.llm.config import LlmConfig
from medslot.models.llm.prompt import Answer
from medslot.preprocessing.alignment import align, with_spans
from medslot.preprocessing.sentences import split_sentences

if TYPE_CHECKING:
    from medslot.models.llm.server import Server

_RELIABILITY = "reliability.json"
_JUDGEMENT = "judgement"
_UNMEASURED = 0.5
_SHORTEST_TO_HALVE = 100


class LlmModel(Model[LlmConfig]):
    """A language model's own confidence is not calibrated, so a score is how often such an answer was right on dev."""

    config_type = LlmConfig
    generates = True

    def __init__(self, config: LlmConfig) -> None:
        super().__init__(config)
        self.labels = self._wanted(config.labels or MEDICATION_LABELS)
        self._reliability: dict[str, float] = {}

    def fit(self, data: TrainingData, run: Run) -> Report:
        self.labels = self._wanted(data.labels() or self.labels)
        predicted = self.predict(data.dev)
        self._reliability = _reliability(data.dev, predicted)
        return Report(score_in_order(data.dev, predicted).get("slot/micro/f1") if data.dev else None)

    def predict(self, documents: Sequence[Document]) -> list[Document]:
        server = self._server
        with ThreadPoolExecutor(self.config.parallel) as pool:
            return list(pool.map(lambda document: self._read(server, document), documents))

    def save(self, folder: Path) -> None:
        write_text(folder / _RELIABILITY, json.dumps(self._reliability, indent=1) + "\n")

    def load(self, folder: Path) -> None:
        self._reliability = json.loads((folder / _RELIABILITY).read_bytes())

    @cached_property
    def _server(self) -> "Server":
        from medslot.models.llm.server import Server

        return Server(self.config)

    @staticmethod
    def _wanted(labels: Sequence[str]) -> list[str]:
        if NAME not in labels:
            raise FormatError("The llm model finds drugs, and these labels have no 'name'. Use a tagger for them.")
        return [label for label in MEDICATION_LABELS if label in labels]

    def _read(self, server: "Server", document: Document) -> Document:
        slots: list[Slot] = []
        mentions: list[Mention] = []
        unplaced = 0
        for offset, passage, answers in self._ask(server, document.text, 0):
            values = [(slot, role, one) for one in answers for slot, role in one.slots() if slot.label in self.labels]
            # In place of a score, each entity comes back with the index of its value.
            aligned = align(passage, [slot for slot, _, _ in values], range(len(values)))
            entities, names = [], {}
            for index, found in enumerate(aligned.entities):
                _, role, answer = values[int(found.score or 0)]
                start, end, score = found.start + offset, found.end + offset, self._score(found.label)
                entities.append(replace(found, start=start, end=end, score=score, role=role))
                if found.label == NAME:
                    judged = answer.status, answer.when, answer.action, self._score(_JUDGEMENT)
                    names[index] = Mention(entities[-1], [], *judged, as_needed=False, is_dose_sure=True)
            # The attributes of an invented drug have no link, and are left out with it.
            for link in sorted(aligned.relations, key=lambda link: link.tail):
                names[link.head].attributes.append((entities[link.tail], self._score(link.label)))
            mentions += names.values()
            slots += [slot for slot, _, _ in values]
            unplaced += len(aligned.unplaced)
        return replace(assemble(document, mentions), slots=slots, meta={"unplaced": unplaced} if unplaced else {})

    def _ask(self, server: "Server", text: str, offset: int) -> Iterator[tuple[int, str, list[Answer]]]:
        """Yield each passage with its offset and answers. One that is too long, or whose reply is, is halved."""
        from medslot.models.llm.server import CutOffError

        if not text.strip():
            return
        if len(text) <= self.config.passage_characters:
            try:
                yield offset, text, server.ask(text)
                return
            except CutOffError:
                if len(text) < _SHORTEST_TO_HALVE:
                    raise
        cut = _middle(text)
        yield from self._ask(server, text[:cut], offset)
        yield from self._ask(server, text[cut:], offset + cut)

    def _score(self, kind: str) -> float:
        return self._reliability.get(kind, _UNMEASURED)


def _middle(text: str) -> int:
    """Return a place near the middle: between paragraphs if it can be, so that a list keeps its heading."""
    paragraphs = (match.end() for match in re.finditer(r"\n[ \t\r]*\n", text))
    sentences = (start for start, _ in split_sentences(text))
    words = (match.end() for match in re.finditer(r"\s+", text))
    half = len(text) // 2
    for places in (paragraphs, sentences, words):
        if near := [place for place in places if abs(place - half) < 0.8 * half]:
            return min(near, key=lambda place: abs(place - half))
    return half


def _reliability(gold: Sequence[Document], predicted: Sequence[Document]) -> dict[str, float]:
    """Return how often each label's spans were exact, and status, time and action all right (rule of succession)."""
    outcomes = defaultdict(list)
    for right, given in zip(gold, predicted, strict=True):
        spans = {(entity.label, entity.start, entity.end) for entity in with_spans(right)[0].entities}
        for entity in given.entities:
            outcomes[entity.label].append((entity.label, entity.start, entity.end) in spans)
        judged = {m.name.start: (m.status, m.when, m.action) for m in right.medications if m.when}
        for m in given.medications:
            if m.name.start in judged:
                outcomes[_JUDGEMENT].append((m.status, m.when, m.action) == judged[m.name.start])
    return {kind: round((sum(found) + 1) / (len(found) + 2), 3) for kind, found in outcomes.items()}
