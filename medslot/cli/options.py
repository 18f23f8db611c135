"""The options of the commands that read notes and write records."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from medslot.formats.reading import ReadOptions

SOME_NOTES_FAILED = 3

Inputs = Annotated[
    list[Path],
    typer.Argument(
        metavar="INPUT...", help="Text files, folders of them, CSV, TSV, xlsx, Parquet, JSONL or FHIR files, or -."
    ),
]
Model = Annotated[str, typer.Option(metavar="NAME|DIR", help="default, rules, or a folder from 'medslot train'.")]
Workers = Annotated[int, typer.Option(metavar="N", min=1, max=1024, help="Processes to use, one core each.")]
To = Annotated[
    str | None,
    typer.Option(
        metavar="FORMAT",
        help="table, jsonl, csv, parquet, brat, i2b2, conll, fhir, omop or html. By default, by --out's extension.",
    ),
]
Out = Annotated[
    Path | None,
    typer.Option(metavar="PATH", help="The file to write; a folder for brat and i2b2. By default, standard output."),
]
OutFile = Annotated[Path | None, typer.Option(metavar="FILE", help="By default, standard output.")]
Terminology = Annotated[
    Path | None,
    typer.Option(metavar="PATH", help="Add drug codes from RxNorm, the DrugBank vocabulary or a two-column table."),
]
Lexicon = Annotated[Path | None, typer.Option(metavar="FILE", help="More drug names for --model rules, one a line.")]
Summary = Annotated[
    bool, typer.Option("--summary", help="List each drug once a note, with its last status, and allergies apart.")
]
TextColumn = Annotated[str | None, typer.Option(metavar="C", help="The column that holds the notes.")]
IdColumn = Annotated[str | None, typer.Option(metavar="C", help="The column that holds their ids.")]
Encoding = Annotated[str | None, typer.Option(metavar="E", help="Needed only if not UTF-8, UTF-16 or Windows-1252.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the results that are already at --out.")]
PatientColumn = Annotated[str | None, typer.Option(metavar="C", help="The column that holds each note's patient.")]
DateColumn = Annotated[str | None, typer.Option(metavar="C", help="The column that holds each note's date.")]
DateOrder = Annotated[
    str | None, typer.Option(metavar="mdy|dmy|ymd", help="Needed only if no date shows how to read 01/02/2024.")
]
Keep = Annotated[
    list[str] | None, typer.Option(metavar="C", help="A column to copy to the output. Repeat it for more.")
]


def read_options(
    text_column: str | None = None,
    id_column: str | None = None,
    patient_column: str | None = None,
    date_column: str | None = None,
    date_order: str | None = None,
    keep: list[str] | None = None,
    encoding: str | None = None,
) -> "ReadOptions":
    """Gather the options that say how to read the notes."""
    from medslot.formats.columns import Columns
    from medslot.formats.reading import ReadOptions

    columns = Columns(text_column, id_column, patient_column, date_column, keep or ())
    return ReadOptions(columns, encoding, date_order=date_order)
