import pandas as pd
import pytest

from engine.core.days import today_in
from engine.core.errors import InputError
from engine.inputs.files import Upload
from engine.inputs.reading import convert
from tests.inputs.counts import TWO, ZOO, read


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-14,1200\n2024-03-15,85",
        "Report\nExported:,2024-04-02\n\nDATE,No. of Visitors\n14/03/24,1200\n15/03/24,85\nTotal,1285",
        "Site,date,n\n,2024-03-14,1200\n,2024-03-15,85",
        "Exported,2024-04-02\nid,date,count\n7,2024-03-14,1200\n9,2024-03-15,85",
        "Datum;Besucher;Wetter\nDo., 14. März 2024;1.200;Regen\nFr., 15. März 2024;85;Sonne\nSumme;1.285;",
        'date,visitors\n"Thursday, March 14th, 2024","1,200"\nMar 15 2024,85',
        "date   visitors\n2024-03-14   1200\n2024-03-15     85\n",
        'date, visitors, note\r2024-03-14, "1,200", "wet, ""very""\rwet"\r\r2024-03-15, 85',
        "date|visitors\n45365|1 200\n45366|85",
        "日付,曜日,入場者数(人),前年比\n令和6年3月14日(木),木,１２００,101%\nR6.3.15,金,85,99%",
        "날짜,내국인,외국인,합계\n2024. 3. 14.,1000,200,1200\n2024년 3월 15일,80,5,85",
        "日期,接待游客(万人次),门票收入\n2024年3月14日,0.12,9000\n2024年3月15日,0.0085,700",
        "日期,情况\n2024-03-14,3月14日共接待游客1200人次\n2024-03-15,3月15日共接待游客85人次",
        "year,month,day,attendance\n2024,3,14,1200\n2024,3,15,85",
        "Päivä;Kävijät;Lämpötila\n14.3.2024;1200;-3,5\n15.3.2024;85;2,5",
        "date,adults,children,total\n2024-03-14,1000,200,1200\n2024-03-15,80,5,85",
        "日期,进沟人数,开放项目\n2024-03-14,1200,7\n2024-03-15,85,6",
        "card_id,date,Besucher\n881,2024-03-14,1200\n407,2024-03-15,85",
        "date,in,out\n2024-03-14,1200,1190\n2024-03-15,85,88",
        "date,gate,visitors\n2024-03-14,N,600\n2024-03-14,S,600\n2024-03-14,Total,1200\n2024-03-15,N,85",
        "date,9:00,10:00,11:00,12:00,total\n2024-03-14,300,300,300,300,1200\n2024-03-15,20,20,20,25,85",
        "order id,date,qty,price\n1,2024-03-14,600,9"
        "\n2,2024-03-14,600,9\n3,2024-03-15,90,9\n4,2024-03-15,-5,9",
        "时间,累计入园人数\n2024-03-14 10:00,500\n2024-03-14 16:00,1200"
        "\n2024-03-15 10:00,5\n2024-03-15 16:00,85",
        "date,visitors\n2024-03-13,closed\n2024-03-14,1200\n2024-03-15,85\n2024-03-16,n/a",
        "date,visitors\n2024-03-14T00:00:00Z,1200\n2024-03-15T00:00:00.000Z,85",
        "date,visitors\n20240314,1.2k\n20240315,85 visitors",
    ],
)
def test_one_spots_counts_read_the_same_however_they_are_kept(text):
    assert read(text) == ZOO


