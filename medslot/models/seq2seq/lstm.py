"""The paper's model: a BiLSTM encoder, and an LSTM decoder with multiplicative attention (Luong et al. 2015)."""

import torch
from torch import Tensor, nn

from medslot.models.neural.bilstm import BiLstm
from medslot.models.seq2seq.architecture import Architecture, Memory, attention_weights, times_shared
from medslot.models.seq2seq.config import Seq2SeqConfig
from medslot.models.seq2seq.examples import Sources
from medslot.models.seq2seq.spelling import SpellingEmbedding
from medslot.models.seq2seq.vocabulary import Vocabulary


class Lstm(Architecture):
    """Attention is not fed back into the decoder, so training runs all its steps in one fused call."""

    def __init__(self, config: Seq2SeqConfig, vocabulary: Vocabulary, writable: int) -> None:
        super().__init__(config, vocabulary)
        width, layers = config.width, config.decoder_layers
        self.memory_width, self.feature_width = 2 * width, width
        self.source_embedding = nn.Embedding(len(vocabulary), config.embedding_width)
        self.target_embedding = nn.Embedding(writable, config.embedding_width)
        self.encoder = BiLstm(config.embedding_width, width, config.encoder_layers, config.dropout)
        self.bridge = nn.Linear(2 * width, 2 * layers * width)
        between_layers = config.dropout if layers > 1 else 0.0
        self.decoder = nn.LSTM(config.embedding_width, width, layers, batch_first=True, dropout=between_layers)
        self.keys = nn.Linear(2 * width, width, bias=False)
        self.combine = nn.Linear(3 * width, width, bias=False)
        self.output = nn.Linear(width, writable)
        for parameter in self.parameters():
            nn.init.uniform_(parameter, -(width**-0.5), width**-0.5)
        # Small source embeddings fade on their way through the encoder, and attention is then slow to start learning.
        nn.init.normal_(self.source_embedding.weight, std=0.5)
        if config.initialization == "scaled":
            self._scale_up()

    def _scale_up(self) -> None:
        """Gates and tanh shrink their input at every layer, so the layers above the first start with a gain."""
        nn.init.normal_(self.source_embedding.weight)
        nn.init.normal_(self.target_embedding.weight)
        sides = (self.encoder.forwards, self.encoder.backwards)
        upper = [layer.get_parameter("weight_ih_l0") for side in sides for layer in side[1:]]
        upper += [self.decoder.get_parameter(f"weight_ih_l{number}") for number in range(1, self.decoder.num_layers)]
        outer = [self.get_parameter(f"{name}.weight") for name in ("keys", "combine", "output")]
        for gain, weights in ((3, upper), (2, outer)):
            for weight in weights:
                nn.init.normal_(weight, std=gain * weight.size(1) ** -0.5)

    def encode(self, sources: Sources) -> Memory:
        lengths = (~sources.is_pad).sum(dim=1)
        states = self.encoder(self.dropout(self.embed_sources(sources)), lengths)
        rightwards, leftwards = states.chunk(2, dim=2)
        last = rightwards[torch.arange(len(states), device=states.device), lengths - 1]
        opening = self.bridge(torch.cat([last, leftwards[:, 0]], dim=1))
        return {"states": states, "keys": self.keys(states), "opening": opening}

    def decode(self, vectors: Tensor, memory: Memory, past: list[Tensor] | None) -> tuple[Tensor, list[Tensor]]:
        past = past or list(memory["opening"].view(len(vectors), 2, -1, self.feature_width).unbind(dim=1))
        hidden, cell = (part.transpose(0, 1).contiguous() for part in past)
        queries, (hidden, cell) = self.decoder(self.dropout(vectors), (hidden, cell))
        context = times_shared(attention_weights(queries, memory["keys"], memory["is_pad"]), memory["states"])
        features = self.dropout(self.combine(torch.cat([context, queries], dim=2)).tanh())
        return features, [hidden.transpose(0, 1), cell.transpose(0, 1)]


class SpellingLstm(Lstm):
    """It reads each source token by its spelling, and has no table of source words."""

    def __init__(self, config: Seq2SeqConfig, vocabulary: Vocabulary, writable: int) -> None:
        super().__init__(config, vocabulary, writable)
        del self.source_embedding
        self.spelling = SpellingEmbedding(vocabulary, config.embedding_width, config.word_dropout)

    def source_vectors(self, sources: Sources) -> Tensor:
        return self.spelling(sources)

    def source_table(self, size: int) -> Tensor:
        return self.spelling.table(size)
