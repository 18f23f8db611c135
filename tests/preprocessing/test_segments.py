import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medslot.document import MEDICATION_LABELS, Document, Entity, Relation, Slot
from medslot.preprocessing.bio import from_tags, to_tags
from medslot.preprocessing.mention_replacement import MentionReplacer
from medslot.preprocessing.segments import Labels, Segmenter, assemble
from medslot.preprocessing.targets import from_target, slots_of, to_target
from medslot.preprocessing.tokens import regex_tokens, spacy_tokens, tokenizer


def entity(text, label, value):
    return Entity(label, text.index(value), text.index(value) + len(value), value)


def test_spacy_tokens_suit_clinical_text():
    text = "nadolol20mg p.o. 0.5 mg, .5 mg 5,000 units 5-10mg."
    words = [
        "nadolol",
        "20",
        "mg",
        "p.o",
        ".",
        "0.5",
        "mg",
        ",",
        ".5",
        "mg",
        "5,000",
        "units",
        "5",
        "-",
        "10",
        "mg",
        ".",
    ]
    assert [text[start:end] for start, end in spacy_tokens(text)] == words


@pytest.mark.parametrize("name", ["spacy", "regex"])
@given(text=st.text(max_size=100))
def test_tokens_hold_all_but_white_space(name, text):
    assert "".join(text[start:end] for start, end in tokenizer(name)(text)) == "".join(text.split())


@given(st.integers(1, 120), st.integers(8, 30))
def test_each_token_of_a_long_sentence_is_owned_by_one_window(count, limit):
    text = " ".join(["word"] * count)
    windows = Segmenter(regex_tokens, limit).split(text)
    owned = [w.offset + start for w in windows for start, _ in w.tokens if start in w.owned]
    assert owned == [start for start, _ in regex_tokens(text)]
    assert max(len(window.tokens) for window in windows) <= limit


@given(st.integers(0, 60))
def test_a_drug_and_its_dose_survive_any_window_edge(position):
    text = "word " * position + "folic acid 5 mg" + " word" * (60 - position)
    gold = Document(
        "n", text, [entity(text, "name", "folic acid"), entity(text, "dose", "5 mg")], [Relation("dose", 0, 1)]
    )
    segments = Segmenter(regex_tokens, 18).split_labelled(gold)
    result = assemble(gold, segments, [segment.gold for segment in segments])
    assert (result.entities, result.relations) == (gold.entities, gold.relations)
    assert result.slots == [Slot("name", "folic acid"), Slot("dose", "5 mg")]


def test_a_note_with_only_slots_gives_each_sentence_its_own():
    slots = [Slot("name", "iron"), Slot("name", "senna"), Slot("dose", "8 mg"), Slot("route", "oral")]
    first, second = Segmenter(regex_tokens, 50).split_labelled(
        Document("n", "Stop the iron. Give senna 8 mg.", slots=slots)
    )
    assert (first.gold.slots, second.gold.slots, first.gold.unplaced) == (slots[:1], slots[1:3], 1)


def test_unplaced_values_are_counted_and_stay_slots():
    document = Document("n", "Give senna.")
    labels = Labels(slots=[Slot("name", "sienna")], unplaced=1)
    result = assemble(document, Segmenter(regex_tokens, 50).split(document.text), [labels])
    assert (result.entities, result.slots, result.meta) == ([], labels.slots, {"unplaced": 1})


def test_tags_round_trip_with_neighbours_of_one_label():
    text = "iron folic acid 5 mg"
    entities = [entity(text, "name", "iron"), entity(text, "name", "folic acid"), entity(text, "dose", "5 mg")]
    tags = to_tags(regex_tokens(text), entities)
    assert tags == ["B-name", "B-name", "I-name", "B-dose", "I-dose"]
    assert from_tags(text, regex_tokens(text), tags) == entities


def test_a_target_groups_values_under_their_drug():
    text = "qhs senna and 25 mg metoprolol"
    values = [("frequency", "qhs"), ("name", "senna"), ("dose", "25 mg"), ("name", "metoprolol")]
    slots = slots_of([entity(text, *value) for value in values], [Relation("dose", 3, 2)])
    assert to_target(slots) == "<m> senna <f> qhs <m> metoprolol <do> 25 mg"
    assert from_target(to_target(slots)) == slots


@given(st.lists(st.one_of(st.sampled_from(["<m>", "<do>", "<", "<x>", " "]), st.text(max_size=4))).map("".join))
def test_the_parser_survives_any_output(target):
    slots = from_target(target)
    assert all(slot.label in MEDICATION_LABELS and slot.value.strip() for slot in slots)
    assert from_target(to_target(slots)) == slots


def test_swapped_values_keep_their_offsets():
    text = "Give nadolol20mg daily"
    entities = [entity(text, "dose", "20mg"), entity(text, "name", "nadolol")]
    replacer = MentionReplacer([Slot("name", "folic acid"), Slot("dose", "two tablets")], rate=1.0)
    swapped, moved = replacer.swap_text(text, entities, random.Random(0))
    assert swapped == "Give folic acid two tablets daily"
    assert moved == [entity(swapped, "dose", "two tablets"), entity(swapped, "name", "folic acid")]


@pytest.mark.parametrize(("by_frequency", "share"), [(False, 0.5), (True, 0.9)])
def test_values_are_drawn_evenly_or_as_often_as_they_occur(by_frequency, share):
    replacer = MentionReplacer([Slot("name", "iron")] * 9 + [Slot("name", "zinc")], rate=1.0, by_frequency=by_frequency)
    rng = random.Random(0)
    drawn = [replacer.swap_text("senna", [entity("senna", "name", "senna")], rng)[0] for _ in range(400)]
    assert drawn.count("iron") / len(drawn) == pytest.approx(share, abs=0.08)
