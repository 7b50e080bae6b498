import io
import zipfile
from datetime import date

import numpy as np
import pandas as pd
from python_calamine import CalamineWorkbook

from engine.inputs.writing import to_workbook, write_csv

TABLE = pd.DataFrame(
    {
        "date": pd.to_datetime(["2024-03-14", None, "2024-03-16"]),
        "=name": ["=1+1", "{=A1}", "-5 stars"],
        "change": [-5.0, np.nan, 2.0],
    }
)


def test_csv_text_is_no_formula_and_negative_numbers_stay_numbers():
    write_csv(TABLE, text := io.StringIO())
    assert text.getvalue() == "date,'=name,change\n2024-03-14,'=1+1,-5\n,{=A1},\n2024-03-16,'-5 stars,2\n"


def test_a_workbook_holds_the_same_values_and_no_formula():
    content = to_workbook({"Week 1/2": TABLE, "week 1:2": TABLE})
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    assert len(book.sheet_names) == 2
    assert book.get_sheet_by_name("Week 1 2", load_merged_cells=False).to_python() == [
        ["date", "=name", "change"],
        [date(2024, 3, 14), "=1+1", -5],
        ["", "{=A1}", ""],
        [date(2024, 3, 16), "-5 stars", 2],
    ]
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
