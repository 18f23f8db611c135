import pytest

from medslot.errors import FormatError
from medslot.formats.annotations import AS_NEEDED
from medslot.preprocessing.corpora.markup import parse_markup, read_passages


def test_a_passage_gives_judgements_roles_and_links(tmp_path):
    path = tmp_path / "lists.txt"
    path.write_text(
        "\nPRN:\\n[IV|mo 1 2] [morphine|active plan start prn] [2 mg|do], [10 mg a day|max], [#5|qty]"
        "\\t[Zofran|held during] [1 May|until]\n"
    )
    [document] = read_passages(path)
    assert (document.id, document.text) == ("lists.txt:2", "PRN:\nIV morphine 2 mg, 10 mg a day, #5\tZofran 1 May")
    morphine, zofran = document.medications
    assert (morphine.when, morphine.action, zofran.status, zofran.action) == ("plan", "start", "held", None)
    assert [(span.text, span.role) for span in morphine.dose] == [("2 mg", "dose"), ("10 mg a day", "maximum")]
    links = {(document.entities[r.head].text, r.label, document.entities[r.tail].text) for r in document.relations}
    assert {("morphine", "dose", "#5"), ("Zofran", "route", "IV"), ("Zofran", "end_date", "1 May")} < links
    assert document.meta == {AS_NEEDED: [8]}


def test_the_short_form_leaves_time_and_role_unknown():
    [lasix] = parse_markup("[Lasix] [40 mg|do]").medications
    assert (lasix.status, lasix.when, lasix.dose[0].role) == ("active", None, None)


@pytest.mark.parametrize("marked", ["[iron|activ plan]", "[iron|active soon]", "[5 mg|do] [iron]", "[iron] [IV|mo 1]"])
def test_a_bad_label_is_placed(marked):
    with pytest.raises(FormatError, match=r"ward:3: the \w+ at character \d"):
        parse_markup(marked, "ward:3")
