"""SDM-LSTM: a spatial Durbin model whose factors feed an LSTM. It forecasts one day."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import pandas as pd
import torch
from scipy import sparse

from engine.core.ahead import Ahead
from engine.core.errors import InputError, unknown
from engine.core.forecast import QUANTILES, Forecast
from engine.core.opening import admission_limit
from engine.core.region import Region
from engine.core.run import Run, choose_device
from engine.core.spans import require_history, validation_days
from engine.features.sdm import FACTORS, Layout, SdmFeatures
from engine.forecasters.store import part, prefixed, read_arrays, read_description, write_model
from engine.nn.sdm_lstm import SdmLstmNetwork
from engine.nn.state import load_arrays, to_arrays
from engine.spatial.factors import ERROR_MEMORY
from engine.spatial.models import fit_panel
from engine.spatial.panel import NoSpatialModel, Panel
from engine.spatial.weights import Weighting
from engine.training.sdm import SdmTask, SdmTraining, nudged
from engine.training.span import days_to_fit

ATTRIBUTION_WINDOWS = 1024
# With too few validation days for their own quantiles, the surprises' standard normal ones stand in.
NORMAL_RANGE = (-1.28, 0.0, 1.28)
FEWEST_RESIDUALS = 30


@dataclass(frozen=True)
class SdmLstmSettings:
    """`without` names the `FACTORS` to drop. `window` is the days that a forecast reads."""

    without: tuple[str, ...] = ()
    weighting: Weighting = field(default_factory=Weighting)
    window: int = 14
    units: int = 128
    dropout: float = 0.3
    training: SdmTraining = field(default_factory=SdmTraining)

    def __post_init__(self) -> None:
        for name in self.without:
            if name not in FACTORS:
                raise InputError(unknown(name, FACTORS, f"the spatial factors ({', '.join(FACTORS)})"))


@dataclass(frozen=True)
class _Learned:
    """What a fit finds besides the network. `offsets` place the quantiles, in units of a spot's scale."""

    layout: Layout
    sizes: tuple[int, int, int]
    spot_ids: tuple[str, ...]
    rho: float
    offsets: tuple[float, ...]
    notes: tuple[str, ...]


