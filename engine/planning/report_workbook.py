"""A report as an Excel workbook."""

import pandas as pd

from engine.inputs.writing import to_workbook
from engine.planning.report import Report
from engine.planning.totals import Window

RANGE = {"likely": "Visitors", "low": "Low (1 in 10 under)", "high": "High (1 in 10 over)"}
TOTAL = RANGE | {"change_pct": "Change a day on last year (%)"}
SPOTS = (
    {"name": "Spot"}
    | RANGE
    | {"busiest": "Busiest day", "peak": "Staff for, on that day", "last_year": "Last year"}
    | TOTAL
)
DAYS = {"date": "Date", "holiday": "Holiday"} | RANGE | {"last_year": "Last year", "last_year_date": "On"}
CELLS = {
    "date": "Date",
    "name": "Spot",
    "expected": RANGE["likely"],
    "low": RANGE["low"],
    "plan_for": RANGE["high"],
    "capacity": "Capacity or cap",
    "chance_80": "Chance of 80% of it (%)",
    "chance_100": "Chance of reaching it (%)",
}
SCENARIO = {
    "name": "Spot",
    "baseline": "With no change",
    "scenario": "In the scenario",
    "change": "Change",
    "change_low": "Change, low",
    "change_high": "Change, high",
    "turned_away": "Turned away (assumed)",
    "diverted": "Of whom diverted",
    "lost": "Of whom lost",
    "received": "From other spots",
}


def to_excel(report: Report) -> bytes:
    names, cells = report.region.spots["name"], report.outlook.table.reset_index()
    cells = cells.assign(name=cells.spot_id.map(names), **100 * cells[["chance_80", "chance_100"]])
    sheets = {
        "Each spot": _titled(report.spots, SPOTS),
        "Each day": _titled(report.days.reset_index(), DAYS),
        "Each spot and day": _titled(cells, CELLS),
    }
    if report.outcome:
        compared = Window(report.dates).compare(report.outcome, "spot_id")
        sheets["Scenario"] = _titled(compared.assign(name=names), SCENARIO)
    marks = {name.capitalize(): text for name, text in report.region.label.items()}
    return to_workbook(
        {"Summary": _summary(report)} | {title: sheet.assign(**marks) for title, sheet in sheets.items()}
    )


def _titled(table: pd.DataFrame, titles: dict[str, str]) -> pd.DataFrame:
    digits = {name: int(name.endswith("_pct")) for name in table.select_dtypes("float")}
    return table.round(digits)[list(titles)].rename(columns=titles)


def _summary(report: Report) -> pd.DataFrame:
    region = report.region
    rows = [
        ("Report", report.title),
        ("Region", region.name),
        ("Data", "simulated" if region.simulated else None),
        *(("Warning", caveat) for caveat in report.caveats),
        ("First day", report.dates[0]),
        ("Last day", report.dates[-1]),
        ("Days counted so far", report.days_counted),
        *_titled(report.total.to_frame().T, TOTAL).iloc[0].items(),
        ("Compared with", report.last_year.label),
        ("What is counted", region.unit),
        ("Counts up to", region.origin),
        ("Made on", report.made),
        ("Model", report.model),
        ("Credit", region.credit or None),
    ]
    if report.outcome:
        scenario = report.outcome.scenario
        rows += [("Scenario", scenario.name), ("Turned away who try elsewhere (%)", scenario.diverted_pct)]
        rows += [
            (found.basis, f"{found.change.describe(region.spots['name'])}. {found.words}")
            for found in report.evidence
        ]
    return pd.DataFrame(rows, columns=["Item", "Value"]).dropna()
