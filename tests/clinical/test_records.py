from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medslot.clinical.records import build_records
from medslot.document import MEDICATION_LABELS, Concept, Document, Entity, Relation
from tests.clinical.markup import parse

CROSSED = "[Aspirin] [81 mg|do 1] and [senna] [2 tabs|do -1]"


def doses(document):
    return [[dose.text for dose in medication.dose] for medication in document.medications]


def spans_only(marked):
    return replace(parse(marked).with_entities(), relations=[], medications=[])


def test_a_models_own_grouping_is_kept_unless_relinked():
    document = parse(CROSSED).with_entities()
    assert doses(build_records(document)) == [["2 tabs"], ["81 mg"]]
    assert doses(build_records(document, relink=True)) == [["81 mg"], ["2 tabs"]]


def test_a_relation_may_point_either_way_and_others_are_kept():
    text = "aspirin rash Leeds"
    entities = [
        Entity("name", 0, 7, "aspirin"),
        Entity("adverse_event", 8, 12, "rash"),
        Entity("place", 13, 18, "Leeds"),
    ]
    built = build_records(Document("n", text, entities, [Relation("effect", 1, 0, 0.7), Relation("at", 1, 2)]))
    assert built.relations == [Relation("adverse_event", 0, 1, 0.7), Relation("at", 1, 2)]
    assert [span.text for span in built.medications[0].adverse_event] == ["rash"]


def test_a_record_carries_scores_concept_status_and_steps():
    concept = Concept("local", "7")
    entities = [Entity("name", 5, 10, "Lasix", 0.9, concept=concept), Entity("dose", 11, 16, "40 mg", 0.8)]
    (medication,) = build_records(Document("n", "Hold Lasix 40 mg", entities)).medications
    assert (medication.name.score, medication.dose[0].score, medication.concept) == (0.9, 0.8, concept)
    assert (medication.status, medication.steps[0].dose_low) == ("held", 40)


def test_a_document_that_its_model_has_judged_is_left_alone():
    document = parse("Stop [aspirin|active plan].")
    document.medications[0].status_score = 0.6
    assert build_records(document) is document


def test_a_second_name_for_one_prescription_is_marked():
    built = build_records(spans_only("[Zestril] ([lisinopril]) [10 mg|do], [senna]"))
    assert [medication.same_as for medication in built.medications] == [None, 0, None]


def test_a_document_with_other_labels_passes_through():
    document = Document("n", "la insulina", [Entity("PROTEINAS", 3, 11, "insulina")])
    assert build_records(document) == document


def test_a_relatives_drug_keeps_its_spans_but_has_no_relations():
    document = spans_only("Her mother takes [insulin] [10 units|do].")
    built = build_records(document)
    assert (built.entities, built.relations, built.medications) == (document.entities, [], [])


def test_a_span_that_crosses_a_sentence_end_stays_with_its_drug():
    assert doses(build_records(spans_only("[Senna] [two\n\nTablets|do] then [3 tablets|do]"))) == [
        ["two\n\nTablets", "3 tablets"]
    ]


@pytest.mark.parametrize("joint", [" and ", ", "])
def test_links_grow_in_step_with_a_long_list(joint):
    count = 300
    marked = joint.join(["[aspirin]"] * count) + " for " + joint.join(["[pain|r]"] * count)
    built = build_records(spans_only(marked))
    assert len(built.medications) == count
    assert 0 < len(built.relations) <= count


def test_a_negation_covers_a_list_of_any_length():
    built = build_records(spans_only("Denies " + "[aspirin], " * 500 + "or [senna]."))
    assert {medication.status for medication in built.medications} == {"not_taken"}


WORDS = [
    "x",
    "and",
    ",",
    ".",
    "(",
    ")",
    "\n",
    "\n\n",
    "no",
    "stopped",
    "of",
    "for",
    "Allergies:",
    "both",
    "if",
    "İ",
    "-",
    " ",
]


@given(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=20).map(" ".join),
    st.lists(
        st.tuples(st.sampled_from(["name", *MEDICATION_LABELS]), st.integers(0, 80), st.integers(1, 6)), max_size=12
    ),
)
def test_any_spans_give_records_that_match_their_relations(text, places):
    bounds = {(label, start % len(text), min(len(text), start % len(text) + size)) for label, start, size in places}
    entities = [Entity(label, start, end, text[start:end]) for label, start, end in sorted(bounds)]
    built = build_records(Document("n", text, entities))
    related = [(entities[link.head].span, link.label, entities[link.tail].span) for link in built.relations]
    recorded = [
        (medication.name, *attribute) for medication in built.medications for attribute in medication.attributes()
    ]
    assert built.entities == entities
    assert len(related) == len(recorded)
    assert set(related) == set(recorded)
