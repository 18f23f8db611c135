"""The files behind some paths, in a fixed order, and whether they stay as they were."""

import hashlib
import json
import os
import re
import shutil
import sys
import tempfile
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import IO, Self
from urllib.parse import unquote

from medslot.errors import FormatError
from medslot.formats.binary import unzipped
from medslot.formats.limits import MAX_NOTE_BYTES

# Hidden files, Office locks, annotations, unfinished runs, and what Spark, Windows, FHIR and repositories leave.
_SIDE_FILE = re.compile(
    r"(?:\.|~\$).*|.*\.(?:ann|conf|entries|partial|crc)|thumbs\.db|desktop\.ini|(?:readme|licen[cs]e)(?:\.\w+)?"
    r"|_(?:SUCCESS|committed|started|last_checkpoint|(?:common_|spark_)?metadata|temporary|manifest)(?:[_.].*)?"
    r"|.*_\$folder\$|__MACOSX|log\.ndjson|manifest\.json",
    re.IGNORECASE,
)
_PART = re.compile(r"(?:part[-.]|data_)\d.*|\d{6}_\d+.*")
_LOGS = {"_delta_log": "a Delta table", ".hoodie": "a Hudi table", "metadata/*.metadata.json": "an Iceberg table"}


@dataclass(frozen=True, slots=True)
class InputFile:
    """One file. `name` is its path below the folder that was given, and `copy` holds the content of a pipe."""

    path: Path
    name: str
    partition: dict[str, str | None] = field(default_factory=dict)
    copy: IO[bytes] | None = None

    @property
    def suffix(self) -> str:
        _, dot, ending = self.path.name.lower().removesuffix(".gz").rpartition(".")
        return dot and dot + ending

    @property
    def is_part(self) -> bool:
        """Whether it is named or placed as the parts of a table are."""
        return bool(self.partition or _PART.fullmatch(self.path.name))

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Yield the content, unpacked if it is gzip."""
        with ExitStack() as stack:
            if self.copy:  # Its handles share one position, which a pass that is under way needs back.
                handle = self.copy.fileno()
                stack.callback(os.lseek, handle, os.lseek(handle, 0, os.SEEK_CUR), os.SEEK_SET)
                os.lseek(handle, 0, os.SEEK_SET)
            raw = stack.enter_context(
                os.fdopen(os.dup(self.copy.fileno()), "rb") if self.copy else self.path.open("rb")
            )
            yield stack.enter_context(unzipped(raw, str(self.path)))

    def head(self, size: int) -> bytes:
        """Return the first bytes, or none if the file cannot be read, which reading it in full reports."""
        with suppress(FormatError, OSError):
            if self.copy or self.path.is_file():
                with self.open() as stream:
                    return stream.read(size)
        return b""


class Inputs:
    """Files, folders and pipes, which can be read more than once. Paths in `exclude` are not looked at in folders.

    A pipe that `is_table` says no to is one note, and is copied only as far as the limit on a note.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        exclude: Collection[Path] = (),
        is_table: Callable[[InputFile], bool] = lambda _: True,
    ) -> None:
        self.paths = paths
        self._exclude = {path.resolve() for path in exclude}
        with ExitStack() as copies:
            self._given = {path: _given_file(path, copies, is_table) for path in paths if not path.is_dir()}
            self._marks = array("Q", self._current_marks())
            self._copies = copies.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._copies.close()

    @property
    def has_pipe(self) -> bool:
        return any(file.copy for file in self._given.values())

    def files(self, path: Path) -> Iterator[InputFile]:
        """Yield the files behind one of the paths."""
        given = self._given.get(path)
        if not given or given.is_part:  # The parts and partitions of such a table hold old rows too.
            for parent in path.resolve().parents:
                _refuse_versioned(parent, list(_LOGS)[:2])
        yield from [given] if given else self._walk(path, "", _partition(path.resolve()), ())

    def stamp(self) -> str:
        """Return a digest of the files' names, sizes and times of change, as they were at the start."""
        return hashlib.sha256(self._marks).hexdigest()

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Fail a pass over the files if one was cut, rewritten or removed since the start. Others may be added."""
        try:
            yield
        except (FormatError, OSError):
            self._refuse_change()
            raise
        self._refuse_change()

    def _refuse_change(self) -> None:
        current = self._current_marks()
        if not all(mark in current for mark in self._marks):
            names = ", ".join(map(str, self.paths[:3])) + ", ..." * (len(self.paths) > 3)
            raise FormatError(
                f"{names}: the input changed during the run, so the results would be mixed or short. "
                "Run it again when nothing is writing there."
            ) from None

    def _current_marks(self) -> Iterator[int]:
        for path in self.paths:
            for file in self.files(path) if path in self._given or path.is_dir() else ():
                with suppress(OSError):
                    status = None if file.copy else file.path.stat()
                    mark = ascii((file.name, status and (status.st_size, status.st_mtime_ns)))
                    yield int.from_bytes(hashlib.blake2b(mark.encode(), digest_size=8).digest())

    def _walk(
        self, folder: Path, prefix: str, partition: dict[str, str | None], above: tuple[Path, ...]
    ) -> Iterator[InputFile]:
        real = folder.resolve()
        if real in above:  # A link back to a parent.
            return
        _refuse_versioned(folder, _LOGS)
        names = sorted(os.listdir(folder))  # noqa: PTH208 (strings take far less memory than paths)
        left_out = {path.name for path in self._exclude if path.parent == real} | _stale_parts(folder, names)
        for name in names:
            if name in left_out or _SIDE_FILE.fullmatch(name):
                continue
            if (path := folder / name).is_dir():
                yield from self._walk(path, f"{prefix}{name}/", partition | _partition(Path(name)), (*above, real))
            else:
                yield InputFile(path, prefix + name, partition)


def _given_file(path: Path, copies: ExitStack, is_table: Callable[[InputFile], bool]) -> InputFile:
    if path.is_file():
        return InputFile(path, path.name, _partition(path.absolute().parent))
    if str(path) != "-" and not path.exists():
        raise FormatError(f"{path}: no such file or folder. Check the path, or give - to read standard input.")
    with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as pipe:
        # The copy has no name, so no note stays behind.
        copy = copies.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        path = Path("stdin") if str(path) == "-" else path
        file = InputFile(path, path.name, copy=copy)
        copy.write(pipe.read(MAX_NOTE_BYTES + 1))
        copy.flush()
        if is_table(file):
            shutil.copyfileobj(pipe, copy)
            copy.flush()
    return file


def _partition(folder: Path) -> dict[str, str | None]:
    """Return the columns that the last folders of a path name, as Hive and Spark write them: `site=north`."""
    pairs = [part.split("=", 1) for part in takewhile(lambda part: "=" in part, reversed(folder.parts))]
    return {unquote(key): None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value) for key, value in pairs}


def _refuse_versioned(folder: Path, logs: Iterable[str]) -> None:
    for log in logs:
        if any(folder.glob(log)):
            raise FormatError(
                f"{folder} is {_LOGS[log]}, whose files hold deleted and outdated rows too. Write its current rows "
                "as Parquet, or read it on Spark and pass it to medslot.pipeline.spark.extract_records."
            )


def _stale_parts(folder: Path, names: list[str]) -> set[str]:
    """Databricks leaves the parts that a write replaced, and those of a write that failed, until a VACUUM."""
    stale: set[str] = set()
    for name in names:
        if name.startswith("_committed_"):
            with suppress(ValueError, TypeError, KeyError):
                stale.update(json.loads((folder / name).read_bytes())["removed"])
        elif name.startswith("_started_") and not (folder / name.replace("started", "committed")).exists():
            stale.update(part for part in names if f"-tid-{name.removeprefix('_started_')}-" in part)
    return stale
