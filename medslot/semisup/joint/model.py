"""The joint model: loss = α·NLG paired + β·NLU paired + γ·NLG unpaired + δ·NLU unpaired."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from medslot.document import Slot
from medslot.errors import ConfigError
from medslot.models.base import Model, ModelConfig, Report, Run
from medslot.models.data import TrainingData
from medslot.models.neural.model import NeuralModel
from medslot.models.registry import model_from_values
from medslot.models.seq2seq.examples import Example, words_of
from medslot.models.seq2seq.model import Seq2SeqGenerator
from medslot.models.seq2seq.vocabulary import LearntVocabulary
from medslot.preprocessing.alignment import align
from medslot.preprocessing.segments import Labels, Segment
from medslot.semisup.joint.config import TERMS, JointConfig
from medslot.semisup.joint.gumbel import cycle_losses
from medslot.semisup.joint.neighbours import learn_neighbours
from medslot.semisup.joint.nlg import Nlg
from medslot.semisup.joint.unpaired import slot_pool, text_pool

Pair = tuple[Any, Example]
"""A labelled sentence as the NLU and as the NLG learn from it."""

_NLU_FOLDER = "nlu"


class JointModel(NeuralModel[JointConfig, Pair]):
    """Predicts with its NLU. An epoch is one pass over the pairs; each update also draws the unpaired batches."""

    config_type = JointConfig
    generates = True
    nlg: Nlg

    def __init__(self, config: JointConfig) -> None:
        super().__init__(config)
        self.nlu: Any = _create_nlu(config)
        self._history: list[dict[str, float]] = []

    def build(self, segments: Sequence[Segment], data: TrainingData) -> None:
        self._texts = text_pool(self.config, data, self.segmenter)
        self._slots = slot_pool(self.config, data, self.labels)
        # A frame holds no values, so with it the vocabulary can do without those of the unpaired slots.
        unpaired = [] if self.config.delexicalize and self.config.nlu else self._slots.items
        values = (slot.value for slots in [*(s.gold.slots for s in segments), *unpaired] for slot in slots)
        vocabulary = LearntVocabulary.learn(
            self.config,
            self.labels,
            (word for segment in [*segments, *self._texts.items] for word in segment.words),
            (word for value in values for word in words_of(value, self.segmenter.tokenize)),
        )
        self._assemble(vocabulary, lambda: self.nlu.build(segments, replace(data, unpaired_slots=[])))

    def fit_network(self, segments: Sequence[Segment], data: TrainingData, run: Run) -> Report:
        first = Report()
        if self.config.neighbour_epochs and self._texts.items:
            others = (part for document in data.background_text for part in self.segmenter.split(document.text))
            text, background = (list(map(self.nlu.encode, part)) for part in (self._texts.items, others))
            first = learn_neighbours(self.nlu.network, text, background, self.config, run.stage("neighbours"))
        # Unpaired slots count only through delta, so neither value swapping nor the NLU's inputs see them.
        report = super().fit_network(segments, replace(data, unpaired_slots=[]), run)
        report.count_resumed(first)
        self._history = report.history
        return report

    def save_assets(self, folder: Path) -> None:
        self.nlg.network.vocabulary.save(folder)
        if self.config.nlu:
            (folder / _NLU_FOLDER).mkdir(exist_ok=True)
            self.nlu.save_assets(folder / _NLU_FOLDER)
        if self._history:
            from medslot.semisup.joint.plot import plot_losses

            plot_losses(self._history, folder / "losses.png")

    def rebuild(self, folder: Path) -> None:
        vocabulary = LearntVocabulary.load(self.config, self.labels, folder)
        self._assemble(vocabulary, lambda: self.nlu.rebuild(folder / _NLU_FOLDER))

    def encode(self, segment: Segment) -> Pair:
        return self.nlu.encode(segment), self.nlg.encode(segment)

    def loss(self, batch: list[Pair], progress: float) -> dict[str, Tensor]:
        """Return the weighted sum as `loss`, with its terms and weights. A term whose weight is 0 is not computed.

        In validation it is the NLU's loss alone, so that the extractor's epoch is chosen by how well it extracts.
        """
        terms: dict[str, Callable[[], Tensor]] = {
            "alpha": lambda: self._nlg_loss([example for _, example in batch]),
            "beta": lambda: self.nlu.loss([example for example, _ in batch], progress),
            "gamma": lambda: self.text_cycle(self._texts.draw()),
            "delta": lambda: self.slot_cycle(self._slots.draw(), progress),
        }
        if not self.network.training:
            return {"loss": terms["beta"]()}
        weights = self.config.weights(progress)
        losses = {name: term() for name, term in terms.items() if weights[name]}
        # A schedule may pass through an epoch with no term at all.
        nothing = torch.zeros((), device=self.device, requires_grad=True)
        return {
            "loss": sum((weights[name] * loss for name, loss in losses.items()), nothing),
            **{TERMS[name]: loss for name, loss in losses.items()},
            **{name: torch.tensor(weight) for name, weight in weights.items()},
        }

    def text_cycle(self, segments: list[Segment]) -> Tensor:
        """Return the NLG's loss at rebuilding sentences from the NLU's reading of them."""
        if self.config.cycle == "gumbel":
            examples = [self.nlu.encode(segment) for segment in segments]
            written = self.nlu.read(examples, sample=not self.config.self_training)
            losses = cycle_losses(self.nlu.network, self.nlg.network, examples, written, self.config.temperature)
            return losses.reconstruction + self.config.self_training * losses.self_training
        readings = self.nlu.label(segments)
        self.network.train()
        read = (replace(segment, gold=labels) for segment, labels in zip(segments, readings, strict=True))
        return self._nlg_loss([self.nlg.encode(segment) for segment in read])

    def slot_cycle(self, groups: list[list[Slot]], progress: float) -> Tensor:
        """Return the NLU's loss at rebuilding slots from the NLG's sentences for them."""
        if self.config.cycle == "gumbel":
            examples = [self.nlg.encode_slots(slots) for slots in groups]
            written = self.nlg.compose(examples, sample=True)
            return cycle_losses(self.nlg.network, self.nlu.network, examples, written, self.config.temperature)[0]
        sentences = self.nlg.write(groups, sample=True)
        return self.nlu.loss([self.nlu.encode(s) for s in map(self._as_segment, sentences, groups)], progress)

    def label_batch(self, segments: list[Segment]) -> list[Labels]:
        return self.nlu.label_batch(segments)

    def _as_segment(self, sentence: str, slots: list[Slot]) -> Segment:
        """Label a written sentence with those of its slots that it really holds."""
        text = sentence or "."
        aligned = align(text, slots)
        placed = [slot for slot in slots if slot not in aligned.unplaced]
        return Segment(text, self.segmenter.tokenize(text), gold=Labels(aligned.entities, aligned.relations, placed))

    def _nlg_loss(self, examples: list[Example]) -> Tensor:
        return self.nlg.network.loss(*self.nlg.network.collate(examples))

    def _assemble(self, vocabulary: LearntVocabulary, build_own_nlu: Callable[[], None]) -> None:
        self.nlu.labels = self.labels
        if self.config.nlu:
            build_own_nlu()
        else:
            self.nlu.assemble(vocabulary, None)
        self.nlg = Nlg(self.config, vocabulary, self.segmenter.tokenize)
        self.network = nn.ModuleDict({"nlu": self.nlu.network, "nlg": self.nlg.network})


def _create_nlu(config: JointConfig) -> Model[Any]:
    if not config.nlu:
        return Seq2SeqGenerator(config)
    shared = config.model_dump(include={*ModelConfig.model_fields, "beam_size", "predict_batch_size"} - {"model"})
    if config.nlu.get("model") not in ("pointer", "seq2seq"):
        raise ConfigError("nlu.model must be a generator: pointer or seq2seq.")
    return model_from_values(shared | config.nlu, "section nlu")
