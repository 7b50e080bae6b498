"""A report as one HTML file, with no script and nothing to fetch."""

import inspect

import jinja2
import numpy as np
import pandas as pd

from engine.core.phrases import counted
from engine.planning import wording
from engine.planning.report import Report
from engine.planning.totals import Window

MOST_SPOTS, MOST_NOTICES = 60, 5


def to_html(report: Report) -> str:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("engine.planning", "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.globals |= dict(inspect.getmembers(wording, inspect.isfunction), counted=counted, known=pd.notna)
    days, attention = report.days, report.outlook.attention
    pressing = attention[attention.level.isin(["crowded", "busy"])].join(report.region.spots["name"])
    return pages.get_template("report.html").render(
        report=report,
        region=report.region,
        over=report.days_counted == len(report.dates),
        days=list(days.itertuples()),
        busiest=next(days.sort_values("likely", ascending=False).itertuples()),
        ticks=_ticks(days[["likely", "high", "last_year"]].max(axis=None)),
        spots=list(report.spots.head(MOST_SPOTS).itertuples()),
        levels=report.outlook.table.level.unstack(),
        crowded=int((pressing.level == "crowded").sum()),
        busy=int((pressing.level == "busy").sum()),
        notices=list(pressing.head(MOST_NOTICES).itertuples()),
        compared=report.outcome and Window(report.dates).compare(report.outcome).iloc[0].to_dict(),
    )


def _ticks(top: float) -> list[float]:
    """Round numbers from 0 to `top` or just beyond."""
    top = float(np.fmax(top, 4))
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(top / 5))
    step = steps[steps >= top / 5][0]
    return list(np.arange(np.ceil(top / step) + 1) * step)
