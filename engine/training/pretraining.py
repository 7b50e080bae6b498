"""Pretrain the `dsgat` network on simulated regions alone, so that every real dataset stays a fair test."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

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
SEGMENTS_A_REGION, REGIONS_A_BATCH = 2, 3
CONTRAST_WEIGHT = 0.25


@dataclass(frozen=True)
class Pretraining:
    regions: int = 6000
    epochs: int = 10

    def run(self, run: Run) -> DsgatNetwork:
        device, first = choose_device(run.device), FIRST_SEED * (run.seed + 1)
        segments, contrasts = [], []
        draws = (delayed(draw_examples)(first + number) for number in range(self.regions))
        for own, contrast in Parallel(n_jobs=-1, return_as="generator")(draws):
            segments += [segment.to(device, torch.float16) for segment in own]
            contrasts.append(contrast.to(device, torch.float16))
            run.report(Progress("Simulating regions", len(contrasts), self.regions))

        torch.manual_seed(run.seed)
        network = DsgatNetwork().to(device)
        task = _Task(network, segments, contrasts, max(self.regions // 30, 1), device)
        decay = 0.04 ** (1 / self.epochs)
        schedule = Schedule(self.epochs, self.epochs, 3e-3, decay=decay, clip=1, averaged=True)
        train(network, task, schedule, run, "Pretraining")
        return network.cpu()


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
    """The first `held_out` regions are for validation."""

    network: DsgatNetwork
    segments: list[Segment]
    contrasts: list[Contrast]
    held_out: int
    device: str

    def batches(self, random: np.random.Generator) -> Iterator[tuple[Segment, Contrast]]:
        segments, contrasts = (
            random.permutation(np.arange(self.held_out * each, len(self.contrasts) * each))
            for each in (SEGMENTS_A_REGION, 1)
        )
        return self._joined(segments, contrasts)

    def loss(self, batch: tuple[Segment, Contrast]) -> Tensor:
        segment, contrast = batch
        return segment.loss(self.network(segment.panel)) + CONTRAST_WEIGHT * contrast.loss(self.network)

    def validate(self) -> float:
        batches = self._joined(np.arange(self.held_out * SEGMENTS_A_REGION), np.arange(self.held_out))
        return float(torch.stack([self.loss(batch) for batch in batches]).mean())

    def _joined(self, segments: np.ndarray, contrasts: np.ndarray) -> Iterator[tuple[Segment, Contrast]]:
        count = max(len(contrasts) // REGIONS_A_BATCH, 1)
        for some, others in zip(
            np.array_split(segments, count), np.array_split(contrasts, count), strict=True
        ):
            yield (
                Segment.join([self.segments[at] for at in some]).to(self.device),
                Contrast.join([self.contrasts[at] for at in others]).to(self.device),
            )
