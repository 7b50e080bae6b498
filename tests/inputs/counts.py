"""Small files of counts, and what the reader makes of them."""

import io

import xlsxwriter

from engine.inputs.files import Upload
from engine.inputs.options import Options
from engine.inputs.reading import convert

ZOO = {"03-14 zoo": 1200, "03-15 zoo": 85}
TWO = {"03-14 A": 10, "03-14 B": 20, "03-15 A": 11, "03-15 B": 22}


def read(content, name="zoo.csv", **options):
    """The counts as {"MM-DD spot": visitors}."""
    content = content.encode() if isinstance(content, str) else content
    table, _ = convert(Upload(name, content), Options(kind="visits", **options))
    return {f"{day:%m-%d} {spot}": count for day, spot, count in table.itertuples(index=False)}


def workbook(sheets, prepare=lambda book: None):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        prepare(book)
    return content.getvalue()
