"""The `adapted` model: any model, followed by corrections to its names, its links and roles, and its judgements."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from safetensors.numpy import load_file, save

from medslot.clinical.records import build_records
from medslot.document import Document
from medslot.errors import ConfigError
from medslot.files import write_text
from medslot.models.adapted.head import Head
from medslot.models.adapted.judgements import correct_judgements
from medslot.models.adapted.links import correct_links
from medslot.models.adapted.names import correct_names
from medslot.models.base import Model, ModelConfig, Report, Run
from medslot.models.data import TrainingData
from medslot.models.folder import load_model, save_model

NAMES, LINKS, JUDGEMENTS = "names", "links", "judgements"
_START, _WORDS, _WEIGHTS = "start", "corrections.json", "corrections.safetensors"


class Corrections:
    """A head that had nothing to correct is absent, and costs no time."""

    def __init__(self, heads: Mapping[str, Head]) -> None:
        self.heads = dict(heads)

    def apply(self, documents: Sequence[Document]) -> list[Document]:
        """Take a model's documents, with their records built. Their medications are changed in place."""
        if NAMES in self.heads:
            documents = [correct_names(self.heads[NAMES], document) for document in documents]
        if LINKS in self.heads:
            documents = [correct_links(self.heads[LINKS], document) for document in documents]
        if JUDGEMENTS in self.heads:
            correct_judgements(self.heads[JUDGEMENTS], documents)
        return list(documents)

    def save(self, folder: Path) -> None:
        """The words come last, so `is_in` is true only of complete files."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _WEIGHTS).write_bytes(save({name: head.weights for name, head in self.heads.items()}))
        words = {name: {"features": head.features, "phrases": head.phrases} for name, head in self.heads.items()}
        write_text(folder / _WORDS, json.dumps(words) + "\n")

    @staticmethod
    def is_in(folder: Path) -> bool:
        return (folder / _WORDS).exists()

    @classmethod
    def load(cls, folder: Path) -> "Corrections":
        weights, words = load_file(folder / _WEIGHTS), json.loads((folder / _WORDS).read_bytes())
        return cls({name: Head(weights=weights[name], **own) for name, own in words.items()})


class AdaptedModel(Model[ModelConfig]):
    config_type = ModelConfig
    start: Model[Any]
    corrections: Corrections

    def fit(self, data: TrainingData, run: Run) -> Report:
        raise ConfigError("An 'adapted' model is made by 'medslot adapt'. To go on from one, give it as --start.")

    def predict(self, documents: Sequence[Document]) -> list[Document]:
        return self.corrections.apply(predict_records(self.start, documents))

    def save(self, folder: Path) -> None:
        save_model(self.start, folder / _START)
        self.corrections.save(folder)

    def load(self, folder: Path) -> None:
        self.start, self.corrections = load_model(folder / _START), Corrections.load(folder)


def predict_records(model: Model[Any], documents: Sequence[Document]) -> list[Document]:
    """The baseline links and judges for a model that does not."""
    return [build_records(document).with_entities() for document in model.predict(documents)]
