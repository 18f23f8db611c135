"""`medslot evaluate`."""

import json
from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from medslot.errors import ConfigError, FormatError, suggest

if TYPE_CHECKING:
    from medslot.document import Document
    from medslot.evaluation.counts import Counts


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

    from medslot.evaluation.report import score_table

    for path in filter(None, (gold, pred, notes)):
        if not path.exists():
            raise FormatError(f"{path}: no such file or folder. Check the path.")
    if scorer is Scorer.slots:
        scores, counts = _own_scores(gold, pred, notes, labels)
    elif labels:
        raise ConfigError(f"The {scorer} scorer has fixed labels. Leave out --labels.")
    else:
        scores, counts = _official_scores(scorer, gold, pred, notes), {}
    if as_json:
        print(json.dumps(scores))
    else:
        Console().print(score_table(scores, counts))


def _own_scores(
    gold: Path, pred: Path, notes: Path | None, labels: str | None
) -> tuple[dict[str, float], dict[str, "Counts | None"]]:
    from medslot.evaluation.scores import pair_documents, score_pairs
    from medslot.formats.annotations import labels_in

    right, given = _read(gold, notes), _read(pred, notes)
    known = labels_in(right)
    if not right:
        raise FormatError(f"{gold} holds no documents. Give a split that has some.")
    if not known:
        raise FormatError(f"{gold} has no labelled spans or slots to score against. Give a labelled split.")
    wanted = [label.strip() for label in labels.split(",")] if labels else None
    for label in wanted or ():
        if label not in known:
            raise ConfigError(f"{gold} has no label '{label}'. {suggest(label, known)}")
    try:
        pairs = pair_documents(right, given)
    except FormatError as error:
        raise FormatError(f"{gold} and {pred}: {error}") from None
    return score_pairs(pairs, wanted)


def _read(path: Path, notes: Path | None) -> list["Document"]:
    from medslot.formats.labelled import labelled_reader

    if not (read := labelled_reader(path, notes)):
        remedy = "For a data folder, give its test.jsonl" if path.is_dir() else "Write predictions with --to jsonl"
        raise FormatError(f"{path} holds no documents as JSON Lines, CoNLL, brat or i2b2 entries. {remedy}.")
    return list(read(Counter()))


def _official_scores(scorer: Scorer, gold: Path, pred: Path, notes: Path | None) -> dict[str, float]:
    from medslot.evaluation.official.i2b2 import score_i2b2
    from medslot.evaluation.official.n2c2 import score_n2c2
    from medslot.evaluation.official.pharmaconer import score_pharmaconer

    if scorer is Scorer.i2b2:
        return score_i2b2(gold, pred, notes)
    return score_n2c2(gold, pred) if scorer is Scorer.n2c2 else score_pharmaconer(gold, pred)
