"""The work on one batch of notes, from texts to the bytes of the output. Any process can do it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from medslot.config import read_config
from medslot.document import Document
from medslot.files import checksum
from medslot.formats.reading import Failure, Note
from medslot.formats.rows import MEDICATIONS
from medslot.models.folder import CONFIG, model_folder
from medslot.pipeline.extractor import BATCH_CHARACTERS, Extractor, failure_from
from medslot.pipeline.writers import create_writer

# These take under a second over a full batch. A transformer can take many, all of which a kill would lose.
_QUICK_ARCHITECTURES = ("rules", "dictionary", "crf", "fast", "records", "adapted")
_SLOW_BATCH_CHARACTERS = 2_500


@dataclass(frozen=True, slots=True)
class Job:
    """All that decides the output of a note, besides the note."""

    model: str
    format: str
    terminology: Path | None = None
    summary: bool = False
    lexicon: Path | None = None
    keep: tuple[str, ...] = ()

    def start(self) -> "Processor":
        """Load the model."""
        return Processor(self)

    def batch_characters(self) -> int:
        """Return the size of a batch. It goes by the architecture, not the clock, so every run batches alike."""
        # A semisup model holds its learner's folder, and an adapted one its start's.
        configs = [] if self.model == "rules" else model_folder(self.model).rglob(CONFIG)
        is_quick = all(read_config(path).get("model") in (*_QUICK_ARCHITECTURES, "semisup") for path in configs)
        return BATCH_CHARACTERS if is_quick else _SLOW_BATCH_CHARACTERS

    def identity(self) -> dict[str, str]:
        """Describe each part, by the name that a message gives it, so that a change since an interruption shows."""
        return {
            "the model": self.model if self.model == "rules" else _digest(model_folder(self.model)),
            "the terminology": _digest(self.terminology) if self.terminology else "",
            "the lexicon": _digest(self.lexicon) if self.lexicon else "",
            "the output format": f"{self.format} {self.summary} {self.keep}",
            "the version of medslot": version("medslot"),
        }


@dataclass(slots=True)
class Done:
    """The outcome of some notes: their records, in order, and what to report."""

    records: list[Any] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    found: int = 0
    unplaced: int = 0

    def extend(self, other: "Done") -> None:
        self.records += other.records
        self.failures += other.failures
        self.found += other.found
        self.unplaced += other.unplaced


class Processor:
    """A job with its model loaded."""

    def __init__(self, job: Job) -> None:
        self._extractor = Extractor(job.model, job.terminology, summary=job.summary, lexicon=job.lexicon)
        self._of_medications = self._extractor.layout == MEDICATIONS
        self.writer = create_writer(job.format, self._extractor.layout.keeping(job.keep), summary=job.summary)

    def __call__(self, notes: Sequence[Note]) -> Done:
        done = Done()
        for note in self._extractor.attempt(notes):
            done.extend(self._render(note) if isinstance(note, Document) else Done(failures=[note]))
        return done

    def _render(self, document: Document) -> Done:
        try:
            records = [record.encode() for record in self.writer.records(document)]
        except Exception as error:
            return Done(failures=[failure_from(document.id, error)])
        found = len(document.medications if self._of_medications else document.entities)
        return Done(records, [], found, document.meta.get("unplaced", 0))


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
        if "__pycache__" not in file.parts:
            digest.update(bytes.fromhex(checksum(file)))
    return digest.hexdigest()
