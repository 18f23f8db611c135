"""Turn clinical notes into medication records. Nothing heavy is imported until a model is loaded."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from medslot import telemetry  # noqa: F401 (it must run before any dependency is imported)

if TYPE_CHECKING:
    from medslot.document import Document
    from medslot.pipeline.extractor import Extractor

__all__ = ["DEFAULT_MODEL", "extract", "load", "sig"]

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
def extract(text: Any, model: str | Path = ..., **options: Any) -> Any: ...
def extract(text: Any, model: str | Path = DEFAULT_MODEL, **options: Any) -> Any:
    """Return a Document for a text, or a frame of rows for a frame of notes. The model is loaded once.

    A pandas, Polars, Arrow or DuckDB frame takes the `options` of `Extractor.dataframe`, such as `text_column`.
    """
    from medslot.pipeline.extractor import is_dataframe, shared_extractor

    extractor = shared_extractor(str(model))
    return extractor.dataframe(text, **options) if is_dataframe(text) else extractor(text)


def sig(
    text: Any,
    drug: str | None = None,
    *,
    text_column: str | None = None,
    drug_column: str | None = None,
    id_column: str | None = None,
    patient_column: str | None = None,
    date_column: str | None = None,
    date_order: str | None = None,
    keep: Sequence[str] = (),
) -> Any:
    """Return the steps of a direction, or a frame of rows for a frame of directions. It needs no model.

    `drug` is the product, such as "metformin 500 mg tablets". For a frame, name its column in `drug_column`.
    """
    if isinstance(text, str):
        from medslot.directions import read_direction

        return read_direction(text, drug)
    from medslot.formats.columns import Columns
    from medslot.formats.reading import ReadOptions
    from medslot.pipeline.extractor import is_dataframe
    from medslot.pipeline.sig import sig_frame

    if drug is not None or not is_dataframe(text):
        raise TypeError(
            "sig takes a string, with `drug`, or a pandas, Polars, Arrow or DuckDB frame, with `drug_column`."
        )
    columns = Columns(text_column, id_column, patient_column, date_column, keep)
    return sig_frame(text, ReadOptions(columns, date_order=date_order), drug_column)
