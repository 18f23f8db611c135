"""The rules model."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from medslot.clinical.baseline.items import read_sentences
from medslot.clinical.baseline.nearest import link
from medslot.document import MEDICATION_LABELS, NAME, Document, Entity
from medslot.errors import FormatError
from medslot.files import write_text
from medslot.formats.decoding import decode
from medslot.languages.phrases import tokenize
from medslot.models.base import Model, ModelConfig, Report, Run
from medslot.models.data import TrainingData, only_labels
from medslot.models.rules.conditions import AHEAD, BEHIND, find_conditions, infer_reasons
from medslot.models.rules.names import NameFinder
from medslot.models.rules.regimens import find_regimens
from medslot.preprocessing.sentences import Sentence, split_sentences

_LEXICON = "lexicon.txt"
_COLUMN_SEPARATOR = re.compile(r"[,;|\t]")


class RulesConfig(ModelConfig):
    lexicon: Path | None = None
    """A file with one drug name a line, added to the built-in vocabulary."""


class RulesModel(Model[RulesConfig]):
    """Finds drugs and their attributes by word lists and patterns, and keeps the attributes that fit a drug."""

    config_type = RulesConfig

    def __init__(self, config: RulesConfig) -> None:
        super().__init__(config)
        self.labels = [label for label in MEDICATION_LABELS if not config.labels or label in config.labels]

    @cached_property
    def lexicon(self) -> list[str]:
        """The user's drug names. A saved model has its own copy, so the file is read only if there is none."""
        return read_lexicon(self.config.lexicon) if self.config.lexicon else []

    @cached_property
    def _names(self) -> NameFinder:
        return NameFinder(self.lexicon)

    def fit(self, data: TrainingData, run: Run) -> Report:
        return Report(dev_f1=self.dev_f1(data.dev) if data.dev else None)

    def predict(self, documents: Sequence[Document]) -> list[Document]:
        predictions = [self._annotate(document) for document in documents]
        return (
            [only_labels(prediction, self.labels) for prediction in predictions] if self.config.labels else predictions
        )

    def save(self, folder: Path) -> None:
        write_text(folder / _LEXICON, "".join(f"{name}\n" for name in self.lexicon))

    def load(self, folder: Path) -> None:
        self.lexicon = (folder / _LEXICON).read_text(encoding="utf-8").splitlines()

    def _annotate(self, document: Document) -> Document:
        return with_attributes(document, self._names.find(document.text, tokenize(document.text)))


def with_attributes(document: Document, names: Sequence[Entity]) -> Document:
    """Return a new document with these names, which are in order, and the attributes that fit them."""
    text = document.text
    result = Document(document.id, text, meta=dict(document.meta))
    if not names:
        return result
    sentences = split_sentences(text)
    entities = [*names, *_find_attributes(text, sentences, names)]
    links = link(text, read_sentences(text, entities, sentences))
    links += infer_reasons(text, entities)
    linked = {relation.tail for relation in links}
    kept = [index for index, entity in enumerate(entities) if entity.label == NAME or index in linked]
    numbers = {old: new for new, old in enumerate(sorted(kept, key=lambda index: entities[index].start))}
    result.entities = [entities[index] for index in numbers]
    result.relations = [replace(r, head=numbers[r.head], tail=numbers[r.tail]) for r in links]
    return result


def _find_attributes(text: str, sentences: Sequence[Sentence], names: Sequence[Entity]) -> Iterator[Entity]:
    """Spans are sought only in a sentence with a drug and in those that go on from it, and conditions near one too."""
    name_starts, name_ends = [name.start for name in names], [name.end for name in names]
    spans: list[Entity] = []
    goes_on = False
    for (start, end), (_, next_end) in pairwise([*sentences, (0, 0)]):
        is_near = bisect_left(name_starts, start - BEHIND) < bisect_left(name_starts, max(end + AHEAD, next_end))
        if not (is_near or goes_on):
            continue
        words = tokenize(text, start, end)
        own = names[bisect_right(name_ends, start) : bisect_left(name_starts, end)]
        regimens = find_regimens(text, words, own) if own or spans else []
        spans = [*own, *regimens]
        found = [*regimens, *find_conditions(text, words, spans)]
        goes_on = bool(own or (goes_on and found))
        yield from found


def read_lexicon(path: Path) -> list[str]:
    """Read drug names, one a line. Empty lines and those that start with # are skipped."""
    remedy = "Give the lexicon as a text file with one drug name a line."
    if not path.is_file():
        raise FormatError(f"{path}: no such file. {remedy}")
    lines = [line.strip() for line in decode(path.read_bytes(), str(path)).splitlines()]
    names = [line for line in lines if line and not line.startswith("#")]
    if not names:
        raise FormatError(f"{path} holds no drug names. {remedy}")
    if all(_COLUMN_SEPARATOR.search(name) for name in names):
        raise FormatError(f"{path} is a table with several columns. {remedy}")
    return names
