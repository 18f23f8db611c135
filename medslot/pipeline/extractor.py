"""A model with all that follows it: records, dosing and concepts."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, TypeVar, cast, overload

from medslot.clinical.concepts import ConceptLinker, MentionDictionary, read_terminology
from medslot.clinical.records import build_records
from medslot.clinical.summary import summarize
from medslot.document import Document
from medslot.errors import ConfigError, FormatError, MedslotError, ModelError
from medslot.formats.clinical_text import as_clinical_note
from medslot.formats.columns import Columns
from medslot.formats.decoding import NOT_UNICODE
from medslot.formats.notes import fault_in
from medslot.formats.reading import Failure, Note, ReadOptions, shown_id
from medslot.formats.rows import MEDICATIONS, layout_for
from medslot.models.base import Model
from medslot.models.folder import load_model, model_folder, read_manifest
from medslot.models.rules.model import RulesModel, read_lexicon

# Enough to fill a model's own batches.
BATCH_CHARACTERS = 40_000
BATCH_NOTES = 256

NoteT = TypeVar("NoteT", bound=Note)
FrameT = TypeVar("FrameT")
_FRAMES = {
    "pandas": ("DataFrame",),
    "polars": ("DataFrame", "LazyFrame"),
    "pyarrow": ("Table", "RecordBatch", "RecordBatchReader"),
    "duckdb": ("DuckDBPyRelation",),
}
Text = str | tuple[Any, str] | Document | None


class Extractor:
    """Turns notes into Documents with entities and medications. With `summary`, each drug is listed once a note."""

    def __init__(
        self,
        model: str | Path,
        terminology: str | Path | None = None,
        *,
        summary: bool = False,
        lexicon: str | Path | None = None,
    ) -> None:
        self.model = load_model(model) if lexicon is None else _rules_with(Path(lexicon), model)
        self._reads_exports = _reads_exports(model, self.model)
        self.layout = layout_for(self.model.labels)
        if summary and self.layout != MEDICATIONS:
            raise ConfigError(f"A summary lists medications, and the model {model} has no drug 'name' label.")
        dictionary = None if model == "rules" else MentionDictionary.load(model_folder(model))
        vocabulary = None if terminology is None else read_terminology(Path(terminology))
        self._steps: list[Callable[[Document], Document]] = [
            build_records,
            ConceptLinker(dictionary, vocabulary).link_document,
        ]
        if summary:
            self._steps.append(summarize)

    def __call__(self, text: Text) -> Document:
        """Return the document for one note."""
        return self.process([as_document(text, 0)])[0]

    @overload
    def pipe(self, texts: Iterable[Text]) -> Iterator[Document]: ...
    @overload
    def pipe(self, texts: FrameT) -> FrameT: ...
    def pipe(self, texts: Any) -> Any:
        """Lazily yield a Document for each text, `(id, text)` pair or Document, in order.

        A plain text's id is its position, from "0". Given a frame, return `dataframe(texts)`.
        """
        if is_dataframe(texts):
            return self.dataframe(texts)
        if isinstance(texts, str):
            raise TypeError("pipe() takes many texts. For one, call the extractor itself, or pass [text].")
        documents = (as_document(text, position) for position, text in enumerate(texts))
        return (document for batch in batched(documents) for document in self.process(batch))

    def dataframe(
        self,
        notes: Any,
        text_column: str | None = None,
        id_column: str | None = None,
        *,
        patient_column: str | None = None,
        date_column: str | None = None,
        date_order: str | None = None,
        keep: Sequence[str] = (),
        errors: Literal["raise", "column"] = "raise",
    ) -> Any:
        """Return the rows of the CSV output for a pandas, Polars, Arrow or DuckDB frame, as a frame of that library.

        With `errors="column"`, a note that fails has one row, with the cause in a last column, `error`.
        """
        from medslot.pipeline.frames import frame_like, frame_notes, rows_with_errors

        if errors not in ("raise", "column"):
            raise ConfigError(f"errors={errors!r} is unknown. Give 'raise' or 'column'.")
        columns = Columns(text_column, id_column, patient_column, date_column, keep)
        layout = self.layout.keeping(columns.keep)
        batches = batched(frame_notes(notes, ReadOptions(columns, date_order=date_order)))
        if errors == "column":
            results = (result for batch in batches for result in self.attempt(batch))
            return frame_like(notes, list(rows_with_errors(results, layout)), {**layout.columns, "error": str})
        documents = (document for batch in batches for document in self.process(batch))
        return frame_like(notes, [row for document in documents for row in layout.rows(document)], layout.columns)

    def process(self, notes: Sequence[Note]) -> list[Document]:
        """Run one batch through the model and the steps after it."""
        documents = []
        for note in map(self._prepared, notes):
            if isinstance(note, Failure):
                raise FormatError(f"note {shown_id(note.id) or 'with no plain id'}: {note.cause}")
            documents.append(note)
        return self._predict(documents)

    def attempt(self, notes: Sequence[Note]) -> list[Note]:
        """Like `process`, but a note that raises an error becomes a Failure and spares the others."""
        return self._attempt([self._prepared(note) for note in notes])

    def _prepared(self, note: Note) -> Note:
        if isinstance(note, Failure):
            return note
        if fault := fault_in(note.text):
            return Failure(note.id, fault)
        try:
            return as_clinical_note(note, self.model.config.language) if self._reads_exports else note
        except Exception as error:
            return failure_from(note.id, error)

    def _predict(self, documents: Sequence[Document]) -> list[Document]:
        results = []
        for document, result in zip(documents, self.model.predict(documents), strict=True):
            result = replace(result, patient=document.patient, date=document.date, meta=document.meta | result.meta)
            for step in self._steps:
                result = step(result)
            results.append(result)
        return results

    def _attempt(self, notes: Sequence[Note]) -> list[Note]:
        try:
            results = iter(self._predict([note for note in notes if isinstance(note, Document)]))
        except ModelError:  # It would fail every note.
            raise
        except Exception as error:
            if len(notes) > 1:
                return [result for note in notes for result in self._attempt([note])]
            return [failure_from(notes[0].id, error)]
        return [next(results) if isinstance(note, Document) else note for note in notes]


@lru_cache(maxsize=2)
def shared_extractor(model: str, terminology: str | None = None, summary: bool = False) -> Extractor:
    """Return an extractor that is loaded once in a process."""
    return Extractor(model, terminology, summary=summary)


def batched(notes: Iterable[NoteT], most_characters: int = BATCH_CHARACTERS) -> Iterator[list[NoteT]]:
    """Group notes by their lengths alone, so that results do not depend on the workers or on interruptions."""
    batch: list[NoteT] = []
    characters = 0
    for note in notes:
        batch.append(note)
        characters += len(note.text) if isinstance(note, Document) else 0
        if characters >= most_characters or len(batch) >= BATCH_NOTES:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def failure_from(note_id: str, error: Exception) -> Failure:
    """Describe an error without its message, unless that is one of ours: a library's may quote the note."""
    if isinstance(error, MedslotError):
        return Failure(note_id, str(error))
    if isinstance(error, UnicodeEncodeError):
        return Failure(note_id, NOT_UNICODE)
    return Failure(note_id, f"{type(error).__name__} while processing it. medslot.extract(text) shows the traceback.")


