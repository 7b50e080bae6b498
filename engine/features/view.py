"""Everything that `dsgat`, `boosted` and `blend` read at a run of origins."""

from dataclasses import dataclass, replace
from typing import Self

from engine.core.region import Region
from engine.features.baseline import Baseline
from engine.features.local import Factors, ReviewVectors
from engine.features.mood import Control, Mood
from engine.features.panel import GRAPH, Panel
from engine.graph.daily import GraphSettings
from engine.reviews.alignment import PAPER, Alignment
from engine.reviews.reader import ReviewReader


@dataclass(frozen=True)
class Signals:
    """What a model reads. A `graph` with no neighbours, or "constant" `reviews`, switches one off."""

    graph: GraphSettings = GRAPH
    alignment: Alignment = PAPER
    reviews: Control = "true"
    spatial_factors: bool = True

    def mood(self, history: Region, reader: ReviewReader) -> Mood:
        return Mood.from_scores(history, reader.scores(history), self.alignment).controlled(self.reviews)


@dataclass(frozen=True, eq=False)
class View:
    """The panel, with the region's own inputs where they are wanted and exist."""

    panel: Panel
    reviews: ReviewVectors | None = None
    factors: Factors | None = None

    @classmethod
    def build(
        cls,
        baseline: Baseline,
        signals: Signals,
        reader: ReviewReader | None,
        factors: tuple[str, ...] | None,
    ) -> Self:
        """Review vectors need a `reader`. `factors` names those to take, and None takes all."""
        reads_reviews = reader is not None and reader.components is not None and signals.reviews == "true"
        return cls(
            Panel.build(baseline, signals.graph),
            ReviewVectors.build(baseline, reader, signals.alignment) if reader and reads_reviews else None,
            Factors.build(baseline, factors) if signals.spatial_factors and factors != () else None,
        )

    def to(self, device: str) -> Self:
        reviews, factors = self.reviews and self.reviews.to(device), self.factors and self.factors.to(device)
        return replace(self, panel=self.panel.to(device), reviews=reviews, factors=factors)
