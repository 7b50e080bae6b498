"""Fit the pretrained network to one region, as far as its validation days show a gain."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn

from engine.core.run import Progress, Run, choose_device
from engine.nn.dsgat import AdaptedNetwork
from engine.training.lessons import Lesson, Lessons
from engine.training.loop import Schedule, train

# An adapter has few weights and starts from nothing, so it learns faster than the rest.
ADAPTER_PACE = 10
# The best of many epochs always looks a little better than the first, so a part must gain more than this.
LEAST_GAIN = 0.002


@dataclass(frozen=True)
class FineTuning:
    epochs: int = 12
    patience: int = 3
    learning_rate: float = 3e-4

    def run(self, network: AdaptedNetwork, lessons: Lessons, run: Run) -> dict[str, float]:
        """Train the shared weights, then each adapter that has inputs. Return each part's validation gain.

        A part that gains too little is put back as it was, and its gain is 0.
        """
        device = choose_device(run.device)
        task = _Task(
            network.to(device),
            *([lesson.to(device) for lesson in part] for part in (lessons.training, lessons.validation)),
        )
        schedule = Schedule(self.epochs, self.patience, self.learning_rate, clip=1)
        quick = replace(schedule, learning_rate=ADAPTER_PACE * self.learning_rate)
        view = lessons.training[-1].view
        parts: dict[str, tuple[nn.Module, Schedule]] = {"Fine-tuning": (network.shared, schedule)}
        if view.reviews:
            parts["Review texts"] = network.reviews, quick
        if view.factors and view.factors.names:
            parts["Spatial factors and drivers"] = network.factors, quick

        gains = {}
        for stage, (part, pace) in parts.items():
            network.requires_grad_(False)
            before = deepcopy(part.requires_grad_(True).state_dict())
            gains[stage] = _gain(train(network, task, pace, run, stage))
            if not gains[stage]:
                part.load_state_dict(before)
        network.cpu()
        return gains


def _gain(curve: list[Progress]) -> float:
    losses = np.array([step.validation_loss for step in curve], float)
    gain = 1 - np.nanmin(losses) / max(losses[0], 1e-9)
    return float(gain) if gain > LEAST_GAIN else 0.0


@dataclass(frozen=True)
class _Task:
    network: AdaptedNetwork
    training: list[Lesson]
    validation: list[Lesson]

    def batches(self, random: np.random.Generator) -> Iterator[Lesson]:
        return (self.training[at] for at in random.permutation(len(self.training)))

    def loss(self, batch: Lesson) -> Tensor:
        return batch.segment.loss(self.network(batch.view))

    def validate(self) -> float:
        losses = torch.stack([self.loss(lesson) for lesson in self.validation])
        weights = torch.stack([lesson.segment.weight.sum() for lesson in self.validation])
        return float(losses @ weights / weights.sum())
