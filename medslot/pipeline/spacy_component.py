"""`nlp.add_pipe("medslot")`. spaCy imports this module whenever it makes a pipeline, so the model's imports wait."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import takewhile, tee
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import filter_spans

import medslot
from medslot.document import Document, Medication

SPAN_KEY = "medslot"


@Language.factory("medslot", default_config={"model": medslot.DEFAULT_MODEL, "terminology": None})
def create_component(nlp: Language, name: str, model: str, terminology: str | None) -> "MedslotComponent":
    """Build the component from spaCy's config."""
    return MedslotComponent(nlp, name, model, terminology)


class MedslotComponent:
    """Sets `doc._.medications`, `doc.spans["medslot"]`, and `doc.ents` where no other entity stands."""

    def __init__(self, nlp: Language, name: str, model: str, terminology: str | None) -> None:
        self._nlp, self._name = nlp, name
        self._extractor = medslot.load(model, terminology=terminology)
        if not Doc.has_extension("medications"):
            Doc.set_extension("medications", getter=_medications)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int | None = None) -> Iterator[Doc]:
        """Annotate a stream. spaCy passes `batch_size`; the extractor makes its own batches, by length."""
        waiting, read = tee((doc, doc.text) for doc in docs)  # spaCy joins the text anew each time that it is asked.
        for document, (doc, text) in zip(self._extractor.pipe(text for _, text in read), waiting, strict=True):
            yield _annotate(doc if document.text == text else self._with_text(doc, document.text), document)

    def _with_text(self, doc: Doc, text: str) -> Doc:
        """A Doc's text cannot change, so the plain text of an HTML or RTF note goes through the pipeline anew."""
        plain = self._nlp.make_doc(text)
        # Extensions of the whole Doc, such as its patient, have no offsets in their key.
        plain.user_data = {k: v for k, v in doc.user_data.items() if not isinstance(k, tuple) or k[-1] is None}
        plain._context = doc._context
        for _, component in takewhile(lambda named: named[0] != self._name, self._nlp.pipeline):
            plain = component(plain)
        return plain


def _annotate(doc: Doc, document: Document) -> Doc:
    from medslot.formats.jsonl import to_plain

    # A span inside one of spaCy's tokens ("nadolol20mg") grows to that token; the medications keep exact offsets.
    found = (
        doc.char_span(e.start, e.end, e.label, kb_id=(e.concept and e.concept.code) or 0, alignment_mode="expand")
        for e in document.entities
    )
    doc.spans[SPAN_KEY] = spans = [span for span in found if span]
    free = [span for span in spans if not any(token.ent_type for token in span)]
    doc.set_ents(filter_spans(free), default="unmodified")
    # Plain values survive DocBin and n_process, which our dataclasses would not.
    doc.user_data[SPAN_KEY] = to_plain(document.medications)
    return doc


def _medications(doc: Doc) -> list[Medication]:
    return _validator().validate_python(doc.user_data.get(SPAN_KEY, []))


@cache
def _validator() -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(list[Medication])
