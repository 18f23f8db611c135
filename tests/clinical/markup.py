"""The tests' notes, in the markup of `medslot.preprocessing.corpora.markup`. A line `=== id` opens a note."""

import re
from pathlib import Path

from medslot.preprocessing.corpora.markup import parse_markup as parse

DEV_NOTES = Path(__file__).with_name("dev_notes.txt")


def read_notes(path=DEV_NOTES):
    """Return the notes of a file. The default holds invented, model-labelled notes of many kinds."""
    _, *parts = re.split(r"^=== (.+)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return [parse(marked.rstrip("\n"), identifier) for identifier, marked in zip(parts[::2], parts[1::2], strict=True)]
