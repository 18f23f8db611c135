"""`medslot review`."""

from contextlib import suppress
from pathlib import Path
from secrets import token_urlsafe
from typing import Annotated

import typer

from medslot import DEFAULT_MODEL
from medslot.cli.options import Inputs, Model, reads_notes
from medslot.errors import OutputError, needs_extra
from medslot.formats.reading import ReadOptions


@reads_notes(keep=None)
def review(
    inputs: Inputs,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The corrected notes, as JSONL. Give it again to go on.")],
    orders: Annotated[
        Path | None, typer.Option(metavar="TABLE", help="Show first the notes that differ from these orders.")
    ] = None,
    model: Model = DEFAULT_MODEL,
    sample: Annotated[int, typer.Option(metavar="N", min=1, max=5000, help="Notes to queue.")] = 60,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="By default, any free one.")] = 0,
    *,
    options: ReadOptions,
) -> None:
    """Correct a sample of notes in the browser, and learn how accurate the model is on them."""
    with needs_extra("web", "medslot review"):
        from medslot.web.differences import differences, orders_by_note
        from medslot.web.review import candidates, review_app
        from medslot.web.server import LOOPBACK, address, listen, web_server
        from medslot.web.session import Session
    from medslot.files import check_output
    from medslot.formats.saved_records import NotesOrRecords
    from medslot.semisup.review_order import order_notes

    if out.suffix != ".jsonl" or out.is_dir():
        raise OutputError(f"{out}: the corrections are a document file. Give --out a file name that ends in .jsonl.")
    check_output(out, [*inputs, *filter(None, [orders])], force=True)
    session = Session(out)
    with listen(LOOPBACK, port) as listener:
        with NotesOrRecords(inputs, options, exclude=[out, orders or out]) as notes:
            documents = candidates(notes, sample, model)
        known = orders_by_note(orders, [*documents, *(item.note for item in session.items)], options) if orders else {}
        counts = {document.id: len(differences(document, known.get(document.id))) for document in documents}
        session.add(order_notes(documents, sample, counts))
        session.check_writable()
        # Other users of this machine can reach the loopback address too.
        token = token_urlsafe(16)
        print(f"{address(listener)}/#{token}", flush=True)
        typer.echo(f"Open that address. Each change is saved in {out} at once. Ctrl+C stops.", err=True)
        with suppress(KeyboardInterrupt):
            web_server(review_app(session, token, known)).run([listener])
    typer.echo(session.summary(), err=True)
