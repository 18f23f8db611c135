"""A generator that reads a sentence and writes its slots. It learns from slots alone, with no offsets."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from torch import Tensor

from medslot.document import Document, Slot
from medslot.models.base import Report, Run
from medslot.models.data import TrainingData
from medslot.models.neural.model import NeuralModel
from medslot.models.neural.search import Hypothesis
from medslot.models.seq2seq.architecture import Architecture
from medslot.models.seq2seq.config import Seq2SeqConfig
from medslot.models.seq2seq.constrained import ConstrainedDecoder
from medslot.models.seq2seq.conv import Conv
from medslot.models.seq2seq.examples import Example, read_slots, slot_words, words_of
from medslot.models.seq2seq.lstm import Lstm, SpellingLstm
from medslot.models.seq2seq.transformer import Transformer
from medslot.models.seq2seq.translator import Translator
from medslot.models.seq2seq.vocabulary import LearntVocabulary, Vocabulary
from medslot.models.seq2seq.warm_start import load_donor, take_weights
from medslot.models.seq2seq.writing import write
from medslot.preprocessing.alignment import align
from medslot.preprocessing.segments import Labels, Segment

FROM_SCRATCH: dict[str, Callable[[Seq2SeqConfig, Vocabulary, int], Architecture]] = {
    "lstm": Lstm,
    "spelling-lstm": SpellingLstm,
    "conv": Conv,
    "transformer": Transformer,
}


class Seq2SeqGenerator(NeuralModel[Seq2SeqConfig, Example]):
    """Its output is the slots as it wrote them, and entities for those that alignment finds in the sentence."""

    config_type = Seq2SeqConfig
    generates = True
    network: Translator

    def build(self, segments: Sequence[Segment], data: TrainingData) -> None:
        if self.config.architecture == "t5":
            self.assemble(None, None)
        elif self.config.warm_start:
            donor: Translator = load_donor(self.config, self.labels)
            self.assemble(donor.vocabulary, None)
            take_weights(self.network, donor, self.config)
        else:
            text_words = (word for segment in segments for word in segment.words)
            value_words = self._words(slot.value for segment in segments for slot in segment.gold.slots)
            unpaired: list[Document] = data.unpaired_text if self.config.subwords != "none" else []
            unpaired_words = self._words(document.text for document in unpaired)
            vocabulary = LearntVocabulary.learn(self.config, self.labels, text_words, value_words, unpaired_words)
            self.assemble(vocabulary, None)

    def fit_network(self, segments: Sequence[Segment], data: TrainingData, run: Run) -> Report:
        plain_epochs = 0 if self.config.warm_start else int(self.config.warm_start_share * self.config.epochs)
        if not plain_epochs:
            return super().fit_network(segments, data, run)
        changes = {"architecture": "transformer", "encoder": None, "epochs": plain_epochs, "warm_start_share": 0.0}
        plain = Seq2SeqGenerator(self.config.model_copy(update=changes))
        plain.assemble(self.network.vocabulary, None)
        first = plain.fit_network(segments, data, run.stage("warm-start"))
        take_weights(self.network, plain.network, self.config)

        changes = {"epochs": self.config.epochs - plain_epochs, "warm_start_share": 0.0}
        fused = Seq2SeqGenerator(self.config.model_copy(update=changes))
        fused.network = self.network
        report = fused.fit_network(segments, data, run)
        report.count_resumed(first)
        report.details["warm_start"] = {"dev_f1": first.dev_f1, "history": first.history}
        return report

    def save_assets(self, folder: Path) -> None:
        self.network.vocabulary.save(folder)
        if self.config.architecture.startswith("bert"):
            self.network.architecture.get_submodule("bert").save(folder)  # type: ignore[operator]

    def rebuild(self, folder: Path) -> None:
        is_learnt = self.config.architecture != "t5"
        self.assemble(LearntVocabulary.load(self.config, self.labels, folder) if is_learnt else None, folder)

    def encode(self, segment: Segment) -> Example:
        vocabulary = self.network.vocabulary
        slots = _in_the_texts_case(segment.gold) if self.config.copying == "only" else segment.gold.slots
        target = slot_words(slots, vocabulary, self.segmenter.tokenize)
        example = Example.create(vocabulary, [vocabulary.split(word) for word in segment.words], target)
        example.context = self.network.architecture.prepare(segment, example)
        return example

    def length(self, segment: Segment) -> int:
        return sum(len(self.network.vocabulary.split(word)) for word in segment.words)

    def loss(self, batch: list[Example], progress: float) -> Tensor:
        return self.network.loss(*self.network.collate(batch))

    def label_batch(self, segments: list[Segment]) -> list[Labels]:
        examples = [self.encode(segment) for segment in segments]
        predictions = []
        for segment, example, written in zip(
            segments, examples, self.read(examples, self.config.beam_size), strict=True
        ):
            is_finished = len(written.tokens) < _limit(example)
            slots, scores = read_slots(self.network.vocabulary, example, written, finished=is_finished)
            aligned = align(segment.text, slots, scores)
            predictions.append(Labels(aligned.entities, aligned.relations, slots, len(aligned.unplaced)))
        return predictions

    def read(self, examples: Sequence[Example], beam_size: int = 1, *, sample: bool = False) -> list[Hypothesis]:
        """Return the tokens of each example's slots: the likeliest, or random ones."""
        config = self.config
        return write(
            self.network,
            examples,
            list(map(_limit, examples)),
            ConstrainedDecoder(self.network) if config.restrict else None,
            sample=sample,
            beam_size=beam_size,
            length_penalty=config.length_penalty,
        )

    def _words(self, texts: Iterator[str]) -> Iterator[str]:
        return (word for text in texts for word in words_of(text, self.segmenter.tokenize))

    def assemble(self, vocabulary: Vocabulary | None, folder: Path | None) -> None:
        """Set an untrained network. A pretrained part comes from `folder` without weights, else from `encoder`."""
        config = self.config
        architecture: Architecture
        if vocabulary is not None and config.architecture in FROM_SCRATCH:
            architecture = FROM_SCRATCH[config.architecture](config, vocabulary, vocabulary.writable)
        else:
            # Importing transformers takes seconds, which the other architectures should not pay.
            from medslot.models.seq2seq.pretrained import pretrained_architecture

            architecture, vocabulary = pretrained_architecture(config, self.labels, vocabulary, folder)
        self.network = Translator(config, vocabulary, architecture)


def _in_the_texts_case(gold: Labels) -> list[Slot]:
    """Slots may say "lasix" where the text has "Lasix", and only the text's own token can be copied."""
    placed = [Slot(entity.label, entity.text) for entity in gold.entities]
    by_folded = {(slot.label, slot.value.casefold()): slot for slot in placed}
    return [slot if slot in placed else by_folded.get((slot.label, slot.value.casefold()), slot) for slot in gold.slots]


def _limit(example: Example) -> int:
    """A reason is written again under each of its drugs, so slots can be longer than their sentence."""
    return 3 * len(example.source) + 10