@pytest.mark.parametrize(
    "text",
    [
        "date,A,B,Total\n2024-03-14,10,20,30\n2024-03-15,11,22,33",
        "date,A,B,Total visitors\n2024-03-14,10,20,30\n2024-03-15,11,22,33",
        ",A,B\nDate,Visitors,Visitors\n2024-03-14,10,20\n2024-03-15,11,22",
        "Site,2024-03-14,2024-03-15,Total\nA,10,11,21\nB,20,22,42\nTotal,30,33,63",
        "Tag;Ort;Anzahl\n14.03.2024;A;10\n14.03.2024;B;20\n15.03.2024;A;11\n15.03.2024;B;22",
        "date,site,count\n2024-03-14,A,10\n2024-03-14,B,20\n2024-03-14,All sites,30\n2024-03-15,A,11\n"
        "2024-03-15,B,22",
    ],
)
def test_several_spots_read_the_same_long_wide_or_turned(text):
    assert read(text) == TWO


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("date,visitors\n03/04/2024,5\n04/04/2024,6", "day or the month .* --date-order dmy"),
        ("date,visitors\n13/04/2024,5\n04/14/2024,6", "row 3"),
        ("date,spot,visitors\n2024-03-14,A,5\n2024-03-14,A,6", 'row 3: 2024-03-14 has two counts for "A"'),
        ("date,visitors\n2024-03-14,5\n2024-02-30,6", 'row 3: "2024-02-30" .* not a date'),
        ("date,visitors\n2024-03-14,5\n,6\n2024-03-16,7", "row 3: the empty cell .* not a date"),
        ("date,visitors\n2024-03-14,5\n2024-13-4x,6", "row 3"),
        ("date,visitors\n3月14日,5\n3月15日,6", "row 2: .* has no year"),
        ("date,visitors\n14-Mar,5\n15-Mar,6", "row 2: .* has no year"),
        ("date,visitors\n2024-03-14,5\n2204-03-15,6\n2024-03-16,7", "row 3: 2204-03-15 .* mistyped"),
        ("date,visitors\n2204-03-15,6", "mistyped"),
        ("date,visitors\n2024-03-14,2,300\n2024-03-15,1,250", "row 2: there are more cells"),
        ("date,visitors\n" + "2024-03-14,5\n" * 300 + "2024-03-15,1,250", "row 302: there are more cells"),
        ("date,visitors\n2024-03-14,1.234\n2024-03-15,85", "--decimal"),
        (
            "date,visitors\n2024-03-14,5\n2024-03-15,closed until 5 May\n2024-03-16,5",
            "row 3: .* not a number",
        ),
        ("date,visitors\n2024-03-14,-5", "below zero"),
        ('date,visitors\n2024-03-14,"5\n2024-03-15,6', "quotation mark"),
        ("date,spot\n2024-03-14,A\n2024-03-15,A", 'no "visitors" column'),
        ("spot,visitors\nA,5", 'no "date" column'),
        ("date,spot,visitors\n2024-03-14,A,5\n2024-03-15,,6", "row 3: .* should name the spot"),
        ("date,spot,x,z\n2024-03-14,A,5,6", '"x", "z" could each be'),
        ("date,visitors,date,visitors\n2024-03-14,5,2024-04-14,6", 'could each be the "date"'),
        ("date,visitors,status\n2024-03-14,5,falty", 'Did you mean "faulty"'),
        ("Zeit,Preis\n2024-03-14 09:13,12\n2024-03-14 09:14,8\n2024-03-14 10:01,12", "--count-rows"),
        ("date,way,count\n2024-03-14,in,5\n2024-03-14,out,5\n2024-03-14,in,7", "two counts"),
        ("<html><table></table></html>", "HTML"),
        ("date,visitors\n", "no rows"),
        ("\n", "empty"),
    ],
)
def test_a_file_that_is_wrong_or_reads_two_ways_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_the_option_that_a_refusal_names_settles_it():
    assert read("date,visitors\n03/04/2024,5", date_order="mdy") == {"03-04 zoo": 5}
    assert read("date,visitors\n2024-03-14,1.234", decimal=",") == {"03-14 zoo": 1234}
    assert read("date,spot,x,z\n2024-03-14,A,5,6", columns={"Z": "visitors"}) == {"03-14 A": 6}
    assert read("date,x,z\n2024-03-14,5,6", columns={"x": "visitors", "z": "visitors"}) == {"03-14 zoo": 11}
    twice = "date,visitors\n2024-03-14,5\n2024-03-14,6"
    assert [read(twice, repeats=way)["03-14 zoo"] for way in ("first", "last", "add")] == [5, 6, 11]


