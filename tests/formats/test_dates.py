from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medslot.errors import ConfigError, FormatError
from medslot.languages.dates import order_of, parse_date
from tests.formats.reading import documents


@pytest.mark.parametrize(
    "cell",
    [
        *(date(2024, 3, 25), datetime(2024, 3, 25, 23, 59), "2024-03-25", "2024/3/25", "2024.03.25"),
        *("2024-03-25T23:30:00.5-08:00", "2024-03-25 00:00:00.0000000", 20240325, "20240325.0", "20240325233000-0800"),
        *("3/25/2024", "03/25/24 11:30 PM", "25/03/2024", "25.3.2024", "25-03-2024", "Mon 3/25/2024"),
        *("25-MAR-24", "25-MAR-24 11.30.00.000000 PM", "25MAR2024", "25MAR2024:23:30:00", "25MAR24", "2024-Mar-25"),
        *("Mar 25 2024 11:30PM", "March 25th, 2024", "Monday, 25 March 2024", "March 25, 2024 at 9:05 AM EST"),
        *(45376, "45376.98", 1711324800, 1711324800000),
    ],
)
def test_usual_spellings(cell):
    assert parse_date(cell) == "2024-03-25"


@pytest.mark.parametrize(
    "cell",
    [None, "", "soon", "2024", "2024-03", "March 2024", "25 March", "2024-02-30", "13/13/2024", 66_900, "1/2/2024"],
)
def test_what_is_not_surely_a_date_is_none(cell):
    assert parse_date(cell) is None


def test_years():
    assert [parse_date(cell) for cell in ("12/25/68", "25-DEC-68", "2168-12-25")] == ["1968-12-25"] * 2 + ["2168-12-25"]


@given(st.dates(date(1950, 1, 1), date(2025, 1, 1)))
def test_any_date_comes_back_in_its_order(day):
    for order, spelling in [("mdy", "%m/%d/%Y"), ("dmy", "%d.%m.%y"), ("ymd", "%y-%m-%d"), ("dmy", "%Y-%m-%d")]:
        assert parse_date(day.strftime(spelling), order) == day.isoformat()


def test_a_column_settles_the_order():
    assert order_of(["1/2/2024", "", "2024-05-05", "13/2/2024"]) == "dmy"
    assert order_of(["1/2/2024", "2/13/2024"]) == "mdy"
    assert [order_of(column) for column in (["1/2/2024"], ["13/2/2024", "2/13/2024"], ["24-03-01"])] == [None] * 3


def test_the_deciding_date_may_be_in_a_later_part(saved, tmp_path):
    saved("part-0.csv", "id,date,text\n1,01/02/2024,a\n")
    with pytest.raises(FormatError, match=r"part-0.csv:2: the day and the month.*--date-order"):
        documents(tmp_path)
    assert documents(tmp_path, date_order="MDY")[0].date == "2024-01-02"
    with pytest.raises(ConfigError, match="unknown"):
        documents(tmp_path, date_order="us")
    saved("part-1.csv", "id,date,text\n2,28/02/2024,b\n")
    assert [note.date for note in documents(tmp_path)] == ["2024-02-01", "2024-02-28"]


def test_a_cell_that_is_no_date_is_counted_and_costs_no_note(saved, caplog):
    notes = documents(saved("a.csv", "id,date,text\n1,NULL,a\n2,Secret,b\n3,,c\n"))
    assert [(note.text, note.date) for note in notes] == [("a", None), ("b", None), ("c", None)]
    assert ("1 row has no date" in caplog.text, "a.csv:3" in caplog.text, "Secret" in caplog.text) == (
        True,
        True,
        False,
    )
