"""The `medslot` command."""

import gc
import logging
import sys

import typer

from medslot.cli.adapt import adapt
from medslot.cli.benchmark import benchmark
from medslot.cli.convert import convert
from medslot.cli.evaluate import evaluate
from medslot.cli.extract import extract
from medslot.cli.fetch import fetch
from medslot.cli.prepare import prepare
from medslot.cli.pretrain import pretrain
from medslot.cli.reconcile import reconcile
from medslot.cli.review import review
from medslot.cli.serve import serve
from medslot.cli.sig import sig
from medslot.cli.timeline import timeline
from medslot.cli.train import train
from medslot.cli.tune import tune
from medslot.cli.verbalize import verbalize
from medslot.errors import MedslotError, report_crash

# Records hold no cycles, and at Python's 700 the collector walks a long note's records again and again.
_OBJECTS_A_COLLECTION = 100_000

app = typer.Typer(
    help="Turn clinical notes into medication records.",
    no_args_is_help=True,
    add_completion=False,
    # Rich tracebacks print local variables, which hold note text.
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _command in (
    extract,
    sig,
    reconcile,
    timeline,
    convert,
    fetch,
    prepare,
    train,
    adapt,
    review,
    serve,
    evaluate,
    benchmark,
    tune,
    pretrain,
    verbalize,
):
    app.command()(_command)


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Bad input ends in one message and exit status 1, never in a traceback."""
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    logger = logging.getLogger("medslot")
    logger.handlers = [logging.StreamHandler(sys.stderr)]
    logger.setLevel(logging.INFO)
    try:
        app(arguments, prog_name="medslot")
    except MedslotError as error:
        _fail(str(error))
    except OSError as error:
        place = error.filename or "input or output"
        _fail(f"{place}: {error.strerror or error}. Check the path, its rights and the free space.")
    except Exception:
        sys.excepthook = report_crash  # Typer sets its own hook on each call, and that one can quote a note.
        raise


def _fail(message: str) -> None:
    print(f"error: {message}", file=sys.stderr)
    sys.exit(1)
