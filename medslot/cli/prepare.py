"""`medslot prepare`."""

from pathlib import Path
from typing import Annotated

import typer

import medslot
from medslot.errors import ConfigError
from medslot.preprocessing.corpora import CORPORA


def prepare(
    corpus: Annotated[str, typer.Argument(help=f"One of {', '.join(CORPORA)}.")],
    out: Annotated[Path, typer.Option(help="The data folder to write.")],
    path: Annotated[Path | None, typer.Argument(help="Where the corpus is. By default, where fetch put it.")] = None,
    labelled: Annotated[
        float | None, typer.Option(help="Keep this fraction of the labels; the rest of train becomes unpaired data.")
    ] = None,
    rename: Annotated[list[str] | None, typer.Option(help="OLD=NEW gives a label another name. Repeatable.")] = None,
    silver: Annotated[
        Path | None, typer.Option(help="i2b2: another system's entries, to train on in place of our rules'.")
    ] = None,
    unpaired: Annotated[
        float | None, typer.Option(help="i2b2: set this fraction of the unannotated notes aside as unpaired data.")
    ] = None,
    words: Annotated[
        list[str] | None, typer.Option(help="dictionary: LABEL=FILE, or a folder of LABEL.txt lists. Repeatable.")
    ] = None,
    text_column: Annotated[str | None, typer.Option(help="dictionary: the column that holds the text.")] = None,
    id_column: Annotated[str | None, typer.Option(help="dictionary: the column that holds the id.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the data files that are in --out.")] = False,
) -> None:
    """Turn a corpus into a data folder, and print what it holds and what was dropped."""
    from medslot.preprocessing.corpora.summary import summarise

    result = medslot.prepare(
        corpus,
        path,
        out=out,
        labelled=labelled,
        rename=_new_names(rename or []),
        silver=silver,
        unpaired=unpaired,
        words=words or (),
        text_column=text_column,
        id_column=id_column,
        force=force,
    )
    print(summarise(result))


def _new_names(arguments: list[str]) -> dict[str, str]:
    parts = [argument.partition("=") for argument in arguments]
    if not all(old and new for old, _, new in parts):
        raise ConfigError("--rename takes OLD=NEW, such as Drug=name.")
    return {old: new for old, _, new in parts}
