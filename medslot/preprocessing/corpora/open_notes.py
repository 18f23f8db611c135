"""Three open sets of English clinical notes with no span labels: ACI-Bench, MTS-Dialog and PriMock57."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from medslot.document import Document
from medslot.errors import FormatError
from medslot.formats.plain import read_utf8
from medslot.preprocessing.corpora.corpus import Corpus
from medslot.preprocessing.corpora.sources import expecting, json_records


def read_open_notes(folder: Path, *, dialogues: bool = False) -> list[Document]:
    """Return the notes below a folder, with ACI-Bench's dialogues if asked. An id starts with its set's name."""
    notes = [note for path in sorted(folder.rglob("*.csv")) for note in _table_notes(path, dialogues)]
    for path in sorted(folder.rglob("day*_consultation*.json")):
        for place, record in json_records(path):
            with expecting("PriMock57", place):
                notes.append(Document(f"primock57/{path.stem}", record["note"]))
    if not notes:
        raise FormatError(f"{folder} holds no notes of ACI-Bench, MTS-Dialog or PriMock57. See 'medslot fetch --help'.")
    return notes


def read_open_corpus(folder: Path) -> Corpus:
    """Return the notes as unpaired text."""
    return Corpus({"unpaired_text": read_open_notes(folder)})


def _table_notes(path: Path, dialogues: bool) -> Iterator[Document]:
    with expecting("ACI-Bench or MTS-Dialog", str(path)):
        for row in csv.DictReader(io.StringIO(read_utf8(path), newline="")):
            if "encounter_id" in row:
                yield Document(f"aci-bench/{row['encounter_id']}", row["note"])
                if dialogues:
                    yield Document(f"aci-bench/{row['encounter_id']}-dialogue", row["dialogue"])
            elif "section_text" in row:
                key = f"mts-dialog/{path.stem.removeprefix('MTS-Dialog-')}/{row['ID']}"
                yield Document(key, row["section_text"], meta={"section": row["section_header"]})
