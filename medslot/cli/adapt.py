"""`medslot adapt`."""

from pathlib import Path
from typing import Annotated

import typer

from medslot.cli.train import Force, ModelFolder, Settings, announce


def adapt(
    notes: Annotated[Path, typer.Argument(help="A folder or table of notes, as for extract. No labels are needed.")],
    out: ModelFolder,
    settings: Settings = None,
    config: Annotated[str, typer.Option(help="A semisup config, by name or path.")] = "adapt",
    max_notes: Annotated[int, typer.Option(min=1, help="Learn from a random sample of this many notes.")] = 5000,
    text_column: Annotated[str | None, typer.Option(metavar="C", help="The column that holds the notes.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="E", help="As for extract.")] = None,
    force: Force = False,
) -> None:
    """Adapt a model to your own notes, with no labels."""
    from medslot.config import parse_overrides
    from medslot.files import check_output
    from medslot.formats.columns import Columns
    from medslot.formats.notes import NoteSource
    from medslot.formats.reading import ReadOptions
    from medslot.semisup.adapt import adapt as adapt_to

    check_output(out, [notes], force=True)
    options = ReadOptions(Columns(text_column, None), encoding, with_dates=False)
    with NoteSource([notes], options, exclude=[out]) as source:
        training = adapt_to(source, out, config, parse_overrides(settings or []), max_notes=max_notes, force=force)
    announce(out, training)
