"""The one training loop."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel

from engine.core.run import Progress, Run


@dataclass(frozen=True)
class Schedule:
    """`decay` multiplies the learning rate after each epoch, and `clip` bounds the gradient's norm.

    With `averaged`, an epoch's result is the mean of the weights over its steps, which is free of the last
    few batches' pull. The next epoch still goes on from the last step.
    """

    epochs: int
    patience: int
    learning_rate: float = 1e-3
    weight_decay: float = 0.0
    decay: float = 1.0
    clip: float = 5.0
    averaged: bool = False


class Task[Batch](Protocol):
    """What a network is trained on."""

    def batches(self, random: np.random.Generator) -> Iterable[Batch]:
        """One epoch of training batches."""

    def loss(self, batch: Batch) -> Tensor: ...

    def validate(self) -> float:
        """The loss on held-out days. It runs in evaluation mode, without gradients, after each epoch."""


def train[Batch](
    network: nn.Module, task: Task[Batch], schedule: Schedule, run: Run, stage: str
) -> list[Progress]:
    """Train the weights that require gradients with Adam, and return the losses of each epoch.

    The network is left in evaluation mode with its best state on validation. The state that it came with
    is epoch 0, so training that does not help changes nothing.
    """
    torch.manual_seed(run.seed)
    random = np.random.default_rng(run.seed)
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    optimiser = torch.optim.Adam(
        weights, schedule.learning_rate, weight_decay=schedule.weight_decay, fused=True
    )
    rate = torch.optim.lr_scheduler.ExponentialLR(optimiser, schedule.decay)

    last_step = deepcopy(network.state_dict())

    def run_epoch() -> float:
        nonlocal last_step
        network.train().load_state_dict(last_step)
        losses, mean = [], AveragedModel(network) if schedule.averaged else None
        for batch in task.batches(random):
            optimiser.zero_grad()
            loss = task.loss(batch)
            loss.backward()
            nn.utils.clip_grad_norm_(weights, schedule.clip)
            optimiser.step()
            losses.append(loss.detach())
            if mean:
                mean.update_parameters(network)
        rate.step()
        last_step = deepcopy(network.state_dict())
        if mean:
            network.load_state_dict(mean.module.state_dict())
        return float(torch.stack(losses).mean())

    curve: list[Progress] = []
    best_epoch, best_loss, best_state = 0, np.inf, deepcopy(network.state_dict())
    for epoch in range(schedule.epochs + 1):
        training_loss = run_epoch() if epoch else None
        network.eval()
        with torch.no_grad():
            validation_loss = task.validate()
        curve.append(Progress(stage, epoch, schedule.epochs, training_loss, validation_loss))
        run.report(curve[-1])
        if validation_loss < best_loss:
            best_epoch, best_loss, best_state = epoch, validation_loss, deepcopy(network.state_dict())
        elif epoch - best_epoch >= schedule.patience:
            break
    network.load_state_dict(best_state)
    return curve
