"""Who feeds whom in a region: Module A of SDM-LSTM, from a `Region` to sentences."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, get_args

import numpy as np
import pandas as pd

from engine.core.errors import InputError, unknown
from engine.core.region import Region
from engine.spatial.effects import Z_95, effects
from engine.spatial.likelihood import Kind
from engine.spatial.models import SpatialFit, choose_kind, fit_panel, lm_tests
from engine.spatial.panel import Effects, Panel
from engine.spatial.weights import Weighting


@dataclass(frozen=True)
class Specification:
    """`kind` "auto" lets the LM tests and AIC choose. `effects` is as in `Panel`."""

    kind: Literal["sar", "sem", "sdm", "auto"] = "sdm"
    effects: Effects = "all"
    weighting: Weighting = field(default_factory=Weighting)

    def __post_init__(self) -> None:
        if self.kind not in (kinds := (*get_args(Kind), "auto")):
            raise InputError(unknown(self.kind, kinds, f"the kinds of model ({', '.join(kinds)})"))
        if self.effects not in get_args(Effects):
            raise InputError(unknown(self.effects, get_args(Effects), "the effects (all, spot)"))


class Spillover:
    """A region's spatial models, each fitted when first asked for. Raises `NoSpatialModel` if it has none."""

    def __init__(self, region: Region, specification: Specification | None = None) -> None:
        self.specification = specification or Specification()
        self.panel = Panel.from_region(region, self.specification.weighting, self.specification.effects)
        self._fits: dict[Kind, SpatialFit] = {}

    @cached_property
    def fit(self) -> SpatialFit:
        kind = self.specification.kind
        return self._fit(choose_kind(self.aic, self.tests) if kind == "auto" else kind)

    @cached_property
    def aic(self) -> pd.Series:
        return pd.Series({kind: self._fit(kind).aic for kind in get_args(Kind)}, name="aic")

    @cached_property
    def tests(self) -> pd.DataFrame:
        return lm_tests(self.panel)

    @cached_property
    def effects(self) -> pd.DataFrame:
        return effects(self.fit)

    def sentences(self) -> list[str]:
        """The findings in a planner's words. They tell what goes together, which need not be cause."""
        margin = Z_95 * np.sqrt(self.fit.covariance[-1, -1])
        found = _in_words(*np.log(1.1) * (self.fit.strength + np.array([0, -margin, margin])))
        sentences = [f"When the spots around it are 10% busier than expected, a spot sees {found}."]
        for name in self.fit.regressors:
            step = typical_change(self.panel, name)
            direct, indirect = step * self.effects.loc[name][["estimate", "low", "high"]].to_numpy()[:2]
            nearby = (
                "" if self.fit.kind == "sem" else f" Added up, the other spots see {_in_words(*indirect)}."
            )
            sentences.append(
                f"When {name} rises by {step:,g} at a spot, it sees {_in_words(*direct)}.{nearby}"
            )
        return sentences

    def _fit(self, kind: Kind) -> SpatialFit:
        if kind not in self._fits:
            self._fits[kind] = fit_panel(self.panel, kind)
        return self._fits[kind]


def typical_change(panel: Panel, regressor: str) -> float:
    """A round step for a regressor: 1 for a flag, otherwise about its standard deviation at a spot."""
    values = panel.regressors[regressor]
    return 1.0 if np.isin(values, (0, 1)).all() else float(f"{panel.within(values).std():.1g}")


def _in_words(estimate: float, low: float, high: float) -> str:
    """A change in log visitors, with its interval."""
    estimate, low, high = 100 * np.expm1([estimate, low, high])
    interval = f"({low:+.1f}% to {high:+.1f}%)"
    if low <= 0 <= high:
        return f"no clear change {interval}"
    return f"{abs(estimate):.1f}% {'more' if estimate > 0 else 'fewer'} visitors {interval}"
