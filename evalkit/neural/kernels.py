"""Faster routes to the same single-precision numbers."""

from functools import partial
from typing import Any

import torch


class _OneDnnLinear(torch.nn.Linear):  # type: ignore[misc]
    """PyTorch's default, MKL, multiplies at under half of oneDNN's speed on AMD's processors."""

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.linear(input.to_mkldnn(), self.weight, self.bias).to_dense()


def _near_positions(
    span: int, attention: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """DeBERTa attends to all 512 relative positions, though a short text reaches only a few."""
    reach = attention.pos_ebd_size = min(span, args[0].shape[1])
    return args, kwargs | {"rel_embeddings": kwargs["rel_embeddings"][span - reach : span + reach]}


def speed_up(network: torch.nn.Module, device: str) -> None:
    """Change the network in place. It must then be run by one thread at a time."""
    one_dnn = device == "cpu" and torch.backends.mkldnn.is_available()
    module: Any
    for module in network.modules():
        if one_dnn and type(module) is torch.nn.Linear:
            module.__class__ = _OneDnnLinear
        if type(module).__module__.endswith("deberta_v2") and hasattr(module, "pos_ebd_size"):
            hook = partial(_near_positions, module.pos_ebd_size)
            module.register_forward_pre_hook(hook, with_kwargs=True)
