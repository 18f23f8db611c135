"""A pretrained Hugging Face encoder-decoder of the T5 family."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from torch import Tensor, nn

from medslot.models.neural.inputs.transformer import FOLDER
from medslot.models.neural.pretrained import save_architecture
from medslot.models.seq2seq.architecture import Architecture, Memory
from medslot.models.seq2seq.config import Seq2SeqConfig
from medslot.models.seq2seq.examples import Sources
from medslot.models.seq2seq.vocabulary import Vocabulary

_LONGEST_WORD = 64


class T5Vocabulary(Vocabulary):
    """T5's own tokens. Words are split one by one, so that a value has the same tokens as in its sentence.

    The markers are T5's sentinels, which it already knows as the openers of spans.
    """

    def __init__(self, pretrained: Any, tokenizer: Any, labels: Sequence[str]) -> None:
        markers = {label: f"<extra_id_{number}>" for number, label in enumerate(labels)}
        tokenizer.add_tokens(list(markers.values()), special_tokens=True)
        if len(tokenizer) > pretrained.get_input_embeddings().num_embeddings:
            pretrained.resize_token_embeddings(len(tokenizer))
        rows = pretrained.get_input_embeddings().num_embeddings
        tokens = tokenizer.convert_ids_to_tokens(list(range(len(tokenizer))))
        super().__init__(tokens + [tokenizer.unk_token] * (rows - len(tokens)), markers, rows)
        self.pad, self.unknown, self.end = tokenizer.pad_token_id, tokenizer.unk_token_id, tokenizer.eos_token_id
        self.start = self.pad
        self._pretrained, self._tokenizer = pretrained, tokenizer
        self._split = lru_cache(maxsize=2**16)(self._split_anew)

    def split(self, word: str) -> Sequence[str]:
        return self._split(word)

    def join(self, tokens: Sequence[str]) -> str:
        return " ".join("".join(tokens).replace("▁", " ").split())

    def save(self, folder: Path) -> None:
        save_architecture(self._pretrained, self._tokenizer, folder / FOLDER)

    def _split_anew(self, word: str) -> list[str]:
        ids = self._tokenizer(word, add_special_tokens=False)["input_ids"] if len(word) <= _LONGEST_WORD else []
        # A word with a character that T5 lacks stays whole, so that it can still be taken from the sentence.
        return [self.tokens[number] for number in ids] if ids and self.unknown not in ids else [f"▁{word}"]


class T5(Architecture):
    """Only `pretrained` is registered as a module, so that each shared weight is stored under its own name."""

    def __init__(self, config: Seq2SeqConfig, vocabulary: Vocabulary, pretrained: Any) -> None:
        super().__init__(config, vocabulary)
        self.pretrained = pretrained
        self.memory_width = self.feature_width = pretrained.config.d_model
        self._scale = self.feature_width**-0.5 if getattr(pretrained.config, "scale_decoder_outputs", False) else 1.0
        pretrained.get_encoder().block.requires_grad_(not config.freeze_encoder)

    @property
    def source_embedding(self) -> nn.Embedding:  # type: ignore[override]
        return self.pretrained.get_encoder().get_input_embeddings()

    @property
    def target_embedding(self) -> nn.Embedding:  # type: ignore[override]
        return self.pretrained.get_decoder().get_input_embeddings()

    @property
    def output(self) -> nn.Module:  # type: ignore[override]
        return self.pretrained.get_output_embeddings()

    def encode(self, sources: Sources) -> Memory:
        encoder = self.pretrained.get_encoder()
        encoded = encoder(inputs_embeds=self.embed_sources(sources), attention_mask=~sources.is_pad)
        return {"states": encoded.last_hidden_state}

    def decode(self, vectors: Tensor, memory: Memory, past: Any) -> tuple[Tensor, Any]:
        decoded = self.pretrained.get_decoder()(
            inputs_embeds=vectors,
            encoder_hidden_states=memory["states"].repeat_interleave(len(vectors) // len(memory["states"]), dim=0),
            encoder_attention_mask=~memory["is_pad"],
            cache=past,
            use_cache=vectors.size(1) == 1,
        )
        return decoded.last_hidden_state * self._scale, decoded.cache

    def reorder(self, past: Any, rows: Tensor) -> Any:
        past.reorder_cache(rows)
        return past
