"""What a BIO head thinks of the slots that a pointer decoder may write."""

from collections.abc import Sequence

from torch import Tensor
from torch.nn.functional import pad

_NEVER = 1e-6


class TagVotes:
    """Log-probabilities to add to the decoder's scores. The two err in different places, and do better together."""

    def __init__(self, emissions: Tensor, mask: Tensor, tags: Sequence[str], labels: Sequence[str]) -> None:
        probabilities = emissions.float().softmax(dim=2) * mask[..., None]
        begins, inside = (probabilities[..., [tags.index(f"{mark}-{label}") for label in labels]] for mark in "BI")
        # Only a start that the tags find less likely than not is voted down, so stopping is not favoured.
        self._opening = (2 * begins).clamp(_NEVER, 1).log().flatten(1)
        self._runs = inside.clamp(min=_NEVER).log().cumsum(dim=1)
        self._ends = pad((1 - inside[:, 1:]).clamp(min=_NEVER).log(), (0, 0, 0, 1))

    def opening(self, sentence: Tensor) -> Tensor:
        """Return (rows, 1 + tokens * labels), with nothing to say of stopping."""
        return pad(self._opening[sentence], (1, 0))

    def closing(self, sentence: Tensor, start: Tensor, label: Tensor) -> Tensor:
        """Return (rows, tokens): that the label runs on from `start` to each token, and no further."""
        runs = self._runs[sentence, :, label] - self._runs[sentence, start, label, None]
        return runs + self._ends[sentence, :, label]
