"""The `records` model: one network finds the spans, links them, and judges each mention and each number."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from medslot.clinical.assembly import assemble
from medslot.document import MEDICATION_LABELS, NAME, Document
from medslot.errors import ConfigError, FormatError, needs_extra
from medslot.models.base import Model, Report, Run
from medslot.models.data import TrainingData
from medslot.models.fast.decoding import fit_calibration
from medslot.models.folder import load_model
from medslot.models.records.config import RecordsConfig
from medslot.models.records.reader import Network, Reader
from medslot.models.records.weights import GRAPHS, Calibration, ExportedNetwork, Weights
from medslot.preprocessing.alignment import with_spans

_TAKEN_OVER = {"width", "hidden", "layers", "reads_exports"}


class RecordsModel(Model[RecordsConfig]):
    config_type = RecordsConfig
    weights: Weights

    def fit(self, data: TrainingData, run: Run) -> Report:
        with needs_extra("train", "Training the records model"):
            from medslot.models.records.export import export
            from medslot.models.records.training import Trainer

        documents = [with_spans(document)[0] for document in data.train]
        if not any(entity.label == NAME for document in documents for entity in document.entities):
            raise FormatError(
                "The data folder's train.jsonl is missing or marks no drug 'name', which the records model needs. "
                "Make one with 'medslot prepare', or use a tagger for other labels."
            )
        start = self._take_over(self.config.warm_start) if self.config.warm_start else None
        self.labels = list(MEDICATION_LABELS)
        trainer = Trainer(documents, self.config, start)
        self._live = trainer.live
        self._use(trainer.live, {})
        report = trainer.train(run, (lambda: self.dev_f1(data.dev)) if data.dev else None)
        weights = export(trainer.live)
        network: Network = trainer.live if self.config.encoder else ExportedNetwork(weights)
        self._use(network, {})
        self.weights = replace(weights, calibration=self._calibration(data.dev))
        self._use(network, self.weights.calibration)
        report.dev_f1 = self.dev_f1(data.dev) if data.dev else None
        return report

    def predict(self, documents: Sequence[Document]) -> list[Document]:
        return list(map(assemble, documents, self.reader.read_all([document.text for document in documents])))

    def save(self, folder: Path) -> None:
        self.weights.save(folder)
        if self.config.encoder:
            from medslot.models.records.training import save_teacher

            save_teacher(self._live, folder)

    def load(self, folder: Path) -> None:
        self.weights = Weights.load(folder, () if self.config.encoder else GRAPHS)
        if self.config.encoder:
            with needs_extra("train", "A records model with an encoder"):
                from medslot.models.records.training import load_teacher

            self._live = load_teacher(folder, self.weights.features, self.config)
        self._use(self._live if self.config.encoder else ExportedNetwork(self.weights), self.weights.calibration)

    def _use(self, network: Network, calibration: Calibration) -> None:
        self.reader = Reader(network, self.config, calibration)

    def _take_over(self, name: str) -> Weights:
        source = load_model(name)
        if not isinstance(source, RecordsModel):
            raise ConfigError(
                f"warm_start: '{name}' is a {source.config.model} model. Give 'default' or a records model's folder."
            )
        self.config = self.config.model_copy(update=source.config.model_dump(include=_TAKEN_OVER))
        return source.weights

    def _calibration(self, dev: Sequence[Document]) -> Calibration:
        """Make scores say how often, on dev, such a span was exact, and such a status, time and action all right."""
        spans, judgements = [], []
        for document, predicted in zip(dev, self.predict(dev), strict=True):
            gold = {(entity.label, entity.start, entity.end) for entity in with_spans(document)[0].entities}
            spans += [(e.score or 0.0, (e.label, e.start, e.end) in gold) for e in predicted.entities]
            labelled = {m.name.start: (m.status, m.when, m.action) for m in document.medications if m.when}
            judgements += [
                (m.status_score or 0.0, (m.status, m.when, m.action) == labelled[m.name.start])
                for m in predicted.medications
                if m.name.start in labelled
            ]
        found = {"spans": spans, "judgements": judgements}
        return {name: fit_calibration(*zip(*pairs, strict=True)) for name, pairs in found.items() if pairs}
