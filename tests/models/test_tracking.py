import torch
from hypothesis import given
from hypothesis import strategies as st

from medslot.models.seq2seq.tracking import follow


def holders(source, written):
    return torch.tensor([[[word == token for word in source] for token in written]])


def places(source, written):
    return follow(holders(source.split(), written.split()), None).place[0].tolist()


def test_a_repeated_word_comes_from_its_own_item_of_the_list():
    source = "senna 5 mg daily , iron 5 mg daily"
    written = "<m> senna <do> 5 mg <f> daily <m> iron <do> 5 mg <f> daily"
    assert places(source, written) == [-1, 0, 0, 1, 2, 2, 3, 3, 5, 5, 6, 7, 7, 8]


def test_a_value_may_stand_before_its_drug():
    assert places("5 mg of senna then later on , 5 mg", "senna 5 mg") == [3, 8, 9]
    assert places("5 mg senna" + " then" * 9 + " 5 mg", "senna 5 mg") == [2, 0, 1]


def test_a_word_that_was_copied_gives_way_to_a_farther_one():
    assert places("senna" + " then" * 9 + " senna", "senna senna") == [0, 10]


def test_a_shared_value_is_copied_again_in_one_run():
    assert places("senna , iron for back pain , no pain", "senna back pain iron back pain") == [0, 4, 5, 2, 4, 5]


@given(st.text("abc", min_size=1, max_size=8), st.text("abcd", min_size=2, max_size=8))
def test_a_trail_holds_what_was_written_and_is_the_same_step_by_step(source, written):
    steps = holders(source, written)
    whole = follow(steps, None)
    visited = whole.place[0].tolist()
    assert all(source[place] == token for place, token in zip(visited, written, strict=True) if token in source)
    assert set(whole.copied[0, -1].nonzero()[:, 0].tolist()) == set(visited) - {-1}
    last = follow(steps[:, -1:], follow(steps[:, :-1], None))
    assert last.place.equal(whole.place[:, -1:]) and last.copied.equal(whole.copied[:, -1:])
