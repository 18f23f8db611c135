"""`medslot extract`."""

import typer

from medslot import DEFAULT_MODEL
from medslot.cli.options import (
    SOME_NOTES_FAILED,
    Force,
    Inputs,
    Lexicon,
    Model,
    Out,
    Summary,
    Terminology,
    To,
    Workers,
    reads_notes,
)
from medslot.formats.reading import ReadOptions


@reads_notes()
def extract(
    inputs: Inputs,
    model: Model = DEFAULT_MODEL,
    to: To = None,
    out: Out = None,
    workers: Workers = 1,
    *,
    options: ReadOptions,
    lexicon: Lexicon = None,
    terminology: Terminology = None,
    summary: Summary = False,
    force: Force = False,
) -> None:
    """Find the medications in notes.

    After an interruption, the same command carries on where it stopped. If some notes fail, they are listed, the
    others are written, and the exit status is 3.
    """
    from medslot.formats.notes import NoteSource
    from medslot.models.folder import model_folder
    from medslot.pipeline.job import Job
    from medslot.pipeline.output import check_destination
    from medslot.pipeline.run import run_extraction
    from medslot.pipeline.writers import choose_format

    job = Job(model, choose_format(to, out), terminology, summary, lexicon, tuple(options.columns.keep))
    check_destination(out, job.format, [*inputs, model_folder(model), terminology, lexicon], force=force)
    with NoteSource(inputs, options, exclude=[out] if out else []) as source:
        counts = run_extraction(source, job, out, workers=workers, force=force)
    if counts.failed:
        raise typer.Exit(SOME_NOTES_FAILED)