@dataclass
class SdmLstm:
    """After `fit`, `notes` says what the region could not give."""

    name: ClassVar[str] = "sdm-lstm"
    settings: SdmLstmSettings = field(default_factory=SdmLstmSettings)

    def fit(self, history: Region, run: Run) -> Self:
        require_history(history)
        settings, history = self.settings, history.select(history.spot_ids.sort_values())
        steps = days_to_fit(history, settings.window)
        # The last step has no target, and each other step's target is the day after it.
        split = steps - 1 - validation_days(steps)
        layout = Layout.from_region(history, settings.without)
        features = SdmFeatures.build(history, Ahead.from_region(history, 1), layout, steps)
        if np.isnan(features.target[:split]).all():
            raise InputError("sdm-lstm has no usable counts to train on: they are missing, closed or faulty.")
        weights = settings.weighting.matrix(history)
        rho, notes = self._fit_spatial_model(history.until(features.dates[split]), split)

        torch.manual_seed(run.seed)
        self._links = np.array(weights.tocoo().coords)
        network = self._new_network(features.sizes).to(choose_device(run.device))
        task = SdmTask(network, features, weights, rho, split, settings.window, settings.training)
        task.run(run)
        offsets = _offsets(task.validation_residuals(given=False))
        self._learned = _Learned(layout, features.sizes, tuple(history.spot_ids), rho, offsets, notes)
        self.network = network.cpu()
        return self

    def predict(self, history: Region, ahead: Ahead) -> Forecast:
        require_history(history)
        features = self._features(history, ahead, self.settings.window)
        window = torch.from_numpy(features.channels[-self.settings.window :])
        with torch.no_grad():
            surprise = self.network(window)[-1:].numpy()
        spread = features.scale[-1:, :, None] * (surprise[..., None] + self._learned.offsets)
        logs = features.usual[-1:, :, None] + spread
        demand = np.expm1(logs.clip(min=0))
        return Forecast(history.origin, history.spot_ids, demand, admission_limit(history, ahead)[:1])

    def attribution(self, history: Region, days: int = 91) -> pd.DataFrame:
        """How far the forecasts of the last `days` lean on each spatial factor and input (Eq. 7), most first.

        Each gradient is scaled by its input's standard deviation and summed over the window, in percent of
        visitors: `importance` sums their sizes, and `effect` keeps their signs. `spatial` marks the factors.
        """
        require_history(history)
        window = self.settings.window
        features = self._features(history, Ahead.from_region(history, 1), days + window)
        by_id = np.argsort(history.spot_ids)
        day, spot = np.nonzero(~np.isnan(features.usual[window - 1 :, by_id][-days:]))
        drawn = np.random.default_rng(0).permutation(len(day))[:ATTRIBUTION_WINDOWS]
        day, spot = day[drawn] + max(len(features.dates) - days, window - 1), by_id[spot[drawn]]
        windows = features.channels[day + np.arange(1 - window, 1)[:, None], spot]

        channels = torch.tensor(windows, requires_grad=True)
        (gradient,) = torch.autograd.grad(self.network(channels)[-1].sum(), channels)
        moves = 100 * gradient.numpy() * windows.std(axis=(0, 1)) * features.scale[day, spot, None]
        columns = {
            "input": features.names,
            "spatial": np.arange(len(features.names)) >= features.given.stop,
            "importance": np.abs(moves).sum(axis=0).mean(axis=0),
            "effect": moves.sum(axis=0).mean(axis=0),
        }
        table = pd.DataFrame(columns).groupby(["input", "spatial"]).sum().reset_index("spatial")
        return table.sort_values("importance", ascending=False, kind="stable")

    def weights(self, region: Region) -> sparse.csr_array:
        """W for `region`, with the nudges that training gave to the links that it saw."""
        weights, spots = self.settings.weighting.matrix(region), len(region.spots)
        if not weights.nnz:
            return weights
        ends = region.spot_ids.get_indexer(pd.Index(self._learned.spot_ids))[self._links]
        here = (ends >= 0).all(axis=0)
        nudges = sparse.csr_array((self.network.spatial.nudges.numpy()[here], ends[:, here]), (spots, spots))
        return nudged(weights, nudges[weights.tocoo().coords])

    @property
    def notes(self) -> tuple[str, ...]:
        return self._learned.notes

    def uses(self, name: str) -> bool:
        return name in self._learned.layout.drivers

    def save(self, folder: Path) -> None:
        description = {"settings": asdict(self.settings), "learned": asdict(self._learned)}
        arrays = {"links": self._links, **prefixed("network", to_arrays(self.network))}
        write_model(folder, self.name, description, arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        from pydantic import TypeAdapter

        description, arrays = read_description(folder), read_arrays(folder)
        model = cls(TypeAdapter(SdmLstmSettings).validate_python(description["settings"]))
        model._learned = TypeAdapter(_Learned).validate_python(description["learned"])
        model._links = arrays["links"]
        model.network = model._new_network(model._learned.sizes)
        load_arrays(model.network, part("network", arrays))
        return model

    def _fit_spatial_model(self, training: Region, days: int) -> tuple[float, tuple[str, ...]]:
        """Module A: the SDM's ρ defines the error term. Without a spatial model it is 0."""
        try:
            panel = Panel.from_region(training, self.settings.weighting, days=days + 1)
        except NoSpatialModel as reason:
            return 0.0, (str(reason),)
        return fit_panel(panel, "sdm").strength, ()

    def _new_network(self, sizes: tuple[int, int, int]) -> SdmLstmNetwork:
        return SdmLstmNetwork(sizes, self._links.shape[1], self.settings.units, self.settings.dropout)

    def _features(self, history: Region, ahead: Ahead, steps: int) -> SdmFeatures:
        features = SdmFeatures.build(history, ahead, self._learned.layout, steps + ERROR_MEMORY)
        features.set_factors(self.weights(history), self._learned.rho)
        return features


def _offsets(residuals: np.ndarray) -> tuple[float, ...]:
    """The paper gives no ranges. These are the validation errors' own, about their median."""
    known = residuals[~np.isnan(residuals)]
    if len(known) < FEWEST_RESIDUALS:
        return NORMAL_RANGE
    return tuple((np.quantile(known, list(QUANTILES.values())) - np.median(known)).tolist())
