"""`medslot sig`: a column of directions to steps."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from medslot.directions import read_direction
from medslot.document import Document, Medication, Span
from medslot.errors import ConfigError, FormatError
from medslot.formats.columns import Column, Columns
from medslot.formats.jsonl import json_line
from medslot.formats.notes import NoteSource
from medslot.formats.reading import Failure, Note, ReadOptions
from medslot.formats.rows import MEDICATIONS, Layout, Row
from medslot.formats.table import printable
from medslot.formats.wording import describe_step
from medslot.pipeline.output import whole_output
from medslot.pipeline.writers import Writer, create_writer

logger = logging.getLogger(__name__)

FORMATS = ("table", "jsonl", "csv", "parquet")
_TEXT: tuple[str, ...] = (
    "sig(te?xt)?|freetextsig|(medication|med|order|rx)sig",
    "(dos(e|age))?(directions?|instructions?)(te?xt)?",
)
_TEXT += ("text", "dos(e|age)te?xt", "dosage")
# The drug's cell travels as a kept column, under a name that no table has.
_DRUG = "\0drug"
_NAMES = list(MEDICATIONS.columns)
_STEP_NAMES = _NAMES[_NAMES.index("step") : _NAMES.index("daily_dose_high") + 1] + _NAMES[_NAMES.index("daily_mme") :]
_STEP_PLACES = [_NAMES.index(name) for name in _STEP_NAMES]


class _DrugColumn(Column):
    @property
    def option(self) -> str:
        return "--drug-column"


@dataclass(frozen=True, slots=True)
class _SigColumns(Columns):
    """Each row is one direction: none is a line or a version of another."""

    drug: str | None = None

    def wanted(self) -> tuple[Column, ...]:
        others = [c for c in Columns.wanted(self) if c.role not in ("text", "line", "version", f"keep {_DRUG}")]
        return Column("text", _TEXT, self.text), *others, _DrugColumn(f"keep {_DRUG}", given=self.drug)


def write_sigs(
    inputs: Sequence[Path], format_name: str, out: Path | None, options: ReadOptions, drug: str | None, *, force: bool
) -> int:
    """Write the steps of each row of tables, or each line of text files. Return how many rows were broken."""
    if format_name not in FORMATS:
        raise ConfigError(f"Directions cannot be written as {format_name}. Choose from: {', '.join(FORMATS)}.")
    writer = _writer(format_name, options.columns.keep)
    rows = unread = broken = 0
    with (
        NoteSource(inputs, _with_drug(options, drug), exclude=[out] if out else []) as source,
        whole_output(out, writer, force=force) as output,
    ):
        for row in _lines(source, drug):
            if isinstance(row, Failure):
                logger.warning("%s: %s", printable(row.id), row.cause)
                row, broken = Document(row.id), broken + 1
            document = _read(row)
            rows, unread = rows + 1, unread + (not document.medications[0].steps)
            output.append([record.encode(errors="replace") for record in writer.records(document)])
    logger.info("directions: %s; not read, and so with no steps: %s", f"{rows:,}", f"{unread:,}")
    return broken


def sig_frame(frame: Any, options: ReadOptions, drug: str | None) -> Any:
    """Return the rows of the CSV output, as a frame of the same library."""
    from medslot.pipeline.frames import frame_like, frame_notes

    layout, rows = SIGS.keeping(options.columns.keep), []
    for row in frame_notes(frame, _with_drug(options, drug)):
        if isinstance(row, Failure):
            raise FormatError(f"{row.id}: {row.cause}")
        rows += layout.rows(_read(row))
    return frame_like(frame, rows, layout.columns)


def _with_drug(options: ReadOptions, drug: str | None) -> ReadOptions:
    given = options.columns
    return replace(
        options, columns=_SigColumns(given.text, given.id, given.patient, given.date, (*given.keep, _DRUG), drug)
    )


def _lines(notes: Iterable[Note], drug: str | None) -> Iterator[Note]:
    """A text file holds one direction a line."""
    for note in notes:
        if isinstance(note, Failure) or _DRUG in note.meta:
            yield note
        elif drug:
            raise FormatError(f"{note.id} is not a table, so it has no --drug-column. Give --text-column too.")
        else:
            lines = enumerate(note.text.splitlines(), start=1)
            yield from (Document(f"{note.id}:{number}", line) for number, line in lines if line.strip())


def _read(row: Document) -> Document:
    """Give a row one medication, named by its drug's cell."""
    drug = row.meta.pop(_DRUG, None)
    row.medications = [Medication(Span(0, 0, drug or ""), steps=read_direction(row.text, drug))]
    return row


def _rows(document: Document) -> list[Row]:
    before = document.id, document.text, document.medications[0].name.text or None, document.patient, document.date
    return [(*before, *(row[place] for place in _STEP_PLACES)) for row in MEDICATIONS.rows(document)]


SIGS = Layout(
    "direction",
    dict.fromkeys(("id", "text", "drug", "patient", "date"), str) | {n: MEDICATIONS.columns[n] for n in _STEP_NAMES},
    _rows,
)


def _writer(format_name: str, keep: Sequence[str]) -> Writer:
    if format_name in ("csv", "parquet"):
        return create_writer(format_name, SIGS.keeping(keep))
    return Writer(partial(_json_line, keep) if format_name == "jsonl" else _printed)


def _json_line(keep: Sequence[str], document: Document) -> list[str]:
    (medication,) = document.medications
    known: dict[str, Any] = {"drug": medication.name.text, "patient": document.patient, "date": document.date}
    known |= {"meta": {name: document.meta.get(name) for name in keep}}
    line = {"id": document.id, "text": document.text, "steps": medication.steps}
    return [json_line(line | {key: value for key, value in known.items() if value})]


def _printed(document: Document) -> list[str]:
    steps = [describe_step(step) for step in document.medications[0].steps] or ["(not read)"]
    return [printable(f"{document.id}: {document.text}") + "\n", *(f"  {printable(step)}\n" for step in steps)]
