import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medslot.document import ACTIONS, ROLES, STATUSES, WHENS, Concept, Document, Entity, Medication, Relation, Span
from medslot.errors import FormatError
from medslot.formats.annotations import annotated, entity_at
from medslot.formats.brat import format_brat, read_brat
from medslot.preprocessing.corpora.markup import parse_markup

TEXT = "Hold iron for leg and arm pain"


def read(folder, annotations, text=TEXT, warnings=None):
    (folder / "n.txt").write_bytes(text.encode())
    (folder / "n.ann").write_bytes(annotations.encode())
    [document] = read_brat(folder, warnings)
    return document


def test_every_kind_of_line_is_read_or_counted(tmp_path):
    warnings = Counter()
    lines = [
        "R1\tReason-Drug Arg1:T2 Arg2:E1\t",
        "T1\tDrug 5 9\tiron",
        "T2\tReason 14 17;26 30\tleg pain",
        "E1\tDrug:T1 ",
        "A1\tNegated E1",
        "N1\tReference T1 Formulary:42\tferrous sulfate",
        "#1\tAnnotatorNotes T1\tcheck",
        "*\tEquiv T1 T2",
    ]
    document = read(tmp_path, "\ufeff" + "\r\n".join(lines), warnings=warnings)
    drug, reason = document.entities
    assert drug.concept == Concept("Formulary", "42", "ferrous sulfate")
    assert (reason.text, reason.fragments) == ("leg and arm pain", ((14, 17), (26, 30)))
    assert document.relations == [Relation("Reason-Drug", 1, 0)]
    assert +warnings == {"events read as their triggers": 1, "equivalences not kept": 1, "attributes not kept": 1}


def test_offsets_count_both_characters_of_a_windows_line_end(tmp_path):
    assert read(tmp_path, "T1\tDrug 6 10\tiron", "Hold\r\niron").entities[0].text == "iron"


def test_records_come_back_with_status_and_concept(tmp_path):
    text = "Hold iron 65\r\nmg. Allergic to codeine."
    records = [
        Medication(Span(5, 9, "iron"), dose=[Span(10, 16, "65\r\nmg")], status="held", concept=Concept("X", "1", "Fe")),
        Medication(Span(30, 37, "codeine"), status="allergy"),
    ]
    annotations = format_brat(Document("n", text, medications=records))
    assert "T2\tdose 10 12;14 16\t65 mg\n" in annotations
    assert read(tmp_path, annotations, text).medications == records


@pytest.fixture
def judged():
    document = parse_markup(
        "Raise [Zestril|active plan increase] ([lisinopril|active plan increase]) from [10 mg|old -1 0] to "
        "[20 mg|do -1 0] [daily|f -1 0], [#30|qty], on [1 March 2024|since -1 0]. [Iron|stopped past] ended.",
        "n",
    )
    first, second, iron = document.medications
    first.start_date = second.start_date = "2024-03-01"
    second.same_as, iron.end_date = 0, "2023"
    return document


def test_time_action_roles_dates_and_repeats_come_back(tmp_path, judged):
    warnings = Counter()
    assert read(tmp_path, format_brat(judged), judged.text, warnings) == judged
    assert not +warnings
    records_only = replace(judged, entities=[], relations=[])
    assert read(tmp_path, format_brat(records_only), judged.text).medications == judged.medications


def test_a_date_goes_with_its_deleted_span(tmp_path, judged):
    kept = [line for line in format_brat(judged).splitlines() if "start_date" not in line or line.startswith("#")]
    assert [record.start_date for record in read(tmp_path, "\n".join(kept), judged.text).medications] == [None] * 3


def test_the_documented_configuration_allows_all_that_is_written(judged):
    page = (Path(__file__).parents[2] / "docs" / "corpora.md").read_text(encoding="utf-8")
    configuration = re.search(r"```ini\n(.*?)```", page, re.DOTALL)[1]
    written = set(re.findall(r"(?m)^[TRA]\d+\t(\S+)", format_brat(judged)))
    assert written <= set(re.findall(r"(?m)^\w+", configuration))
    assert re.findall(r"Value:(\S+)", configuration) == list(map("|".join, (STATUSES, WHENS, ACTIONS, ROLES)))


def test_an_arrow_drawn_backwards_still_gives_the_drug_its_attribute(tmp_path):
    lines = "T1\tname 5 9\tiron\nT2\treason 26 30\tpain\nR1\tfor Arg1:T2 Arg2:T1\nA1\tStatus T1 Held\n"
    document = read(tmp_path, lines)
    assert document.relations == [Relation("reason", 0, 1)]
    assert (document.medications[0].status, document.medications[0].reason[0].text) == ("held", "pain")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T2\tDrug 4 8\tiron", "n.ann:2: span 4-8 does not match"),
        ("T2\tDrug 5 99\tiron", "n.ann:2: span 5-99 does not match"),
        ("T2\tDrug five nine\tiron", "n.ann:2: not a brat annotation"),
        ("iron", "n.ann:2: not a brat annotation"),
        ("T1\tDrug 0 4\tHold", "n.ann:2: the id T1 stands twice"),
        ("R1\tdose Arg1:T1 Arg2:T9", "n.ann:2: refers to an id"),
        ("A1\tStatus T1 stoped", "Did you mean 'stopped'"),
        ("A1\tWhen T1 planned", "n.ann:1: this name has an unknown when"),
    ],
)
def test_a_bad_line_is_named_but_not_quoted(tmp_path, line, message):
    with pytest.raises(FormatError, match=message) as raised:
        read(tmp_path, f"T1\tname 5 9\tiron\n{line}\n")
    assert "iron" not in str(raised.value).replace(str(tmp_path), "")


def test_annotations_without_their_text_are_refused(tmp_path):
    (tmp_path / "n.ann").touch()
    with pytest.raises(FormatError, match=r"Put n\.txt beside it"):
        list(read_brat(tmp_path))


@given(text=st.text("ab é𝛂\t\r\n\u2028", min_size=1).filter(str.strip), data=st.data())
def test_any_spans_survive_a_round_trip(tmp_path_factory, text, data):
    letters = st.sampled_from([index for index, letter in enumerate(text) if not letter.isspace()])
    pieces = st.lists(st.tuples(letters, letters).map(lambda ends: (min(ends), max(ends) + 1)), min_size=1, max_size=2)
    entities = [entity_at(text, "x", parts) for parts in data.draw(st.lists(pieces, min_size=1, max_size=3))]
    document = annotated("n", text, entities, [("near", entities[0], entities[-1])])
    assert read(tmp_path_factory.mktemp("brat"), format_brat(document), text) == document


@pytest.mark.parametrize(
    ("encoding", "offsets"), [("utf-8-sig", "5 9"), ("utf-8-sig", "6 10"), ("utf-16", "5 9"), ("cp1252", "5 9")]
)
def test_a_text_is_read_as_extract_reads_it(tmp_path, encoding, offsets):
    (tmp_path / "n.txt").write_bytes("Café iron 5 µg".encode(encoding))
    (tmp_path / "n.ann").write_text(f"T1\tname {offsets}\tiron\n")
    [document] = read_brat(tmp_path)
    assert (document.text, document.entities[0].start, document.entities[0].text) == ("Café iron 5 µg", 5, "iron")


def test_a_concept_with_no_code_gets_no_reference():
    entity = Entity("name", 0, 5, "Lasix", concept=Concept(ingredients=("furosemide",)))
    assert format_brat(Document("n", "Lasix", [entity])) == "T1\tname 0 5\tLasix\n"
