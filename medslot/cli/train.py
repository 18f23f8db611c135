"""`medslot train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import medslot

ModelFolder = Annotated[Path, typer.Option(help="The model folder to write. An interrupted run there is resumed.")]
Settings = Annotated[list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", help="Changes to the config.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a model that is already in --out.")]


def train(
    config: Annotated[str, typer.Argument(help="A YAML file, or the name of a config that ships, such as crf.")],
    data: Annotated[Path, typer.Option(help="A folder with train.jsonl, and perhaps dev and unpaired files.")],
    out: ModelFolder,
    settings: Settings = None,
    force: Force = False,
) -> None:
    """Train a model."""
    from medslot.config import parse_overrides

    announce(out, medslot.train(config, data, out, parse_overrides(settings or []), force=force))


def announce(out: Path, training: dict[str, Any]) -> None:
    score = "" if training["dev_f1"] is None else f", dev F1 {training['dev_f1']:.3f}"
    print(f"Wrote {out} ({training['seconds']:.0f} s{score})")
