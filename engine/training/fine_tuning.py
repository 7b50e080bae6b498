"""Fit the pretrained network to one region, as far as its validation days show a gain."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from engine.core.run import Progress, Run, choose_device
from engine.nn.dsgat import AdaptedNetwork
from engine.training.lessons import Lesson, Lessons
from engine.training.loop import Schedule, train

# An adapter has few weights and starts from nothing, so it learns faster than the rest.
ADAPTER_PACE = 10
# The best of many epochs always looks better than the first, by about this over √(validation days).
LUCK = 0.06
# A gain in one season says little of the others, so on this many validation days the weights move half-way.
DAYS_OF_DOUBT = 130
CATCH_UP_EPOCHS = 3
SHARED = "Fine-tuning"


@dataclass(frozen=True)
class FineTuning:
    epochs: int = 12
    patience: int = 3
    learning_rate: float = 3e-4

    def run(self, network: AdaptedNetwork, lessons: Lessons, run: Run) -> dict[str, float]:
        """Train the shared weights, then each adapter that has inputs. Return each part's validation gain.

        A part keeps the share of its change that luck does not explain. If that is none, its gain is 0.
        """
        task = _Task.on_device(network, lessons.training, lessons.validation, run)
        schedule = Schedule(self.epochs, self.patience, self.learning_rate, clip=1)
        quick = replace(schedule, learning_rate=ADAPTER_PACE * self.learning_rate)
        view = lessons.training[-1].view
        parts: dict[str, tuple[nn.Module, Schedule]] = {SHARED: (network.shared, schedule)}
        if view.reviews:
            parts["Review texts"] = network.reviews, quick
        if view.factors and view.factors.names:
            parts["Spatial factors and drivers"] = network.factors, quick

        gains, luck = {}, LUCK / np.sqrt(lessons.days)
        for stage, (part, pace) in parts.items():
            before = _release(network, part)
            gain = _gain(train(network, task, pace, run, stage))
            earned = 1 - luck / max(gain, luck)
            _keep(part, before, min(earned, _trust(lessons)))
            gains[stage] = gain if earned else 0.0
        network.cpu()
        return gains

    def catch_up(self, network: AdaptedNetwork, lessons: Lessons, run: Run) -> None:
        """Once the validation days have served, learn from them too, as the most like those ahead."""
        recent = lessons.training[-len(lessons.validation) :] + lessons.validation
        task = _Task.on_device(network, recent, lessons.validation, run)
        schedule = Schedule(CATCH_UP_EPOCHS, CATCH_UP_EPOCHS, self.learning_rate, clip=1)
        before = _release(network, network.shared)
        train(network, task, schedule, run, "Learning the latest days")
        _keep(network.shared, before, _trust(lessons))
        network.cpu()


def _trust(lessons: Lessons) -> float:
    return lessons.days**2 / (lessons.days**2 + DAYS_OF_DOUBT**2)


def _release(network: nn.Module, part: nn.Module) -> dict[str, Tensor]:
    """Let `part` alone learn, and return its weights as they are."""
    network.requires_grad_(False)
    return deepcopy(part.requires_grad_(True).state_dict())


def _keep(part: nn.Module, before: dict[str, Tensor], share: float) -> None:
    """Keep that share of each weight's way from `before`."""
    part.load_state_dict({name: before[name].lerp(now, share) for name, now in part.state_dict().items()})


def _gain(curve: list[Progress]) -> float:
    losses = np.array([step.validation_loss for step in curve], float)
    return float((losses[0] - np.nanmin(losses)) / max(losses[0], 1e-9))


@dataclass(frozen=True)
class _Task:
    network: AdaptedNetwork
    training: list[Lesson]
    validation: list[Lesson]

    @classmethod
    def on_device(
        cls, network: AdaptedNetwork, training: list[Lesson], validation: list[Lesson], run: Run
    ) -> Self:
        device = choose_device(run.device)
        return cls(
            network.to(device), *([lesson.to(device) for lesson in part] for part in (training, validation))
        )

    def batches(self, random: np.random.Generator) -> Iterator[Lesson]:
        return (self.training[at] for at in random.permutation(len(self.training)))

    def loss(self, batch: Lesson) -> Tensor:
        return batch.segment.loss(self.network(batch.view))

    def validate(self) -> float:
        losses = torch.stack([self.loss(lesson) for lesson in self.validation])
        weights = torch.stack([lesson.segment.weight.sum() for lesson in self.validation])
        return float(losses @ weights / weights.sum())
