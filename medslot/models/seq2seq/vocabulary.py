"""Words to numbered tokens and back."""

import json
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from medslot.files import write_text
from medslot.models.seq2seq.config import Seq2SeqConfig
from medslot.preprocessing.subwords import SUBWORD_METHODS, Subwords, join_pieces
from medslot.preprocessing.targets import marker

_FILE = "vocabulary.json"
_SPECIALS = ("<pad>", "<unk>", "</s>")


class Vocabulary(ABC):
    """One numbering for sentences and slots. Only the first `writable` tokens are in a decoder's softmax."""

    pad: int
    unknown: int
    start: int
    end: int

    def __init__(self, tokens: Sequence[str], markers: dict[str, str], writable: int) -> None:
        self.tokens = list(tokens)
        self.ids = {token: number for number, token in reversed(list(enumerate(tokens)))}
        self.markers = markers
        """For each label, the token that opens its values."""
        self.writable = writable

    def __len__(self) -> int:
        return len(self.tokens)

    @abstractmethod
    def split(self, word: str) -> Sequence[str]:
        """Return a word's tokens, at least one. They need not be in the vocabulary."""

    @abstractmethod
    def join(self, tokens: Sequence[str]) -> str:
        """Return the words of these tokens, a space apart."""

    @abstractmethod
    def save(self, folder: Path) -> None: ...


class LearntVocabulary(Vocabulary):
    """Words or BPE pieces of the training data. Those of slots come first, which keeps the softmax small."""

    pad, unknown, start, end = 0, 1, 2, 2

    def __init__(
        self, tokens: Sequence[str], writable: int, labels: Iterable[str], subwords: Subwords, lowercase: bool
    ) -> None:
        super().__init__(tokens, {label: marker(label) for label in labels}, writable)
        self._subwords = subwords
        self._lowercase = lowercase

    @classmethod
    def learn(
        cls,
        config: Seq2SeqConfig,
        labels: Sequence[str],
        text_words: Iterable[str],
        value_words: Iterable[str],
        unpaired_words: Iterable[str] = (),
    ) -> Self:
        """Count the words of sentences and of slot values. `unpaired_words` only help to learn the subwords."""
        fold = str.lower if config.lowercase else str
        text, values = list(map(fold, text_words)), list(map(fold, value_words))
        subwords = SUBWORD_METHODS[config.subwords].learn([*text, *map(fold, unpaired_words)], config.merges)

        def frequent(words: list[str]) -> list[str]:
            counts = Counter(subwords.split(words))
            return [token for token, count in counts.most_common() if count >= config.min_count]

        markers = dict.fromkeys([*_SPECIALS, *map(marker, labels)])
        of_slots = markers | dict.fromkeys(frequent(values))
        writable = markers if config.copying == "only" else of_slots
        tokens = of_slots | dict.fromkeys(frequent(text))
        return cls(list(tokens), len(writable), labels, subwords, config.lowercase)

    @classmethod
    def load(cls, config: Seq2SeqConfig, labels: Sequence[str], folder: Path) -> Self:
        stored = json.loads((folder / _FILE).read_bytes())
        subwords = SUBWORD_METHODS[config.subwords].load(folder)
        return cls(stored["tokens"], stored["writable"], labels, subwords, config.lowercase)

    def save(self, folder: Path) -> None:
        write_text(folder / _FILE, json.dumps({"writable": self.writable, "tokens": self.tokens}))
        self._subwords.save(folder)

    def split(self, word: str) -> Sequence[str]:
        return self._subwords.split_word(word.lower() if self._lowercase else word)

    def join(self, tokens: Sequence[str]) -> str:
        return " ".join(join_pieces(tokens))
