import hashlib
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from medslot.preprocessing.corpora import fetch
from medslot.preprocessing.corpora.fetch import CatalogueEntry, Download, catalogue

SENTENCE = b'{"id": "1", "context": "No drug.", "annotations": []}\n'
PHEE_FILES = ("train.json", "dev.json", "test.json")


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A folder served on loopback, which stands in for every address."""
    folder = tmp_path / "served"
    folder.mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        monkeypatch.setenv("MEDSLOT_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield folder
        server.shutdown()


@pytest.fixture
def small_phee(served, monkeypatch):
    checksum = f"sha256:{hashlib.sha256(SENTENCE).hexdigest()}"
    source = CatalogueEntry("Invented.", tuple(Download(name, "", checksum) for name in PHEE_FILES))
    monkeypatch.setattr(fetch, "catalogue", lambda: {"phee": source})
    for name in PHEE_FILES:
        (served / name).write_bytes(SENTENCE)


def test_prepare_uses_what_was_fetched(cli, small_phee, tmp_path):
    assert cli("fetch", "phee").out == f"{tmp_path / 'cache' / 'phee'}\n"
    assert cli("prepare", "phee", "--out", tmp_path / "data").code == 0
    assert "No drug." in (tmp_path / "data" / "test.jsonl").read_text()


def test_only_a_damaged_cache_is_downloaded_again(cli, small_phee, tmp_path):
    assert "Downloading" in cli("fetch", "phee").err
    assert "Downloading" not in cli("fetch", "phee").err
    (tmp_path / "cache" / "phee" / "dev.json").write_text("damaged")
    cli("fetch", "phee")
    assert (tmp_path / "cache" / "phee" / "dev.json").read_bytes() == SENTENCE


@pytest.mark.parametrize(
    ("name", "file", "message"),
    [
        ("phee", "train.json", "does not match its checksum"),
        ("maccrobat", "MACCROBAT2020.zip", "does not match its checksum"),
        ("drugbank", "drugbank vocabulary.csv", "does not match its checksum"),
        ("pharmaconer", "pharmaconer.zip", "not a whole zip archive"),
        ("phee", "other.json", "could not be downloaded"),
    ],
)
def test_a_failed_download_leaves_nothing(cli, served, tmp_path, name, file, message):
    (served / file).write_text("<html>Please log in</html>")
    result = cli("fetch", name)
    assert (result.code, list((tmp_path / "cache").iterdir())) == (1, [])
    assert message in result.err


def test_an_archive_is_unpacked_inside_its_folder(cli, served, tmp_path):
    with zipfile.ZipFile(served / "RxNorm_full_prescribe_current.zip", "w") as archive:
        archive.writestr("rrf/RXNCONSO.RRF", "1|")
        archive.writestr("../../stray", "")
    assert "Its SHA-256 is" in cli("fetch", "rxnorm").err
    assert (tmp_path / "cache" / "rxnorm" / "rrf" / "RXNCONSO.RRF").read_text() == "1|"
    assert list(tmp_path.rglob("stray")) == [tmp_path / "cache" / "rxnorm" / "stray"]


def test_the_help_and_the_error_know_every_name(cli, served):
    shown = "".join(cli("fetch", "--help").out.split())
    assert all(name in shown for name in catalogue())
    assert "Did you mean 'unihan'" in cli("fetch", "unihn").err


def test_only_sources_that_publish_no_checksum_lack_one():
    unchecked = {name for name, source in catalogue().items() for file in source.downloads if not file.checksum}
    assert unchecked == {"mtsamples", "pharmaconer", "rxnorm"}


def test_the_checksums_fit_the_real_phee(cli, served, shared):
    for name in PHEE_FILES:
        (served / name).symlink_to(shared / "data" / "phee" / name)
    assert cli("fetch", "phee").code == 0
