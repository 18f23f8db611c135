import random
from dataclasses import replace

import pytest

from medslot.document import Document, Entity, Medication, Span
from medslot.semisup.review_order import count_right, estimate_accuracy, order_notes, random_notes

NOTES = [Document(str(number), "x", [Entity("name", 0, 1, "x", number / 100)]) for number in range(100)]


def test_the_least_sure_come_first_and_every_third_is_random():
    picks = order_notes(NOTES, 30)
    assert [pick.is_random for pick in picks] == [False, False, True] * 10
    drawn, chosen = ([pick.document for pick in picks if pick.is_random == kind] for kind in (True, False))
    assert chosen == [note for note in NOTES if note not in drawn][:20]


def test_the_random_notes_owe_nothing_to_scores_or_to_the_order_of_the_input():
    unscored = [Document(note.id) for note in reversed(NOTES)]
    drawn = [pick.document.id for pick in order_notes(NOTES, 30) if pick.is_random]
    assert drawn == [note.id for note in random_notes(unscored, 10)]
    assert drawn != [note.id for note in random_notes(unscored, 10, seed=1)]


def test_a_difference_from_the_orders_outweighs_a_doubt():
    sure = order_notes(NOTES, 100)[-1].document
    assert order_notes(NOTES, 100, {sure.id: 1})[0].document == sure


@pytest.mark.parametrize("size", range(8))
def test_a_few_notes_are_each_queued_once(size):
    assert sorted(pick.document.id for pick in order_notes(NOTES[:size], 60)) == [note.id for note in NOTES[:size]]


def test_missed_invented_and_changed_mentions_all_count_as_wrong():
    right, changed, missed, invented = (Medication(Span(at, at + 1, "x"), status="active") for at in range(4))
    predicted = Document("n", medications=[right, replace(changed, dose=[Span(5, 6, "1")]), invented])
    assert count_right(predicted, Document("n", medications=[right, changed, missed])) == (1, 4)


def test_a_few_flawless_notes_do_not_prove_a_flawless_model():
    assert estimate_accuracy([(9, 9), (9, 9), (0, 0)]) is None
    estimate = estimate_accuracy([(9, 9)] * 5)
    assert (estimate.accuracy, estimate.high) == (1, pytest.approx(1))
    assert estimate.low < 0.6


@pytest.mark.parametrize(("notes", "widest"), [(5, 0.65), (10, 0.4), (40, 0.2)])
def test_the_interval_holds_the_truth_when_mistakes_cluster_in_notes(notes, widest):
    rng = random.Random(0)

    def note():
        size, share = rng.randint(1, 20), rng.betavariate(4, 1)
        return sum(rng.random() < share for _ in range(size)), size

    estimates = [estimate_accuracy([note() for _ in range(notes)]) for _ in range(400)]
    assert sum(found.low <= 0.8 <= found.high for found in estimates) / 400 >= 0.92
    assert sum(found.high - found.low for found in estimates) / 400 < widest
