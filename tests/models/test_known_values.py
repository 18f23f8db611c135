import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from medslot.document import Document, Entity, Slot
from medslot.models.base import Run
from medslot.models.data import TrainingData
from medslot.models.neural.inputs.known_values import KnownValuesInput
from medslot.models.registry import create_model
from medslot.models.value_counts import Value, ValueCounts
from medslot.preprocessing.segments import Segmenter
from medslot.preprocessing.tokens import regex_tokens

SEGMENTER = Segmenter(regex_tokens, 50)


@st.composite
def labelled_sentences(draw):
    words = tuple(draw(st.lists(st.sampled_from("abc"), min_size=1, max_size=20)))
    places = st.tuples(st.integers(0, 1), st.integers(0, len(words) - 1), st.integers(1, 20))
    return words, [Value(label, words[at : at + size]) for label, at, size in draw(st.lists(places, max_size=3))]


def counts_of(sentences):
    return ValueCounts.count(2, [values for _, values in sentences], [[words] for words, _ in sentences])


def named(text, name=None):
    entities = [Entity("name", text.index(name), text.index(name) + len(name), name)] if name else []
    return Document(text, text, entities)


def vectors_of(part, document, training):
    (segment,) = SEGMENTER.split_labelled(document)
    return part.train(training)([part.prepare(segment)])[0]


@given(st.lists(labelled_sentences(), min_size=1, max_size=5))
@settings(max_examples=100, derandomize=True, deadline=None)
def test_a_counted_sentence_is_described_as_if_it_had_not_been(sentences):
    words, values = sentences[0]
    assert np.array_equal(counts_of(sentences).features(words, values), counts_of(sentences[1:]).features(words))


def test_a_document_that_repeats_a_value_does_not_give_it_away():
    repeats = Document(
        "a", "Take senna. Stop senna.", [Entity("name", 5, 10, "senna"), Entity("name", 17, 22, "senna")]
    )
    part = KnownValuesInput.create(TrainingData([repeats]), SEGMENTER, 4)
    in_training = vectors_of(part, named("Take senna.", "senna"), training=True)
    assert torch.equal(in_training[1], vectors_of(part, named("Take zorbatol."), training=False)[1])
    assert not torch.equal(in_training[1], vectors_of(part, named("Take senna."), training=False)[1])


def test_a_value_elsewhere_in_the_same_document_is_left_out_too():
    document = named("Start insulin today. She has insulin resistance.", "insulin")
    part = KnownValuesInput.create(TrainingData([document]), SEGMENTER, 4)
    in_training = vectors_of(part, named("She has insulin resistance."), training=True)
    assert torch.allclose(in_training[2], vectors_of(part, named("Zorbatol"), training=False)[0], atol=1e-5)


def test_a_value_swapped_in_from_the_unpaired_slots_is_not_given_away():
    unpaired = {"unpaired_text": [named("Rest.")], "unpaired_slots": [Document("s", slots=[Slot("name", "Zorbatol")])]}
    part = KnownValuesInput.create(TrainingData([named("Take senna.", "senna")], **unpaired), SEGMENTER, 4)
    unknown = vectors_of(part, named("Take xylopan."), training=False)[1]
    assert torch.equal(vectors_of(part, named("Take zorbatol.", "zorbatol"), training=True)[1], unknown)
    assert not torch.equal(vectors_of(part, named("Take zorbatol."), training=False)[1], unknown)


def test_stored_counts_give_the_same_features():
    counts = counts_of([(("a", "b", "c"), [Value(1, ("a", "b", "c"))]), (("b",), [])])
    assert np.array_equal(
        ValueCounts.from_json(counts.to_json()).features(tuple("cabc")), counts.features(tuple("cabc"))
    )


@pytest.mark.parametrize("has_slots", [True, False])
def test_unpaired_slots_and_text_tell_a_drug_from_a_food_that_no_label_names(has_slots):
    drugs, foods = ([f"{kind}{letter}" for letter in "abcdefghijklmnopqrst"] for kind in ("drug", "food"))
    data = TrainingData(
        train=[named(f"She takes {word} .", word if word in drugs else None) for word in drugs[1:] + foods[1:]],
        unpaired_text=[named(f"He had {word} .") for word in drugs + foods],
        unpaired_slots=[Document(word, slots=[Slot("name", word)]) for word in drugs if has_slots],
    )
    only_counts = {"encoder": None, "tokenizer": "regex", "swap_values": 0, "learning_rate": 0.02, "epochs": 15}
    model = create_model("tagger-few-labels", only_counts)
    model.fit(data, Run())
    drug, food = model.predict([named("She takes druga ."), named("She takes fooda .")])
    assert ([entity.text for entity in drug.entities] == ["druga"] and not food.entities) == has_slots
