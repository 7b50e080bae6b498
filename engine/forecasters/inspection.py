"""What the network made of the reviews and the links on each past day."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import torch

from engine.core.ahead import Ahead
from engine.core.days import Day
from engine.core.forecast import LIKELY
from engine.core.region import Region
from engine.core.spans import SHORTEST_HISTORY, require_history
from engine.features.baseline import Baseline
from engine.features.mood import Mood
from engine.features.timeline import MEMORY, Timeline
from engine.forecasters.dsgat import Dsgat
from engine.forecasters.threads import forecasting_threads
from engine.graph.daily import DailyGraph
from engine.reviews.influence import weightiest_reviews


@dataclass(frozen=True, eq=False)
class Inspection:
    """The last days of a history, as tables of day × spot unless said otherwise.

    - `sentiment`: the aligned s. `gate`: its opening g (Eq. 19).
    - `forecast`: what the model expected of each day on the day before, closures and caps aside. A fitted
      model has seen these days, so this is no test of it.
    - `review_effect`: how much of that forecast the reviews made, in percent. g alone does not show its size.
    - `graph`, `attention`: the links that the network read, and the same links weighted by α (Eq. 22).
    """

    history: Region
    model: Dsgat
    sentiment: pd.DataFrame
    gate: pd.DataFrame
    forecast: pd.DataFrame
    review_effect: pd.DataFrame
    graph: DailyGraph
    attention: DailyGraph

    @classmethod
    def build(cls, model: Dsgat, history: Region, days: int = 365) -> Self:
        """Inspect the last `days`, or as many as have four weeks before them."""
        require_history(history)
        with forecasting_threads(len(history.spots)):
            return cls._replayed(model, history, days)

    @classmethod
    def _replayed(cls, model: Dsgat, history: Region, days: int) -> Self:
        days = max(min(days, min(len(history.dates), MEMORY) - SHORTEST_HISTORY), 1)
        dates, mood = history.dates[-days:], model.settings.signals.mood(history, model.reader)
        leads = np.ones((days + 1, 1), int)

        def replay(mood: Mood) -> Baseline:
            return Baseline.build(Timeline(history, mood, Ahead.from_region(history, 1), leads, leads < 0))

        def table(values: np.ndarray) -> pd.DataFrame:
            return pd.DataFrame(values[-days:], dates, history.spot_ids)

        baseline = replay(mood)
        view = model.view(baseline)
        forecast = without = model.demand(baseline, view)[:-1, 0, :, LIKELY]
        if len(history.reviews):
            baseline = replay(Mood(np.broadcast_to(mood.usual, mood.sentiment.shape), mood.weight))
            without = model.demand(baseline, replace(model.view(baseline), reviews=None))[:-1, 0, :, LIKELY]
        with torch.no_grad():
            panel, body = model.network.adapt(view)[0], model.network.shared.body
            gate, attention = (
                body.gate.opening(panel.sentiment),
                body.attention(panel.past, panel.sentiment, panel.neighbours, panel.weights),
            )
        graph = DailyGraph(panel.neighbours[-days:].numpy(), panel.weights[-days:].numpy())
        return cls(
            history,
            model,
            sentiment=table(mood.sentiment),
            gate=table(gate.numpy()),
            forecast=table(forecast),
            review_effect=table(100 * (forecast - without) / np.maximum(without, 1)),
            graph=graph,
            attention=replace(graph, weights=attention[-days:].numpy()),
        )

    @property
    def dates(self) -> pd.DatetimeIndex:
        return pd.DatetimeIndex(self.sentiment.index)

    def weightiest_reviews(self, spot_id: str, day: Day, count: int = 5) -> pd.DataFrame:
        """The reviews that weighed most there and then, with their `sentiment` and `weight`."""
        reader, adapter, salience = self.model.reader, self.model.network.reviews, None
        if adapter.adapter.active and (reduced := reader.reduce(self.history)) is not None:
            with torch.no_grad():
                salience = adapter.pooling.salience(torch.from_numpy(reduced)).numpy()
        scores, alignment = reader.scores(self.history), self.model.settings.signals.alignment
        return weightiest_reviews(self.history, scores, spot_id, day, count, alignment, salience)
