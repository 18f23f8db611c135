"""Continued masked-language training of a Hugging Face encoder (Devlin et al. 2019)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import torch
from pydantic import Field
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from medslot.errors import FormatError, ModelError
from medslot.models.base import Report, Run
from medslot.models.neural.loop import Task, run_training
from medslot.models.neural.pretrained import load_pretrained
from medslot.models.training_config import LoopConfig

_NOT_PREDICTED = -100

Masked = tuple[Tensor, Tensor]
"""The ids that the model reads, and those that it must predict."""


class PretrainConfig(LoopConfig):
    """Settings of `medslot pretrain ENCODER`."""

    mask_share: float = Field(default=0.15, gt=0, lt=1)
    max_subwords: int = Field(default=128, ge=8)
    """Longer texts are read in pieces."""
    epochs: int = Field(default=3, ge=1)
    learning_rate: float = Field(default=5e-5, gt=0)
    schedule: Literal["constant", "linear", "inverse_sqrt"] = "linear"
    warmup: float = Field(default=0.06, ge=0)
    weight_decay: float = Field(default=0.01, ge=0)


def pretrain_encoder(
    name: str, texts: Sequence[str], dev_texts: Sequence[str], config: PretrainConfig, run: Run, folder: Path
) -> Report:
    """Train the encoder further and write it to `folder`, for `encoder=`."""
    torch.manual_seed(config.seed)
    model, tokenizer = load_pretrained(name, "AutoModelForMaskedLM")
    if None in (tokenizer.mask_token_id, tokenizer.cls_token_id, tokenizer.sep_token_id):
        raise ModelError(f"The encoder '{name}' has no mask token. Give a BERT-like model.")
    room = min(config.max_subwords, getattr(model.config, "max_position_embeddings", 512) - 2) - 2
    pieces = _pieces(texts, tokenizer, room)
    if not pieces:
        raise FormatError(f"The tokenizer of '{name}' finds no words in the text. Check the data.")
    # Dev is masked once, so that its losses can be compared between epochs.
    dev = [mask(piece, tokenizer, config.mask_share) for piece in _pieces(dev_texts, tokenizer, room)]

    task = Task(
        network=model,
        examples=lambda _: [mask(piece, tokenizer, config.mask_share) for piece in pieces],
        length=lambda example: len(example[0]),
        loss=lambda batch, _: masked_loss(model, batch, tokenizer.pad_token_id or 0),
        dev_examples=dev,
    )
    report = run_training(task, config, run)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return report


def masked_loss(model: Any, batch: Sequence[Masked], pad: int) -> Tensor:
    """Score the vocabulary at the chosen positions alone: a multilingual one costs more than the whole encoder."""
    sides = [ids for ids, _ in batch], [torch.ones_like(ids) for ids, _ in batch], [labels for _, labels in batch]
    ids, attention_mask, labels = (
        pad_sequence(side, batch_first=True, padding_value=filler).to(model.device)
        for side, filler in zip(sides, (pad, 0, _NOT_PREDICTED), strict=True)
    )
    chosen = labels != _NOT_PREDICTED
    with model.get_output_embeddings().register_forward_pre_hook(lambda _, inputs: inputs[0][chosen]):
        logits = model(input_ids=ids, attention_mask=attention_mask).logits
    # Some heads, such as MobileBERT's, take that layer's weights without calling it.
    return cross_entropy((logits[chosen] if logits.dim() == 3 else logits).float(), labels[chosen])


def mask(ids: Tensor, tokenizer: Any, share: float) -> Masked:
    """Choose a share of the inner ids to predict, and mask 80% of those, replace 10% and leave 10%.

    At least one is chosen. With none, as transformers' collator may choose in short notes, the loss is NaN.
    """
    inner = len(ids) - 2
    chosen = 1 + torch.randperm(inner)[: max(1, round(share * inner))]
    labels = torch.full_like(ids, _NOT_PREDICTED)
    labels[chosen] = ids[chosen]
    draws = torch.rand(len(chosen))
    unmasked = torch.where(draws < 0.9, torch.randint(len(tokenizer), draws.shape), ids[chosen])
    return ids.index_put((chosen,), torch.where(draws < 0.8, tokenizer.mask_token_id, unmasked)), labels


def _pieces(texts: Sequence[str], tokenizer: Any, room: int) -> list[Tensor]:
    encoded = (tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"] for text in texts)
    return [
        torch.tensor([tokenizer.cls_token_id, *ids[start : start + room], tokenizer.sep_token_id])
        for ids in encoded
        for start in range(0, len(ids), room)
    ]
