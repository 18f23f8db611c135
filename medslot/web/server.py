"""What the review page and the service share: who is let in, and that no error or log line quotes a note."""

import os
import socket
from collections.abc import Collection
from dataclasses import dataclass
from ipaddress import ip_address
from secrets import compare_digest

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict
from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from medslot.errors import ConfigError, FormatError, MedslotError, report_crash

LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Body(BaseModel):
    """Base of what a request may hold. A misspelt key is an error."""

    model_config = ConfigDict(extra="forbid")


@dataclass(frozen=True)
class _Guard:
    """Plain ASGI, since `@app.middleware` takes longer over a request than the model does over a short note."""

    app: ASGIApp
    token: str | None
    public: Collection[str]
    max_bytes: int

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        messages = await _answer(self._refusal(Request(scope)) or self.app, scope, receive)
        if messages[0]["status"] == 413:
            too_long = _error(413, f"The request is over the limit of {self.max_bytes:,} bytes.")
            messages = await _answer(too_long, scope, receive)
        MutableHeaders(scope=messages[0]).update(_HEADERS)
        for message in messages:
            await send(message)

    def _refusal(self, request: Request) -> Response | None:
        origin = request.headers.get("origin")
        if origin is not None and origin.partition("://")[2] != request.headers.get("host"):
            return _error(403, "Requests from other sites' pages are refused.")
        if self.token and request.scope["path"] not in self.public and not _has_token(request, self.token):
            response = _error(401, "The token is missing or wrong. Send 'Authorization: Bearer TOKEN'.")
            response.headers["WWW-Authenticate"] = "Bearer"
            return response
        return None


def create_app(
    *, token: str | None, public: Collection[str], hosts: Collection[str] | None, max_bytes: int, title: str
) -> FastAPI:
    """Return an app with no routes. All paths but the `public` ones need the token, if there is one."""
    app = FastAPI(
        title=title,
        # Those two pages load their scripts from the internet.
        docs_url=None,
        redoc_url=None,
        # FastAPI would hand validation errors and exceptions, which quote notes, to any OpenTelemetry exporter.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={RequestValidationError: _invalid, MedslotError: _refused},
    )
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=max_bytes)
    app.add_middleware(_Guard, token=token, public=public, max_bytes=max_bytes)
    if hosts:
        # A web site can point its own name at this machine, and would then count as the same origin.
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=list(hosts), www_redirect=False)
    return app


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def local_names(host: str = LOOPBACK) -> list[str]:
    """Return what a client on this machine may call it."""
    return ["localhost", LOOPBACK, "[::1]", host]


def listen(host: str, port: int) -> socket.socket:
    """Take the port, so that a clash shows before a model is loaded."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "Unknown address"
        raise ConfigError(f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or address.") from None
    # asyncio does not set it on such a socket, and each answer on a kept-alive connection would wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def web_server(app: FastAPI) -> uvicorn.Server:
    """Return a server with no access log, since a client may put a note in an address."""
    return uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False, ws="none", server_header=False))


async def _answer(app: ASGIApp, scope: Scope, receive: Receive) -> list[Message]:
    """Return all the messages of an answer, or of a 500 in its place."""
    messages: list[Message] = []

    async def keep(message: Message) -> None:
        messages.append(message)

    try:
        await app(scope, receive, keep)
    except Exception as error:  # The web server would log its message.
        report_crash(type(error), error, error.__traceback__)
        messages.clear()
        await _error(500, f"{type(error).__name__} in medslot. The server's log shows where.")(scope, receive, keep)
    return messages


def _has_token(request: Request, token: str) -> bool:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and compare_digest(given.encode(), token.encode())


def _error(status: int, detail: str) -> JSONResponse:
    return JSONResponse({"detail": detail}, status)


async def _refused(_: Request, error: MedslotError) -> Response:
    return _error(422 if isinstance(error, FormatError) else 503, str(error))


async def _invalid(_: Request, error: RequestValidationError) -> Response:
    """FastAPI's own answer repeats the input. Even an unknown key may be a note."""
    problems = [
        {
            "loc": item["loc"][: -1 if item["type"] == "extra_forbidden" else None],
            "msg": item["msg"],
            "type": item["type"],
        }
        for item in error.errors()[:20]
    ]
    return JSONResponse({"detail": problems}, 422)
