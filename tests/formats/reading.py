"""Write a table, and read notes as the commands do."""

import csv
import io

from medslot.formats.columns import Columns
from medslot.formats.notes import NoteSource
from medslot.formats.reading import Failure, ReadOptions


def documents(*paths, encoding=None, date_order=None, **columns):
    with NoteSource(paths, ReadOptions(Columns(**columns), encoding, date_order=date_order)) as source:
        return list(source)


def read(*paths, key=None, **options):
    notes = documents(*paths, id=key, **options)
    return [note if isinstance(note, Failure) else (note.id, note.text) for note in notes]


def as_csv(rows, separator=",", line_end="\r\n"):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=line_end).writerows(rows)
    return out.getvalue()
