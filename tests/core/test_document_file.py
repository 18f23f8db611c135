import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medslot.document import Concept, Document, Entity, Medication, Relation, Slot, Span, Step
from medslot.errors import FormatError
from medslot.formats.jsonl import format_document, format_in_parts, parse_document, read_documents


@given(st.text(min_size=2))
def test_a_document_round_trips(text):
    name, dose = Span(0, 1, text[0], 0.0), Span(1, len(text), text[1:])
    document = Document(
        "007",
        text,
        [Entity("name", 0, 1, text[0], 0.0, concept=Concept("s", "1", ingredients=("a",)))],
        [Relation("dose", 0, 0)],
        [Slot("name", text)],
        [Medication(name, [dose], status="held", steps=[Step(dose_low=0.5)])],
        {"source": "x"},
    )
    assert parse_document(format_document(document), "file:1") == document


@pytest.mark.parametrize(("count", "is_whole"), [(500, True), (1000, False), (1001, False)])
def test_a_long_document_is_the_same_line_in_parts(count, is_whole):
    medications = [Medication(Span(at, at + 1, "é"), steps=[Step(max_dose=0.0)]) for at in range(count)]
    document = Document("n", "é" * count, medications=medications, meta={"ward": [3]}, patient="p").with_entities()
    parts = list(format_in_parts(document))
    assert ("".join(parts), len(parts) == 1) == (format_document(document), is_whole)


def test_medications_alone_give_entities_and_relations():
    dose = Span(15, 19, "5 mg")
    medications = [Medication(Span(0, 4, "iron"), [dose]), Medication(Span(9, 14, "senna"), [dose])]
    document = Document("n", "iron and senna 5 mg", medications=medications).with_entities()
    assert [entity.text for entity in document.entities] == ["iron", "5 mg", "senna"]
    assert document.relations == [Relation("dose", 0, 1), Relation("dose", 2, 1)]


def line(**values):
    return json.dumps({"id": "n2", "text": "private senna", **values})


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ('{"id": "n2", "text": "private', "not valid JSON"),
        (line(entities=[{"label": "name", "start": 0, "end": 5, "text": "senna"}]), "span 0-5 does not match"),
        (line(relations=[{"label": "dose", "head": 0, "tail": 1}]), "points past"),
        (line(slots=[{"label": "name"}]), "slots.0.value"),
        (line(entites=[]), "Did you mean 'entities'"),
    ],
)
def test_a_bad_line_is_named_without_its_text(tmp_path, second, message):
    path = tmp_path / "train.jsonl"
    path.write_text(f"{line()}\n{second}\n")
    with pytest.raises(FormatError, match=f"train.jsonl:2: .*{message}") as raised:
        list(read_documents(path))
    assert "private" not in str(raised.value)
