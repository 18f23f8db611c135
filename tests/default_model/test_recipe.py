"""The code that makes the default model's generated text."""

import random
from importlib import import_module
from pathlib import Path

import pytest

from medslot.document import MEDICATION_LABELS, ROLES, Document, Entity
from medslot.formats.annotations import DATE_LABELS
from medslot.languages.drugs import lookup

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
