"""The links between spots over a run of days: on one of them, and on average."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from engine.core.region import Region
from engine.graph.daily import DailyGraph, GraphSettings


@dataclass(frozen=True, eq=False)
class DailyLinks:
    """A graph with its days and spots. Means are dense, so keep it to some hundreds of spots."""

    graph: DailyGraph
    dates: pd.DatetimeIndex
    spot_ids: pd.Index

    @classmethod
    def build(cls, region: Region, settings: GraphSettings, days: int) -> Self:
        """The last `days`, from the counts as they are."""
        dates = region.dates[-days:]
        graph = DailyGraph.build(region.counts, region.spots, settings, len(dates))
        return cls(graph, dates, region.spot_ids)

    def on(self, day: pd.Timestamp) -> pd.DataFrame:
        """`spot_id, neighbour_id, weight`, strongest first, and as `usual` the mean over all days."""
        row = [self.dates.get_loc(day)]
        links = DailyGraph(self.graph.neighbours[row], self.graph.weights[row])
        table = links.to_frame(self.dates[row], self.spot_ids).drop(columns="date")
        cells = self.spot_ids.get_indexer(table.spot_id), self.spot_ids.get_indexer(table.neighbour_id)
        table["usual"] = self._usual[cells]
        return table.sort_values("weight", ascending=False, kind="stable")

    def mean(self, days: np.ndarray) -> pd.DataFrame:
        """Spot × neighbour over the flagged `days`, or NaN if none is. A day without the link counts as 0."""
        sums = np.zeros((len(self.spot_ids),) * 2)
        spot = np.arange(len(sums))[:, None]
        np.add.at(sums, (spot, self.graph.neighbours[days]), self.graph.weights[days])
        return pd.DataFrame(sums / (days.sum() or np.nan), self.spot_ids, self.spot_ids)

    @cached_property
    def strong(self) -> float:
        """A weight that few links pass."""
        weights = self.graph.weights[self.graph.weights > 0]
        return float(np.quantile(weights, 0.98)) if len(weights) else 1.0

    @cached_property
    def _usual(self) -> np.ndarray:
        return self.mean(np.ones(len(self.dates), bool)).to_numpy()
