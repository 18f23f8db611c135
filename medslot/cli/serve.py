"""`medslot serve`."""

import os
from typing import Annotated

import typer

from medslot import DEFAULT_MODEL
from medslot.cli.options import Model, Terminology
from medslot.errors import needs_extra


def serve(
    model: Model = DEFAULT_MODEL,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but a loopback address needs a token in MEDSLOT_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free one.")] = 8000,
    max_bytes: Annotated[int, typer.Option(metavar="N", min=1, help="The largest request.")] = 1_000_000,
    terminology: Terminology = None,
) -> None:
    """Offer extract, sig and reconcile over HTTP."""
    with needs_extra("web", "medslot serve"):
        from medslot.web.server import address, listen, web_server
        from medslot.web.service import TOKEN_VARIABLE, check_token, service_app
    from medslot.pipeline.extractor import Extractor

    token = os.environ.get(TOKEN_VARIABLE, "").strip() or None
    check_token(host, token)
    with listen(host, port) as listener:
        app = service_app(Extractor(model, terminology), host, token, max_bytes)
        print(address(listener), flush=True)
        typer.echo("Serving /extract, /sig and /reconcile, as /openapi.json describes. Ctrl+C stops.", err=True)
        web_server(app).run([listener])
