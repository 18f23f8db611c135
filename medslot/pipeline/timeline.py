"""Notes in any order to each patient's eras, in bounded memory."""

import logging
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path

from medslot.clinical.cohorts import Cohort
from medslot.era import Era
from medslot.errors import FormatError
from medslot.formats.reading import Note, shown_id
from medslot.formats.table import printable
from medslot.pipeline.patients import LINE_COLUMNS, Line, eras_of, note_line
from medslot.pipeline.progress import Progress
from medslot.pipeline.records_stream import stream_records
from medslot.pipeline.sorting import sorted_rows

logger = logging.getLogger(__name__)

_IDS_A_LINE = 20


@dataclass(slots=True)
class Timelines:
    """One run, with its counts."""

    cohort: Cohort
    model: str | Path
    terminology: Path | None = None
    workers: int = 1
    placed: int = 0
    failed: int = 0
    doubts: Counter[str] = field(default_factory=Counter)

    def patients(self, notes: Iterable[Note], progress: Progress | None = None) -> Generator[list[Era], None, None]:
        """Yield the chosen eras of each patient who has any, by patient. Notes that are left out are named."""
        order = "observations IS NULL, CASE WHEN observations IS NOT NULL THEN patient END, patient IS NULL, id"
        with sorted_rows(self._lines(notes, progress), LINE_COLUMNS, order) as lines:
            for patient, group in groupby(lines, key=lambda line: line[3] and line[1]):
                if not patient:
                    self._name_unplaced(group)
                elif eras := eras_of(group, self.cohort, self.terminology, self.doubts):
                    yield eras
        report_doubts(self.doubts)

    def _lines(self, notes: Iterable[Note], progress: Progress | None) -> Iterator[Line]:
        read = 0
        batches = stream_records(notes, note_line, model=self.model, terminology=self.terminology, workers=self.workers)
        for done in batches:
            for failure in done.failures:
                logger.error("failed: %s: %s", printable(failure.id), failure.cause)
            self.failed += len(done.failures)
            self.placed += sum(map(bool, map(itemgetter(3), done.records)))
            read += len(done.records)
            if progress:
                progress.update(read + self.failed)
            yield from done.records
        if self.failed and not read:
            raise FormatError("No note could be read, so nothing was written.")

    def _name_unplaced(self, lines: Iterator[Line]) -> None:
        if not self.placed:
            ids = [line[0] for line in islice(lines, 3)]
            raise FormatError(
                f"No note has both a patient and a date ({len(ids) + sum(1 for _ in lines):,} read: {_named(ids)}). "
                "Give a table with those columns, and name them with --patient-column and --date-column; "
                "for saved records, do so when you extract them."
            )
        for lacks, group in groupby(lines, key=lambda line: "date" if line[1] else "patient"):
            while ids := [line[0] for line in islice(group, _IDS_A_LINE)]:
                logger.warning("no %s: %s", lacks, _named(ids))
                self.doubts[f"notes left out, as they have no {lacks}"] += len(ids)


def report_doubts(doubts: Counter[str]) -> None:
    """Say how much was left out, and why."""
    for what, count in (+doubts).items():
        logger.warning("%s: %s", what, f"{count:,}")


def _named(ids: Iterable[str]) -> str:
    return ", ".join(printable(key) if shown_id(key) else "(an id that may be text)" for key in ids)
