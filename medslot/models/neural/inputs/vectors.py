"""word2vec or fastText vectors, read from a file or trained with gensim on the user's text."""

import gzip
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from gensim.models import FastText, KeyedVectors, Word2Vec
from gensim.models.fasttext import ft_ngram_hashes, load_facebook_vectors
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from medslot.errors import FormatError
from medslot.files import write_text
from medslot.models.neural.inputs.base import Input
from medslot.models.neural.inputs.settings import VectorSettings
from medslot.preprocessing.segments import Segment

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_PICKLE_MAGIC = b"\x80"
_BUCKETS = 50_000
_LONGEST_WORD = 40


@dataclass(frozen=True, slots=True)
class TableShape:
    """The rows of the table: one for each word, then fastText's buckets of character n-grams."""

    words: list[str]
    width: int
    buckets: int = 0
    shortest_ngram: int = 0
    longest_ngram: int = 0


class VectorInput(Input):
    """A word that has no vector is the mean of its n-grams with fastText, and zero with word2vec."""

    def __init__(self, name: str, shape: TableShape, tune: bool, word_dropout: float) -> None:
        super().__init__()
        self.name, self.shape, self.width, self.word_dropout = name, shape, shape.width, word_dropout
        self.table = nn.EmbeddingBag.from_pretrained(
            torch.zeros(len(shape.words) + shape.buckets, shape.width), freeze=not tune
        )
        self._rows = {word: row for row, word in enumerate(shape.words)}

    @classmethod
    def create(cls, name: str, settings: VectorSettings, vectors: Any, word_dropout: float) -> Self:
        """Copy gensim's vectors, so that the model needs no file of them."""
        words = vectors.index_to_key[: settings.max_words]
        table, shape = vectors.vectors[: len(words)], TableShape(words, vectors.vector_size)
        # Sources differ much in scale, and the widest would drown the other inputs.
        scale = 2 * float(table.std()) or 1.0
        if getattr(vectors, "bucket", 0):
            table = np.concatenate([table, vectors.vectors_ngrams])
            shape = TableShape(words, vectors.vector_size, vectors.bucket, vectors.min_n, vectors.max_n)
        created = cls(name, shape, settings.tune, word_dropout)
        created.table.weight.data.copy_(torch.from_numpy(table)).div_(scale)
        return created

    @classmethod
    def restore(cls, name: str, settings: VectorSettings, folder: Path, word_dropout: float) -> Self:
        shape = TableShape(**json.loads((folder / f"vectors-{name}.json").read_bytes()))
        return cls(name, shape, settings.tune, word_dropout)

    def save(self, folder: Path) -> None:
        write_text(folder / f"vectors-{self.name}.json", json.dumps(asdict(self.shape)))

    def prepare(self, segment: Segment) -> tuple[Tensor, Tensor]:
        """Return the rows of all words, and where each word's rows begin."""
        bags = [self._bag(word) for word in segment.words]
        starts = [0, *accumulate(map(len, bags))][:-1]
        return torch.tensor([row for bag in bags for row in bag], dtype=torch.long), torch.tensor(starts)

    def forward(self, prepared: list[tuple[Tensor, Tensor]]) -> Tensor:
        device = self.table.weight.device
        shifts = accumulate((len(rows) for rows, _ in prepared), initial=0)
        starts = torch.cat([own + shift for (_, own), shift in zip(prepared, shifts, strict=False)])
        vectors = self.table(torch.cat([rows for rows, _ in prepared]).to(device), starts.to(device))
        if self.training:
            vectors = vectors * (torch.rand(len(vectors), 1, device=device) >= self.word_dropout)
        return pad_sequence(list(vectors.split([len(own) for _, own in prepared])), batch_first=True)

    def _bag(self, word: str) -> list[int]:
        row = self._rows.get(word, self._rows.get(word.lower()))
        shape = self.shape
        if row is not None or not shape.buckets:
            return [] if row is None else [row]
        hashes = ft_ngram_hashes(word[:_LONGEST_WORD], shape.shortest_ngram, shape.longest_ngram, shape.buckets)
        return [len(shape.words) + bucket for bucket in hashes]


def read_vectors(path: Path, max_words: int) -> Any:
    """Read word2vec's text or binary format, GloVe's text, or fastText's .bin, each gzipped or not."""
    if not path.is_file():
        raise FormatError(f"{path}: no such file. Give a file of word vectors, or leave path out to train them.")
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
            opening = stream.readline(1000)
        if opening.startswith(_PICKLE_MAGIC):
            raise FormatError(
                f"{path} is a pickle, which could run code. Export it with gensim's save_word2vec_format()."
            )
        if opening.startswith(_FASTTEXT_MAGIC):
            return load_facebook_vectors(str(path))
        has_header = len(opening.split()) == 2
        vectors = KeyedVectors.load_word2vec_format(
            str(path), binary=".bin" in path.suffixes, no_header=not has_header, limit=max_words
        )
    except (ValueError, EOFError, TypeError, AssertionError, gzip.BadGzipFile):
        raise FormatError(
            f"{path} is cut short or is not word vectors. Give word2vec text (UTF-8, a word and its numbers on "
            "each line), or a word2vec or fastText file named .bin."
        ) from None
    if not vectors.vectors.size or not np.isfinite(vectors.vectors).all():
        raise FormatError(f"{path} holds no vectors, or some that are not numbers. Export it again.")
    return vectors


def train_vectors(sentences: Sequence[list[str]], settings: VectorSettings, seed: int) -> Any:
    """Train skip-gram vectors. One worker gives the same ones every time, which a resumed run relies on."""
    counts = Counter(word for sentence in sentences for word in sentence)
    # However little text there is, the vocabulary is not empty.
    min_count = min(settings.min_count, max(counts.values()))
    shared = {"vector_size": settings.width, "min_count": min_count, "epochs": settings.epochs, "seed": seed}
    if settings.method == "fasttext":
        return FastText(sentences, sg=1, workers=1, alpha=0.05, bucket=_BUCKETS, **shared).wv
    return Word2Vec(sentences, sg=1, workers=1, **shared).wv
