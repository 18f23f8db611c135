"""Rows of a benchmark that it does not train: another tool's predictions, or a model that is already trained."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from medslot.config import config_names
from medslot.document import Document
from medslot.errors import FormatError
from medslot.evaluation.evaluate import read_labelled
from medslot.evaluation.items import placed_on
from medslot.evaluation.scores import pair_documents
from medslot.experiments.plan import PREDICTIONS, RECORD, Folders, digest_files, read_record
from medslot.experiments.run import keep_run, predict
from medslot.formats.jsonl import read_documents
from medslot.formats.labelled import labelled_reader
from medslot.models.folder import MANIFEST, model_folder

_SEED = 1
_COMMON_NAMES = ("predictions", "model")


def is_outside(argument: str) -> bool:
    """Tell predictions and model folders from configs. A config's name wins over a folder of that name."""
    path = model_folder(argument)
    if argument in config_names() or path.suffix in (".yaml", ".yml", ".json"):
        return False
    return path.is_dir() or path.suffix == ".jsonl" or labelled_reader(path) is not None


@dataclass(frozen=True)
class OutsideJob:
    source: str
    folders: Folders

    @property
    def title(self) -> str:
        """Name the row after its file or, if every tool's has that name, after the folder above."""
        path = Path(self.source).resolve()
        name = path.name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem
        return path.parent.name if name in _COMMON_NAMES else name

    @property
    def folder(self) -> Path:
        return self.folders.scores / self.title / f"seed-{_SEED}"

    @property
    def is_model(self) -> bool:
        return (model_folder(self.source) / MANIFEST).exists()

    @cached_property
    def digest(self) -> str:
        path = model_folder(self.source)
        if self.is_model:
            return digest_files(sorted(filter(Path.is_file, path.iterdir())))
        return digest_files(sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path])

    def changes(self) -> list[str]:
        record = self.folder / RECORD
        return ["its source"] if record.exists() and read_record(record)["model_digest"] != self.digest else []

    def is_finished(self, data_digest: str) -> bool:
        has_files = (self.folder / RECORD).exists() and (self.folder / PREDICTIONS).exists()
        return has_files and not self.changes() and read_record(self.folder / RECORD)["data_digest"] == data_digest

    def run(self, data_digest: str) -> None:
        gold = list(read_documents(self.folders.test))
        predicted, speed = predict(self.source, gold) if self.is_model else (self.read(gold), {})
        record = {"config": self.title, "seed": _SEED, "fold": None, "settings": {"model": "outside"}, "overrides": {}}
        digests = {"data_digest": data_digest, "training_digest": None, "model_digest": self.digest}
        keep_run(self.folder, self.folders, gold, predicted, {**record, **digests, "dev_f1": None, "timing": speed})

    def read(self, gold: list[Document]) -> list[Document]:
        """Return the predictions in the gold's order, with offsets."""
        if not Path(self.source).exists():
            raise FormatError(f"{self.source}: no such file. Check the path.")
        given = read_labelled(Path(self.source), None)
        try:
            return [placed_on(*pair) for pair in pair_documents(gold, given)]
        except FormatError as error:
            raise FormatError(f"{self.folders.test} and {self.source}: {error}") from None
