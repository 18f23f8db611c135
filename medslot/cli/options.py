"""The options of the commands that read notes and write records."""

from collections.abc import Callable
from functools import wraps
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from medslot.formats.columns import Columns
from medslot.formats.reading import ReadOptions

SOME_NOTES_FAILED = 3


def _out(metavar: str, about: str = "") -> Any:
    """Return the option `--out`, for which "-" means the same as leaving it out."""
    about += "By default, standard output."
    return typer.Option(metavar=metavar, help=about, callback=lambda out: None if str(out) == "-" else out)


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
Out = Annotated[Path | None, _out("PATH", "The file to write; a folder for brat and i2b2. ")]
OutFile = Annotated[Path | None, _out("FILE")]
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
_READING = {
    "text_column": TextColumn,
    "id_column": IdColumn,
    "patient_column": PatientColumn,
    "date_column": DateColumn,
    "date_order": DateOrder,
    "keep": Keep,
    "encoding": Encoding,
}


def reads_notes(**changes: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Show a command's `options: ReadOptions` as the options that say how to read notes. Typer has no groups.

    `changes` give one of those another annotation or, with None, leave it out.
    """
    shown = {name: annotation for name, annotation in (_READING | changes).items() if annotation}

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**arguments: Any) -> None:
            text, key, patient, date, date_order, keep, encoding = (arguments.pop(name, None) for name in _READING)
            columns = Columns(text, key, patient, date, keep or ())
            command(options=ReadOptions(columns, encoding, date_order=date_order), **arguments)

        own = signature(command).parameters
        group = [own["options"].replace(name=name, annotation=kind, default=None) for name, kind in shown.items()]
        parameters = [new for name, old in own.items() for new in (group if name == "options" else [old])]
        vars(run)["__signature__"] = Signature(parameters)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate
