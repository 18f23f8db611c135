"""`medslot convert`."""

from pathlib import Path
from typing import Annotated

import typer

from medslot.cli.options import Force, Out, Summary, Terminology, To, reads_notes
from medslot.formats.reading import ReadOptions


@reads_notes()
def convert(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="INPUT", help="A document file, a CoNLL file, a folder of brat or i2b2 files, plain notes, or -."
        ),
    ],
    to: To = None,
    out: Out = None,
    notes: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The notes of i2b2 entries, if they are in another folder.")
    ] = None,
    *,
    options: ReadOptions,
    terminology: Terminology = None,
    summary: Summary = False,
    force: Force = False,
) -> None:
    """Write labels or predictions in another format.

    Slots that have no offsets are aligned to their text.
    """
    from medslot.pipeline.convert import convert_documents
    from medslot.pipeline.output import check_destination
    from medslot.pipeline.writers import choose_format

    name = choose_format(to, out)
    check_destination(out, name, [source, notes, terminology], force=force)
    convert_documents(source, name, out, options, notes=notes, terminology=terminology, summary=summary, force=force)
