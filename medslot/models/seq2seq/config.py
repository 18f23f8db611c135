"""Settings of the sequence-to-sequence generators."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from medslot.models.training_config import NeuralConfig
from medslot.preprocessing.subwords import SubwordMethod

_PRETRAINED = ("bert-encoder", "bert-fused", "t5")


class Seq2SeqConfig(NeuralConfig):
    """The defaults are the sizes of the paper's LSTM. `t5` takes its sizes and vocabulary from `encoder`."""

    architecture: Literal["lstm", "spelling-lstm", "conv", "transformer", "bert-encoder", "bert-fused", "t5"] = "lstm"
    width: int = Field(default=128, ge=2)
    embedding_width: int = Field(default=500, ge=1)
    """Of `lstm` and `conv`. A Transformer's embeddings have its `width`."""
    encoder_layers: int = Field(default=2, ge=0)
    decoder_layers: int = Field(default=2, ge=1)
    initialization: Literal["uniform", "scaled"] = "uniform"
    """Of `lstm`. With `scaled` weights a word's signal reaches the output, so attention learns from the start."""
    kernel_size: int = Field(default=3, ge=1)
    heads: int = Field(default=4, ge=1)
    feedforward_width: int = Field(default=1024, ge=1)
    dropout: float = Field(default=0.2, ge=0, lt=1)
    word_dropout: float = Field(default=0.0, ge=0, lt=1)
    """The share of source tokens that training replaces by the unknown token."""
    label_smoothing: float = Field(default=0.0, ge=0, lt=1)

    subwords: SubwordMethod = "none"
    merges: int = Field(default=8000, ge=1)
    lowercase: bool = True
    min_count: int = Field(default=1, ge=1)
    """Rarer tokens are left out of the vocabulary."""

    copying: bool | Literal["only"] = False
    """Mix the vocabulary's distribution with a pointer into the sentence. With `only`, no value is in the former."""
    tracking: bool = False
    """With `copying`, the pointer knows the places that it has copied, so that it skips fewer items of a list."""
    restrict: bool = False
    """Decode only values that are runs of the sentence's own words."""
    beam_size: int = Field(default=1, ge=1)
    length_penalty: float = Field(default=0.0, ge=0)

    encoder: str | None = None
    """A Hugging Face name or a local folder."""
    freeze_encoder: bool = False
    drop_net: float = Field(default=0.25, ge=0, le=0.5)
    """How often a `bert-fused` layer trains on only its usual attention, and as often on only BERT's."""
    warm_start: Path | None = None
    """A trained model whose vocabulary and weights this one starts from."""
    warm_start_share: float = Field(default=0.0, ge=0, lt=1)
    """Without `warm_start`, the share of the epochs in which `bert-fused` trains as a plain Transformer."""

    @model_validator(mode="after")
    def _check_architecture(self) -> Self:
        name = self.architecture
        if name in _PRETRAINED and not self.encoder:
            raise ValueError(f"architecture {name} needs encoder=, a Hugging Face name or a folder.")
        if name not in _PRETRAINED and self.encoder:
            raise ValueError(f"architecture {name} has no pretrained part. For encoder=, use {', '.join(_PRETRAINED)}.")
        if name == "t5" and (self.subwords != "none" or self.warm_start):
            raise ValueError("t5 brings its own subwords and weights. Leave subwords and warm_start unset.")
        if name == "t5" and self.copying == "only":
            raise ValueError("t5 can write every token that it knows, so it cannot only copy. Set copying=true.")
        if name in ("transformer", "bert-encoder", "bert-fused") and (self.width % self.heads or self.width % 2):
            raise ValueError(f"width ({self.width}) must be even and a multiple of heads ({self.heads}).")
        if name == "conv" and self.kernel_size % 2 == 0:
            raise ValueError("kernel_size must be odd, so that a convolution is centred on its token.")
        if name.endswith("lstm") and not self.encoder_layers:
            raise ValueError(f"architecture {name} needs encoder_layers of at least 1.")
        if name == "spelling-lstm" and self.embedding_width % 2:
            raise ValueError("embedding_width must be even: half of it is for a word, and half for its parts.")
        if name != "bert-fused" and self.warm_start_share:
            raise ValueError("warm_start_share is a setting of architecture bert-fused only.")
        return self
