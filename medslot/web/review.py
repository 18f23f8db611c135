"""The review page's server."""

import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from importlib.resources import files
from secrets import token_hex
from typing import Any

from fastapi import FastAPI, HTTPException, Response

from medslot.document import ACTIONS, ROLES, STATUSES, WHENS, Document
from medslot.errors import FormatError
from medslot.formats.limits import MAX_NOTE_BYTES
from medslot.formats.reading import Note, shown_id
from medslot.formats.wording import describe_note, describe_regimen
from medslot.pipeline.records_stream import needs_model, stream_records
from medslot.pipeline.unique_ids import with_unique_ids
from medslot.semisup.review_order import random_notes
from medslot.web.corrections import Card
from medslot.web.differences import Orders, differences
from medslot.web.server import Body, create_app, local_names
from medslot.web.session import QueuedNote, Session

logger = logging.getLogger(__name__)

_CANDIDATES_PER_NOTE = 20
_FILES = {
    "/": ("review.html", "text/html"),
    "/review.css": ("review.css", "text/css"),
    **{f"/{name}.js": (f"{name}.js", "text/javascript") for name in ("review", "edits", "views")},
}


class Change(Body):
    revision: str
    mentions: list[Card]
    accepted: bool


def candidates(notes: Iterable[Note], sample: int, model: str) -> list[Document]:
    """Return the records of a random draw to choose the sample from, so that a million notes need not be read."""
    drawn = random_notes(with_unique_ids(notes), sample * _CANDIDATES_PER_NOTE)
    if needs_model(drawn):
        logger.info("Reading %s notes with the model", f"{len(drawn):,}")
    documents = []
    for done in stream_records(drawn, model=model):
        documents += done.records
        for failure in done.failures:
            logger.warning("note %s is left out: %s", shown_id(failure.id) or "with no plain id", failure.cause)
    if not (documents := [document for document in documents if document.text.strip()]):
        raise FormatError("No note has text that could be read. Check the input, and --text-column.")
    return documents


def review_app(session: Session, token: str, orders: Mapping[str, Orders]) -> FastAPI:
    """Return the page and its API. The routes are coroutines, so they run one at a time and need no lock."""
    app = create_app(token=token, public=_FILES, hosts=local_names(), max_bytes=MAX_NOTE_BYTES, title="medslot review")
    revisions = [token_hex(4) for _ in session.items]

    def item_at(index: int) -> QueuedNote:
        if not 0 <= index < len(session.items):
            raise HTTPException(404, "There is no such note.")
        return session.items[index]

    @app.get("/api/queue")
    async def queue() -> dict[str, Any]:
        estimate = session.estimate()
        return {
            "file": session.out.name,
            "choices": {"status": STATUSES, "when": WHENS, "action": (None, *ACTIONS), "role": ROLES},
            "estimate": estimate and asdict(estimate),
            "notes": [
                {"id": item.note.id, "random": item.is_random, "accepted": item.is_accepted, "changed": item.is_changed}
                for item in session.items
            ],
        }

    @app.get("/api/notes/{index}")
    async def note(index: int) -> dict[str, Any]:
        item = item_at(index)
        return {
            "index": index,
            "revision": revisions[index],
            "id": item.note.id,
            "about": describe_note(item.note),
            "text": item.note.text,
            "accepted": item.is_accepted,
            "mentions": item.mentions,
            "predicted": item.predicted,
            "doubts": item.doubts,
            "regimens": [describe_regimen(medication.steps) for medication in item.document.medications],
            "differences": differences(item.document, orders.get(item.note.id)),
        }

    @app.put("/api/notes/{index}")
    async def change(index: int, change: Change) -> dict[str, Any]:
        item_at(index)
        if change.revision != revisions[index]:
            raise HTTPException(409, "This note was changed in another tab. Reload the page.")
        session.change(index, change.mentions, is_accepted=change.accepted)
        revisions[index] = token_hex(4)
        return await note(index)

    for path, (name, kind) in _FILES.items():
        app.get(path)(_page_file(name, kind))
    return app


def _page_file(name: str, kind: str) -> Callable[[], Response]:
    content = (files("medslot.web") / "page" / name).read_bytes()
    return lambda: Response(content, media_type=kind)
