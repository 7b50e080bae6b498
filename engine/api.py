"""What the commands, the pages and your own code call: open a source, train, forecast."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from engine.core.ahead import Ahead
from engine.core.errors import InputError, unknown
from engine.core.folders import cache_folder
from engine.core.forecast import LIKELY, Forecast
from engine.core.phrases import listed
from engine.core.region import Region
from engine.core.run import Run
from engine.evaluation.backtest import Backtest
from engine.forecasters.base import (
    DEFAULT_MODEL,
    PRETRAINED_MODEL,
    READY_WITHOUT_TRAINING,
    Forecaster,
    model_class,
)
from engine.forecasters.shelf import Shelf
from engine.inputs.auckland import auckland
from engine.inputs.folder import LOG, read_folder
from engine.inputs.frames import read_frames
from engine.reviews.encoding import with_cached_embeddings, with_embeddings
from engine.simulation.beijing import beijing
from engine.workspace.store import Workspace

DEMOS: dict[str, Callable[[], Region]] = {"demo:beijing": beijing, "demo:auckland": auckland}
Tell = Callable[[str], None]


@dataclass(frozen=True, eq=False)
class Source:
    """A region as it was when opened, with its trained models. `tell` hears what the user should know."""

    name: str
    region: Region
    shelf: Shelf
    workspace: Workspace | None
    tell: Tell

    def model(self, name: str | None = None, run: Run | None = None) -> Forecaster:
        """The stored model of that name, or the one in use, or else the pretrained one.

        A named model that is neither stored nor ready without training is trained now, and not stored.
        """
        name = name or self.shelf.current
        if name and name in self.shelf.stored:
            return self.shelf.load(name)
        name = name or PRETRAINED_MODEL
        model = model_class(name)()
        if name not in READY_WITHOUT_TRAINING:
            self.tell(f"No {name} is stored, so one is trained now. To keep one: scenicast train")
            return model.fit(self.region, run or Run())
        if name == PRETRAINED_MODEL:
            self.tell(
                f"Using the pretrained {name}, which is not fitted to this region. See: scenicast train"
            )
        return model

    def forecast(self, days: int = 14, model: Forecaster | str | None = None) -> Forecast:
        """The `days` after the last count. It never waits for reviews to be encoded."""
        ahead = Ahead.from_region(self.region, days)
        model = self.model(model) if model is None or isinstance(model, str) else model
        forecast = model.predict(self.region, ahead)
        if lacking := list(self.region.spots.name[pd.isna(forecast.demand[0, :, LIKELY])]):
            self.tell(f"No forecast, for lack of usable counts: {listed(lacking)}")
        return forecast

    def issue(self, forecast: Forecast, model: str) -> None:
        """Keep a forecast in the workspace, if there is one, to hold it against the counts that follow."""
        if self.workspace:
            self.workspace.record_forecast(forecast.to_frame(), model)

    def encoded(self, run: Run | None = None, encoder: str | None = None) -> Self:
        """This source with its review texts encoded. If the encoder cannot be had, star ratings stand in."""
        if self.region.reviews.empty:
            return self
        from engine.reviews.hub import EncoderUnavailable

        try:
            return replace(self, region=with_embeddings(self.region, run or Run(), encoder))
        except EncoderUnavailable as error:
            self.tell(f"{error} Star ratings stand in for the review texts.")
            return replace(self, region=with_cached_embeddings(self.region, encoder))

    def train(
        self, model: Forecaster | str = DEFAULT_MODEL, run: Run | None = None, use: bool = True
    ) -> Forecaster:
        """Fit a model on the whole history and store it. With `use`, later forecasts take it."""
        model = model_class(model)() if isinstance(model, str) else model
        model = model.fit(self.encoded(run).region, run or Run())
        self.shelf.store(model, use)
        for note in model.notes:
            self.tell(note)
        return model

    def backtest(
        self, model: Forecaster | str | None = None, backtest: Backtest | None = None, run: Run | None = None
    ) -> pd.DataFrame:
        """Fit a new model on the earlier days and forecast the later ones. No stored model is touched."""
        backtest = backtest or Backtest()
        model = model or (DEFAULT_MODEL if backtest.fit else PRETRAINED_MODEL)
        if isinstance(model, str):
            model = model_class(model)()
            if not backtest.fit and model.name not in READY_WITHOUT_TRAINING:
                ready = " and ".join(READY_WITHOUT_TRAINING)
                raise InputError(f"{model.name} must be fitted. Only {ready} forecast without that.")
        source = self if model.name == "last-week" else self.encoded(run)
        return backtest.run(model, source.region, run or Run())


def open_source(source: str | Path, tell: Tell = LOG.warning) -> Source:
    """Open a dataset folder, a workspace, `demo:beijing` or `demo:auckland`. Nothing is written to it."""
    name, workspace = str(source), None
    if name.startswith("demo:"):
        if name not in DEMOS:
            raise InputError(unknown(name, DEMOS, f"the demos ({', '.join(DEMOS)})"))
        region = DEMOS[name]()
    elif Workspace.is_at(source):
        workspace = Workspace(source)
        region = workspace.region()
    else:
        region = read_folder(Path(source), tell)
    return Source(name, with_cached_embeddings(region), shelf_of(source), workspace, tell)


def forecast(
    visits: pd.DataFrame,
    country: str,
    days: int = 14,
    spots: pd.DataFrame | None = None,
    model: str | None = None,
    **inputs: Any,
) -> pd.DataFrame:
    """Forecast from tables, by the pretrained model or by `model` fitted to them. Nothing is stored.

    `inputs` are the other tables and facts that `read_frames` takes. With a GeoDataFrame of `spots`, the
    result is a GeoDataFrame too, with each spot's point.
    """
    region = with_cached_embeddings(read_frames(visits, country, spots, **inputs))
    ahead = Ahead.from_region(region, days)
    forecaster = model_class(model)().fit(region, Run()) if model else model_class(PRETRAINED_MODEL)()
    table = forecaster.predict(region, ahead).to_frame()
    if not hasattr(spots, "to_crs"):
        return table
    import geopandas

    places = region.spots.loc[table.spot_id]
    return geopandas.GeoDataFrame(table, geometry=geopandas.points_from_xy(places.lon, places.lat, crs=4326))


def shelf_of(source: str | Path) -> Shelf:
    """A workspace keeps its own models. Those of a folder or a demo go in the user's cache."""
    if Workspace.is_at(source):
        return Shelf(Workspace(source).models_folder)
    address = str(source) if source in DEMOS else str(Path(source).resolve())
    return Shelf(cache_folder() / "models" / hashlib.sha256(address.encode()).hexdigest()[:16])
