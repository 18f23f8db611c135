"""One run of a benchmark: train unless the model is there, predict the test set, score it and keep the record."""

import json
import logging
import re
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from medslot.document import Document
from medslot.errors import FormatError
from medslot.evaluation.error_analysis import Finding, analyse, count_findings, known_values
from medslot.evaluation.evaluate import OFFICIAL
from medslot.evaluation.scores import pair_documents, score_documents
from medslot.experiments.plan import PREDICTIONS, RECORD, Folders, Record, TrainingJob, digest_files
from medslot.files import write_text
from medslot.formats.jsonl import read_documents, to_plain, write_documents
from medslot.models.data import read_training_data
from medslot.models.folder import MANIFEST, read_manifest
from medslot.models.relations.baselines import relation_types, score_baselines
from medslot.models.train import train
from medslot.pipeline.extractor import Extractor

logger = logging.getLogger(__name__)

_WORD = re.compile(r"[\u3400-\u9fff]|[^\s\u3400-\u9fff]+")
"""What stands between spaces, or one Han character."""


def run_job(job: TrainingJob, data_digest: str, *, force: bool) -> None:
    if job.changes() or not (job.model / MANIFEST).exists():
        train(job.system.source, job.folders.data, job.model, {**job.system.overrides, "seed": job.seed}, force=force)
    gold = list(read_documents(job.folders.test))
    predicted, speed = predict(job.model, gold)
    training = read_manifest(job.model)["training"]
    record = {
        "config": job.system.name,
        "seed": job.seed,
        "fold": job.fold,
        "settings": job.settings,
        "overrides": {key: value for key, value in job.system.overrides.items() if key != "seed"},
        "data_digest": data_digest,
        "training_digest": job.training_digest,
        "model_digest": digest_files([job.model / MANIFEST]),
        "dev_f1": training["dev_f1"],
        "timing": {"train_seconds": training["seconds"], "train_cpu_seconds": training["cpu_seconds"], **speed},
    }
    keep_run(job.folder, job.folders, gold, predicted, record)


def keep_run(folder: Path, folders: Folders, gold: list[Document], predicted: list[Document], record: Record) -> None:
    """Store and score predictions. The record is written last, so a folder that has one is complete."""
    (folder / RECORD).unlink(missing_ok=True)
    write_documents(folder / PREDICTIONS, predicted)
    record = record | _score(folder, folders, gold, predicted)
    write_text(folder / RECORD, json.dumps(record, indent=1, default=str) + "\n")


def corpus_of(documents: Sequence[Document]) -> str | None:
    """Return the name that `medslot prepare` gave the corpus."""
    return documents[0].meta.get("corpus")


def count_words(documents: Sequence[Document]) -> int:
    return sum(len(_WORD.findall(document.text)) for document in documents)


def predict(model: str | Path, gold: Sequence[Document]) -> tuple[list[Document], dict[str, float]]:
    """Time all that `extract` does to a note, but not the loading of the model."""
    extractor = Extractor(model)
    # The first note also pays for lazy imports.
    extractor(gold[0].text)
    started, cpu_started = time.perf_counter(), time.process_time()
    predicted = list(extractor.pipe([(document.id, document.text) for document in gold]))
    tick = time.get_clock_info("process_time").resolution
    seconds, cpu_seconds = time.perf_counter() - started, max(tick, time.process_time() - cpu_started)
    words = count_words(gold)
    speed = {
        "predict_seconds": round(seconds, 3),
        "predict_cpu_seconds": round(cpu_seconds, 3),
        "words_per_second": round(words / seconds, 1),
        "words_per_cpu_second": round(words / cpu_seconds, 1),
    }
    return predicted, speed


def _score(folder: Path, folders: Folders, gold: list[Document], predicted: list[Document]) -> dict[str, Any]:
    data = read_training_data(folders.data)
    scores = score_documents(gold, predicted) | _under(
        "official", _official_scores(folders.test, folder, corpus_of(gold))
    )
    seen = {document.text for document in data.train + data.dev}
    new = [(right, given) for right, given in zip(gold, predicted, strict=True) if right.text not in seen]
    if 0 < len(new) < len(gold):
        unrepeated = score_documents(*zip(*new, strict=True))
        scores |= _under("unrepeated", {key: value for key, value in unrepeated.items() if "/micro/" in key})
    if "relation/micro/f1" in scores:
        types = relation_types(data.train)
        scores |= _under("baseline", score_baselines(gold, predicted, types))
        scores |= _under("baseline on gold entities", score_baselines(gold, gold, types))
    findings = list(analyse(pair_documents(gold, predicted))) if "span/micro/f1" in scores else []
    write_text(folder / "errors.jsonl", "".join(_format_error(f) for f in findings if f.kind != "correct"))
    return {"scores": scores, "errors": count_findings(findings, known_values(data.train))}


def _official_scores(test: Path, folder: Path, corpus: str | None) -> dict[str, float]:
    try:
        return OFFICIAL[corpus](test, folder / PREDICTIONS) if corpus in OFFICIAL else {}
    except FormatError as error:  # The labels were renamed, for one.
        logger.warning("%s has no official score: %s", folder, error)
        return {}


def _under(prefix: str, scores: dict[str, float]) -> dict[str, float]:
    return {f"{prefix}/{key}": value for key, value in scores.items()}


def _format_error(finding: Finding) -> str:
    return json.dumps(to_plain(finding), ensure_ascii=False) + "\n"
