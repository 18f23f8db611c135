"""Notes or saved records as a stream of Documents with medications, for the commands that build on those."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from medslot.clinical.concepts import ConceptLinker, read_terminology
from medslot.clinical.records import with_judgements
from medslot.document import Document
from medslot.errors import ConfigError
from medslot.formats.reading import Note, ReadOptions
from medslot.formats.rows import MEDICATIONS
from medslot.formats.saved_records import NotesOrRecords, SavedNote
from medslot.languages.dates import parse_date
from medslot.pipeline.extractor import (
    BATCH_CHARACTERS,
    Extractor,
    as_document,
    batched,
    failure_from,
    is_dataframe,
    shared_extractor,
)
from medslot.pipeline.job import Done, Job, Processor
from medslot.pipeline.unique_ids import with_unique_ids
from medslot.pipeline.workers import InProcess, Pool
from medslot.pipeline.writers import Writer, create_writer

Work = Callable[[Document], Iterable[Any]]

_FILE_NAME = re.compile(r"[^\n]*\.(?:txt|csv|tsv|xlsx|parquet|jsonl?|ndjson)(?:\.gz)?|[^\s]*/[^\s]*", re.IGNORECASE)
_NO_WRITER = create_writer("jsonl", MEDICATIONS)


def _itself(document: Document) -> list[Document]:
    return [document]


@dataclass(frozen=True, slots=True)
class RecordsJob(Job):
    """A job whose output is `work` on each note with its records. `work` is sent to workers, so it must pickle."""

    work: Work = _itself
    writer: Writer = _NO_WRITER
    needs_model: bool = True

    def start(self) -> "_RecordsProcessor":
        return _RecordsProcessor(self)

    def batch_characters(self) -> int:
        return Job.batch_characters(self) if self.needs_model else 10 * BATCH_CHARACTERS


class _RecordsProcessor(Processor):
    def __init__(self, job: RecordsJob) -> None:
        self.writer, self._work, self._needs_model = job.writer, job.work, job.needs_model
        self._linker = ConceptLinker(terminology=read_terminology(job.terminology)) if job.terminology else None
        if job.needs_model:
            is_plain = not (job.terminology or job.lexicon)
            self._extractor = (
                shared_extractor(job.model) if is_plain else Extractor(job.model, job.terminology, lexicon=job.lexicon)
            )
            if self._extractor.layout != MEDICATIONS:
                raise ConfigError(f"The model {job.model} has no drug 'name' label. Choose another --model.")

    def __call__(self, notes: Sequence[Note]) -> Done:
        unread = [note for note in notes if not isinstance(note, SavedNote)]
        read = iter(self._extractor.attempt(unread) if self._needs_model else unread)
        done = Done()
        for note in (note if isinstance(note, SavedNote) else next(read) for note in notes):
            done.extend(self._render(note) if isinstance(note, Document) else Done(failures=[note]))
        return done

    def _render(self, document: Document) -> Done:
        try:
            if isinstance(document, SavedNote):
                document = with_judgements(self._linker.link_document(document) if self._linker else document)
            return Done(list(self._work(document)), found=len(document.medications))
        except Exception as error:
            return Done(failures=[failure_from(document.id, error)])


def stream_records(
    notes: Iterable[Note],
    work: Work = _itself,
    *,
    model: str | Path = "default",
    terminology: Path | None = None,
    lexicon: Path | None = None,
    workers: int = 1,
) -> Iterator[Done]:
    """Yield, batch by batch and in order, all that `work` gives for each note, and the notes that failed."""
    job = RecordsJob(str(model), "", terminology, lexicon=lexicon, work=work, needs_model=needs_model(notes))
    with Pool(job, workers) if workers > 1 else InProcess(job) as backend:
        yield from backend.map(batched(with_unique_ids(notes), job.batch_characters()))


def needs_model(notes: Iterable[Note]) -> bool:
    """Tell whether any note may lack its records. A stream that can be read only once may."""
    if isinstance(notes, list):
        return not all(isinstance(note, SavedNote) for note in notes)
    return getattr(notes, "needs_model", True)


@contextmanager
def python_notes(notes: Any, options: ReadOptions) -> Iterator[Iterable[Note]]:
    """Yield the notes of a Python argument: a text, a Document, a path, a frame, or many texts, Documents or Paths."""
    many: Any = [notes] if isinstance(notes, str | Document | os.PathLike) else notes
    if is_dataframe(notes):
        from medslot.pipeline.frames import frame_notes

        yield frame_notes(notes, options)
    elif isinstance(many, Sequence) and many and all(map(is_path, many)):
        with NotesOrRecords([Path(path) for path in many], options) as source:
            yield source
    else:
        documents = (_with_iso_date(as_document(item, position)) for position, item in enumerate(many))
        given = (SavedNote.of(document) if document.medications else document for document in documents)
        yield list(given) if isinstance(many, Sequence) else given


def is_path(value: object) -> bool:
    """A string is a note, unless it is written like the name of a file or folder: "notes.csv", "data/notes"."""
    if isinstance(value, str) and _FILE_NAME.fullmatch(value[:4096]):
        return ("." in value[-8:] and " " not in value) or os.path.exists(value)  # noqa: PTH110 (it never raises)
    return isinstance(value, os.PathLike)


def _with_iso_date(document: Document) -> Document:
    """A caller's Document may spell its date in any way, as a file may."""
    return document if document.date is None else replace(document, date=parse_date(document.date))
