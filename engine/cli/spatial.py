"""The command that fits a spatial model."""

from typing import Annotated, Literal

import typer

from engine.cli.shared import OutOption, SourceArgument, check_out, opened, say, write_table

commands = typer.Typer()


@commands.command()
def spatial(
    source: SourceArgument,
    out: OutOption,
    kind: Annotated[
        Literal["sar", "sem", "sdm", "auto"],
        typer.Option(case_sensitive=False, help="The model; auto lets LM tests and AIC choose."),
    ] = "sdm",
    weights: Annotated[
        Literal["distance", "nearest", "band", "voronoi"],
        typer.Option(case_sensitive=False, help="Who counts as a neighbour."),
    ] = "distance",
    neighbours: Annotated[int, typer.Option(min=1, help="How many, for --weights nearest.")] = 4,
    band_km: Annotated[float | None, typer.Option(help="How far, for --weights band.")] = None,
    effects: Annotated[
        Literal["all", "spot"],
        typer.Option(help="With spot effects alone, a day that is busy everywhere counts as spillover."),
    ] = "all",
) -> None:
    """Estimate how visitors spill over between spots: term, estimate, std_error, p_value."""
    from engine.spatial.spillover import Specification, Spillover
    from engine.spatial.weights import Weighting

    check_out(out, source)
    specification = Specification(kind, effects, Weighting(weights, neighbours, band_km))
    region = opened(source).region
    spillover = Spillover(region, specification)
    write_table(spillover.fit.to_frame(), out)
    if kind == "auto":
        say(f"LM tests:\n{spillover.tests.dropna().round(4).to_string()}")
        say("AIC: " + ", ".join(f"{name} {aic:,.1f}" for name, aic in spillover.aic.items()))
    days, spots = spillover.panel.outcome.shape
    label = " of simulated data" if region.simulated else ""
    say(f"{spillover.fit.kind.upper()} on {spots:,} spots × {days:,} days{label}.")
    for line in (*spillover.sentences(), *spillover.fit.notes):
        say(line)
