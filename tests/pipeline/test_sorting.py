import tempfile

from medslot.pipeline import sorting


def test_rows_larger_than_the_memory_wait_in_a_private_folder_that_is_then_removed(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setitem(sorting._SETTINGS, "memory_limit", "60MB")

    def row(key):
        return key, f"é{key:>200000}" if key % 5 else None

    with sorting.sorted_rows((row(n * 7 % 600) for n in range(600)), {"key": int, "text": str}, "key") as ordered:
        (folder,) = tmp_path.iterdir()
        assert folder.stat().st_mode & 0o077 == 0
        assert all(found == row(key) for key, found in zip(range(600), ordered, strict=True))
    assert not any(tmp_path.iterdir())
