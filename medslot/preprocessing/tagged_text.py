"""A document as sentences of tagged tokens."""

from itertools import pairwise

from medslot.document import Document
from medslot.formats.conll import Row, format_conll
from medslot.preprocessing.bio import to_tags
from medslot.preprocessing.segments import Segment, Segmenter
from medslot.preprocessing.tokens import regex_tokens


def document_to_conll(document: Document) -> str:
    """Return the CoNLL text of a document. No sentence break falls inside an entity."""
    whole_sentences = Segmenter(regex_tokens, max_tokens=len(document.text))
    return format_conll(map(_rows, whole_sentences.split_labelled(document)))


def _rows(segment: Segment) -> list[Row]:
    """Tag the tokens, first cutting any in which an entity starts or ends."""
    pieces = [piece for entity in segment.gold.entities for piece in entity.fragments or [(entity.start, entity.end)]]
    edges = {edge for piece in pieces for edge in piece}
    tokens = segment.tokens
    if inner := edges and edges.difference(*tokens):
        tokens = [
            part
            for start, end in tokens
            for part in pairwise([start, *(cut for cut in range(start + 1, end) if cut in inner), end])
        ]
    tags = to_tags(tokens, segment.gold.entities)
    return [(segment.text[start:end], tag) for (start, end), tag in zip(tokens, tags, strict=True)]
