"""An output folder under construction: resumable while unfinished, and replaced only by a finished result."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from medslot.errors import MedslotError, OutputError
from medslot.files import check_folder, check_output, write_text
from medslot.models.processes import is_one_of_several, process_group

_UNFINISHED = ".unfinished"
_LISTING = ".files"


class StagingArea(NamedTuple):
    """Where a run keeps its state, and where it writes its result."""

    checkpoints: Path
    result: Path


@contextmanager
def staging(out: Path, fingerprint: str, last: str, force: bool) -> Iterator[StagingArea]:
    """Yield a stage whose result moves into `out` when the block ends well, the file named `last` after all others.

    The checkpoints of an interrupted run are kept if it had the same `fingerprint` of settings and data.
    """
    work = out / _UNFINISHED
    stage = StagingArea(work / "checkpoints", work / "result")
    if is_one_of_several() and not process_group().is_main_process:
        yield from _follow(stage, work / f"process-{process_group().process_index}")
        return
    _check_free(out, last, force)
    mark = work / "fingerprint"
    if not (mark.exists() and mark.read_text(encoding="utf-8") == fingerprint):
        if stage.checkpoints.exists() and not force:
            raise OutputError(
                f"{out} holds an interrupted run with other settings or data. Repeat its command to finish it, "
                "choose another --out, or pass --force to start again."
            )
        shutil.rmtree(work, ignore_errors=True)
        write_text(mark, fingerprint)
    shutil.rmtree(stage.result, ignore_errors=True)
    _meet()  # The other processes copy the checkpoints between these two meetings.
    _meet()
    try:
        yield stage
    except MedslotError:
        if not stage.checkpoints.exists():
            shutil.rmtree(work)
            if not any(out.iterdir()):
                out.rmdir()
        raise
    _meet()
    _publish(stage.result, out, last)
    shutil.rmtree(work)


def _follow(main: StagingArea, work: Path) -> Iterator[StagingArea]:
    """Give a further process a copy of the main one's checkpoints. What it logs and writes is a duplicate."""
    logging.getLogger("medslot").setLevel(logging.ERROR)
    stage = StagingArea(work / "checkpoints", work / "result")
    _meet()
    shutil.rmtree(work, ignore_errors=True)
    if main.checkpoints.exists():
        shutil.copytree(main.checkpoints, stage.checkpoints)
    _meet()
    yield stage
    _meet()


def _meet() -> None:
    if is_one_of_several():
        process_group().wait_for_everyone()


def _check_free(out: Path, last: str, force: bool) -> None:
    check_folder(out)
    if not out.exists() or all(entry.name == _UNFINISHED for entry in out.iterdir()):
        return
    was_stopped_while_publishing = (out / _LISTING).exists() and not (out / last).exists()
    check_output(out, force=force or was_stopped_while_publishing)


def _publish(result: Path, out: Path, last: str) -> None:
    """Replace what an earlier run wrote. Files of the user's own that lie beside it stay."""
    listing = out / _LISTING
    new = sorted(result.iterdir(), key=lambda entry: entry.name == last)
    names = {entry.name for entry in new}
    outdated = names.union(listing.read_text(encoding="utf-8").splitlines() if listing.exists() else ())
    write_text(listing, "\n".join(sorted(names)))
    for entry in sorted(out.iterdir(), key=lambda entry: entry.name != last):
        if entry.name in outdated:
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    for entry in new:
        entry.replace(out / entry.name)
