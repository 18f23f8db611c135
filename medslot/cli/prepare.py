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
        str | None, typer.Option(help="Train on the labels of 'rules' (mtsamples), or on a folder of entries (i2b2).")
    ] = None,
    unpaired: Annotated[
        float | None, typer.Option(help="Set this fraction of the notes with silver labels aside as unpaired data.")
    ] = None,
    medication_sentences: Annotated[
        bool, typer.Option("--medication-sentences", help="i2b2: keep only the sentences that name a drug.")
    ] = False,
    sentences: Annotated[
        int | None, typer.Option(min=0, help="Silver mtsamples: fill train up to this size. By default, the paper's.")
    ] = None,
    rows: Annotated[
        list[Path] | None, typer.Option(help="Silver mtsamples: MIMIC tables to write sentences from. Repeatable.")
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
        medication_sentences=medication_sentences,
        sentences=sentences,
        rows=rows or (),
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
