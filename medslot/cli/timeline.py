"""`medslot timeline`."""

import logging
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Annotated

import typer

from medslot import DEFAULT_MODEL
from medslot.cli.options import SOME_NOTES_FAILED, Force, Inputs, Model, OutFile, Terminology, Workers, reads_notes
from medslot.formats.reading import ReadOptions

logger = logging.getLogger(__name__)


@reads_notes(keep=None)
def timeline(
    inputs: Inputs,
    model: Model = DEFAULT_MODEL,
    to: Annotated[
        str | None,
        typer.Option(metavar="FORMAT", help="table, jsonl, csv, parquet, omop or html. By default, by --out's ending."),
    ] = None,
    out: OutFile = None,
    ingredient: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this drug, by any name. Repeat it for more.")
    ] = None,
    drug_class: Annotated[
        list[str] | None, typer.Option("--drug-class", "--class", metavar="NAME", help="Only this class of drugs.")
    ] = None,
    on: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only what was taken on this day, or in this month or year.")
    ] = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Only what was taken then or later.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Only what was taken then or earlier.")] = None,
    seen_within: Annotated[
        int | None,
        typer.Option(metavar="DAYS", min=0, help="How long a drug that nothing ends counts after a note names it."),
    ] = None,
    stopped: Annotated[
        bool, typer.Option("--stopped", help="Only what was stopped or held. Dates are then those of the stop.")
    ] = False,
    min_dose: Annotated[str | None, typer.Option(metavar="AMOUNT", help="At least this a day, as '40 mg'.")] = None,
    max_dose: Annotated[str | None, typer.Option(metavar="AMOUNT", help="At most this a day.")] = None,
    min_mme: Annotated[
        float | None, typer.Option(metavar="N", min=0, help="Only opioids that add up to at least this MME a day.")
    ] = None,
    workers: Workers = 1,
    *,
    options: ReadOptions,
    terminology: Terminology = None,
    force: Force = False,
) -> None:
    """List each patient's drug eras, from notes or from the JSONL that extract saved.

    An era is a stretch of one ingredient at one daily dose. Notes with no patient or date are named and left out.
    If some notes fail, they are listed, and the exit status is 3.
    """
    from medslot.clinical.cohorts import Cohort
    from medslot.formats.saved_records import NotesOrRecords
    from medslot.models.folder import model_folder
    from medslot.pipeline.output import check_destination
    from medslot.pipeline.progress import Progress
    from medslot.pipeline.timeline import Timelines
    from medslot.pipeline.timeline_writers import timeline_format, write_timelines

    name = timeline_format(to, out)
    cohort = Cohort.of(
        ingredient=ingredient,
        drug_class=drug_class,
        on=on,
        since=since,
        until=until,
        seen_within=seen_within,
        stopped=stopped,
        min_dose=min_dose,
        max_dose=max_dose,
        min_mme=min_mme,
    )
    check_destination(out, name, [*inputs, model_folder(model), terminology], force=force)
    run = Timelines(cohort, model, terminology, workers)
    with (
        _tidy_when_ended(),
        NotesOrRecords(inputs, options, exclude=[out] if out else []) as source,
        Progress(source.count, 0, bar=out is not None or not sys.stdout.isatty()) as progress,
        closing(run.patients(source, progress)) as patients,
    ):
        eras, people = write_timelines(patients, name, out, force=force)
    logger.info("eras: %s, patients: %s, notes: %s", *(f"{count:,}" for count in (eras, people, run.placed)))
    if run.failed:
        logger.error("notes that failed: %s", f"{run.failed:,}")
        raise typer.Exit(SOME_NOTES_FAILED)


@contextmanager
def _tidy_when_ended() -> Iterator[None]:
    """A scheduler's SIGTERM would otherwise leave patient data among the temporary files."""
    earlier = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)
