"""The notes under review, and the file that keeps what was done to them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from pydantic import ValidationError

from medslot.document import Document
from medslot.errors import OutputError
from medslot.files import write_text
from medslot.formats.jsonl import format_document, read_documents
from medslot.formats.reading import shown_id
from medslot.semisup.review_order import Estimate, Pick, count_right, estimate_accuracy
from medslot.web.corrections import Card, corrected, mentions_of
from medslot.web.server import Body

REVIEW = "review"
"""The key of `meta` that holds a `_Trail`."""
_SURE = 0.8


class _Trail(Body):
    """With the model's own mentions, the estimate and "start again" outlast a restart and a change of model."""

    accepted: bool
    random: bool
    predicted: list[Card]


@dataclass(frozen=True)
class QueuedNote:
    """One state of a note. `doubts` are the places of the spans that the model was unsure of."""

    note: Document
    is_random: bool
    predicted: list[Card]
    mentions: list[Card]
    is_accepted: bool = False
    doubts: list[tuple[int, int]] = field(default_factory=list)

    @cached_property
    def document(self) -> Document:
        return corrected(self.note, self.mentions, self.predicted)

    @property
    def is_changed(self) -> bool:
        return self.mentions != self.predicted

    @cached_property
    def line(self) -> str:
        """Return its line of the file. A note that nobody has touched has none: it is no label."""
        if not (self.is_accepted or self.is_changed):
            return ""
        trail = _Trail(accepted=self.is_accepted, random=self.is_random, predicted=self.predicted)
        meta = self.document.meta | {REVIEW: trail.model_dump(exclude_defaults=True)}
        return format_document(replace(self.document, meta=meta))

    @cached_property
    def right(self) -> tuple[int, int]:
        return count_right(corrected(self.note, self.predicted), self.document)


class Session:
    """Opens `out` if an earlier review wrote it. Its notes come first, and are never dropped."""

    def __init__(self, out: Path) -> None:
        self.out = out
        self._stamp = self._current_stamp()
        self.items = [self._restored(document) for document in read_documents(out)] if self._stamp else []

    def add(self, picks: Iterable[Pick]) -> None:
        """Queue the notes that the file does not hold yet."""
        texts = {item.note.id: item.note.text for item in self.items}
        for pick in picks:
            note = pick.document
            if note.id not in texts:
                mentions = mentions_of(note)
                self.items.append(QueuedNote(note, pick.is_random, mentions, mentions, doubts=_doubts(note)))
            elif texts[note.id] != note.text:
                raise OutputError(
                    f"{self.out} holds another text for the note {shown_id(note.id)}. Choose another --out."
                )

    def change(self, index: int, mentions: Sequence[Card], *, is_accepted: bool) -> None:
        """Write a note's new state. If that fails, the old one stands."""
        item = self.items[index]
        items = self.items.copy()
        items[index] = replace(item, mentions=mentions_of(corrected(item.note, mentions)), is_accepted=is_accepted)
        self._write(items)
        self.items = items

    def check_writable(self) -> None:
        """Fail now, rather than at the first correction. An untouched file is left as it is."""
        if not self._stamp:
            self._write(self.items)

    def estimate(self) -> Estimate | None:
        return estimate_accuracy(item.right for item in self.items if item.is_random and item.is_accepted)

    def summary(self) -> str:
        accepted = sum(item.is_accepted for item in self.items)
        begun = sum(item.is_changed and not item.is_accepted for item in self.items)
        words = f"Notes in {self.out}: {accepted} accepted, {begun} changed but not yet accepted."
        if found := self.estimate():
            words += (
                f" In {found.notes} random notes, {found.accuracy:.0%} of {found.mentions} mentions needed no change"
                f" (95% interval {found.low:.0%} to {found.high:.0%})."
            )
        return words

    def _write(self, items: Iterable[QueuedNote]) -> None:
        if self._current_stamp() not in (self._stamp, None):
            raise OutputError(f"Something else has changed {self.out}. Stop this review, and start it again.")
        try:
            write_text(self.out, "".join(item.line for item in items))
        except OSError as error:
            raise OutputError(f"{self.out}: {error.strerror}. Check the path, its rights and the free space.") from None
        self._stamp = self._current_stamp()

    def _current_stamp(self) -> tuple[int, ...] | None:
        stat = self.out.stat() if self.out.exists() else None
        return stat and (stat.st_ino, stat.st_mtime_ns, stat.st_size)

    def _restored(self, document: Document) -> QueuedNote:
        try:
            trail = _Trail.model_validate(document.meta.get(REVIEW))
        except ValidationError:
            raise OutputError(f"{self.out} exists, and no review wrote it. Choose another --out.") from None
        return QueuedNote(document, trail.random, trail.predicted, mentions_of(document), trail.accepted)


def _doubts(note: Document) -> list[tuple[int, int]]:
    scored = [(entity.span, entity.score) for entity in note.entities]
    scored += [(note.entities[link.tail].span, link.score) for link in note.relations]
    scored += [(medication.name, medication.status_score) for medication in note.medications]
    return sorted({(span.start, span.end) for span, score in scored if score is not None and score < _SURE})
