"""Pretrain the `dsgat` network on simulated regions alone, so that every real dataset stays a fair test."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np
import torch
from torch import Tensor

from engine.core.ahead import LONGEST_HORIZON
from engine.core.run import Progress, Run, choose_device
from engine.core.spans import HORIZON
from engine.features.mood import Mood
from engine.features.panel import GRAPH, Panel
from engine.features.timeline import MEMORY
from engine.nn.dsgat import DsgatNetwork
from engine.reviews.alignment import Alignment
from engine.reviews.reader import ReviewReader
from engine.simulation import Recipe, simulate
from engine.training.loop import Schedule, train
from engine.training.segments import Segment, draw_leads, replay

# Seeds below this are left to tests and studies, as regions that the shipped weights have never seen.
FIRST_SEED = 1_000_000
ORIGINS, LEADS = 42, 6
SEGMENTS_A_REGION, SEGMENTS_A_BATCH = 3, 6


@dataclass(frozen=True)
class Pretraining:
    regions: int = 4000
    epochs: int = 8

    def run(self, run: Run) -> DsgatNetwork:
        segments = []
        for number in range(self.regions):
            segments += draw_segments(FIRST_SEED * (run.seed + 1) + number)
            run.report(Progress("Simulating regions", number + 1, self.regions))
        return self.train(segments, run)

    def train(self, segments: list[Segment], run: Run) -> DsgatNetwork:
        torch.manual_seed(run.seed)
        device = choose_device(run.device)
        network, held_out = DsgatNetwork().to(device), max(self.regions // 30, 1) * SEGMENTS_A_REGION
        segments = [segment.to(device, torch.float16) for segment in segments]
        task = _Task(network, segments[held_out:], segments[:held_out], device)
        schedule = Schedule(self.epochs, self.epochs, 3e-3, decay=0.02 ** (1 / self.epochs), clip=1)
        train(network, task, schedule, run, "Pretraining")
        return network.cpu()


def draw_segments(seed: int) -> list[Segment]:
    """Segments of one simulated region, which may lack weather, reviews or coordinates as real ones do."""
    random = np.random.default_rng(seed)
    longest = LONGEST_HORIZON if random.random() < 0.3 else 3 * HORIZON
    days = int(
        random.choice([random.uniform(70, 400), random.uniform(380, 800), random.uniform(700, MEMORY + 200)])
    )
    spots = int(np.exp(random.uniform(0, np.log(22))))
    end = date(2027, 12, 31) - timedelta(days=int(random.integers(9 * 365)))
    region = simulate(Recipe(spots, days + longest, seed, end, disruptions=bool(random.random() < 0.8)))

    weather = region.weather.drop(columns=[name for name in ("temp_c", "precip_mm") if random.random() < 0.3])
    region = replace(
        region,
        weather=weather.iloc[: random.integers(days)] if random.random() < 0.1 else weather,
        reviews=region.reviews.iloc[:0] if random.random() < 0.5 else region.reviews,
        spots=region.spots.assign(lat=np.nan, lon=np.nan) if random.random() < 0.1 else region.spots,
    )
    mood = Mood.from_scores(region, ReviewReader().scores(region), Alignment())
    segments = []
    for last_origin in [
        days - 1,
        *random.integers(max(ORIGINS + 14, days - 365), days, SEGMENTS_A_REGION - 1),
    ]:
        leads = draw_leads(random, ORIGINS, LEADS, longest)
        reach = random.choice([0, 0, 0, 7, 16, LONGEST_HORIZON], (ORIGINS, 1))
        baseline = replay(region, mood, last_origin, leads, told=leads <= reach)
        segments.append(
            Segment.build(Panel.build(baseline, GRAPH), baseline, region).to("cpu", torch.float16)
        )
    return segments


@dataclass(frozen=True)
class _Task:
    network: DsgatNetwork
    training: list[Segment]
    validation: list[Segment]
    device: str

    def batches(self, random: np.random.Generator) -> Iterator[Segment]:
        return self._joined([self.training[at] for at in random.permutation(len(self.training))])

    def loss(self, batch: Segment) -> Tensor:
        return batch.loss(self.network(batch.panel))

    def validate(self) -> float:
        return float(torch.stack([self.loss(batch) for batch in self._joined(self.validation)]).mean())

    def _joined(self, segments: list[Segment]) -> Iterator[Segment]:
        for first in range(0, len(segments), SEGMENTS_A_BATCH):
            yield Segment.join(segments[first : first + SEGMENTS_A_BATCH]).to(self.device)
