"""Folders with files for each note, named by ids that can never lead outside the folder."""

import hashlib
import logging
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from medslot.formats.reading import shown_id

logger = logging.getLogger(__name__)

_SAFE_PART = re.compile(r'(?!\.)(?!(?i:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))[^\x00-\x1f<>:"\\|?*]+(?<![. ])')
_MAX_ID_BYTES = 200


def write_note_files(folder: Path, notes: Iterable[tuple[str, Mapping[str, str]]]) -> None:
    """Write `<id><ending>` for each note's id and its contents by ending. A slash in an id makes a subfolder."""
    folder.mkdir()
    for note_id, contents in notes:
        name = note_id
        if not _is_free(folder, name, contents):
            name = _stand_in(note_id)
            logger.warning(
                "an id cannot be a file name here, so its files are named %s",
                name if shown_id(note_id) else f"*{name[-13:]}",
            )
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        for ending, content in contents.items():
            (folder / f"{name}{ending}").write_text(content, encoding="utf-8", newline="")


def _is_free(folder: Path, name: str, endings: Iterable[str]) -> bool:
    parts = name.split("/")
    if len(name.encode()) > _MAX_ID_BYTES or not all(map(_SAFE_PART.fullmatch, parts)):
        return False
    # Ids that differ only in case are one name on Windows and macOS.
    taken = any((folder / f"{name}{ending}").exists() for ending in endings)
    return not taken and not any(folder.joinpath(*parts[:depth]).is_file() for depth in range(1, len(parts)))


def _stand_in(note_id: str) -> str:
    readable = re.sub(r"[^A-Za-z0-9]+", "_", note_id).strip("_")[:80] or "note"
    return f"{readable}-{hashlib.sha256(note_id.encode()).hexdigest()[:12]}"
