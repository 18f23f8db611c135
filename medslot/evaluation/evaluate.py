"""From files of gold and predictions to scores, our own or a challenge's."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from medslot.document import Document
from medslot.errors import ConfigError, FormatError, suggest
from medslot.evaluation.counts import Counts
from medslot.evaluation.official.i2b2 import score_i2b2
from medslot.evaluation.official.n2c2 import score_n2c2
from medslot.evaluation.official.pharmaconer import score_pharmaconer
from medslot.evaluation.scores import pair_documents, score_pairs
from medslot.formats.annotations import labels_in
from medslot.formats.labelled import labelled_reader

OFFICIAL: dict[str, Callable[[Path, Path], dict[str, float]]] = {
    "i2b2": score_i2b2,
    "n2c2": score_n2c2,
    "pharmaconer": score_pharmaconer,
}


def evaluate(
    gold: Path, pred: Path, scorer: str = "slots", notes: Path | None = None, labels: Sequence[str] | str | None = None
) -> tuple[dict[str, float], dict[str, Counts | None]]:
    """Return the flat scores and, of our own, the counts behind them."""
    for path in filter(None, (gold, pred, notes)):
        if not path.exists():
            raise FormatError(f"{path}: no such file or folder. Check the path.")
    if scorer == "slots":
        return _own_scores(gold, pred, notes, labels or None)
    if scorer not in OFFICIAL:
        raise ConfigError(f"'{scorer}' is not a scorer. {suggest(scorer, ['slots', *OFFICIAL])}")
    if labels:
        raise ConfigError(f"The {scorer} scorer has fixed labels. Leave out --labels.")
    return score_i2b2(gold, pred, notes) if scorer == "i2b2" else OFFICIAL[scorer](gold, pred), {}


def _own_scores(
    gold: Path, pred: Path, notes: Path | None, labels: Sequence[str] | str | None
) -> tuple[dict[str, float], dict[str, Counts | None]]:
    right, given = read_labelled(gold, notes), read_labelled(pred, notes)
    known = labels_in(right)
    if not right:
        raise FormatError(f"{gold} holds no documents. Give a split that has some.")
    if not known:
        raise FormatError(f"{gold} has no labelled spans or slots to score against. Give a labelled split.")
    wanted = [label.strip() for label in labels.split(",")] if isinstance(labels, str) else labels
    for label in wanted or ():
        if label not in known:
            raise ConfigError(f"{gold} has no label '{label}'. {suggest(label, known)}")
    try:
        pairs = pair_documents(right, given)
    except FormatError as error:
        raise FormatError(f"{gold} and {pred}: {error}") from None
    return score_pairs(pairs, wanted)


def read_labelled(path: Path, notes: Path | None) -> list[Document]:
    """Read gold or predictions in any of the forms that hold labels."""
    if not (read := labelled_reader(path, notes)):
        remedy = "For a data folder, give its test.jsonl" if path.is_dir() else "Write predictions with --to jsonl"
        raise FormatError(f"{path} holds no documents as JSON Lines, CoNLL, brat or i2b2 entries. {remedy}.")
    return list(read(Counter()))
