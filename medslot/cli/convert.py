"""`medslot convert`."""

from pathlib import Path
from typing import Annotated

import typer

from medslot.cli.options import (
    DateColumn,
    DateOrder,
    Encoding,
    Force,
    IdColumn,
    Keep,
    Out,
    PatientColumn,
    Summary,
    Terminology,
    TextColumn,
    To,
    read_options,
)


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
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    patient_column: PatientColumn = None,
    date_column: DateColumn = None,
    date_order: DateOrder = None,
    keep: Keep = None,
    encoding: Encoding = None,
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

    out = None if str(out) == "-" else out
    name = choose_format(to, out)
    check_destination(out, name, [source, notes, terminology], force=force)
    options = read_options(text_column, id_column, patient_column, date_column, date_order, keep, encoding)
    convert_documents(source, name, out, options, notes=notes, terminology=terminology, summary=summary, force=force)
