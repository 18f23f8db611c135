"""The code that makes the default model's generated text."""

import random
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

from medslot.document import MEDICATION_LABELS, ROLES, Document, Entity
from medslot.formats.annotations import DATE_LABELS
from medslot.formats.jsonl import write_documents
from medslot.languages.drugs import lookup
from medslot.models.folder import load_model
from medslot.models.records.examples import to_example
from medslot.preprocessing.corpora.markup import parse_markup, read_passages

RECIPE = Path(__file__).parents[2] / "scripts" / "default_model"
REAL = ["The wound was closed with care.", "She walks to the market with her brother."]


@pytest.fixture
def recipe(monkeypatch):
    monkeypatch.syspath_prepend(RECIPE)
    return import_module


@pytest.fixture
def grammar(recipe, tmp_path):
    def build(rules):
        (tmp_path / "rules.txt").write_text(f"// A test.\n{rules}\n", encoding="utf-8")
        return recipe("grammar").Grammar([tmp_path / "rules.txt"], {})

    return build


def test_grammar_labels_chooses_and_escapes(grammar):
    rules = grammar("== line\n0*never | <dose.old:{5-5} [mg|mg]>\\s\\|{@unit}{@unit}\n== unit\na | b")
    first = rules.write("line", random.Random(0))[0]
    assert (first.text, first.label, first.role) == ("5 mg", "dose", "old")
    assert {rules.write_plain("line", random.Random(seed)) for seed in range(20)} == {"5 mg |aa", "5 mg |bb"}


def test_an_attribute_belongs_to_the_names_of_its_smallest_scope_that_has_any(grammar):
    rules = grammar(
        "== line\n{both} <route:IV> <plain:<name:C>>\n"
        "== both «»\n«<name:A> <dose:1>» and <name:B> «<frequency:daily>» for <reason:pain>"
    )
    parts = [part for part in rules.write("line", random.Random(0)) if part.label]
    owners = {part.text: "".join(name.text for name in part.owners) for part in parts}
    assert owners == {"A": "", "1": "A", "B": "", "daily": "AB", "pain": "AB", "IV": ""}


def test_generated_fragments_have_every_label_and_role_and_sound_spans(recipe):
    documents = recipe("generator").generated_documents(1500, 0, REAL)
    entities = [entity for document in documents for entity in document.entities]
    assert {entity.label for entity in entities} == {*MEDICATION_LABELS, *DATE_LABELS}
    assert {entity.role for entity in entities if entity.label == "dose"} == set(ROLES)
    for document in documents:
        assert not set(document.text) & set("{}\\«»")
        for entity in document.entities:
            assert document.text[entity.start : entity.end] == entity.text == entity.text.strip() != ""
    names = [entity.text for entity in entities if entity.label == "name"]
    assert 0.15 < sum(lookup(name) is None for name in names) / len(names) < 0.45
    linked = sum(len({relation.tail for relation in document.relations}) for document in documents)
    assert linked > 0.98 * (len(entities) - len(names))
    assert documents[:20] == recipe("generator").generated_documents(20, 0, REAL)


def test_real_sentences_are_those_that_no_span_touches(recipe):
    note = Document(
        "note", "She takes senna each night. The wound is\nclean and dry.", [Entity("name", 10, 15, "senna")]
    )
    assert recipe("generator").drug_free_sentences([note]) == ["The wound is clean and dry."]


def test_every_written_passage_parses_and_has_its_times():
    passages = [passage for path in (RECIPE / "written").glob("*.txt") for passage in read_passages(path)]
    mentions = [mention for passage in passages for mention in passage.medications]
    assert len(mentions) > len(passages) > 1000 and all(mention.when for mention in mentions)


def test_a_drug_stands_in_for_another_treatment(recipe):
    note = parse_markup("PLAN: She takes [senna|active current] most nights. He has declined surgery for the moment.")
    assert recipe("transfer").stand_ins([note], random.Random(0)) == ["PLAN: He has declined senna for the moment."]


def test_crossovers_join_only_where_the_same_word_leads_to_a_drug(recipe):
    marked = ["She was once on [senna] for a month.", "We will keep him on [digoxin] as before."] * 2
    notes = [parse_markup(text) for text in [*marked, "He has never tried [warfarin] at all."]]
    assert set(recipe("transfer").crossovers(notes, 60, random.Random(0))) == {
        f"{opening} on {ending}"
        for opening in ("She was once", "We will keep him")
        for ending in ("senna for a month.", "digoxin as before.")
    }


def test_a_span_that_the_two_networks_dispute_teaches_nothing(recipe, tmp_path):
    teacher, student = load_model("default"), load_model("default")
    read = student.reader.read
    student.reader.read = lambda text: [replace(m, attributes=m.attributes[:1]) for m in read(text)]
    labels = recipe("distillation").teacher_labels(teacher, student, ["Start atenolol 50 mg daily."])
    write_documents(tmp_path / "labels.jsonl", labels)
    (lesson,) = recipe("distillation").read_lessons(tmp_path / "labels.jsonl")
    assert [entity.label for entity in lesson.entities] == ["name", "dose", "unsure"]
    assert sum(to_example(lesson).targets[0].odds) == pytest.approx(1, abs=0.01)
