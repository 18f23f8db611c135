"""Teach a generator's source vectors what stands around each token, from text with no labels.

A word that no pair holds then starts out like those of its kind: a drug is what comes before "20 mg".
"""

import math
from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from medslot.models.base import Report, Run
from medslot.models.neural.loop import Task, run_training
from medslot.models.seq2seq.examples import Example, Sources
from medslot.models.seq2seq.translator import Translator
from medslot.models.training_config import LoopConfig
from medslot.semisup.joint.config import JointConfig

_OFFSETS = (-2, -1, 1, 2)
_COMMON_TOKENS = 600
"""Only these are told apart as neighbours. They show a word's kind, and a softmax over all would take far longer."""
_ENOUGH_TEXT, _MOST_REPEATS = 20_000, 8
"""Unpaired text shows the words that matter. An epoch repeats it, up to this many sentences, or the rest drowns it."""
_BATCH_SIZE, _LEARNING_RATE = 64, 6e-3


class _NeighbourGuesser(nn.Module):
    classes: Tensor

    def __init__(self, translator: Translator, examples: Sequence[Example]) -> None:
        super().__init__()
        self.architecture, self._vocabulary = translator.architecture, translator.vocabulary
        kinds = ["0" if token[:1].isdigit() else token.lower() for token in self._vocabulary.tokens]
        counts = Counter(kinds[token] for example in examples for token in example.source if token < len(kinds))
        common = {kind: number for number, (kind, _) in enumerate(counts.most_common(_COMMON_TOKENS), start=1)}
        # The last entry serves for all ids past the vocabulary.
        self.register_buffer("classes", torch.tensor([*(common.get(kind, 0) for kind in kinds), 0]))
        self.guess = nn.Linear(self.architecture.source_table(1).size(1), len(_OFFSETS) * (len(common) + 1))

    def loss(self, batch: list[Example], progress: float) -> Tensor:
        end, reach = self._vocabulary.end, max(_OFFSETS)
        sources = Sources.collate(batch, end, self.classes.device)
        ids = functional.pad(sources.ids, (reach, reach), value=end).clamp(max=len(self._vocabulary))
        around = ids.unfold(1, 2 * reach + 1, 1)[~sources.is_pad][:, [reach + offset for offset in _OFFSETS]]
        vectors = self.architecture.dropout(self.architecture.source_vectors(sources)[~sources.is_pad])
        logits = self.guess(vectors).view(around.numel(), -1)
        return functional.cross_entropy(logits.float(), self.classes[around.flatten()])


def learn_neighbours(
    translator: Translator, text: list[Example], background: list[Example], config: JointConfig, run: Run
) -> Report:
    """Train the translator's source vectors alone, on the sources of both kinds of examples."""
    examples = background + text * min(_MOST_REPEATS, math.ceil(_ENOUGH_TEXT / len(text)))
    guesser = _NeighbourGuesser(translator, examples)
    task = Task(guesser, lambda _: examples, lambda example: len(example.source), guesser.loss)
    shared = config.model_dump(include={"seed", "precision"})
    loop = LoopConfig(epochs=config.neighbour_epochs, batch_size=_BATCH_SIZE, learning_rate=_LEARNING_RATE, **shared)
    return run_training(task, loop, run)
