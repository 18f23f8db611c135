"""A folder of results lists what was written, so that a later run removes that and nothing of the user's."""

import shutil
from pathlib import Path

from medslot.errors import OutputError
from medslot.files import checksum

LISTING = ".medslot-files"
"""A line for each file: its SHA-256, two spaces and its path, as `sha256sum` writes them."""


def publish_files(source: Path, target: Path, endings: tuple[str, ...]) -> None:
    """Move new results to a resolved path, in place of the earlier files with these endings that are unchanged."""
    new = {path.relative_to(source).as_posix(): checksum(path) for path in sorted(source.rglob("*")) if path.is_file()}
    if not target.exists():
        _write_listing(source, new)
        source.replace(target)
        return
    earlier = _read_listing(target)
    outdated = _unchanged(target, {name: earlier.pop(name) for name in list(earlier) if name.endswith(endings)})
    _refuse_loss(target, {name: digest for name, digest in new.items() if name not in outdated})
    for name in outdated:
        (target / name).unlink()
    # What is still there equals the new file, and stays the user's.
    new = {name: digest for name, digest in new.items() if not _lies_in(target, name)}
    # The listing goes first, so that whatever an interrupted move leaves is known to be ours.
    _write_listing(source, earlier | new)
    for name in (LISTING, *new):
        _move(source, target, Path(name))


def _read_listing(folder: Path) -> dict[str, str]:
    if not (folder / LISTING).is_file():
        return {}
    with (folder / LISTING).open(encoding="utf-8", errors="replace") as lines:
        return {name: digest for digest, _, name in (line.rstrip("\n").partition("  ") for line in lines)}


def _write_listing(folder: Path, files: dict[str, str]) -> None:
    with (folder / LISTING).open("w", encoding="utf-8", newline="\n") as lines:
        lines.writelines(f"{digest}  {name}\n" for name, digest in files.items())


def _unchanged(folder: Path, written: dict[str, str]) -> set[str]:
    """Return the files that are as they were written. A note's files go together: corrections keep their text."""
    present = [name for name in written if _lies_in(folder, name)]
    edited = {name.rpartition(".")[0] for name in present if not _holds(folder / name, written[name])}
    return {name for name in present if name.rpartition(".")[0] not in edited}


def _refuse_loss(folder: Path, new: dict[str, str]) -> None:
    if lost := [name for name, digest in new.items() if _lies_in(folder, name) and not _holds(folder / name, digest)]:
        more = f" and {len(lost) - 1:,} more" if len(lost) > 1 else ""
        raise OutputError(
            f"{folder / lost[0]}{more} would be lost, so the folder was left as it is: --force replaces only files "
            "that medslot has listed as its own and that are unchanged. Move such files, or choose another --out."
        )


def _lies_in(folder: Path, name: str) -> bool:
    """Tell whether the folder has such an entry, reached by no link and no `..`."""
    path = folder / name
    return path.exists() and path.resolve() == path and path.is_relative_to(folder)


def _holds(path: Path, digest: str) -> bool:
    return path.is_file() and checksum(path) == digest


def _move(source: Path, target: Path, name: Path) -> None:
    for step in (*reversed(name.parents[:-1]), name):
        if (target / step).is_symlink():  # Following it would write outside the folder.
            (target / step).unlink()
    (target / name).parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source / name, target / name)
