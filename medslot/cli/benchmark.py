"""`medslot benchmark`."""

from pathlib import Path
from typing import Annotated

import typer

import medslot
from medslot.errors import ModelError


def benchmark(
    configs: Annotated[
        list[str],
        typer.Argument(
            help="Configs by name or path, hf:NAME, model folders or predictions. "
            "Then key=value changes to each config that has the key."
        ),
    ],
    data: Annotated[Path, typer.Option(help="A folder with train.jsonl, dev.jsonl and test.jsonl.")],
    out: Annotated[Path, typer.Option(help="The folder of runs and results. Finished runs there are kept.")],
    seeds: Annotated[int, typer.Option(min=1, help="How many seeds to run, counting up from the config's.")] = 1,
    folds: Annotated[
        int | None, typer.Option(min=2, help="Cross-validate over all labelled documents, in this many folds.")
    ] = None,
    test: Annotated[
        Path | None, typer.Option(help="Score on this other data folder or file, into OUT/on-NAME. Models are reused.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Redo the runs whose settings or data changed.")] = False,
) -> None:
    """Train and score several configs, and compare them."""
    from medslot.config import parse_overrides
    from medslot.experiments.benchmark import results_folder
    from medslot.experiments.report import relation_table, summary_table
    from medslot.experiments.tables import format_markdown

    settings = [argument for argument in configs if "=" in argument and not Path(argument).exists()]
    names = [argument for argument in configs if argument not in settings]
    results = medslot.benchmark(
        names, data, out, parse_overrides(settings), seeds=seeds, folds=folds, test=test, force=force
    )
    print(format_markdown(table for table in (summary_table(results), relation_table(results)) if table.rows))
    print(f"Wrote {results_folder(out, test) / 'results.md'}, with results.json and results.tex")
    if results["failed"]:
        raise ModelError(f"These runs failed, as told above: {', '.join(results['failed'])}. The others are kept.")
