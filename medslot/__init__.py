"""Turn clinical notes into medication records. Nothing heavy is imported until a model is loaded."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from medslot import telemetry  # noqa: F401 (it must run before any dependency is imported)
from medslot.document import Document

if TYPE_CHECKING:
    from medslot.experiments.tune import Best
    from medslot.pipeline.extractor import Extractor
    from medslot.preprocessing.corpora.corpus import Corpus

__all__ = [
    "DEFAULT_MODEL",
    "Document",
    "adapt",
    "benchmark",
    "cohort",
    "evaluate",
    "extract",
    "load",
    "prepare",
    "reconcile",
    "sig",
    "timeline",
    "train",
    "tune",
]

DEFAULT_MODEL = "default"


def load(
    model: str | Path = DEFAULT_MODEL,
    *,
    terminology: str | Path | None = None,
    summary: bool = False,
    lexicon: str | Path | None = None,
) -> "Extractor":
    """Load `default`, `rules` or a model folder. Call the result on a text, or use its `pipe` and `dataframe`."""
    from medslot.pipeline.extractor import Extractor

    return Extractor(model, terminology, summary=summary, lexicon=lexicon)


@overload
def extract(text: str, model: str | Path = ...) -> Document: ...
@overload
def extract(text: Any, model: str | Path = ..., **options: Any) -> Any: ...
def extract(text: Any, model: str | Path = DEFAULT_MODEL, **options: Any) -> Any:
    """Return a Document for a text, or a frame of rows for a frame of notes. The model is loaded once.

    A pandas, Polars, Arrow or DuckDB frame takes the `options` of `Extractor.dataframe`, such as `text_column`.
    """
    from medslot.pipeline.extractor import is_dataframe, shared_extractor

    extractor = shared_extractor(str(model))
    return extractor.dataframe(text, **options) if is_dataframe(text) else extractor(text)


def reconcile(notes: Any, model: str | Path = DEFAULT_MODEL, *, orders: Any = None, **options: Any) -> Any:
    """Return each note's drugs, before and after, and with `orders` (a path or a frame) its discrepancies.

    A text or a Document gives a ReconciledNote; many of them or a path, an iterator of those; and a frame, a frame
    of rows. `options` are those of the command, such as `text_column` and `workers`.
    """
    from medslot.pipeline.reconcile import reconcile_notes

    return reconcile_notes(notes, model, orders, **options)


def timeline(notes: Any, model: str | Path = DEFAULT_MODEL, **options: Any) -> Any:
    """Return each patient's drug eras as a frame, from a frame of notes, Documents, or a path to notes or records.

    `options` are those of the command, such as `patient_column`, `workers`, and the filters of `cohort`.
    """
    from medslot.pipeline.timeline_frames import timeline_frame

    return timeline_frame(notes, model, **options)


def cohort(eras: Any, **filters: Any) -> Any:
    """Return the rows of a timeline's frame that fit all the filters.

    They are ingredient, drug_class, on, since, until, seen_within, stopped, min_dose, max_dose and min_mme.
    """
    from medslot.pipeline.timeline_frames import cohort_frame

    return cohort_frame(eras, **filters)


def sig(
    text: Any,
    drug: str | None = None,
    *,
    text_column: str | None = None,
    drug_column: str | None = None,
    id_column: str | None = None,
    patient_column: str | None = None,
    date_column: str | None = None,
    date_order: str | None = None,
    keep: Sequence[str] = (),
) -> Any:
    """Return the steps of a direction, or a frame of rows for a frame of directions. It needs no model.

    `drug` is the product, such as "metformin 500 mg tablets". For a frame, name its column in `drug_column`.
    """
    if isinstance(text, str):
        from medslot.directions import read_direction

        return read_direction(text, drug)
    from medslot.formats.columns import Columns
    from medslot.formats.reading import ReadOptions
    from medslot.pipeline.extractor import is_dataframe
    from medslot.pipeline.sig import sig_frame

    if drug is not None or not is_dataframe(text):
        raise TypeError(
            "sig takes a string, with `drug`, or a pandas, Polars, Arrow or DuckDB frame, with `drug_column`."
        )
    columns = Columns(text_column, id_column, patient_column, date_column, keep)
    return sig_frame(text, ReadOptions(columns, date_order=date_order), drug_column)


def prepare(corpus: str, path: str | Path | None = None, *, out: str | Path, **options: Any) -> "Corpus":
    """Turn a corpus into a data folder, and return it: its `splits` hold the documents.

    `options` are those of the command, such as `labelled=0.1` or `rename={"Drug": "name"}`.
    """
    from medslot.experiments.prepare import prepare

    return prepare(corpus, _path(path), Path(out), **options)


def train(
    config: str | Path,
    data: str | Path,
    out: str | Path,
    overrides: Mapping[str, Any] | None = None,
    *,
    force: bool = False,
    **settings: Any,
) -> dict[str, Any]:
    """Train a config into the model folder `out`, and return the record of training, with its `dev_f1`.

    Change the config by keyword, as in `epochs=5`, or in `overrides`, where a dotted key reaches into a section.
    """
    from medslot.models.train import train

    return train(config, Path(data), Path(out), _changes(overrides, settings), force=force)


def adapt(
    notes: Any,
    out: str | Path,
    overrides: Mapping[str, Any] | None = None,
    *,
    force: bool = False,
    **options: Any,
) -> dict[str, Any]:
    """Adapt a model to notes (a path, a frame or texts), and return the record of training, with its `adaptation`.

    `options` are those of the command, such as `orders` (a path or a frame), `labels`, `teacher` and `start`.
    Any other changes the config, as in `epochs=5`.
    """
    from medslot.pipeline.adapt import adapt_to

    return adapt_to(notes, Path(out), overrides or {}, force=force, **options)


def evaluate(
    gold: str | Path,
    pred: str | Path,
    *,
    scorer: str = "slots",
    notes: str | Path | None = None,
    labels: Sequence[str] | str | None = None,
) -> dict[str, float]:
    """Score a file or folder of predictions against gold. Keys are such as `span/micro/f1`."""
    from medslot.evaluation.evaluate import evaluate

    return evaluate(Path(gold), Path(pred), scorer, _path(notes), labels)[0]


def benchmark(
    configs: Sequence[str | Path] | str | Path,
    data: str | Path,
    out: str | Path,
    overrides: Mapping[str, Any] | None = None,
    *,
    seeds: int = 1,
    folds: int | None = None,
    test: str | Path | None = None,
    force: bool = False,
    **settings: Any,
) -> dict[str, Any]:
    """Compare configs, model folders and files of predictions, on the data's test set or on `test`.

    Return the content of results.json. A run that fails raises no error, and is listed under `failed`.
    """
    from medslot.experiments.benchmark import benchmark

    rows = [str(configs)] if isinstance(configs, str | Path) else list(map(str, configs))
    changes = _changes(overrides, settings)
    return benchmark(rows, Path(data), Path(out), changes, seeds=seeds, folds=folds, test=_path(test), force=force)


def tune(
    config: str | Path,
    data: str | Path,
    out: str | Path,
    overrides: Mapping[str, Any] | None = None,
    *,
    search: Sequence[str] | str = (),
    sampler: Literal["tpe", "grid"] = "tpe",
    trials: int | None = None,
    prune: bool = True,
    force: bool = False,
    **settings: Any,
) -> "Best":
    """Search for the settings with the best dev F1. Each of `search` is such as "l1=0.1,1" or "dropout=0:0.5"."""
    from medslot.errors import needs_extra

    with needs_extra("train", "medslot tune"):
        from medslot.experiments.tune import Search, tune

    plan = Search([search] if isinstance(search, str) else search, sampler, trials, prune)
    return tune(str(config), Path(data), Path(out), plan, _changes(overrides, settings), force=force)


def _path(path: str | Path | None) -> Path | None:
    return None if path is None else Path(path)


def _changes(overrides: Mapping[str, Any] | None, settings: Mapping[str, Any]) -> dict[str, Any]:
    changes = {**(overrides or {}), **settings}
    return {key: str(value) if isinstance(value, Path) else value for key, value in changes.items()}
