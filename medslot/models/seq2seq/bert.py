"""The paper's two uses of BERT in a generator: as the encoder, and fused into a Transformer's layers."""

from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from medslot.models.neural.inputs.transformer import EncodedSegment, TransformerInput
from medslot.models.seq2seq.architecture import Memory
from medslot.models.seq2seq.config import Seq2SeqConfig
from medslot.models.seq2seq.examples import Example, Sources
from medslot.models.seq2seq.transformer import Attention, Transformer
from medslot.models.seq2seq.vocabulary import Vocabulary
from medslot.preprocessing.segments import Segment


@dataclass(slots=True)
class _Reading:
    """A sentence in BERT's subwords. A frozen BERT reads it once, and `states` keeps the result for later epochs."""

    subwords: EncodedSegment
    states: Tensor | None = None


class _WithBert(Transformer):
    def __init__(self, config: Seq2SeqConfig, vocabulary: Vocabulary, pretrained: Any, tokenizer: Any) -> None:
        super().__init__(config, vocabulary, vocabulary.writable)
        self.bert = TransformerInput(pretrained, tokenizer).requires_grad_(not config.freeze_encoder)
        self.is_frozen = config.freeze_encoder

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.bert.train(mode and not self.is_frozen)
        return self

    def bert_states(self, sources: Sources) -> Tensor:
        """Return (batch, rows of the longest pooling, BERT's width)."""
        readings: list[_Reading] = list(sources.contexts)
        if not self.is_frozen:
            return self.bert([reading.subwords for reading in readings])
        if unread := [reading for reading in readings if reading.states is None]:
            for reading, states in zip(unread, self.bert([reading.subwords for reading in unread]), strict=True):
                reading.states = states[: len(reading.subwords.pooling)].to("cpu", torch.float16)
        kept = [reading.states for reading in readings if reading.states is not None]
        return pad_sequence(kept, batch_first=True).to(sources.ids.device, torch.float32)


class BertEncoder(_WithBert):
    """BERT in place of the source embedding, then any `encoder_layers`, then a Transformer decoder."""

    def __init__(self, config: Seq2SeqConfig, vocabulary: Vocabulary, pretrained: Any, tokenizer: Any) -> None:
        super().__init__(config, vocabulary, pretrained, tokenizer)
        del self.source_embedding
        self.from_bert = nn.Sequential(nn.Linear(self.bert.width, config.width), nn.LayerNorm(config.width))

    def prepare(self, segment: Segment, example: Example) -> _Reading:
        """Give each source token its word's vector, and the end token BERT's last, so that copying can point."""
        subwords = self.bert.prepare(segment)
        closing = torch.zeros_like(subwords.pooling[:1])
        closing[0, -1] = True
        return _Reading(EncodedSegment(subwords.chunks, torch.cat([subwords.pooling, closing])[example.word_numbers]))

    def read(self, sources: Sources) -> tuple[Tensor, Memory]:
        return self.dropout(self.from_bert(self.bert_states(sources))), {}


class BertFused(_WithBert):
    """Zhu et al. 2020: every layer also attends to BERT's output. Its other weights are named as a Transformer's."""

    def __init__(self, config: Seq2SeqConfig, vocabulary: Vocabulary, pretrained: Any, tokenizer: Any) -> None:
        super().__init__(config, vocabulary, pretrained, tokenizer)
        self.drop_net = config.drop_net
        counts = {"encoder": config.encoder_layers, "decoder": config.decoder_layers}
        layers = [f"{side}{number}" for side, count in counts.items() for number in range(count)]
        self.bert_attentions: Any = nn.ModuleDict(
            {layer: Attention(config.width, config.heads, self.bert.width) for layer in layers}
        )

    def prepare(self, segment: Segment, example: Example) -> _Reading:
        """Keep BERT's own subwords, unpooled."""
        subwords = self.bert.prepare(segment)
        return _Reading(EncodedSegment(subwords.chunks, torch.eye(subwords.pooling.size(1), dtype=torch.bool)))

    def read(self, sources: Sources) -> tuple[Tensor, Memory]:
        states = self.bert_states(sources)
        lengths = torch.tensor([len(reading.subwords.pooling) for reading in sources.contexts], device=states.device)
        memory = {f"bert_{layer}": attention.project(states) for layer, attention in self.bert_attentions.items()}
        memory["bert_is_pad"] = torch.arange(states.size(1), device=states.device) >= lengths[:, None]
        return super().read(sources)[0], memory

    def fuse(self, layer: str, hidden: Tensor, attended: Tensor, memory: Memory) -> Tensor:
        """Average the two attentions. In training, drop-net now and then takes just one."""
        draw = float(torch.rand(())) if self.training else 0.5
        if draw < self.drop_net:
            return attended
        from_bert = self.dropout(self.bert_attentions[layer](hidden, memory[f"bert_{layer}"], memory["bert_is_pad"]))
        return from_bert if draw > 1 - self.drop_net else (attended + from_bert) / 2
