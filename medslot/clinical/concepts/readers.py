"""Recognise a terminology by its files: a release as a zip or a folder, or a table."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from importlib.resources.abc import Traversable
from pathlib import Path
from tempfile import TemporaryDirectory

from medslot.clinical.concepts.releases import is_athena, read_athena, read_rxnorm, read_snomed
from medslot.clinical.concepts.tables import read_table
from medslot.clinical.concepts.terminology import Term, Terminology
from medslot.errors import FormatError

_KINDS = (
    "Give RxNorm ('medslot fetch rxnorm'), the DrugBank vocabulary ('medslot fetch drugbank'), "
    "a SNOMED CT RF2 release, an Athena download that includes RxNorm, or a table of names and codes."
)
_TABLE = r"[^.].*\.(?:csv|tsv|xlsx)"


def read_terminology(path: Path) -> Terminology:
    """Read RxNorm, the DrugBank vocabulary, SNOMED CT, Athena or a user's table, from a file, a zip or a folder."""
    if not path.exists():
        raise FormatError(f"{path}: no such terminology. {_KINDS}")
    try:
        terminology = Terminology(_read(path))
    except (zipfile.BadZipFile, zlib.error):
        raise FormatError(f"{path} is damaged or is not a zip file. Download it again.") from None
    if not any(map(str.isalpha, "".join(term.text for term in terminology.terms))):
        raise FormatError(f"{path} holds no terms that could name a drug. {_KINDS}")
    return terminology


def _read(path: Path) -> Iterator[Term]:
    if path.is_dir():
        yield from _read_files(list(_files(path)), path)
    elif path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            yield from _read_files(list(_files(zipfile.Path(archive))), path)
    elif re.fullmatch(r"RXN\w+\.RRF", path.name, re.IGNORECASE):
        yield from _read_files(list(path.parent.iterdir()), path)
    elif path.name.lower().startswith("sct2_description"):
        yield from read_snomed([path], _snapshot(list(path.parent.iterdir()), "Concept"))
    elif is_athena(path):
        yield from read_athena(path)
    else:
        yield from read_table(path)


def _files(folder: Traversable) -> Iterator[Traversable]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        yield from _files(entry) if entry.is_dir() else [entry]


def _named(files: list[Traversable], pattern: str) -> list[Traversable]:
    return [file for file in files if re.fullmatch(pattern, file.name, re.IGNORECASE)]


def _snapshot(files: list[Traversable], component: str) -> list[Traversable]:
    return _named(files, rf"sct2_{component}_\w*Snapshot.*\.txt") or _named(files, rf"sct2_{component}_.*\.txt")


def _read_files(files: list[Traversable], path: Path) -> Iterator[Term]:
    if names := _named(files, r"RXNCONSO\.RRF"):
        # The full release holds the prescribable one too, in a folder that sorts before its own.
        relations = _named(files, r"RXNREL\.RRF")
        yield from read_rxnorm(names[-1], relations[-1] if relations else None)
    elif descriptions := _snapshot(files, "Description"):
        yield from read_snomed(descriptions, _snapshot(files, "Concept"))
    elif concepts := list(filter(is_athena, _named(files, r"CONCEPT\.csv"))):
        yield from read_athena(concepts[0])
    elif len(found := _named(files, _TABLE) or _named(files, r"[^.].*\.zip")) == 1:
        yield from _read_member(found[0])
    else:
        raise FormatError(
            f"{path} holds no RXNCONSO.RRF, no sct2_Description file, no CONCEPT.csv and no single table. {_KINDS}"
        )


def _read_member(file: Traversable) -> Iterator[Term]:
    if isinstance(file, Path):
        yield from _read(file)
        return
    with TemporaryDirectory() as folder:
        (copy := Path(folder, file.name)).write_bytes(file.read_bytes())
        yield from read_table(copy)