def is_dataframe(value: object) -> bool:
    """Tell a pandas, Polars, Arrow or DuckDB frame without importing any of them."""
    kinds = (getattr(sys.modules.get(library), name, ()) for library, names in _FRAMES.items() for name in names)
    return any(isinstance(value, kind) for kind in kinds)


def _reads_exports(name: str | Path, model: Model[Any]) -> bool:
    if model.config.reads_exports is not None:
        return model.config.reads_exports
    if name == "default" or model.config.model == "rules":
        return True
    # `adapt` did not always store the setting. Its models are those that learnt from a built-in one and no labels.
    return model.config.has_built_in_teacher() and not (
        read_manifest(model_folder(name)).get("training", {}).get("documents", {}).get("train")
    )


def _rules_with(lexicon: Path, model: str | Path) -> Model[Any]:
    if model != "rules":
        raise ConfigError("A lexicon adds to the drug list of the rules model. Use it with --model rules.")
    rules = cast(RulesModel, load_model(model))
    rules.lexicon = read_lexicon(lexicon)
    return rules


def as_document(item: Text, position: int) -> Document:
    """Return a text or an `(id, text)` pair as a Document. A plain text's id is its position."""
    if isinstance(item, Document):
        return item
    key, text = item if isinstance(item, tuple) else (position, item)
    is_missing = text is None or ("pandas" in sys.modules and sys.modules["pandas"].isna(text) is True)
    if not (is_missing or isinstance(text, str)):
        raise TypeError(f"note {position} is a {type(text).__name__}. Give a string, an (id, text) pair or a Document.")
    return Document(str(key), text if isinstance(text, str) else "")
