"""`medslot reconcile`."""

from pathlib import Path
from typing import Annotated

import typer

from medslot import DEFAULT_MODEL
from medslot.cli.options import (
    SOME_NOTES_FAILED,
    Force,
    Inputs,
    Lexicon,
    Model,
    OutFile,
    Terminology,
    Workers,
    reads_notes,
)
from medslot.formats.reading import ReadOptions


@reads_notes()
def reconcile(
    inputs: Inputs,
    orders: Annotated[
        Path | None,
        typer.Option(metavar="TABLE", help="Orders to compare: CSV, xlsx, Parquet, MIMIC's PRESCRIPTIONS or FHIR."),
    ] = None,
    model: Model = DEFAULT_MODEL,
    to: Annotated[
        str | None,
        typer.Option(metavar="FORMAT", help="table, jsonl, csv, parquet or html. By default, by --out's extension."),
    ] = None,
    out: OutFile = None,
    workers: Workers = 1,
    *,
    options: ReadOptions,
    lexicon: Lexicon = None,
    terminology: Terminology = None,
    force: Force = False,
) -> None:
    """List what each note's patient came in on, what they leave on, and what changed.

    INPUT may be the JSONL that 'medslot extract' saved, whose records are used as they are. Resuming and the exit
    status are as for extract.
    """
    from medslot.models.folder import model_folder
    from medslot.pipeline.output import check_destination
    from medslot.pipeline.reconcile import write_lists
    from medslot.pipeline.records_stream import RecordsJob
    from medslot.pipeline.writers import choose_format

    job = RecordsJob(model, choose_format(to, out), terminology, lexicon=lexicon, keep=tuple(options.columns.keep))
    check_destination(out, job.format, [*inputs, orders, model_folder(model), terminology, lexicon], force=force)
    if write_lists(inputs, job, out, options, orders, workers=workers, force=force):
        raise typer.Exit(SOME_NOTES_FAILED)
