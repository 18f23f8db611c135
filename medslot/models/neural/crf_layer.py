"""A linear-chain CRF over BIO tags that gives invalid sequences no weight."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from medslot.models.neural.bilstm import reverse

_FORBIDDEN = -1e4


class CrfLayer(nn.Module):
    """Takes emissions (batch, tokens, tags) and mask (batch, tokens), False on the padding at the end."""

    start_penalty: Tensor
    transition_penalty: Tensor

    def __init__(self, tags: Sequence[str]) -> None:
        super().__init__()
        # The transition scores, under the name that stored weights have.
        self.moves = nn.Parameter(torch.zeros(len(tags), len(tags)))
        is_inside = torch.tensor([tag.startswith("I-") for tag in tags])
        other_label = torch.tensor([[before[2:] != after[2:] for after in tags] for before in tags])
        self.register_buffer("start_penalty", is_inside * _FORBIDDEN, persistent=False)
        self.register_buffer("transition_penalty", (is_inside & other_label) * _FORBIDDEN, persistent=False)

    def loss(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """Return the negative log-likelihood of tags (batch, tokens), per token."""
        emissions, transitions = self._scores(emissions)
        gold = (emissions.gather(2, tags[..., None])[..., 0] * mask).sum()
        gold = gold + (transitions[tags[:, :-1], tags[:, 1:]] * mask[:, 1:]).sum()
        last = mask.sum(dim=1) - 1
        total = _path_sums(emissions, transitions)[torch.arange(len(last)), last].logsumexp(dim=1).sum()
        return (total - gold) / mask.sum()

    def decode(self, emissions: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Return the best valid tags (batch, tokens) and the marginal probability of each."""
        emissions, transitions = self._scores(emissions)
        lengths = mask.sum(dim=1)
        ahead = reverse(_path_sums(reverse(emissions, lengths), transitions.T), lengths)
        marginals = (_path_sums(emissions, transitions) + ahead - emissions).softmax(dim=2)
        tags = _best_paths(emissions, transitions, mask)
        return tags, marginals.gather(2, tags[..., None])[..., 0]

    def _scores(self, emissions: Tensor) -> tuple[Tensor, Tensor]:
        emissions = emissions.float()
        opening = emissions[:, :1] + self.start_penalty
        return torch.cat([opening, emissions[:, 1:]], dim=1), self.moves + self.transition_penalty


def _path_sums(emissions: Tensor, transitions: Tensor) -> Tensor:
    """Return the log of the summed weight of all paths up to each token and tag: (batch, tokens, tags)."""
    first, *rest = emissions.unbind(dim=1)
    sums = [first]
    for emission in rest:
        sums.append((sums[-1][..., None] + transitions).logsumexp(dim=1) + emission)
    return torch.stack(sums, dim=1)


def _best_paths(emissions: Tensor, transitions: Tensor, mask: Tensor) -> Tensor:
    best, pointers = emissions[:, 0], []
    stay = torch.arange(emissions.size(2), device=emissions.device)
    for position in range(1, emissions.size(1)):
        scores, sources = (best[..., None] + transitions).max(dim=1)
        real = mask[:, position, None]
        best = torch.where(real, scores + emissions[:, position], best)
        pointers.append(torch.where(real, sources, stay))
    path = [best.argmax(dim=1, keepdim=True)]
    for sources in reversed(pointers):
        path.append(sources.gather(1, path[-1]))
    return torch.cat(path[::-1], dim=1)
