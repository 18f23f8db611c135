"""`medslot pretrain`."""

from pathlib import Path
from typing import Annotated

import typer

from medslot.cli.train import Force
from medslot.errors import needs_extra


def pretrain(
    encoder: Annotated[
        str, typer.Argument(help="A Hugging Face name or folder, or char-lm for a new character language model.")
    ],
    data: Annotated[Path, typer.Option(help="A data folder, or notes in any form that extract takes.")],
    out: Annotated[Path, typer.Option(help="The folder to write. An interrupted run there is resumed.")],
    settings: Annotated[list[str] | None, typer.Argument(help="key=value settings, such as epochs=1.")] = None,
    force: Force = False,
) -> None:
    """Train a language model on your own text, for a tagger to start from."""
    from medslot.config import parse_overrides

    with needs_extra("train", "medslot pretrain"):
        from medslot.models.pretraining.pretrain import pretrain as pretrain_folder

        record = pretrain_folder(encoder, data, out, parse_overrides(settings or []), force=force)
    chosen = record["history"][record["chosen_epoch"] - 1]
    loss = f"dev loss {chosen['dev_loss']:.3f}" if "dev_loss" in chosen else f"training loss {chosen['loss']:.3f}"
    print(f"Wrote {out} ({record['texts']:,} texts, {loss})")
