"""Writing without loss: nothing is overwritten unasked, and a file appears whole or not at all."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from medslot.errors import OutputError


def check_output(out: Path, inputs: Iterable[Path] = (), *, force: bool = False) -> None:
    """Refuse an output that is or holds an input, and, without `force`, one that already holds something."""
    for source in inputs:
        if source.resolve().is_relative_to(out.resolve()):
            raise OutputError(f"{out}: writing here could overwrite the input {source}. Choose another --out.")
    occupied = any(out.iterdir()) if out.is_dir() else out.is_file() and out.stat().st_size > 0
    if occupied and not force:
        raise OutputError(f"{out} already exists. Choose another --out, or pass --force to replace it.")


def check_folder(out: Path) -> None:
    if out.is_file():
        raise OutputError(f"{out} is a file. Give --out a folder.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that takes the place of `path` once the block has finished without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        yield temporary
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def checksum(path: Path, algorithm: str = "sha256") -> str:
    """Return a file's digest, in hexadecimal."""
    with path.open("rb") as content:
        return hashlib.file_digest(content, lambda: hashlib.new(algorithm, usedforsecurity=False)).hexdigest()


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text, line ends untouched, whole or not at all."""
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="")
