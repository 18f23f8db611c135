"""Configs × seeds × folds: train, score and compare, taking up where an earlier call stopped."""

import json
import logging
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from medslot.errors import ConfigError, FormatError, MedslotError, OutputError
from medslot.evaluation.scores import pair_documents
from medslot.experiments.folds import write_folds
from medslot.experiments.outside import OutsideJob, is_outside
from medslot.experiments.plan import Folders, TrainingJob, choose_systems, digest_files, read_record, record_paths
from medslot.experiments.plots import can_plot, plot_speed
from medslot.experiments.report import report_tables
from medslot.experiments.results import Results, gather_results
from medslot.experiments.run import run_job
from medslot.experiments.tables import format_latex, format_markdown
from medslot.files import check_folder, check_output, write_text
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
    test: Path | None = None,
    force: bool = False,
) -> Results:
    """Run what is not finished, then write the results of every run in `out`. Failed runs are listed in `failed`."""
    if not configs or seeds < 1 or (folds is not None and folds < 2):
        raise ConfigError("Give at least one config, at least 1 seed and, for cross-validation, at least 2 folds.")
    refuse_several("benchmark")
    folders = Folders(data, _test_file(test or data), out, results_folder(out, test))
    outside = [OutsideJob(source, folders) for source in dict.fromkeys(configs) if is_outside(source)]
    if folds and (test or outside):
        raise ConfigError(
            "--folds trains and tests on every document. Leave out --test, predictions and model folders."
        )
    systems, failed = choose_systems([config for config in configs if not is_outside(config)], overrides or {})
    digest = _check_folders(folders, folds, force)
    _check_outside(outside, [system.name for system in systems])
    splits: dict[int | None, Folders] = {} if folds else {None: folders}
    for number, folder in enumerate(write_folds(data, folds, out / ".folds") if folds else ()):
        splits[number] = replace(folders, data=folder, test=_test_file(folder))
    jobs: list[TrainingJob | OutsideJob] = [
        TrainingJob(system, seed, fold, own)
        for system in systems
        for seed in range(system.config.seed, system.config.seed + seeds)
        for fold, own in splits.items()
    ]
    jobs += outside
    for job in jobs:
        if not force and (changes := job.changes()):
            raise OutputError(
                f"{job.folder} holds a run that differs in {', '.join(changes)}. Repeat its settings and data, "
                "choose another --out, or pass --force to run it again."
            )
    for job in jobs:
        if failure := _attempt(job, digest, force):
            logger.error("%s failed: %s", job.title, failure)
            failed.append(job.title)
    results = gather_results(folders.scores, digest, splits, failed)
    _write_results(results, folders.scores)
    return results


def results_folder(out: Path, test: Path | None) -> Path:
    """Scores on another corpus lie apart, under its folder's name, so that they replace none of the models' own."""
    if test is None:
        return out
    file = _test_file(test).resolve()
    return out / f"on-{file.parent.name if file.name == 'test.jsonl' else file.stem}"


def _test_file(path: Path) -> Path:
    return path if path.is_file() else path / "test.jsonl"


def _check_outside(jobs: Sequence[OutsideJob], other_names: list[str]) -> None:
    """Refuse, before any training, a row that would take another's folder and predictions of other documents."""
    names = other_names + [job.title for job in jobs]
    for job in jobs:
        if names.count(job.title) > 1:
            raise ConfigError(f"Two rows are named '{job.title}', and would share a folder. Rename {job.source}.")
        check_output(job.folder, [Path(job.source)], force=True)
        if not job.is_model:
            job.read(list(read_documents(job.folders.test)))


def _check_folders(folders: Folders, folds: int | None, force: bool) -> str:
    """Refuse data that cannot be scored and a folder of other results. Return the digest of the data."""
    data, out = folders.data, folders.scores
    if not data.is_dir():
        raise FormatError(f"{data}: no such folder. Give a data folder, as written by 'medslot prepare'.")
    if not folds:
        test = list(read_documents(folders.test))
        if not any(document.entities or document.slots or document.medications for document in test):
            raise FormatError(f"{folders.test} has no labels to score against. Add some, or use --folds.")
        pair_documents(test, test)
    check_folder(folders.models)
    check_output(folders.models, [data, folders.test], force=True)
    if not _holds_results(out):
        for name in RESULT_FILES:
            check_output(out / name, force=force)
    digest = digest_files([data / "train.jsonl", data / "dev.jsonl", folders.test])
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


def _attempt(job: TrainingJob | OutsideJob, digest: str, force: bool) -> str | None:
    """Return why the job failed, if it did."""
    try:
        if job.is_finished(digest):
            logger.info("%s is finished, skipping it", job.title)
        else:
            logger.info("Running %s", job.title)
            job.run(digest) if isinstance(job, OutsideJob) else run_job(job, digest, force=force)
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
    if any(system["timing"] for system in results["systems"].values()) and can_plot():
        plot_speed(results, out / "speed.png")
