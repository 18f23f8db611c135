"""Errors that a user can act on. A message names the file, the place and the remedy, and never quotes a note."""

import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from types import TracebackType


class MedslotError(Exception):
    """Base of every error that the command line prints without a traceback."""


class FormatError(MedslotError):
    """An input is missing, malformed or ambiguous."""


class ConfigError(MedslotError):
    """A config, an option or a model name is wrong."""


class OutputError(MedslotError):
    """Writing would destroy something, or cannot be done."""


class ModelError(MedslotError):
    """A model cannot be loaded or trained."""


def suggest(name: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the nearest known name, or all of them if none is near."""
    choices = sorted(known)
    nearest = get_close_matches(name, choices, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(choices)}."


def report_crash(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Stand in for `sys.excepthook`. It shows where the error arose but not its message, which may quote a note."""
    print("Traceback (most recent call last):", file=sys.stderr)
    traceback.print_tb(trace)
    cause = f": {error}" if isinstance(error, ImportError) else " (its message is withheld, as it may quote a note)"
    print(f"{kind.__name__}{cause}", file=sys.stderr)


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import of an optional dependency into a message that names the extra to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").startswith("medslot"):
            raise
        raise ModelError(
            f"{purpose} needs the [{extra}] extra ({error.name} is not installed). "
            f'In a clone of medslot, run: pip install ".[{extra}]"'
        ) from error
