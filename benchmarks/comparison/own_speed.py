"""What a whole next-day forecast costs with each of Scenicast's networks, from the region to the counts."""

from functools import partial

import typer

from benchmarks.comparison.cost import forecast_costs
from engine.api import open_source
from engine.core.ahead import Ahead
from engine.core.run import Run
from engine.evaluation.studies.trials import Budget, Trial, Variant, training_history
from engine.forecasters.base import model_class

MODELS = ("dsgat-paper", "sdm-lstm", "dsgat", "blend")
# Longer training would change the weights, not their number.
BRIEF = Budget(epochs=1, days=365)


def main(source: str) -> None:
    region = open_source(source).encoded().region
    history, ahead = training_history(region, BRIEF.days), Ahead.from_region(region, 1)
    networks, forecasts = {}, {}
    for name in MODELS:
        settings = Trial.of(Variant(name, name), BRIEF, 0).settings
        model = model_class(name)(settings).fit(history, Run(device="cpu"))
        networks[name], forecasts[name] = (
            model.network.requires_grad_(),
            partial(model.predict, region, ahead),
        )
    print(f"{len(region.spots)} spots, {len(region.dates):,} days")
    print(forecast_costs(networks, forecasts).round(2).to_string())


if __name__ == "__main__":
    typer.run(main)
