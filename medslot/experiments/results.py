"""The finished runs of a folder, summed up by system. Results hold no paths and no text, so they can be shared."""

import logging
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from medslot.document import MEDICATION_LABELS, NAME, SLOT_LABELS, Document
from medslot.evaluation.items import scored_items
from medslot.evaluation.significance import Answers, compare_systems
from medslot.experiments.plan import PREDICTIONS, Folders, Record, read_record, record_paths
from medslot.experiments.run import corpus_of, count_words
from medslot.formats.jsonl import read_documents
from medslot.models.data import TrainingData

logger = logging.getLogger(__name__)

Results = dict[str, Any]
"""The content of results.json."""
Runs = dict[Path, Record]
"""One system's records, by their folder."""

_COMPARED = ("span", "slot", "relation")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def gather_results(out: Path, data_digest: str, splits: Mapping[Any, Folders], failed: Sequence[str]) -> Results:
    """Sum up the runs in `out` that were scored on this data, whose folders for each fold are in `splits`.

    Failed runs are only named: a cause can hold a path or a document's id.
    """
    gold = {fold: list(read_documents(folders.test)) for fold, folders in splits.items()}
    tested = [document for documents in gold.values() for document in documents]
    systems = _runs_by_system(out, data_digest)
    data = {"digest": data_digest, "corpus": corpus_of(tested), "folds": None if None in splits else len(splits)}
    return {
        "data": {**data, "documents": len(tested), "words": count_words(tested), "labels": _headline_labels(tested)},
        "systems": {name: _summary(list(runs.values())) for name, runs in systems.items()},
        "significance": _significance(systems, gold),
        "runs": [
            {key: record[key] for key in ("config", "seed", "fold", "dev_f1", "timing")}
            | {"scores": {key: value for key, value in record["scores"].items() if key.endswith("/micro/f1")}}
            for runs in systems.values()
            for record in runs.values()
        ],
        "failed": list(failed),
    }


def _runs_by_system(out: Path, data_digest: str) -> dict[str, Runs]:
    """A system's runs must agree in their settings. Those of the newest run count."""
    systems: dict[str, Runs] = defaultdict(dict)
    settings: dict[str, Any] = {}
    for path in sorted(record_paths(out), key=lambda path: -path.stat().st_mtime_ns):
        record, name = read_record(path), path.relative_to(out).parts[0]
        own = record["settings"]
        if record["data_digest"] != data_digest:
            logger.warning("%s is left out of the results: it was scored on other data", path.parent)
        elif any(
            own.get(key, value) != value for key, value in settings.setdefault(name, own).items() if key != "seed"
        ):
            logger.warning("%s is left out of the results: a later run of %s has other settings", path.parent, name)
        else:
            systems[name][path.parent] = record | {"config": name}
    return {
        name: dict(sorted(systems[name].items(), key=lambda run: (run[1]["seed"], run[1]["fold"])))
        for name in sorted(systems)
    }


def _summary(records: Sequence[Record]) -> dict[str, Any]:
    """Give the mean of each figure over the runs and, if there are several, its sample standard deviation."""
    scores = _collect([record["scores"] for record in records])
    labels = dict.fromkeys(label for record in records for label in record["errors"])
    errors = {label: _collect([record["errors"].get(label, {}) for record in records]) for label in labels}
    return {
        "runs": len(records),
        "seeds": sorted({record["seed"] for record in records}),
        "overrides": _without_folders(records[0]["overrides"]),
        "settings": _without_folders({key: value for key, value in records[0]["settings"].items() if key != "seed"}),
        "mean": {key: fmean(values) for key, values in scores.items()},
        "std": {key: round(stdev(values), 6) for key, values in scores.items() if len(values) > 1},
        "timing": _means(_collect([record["timing"] for record in records])),
        "errors": {label: _means(counts) for label, counts in errors.items()},
    }


def _collect(rows: Sequence[Mapping[str, float]]) -> dict[str, list[float]]:
    """A run has no figures for a label that neither its gold nor its predictions hold; those count as 0."""
    return {key: [row.get(key, 0.0) for row in rows] for key in dict.fromkeys(key for row in rows for key in row)}


def _means(columns: Mapping[str, list[float]]) -> dict[str, float]:
    return {key: round(fmean(values), 3) for key, values in columns.items()}


def _headline_labels(documents: Sequence[Document]) -> list[str]:
    """List the labels that micro and macro are over."""
    found = set(TrainingData(list(documents)).labels())
    return list(SLOT_LABELS) if NAME in found and found.issubset(MEDICATION_LABELS) else sorted(found)


def _significance(systems: Mapping[str, Runs], gold: Mapping[Any, list[Document]]) -> dict[str, Any]:
    """Compare on each kind of score. The folds of one seed together make one pass over the documents."""
    labels = _headline_labels([document for documents in gold.values() for document in documents])
    unscored = set(MEDICATION_LABELS).difference(SLOT_LABELS) if labels == list(SLOT_LABELS) else set()
    answers: dict[str, dict[str, list[Answers]]] = defaultdict(lambda: defaultdict(list))
    for name, runs in systems.items():
        kinds = [kind for kind in _COMPARED if any(f"{kind}/micro/f1" in run["scores"] for run in runs.values())]
        for folders in _complete_seeds(runs, len(gold)):
            items = [
                scored_items(*pair)
                for fold, folder in folders.items()
                for pair in zip(gold[fold], read_documents(folder / PREDICTIONS), strict=True)
            ]
            for kind in kinds:
                sides = ([{item for item in side if item[0] not in unscored} for side in row[kind]] for row in items)
                answers[kind][name].append([(right, given) for right, given in sides])
    compared = {kind: compare_systems(by_system) for kind, by_system in answers.items()}
    return {
        kind: {
            "bootstrap_intervals": {name: [round(end, 6) for end in ends] for name, ends in intervals.items()},
            "comparisons": [asdict(comparison) for comparison in comparisons],
        }
        for kind, (intervals, comparisons) in compared.items()
    }


def _complete_seeds(runs: Runs, folds: int) -> list[dict[int | None, Path]]:
    seeds: dict[int, dict[int | None, Path]] = defaultdict(dict)
    for folder, record in runs.items():
        if (folder / PREDICTIONS).exists():
            seeds[record["seed"]][record["fold"]] = folder
    return [folders for folders in seeds.values() if len(folders) == folds]


def _without_folders(setting: Any, key: str = "") -> Any:
    """Cut each path among the settings to its last part. An encoder's Hugging Face name stays whole."""
    if isinstance(setting, dict):
        return {name: _without_folders(item, name) for name, item in setting.items()}
    if isinstance(setting, list):
        return [_without_folders(item, key) for item in setting]
    if not isinstance(setting, str):
        return setting
    is_hub_name = (
        key.endswith(("encoder", "classifier")) and _HUB_NAME.fullmatch(setting) and not Path(setting).exists()
    )
    return setting if is_hub_name else Path(setting).name
