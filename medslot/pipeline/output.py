"""Where records go: straight to a stream, or to a folder beside the output until all of them are there."""

import errno
import gzip
import json
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from medslot.errors import OutputError
from medslot.files import check_output
from medslot.formats.omop_ids import first_number
from medslot.pipeline.ledger import Checkpoint, Ledger
from medslot.pipeline.writers import FOLDER_ENDINGS, Writer
from medslot.pipeline.written_files import publish_files

_LEDGER, _RECORDS, _PACKED = "progress.sqlite", "records", "packed"
_OWN_NAMES = {_LEDGER, f"{_LEDGER}-journal", _RECORDS, _PACKED}
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def check_destination(out: Path | None, format_name: str, inputs: Iterable[Path | None], *, force: bool) -> None:
    """Refuse, before any work is done, an output that would destroy something or is of the wrong kind."""
    if out is None:
        return
    if out.exists() and out.is_dir() != (format_name in FOLDER_ENDINGS):
        kind, other = ("folder", "file") if out.is_dir() else ("file", "folder")
        raise OutputError(f"{out} is a {kind}, and {format_name} is written as a {other}. Choose another --out.")
    if _is_device(out) and format_name == "parquet":
        raise OutputError(f"{out} is not a regular file, which Parquet needs. Choose another --out.")
    check_output(out, [path for path in inputs if path and path.exists()], force=force)


def partial_folder(out: Path) -> Path:
    """Return the folder that holds an unfinished run."""
    resolved = out.resolve()
    return resolved.with_name(f"{resolved.name}.partial")


class Output:
    """Records appended to a stream. `state` counts what has been appended."""

    def __init__(self, stream: IO[bytes], writer: Writer, ledger: Ledger, *, compress: bool = False) -> None:
        self.ledger = ledger
        self.state = Checkpoint()
        self._stream, self._writer, self._compress = stream, writer, compress

    def earlier(self) -> Checkpoint | None:
        """Return where an interrupted run stopped."""
        return None

    def start(self, state: Checkpoint) -> None:
        """Carry on from a checkpoint, which for a new run is an empty one."""
        self.state = state

    def append(self, records: list[bytes]) -> None:
        if self._writer.numbered and records:
            self.state.records = self.state.records or first_number(records[0]) - 1
            records = [b"%d,%s" % item for item in enumerate(records, start=self.state.records + 1)]
        self.state.records += len(records)
        if content := b"".join(records):
            self._write(content)

    def save(self) -> None:
        """Make all that has been appended last."""
        self._stream.flush()

    def finish(self) -> None:
        """Complete the output."""
        self._write(self._writer.footer.encode())
        self._stream.flush()

    def _write(self, content: bytes) -> None:
        # The header waits for the first record, so that a run that fails at once prints nothing.
        content = content if self.state.size else self._writer.header.encode() + content
        # A gzip file may be many members, so each piece is complete and the file can be cut after any of them.
        content = gzip.compress(content, 6, mtime=0) if self._compress else content
        self._stream.write(content)
        self.state.size += len(content)


class _PartialOutput(Output):
    """Records kept beside the output, with checkpoints, and moved into place at the end."""

    def __init__(self, stream: IO[bytes], writer: Writer, ledger: Ledger, out: Path) -> None:
        super().__init__(stream, writer, ledger, compress=out.suffix.lower() == ".gz" and writer.pack is None)
        self._out, self._folder = out.resolve(), partial_folder(out)
        self.finished = False

    def earlier(self) -> Checkpoint | None:
        last = self.ledger.last()
        return last if last and last.size <= os.fstat(self._stream.fileno()).st_size else None

    def start(self, state: Checkpoint) -> None:
        if not state.notes:
            self.ledger.clear()
        self._stream.truncate(state.size)
        super().start(state)

    def save(self) -> None:
        self._sync()
        self.ledger.save(self.state)

    def finish(self) -> None:
        super().finish()
        self._sync()
        self._stream.close()
        result = self._folder / _RECORDS
        if self._writer.pack:
            _remove(self._folder / _PACKED)
            with result.open("rb") as lines:
                self._writer.pack(result := self._folder / _PACKED, map(json.loads, lines))
        if self._writer.endings:
            publish_files(result, self._out, self._writer.endings)
        else:
            if self._out.exists():
                shutil.copymode(self._out, result)  # Patient data must not become readable by being replaced.
            result.replace(self._out)
        self.finished = True

    def _sync(self) -> None:
        self._stream.flush()
        os.fsync(self._stream.fileno())


@contextmanager
def open_output(out: Path | None, writer: Writer) -> Iterator[Output]:
    """Yield the output for a path, or for standard output. What an interrupted run has saved is left for the next."""
    with ExitStack() as stack:
        if out is None or _is_device(out):
            stream = sys.stdout.buffer if out is None else stack.enter_context(out.open("wb"))
            stack.callback((ledger := Ledger(None)).close)
            yield Output(stream, writer, ledger)
        else:
            yield stack.enter_context(_partial_output(out, writer))


@contextmanager
def whole_output(out: Path | None, writer: Writer, *, force: bool) -> Iterator[Output]:
    """Yield an output that is written in one go, and finish it. It never takes an unfinished run's place unasked."""
    with open_output(out, writer) as output:
        if out and output.earlier() and not force:
            raise OutputError(f"{partial_folder(out)} holds an unfinished extraction. Pass --force to drop it.")
        output.start(Checkpoint())
        yield output
        output.finish()


@contextmanager
def _partial_output(out: Path, writer: Writer) -> Iterator[Output]:
    folder = partial_folder(out)
    if folder.exists() and not (folder.is_dir() and {p.name for p in folder.glob("*")} <= _OWN_NAMES):
        raise OutputError(f"{folder} is in the way: an unfinished run is kept under that name. Move it.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    ledger = Ledger(folder / _LEDGER)
    stream = (folder / _RECORDS).open("ab")
    output = _PartialOutput(stream, writer, ledger, out)
    try:
        yield output
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise OutputError(f"Cannot write {out}: {error.strerror}. Free some disk space and run it again.") from None
    finally:
        with suppress(OSError):  # On a full disk, closing fails again at what was not saved anyway.
            stream.close()
        is_spent = output.finished or not ledger.has_progress()
        ledger.close()
        if is_spent:
            shutil.rmtree(folder)


def _is_device(path: Path) -> bool:
    return path.parent in (Path("/dev"), Path("/dev/fd")) or (path.exists() and not (path.is_file() or path.is_dir()))


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
