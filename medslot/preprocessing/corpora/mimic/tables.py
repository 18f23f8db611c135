"""Read the tables out of core: DuckDB filters, joins and sorts them, and hands over one admission at a time."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb

from medslot.errors import FormatError

_MEMORY_LIMIT = "2GB"
_BATCH_ROWS = 2048
_DIALECT = """header = true, quote = '"', escape = '"', skip = 0, comment = ''"""
_ADMISSION = ("subject_id", "hadm_id")


class Prescription(NamedTuple):
    """A prescription row, under the tables' own column names. What a table lacks is empty."""

    drug: str
    dose_val_rx: str = ""
    dose_unit_rx: str = ""
    route: str = ""
    drug_type: str = ""
    drug_name_generic: str = ""
    drug_name_poe: str = ""
    prod_strength: str = ""
    form_unit_disp: str = ""
    frequency: str = ""
    duration: str = ""
    duration_interval: str = ""


_PRESCRIPTION, _PHARMACY = Prescription._fields[:-3], Prescription._fields[-3:]


@dataclass(slots=True)
class Admission:
    """One stay of one patient: its discharge summaries and its prescription rows, each in file order."""

    patient: str
    id: str
    summaries: list[str] = field(default_factory=list)
    orders: list[Prescription] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Tables:
    """The files of one release."""

    prescriptions: Path
    pharmacy: Path | None
    notes: Path | None


def find_tables(folder: Path) -> Tables:
    """Find the tables below a folder, plain or gzipped, with names in either case."""
    if not folder.is_dir():
        raise FormatError(f"{folder}: no such folder. Give the folder that holds the MIMIC tables.")
    files = sorted(path for path in folder.rglob("*") if path.is_file())

    def table(names: str) -> Path | None:
        found = [path for path in files if re.fullmatch(rf"(?:{names})\.csv(?:\.gz)?", path.name, re.IGNORECASE)]
        if len({(path.parent, path.name.lower().removesuffix(".gz")) for path in found}) > 1:
            raise FormatError(f"{found[0]} and {found[-1]} are of different releases. Give the folder of one of them.")
        return found[0] if found else None

    if not (prescriptions := table("prescriptions")):
        raise FormatError(f"{folder} holds no prescriptions.csv or .csv.gz. Give the folder with the MIMIC tables.")
    return Tables(prescriptions, table("pharmacy"), table("noteevents|discharge"))


def read_admissions(tables: Tables) -> Iterator[Admission]:
    """Yield every admission, sorted by patient. What does not fit in memory waits in a private temporary folder."""
    with TemporaryDirectory() as scratch:
        settings = {"memory_limit": _MEMORY_LIMIT, "temp_directory": scratch, "autoinstall_known_extensions": False}
        with duckdb.connect(config=settings) as database:
            database.execute("SET enable_progress_bar = false")
            _load_orders(database, tables)
            _load_summaries(database, tables.notes)
            database.execute(f"""
                SELECT subject_id, hadm_id, text, {", ".join(Prescription._fields)}
                FROM (FROM orders UNION ALL BY NAME SELECT *, rowid AS position FROM summaries)
                ORDER BY subject_id, hadm_id, position""")
            rows = (row for batch in iter(lambda: database.fetchmany(_BATCH_ROWS), []) for row in batch)
            for key, group in groupby(rows, key=lambda row: row[:2]):
                admission = Admission(*key)
                for _, _, text, *values in group:
                    if text is None:
                        admission.orders.append(Prescription(*(value or "" for value in values)))
                    else:
                        admission.summaries.append(text)
                yield admission


def _load_orders(database: duckdb.DuckDBPyConnection, tables: Tables) -> None:
    needed = [*_ADMISSION, *_PRESCRIPTION[:4], *(["pharmacy_id"] if tables.pharmacy else [])]
    _load(database, "prescriptions", tables.prescriptions, needed, [*_PRESCRIPTION, "pharmacy_id"], "subject_id != ''")
    if tables.pharmacy:
        _load(database, "pharmacy", tables.pharmacy, ["pharmacy_id", "frequency"], list(_PHARMACY))
    else:
        database.execute(f"CREATE TABLE pharmacy (pharmacy_id TEXT, {', '.join(f'{c} TEXT' for c in _PHARMACY)})")
    database.execute("""
        CREATE VIEW orders AS SELECT *, prescriptions.rowid AS position FROM prescriptions
        LEFT JOIN (SELECT DISTINCT ON (pharmacy_id) * FROM pharmacy WHERE pharmacy_id != '') USING (pharmacy_id)""")


def _load_summaries(database: duckdb.DuckDBPyConnection, path: Path | None) -> None:
    if not path:
        database.execute("CREATE TABLE summaries (subject_id TEXT, hadm_id TEXT, text TEXT)")
    elif path.name.lower().startswith("noteevents"):
        wanted = "lower(category) = 'discharge summary' AND iserror NOT IN ('1', '1.0') AND hadm_id != ''"
        _load(database, "summaries", path, [*_ADMISSION, "category", "text"], ["iserror"], wanted)
    else:
        _load(database, "summaries", path, [*_ADMISSION, "text"], [], "hadm_id != ''")


def _load(
    database: duckdb.DuckDBPyConnection, name: str, path: Path, needed: list[str], more: list[str], wanted: str = "true"
) -> None:
    """Copy the wanted rows of some columns, all as strings. Only names from this module reach the SQL text."""
    # DuckDB takes a path as a pattern, in which a bracketed character stands for itself.
    pattern = re.sub(r"[*?\[]", r"[\g<0>]", str(path.resolve()))
    with _reading(path):
        # Bad rows are passed over only while the header is found. The strict read below stops at the first.
        sniff = f"SELECT Delimiter, Columns FROM sniff_csv(?, {_DIALECT}, all_varchar = true, ignore_errors = true)"
        [(separator, header)] = database.execute(sniff, [pattern]).fetchall()
        present = {column["name"].lower(): "TEXT" for column in header}
        if missing := [column for column in needed if column not in present]:
            raise FormatError(
                f"{path} lacks the column {', '.join(missing)} (in either case). "
                "Give the whole table, with its header on the first line."
            )
        source = f"read_csv(?, {_DIALECT}, auto_detect = false, delim = ?, columns = ?)"
        columns = (f"{_cleaned(c) if c in present else repr('')} AS {c}" for c in dict.fromkeys(needed + more))
        query = f"CREATE TABLE {name} AS FROM (SELECT {', '.join(columns)} FROM {source}) WHERE {wanted}"
        database.execute(query, [pattern, separator, present])


def _cleaned(column: str) -> str:
    if column == "text":
        return "coalesce(text, '')"
    value = f"trim(coalesce({column}, ''))"
    # A table that went through pandas has ids such as 123.0 in any column with gaps.
    return rf"regexp_replace({value}, '\.0$', '')" if column.endswith("_id") else value


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """DuckDB's messages quote the offending row, which is patient data, so only its number is passed on."""
    try:
        yield
    except (duckdb.InvalidInputException, duckdb.ConversionException, duckdb.IOException) as error:
        line = re.search(r"CSV Error on Line: (\d+)", str(error))
        raise FormatError(
            f"{path}{f', row {line[1]},' if line else ''} is not well-formed CSV: it must be UTF-8, with one "
            "kind of line end and as many fields in each row as in the header. "
            "Use the file as it was downloaded, and check that the download is complete."
        ) from None
