"""The figure of each study. Whiskers are one standard deviation over seeds."""

import numpy as np
import pandas as pd
import plotly.express as px
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from engine.evaluation.studies.evidence import Evidence

# Mid-tones, which show on a light and on a dark page.
MAIN, SECOND = "#1597A5", "#D9730D"
VARIANTS = (MAIN, SECOND, "#5B7FE0", "#CC6677", "#999933", "#AA4499", "#888888", "#DDAA33", "#3A9B5C")
WAPE = "Next-day error, % of visitors"
CRITERIA = {
    "wape": "WAPE",
    "scaled_mae": "MAE",
    "scaled_rmse": "RMSE",
    "peak_wape": "Peak days",
    "shock_wape": "Shock days",
    "daily_swing": "Stability",
}


def ranking(table: pd.DataFrame, evidence: Evidence) -> go.Figure:
    figure = go.Figure(_dots(table, "wape"))
    return figure.update_xaxes(title=WAPE).update_yaxes(autorange="reversed").update_layout(height=480)


def ranking_and_radar(table: pd.DataFrame, evidence: Evidence) -> go.Figure:
    """DSGAT-LSTM, Fig. 4. Each axis is the best error over the variant's, so a small gap stays small."""
    figure = make_subplots(
        1, 2, specs=[[{}, {"type": "polar"}]], column_widths=[0.45, 0.55], horizontal_spacing=0.12
    )
    colours = VARIANTS[: len(table)]
    figure.add_trace(_dots(table, "wape").update(marker_color=colours), 1, 1)
    closed = [*CRITERIA, "wape"]
    shares = (table[closed].min().to_numpy() / table[closed]).to_numpy()
    for variant, share, colour in zip(table.variant, shares, colours, strict=True):
        axes = [CRITERIA[name] for name in closed]
        line = go.Scatterpolar(
            r=share, theta=axes, name=variant, mode="lines", line_color=colour, showlegend=False
        )
        figure.add_trace(line, 1, 2)
    figure.update_polars(radialaxis={"range": [0.9 * np.nanmin(shares, initial=1), 1.01], "angle": 30})
    figure.add_annotation(text="Best error ÷ this one: further out is better", showarrow=False)
    figure.update_annotations(xref="paper", yref="paper", x=0.76, y=-0.14, xanchor="center")
    return figure.update_xaxes(title=WAPE).update_yaxes(autorange="reversed").update_layout(height=540)


def hard_days(table: pd.DataFrame, evidence: Evidence) -> go.Figure:
    """DSGAT-LSTM, Fig. 3. A box holds the middle half of the errors, and its whiskers nine in ten."""
    figure = make_subplots(1, 2, shared_yaxes=True, subplot_titles=["Peak days", "Shock days"])
    for column, kind in enumerate(("peak", "shock"), 1):
        rows = evidence.rows[evidence.rows[kind]]
        misses = rows.scaled_error.abs().groupby(rows.variant, sort=False)
        marks = {"lowerfence": 0.05, "q1": 0.25, "median": 0.5, "q3": 0.75, "upperfence": 0.95}
        box = go.Box(y=list(misses.size().index), orientation="h", marker_color=MAIN, showlegend=False)
        figure.add_trace(box.update({name: misses.quantile(at) for name, at in marks.items()}), 1, column)
    figure.update_xaxes(title="Absolute error, in the spot's standard deviations", rangemode="tozero")
    return figure.update_yaxes(autorange="reversed").update_layout(height=480)


def one_factor_at_a_time(table: pd.DataFrame, evidence: Evidence) -> go.Figure:
    figure = px.line(
        table,
        "variant",
        "wape",
        error_y="wape_sd",
        facet_col="group",
        facet_col_wrap=3,
        facet_row_spacing=0.2,
        markers=True,
        labels={"variant": "", "wape": "Next-day error, %"},
        color_discrete_sequence=[MAIN],
    )
    return (
        _titled(figure)
        .update_xaxes(matches=None, showticklabels=True, type="category")
        .update_layout(height=600)
    )


def metric_panels(table: pd.DataFrame, evidence: Evidence) -> go.Figure:
    names = [name for name in table if f"{name}_sd" in table]
    figure = make_subplots(3, 4, shared_yaxes=True, subplot_titles=names, vertical_spacing=0.11)
    for place, name in enumerate(names):
        figure.add_trace(_dots(table, name), place // 4 + 1, place % 4 + 1)
    return figure.update_yaxes(autorange="reversed").update_xaxes(nticks=4).update_layout(height=820)


def loss_curves(table: pd.DataFrame, evidence: Evidence) -> go.Figure:
    """The first model's losses in each fold, with its phases end to end, for the first seed."""
    curves = evidence.curves[(evidence.curves.variant == table.variant.iloc[0]) & (evidence.curves.seed == 0)]
    curves = curves.assign(epoch=curves.groupby("group").cumcount())
    losses = curves.melt(["group", "epoch"], ["training_loss", "validation_loss"], "kind", "loss").dropna()
    figure = px.line(
        losses.assign(kind=losses.kind.str.replace("_", " ")),
        "epoch",
        "loss",
        color="kind",
        facet_col="group",
        labels={"kind": "", "epoch": "Epoch", "loss": "Loss, first seed"},
        color_discrete_sequence=[MAIN, SECOND],
    )
    return _titled(figure).update_xaxes(matches=None).update_layout(height=460)


def _dots(table: pd.DataFrame, measure: str) -> go.Scatter:
    return go.Scatter(
        x=table[measure],
        y=table.variant,
        error_x={"array": table[f"{measure}_sd"], "color": "grey", "thickness": 1},
        mode="markers",
        marker={"size": 11, "color": MAIN},
        name=measure,
        showlegend=False,
    )


def _titled(figure: go.Figure) -> go.Figure:
    return figure.for_each_annotation(lambda title: title.update(text=title.text.removeprefix("group=")))
