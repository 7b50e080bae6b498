import io
import zipfile
from datetime import date, datetime

import pandas as pd
import pytest

from engine.core.errors import InputError
from engine.inputs import limits
from tests.inputs.counts import TWO, ZOO, read, workbook


def test_sheets_continue_one_another_or_are_spots():
    def sheet(*rows):
        return [["Report"], [], ["Date", "Visitors"], *([date(2024, 3, day), count] for day, count in rows)]

    months = {"Notes": [["Counted at the gate"]], "I": sheet((14, 1200)), "II": sheet((15, 85))}
    assert read(workbook(months), "zoo.xlsx") == ZOO
    spots = {
        "A": sheet((14, 10), (15, 11)),
        "B": sheet((14, 20), (15, 22)),
        "Total": sheet((14, 30), (15, 33)),
    }
    assert read(workbook(spots), "zoo.xlsx") == TWO
    with pytest.raises(InputError, match=r"2024-03-14 has two counts.*--sheet"):
        read(workbook({"Sheet1": sheet((14, 1)), "Sheet2": sheet((14, 2))}), "zoo.xlsx")


def test_a_merged_date_holds_for_each_of_its_rows():
    def merge(book):
        book.worksheets()[0].merge_range("A2:A3", "2024-03-14")
        book.worksheets()[0].merge_range("A4:A5", "2024-03-15")

    rows = [["date", "spot", "visitors"], [None, "A", 10], [None, "B", 20], [None, "A", 11], [None, "B", 22]]
    assert read(workbook({"S": rows}, merge), "zoo.xlsx") == TWO


def test_a_typed_number_is_never_taken_for_thousands():
    frame = pd.DataFrame({"date": [datetime(2024, 3, 14)], "visitors": [1.234]})
    assert read(frame.to_parquet(), "zoo.parquet") == {"03-14 zoo": 1.234}
    assert read(workbook({"S": [list(frame), [date(2024, 3, 14), 1.234]]}), "zoo.xlsx") == {
        "03-14 zoo": 1.234
    }


@pytest.mark.parametrize(
    ("header", "spot", "encoding", "country"),
    [
        ("日期,景区,人数", "故宫", "gbk", None),
        ("日期,景點,遊客人數", "故宮", "big5", None),
        ("日付,施設名,入場者数", "東尋坊", "cp932", None),
        ("날짜,관광지,방문객", "경복궁", "cp949", None),
        ("date,spot,visitors", "故宫", "gbk", "CN"),
        ("date,spot,visitors", "Château d'Oléron", "cp1252", None),
        ("Päivämäärä,Kohde,Kävijät", "zoo", "cp1252", None),
        ("date,spot,visitors", "Эрмитаж", "cp1251", "RU"),
        ("date,spot,visitors", "Łazienki", "cp1250", "PL"),
    ],
)
def test_names_survive_a_legacy_encoding(header, spot, encoding, country):
    assert read(f"{header}\n2024-03-14,{spot},5\n".encode(encoding), country=country) == {f"03-14 {spot}": 5}


def test_files_past_a_limit_or_damaged_are_refused(monkeypatch):
    book = workbook({"S": [["date", "visitors"], ["2024-03-14", 5]]})
    with pytest.raises(InputError, match="damaged"):
        read(book[:-200], "zoo.xlsx")
    with pytest.raises(InputError, match="stray cells"):
        read(
            workbook({"S": [["date"]]}, lambda book: book.worksheets()[0].write("XFD1048576", 1)), "zoo.xlsx"
        )
    with pytest.raises(InputError, match="20,001 spots"):
        read("date,spot,visitors\n" + "".join(f"2024-03-14,s{n},1\n" for n in range(20_001)))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 200_000)
    monkeypatch.setattr(limits, "FILE_BYTES", 100_000)
    with pytest.raises(InputError, match="unpacked"):
        read(packed.getvalue(), "zoo.xlsx")
