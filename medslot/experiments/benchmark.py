"""Configs × seeds × folds: train, score and compare, taking up where an earlier call stopped."""

import json
import logging
import traceback
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from medslot.errors import ConfigError, FormatError, MedslotError, OutputError
from medslot.evaluation.scores import pair_documents
from medslot.experiments.folds import write_folds
from medslot.experiments.plan import Job, choose_systems, digest_files, read_record, record_paths
from medslot.experiments.plots import can_plot, plot_speed
from medslot.experiments.report import report_tables
from medslot.experiments.results import Results, gather_results
from medslot.experiments.run import run_job
from medslot.experiments.tables import format_latex, format_markdown
from medslot.files import check_output, write_text
from medslot.formats.jsonl import read_documents
from medslot.models.processes import refuse_several

logger = logging.getLogger(__name__)

RESULT_FILES = ("results.json", "results.md", "results.tex", "speed.png")


def benchmark(
    configs: Sequence[str],
    data: Path,
    out: Path,
    overrides: Mapping[str, Any] | None = None,
    *,
    seeds: int = 1,
    folds: int | None = None,
    force: bool = False,
) -> Results:
    """Run what is not finished, then write the results of every run in `out`. Failed runs are listed in `failed`."""
    if not configs or seeds < 1 or (folds is not None and folds < 2):
        raise ConfigError("Give at least one config, at least 1 seed and, for cross-validation, at least 2 folds.")
    refuse_several("benchmark")
    systems, failed = choose_systems(configs, overrides or {})
    digest = _check_folders(data, out, folds, force)
    splits = dict(enumerate(write_folds(data, folds, out / ".folds"))) if folds else {None: data}
    jobs = [
        Job(system, seed, fold, folder, out)
        for system in systems
        for seed in range(system.config.seed, system.config.seed + seeds)
        for fold, folder in splits.items()
    ]
    for job in jobs:
        if not force and (changes := job.changes()):
            raise OutputError(
                f"{job.folder} holds a run that differs in {', '.join(changes)}. Repeat its settings and data, "
                "choose another --out, or pass --force to train it again."
            )
    for job in jobs:
        if failure := _attempt(job, digest, force):
            logger.error("%s failed: %s", job.title, failure)
            failed.append(job.title)
    results = gather_results(out, digest, splits, failed)
    _write_results(results, out)
    return results


def _check_folders(data: Path, out: Path, folds: int | None, force: bool) -> str:
    """Refuse data that cannot be scored and a folder of other results. Return the digest of the data."""
    if not data.is_dir():
        raise FormatError(f"{data}: no such folder. Give a data folder, as written by 'medslot prepare'.")
    if not folds:
        test = list(read_documents(data / "test.jsonl"))
        if not any(document.entities or document.slots or document.medications for document in test):
            raise FormatError(f"{data / 'test.jsonl'} has no labels to score against. Add some, or use --folds.")
        pair_documents(test, test)
    if out.is_file():
        raise OutputError(f"{out} is a file. Give --out a folder.")
    check_output(out, [data], force=True)
    if not _holds_results(out):
        for name in RESULT_FILES:
            check_output(out / name, force=force)
    digest = digest_files([data / f"{split}.jsonl" for split in ("train", "dev", "test")])
    digest += f"/{folds}" if folds else ""
    if not force and any(read_record(path)["data_digest"] != digest for path in record_paths(out)):
        raise OutputError(
            f"{out} holds runs on other data or folds than {data}. Choose another --out, or pass --force to redo "
            "the runs that you name and leave the others out of the results."
        )
    return digest


def _holds_results(out: Path) -> bool:
    """Tell an earlier benchmark's result files, which may be rewritten, from the user's own of the same names."""
    try:
        return "systems" in json.loads((out / "results.json").read_bytes())
    except (OSError, ValueError, TypeError):
        return False


def _attempt(job: Job, digest: str, force: bool) -> str | None:
    """Return why the job failed, if it did."""
    try:
        if (record := job.record()) and record["data_digest"] == digest and not job.changes():
            logger.info("%s is finished, skipping it", job.title)
        else:
            logger.info("Running %s", job.title)
            run_job(job, digest, force=force)
    except (MedslotError, OSError) as error:
        return str(error)
    except Exception as error:  # One library's crash must not cost the other runs. Its message may quote a note.
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__} in {Path(frame.filename).name}:{frame.lineno}. 'medslot train' shows more."
    return None


def _write_results(results: Results, out: Path) -> None:
    tables = report_tables(results)
    write_text(out / "results.json", json.dumps(results, indent=1, ensure_ascii=False) + "\n")
    write_text(out / "results.md", format_markdown(tables))
    write_text(out / "results.tex", format_latex(tables))
    (out / "speed.png").unlink(missing_ok=True)
    if results["systems"] and can_plot():
        plot_speed(results, out / "speed.png")
