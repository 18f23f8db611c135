"""The NLG: from slots to a sentence, written word for word or as a frame that the values are put into."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence

import torch
from torch import Tensor

from medslot.document import Slot
from medslot.models.neural.search import Hypothesis
from medslot.models.seq2seq.examples import Example, Sources, slot_words
from medslot.models.seq2seq.model import FROM_SCRATCH
from medslot.models.seq2seq.translator import DecoderState, Translator
from medslot.models.seq2seq.vocabulary import Vocabulary
from medslot.models.seq2seq.writing import write
from medslot.preprocessing.bio import from_tags, to_tags
from medslot.preprocessing.segments import Segment
from medslot.preprocessing.targets import in_slot_order
from medslot.preprocessing.tokens import Tokenizer
from medslot.semisup.joint.config import JointConfig

_BEAM_SIZE = 4
_LOOSE_SPACE = re.compile(r" (?=[,.;:)](?: |$))|(?<=\() ")


class Nlg:
    """Holds the NLG's network. With `delexicalize`, "<m> <do>" becomes "Start <m> <do> today"."""

    def __init__(self, config: JointConfig, vocabulary: Vocabulary, tokenize: Tokenizer) -> None:
        architecture = FROM_SCRATCH[config.architecture](config, vocabulary, len(vocabulary))
        self.network = Translator(config, vocabulary, architecture)
        self._vocabulary, self._tokenize = vocabulary, tokenize
        self._delexicalize = config.delexicalize
        # A frame has no business stating a number: it would be a dose that nobody gave.
        numbers = [number for number, token in enumerate(vocabulary.tokens) if re.search(r"\d", token)]
        markers = {vocabulary.ids[token] for token in vocabulary.markers.values()}
        self._banned = sorted({vocabulary.pad, vocabulary.unknown, *numbers} - markers)

    def encode(self, segment: Segment) -> Example:
        """Return the example that teaches writing this segment from its gold labels."""
        vocabulary = self._vocabulary
        if not self._delexicalize:
            source = slot_words(segment.gold.slots, vocabulary, self._tokenize)
            return Example.create(vocabulary, source, [vocabulary.split(word) for word in segment.words])
        # Going through tags leaves only entities that do not overlap, each of which can be one marker.
        tags = to_tags(segment.tokens, (e for e in segment.gold.entities if e.label in vocabulary.markers))
        frame = [
            vocabulary.split(word) if tag == "O" else [vocabulary.markers[tag[2:]]]
            for word, tag in zip(segment.words, tags, strict=True)
            if not tag.startswith("I-")
        ]
        entities = in_slot_order(from_tags(segment.text, segment.tokens, tags))
        return Example.create(vocabulary, [[vocabulary.markers[entity.label]] for entity in entities], frame)

    def encode_slots(self, slots: Sequence[Slot]) -> Example:
        """Return an example with only a source."""
        if self._delexicalize:
            return Example.create(self._vocabulary, [[self._vocabulary.markers[s.label]] for s in _distinct(slots)])
        return Example.create(self._vocabulary, slot_words(slots, self._vocabulary, self._tokenize))

    def compose(self, examples: Sequence[Example], *, sample: bool) -> list[Hypothesis]:
        """Return a sentence's tokens for each example: a random one, or else the likeliest that beam search finds."""
        decoder = _EachMarkerOnce(self.network, self._banned) if self._delexicalize else None
        limits = [2 * len(example.source) + 40 for example in examples]
        return write(self.network, examples, limits, decoder, sample=sample, beam_size=_BEAM_SIZE)

    def write(self, groups: Sequence[Sequence[Slot]], *, sample: bool) -> list[str]:
        """Return a sentence for each list of slots."""
        vocabulary, examples = self._vocabulary, [self.encode_slots(slots) for slots in groups]
        hypotheses = self.compose(examples, sample=sample)
        sentences = [
            _LOOSE_SPACE.sub("", vocabulary.join(example.spell(vocabulary, written.tokens)))
            for example, written in zip(examples, hypotheses, strict=True)
        ]
        return list(map(self._filled, sentences, groups)) if self._delexicalize else sentences

    def _filled(self, frame: str, slots: Sequence[Slot]) -> str:
        """Put each value in place of a marker of its label. Any that the frame had no room for come last."""
        waiting: dict[str, deque[str]] = defaultdict(deque)
        for slot in _distinct(slots):
            waiting[self._vocabulary.markers[slot.label]].append(" ".join(slot.value.split()))
        # A marker can follow an unfinished subword, and the value must not run into that.
        markers = re.compile(
            rf"(?P<letter>\w?)(?P<marker>{'|'.join(map(re.escape, self._vocabulary.markers.values()))})"
        )
        text = markers.sub(lambda found: f"{found['letter']} ".lstrip() + waiting[found["marker"]].popleft(), frame)
        return " ".join([text, *(value for values in waiting.values() for value in values)]).strip()


def _distinct(slots: Sequence[Slot]) -> list[Slot]:
    """Slots repeat a value under each drug that shares it, and a sentence says it once."""
    first: dict[tuple[str, str], Slot] = {}
    for slot in slots:
        first.setdefault((slot.label, slot.value.casefold()), slot)
    return list(first.values())


class _EachMarkerOnce:
    """Lets a frame end only once it has used the markers of its source, and no others. The state counts those left."""

    def __init__(self, translator: Translator, banned: list[int]) -> None:
        vocabulary = translator.vocabulary
        self._translator = translator
        self._banned = torch.tensor(banned, device=translator.device)
        self._markers = torch.tensor([vocabulary.ids[m] for m in vocabulary.markers.values()], device=translator.device)

    def begin(self, sources: Sources, examples: Sequence[Example]) -> tuple[DecoderState, Tensor]:
        return self._translator.begin(sources), (sources.ids[..., None] == self._markers).sum(dim=1)

    def step(self, state: tuple[DecoderState, Tensor], tokens: Tensor) -> tuple[Tensor, tuple[DecoderState, Tensor]]:
        left = state[1] - (tokens[:, None] == self._markers).long()
        log_probs, inner = self._translator.step(state[0], tokens)
        log_probs[:, self._banned] = -torch.inf
        log_probs[:, self._markers] = log_probs[:, self._markers].masked_fill(left <= 0, -torch.inf)
        log_probs[left.any(dim=1), self._translator.vocabulary.end] = -torch.inf
        return log_probs, (inner, left)

    def select(self, state: tuple[DecoderState, Tensor], rows: Tensor) -> tuple[DecoderState, Tensor]:
        return self._translator.select(state[0], rows), state[1][rows]