def test_ids_stay_text_and_one_spot_keeps_one_spelling():
    text = "date,spot_id,visitors\n2024-03-14,007,1\n2024-03-14,NA,2\n2024-03-15,NA,3\n2024-03-16,na ,4"
    assert read(text) == {"03-14 007": 1, "03-14 NA": 2, "03-15 NA": 3, "03-16 NA": 4}


def test_a_cell_written_as_a_formula_to_keep_its_zeros_is_its_text():
    assert read('date,spot_id,visitors\n="2024-03-14",="007",1') == {"03-14 007": 1}


def test_spreadsheet_day_numbers_are_dates_under_any_header():
    text = "Päivä;Kävijät\n" + "".join(f"{45365 + n};{n * n}\n" for n in range(5))
    assert read(text) == {f"03-{14 + n} zoo": n * n for n in range(5)}


def test_a_spot_may_be_named_like_a_heading():
    text = "date,Park,Museum,Visitor Centre\n2024-03-14,1,2,4"
    assert read(text) == {"03-14 Museum": 2, "03-14 Park": 1, "03-14 Visitor Centre": 4}


def test_tickets_are_counted_and_only_a_repeated_ticket_number_is_left_out():
    rows = "\nT1,2024-03-14 09:13\nT2,2024-03-14 09:13\nT2,2024-03-14 09:13\nT3,2024-03-15 11:02"
    assert read("ticket id,scanned" + rows) == {"03-14 zoo": 2, "03-15 zoo": 1}
    assert read("order id,scanned" + rows) == {"03-14 zoo": 3, "03-15 zoo": 1}


def test_times_in_utc_fall_on_the_regions_own_day():
    text = "time\n2024-03-14T14:59:10Z\n2024-03-14T15:00:10Z\n2024-03-14T16:31:00Z"
    assert read(text, timezone="Asia/Tokyo") == {"03-14 zoo": 1, "03-15 zoo": 2}


def test_a_day_that_lacks_hours_is_held_back_but_a_change_of_clocks_or_season_is_not():
    def days(hours_by_day):
        rows = (
            f"{day},{hour},{10 + n}" for day, hours in hours_by_day.items() for n, hour in enumerate(hours)
        )
        return [key[:5] for key in read("date,hour,count\n" + "\n".join(rows))]

    full = list(range(24))
    spring = {f"2024-03-{day}": full for day in range(24, 31)} | {"2024-03-31": [0, 1, *range(3, 24)]}
    assert days(spring | {"2024-04-01": full[:12], "2024-04-02": full[:12]})[-1] == "03-31"
    assert days({"2024-10-26": full, "2024-10-27": [0, 1, 2, *range(2, 24)]}) == ["10-26", "10-27"]
    seasons = {f"2024-05-{day:02}": range(9, 20 if day < 15 else 16) for day in range(1, 29)}
    assert len(days(seasons)) == 28


def test_today_and_zeros_filled_in_ahead_are_held_back_with_a_note():
    days = pd.date_range(end=today_in(None) + pd.Timedelta(days=2), periods=6)
    for counts, kept in (([50, 60, 70, 9, 0, 0], [50, 60, 70]), ([50, 60, 0, 0, 0, 0], [50, 60])):
        text = pd.DataFrame({"date": days, "visitors": counts}).to_csv(index=False)
        table, notes = convert(Upload("zoo.csv", text.encode()))
        assert list(table.visitors) == kept
        assert any("zeros filled in ahead" in note for note in notes)


def test_each_row_that_is_left_out_is_named():
    text = "date,visitors\n2024-03-14,5\n2024-03-14,5\ndate,visitors\n2024-03-15,\n2024-03-16,7\nTotal,12"
    _, notes = convert(Upload("zoo.csv", text.encode()))
    assert sorted(note.split(":")[0] for note in notes) == [f"zoo.csv, row {row}" for row in (3, 4, 5, 7)]
