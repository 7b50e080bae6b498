"""A network's weights as plain arrays, which belong to no device."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import nn


def to_arrays(network: nn.Module) -> dict[str, np.ndarray]:
    return {key: tensor.cpu().numpy() for key, tensor in network.state_dict().items()}


def load_arrays(network: nn.Module, arrays: Mapping[str, np.ndarray]) -> None:
    network.load_state_dict({key: torch.tensor(array) for key, array in arrays.items()})
    network.eval()
