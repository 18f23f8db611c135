"""One update, shared among processes: each takes a part of the batch, and all end with the whole batch's gradient.

Losses call a network's parts, not its `forward`, so torch's DistributedDataParallel would not see them.
"""

from collections import Counter
from collections.abc import Mapping

import torch
from accelerate.utils import gather_object
from torch import distributed, nn


def add_up_gradients(network: nn.Module) -> None:
    """Give every process the sum of all their gradients. A weight that none of them used keeps having none."""
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    used = weights[0].new_tensor([weight.grad is not None for weight in weights])
    gradients = [torch.zeros_like(weight) if weight.grad is None else weight.grad for weight in weights]
    flat = torch.cat([used, *(gradient.flatten() for gradient in gradients)])
    distributed.all_reduce(flat)
    used, *sums = flat.split([len(weights), *(weight.numel() for weight in weights)])
    for weight, gradient, total, is_used in zip(weights, gradients, sums, used.tolist(), strict=True):
        weight.grad = gradient.copy_(total.view(weight.shape)) if is_used else None


def add_up_figures(figures: Mapping[str, float]) -> dict[str, float]:
    """Return each figure's sum over the processes."""
    sums: Counter[str] = Counter()
    for part in gather_object([figures]):
        sums.update(part)
    return dict(sums)
