"""Every output format as a writer: a header, records that can be appended note by note, and a footer."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from medslot.document import Document
from medslot.errors import ConfigError, suggest
from medslot.formats import brat, fhir, html, i2b2, omop
from medslot.formats.csv import format_row
from medslot.formats.jsonl import format_in_parts, json_line
from medslot.formats.note_files import write_note_files
from medslot.formats.rows import MEDICATIONS, Layout, Row
from medslot.formats.table import format_table
from medslot.preprocessing.tagged_text import document_to_conll

FORMATS = ("table", "jsonl", "csv", "parquet", "brat", "i2b2", "conll", "fhir", "omop", "html")
FOLDER_ENDINGS = {"brat": (".ann", ".txt"), "i2b2": (i2b2.SUFFIX,)}
"""The files that each note gets, for the formats that are written as a folder."""

_BY_EXTENSION = {".txt": "table", ".htm": "html", ".ndjson": "jsonl", **{f".{name}": name for name in FORMATS[1:]}}
_NEED_OUT = ("parquet", *FOLDER_ENDINGS)
_NEED_MEDICATIONS = ("i2b2", "fhir")


@dataclass(frozen=True, slots=True)
class Writer:
    """How to write one format. It is sent between processes, so its functions are plain ones.

    A format that cannot be appended to has JSON lines as its records, and `pack` makes the output from them.
    """

    records: Callable[[Document], Iterable[str]]
    header: str = ""
    footer: str = ""
    numbered: bool = False
    """Whether each record is a CSV row that opens with its number, one more than the last."""
    pack: Callable[[Path, Iterable[Any]], None] | None = None
    endings: tuple[str, ...] = ()


def choose_format(to: str | None, out: Path | None) -> str:
    """Return the format that `--to` names, else the one of `--out`'s extension, else the table."""
    if to is not None:
        name = to.lower()
        if name not in FORMATS:
            raise ConfigError(f"--to {to} is not a format. {suggest(name, FORMATS)}")
    elif out is None:
        name = "table"
    elif not (name := _BY_EXTENSION.get(Path(out.name.lower().removesuffix(".gz")).suffix, "")):
        raise ConfigError(f"The extension of {out} names no format. Add --to with one of: {', '.join(FORMATS)}.")
    if name in _NEED_OUT and out is None:
        raise ConfigError(f"{name} cannot be printed. Add --out {'FOLDER' if name in FOLDER_ENDINGS else 'FILE'}.")
    return name


def create_writer(name: str, layout: Layout, *, summary: bool = False) -> Writer:
    """Return the writer of a format, for documents whose rows have this layout."""
    if name in _NEED_MEDICATIONS and layout != MEDICATIONS:
        raise ConfigError(f"{name} holds medications, and these labels have no drug 'name'. Use jsonl, csv or brat.")
    match name:
        case "jsonl":
            return Writer(format_in_parts)
        case "csv":
            return Writer(partial(_csv_records, layout.rows), format_row(layout.columns))
        case "omop":
            return Writer(omop.note_nlp_records, format_row(omop.COLUMNS), numbered=True)
        case "parquet":
            return Writer(partial(_json_records, layout.rows), pack=partial(pack_parquet, layout.columns))
        case "brat" | "i2b2":
            files = _brat_files if name == "brat" else _i2b2_files
            return Writer(partial(_json_records, files), pack=write_note_files, endings=FOLDER_ENDINGS[name])
        case "html":
            return Writer(partial(_one_record, html.format_note), html.format_header(), html.format_footer())
    formatters: dict[str, Callable[[Document], str]] = {
        "table": partial(_table, layout == MEDICATIONS, summary),
        "conll": document_to_conll,
        "fhir": fhir.format_bundle,
    }
    return Writer(partial(_one_record, formatters[name]))


def _one_record(format_note: Callable[[Document], str], document: Document) -> list[str]:
    return [format_note(document)]


def _csv_records(rows: Callable[[Document], list[Row]], document: Document) -> list[str]:
    return [format_row(row) for row in rows(document)]


def _json_records(rows: Callable[[Document], list[Row]], document: Document) -> list[str]:
    return [json_line(row) for row in rows(document)]


def _table(of_medications: bool, summary: bool, document: Document) -> str:
    return "" if of_medications and not document.medications else format_table(document, allergies_apart=summary)


def _brat_files(document: Document) -> list[Row]:
    return [(document.id, {".txt": document.text, ".ann": brat.format_brat(document)})]


def _i2b2_files(document: Document) -> list[Row]:
    return [(document.id, {i2b2.SUFFIX: i2b2.format_entries(document)})]


def pack_parquet(columns: dict[str, type], path: Path, rows: Iterable[Row]) -> None:
    from medslot.formats.parquet import write_parquet  # pyarrow takes a while to import.

    write_parquet(path, rows, columns)
