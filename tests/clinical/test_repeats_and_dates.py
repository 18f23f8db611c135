import pytest

from medslot.clinical.repeats import mark_repeats
from medslot.clinical.stated_dates import date_order, stated_date
from medslot.preprocessing.corpora.markup import parse_markup


@pytest.mark.parametrize(
    ("marked", "same_as"),
    [
        ("[Zestril] ([lisinopril]) [10 mg|do -1 0]", [None, 0]),
        ("[furosemide] [40 mg|do 0 1] ([Lasix])", [None, 0]),
        ("[Quorvalta] ([brelizostat]) [5 mg|do -1 0]", [None, 0]),
        ("[100 mL|do 1 2] of [Omnipaque] [contrast]", [None, 0]),
        ("[antibiotics] ([cefazolin] [1 g|do])", [None, None]),
        ("[Lasix] ([aspirin] too)", [None, None]),
        ("[Lasix] [20 mg|do], [furosemide] [40 mg|do]", [None, None]),
        ("[atenolol] and [losartan], [50 mg|do -1 0] each", [None, None]),
    ],
)
def test_only_a_second_name_of_one_prescription_is_marked(marked, same_as):
    note = parse_markup(marked)
    mark_repeats(note.medications, note.text)
    assert [medication.same_as for medication in note.medications] == same_as


@pytest.mark.parametrize(
    ("words", "rest_of_note", "date"),
    [
        ("03/30/10", "", "2010-03-30"),
        ("30.3.2010", "", "2010-03-30"),
        ("June 5,\n2008", "", "2008-06-05"),
        ("June of 2008", "", "2008-06"),
        ("11/2004", "", "2004-11"),
        ("2004", "", "2004"),
        ("late 2004", "", "2004"),
        ("03/04/10", "", "2010"),
        ("03/04/10", "seen on 25/12/2009", "2010-04-03"),
        ("03/04/10", "seen on 12/25/2009", "2010-03-04"),
        ("June 5", "", None),
        ("2004 to 2006", "", None),
    ],
)
def test_a_date_holds_only_what_is_certain(words, rest_of_note, date):
    assert stated_date(words, date_order(f"{words} {rest_of_note}")) == date
