"""`medslot sig`."""

from pathlib import Path
from typing import Annotated

import typer

from medslot.cli.options import SOME_NOTES_FAILED, Force, OutFile, reads_notes
from medslot.formats.reading import ReadOptions


@reads_notes(text_column=Annotated[str | None, typer.Option(metavar="C", help="The column that holds the directions.")])
def sig(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT...", help="CSV, TSV, xlsx, Parquet or JSONL; text with a direction a line; or -."
        ),
    ],
    to: Annotated[
        str | None,
        typer.Option(metavar="FORMAT", help="table, jsonl, csv or parquet. By default, by --out's extension."),
    ] = None,
    out: OutFile = None,
    drug_column: Annotated[
        str | None, typer.Option(metavar="C", help="The column that holds each drug's name and strength.")
    ] = None,
    *,
    options: ReadOptions,
    force: Force = False,
) -> None:
    """Turn directions, such as "1-2 tabs q6h prn", into numbers.

    A direction that cannot be read has no steps, and is counted. Only a broken row gives the exit status 3.
    """
    from medslot.pipeline.output import check_destination
    from medslot.pipeline.sig import write_sigs
    from medslot.pipeline.writers import choose_format

    format_name = choose_format(to, out)
    check_destination(out, format_name, inputs, force=force)
    if write_sigs(inputs, format_name, out, options, drug_column, force=force):
        raise typer.Exit(SOME_NOTES_FAILED)
