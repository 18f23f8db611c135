"""A second opinion on every span, from BIO tags. Each label has tags of its own, so labels may overlap."""

from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from medslot.models.relations.pairs import Mentions

_OUTSIDE, _BEGIN, _INSIDE = _TAGS = range(3)
_NEVER = 1e-6


class SpanTags(nn.Module):
    def __init__(self, width: int, labels: int) -> None:
        super().__init__()
        self.emit = nn.Linear(width, labels * len(_TAGS))

    def loss(self, vectors: Tensor, gold: Mentions) -> Tensor:
        """Return the cross-entropy summed over the labels and over one segment's vectors (tokens, width)."""
        logits = self._logits(vectors)
        tags = gold.labels.new_full(logits.shape[:2], _OUTSIDE)
        for (first, after), label in zip(gold.ranges.tolist(), gold.labels.tolist(), strict=True):
            tags[first:after, label] = _INSIDE
            tags[first, label] = _BEGIN
        return cross_entropy(logits.flatten(0, 1), tags.flatten(), reduction="sum")

    def probabilities(self, vectors: Tensor, ranges: Tensor) -> Tensor:
        """Return (spans, labels): the probability that a label begins with the span, fills it, and goes no further."""
        tags = self._logits(vectors).softmax(dim=2)
        first, after = ranges.unbind(dim=1)
        runs = tags[..., _INSIDE].clamp(min=_NEVER).log().cumsum(dim=0)
        goes_on = pad(tags[..., _INSIDE], (0, 0, 0, 1))
        return tags[first, :, _BEGIN] * (runs[after - 1] - runs[first]).exp() * (1 - goes_on[after])

    def _logits(self, vectors: Tensor) -> Tensor:
        return self.emit(vectors).float().unflatten(1, (-1, len(_TAGS)))
