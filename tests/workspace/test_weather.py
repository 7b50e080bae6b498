import numpy as np
import pandas as pd
import pytest

from engine.core.errors import InputError
from engine.inputs.open_meteo import OpenMeteo, calls
from engine.workspace import weather
from tests.weather_service import day, serving


@pytest.fixture
def server(add, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    add("spot_id,lat,lon\na,35.01,139\nb,35.02,139\nfar,36,138\nlost,,", "spots.csv")
    add(f"date,spot_id,visitors\n{day(-60):%F},a,5\n{day(-1):%F},a,6")
    with serving() as server:
        server.waits = []
        server.client = OpenMeteo(server.url, "secret", wait=server.waits.append)
        yield server


def temperatures(workspace, *offsets):
    return list(workspace.region().daily("temp_c", pd.date_range(day(-60), day(20)))[np.add(offsets, 60), 0])


def test_near_spots_share_a_request_and_the_weather_is_credited(workspace, server):
    fetched = workspace.fetch_weather(server.client)
    assert (fetched.record, fetched.forecast, fetched.unplaced) == (3 * 55, 3 * 22, ["lost"])
    for _, query in server.asked:
        assert (query["latitude"], query["timezone"], query["apikey"]) == (
            "35.0150,36.0000",
            "Asia/Tokyo",
            "secret",
        )
    np.testing.assert_array_equal(temperatures(workspace, -60, -6, -5, 15, 16), [10, 10, 20, 20, np.nan])
    assert "Open-Meteo" in workspace.region().credit
    assert workspace.region().origin == day(-1)
    assert b"secret" not in workspace.file.read_bytes()


def test_a_later_fetch_asks_only_for_new_days_and_the_record_replaces_the_forecast(
    workspace, server, monkeypatch
):
    server.recorded = day(-8)
    workspace.fetch_weather(server.client)
    assert temperatures(workspace, -8, -6) == [10, 20]
    server.recorded, server.forecast = day(0), 25
    monkeypatch.setattr("engine.core.region.today_in", lambda timezone: day(2))
    workspace.fetch_weather(server.client)
    assert [server.asked[-1][1][key] for key in ("start_date", "end_date")] == [
        f"{day(n):%F}" for n in (-7, -4)
    ]
    assert temperatures(workspace, -7, -4, -3) == [10, 10, 25]


def test_the_users_own_weather_comes_first(workspace, server, add):
    add(f"date,temp_c\n{day(-30):%F},3", "weather.csv")
    workspace.fetch_weather(server.client)
    assert temperatures(workspace, -31, -30) == [10, 3]
    assert workspace.region().daily("precip_mm")[30, 0] == 10


def test_passing_faults_are_retried(workspace, server):
    server.faults = [(503, "The service is overloaded"), "cut", (429, "Minutely API request limit exceeded.")]
    assert workspace.fetch_weather(server.client).forecast == 3 * 22
    assert server.waits == [1, 2, 60]


@pytest.mark.parametrize(
    "fault", [(400, "The key secret is invalid."), (429, "Daily API request limit exceeded.")]
)
def test_a_refusal_is_passed_on_without_the_key_and_what_came_is_kept(workspace, server, fault):
    server.faults = [None, fault]
    with pytest.raises(InputError, match=f"answered {fault[0]}.* Still missing: the record") as refusal:
        workspace.fetch_weather(server.client)
    assert "secret" not in str(refusal.value)
    assert (server.waits, temperatures(workspace, 3)) == ([], [20])


def test_with_no_answer_the_workspace_still_works(workspace, server):
    server.RequestHandlerClass = lambda connection, *_: connection.close()
    with pytest.raises(InputError, match=r"cannot be reached.* the 16-day forecast"):
        workspace.fetch_weather(server.client)
    assert workspace.region().weather.empty


def test_a_key_selects_the_customer_hosts_and_long_requests_are_split():
    assert OpenMeteo(None, None).url("forecast") == "https://api.open-meteo.com/v1/forecast"
    assert OpenMeteo(None, "k").url("archive") == "https://customer-archive-api.open-meteo.com/v1/archive"
    assert calls(12, 1826) > 600
    assert all(calls(len(batch), 1826) <= 600 for batch in weather._batches([(0, 0)] * 12, 1826))
