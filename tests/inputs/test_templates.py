import io

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from engine.core.days import today_in
from engine.core.errors import InputError
from engine.inputs.files import Upload
from engine.inputs.frames import read_frames
from engine.inputs.options import KINDS
from engine.inputs.reading import read_file
from engine.inputs.templates import template
from engine.inputs.writing import to_workbook

DAY = pd.Timestamp("2024-03-14")
FILLED = {"date": DAY, "start": DAY, "end": DAY, "name": "Fair", "kind": "event", "text": "Lovely"}
FILLED |= {"spot_id": "zoo", "from_spot_id": "zoo", "to_spot_id": "mill"}


def sheet(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    header, *rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    return pd.DataFrame(rows, columns=header)


@pytest.mark.parametrize("kind", KINDS)
def test_a_template_is_refused_empty_and_read_as_its_kind_when_filled(kind):
    with pytest.raises(InputError):
        read_file(Upload(f"{kind}.xlsx", template(kind)))
    row = {name: FILLED.get(name, 4) for name in sheet(template(kind))}
    reading = read_file(Upload(f"{kind}.xlsx", to_workbook({kind: pd.DataFrame([row])})))
    assert (reading.kind, len(reading.table)) == (kind, 2 if kind == "visits" else 1)


def test_the_counts_template_has_the_spots_and_the_days_still_lacking():
    days = pd.date_range(end=today_in(None), periods=8)
    region = read_frames(pd.DataFrame({"Mill": 5, "Tower": 7}, days[:4]), "NZ")
    table = sheet(template("visits", region))
    assert (list(table), list(table.date)) == (["date", "Mill", "Tower"], list(days[4:7].date))
