"""Pretrain the `dsgat` network on simulated regions alone, so that every real dataset stays a fair test."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Self

import numpy as np
import torch
from joblib import Parallel, delayed
from torch import Tensor

from engine.core.ahead import LONGEST_HORIZON
from engine.core.region import Region
from engine.core.run import Progress, Run, choose_device
from engine.core.spans import HORIZON
from engine.features.mood import Mood
from engine.features.panel import GRAPH, Panel
from engine.features.timeline import MEMORY
from engine.nn.dsgat import DsgatNetwork
from engine.reviews.alignment import Alignment
from engine.reviews.reader import ReviewReader
from engine.simulation import Recipe, World
from engine.training.contrasts import DAYS_AHEAD, Contrast
from engine.training.loop import Schedule, train
from engine.training.segments import Segment, draw_leads, replay

# Seeds below this are left to tests and studies, as regions that the shipped weights have never seen.
FIRST_SEED = 1_000_000
ORIGINS, LEADS = 42, 6
SEGMENTS_A_REGION, REGIONS_A_BATCH = 2, 12
CONTRAST_WEIGHT = 0.4


@dataclass(frozen=True)
class Pretraining:
    regions: int = 18_000
    epochs: int = 6

    def run(self, run: Run) -> DsgatNetwork:
        device, seeds = choose_device(run.device), FIRST_SEED * (run.seed + 1) + np.arange(self.regions)
        groups = np.array_split(seeds, max(self.regions // REGIONS_A_BATCH, 2))
        batches = []
        for batch in Parallel(n_jobs=-1, return_as="generator")(map(delayed(Batch.draw), groups)):
            batches.append(batch.to(device, torch.float16))
            run.report(Progress("Simulating regions", len(batches), len(groups)))

        held_out = max(len(batches) // 30, 1)
        torch.manual_seed(run.seed)
        network = DsgatNetwork().to(device)
        task = _Task(network, batches[held_out:], batches[:held_out], device)
        decay = 0.089 ** (1 / self.epochs)
        schedule = Schedule(self.epochs, self.epochs, 5e-3, decay=decay, clip=1, averaged=True)
        train(network, task, schedule, run, "Pretraining")
        return network.cpu()


@dataclass(frozen=True, eq=False)
class Batch:
    """Several regions side by side. It is kept in half precision, which halves the memory of a run."""

    segment: Segment
    contrast: Contrast

    @classmethod
    def draw(cls, seeds: Iterable[int]) -> Self:
        segments, contrasts = zip(*(draw_examples(int(seed)) for seed in seeds), strict=True)
        return cls(Segment.join([each for own in segments for each in own]), Contrast.join(contrasts))

    def to(self, device: str, dtype: torch.dtype = torch.float32) -> Self:
        return type(self)(self.segment.to(device, dtype), self.contrast.to(device, dtype))

    def loss(self, network: DsgatNetwork) -> Tensor:
        return self.segment.loss(network(self.segment.panel)) + CONTRAST_WEIGHT * self.contrast.loss(network)


def draw_examples(seed: int) -> tuple[list[Segment], Contrast]:
    """What one simulated region has to teach."""
    random = np.random.default_rng(seed)
    longest = LONGEST_HORIZON if random.random() < 0.3 else 3 * HORIZON
    days = int(
        random.choice([random.uniform(70, 400), random.uniform(380, 800), random.uniform(700, MEMORY + 200)])
    )
    spots = int(np.exp(random.uniform(0, np.log(22))))
    end = date(2027, 12, 31) - timedelta(days=int(random.integers(9 * 365)))
    length = days + max(longest, DAYS_AHEAD)
    world = World.draw(Recipe(spots, length, seed, end, disruptions=bool(random.random() < 0.8)))
    region = _with_lacks(world.to_region(), days, random)
    mood = Mood.from_scores(region, ReviewReader().scores(region), Alignment())

    segments = []
    earlier = random.integers(max(ORIGINS + 14, days - 365), days, SEGMENTS_A_REGION - 1)
    for last_origin in [days - 1, *earlier]:
        leads = draw_leads(random, ORIGINS, LEADS, longest)
        reach = random.choice([0, 0, 0, 7, 16, LONGEST_HORIZON], (ORIGINS, 1))
        baseline = replay(region, mood, last_origin, leads, told=leads <= reach)
        segments.append(Segment.build(Panel.build(baseline, GRAPH), baseline, region))
    return segments, Contrast.draw(world, region, mood, days - 1, random)


def _with_lacks(region: Region, days: int, random: np.random.Generator) -> Region:
    """Real regions may lack weather, reviews or coordinates."""
    weather = region.weather.drop(columns=[name for name in ("temp_c", "precip_mm") if random.random() < 0.3])
    return replace(
        region,
        weather=weather.iloc[: random.integers(days)] if random.random() < 0.1 else weather,
        reviews=region.reviews.iloc[:0] if random.random() < 0.5 else region.reviews,
        spots=region.spots.assign(lat=np.nan, lon=np.nan) if random.random() < 0.1 else region.spots,
    )


@dataclass(frozen=True)
class _Task:
    network: DsgatNetwork
    training: list[Batch]
    validation: list[Batch]
    device: str

    def batches(self, random: np.random.Generator) -> Iterator[Batch]:
        return (self.training[at] for at in random.permutation(len(self.training)))

    def loss(self, batch: Batch) -> Tensor:
        return batch.to(self.device).loss(self.network)

    def validate(self) -> float:
        return float(torch.stack([self.loss(batch) for batch in self.validation]).mean())
