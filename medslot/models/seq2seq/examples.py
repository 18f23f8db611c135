"""Sentences and slots as token ids, and batches of them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import torch
from torch import Tensor

from medslot.document import Slot
from medslot.models.neural.search import Hypothesis
from medslot.models.seq2seq.vocabulary import Vocabulary
from medslot.preprocessing.tokens import Tokenizer

Words = Sequence[Sequence[str]]
"""The tokens of each word."""

NO_TARGET = -100


@dataclass(slots=True)
class Example:
    """A source and a target, each closed by the end token.

    A token that the vocabulary lacks gets an id past its end, so that it can be copied; `own_tokens` names those.
    `word_numbers` gives the word of each source token. `context` is whatever a pretrained encoder prepared.
    """

    source: list[int]
    target: list[int]
    word_numbers: list[int]
    own_tokens: list[str] = field(default_factory=list)
    context: Any = None

    @classmethod
    def create(cls, vocabulary: Vocabulary, source: Words, target: Words = ()) -> Self:
        known = vocabulary.ids
        own: dict[str, int] = {}

        def numbered(words: Words) -> list[int]:
            tokens = (token for word in words for token in word)
            ids = [known[t] if t in known else own.setdefault(t, len(vocabulary) + len(own)) for t in tokens]
            return [*ids, vocabulary.end]

        word_numbers = [number for number, word in enumerate(source) for _ in word] + [len(source)]
        return cls(numbered(source), numbered(target), word_numbers, list(own))

    def spell(self, vocabulary: Vocabulary, ids: Iterable[int]) -> list[str]:
        """Return the tokens of ids that were written for this example."""
        size = len(vocabulary)
        return [vocabulary.tokens[number] if number < size else self.own_tokens[number - size] for number in ids]


@dataclass(slots=True)
class Sources:
    """`ids` (batch, src) and `is_pad` (batch, src), True on padding.

    `soft` (tokens without padding, ids) relaxes the same tokens, when a gradient must flow back to their writer.
    """

    ids: Tensor
    is_pad: Tensor
    contexts: Sequence[Any] = ()
    own_tokens: Sequence[list[str]] = ()
    soft: Tensor | None = None

    @classmethod
    def collate(cls, examples: Sequence[Example], pad: int, device: torch.device) -> Self:
        ids = padded([example.source for example in examples], -1, device)
        contexts, own_tokens = zip(*((example.context, example.own_tokens) for example in examples), strict=True)
        return cls(ids.masked_fill(ids < 0, pad), ids < 0, contexts, own_tokens)


def padded(rows: Sequence[list[int]], filler: int, device: torch.device) -> Tensor:
    """Return (rows, length of the longest)."""
    longest = max(map(len, rows))
    return torch.tensor([row + [filler] * (longest - len(row)) for row in rows], device=device)


def words_of(text: str, tokenize: Tokenizer) -> list[str]:
    return [text[start:end] for start, end in tokenize(text)]


def slot_words(slots: Iterable[Slot], vocabulary: Vocabulary, tokenize: Tokenizer) -> Words:
    """Write slots as `<m> senna <f> qhs`. A marker is never split, and a label that has none is left out."""
    words: list[Sequence[str]] = []
    for slot in slots:
        if slot.label in vocabulary.markers and (value := words_of(slot.value, tokenize)):
            words += [[vocabulary.markers[slot.label]], *map(vocabulary.split, value)]
    return words


def read_slots(
    vocabulary: Vocabulary, example: Example, written: Hypothesis, *, finished: bool = True
) -> tuple[list[Slot], list[float]]:
    """Return the slots of any output, and for each the probability of its least sure token.

    Tokens before the first marker, markers with no value and a value that the length limit cut yield nothing.
    """
    label_of = {token: label for label, token in vocabulary.markers.items()}
    tokens = example.spell(vocabulary, written.tokens)
    openings = [position for position, token in enumerate(tokens) if token in label_of]
    closings = [*openings[1:], len(tokens)] if finished else openings[1:]
    slots, scores = [], []
    for first, last in zip(openings, closings, strict=False):
        if value := vocabulary.join(tokens[first + 1 : last]):
            slots.append(Slot(label_of[tokens[first]], value))
            scores.append(round(min(1.0, math.exp(min(written.log_probs[first:last]))), 4))
    return slots, scores
