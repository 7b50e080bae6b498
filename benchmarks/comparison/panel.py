"""What the two environments hand each other."""

from dataclasses import dataclass

import numpy as np

from engine.features.paper import PaperFeatures

WINDOW, BATCH = 14, 32


@dataclass(frozen=True, eq=False)
class Panel:
    """A dataset as `dsgat-paper` reads it, so that every baseline gets the same inputs and splits.

    - `fit`: the days before the test, of which the first `training_days` train and the rest validate.
    - `whole`: `fit` with `demand` and `context` carried on to the last of `origins`, which are rows of it.
    - `latest`: the one window that a forecast from the last day reads.
    - `proximity`: G (Eq. 13-14) as [spot, spot].
    """

    fit: PaperFeatures
    whole: PaperFeatures
    latest: PaperFeatures
    training_days: int
    origins: np.ndarray
    proximity: np.ndarray
    epochs: int
    seeds: int
