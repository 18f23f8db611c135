"""Download open corpora and terminologies into the user's cache, checked against known checksums."""

import logging
import os
import shutil
import zipfile
from dataclasses import dataclass
from functools import cache
from http.client import HTTPException
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.error import URLError
from urllib.parse import quote, unquote
from urllib.request import urlopen

import yaml

from medslot.errors import ConfigError, FormatError, suggest
from medslot.files import checksum

logger = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Download:
    """One file. Its checksum is `algorithm:digits`, or None where none is published. A .zip is unpacked."""

    name: str
    url: str
    checksum: str | None


@dataclass(frozen=True, slots=True)
class CatalogueEntry:
    """Something to fetch. `terms` gives its credit and licence."""

    terms: str
    downloads: tuple[Download, ...]


@cache
def catalogue() -> dict[str, CatalogueEntry]:
    """Return all that can be fetched, by name."""
    entries = yaml.safe_load(files(__package__).joinpath("catalogue.yaml").read_bytes())
    return {
        name: CatalogueEntry(
            entry["terms"],
            tuple(
                Download(entry.get("save_as") or unquote(file).rpartition("/")[2], base + file, digest)
                for base, listed in entry["files"].items()
                for file, digest in listed.items()
            ),
        )
        for name, entry in entries.items()
    }


def cache_folder() -> Path:
    """Return $MEDSLOT_CACHE, or else `medslot` in the user's cache."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "medslot"
    return Path(os.environ.get("MEDSLOT_CACHE") or default)


def cached(name: str) -> Path:
    """Return the folder of something that was fetched. This never uses the network."""
    folder = cache_folder() / name
    if not folder.is_dir():
        raise FormatError(f"{name} is not in {cache_folder()}. Run 'medslot fetch {name}', or give its path.")
    return folder


def fetch(name: str, mirror: str | None = None, *, force: bool = False) -> Path:
    """Return the folder that holds a source, downloading it unless it is there and intact.

    `mirror` is an address that serves the same file names. The folder appears whole or not at all.
    """
    if name not in catalogue():
        raise ConfigError(f"'{name}' is not something that can be fetched. {suggest(name, catalogue())}")
    if mirror and not mirror.startswith(("http://", "https://", "file://")):
        raise ConfigError(f"The mirror '{mirror}' is not an address. Start it with https://, http:// or file://.")
    source, folder = catalogue()[name], cache_folder() / name
    logger.info("%s: %s", name, source.terms)
    if not force and all(_is_intact(folder / download.name, download) for download in source.downloads):
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent, prefix=f".{name}-") as scratch:
        fresh = Path(scratch) / name
        fresh.mkdir()
        for download in source.downloads:
            url = f"{mirror.rstrip('/')}/{quote(download.name)}" if mirror else download.url
            _download(url, fresh / download.name, download)
        if folder.exists():
            shutil.copytree(fresh, folder, dirs_exist_ok=True)
        else:
            fresh.rename(folder)
    return folder


def _download(url: str, path: Path, download: Download) -> None:
    logger.info("Downloading %s", url)
    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response, path.open("wb") as out:
            shutil.copyfileobj(response, out)
    except (URLError, HTTPException, TimeoutError, ConnectionError) as error:
        raise FormatError(
            f"{url} could not be downloaded ({getattr(error, 'reason', error)}). "
            "Check the network, pass --mirror, or download it by hand and give its path."
        ) from None
    if not _is_intact(path, download):
        raise FormatError(
            f"{url} does not match its checksum ({download.checksum}), so nothing was kept. "
            "Try again; if it still differs, the file has changed at its source."
        )
    if not download.checksum:
        logger.info("No checksum is published for %s. Its SHA-256 is %s", download.name, checksum(path))
    if path.suffix == ".zip":
        _unpack(path, url)


def _unpack(path: Path, url: str) -> None:
    """zipfile checks each member's CRC and keeps every member inside the folder."""
    try:
        with zipfile.ZipFile(path) as archive:
            archive.extractall(path.parent)
    except zipfile.BadZipFile:
        raise FormatError(f"{url} is not a whole zip archive, so nothing was kept. Try again.") from None


def _is_intact(path: Path, download: Download) -> bool:
    if not path.is_file() or not download.checksum:
        return path.is_file()
    algorithm, _, digits = download.checksum.partition(":")
    return checksum(path, algorithm) == digits
