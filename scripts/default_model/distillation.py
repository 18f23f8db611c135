"""The teacher's labels: its probabilities for each mention, on the spans that the first student agrees with."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rich.progress import track

from medslot.clinical.assembly import Mention
from medslot.document import Document
from medslot.formats.annotations import AS_NEEDED, annotated
from medslot.formats.jsonl import read_documents
from medslot.models.fast.config import UNSURE
from medslot.models.records.examples import ODDS
from medslot.models.records.model import RecordsModel

TEACHERS_SAY = 0.7


def teacher_labels(teacher: RecordsModel, student: RecordsModel, texts: Sequence[str]) -> Iterator[Document]:
    """The two networks err differently, so their mean is a better teacher than either."""
    for number, text in enumerate(track(texts, "The teacher labels")):
        taught, own = teacher.reader.read(text), student.reader.read(text)
        links, own_links = _links(taught), _links(own)
        agreed = [(key[0], *link) for key, link in links.items() if key in own_links]
        sure = {(span.start, span.end) for _, name, attribute in agreed for span in (name, attribute)}
        spans = [span for _, *link in agreed for span in link]
        disputed = (span for link in (*links.values(), *own_links.values()) for span in link)
        spans += [replace(span, label=UNSURE) for span in disputed if (span.start, span.end) not in sure]
        own_odds = {mention.name.start: mention.odds for mention in own}
        odds = {
            m.name.start: TEACHERS_SAY * m.odds + (1 - TEACHERS_SAY) * own_odds.get(m.name.start, m.odds)
            for m in taught
        }
        document = annotated(f"taught/{number}", text, spans, [link for link in agreed if link[1] != link[2]])
        document.meta[ODDS] = {str(start): values.astype(float).round(4).tolist() for start, values in odds.items()}
        document.meta[AS_NEEDED] = [mention.name.start for mention in taught if mention.as_needed]
        yield document


def read_lessons(path: Path) -> Iterator[Document]:
    for document in read_documents(path):
        document.meta[ODDS] = {int(start): odds for start, odds in document.meta[ODDS].items()}
        yield document


def _links(mentions: list[Mention]) -> dict[tuple, tuple]:
    """Return each name with each of its attributes, and with itself, by their labels and places."""
    return {
        (span.label, span.role, mention.name.start, span.start, span.end): (mention.name, span)
        for mention in mentions
        for span in (mention.name, *(attribute for attribute, _ in mention.attributes))
    }
