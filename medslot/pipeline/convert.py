"""`medslot convert`: documents from any format that holds labels, to any output format."""

import logging
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from medslot.clinical.concepts import ConceptLinker, read_terminology
from medslot.clinical.records import build_records
from medslot.clinical.regimens import read_medications
from medslot.clinical.summary import summarize
from medslot.document import MEDICATION_LABELS, NAME, Document
from medslot.errors import FormatError
from medslot.formats.annotations import labels_in
from medslot.formats.inputs import Inputs
from medslot.formats.json_rows import holds_plain_notes
from medslot.formats.labelled import Reader, labelled_reader
from medslot.formats.notes import NoteSource
from medslot.formats.reading import Failure, ReadOptions, shown_id
from medslot.formats.rows import layout_for
from medslot.pipeline.extractor import failure_from
from medslot.pipeline.output import whole_output
from medslot.pipeline.unique_ids import with_unique_ids
from medslot.pipeline.writers import create_writer
from medslot.preprocessing.alignment import with_spans

logger = logging.getLogger(__name__)

# These hold labels, often gold ones, so no guessed status or link is added to them.
_LABEL_FORMATS = ("jsonl", "brat", "conll")


def convert_documents(
    source: Path,
    format_name: str,
    out: Path | None,
    options: ReadOptions,
    *,
    notes: Path | None = None,
    terminology: Path | None = None,
    summary: bool = False,
    force: bool = False,
) -> None:
    """Write the documents of `source` in another format, whole or not at all. `options` are for plain notes."""
    warnings: Counter[str] = Counter()
    linker = ConceptLinker(terminology=None if terminology is None else read_terminology(terminology))
    needs_records = format_name not in _LABEL_FORMATS or summary or terminology is not None
    with ExitStack() as stack:
        read = _reader(source, notes, options, out, stack)
        layout = layout_for(_labels(read(Counter()))).keeping(options.columns.keep)
        writer = create_writer(format_name, layout, summary=summary)
        output = stack.enter_context(whole_output(out, writer, force=force))
        for document in with_unique_ids(read(warnings)):
            document = _completed(document, warnings, needs_records)
            document = linker.link_document(document) if needs_records else document
            try:
                output.append([text.encode() for text in writer.records(summarize(document) if summary else document)])
            except UnicodeEncodeError as error:
                raise FormatError(
                    f"{source}: {shown_id(document.id)}: {failure_from(document.id, error).cause}"
                ) from None
            warnings["documents converted"] += 1
    for warning, count in (+warnings).items():
        logger.info("%s: %d", warning, count)


def _completed(document: Document, warnings: Counter[str], needs_records: bool) -> Document:
    """Give a document the spans, and if need be the records and steps, that follow from what it has."""
    has_only_slots = bool(document.slots) and not (document.entities or document.medications)
    document, unplaced = with_spans(document)
    if unplaced:
        warnings["slot values that could not be placed in their text, and so have no span"] += len(unplaced)
        document = replace(document, meta={**document.meta, "unplaced": len(unplaced)})
    if not document.medications:
        return build_records(document) if needs_records or has_only_slots else document
    return _with_statuses_and_steps(document) if needs_records else document


def _with_statuses_and_steps(document: Document) -> Document:
    """Read from the text what a record lacks, as one from i2b2 entries or a name added in brat does."""
    statuses = {}
    if not all(medication.status for medication in document.medications):
        statuses = {medication.name.start: medication.status for medication in build_records(document).medications}
    medications = [
        replace(m, status=m.status or statuses.get(m.name.start), steps=m.steps or steps)
        for m, steps in zip(document.medications, read_medications(document.medications, document.text), strict=True)
    ]
    return replace(document, medications=medications)


def _labels(documents: Iterable[Document]) -> set[str]:
    """Gather labels until a drug name settles the matter. Documents with no labels at all count as medication ones."""
    labels: set[str] = set()
    for document in documents:
        labels |= labels_in([document])
        if NAME in labels:
            return {NAME}
    return {NAME} if labels.issubset(MEDICATION_LABELS) else labels


def _reader(source: Path, notes: Path | None, options: ReadOptions, out: Path | None, stack: ExitStack) -> Reader:
    if str(source) == "-":
        source = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "stdin"
        with source.open("wb") as copy:
            shutil.copyfileobj(sys.stdin.buffer, copy)
    is_plain = options.columns.text or (source.is_file() and holds_plain_notes(source))
    if not is_plain and (read := labelled_reader(source, notes)):
        return partial(_watched, read, stack.enter_context(Inputs([source], exclude=[out] if out else [])))
    plain = stack.enter_context(NoteSource([source], options, exclude=[out] if out else []))
    return lambda _: _plain_notes(plain)


def _watched(read: Reader, inputs: Inputs, warnings: Counter[str]) -> Iterator[Document]:
    with inputs.watched():
        yield from read(warnings)


def _plain_notes(source: NoteSource) -> Iterator[Document]:
    for note in source:
        if isinstance(note, Failure):
            raise FormatError(f"{note.id}: {note.cause}")
        yield note
