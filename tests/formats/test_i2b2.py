from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medslot.document import Document, Medication, Span
from medslot.errors import FormatError
from medslot.formats.i2b2 import format_entries, read_i2b2, to_document
from medslot.formats.i2b2_entries import entry_files, parse_entries, read_entries

RELEASE = Path(__file__).parents[2] / "examples" / "i2b2"
NOTE = "PLAN:\n\n1.\tSenna 8.6 mg ( new ) two tabs p.o. at\nnight for constipation.\n"
TIDY = 'm="senna" 3:1 3:1||do="8.6 mg...two tabs" 3:2 3:3,3:7 3:8||mo="p.o." 3:9 3:9||f="at night" 3:10 4:0||du="nm"||r="constipation" 4:2 4:2||ln="list"'  # noqa: E501


def read(line, text=NOTE, warnings=None):
    return to_document("1", text, parse_entries([("f:1", line)]), Counter() if warnings is None else warnings)


def span(text, value, score=None):
    return Span(text.index(value), text.index(value) + len(value), value, score)


def quoted(text, *medications):
    lines = format_entries(Document("n", text, medications=list(medications))).splitlines()
    return [[value for value in e.quoted.values() if value != "nm"][:-1] for e in parse_entries(enumerate(lines))]


@pytest.mark.parametrize(
    "line",
    [
        TIDY,
        TIDY.replace("||", "|| "),
        TIDY.replace("||du", "|||du"),
        TIDY.replace("3:3,3:7", "3:3 3:7"),
        TIDY.replace("4:2 4:2", "4:2 4:3"),
        TIDY.replace("senna", 'some "other" text'),
        TIDY.replace("||ln", '||e="start"||t="past"||c="factual"||ln'),
    ],
)
def test_untidy_entries_read_as_the_tidy_one_and_are_written_as_it(line):
    document = read(line)
    texts = ["Senna", "8.6 mg ( new ) two tabs", "p.o.", "at\nnight", "constipation"]
    assert [entity.text for entity in document.entities] == texts
    assert [NOTE[a:b] for a, b in document.medications[0].dose[0].fragments] == ["8.6 mg", "two tabs"]
    assert format_entries(document) == TIDY + "\n"


def test_offsets_beyond_the_note_are_counted():
    warnings = Counter()
    assert read('m="senna" 90:1 90:1||do="8.6" 3:2 3:2', warnings=warnings).entities == []
    assert +warnings == {"parts dropped: offsets outside the note": 1, "entries dropped: no drug name": 1}


@pytest.mark.parametrize("line", ["senna 3:1", 'm="senna" 3:1', 'm="senna" 3:1 3:x', 'm="a" 3:1 3:1||m="b" 3:2 3:2'])
def test_a_malformed_entry_is_named(line):
    with pytest.raises(FormatError, match=r"f:1: field \d is malformed"):
        read(line)


def test_empty_tokens_count_as_in_the_official_scorer():
    text = "Take  senna\r\n"
    assert format_entries(Document("n", text, medications=[Medication(span(text, "senna"))])).startswith(
        'm="senna" 1:2 1:2||'
    )


def test_each_regimen_and_each_reason_gets_an_entry():
    text = "prednisone 20 mg, 2 tabs daily then 10 mg weekly for rash or itch"
    taper = Medication(
        span(text, "prednisone"),
        dose=[span(text, value) for value in ("20 mg", "2 tabs", "10 mg")],
        frequency=[span(text, "daily"), span(text, "weekly")],
        reason=[span(text, "rash"), span(text, "itch")],
    )
    regimens = [["20 mg...2 tabs", "daily"], ["10 mg", "weekly"]]
    assert quoted(text, taper) == [["prednisone", *steps, why] for steps in regimens for why in ("rash", "itch")]


def test_allergies_and_distant_predictions_are_left_out():
    text = "Gout\n\n\ncolchicine\n\ndaily\nAllergy: sulfa"
    drug = Medication(span(text, "colchicine"), frequency=[span(text, "daily", 0.9)], reason=[span(text, "Gout", 0.9)])
    assert quoted(text, drug, Medication(span(text, "sulfa"), status="allergy")) == [["colchicine", "daily"]]


def test_a_release_survives_a_round_trip():
    files = entry_files(RELEASE)
    documents = list(read_i2b2(RELEASE, RELEASE))
    assert [document.id for document in documents] == ["201", "202"]
    for document in documents:
        written = parse_entries(enumerate(format_entries(document).splitlines()))
        assert [entry.parts for entry in written] == [entry.parts for entry in read_entries(files[document.id])]


@given(st.lists(st.tuples(st.text('ab"|é', min_size=1), st.text(" \t\r\n", min_size=1)), min_size=1), st.data())
def test_any_run_of_tokens_survives_a_round_trip(words, data):
    pieces = [word + gap.replace("\r", "\r\n") for word, gap in words]
    first, last = sorted(data.draw(st.tuples(*[st.integers(0, len(words) - 1)] * 2)))
    text, start = "".join(pieces), len("".join(pieces[:first]))
    end = len("".join(pieces[:last])) + len(words[last][0])
    medication = Medication(Span(start, end, text[start:end]))
    assert read(format_entries(Document("1", text, medications=[medication])), text).medications == [medication]
