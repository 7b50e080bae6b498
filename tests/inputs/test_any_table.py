from datetime import date, timedelta

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.errors import InputError
from engine.inputs.files import Upload
from engine.inputs.options import Options
from engine.inputs.reading import convert
from tests.inputs.counts import read

HEADERS = [
    "date",
    "spot",
    "visitors",
    "hour",
    "total",
    "status",
    "year",
    "text",
    "lat",
    "start",
    "kind",
    "A",
    "",
]
CELLS = [
    "5",
    "-1",
    "1,2",
    "1.234",
    "9:00",
    "²",
    "2024-03-14",
    "2024-03-15 10:00",
    "1/2/24",
    "closed",
    "45365",
]


@settings(max_examples=120)
@given(
    counts=st.lists(st.tuples(*[st.integers(0, 2_000_000)] * 2), min_size=14, max_size=20),
    start=st.dates(date(2001, 1, 1), date(2025, 1, 1)),
    dates=st.sampled_from(
        ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%Y%m%d", "%d-%b-%y", "%B %d, %Y"]
    ),
    thousands=st.sampled_from(["", ",", ".", "\xa0", "'"]),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    case=st.sampled_from([str.lower, str.upper, str.title]),
    title=st.sampled_from(["", "Visitors, by day\n\n"]),
    wide=st.booleans(),
)
def test_counts_saved_in_any_style_read_back_or_name_the_doubt(
    counts, start, dates, thousands, separator, encoding, line_end, case, title, wide
):
    spots, days = ["Café Nord", "007"], [start + timedelta(n) for n in range(len(counts))]
    cells = [
        (day, spot, n)
        for day, row in zip(days, counts, strict=True)
        for spot, n in zip(spots, row, strict=True)
    ]
    table = pd.DataFrame(
        [(day.strftime(dates), spot, f"{n:,}".replace(",", thousands)) for day, spot, n in cells],
        columns=[case(name) for name in ("date", "spot_id", "visitors")],
    )
    if wide:
        table = table.pivot(
            index=table.columns[0], columns=table.columns[1], values=table.columns[2]
        ).reset_index()
    text = (title + table.to_csv(sep=separator, index=False, lineterminator="\n")).replace("\n", line_end)
    try:
        assert read(text.encode(encoding)) == {f"{day:%m-%d} {spot}": n for day, spot, n in cells}
    except InputError as error:
        two_ways = thousands == "." and separator == "," and "--decimal" in str(error)
        assert two_ways, error


@settings(max_examples=150)
@given(
    st.lists(st.lists(st.sampled_from(HEADERS + CELLS), max_size=4), max_size=5),
    st.sampled_from([None, "visits", "spots", "weather", "drivers", "reviews", "flows", "events"]),
)
def test_any_table_gives_a_table_or_a_plain_message(rows, kind):
    try:
        table, _ = convert(Upload("any.csv", "\n".join(map(";".join, rows)).encode()), Options(kind=kind))
    except InputError as error:
        assert "any.csv" in str(error)
    else:
        assert {"date", "spot_id"} & set(table)
