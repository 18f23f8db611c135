"""`extract`, `sig` and `reconcile` over HTTP. Each answer is the line that the command writes as JSONL."""

import datetime
from asyncio import get_running_loop
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.metadata import version
from typing import Annotated, Any, Literal

from fastapi import Depends, FastAPI, Response
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field

from medslot.clinical.reconciliation import Change
from medslot.directions import read_direction
from medslot.directions.sigs import LONGEST_DIRECTION
from medslot.document import Document, Step
from medslot.errors import ConfigError
from medslot.formats.jsonl import format_document, json_line, to_plain
from medslot.formats.limits import MAX_NOTE_CHARACTERS
from medslot.formats.orders import Order
from medslot.formats.rows import MEDICATIONS
from medslot.pipeline.extractor import Extractor
from medslot.pipeline.reconcile_formats import ORDERS, lists_writer
from medslot.web.server import Body, create_app, is_loopback, local_names

TOKEN_VARIABLE = "MEDSLOT_TOKEN"
_SHORTEST_TOKEN = 16
_JSON = "application/json"

Id = Annotated[str, Field(max_length=1000, coerce_numbers_to_str=True)]
Words = Annotated[str, Field(max_length=LONGEST_DIRECTION, coerce_numbers_to_str=True)]


class Note(Body):
    text: str = Field(max_length=MAX_NOTE_CHARACTERS, examples=["Start Lasix 40 mg bid."])
    id: Id = "0"
    patient: Id | None = None
    date: datetime.date | None = None

    def document(self) -> Document:
        return Document(self.id, self.text, patient=self.patient, date=str(self.date) if self.date else None)


class Notes(Body):
    notes: list[Note] = Field(max_length=1000)


class OrderRow(Body):
    drug: Words = Field(min_length=1)
    dose: Words | None = None
    unit: Words | None = None
    per_day: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    frequency: Words | None = None
    sig: Words | None = None
    side: Literal["before", "after"] | None = Field(default=None, alias="list")


class NoteWithOrders(Note):
    orders: list[OrderRow] | None = Field(default=None, max_length=1000)


class Direction(Body):
    text: Words = Field(examples=["1 tab po bid"])
    id: Id = "0"
    drug: Words | None = Field(default=None, examples=["metformin 500 mg tablets"])


class Steps(BaseModel):
    id: str
    text: str
    steps: list[Step]


class Drug(BaseModel, extra="allow"):
    """`before` and `after` are null where it is not taken, and empty where its regimen is unknown."""

    name: str
    ingredients: list[str]
    mentions: list[tuple[int, int]]
    change: Change
    before: list[Step] | None
    after: list[Step] | None


class Lists(BaseModel):
    id: str
    patient: str | None
    date: str | None
    drugs: list[Drug]
    discrepancies: list[dict[str, Any]] | None = None


def check_token(host: str, token: str | None) -> None:
    """Refuse to be reached from other machines without a token, and refuse a token that could be guessed."""
    if token is None and is_loopback(host):
        return
    if not (token and len(token) >= _SHORTEST_TOKEN and token.isascii() and token.isprintable()):
        reason = f"Other machines can reach {host}" if token is None else "The token is too short or not ASCII"
        raise ConfigError(f"{reason}. Set {TOKEN_VARIABLE} to a secret of at least {_SHORTEST_TOKEN} ASCII characters.")


def service_app(extractor: Extractor, host: str, token: str | None, max_bytes: int) -> FastAPI:
    """Return the service. With a token it answers to any name, so that it can stand behind a proxy."""
    check_token(host, token)
    hosts = None if token else local_names(host)
    app = create_app(
        token=token, public=["/health", "/openapi.json"], hosts=hosts, max_bytes=max_bytes, title="medslot"
    )
    app.version = version("medslot")
    # The guard checks the token before a body is read. This only tells OpenAPI of it.
    secured = [Depends(HTTPBearer(auto_error=False))] if token else []
    # One request at a time, and beside the event loop, so that /health answers during a long one.
    worker = ThreadPoolExecutor(1)

    async def answer(work: Callable[[], str]) -> Response:
        return Response(await get_running_loop().run_in_executor(worker, work), media_type=_JSON)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the model is loaded."""
        return {"status": "ok"}

    @app.post("/extract", response_model=Document, dependencies=secured)
    async def extract(note: Note) -> Response:
        """Find the medications in a note."""
        return await answer(lambda: format_document(extractor(note.document())))

    @app.post("/extract/batch", response_model=list[Document], dependencies=secured)
    async def extract_batch(batch: Notes) -> Response:
        """Find the medications in many notes, in order. A note that cannot be read fails the request."""
        return await answer(lambda: json_line(list(extractor.pipe(note.document() for note in batch.notes))))

    @app.post("/sig", response_model=None, responses={200: {"model": Steps}}, dependencies=secured)
    def sig(direction: Direction) -> dict[str, Any]:
        """Turn a direction into steps."""
        steps = read_direction(direction.text, direction.drug)
        return {"id": direction.id, "text": direction.text, "steps": to_plain(steps)}

    @app.post("/reconcile", response_model=Lists, dependencies=secured)
    async def reconcile(note: NoteWithOrders) -> Response:
        """List a note's drugs, before and after, and how they differ from its orders."""
        if extractor.layout != MEDICATIONS:
            raise ConfigError("This server's model has no drug 'name' label. Start it with another --model.")
        return await answer(lambda: _lists(extractor(note.document()), note.orders))

    return app


def _lists(document: Document, rows: list[OrderRow] | None) -> str:
    if rows is not None:
        orders = [Order(f"orders[{index}]", **row.model_dump()) for index, row in enumerate(rows)]
        document = replace(document, meta=document.meta | {ORDERS: orders})
    return "".join(lists_writer("jsonl", (), has_orders=rows is not None).records(document))
