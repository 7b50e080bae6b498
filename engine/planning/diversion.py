"""Where turned-away visitors go: to linked spots with room, or nowhere."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from engine.core.region import Region
from engine.spatial.trips import trip_matrix
from engine.spatial.weights import Weighting, standardise

NOBODY = 1e-9


@dataclass(frozen=True, eq=False)
class Links:
    """Pairs of spots, by position, and how closely the first is tied to the second."""

    source: np.ndarray
    target: np.ndarray
    weight: np.ndarray

    @classmethod
    def from_region(cls, region: Region) -> Self:
        """By distance and recorded trips; by trips alone for a spot without coordinates."""
        near = Weighting().matrix(region)
        unplaced = sparse.diags_array((near.sum(axis=1) == 0).astype(float))
        trips = trip_matrix(region)
        trips.eliminate_zeros()
        links = (near + unplaced @ standardise(trips)).tocoo()
        return cls(links.row, links.col, links.data)

    def divert(self, seeking: np.ndarray, room: np.ndarray, draw: np.ndarray) -> np.ndarray:
        """The visitors who move along each link on one day. The arguments are [spot].

        Those `seeking` another spot choose by its link and by how many it would `draw` anyway (Huff's
        rule). A spot takes them until its `room` is used up, and the rest choose again among the others.
        """
        moved, spots = np.zeros(len(self.weight)), len(room)
        seeking, room = seeking.copy(), room.copy()
        # Each round places everyone or fills a spot, so the rounds come to an end.
        while len(live := np.flatnonzero((seeking[self.source] > NOBODY) & (room[self.target] > NOBODY))):
            source, target = self.source[live], self.target[live]
            appeal = self.weight[live] * (1 + draw[target])
            asking = seeking[source] * appeal / np.bincount(source, appeal, spots)[source]
            taken = asking * np.minimum(room[target] / np.bincount(target, asking, spots)[target], 1)
            moved[live] += taken
            seeking -= np.bincount(source, taken, spots)
            room -= np.bincount(target, taken, spots)
        return moved


def ceilings(region: Region) -> np.ndarray:
    """Up to how many each spot has room: its capacity, or else its busiest day on record."""
    record = np.fmax.reduce(region.counts, axis=0, initial=0)
    return np.where(region.spots.capacity.isna(), record, region.spots.capacity)
