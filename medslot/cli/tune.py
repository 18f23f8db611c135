"""`medslot tune`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import medslot


class Sampler(StrEnum):
    tpe = "tpe"
    grid = "grid"


def tune(
    config: Annotated[str, typer.Argument(help="A YAML file, or the name of a config that ships, such as joint.")],
    data: Annotated[Path, typer.Option(help="A folder with train.jsonl and dev.jsonl.")],
    out: Annotated[Path, typer.Option(help="The folder of the study. One that is already there goes on.")],
    settings: Annotated[list[str] | None, typer.Argument(help="key=value changes that hold for every trial.")] = None,
    trials: Annotated[
        int | None, typer.Option(min=1, help="Trials in all, with earlier calls'. By default 20, or the whole grid.")
    ] = None,
    search: Annotated[
        list[str] | None,
        typer.Option(
            help="key=a,b,c or key=low:high or key=low:high:log. Repeatable. By default the four loss weights, "
            "or else the learning rates and the regularisation."
        ),
    ] = None,
    sampler: Annotated[Sampler, typer.Option(help="How to choose the next trial.")] = Sampler.tpe,
    prune: Annotated[bool, typer.Option(help="Stop a trial that falls behind the median.")] = True,
    force: Annotated[bool, typer.Option("--force", help="Delete the study in --out and start again.")] = False,
) -> None:
    """Search for the settings with the best dev F1."""
    from medslot.config import parse_overrides
    from medslot.experiments.space import format_point

    overrides = parse_overrides(settings or [])
    best = medslot.tune(
        config,
        data,
        out,
        overrides,
        search=search or (),
        sampler=sampler.value,
        trials=trials,
        prune=prune,
        force=force,
    )
    print(f"Best of {best.trials} trials: dev F1 {best.dev_f1:.3f} with {format_point(best.values)}")
    print(f"Wrote {out / 'best.yaml'}")
