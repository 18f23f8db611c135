import gzip

import pytest

from medslot.errors import FormatError
from medslot.formats import limits
from tests.formats.reading import read

FILLERS = ["\n", ",\n", "-----,-----\n", "id,text\n", "(3 rows affected)\n", " " * 5_000 + "\n", "-" * 5_000 + "\n"]


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    monkeypatch.setattr(limits, "MAX_EMPTY_ROWS", 100)
    monkeypatch.setattr(limits, "_MAX_FILLER", 50_000)


@pytest.mark.parametrize("filler", FILLERS, ids=lambda filler: f"{filler[:6]!r}{len(filler)}")
def test_a_file_of_little_but_filler_is_refused_before_its_end(tmp_path, filler):
    count = 50 if len(filler) > 100 else 50_000
    # The damaged end would be reported if the file were read that far.
    (path := tmp_path / "a.csv.gz").write_bytes(gzip.compress(f"id,text\n1,a\n{filler * count}".encode())[:-4])
    with pytest.raises(FormatError, match=r"a\.csv\.gz is over the limit .* empty rows"):
        read(path)


@pytest.mark.parametrize("filler", FILLERS, ids=lambda filler: f"{filler[:6]!r}{len(filler)}")
def test_filler_between_all_the_rows_is_passed_over(tmp_path, filler):
    (path := tmp_path / "a.csv").write_text("id,text\n" + "".join(f"{n},a\n{filler}" for n in range(300)))
    assert read(path) == [(str(n), "a") for n in range(300)]
