"""The training examples of one epoch."""

import random
from collections.abc import Callable, Sequence

from medslot.models.data import TrainingData
from medslot.models.neural.loop import Example
from medslot.models.training_config import NeuralConfig
from medslot.preprocessing.mention_replacement import MentionReplacer
from medslot.preprocessing.segments import Segment
from medslot.preprocessing.tokens import Tokenizer


def epoch_sampler(
    segments: Sequence[Segment],
    plain: Sequence[Example],
    encode: Callable[[Segment], Example],
    tokenize: Tokenizer,
    data: TrainingData,
    config: NeuralConfig,
) -> Callable[[random.Random], list[Example]]:
    """Return a `Task.examples` that swaps some values and skips some empty segments. `plain` is each one encoded."""
    replacer = MentionReplacer.from_data(segments, data.unpaired_slots, by_frequency=config.swap_by_frequency)
    empty = [index for index, segment in enumerate(segments) if not (segment.gold.entities or segment.gold.slots)]

    def examples(rng: random.Random) -> list[Example]:
        skipped = set(rng.sample(empty, int(len(empty) * (1 - config.empty_share))))
        return [
            encode(replacer.swap(segment, tokenize, rng))
            if segment.gold.entities and rng.random() < config.swap_values
            else example
            for index, (segment, example) in enumerate(zip(segments, plain, strict=True))
            if index not in skipped
        ]

    return examples
