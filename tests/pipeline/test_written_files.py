import pytest

from medslot.pipeline.written_files import LISTING


@pytest.fixture
def review(tmp_path):
    return tmp_path / "review"


@pytest.fixture
def write(cli, tmp_path, review):
    """Extract notes, given as id and dose, into the review folder with --force."""

    def run(doses, to="brat"):
        rows = "".join(f"{key},Take aspirin {dose} mg daily.\n" for key, dose in doses.items())
        (tmp_path / "notes.csv").write_text(f"id,text\n{rows}")
        return cli("extract", tmp_path / "notes.csv", "--model", "rules", "--to", to, "--out", review, "--force")

    return run


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("[!.]*") if path.is_file()}


def test_earlier_results_go_and_the_users_files_stay(write, review):
    write({"old": 1, "ward/old": 1, "again": 1, "corrected": 1})
    for name in ("mine.txt", "mine.ann", "ward/mine.txt", "ward/mine.ann", "corrected.ann", "annotation.conf"):
        (review / name).write_text("by hand")
    kept = {name: text for name, text in contents(review).items() if "old" not in name and "again" not in name}
    for dose in (2, 3):
        assert write({"again": dose}).code == 0
        found = contents(review)
        assert f"{dose} mg" in found.pop("again.txt") and f"{dose} mg" in found.pop("again.ann")
        assert found == kept and "corrected.txt" in kept


@pytest.mark.parametrize("name", ["a.ann", "a.txt", "new.txt"])
def test_a_file_in_the_way_stops_the_run_until_it_is_moved(write, review, name):
    write({"a": 1, "b": 1})
    (review / name).write_text("by hand")
    before = contents(review)
    result = write({"a": 1, "new": 2})
    assert (result.code, contents(review)) == (1, before)
    assert f"{name} would be lost" in result.err
    (review / name).unlink()
    assert write({"a": 1, "new": 2}).code == 0
    assert sorted(contents(review)) == ["a.ann", "a.txt", "new.ann", "new.txt"]


def test_a_users_copy_of_a_note_never_becomes_ours(write, review):
    review.mkdir()
    (review / "a.txt").write_text("Take aspirin 1 mg daily.")
    assert write({"a": 1}).code == write({"b": 1}).code == 0
    assert sorted(contents(review)) == ["a.txt", "b.ann", "b.txt"]


def test_each_format_replaces_only_its_own_files(write, review):
    write({"a": 1})
    write({"a": 1}, to="i2b2")
    write({"b": 1})
    assert sorted(contents(review)) == ["a.i2b2.entries", "b.ann", "b.txt"]


def test_nothing_outside_the_folder_is_touched(write, review, tmp_path):
    write({"ward/a": 1})
    (review / "ward").rename(tmp_path / "archive")
    (review / "ward").symlink_to(tmp_path / "archive")
    listing = (review / LISTING).read_text()
    outside = listing.replace("ward/", "../archive/") + listing.replace("ward/", f"{tmp_path}/archive/")
    (review / LISTING).write_text(listing + outside)
    before = contents(tmp_path / "archive")
    assert write({"ward/a": 2}).code == 0
    assert contents(tmp_path / "archive") == before and len(before) == 2
    assert "2 mg" in (review / "ward/a.txt").read_text()
