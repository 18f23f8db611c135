"""One run of `medslot extract`: a stream of notes through a model to an output, resumable at any point."""

import hashlib
import logging
import sys
import time
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Protocol

from medslot.document import Document
from medslot.errors import FormatError, OutputError
from medslot.formats.reading import Note
from medslot.formats.table import printable
from medslot.pipeline.extractor import batched
from medslot.pipeline.job import Done, Job
from medslot.pipeline.ledger import Checkpoint
from medslot.pipeline.output import Output, open_output
from medslot.pipeline.progress import Progress
from medslot.pipeline.unique_ids import with_unique_ids
from medslot.pipeline.workers import InProcess, Pool

logger = logging.getLogger(__name__)

_SAVE_SECONDS = 0.5


class Source(Protocol):
    """Notes that can be read more than once, as those of a NoteSource can."""

    def __iter__(self) -> Iterator[Note]: ...
    def count(self) -> int | None: ...
    def stamp(self) -> str: ...


class _Reading:
    """One pass over the notes, with a digest of all that it has handed out."""

    def __init__(self, source: Source) -> None:
        self._notes = with_unique_ids(source)
        self._digest = hashlib.sha256()
        self.marks: deque[tuple[int, str]] = deque()
        """For each batch handed out and not yet written: its size, and the digest after it."""

    def skip(self, count: int) -> str:
        """Pass over the notes that are already done, and return their digest."""
        self._absorb(islice(self._notes, count))
        return self._digest.hexdigest()

    def batches(self, characters: int) -> Iterator[list[Note]]:
        for batch in batched(self._notes, characters):
            self._absorb(batch)
            self.marks.append((len(batch), self._digest.hexdigest()))
            yield batch

    def _absorb(self, notes: Iterable[Note]) -> None:
        for note in notes:
            content = "failed"
            if isinstance(note, Document):
                content = f"{len(note.text)} {note.text}{note.meta, note.patient, note.date}"
            self._digest.update(f"{note.id!r} {content}".encode(errors="surrogatepass"))


def run_extraction(source: Source, job: Job, out: Path | None, *, workers: int = 1, force: bool = False) -> Checkpoint:
    """Write the output of every note that can be read, list the others, and return the final counts."""
    with Pool(job, workers) if workers > 1 else InProcess(job) as backend, open_output(out, backend.writer) as output:
        fresh = Checkpoint(job.identity(), source.stamp()) if out else Checkpoint()
        reading = _resume(source, output, fresh, force=force)
        with Progress(source.count, output.state.notes, bar=out is not None or not sys.stdout.isatty()) as progress:
            try:
                _write_all(backend.map(reading.batches(job.batch_characters())), reading, output, progress)
            except KeyboardInterrupt:
                logger.warning("interrupted%s", "; run the same command to carry on" if out else "")
                raise
        state = output.state
        for failure in output.ledger.failures():
            logger.error("failed: %s: %s", printable(failure.id), failure.cause)
        if state.notes and state.failed == state.notes:
            raise FormatError("No note could be read, so nothing was written.")
        output.finish()
        _report(state, progress.rate(state.notes))
        return state


def _resume(source: Source, output: Output, fresh: Checkpoint, *, force: bool) -> _Reading:
    """Start the output, after the notes of an interrupted run if these and the job are still the same."""
    if earlier := output.earlier():
        reading = _Reading(source)
        changed = [part for part, value in fresh.identity.items() if earlier.identity.get(part) != value]
        if not changed and reading.skip(earlier.notes) != earlier.digest:
            changed = ["the input"]
        if not changed:
            if earlier.stamp != fresh.stamp:
                logger.warning("the input has changed since the interruption, but not in the notes already done")
            logger.info("resuming after %s", _counted(earlier.notes, "note"))
            earlier.stamp = fresh.stamp
            output.start(earlier)
            return reading
        message = f"{' and '.join(changed)} changed since this run was interrupted"
        if not force:
            raise OutputError(f"Cannot resume: {message}. Undo the change, or pass --force to start again.")
        logger.warning("%s; starting again", message)
    output.start(fresh)
    return _Reading(source)


def _write_all(outcomes: Iterable[Done], reading: _Reading, output: Output, progress: Progress) -> None:
    state, saved = output.state, time.monotonic()
    for done in outcomes:
        output.append(done.records)
        output.ledger.add(done.failures)
        size, state.digest = reading.marks.popleft()
        is_first = not state.notes
        state.notes += size
        state.failed += len(done.failures)
        state.found += done.found
        state.unplaced += done.unplaced
        if is_first or time.monotonic() - saved >= _SAVE_SECONDS:
            output.save()
            saved = time.monotonic()
        progress.update(state.notes)
    output.save()


def _report(state: Checkpoint, rate: float) -> None:
    notes = _counted(state.notes - state.failed, "note")
    logger.info("%s in %s (%.1f notes/s)", _counted(state.found, "mention"), notes, rate)
    if state.unplaced:
        logger.info(
            "%s could not be placed in the text, and made no record", _counted(state.unplaced, "generated value")
        )
    if state.failed:
        logger.error("%s failed; the output holds the rest", _counted(state.failed, "note"))


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
