"""A Hugging Face encoder as an input: each token is the mean of its subwords."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from medslot.models.neural.inputs.base import Input
from medslot.models.neural.pretrained import save_architecture
from medslot.preprocessing.bio import token_range
from medslot.preprocessing.segments import Segment

FOLDER = "encoder"


@dataclass(slots=True)
class EncodedSegment:
    """`chunks` of ids that each fit the encoder, and `pooling` (tokens, ids of all chunks) to get tokens back."""

    chunks: list[Tensor]
    pooling: Tensor


class TransformerInput(Input):
    """`frozen_layers` keeps the embeddings and that many of the lowest layers as they are, which trains faster."""

    def __init__(self, pretrained: Any, tokenizer: Any, frozen_layers: int | None = None) -> None:
        super().__init__()
        # Of a T5 or a BART, only the half that reads is kept.
        self.pretrained = pretrained = pretrained.get_encoder() if hasattr(pretrained, "decoder") else pretrained
        self.tokenizer = tokenizer
        self.width = pretrained.config.hidden_size
        positions = getattr(pretrained.config, "max_position_embeddings", 512)
        self._room = min(tokenizer.model_max_length, positions - 2) - 2
        self._opening = [tokenizer.cls_token_id] if tokenizer.cls_token_id is not None else []
        self._closing = [tokenizer.sep_token_id] if tokenizer.sep_token_id is not None else []
        if frozen_layers is not None:
            stacks = (module for module in pretrained.modules() if isinstance(module, nn.ModuleList))
            embeddings = getattr(pretrained, "embeddings", pretrained.get_input_embeddings())
            for module in (embeddings, *next(stacks, nn.ModuleList())[:frozen_layers]):
                module.requires_grad_(False)

    def prepare(self, segment: Segment) -> EncodedSegment:
        encoded = self.tokenizer(segment.text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        ids, offsets = encoded["input_ids"] or [self.tokenizer.unk_token_id], encoded["offset_mapping"]
        chunks: list[Tensor] = []
        rows: list[int] = []
        columns: list[int] = []
        position = 0
        for first in range(0, len(ids), self._room):
            chunks.append(torch.tensor(self._opening + ids[first : first + self._room] + self._closing))
            for column, (start, end) in enumerate(offsets[first : first + self._room], position + len(self._opening)):
                covered = token_range(segment.tokens, start, end)
                rows += covered
                columns += [column] * len(covered)
            position += len(chunks[-1])
        pooling = torch.zeros(len(segment.tokens), position, dtype=torch.bool)
        pooling[rows, columns] = True
        return EncodedSegment(chunks, pooling)

    def forward(self, prepared: list[EncodedSegment]) -> Tensor:
        device = self.pretrained.device
        chunks = [chunk for subwords in prepared for chunk in subwords.chunks]
        ids = pad_sequence(chunks, batch_first=True, padding_value=self.tokenizer.pad_token_id or 0).to(device)
        mask = pad_sequence([torch.ones_like(chunk) for chunk in chunks], batch_first=True).to(device)
        states = self.pretrained(input_ids=ids, attention_mask=mask).last_hidden_state
        per_segment = states[mask.bool()].split([subwords.pooling.size(1) for subwords in prepared])
        pooled = []
        for subwords, vectors in zip(prepared, per_segment, strict=True):
            weights = subwords.pooling.to(vectors)
            pooled.append(weights @ vectors / weights.sum(dim=1, keepdim=True).clamp(min=1))
        return pad_sequence(pooled, batch_first=True)

    def length(self, segment: Segment) -> int:
        return len(self.tokenizer(segment.text, verbose=False)["input_ids"])

    def save(self, folder: Path) -> None:
        save_architecture(self.pretrained, self.tokenizer, folder / FOLDER)
