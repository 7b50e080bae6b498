"""The command that turns reviews into a daily sentiment."""

from typing import Annotated

import typer

from engine.cli.shared import (
    DeviceOption,
    OutOption,
    SourceArgument,
    check_out,
    opened,
    progress_bars,
    say,
    write_table,
)
from engine.core.errors import InputError

commands = typer.Typer()

EncoderOption = Annotated[
    str | None,
    typer.Option(
        metavar="MODEL", help="A BERT or RoBERTa model, by hub name or folder. Or set SCENICAST_ENCODER."
    ),
]


@commands.command()
def sentiment(
    source: SourceArgument, out: OutOption, encoder: EncoderOption = None, device: DeviceOption = "auto"
) -> None:
    """Write each spot's daily review sentiment, from -1 to 1. New reviews are encoded first."""
    import numpy as np
    import pandas as pd

    from engine.core.run import Run
    from engine.reviews.alignment import daily_sentiment
    from engine.reviews.encoding import with_cached_embeddings, with_embeddings
    from engine.reviews.head import running_scores
    from engine.reviews.hub import EncoderUnavailable
    from engine.reviews.reader import ReviewReader

    check_out(out, source)
    region = opened(source).region
    if region.reviews.empty:
        raise InputError(f"{source} has no reviews. Add a reviews.csv with date, spot_id and text.")
    try:
        with progress_bars() as report:
            region = with_embeddings(region, Run(device=device, report=report), encoder)
    except EncoderUnavailable as error:
        region = with_cached_embeddings(region, encoder)
        if region.embeddings is None and region.reviews.rating.isna().all():
            raise InputError(f"{error} The reviews have no star ratings to stand in for it.") from None
        say(str(error))
    say(ReviewReader().describe(region) + (" The reviews are simulated." if region.simulated else ""))
    daily = pd.DataFrame(
        np.round(daily_sentiment(region, running_scores(region)), 6), region.dates, region.spot_ids
    )
    write_table(daily.stack().rename_axis(["date", "spot_id"]).reset_index(name="sentiment"), out)
