"""A hospital's note, made ready for the models that are meant for such notes."""

from dataclasses import replace

from medslot.document import Document
from medslot.errors import FormatError
from medslot.formats.markup import plain_text
from medslot.formats.reading import CorpusDocument
from medslot.languages.detection import is_clearly_not_english


def as_clinical_note(document: Document, language: str) -> Document:
    """Return a note as plain text, refusing one that an English model cannot read. Labelled text stays as it is."""
    if isinstance(document, CorpusDocument) or document.entities or document.medications or document.slots:
        return document
    text = plain_text(document.text)
    if language == "en" and is_clearly_not_english(text):
        raise FormatError("it is not English, and the model reads only English. Give --model one for its language.")
    return document if text is document.text else replace(document, text=text)
