"""The cache of pieces, and the vectors that go into it."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from medslot.models.fast.features import FIRST_NGRAM, features, split_pieces
from medslot.models.fast.memo import Memo
from medslot.models.fast.table import FeatureTable, cached_vectors


def recording(generation):
    asked = []
    return Memo(lambda pieces: asked.extend(pieces) or map(str.upper, pieces), generation), asked


@settings(max_examples=60, derandomize=True)
@given(st.lists(st.lists(st.text("abc", max_size=2), max_size=12), max_size=12))
def test_values_are_right_whatever_was_forgotten(texts):
    memo, _ = recording(3)
    answers = [memo(pieces) for pieces in texts]  # Read only at the end, as a slower thread would.
    assert list(map(list, answers)) == [[piece.upper() for piece in pieces] for pieces in texts]


def test_a_piece_in_use_is_kept_and_any_other_forgotten():
    memo, asked = recording(4)
    for number in [*range(20), 0]:
        memo(["the", f"rare{number}", "the"])
    assert (asked.count("the"), asked.count("rare0")) == (1, 2)


def test_a_vector_sums_the_known_features_whatever_is_embedded_with_it():
    rng = np.random.default_rng(0)
    pieces = split_pieces("Give µ-opioid hydrochlorothiazide 12.5 mg\n\nq4h; \ud800 " + " ".join(map(str, range(150))))
    keys = rng.permutation(sorted({key for piece in pieces for key in features(piece)}))[::2].astype(np.uint32)
    table = FeatureTable.of(keys, rng.normal(size=(len(keys), 8)).astype(np.float32))
    known = dict(zip(keys.tolist(), table.vectors(), strict=True))
    for piece, vector in zip(pieces, cached_vectors(table.embed)(pieces), strict=True):
        own = [known[key] for key in features(piece)[:FIRST_NGRAM] if key in known]
        ngrams = [known[key] for key in features(piece)[FIRST_NGRAM:] if key in known]
        assert np.allclose(vector, sum(own) + sum(ngrams) / max(len(ngrams), 1) ** 0.5, atol=1e-5)
        assert np.array_equal(vector, table.embed([piece])[0])
