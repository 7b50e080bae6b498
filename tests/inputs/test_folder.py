import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from engine.core.errors import InputError
from engine.core.status import Status
from engine.inputs.auckland import auckland
from engine.inputs.folder import read_folder

EXAMPLE = Path(__file__).parents[2] / "data"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "dataset.toml").write_text('country = "jp"')
    (tmp_path / "spots.csv").write_text("spot_id,name\npalace,Summer Palace\n007,Old Mill")
    (tmp_path / "visits.csv").write_text("date,spot_id,visitors\n2024-03-14,palace,5\n2024-03-16,7,6")
    return tmp_path


def test_the_example_shows_every_file():
    region = read_folder(EXAMPLE)
    assert region.simulated
    assert region.visits.shape == (456, 4)
    assert region.driver_names == ["hotel_price", "search_index"]
    assert all(map(len, (region.weather, region.reviews, region.flows, region.calendar.events)))
    assert region.status[region.dates.get_loc("2025-11-12"), 1] == Status.FAULTY


def test_a_day_with_no_row_is_missing(folder):
    np.testing.assert_array_equal(read_folder(folder).visits, [[5, np.nan], [np.nan, np.nan], [np.nan, 6]])


def test_counts_and_a_country_are_enough(folder):
    (folder / "spots.csv").unlink()
    (folder / "visits.csv").write_text("Date;Visitors\n03.04.2024;5")
    (folder / "dataset.toml").write_text('country = "DE"\nname = "Zoo"\ndate_order = "dmy"')
    assert read_folder(folder).visits.Zoo.to_dict() == {pd.Timestamp("2024-04-03"): 5}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("dataset.toml", None, "no dataset.toml"),
        ("visits.csv", None, "no visits.csv"),
        ("dataset.toml", 'name = "x"', "names no country"),
        ("dataset.toml", "country = JP", "not valid TOML"),
        ("dataset.toml", 'country = "Atlantis"', "not a country"),
        ("dataset.toml", 'country = "JP"\ntimezone = "Asia/Tokio"', 'Did you mean "Asia/Tokyo"'),
        ("visits.csv", "date,spot_id\n2024-03-14,palace", 'visits.csv has no "visitors" column'),
        ("visits.csv", "date,visitors\n2024-03-14,5", 'no "spot_id" column'),
        ("visits.csv", "date,spot_id,visitors\n2024-03-14,Summer Palce,5", 'row 2: .* mean "Summer Palace"'),
        ("spots.csv", "spot_id,name\npalace,A\npalace,B", "row 3: .* earlier spot"),
        ("drivers.csv", "date,Sentiment\n2024-03-14,1", 'cannot be called "Sentiment"'),
        ("drivers.csv", "date,temp_c\n2024-03-14,1", 'cannot be called "temp_c"'),
        ("weather.csv", "date,temp_c\n2024-03-14,-9999", "row 2: .* outside"),
        ("weather.csv", "date,temp_c\n2024-03-14,1\n2024-03-14,2", "row 3: 2024-03-14 comes twice"),
        ("weather.csv", "date,spot_id,temp_c\n2024-03-14,zoo,1", '"zoo" is not one of your spots'),
        ("reviews.csv", "date,spot_id,text,rating\n2024-03-14,007,Fine,9", "from 1 to 5"),
        ("events.csv", "start,end,name,kind\n2024-03-14,2024-03-13,Fair,event", "row 2: .* before it starts"),
        ("events.csv", "start,end,name,kind\n2024-03-14,,Fair,holliday", 'Did you mean "holiday"'),
        ("flows.csv", "from_spot_id,trips\npalace,3", 'no "to_spot_id" column'),
    ],
)
def test_a_broken_folder_gets_one_message_that_names_the_cause(folder, name, text, cause):
    (folder / name).unlink() if text is None else (folder / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        read_folder(folder)


def test_reviews_are_cleaned_matched_and_kept_without_authors(folder):
    (folder / "reviews.csv").write_text(
        "date,author,spot_id,text,rating\n"
        "2024-03-15,ann,summer palace,Lovely,5\n"
        "2024-03-15,bob,palace,LOVELY ,5\n"
        "2024-03-14,cat,007,Lovely,\n"
        "2024-03-14,dan,007, ,1\n"
        "2024-03-14,eve,Summer Palce,Crowded,2\n"
    )
    notes = []
    reviews = read_folder(folder, notes.append).reviews
    assert list(reviews) == ["date", "spot_id", "text", "rating"]
    assert list(reviews.spot_id) == ["007", "palace"]
    assert len(notes) == 3
    assert 'Did you mean "Summer Palace"' in " ".join(notes)


def test_hourly_weather_in_other_units_becomes_metric_days(folder):
    (folder / "weather.csv").write_text(
        "Time,Temperature (°F),Rain (in),Wind (m/s)\n2024-03-14 06:00,32,0.5,1\n2024-03-14 18:00,50,0.5,3",
        encoding="utf-8",
    )
    assert read_folder(folder).weather.iloc[0, 2:].to_dict() == {
        "temp_c": 5,
        "precip_mm": 25.4,
        "wind_kmh": 7.2,
    }


def test_an_optional_file_may_be_only_a_header(folder):
    (folder / "reviews.csv").write_text("date,spot_id,text\n")
    assert read_folder(folder).reviews.empty


def test_the_example_saved_by_a_german_spreadsheet_reads_the_same(tmp_path):
    shutil.copy(EXAMPLE / "dataset.toml", tmp_path)
    for path in EXAMPLE.glob("*.csv"):
        table = pd.read_csv(path)
        for column in {"date", "start", "end"} & set(table):
            table[column] = pd.to_datetime(table[column]).dt.strftime("%d.%m.%Y")
        table = table.rename(columns=str.upper).iloc[:, ::-1]
        table.to_csv(tmp_path / path.name.upper(), sep=";", decimal=",", index=False, encoding="utf-16")
    clean, saved = read_folder(EXAMPLE), read_folder(tmp_path)
    assert saved.calendar == clean.calendar
    for name in ("spots", "visits", "weather", "drivers", "reviews", "flows"):
        pd.testing.assert_frame_equal(getattr(saved, name), getattr(clean, name))


def test_auckland_has_only_whole_days_and_its_credit():
    region = auckland()
    assert region.visits.shape == (2557, 21)
    assert region.visits.loc["2025-01-01":"2025-01-06"].isna().all(axis=None)
    assert region.spots.lat.between(-37, -36).all()
    assert "CC BY" in region.credit
