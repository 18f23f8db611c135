"""`medslot evaluate`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Scorer(StrEnum):
    slots = "slots"
    i2b2 = "i2b2"
    n2c2 = "n2c2"
    pharmaconer = "pharmaconer"


def evaluate(
    gold: Annotated[Path, typer.Argument(help="A document or CoNLL file, or a folder of brat or i2b2 files.")],
    pred: Annotated[Path, typer.Argument(help="Predictions for the same ids, in any of those forms.")],
    scorer: Annotated[Scorer, typer.Option(help="Our own scores, or a challenge's official ones.")] = Scorer.slots,
    notes: Annotated[Path | None, typer.Option(help="The folder of notes that i2b2 entries point into.")] = None,
    labels: Annotated[str | None, typer.Option(help="Score only these labels, separated by commas.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one flat JSON object.")] = False,
) -> None:
    """Score predictions against gold."""
    from rich.console import Console

    from medslot.evaluation.evaluate import evaluate as evaluate_files
    from medslot.evaluation.report import score_table

    scores, counts = evaluate_files(gold, pred, scorer.value, notes, labels)
    if as_json:
        print(json.dumps(scores))
    else:
        Console().print(score_table(scores, counts))
