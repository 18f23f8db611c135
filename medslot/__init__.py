"""Turn clinical notes into medication records. Nothing heavy is imported until a model is loaded."""

from pathlib import Path
from typing import TYPE_CHECKING, overload

from medslot import telemetry  # noqa: F401 (it must run before any dependency is imported)

if TYPE_CHECKING:
    from pandas import DataFrame

    from medslot.document import Document
    from medslot.pipeline.extractor import Extractor

__all__ = ["DEFAULT_MODEL", "extract", "load"]

DEFAULT_MODEL = "default"


def load(
    model: str | Path = DEFAULT_MODEL,
    *,
    terminology: str | Path | None = None,
    summary: bool = False,
    lexicon: str | Path | None = None,
) -> "Extractor":
    """Load `default`, `rules` or a model folder. Call the result on a text, or use its `pipe` and `dataframe`."""
    from medslot.pipeline.extractor import Extractor

    return Extractor(model, terminology, summary=summary, lexicon=lexicon)


@overload
def extract(text: str, model: str | Path = ...) -> "Document": ...
@overload
def extract(
    text: "DataFrame", model: str | Path = ..., *, text_column: str | None = ..., id_column: str | None = ...
) -> "DataFrame": ...
def extract(
    text: "str | DataFrame",
    model: str | Path = DEFAULT_MODEL,
    *,
    text_column: str | None = None,
    id_column: str | None = None,
) -> "Document | DataFrame":
    """Return a Document for a text, or a DataFrame of rows for a DataFrame of notes. The model is loaded once."""
    from medslot.pipeline.extractor import is_dataframe, shared_extractor

    extractor = shared_extractor(str(model))
    return extractor.dataframe(text, text_column, id_column) if is_dataframe(text) else extractor(text)
