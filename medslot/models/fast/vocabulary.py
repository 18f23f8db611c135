"""Which features get a vector, and what the vectors start from."""

from collections import Counter
from collections.abc import Mapping

import torch
from torch import Tensor

from medslot.models.fast.config import FeatureSettings
from medslot.models.fast.features import FIRST_NGRAM, WORD, features
from medslot.models.fast.table import FeatureTable

_RANDOM_SCALE = 0.05
_PRETRAINED_SCALE = 0.3


def starting_table(
    pieces: Mapping[str, int], config: FeatureSettings, start: FeatureTable | None
) -> tuple[list[int], Tensor, Tensor]:
    """Return the features' keys, their first vectors (features, width) and their counts in the training text."""
    counts = _count_features(pieces)
    if start:
        given = start.keys.tolist(), torch.from_numpy(start.vectors())
    elif config.word_vectors:
        given = _pretrained_words(config.word_vectors, config.width)
    else:
        given = [], torch.zeros(0, config.width)
    known = set(given[0])
    new = [key for key, _ in counts.most_common(config.max_features) if key not in known]
    keys = given[0] + new
    # Under a trained network a new feature must start as what it was until now: nothing.
    fresh = torch.randn(len(new), config.width) * (0.0 if start else _RANDOM_SCALE)
    return keys, torch.cat([given[1], fresh]), torch.tensor([counts[key] for key in keys])


def _count_features(pieces: Mapping[str, int]) -> Counter[int]:
    """Count the features, but for n-grams of a single word, which would only repeat that word's own vector."""
    counts: Counter[int] = Counter()
    first_word: dict[int, int] = {}
    lone: set[int] = set()
    for piece, count in pieces.items():
        keys = features(piece)
        for key in keys:
            counts[key] += count
        for key in keys[FIRST_NGRAM:]:
            if key not in first_word:
                first_word[key] = keys[WORD]
                lone.add(key)
            elif first_word[key] != keys[WORD]:
                lone.discard(key)
    return Counter({key: count for key, count in counts.items() if key not in lone})


def _pretrained_words(encoder: str, width: int) -> tuple[list[int], Tensor]:
    """Return the keys of an encoder's whole words, and the principal components of their embeddings."""
    from medslot.models.neural.pretrained import load_pretrained

    model, tokenizer = load_pretrained(encoder)
    vocabulary = sorted(tokenizer.get_vocab().items(), key=lambda item: -item[1])
    rows = {features(word)[WORD]: row for word, row in vocabulary if word.isalpha()}
    vectors = model.get_input_embeddings().weight.detach()[list(rows.values())]
    vectors = torch.nn.functional.normalize(vectors - vectors.mean(dim=0), dim=1)
    components = torch.linalg.eigh(vectors.T @ vectors).eigenvectors.flip(1)[:, :width]
    reduced = torch.nn.functional.pad(vectors @ components, (0, width - components.size(1)))
    return list(rows), reduced * _PRETRAINED_SCALE / reduced.std()
