"""Daily weather from Open-Meteo: the record, and the 16-day forecast."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from engine.core.errors import InputError

CREDIT = "Weather data by Open-Meteo.com (CC BY 4.0)."
VARIABLES = {
    "temp_c": "temperature_2m_mean",
    "precip_mm": "precipitation_sum",
    "humidity_pct": "relative_humidity_2m_mean",
    "wind_kmh": "wind_speed_10m_mean",
}
FORECAST_DAYS = 16
# The reanalysis behind the record is five days behind.
RECORD_DELAY = 6
FIRST_RECORD = pd.Timestamp("1940-01-01")
CALLS_A_MINUTE = 600
ATTEMPTS = 4

Place = tuple[float, float]


class WeatherError(InputError):
    """The service could not be reached, or gave no weather."""


@dataclass(frozen=True)
class OpenMeteo:
    """`address` replaces both of the service's hosts. A `key` selects the hosts for paying customers."""

    address: str | None = field(default_factory=lambda: os.environ.get("SCENICAST_WEATHER_URL"))
    key: str | None = field(default_factory=lambda: os.environ.get("SCENICAST_WEATHER_KEY"), repr=False)
    timeout: float = 60
    wait: Callable[[float], None] = time.sleep

    def record(
        self, places: Sequence[Place], start: pd.Timestamp, end: pd.Timestamp, timezone: str | None
    ) -> list[pd.DataFrame]:
        """For each (lat, lon), `date` and the weather columns, NaN where the record has none yet."""
        span = {"start_date": f"{start:%Y-%m-%d}", "end_date": f"{end:%Y-%m-%d}"}
        return self._ask(self.url("archive"), places, timezone, span)

    def forecast(self, places: Sequence[Place], timezone: str | None) -> list[pd.DataFrame]:
        """The same, from where the record ends to 16 days ahead."""
        span = {"past_days": RECORD_DELAY, "forecast_days": FORECAST_DAYS}
        return self._ask(self.url("forecast"), places, timezone, span)

    def url(self, service: str) -> str:
        host = (
            f"{'customer-' if self.key else ''}{'archive-' if service == 'archive' else ''}api.open-meteo.com"
        )
        return f"{(self.address or f'https://{host}').rstrip('/')}/v1/{service}"

    def _ask(
        self, url: str, places: Sequence[Place], timezone: str | None, span: dict[str, Any]
    ) -> list[pd.DataFrame]:
        import requests

        query = {
            "latitude": ",".join(f"{lat:.4f}" for lat, _ in places),
            "longitude": ",".join(f"{lon:.4f}" for _, lon in places),
            "daily": ",".join(VARIABLES.values()),
            "timezone": timezone or "auto",
            "apikey": self.key or None,
            **span,
        }
        # The library's own messages quote the address with the key in it, so none is passed on.
        for attempt in range(1, ATTEMPTS + 1):
            pause = 2.0 ** (attempt - 1)
            try:
                reply = requests.get(url, params=query, timeout=(10, self.timeout))
                if reply.ok:
                    return _tables(reply.json(), len(places))
            except requests.ConnectionError, requests.Timeout:
                problem = "cannot be reached. Check the connection"
            except (
                requests.exceptions.InvalidURL,
                requests.exceptions.InvalidSchema,
                requests.exceptions.MissingSchema,
            ):
                raise WeatherError(
                    f'"{self.address}" is not a web address. It should start with https://.'
                ) from None
            except requests.RequestException, ValueError, LookupError, TypeError:
                problem = "sent a reply that is cut short or holds no weather. Try again later"
            else:
                reason = _reason(reply).replace(self.key or "\0", "…")
                problem = f"answered {reply.status_code}: {reason.rstrip('.')}"
                if reply.status_code == 429 and not any(
                    word in reason for word in ("Hourly", "Daily", "Monthly")
                ):
                    pause = 60
                elif reply.status_code < 500:
                    break
            if attempt < ATTEMPTS:
                self.wait(pause)
        raise WeatherError(f"Open-Meteo {problem}.")


def calls(places: int, days: int) -> float:
    """What a request counts for against the free limits: a call is up to ten variables for two weeks."""
    return places * max(1, days / 14 * len(VARIABLES) / 10)


def _reason(reply: Any) -> str:
    try:
        return str(reply.json()["reason"])[:300]
    except ValueError, LookupError, TypeError:
        return str(reply.reason)


def _tables(reply: Any, places: int) -> list[pd.DataFrame]:
    """One place is answered with an object, and several with a list."""
    answers = reply if isinstance(reply, list) else [reply]
    if len(answers) != places:
        raise ValueError
    return [
        pd.DataFrame(
            {"date": pd.to_datetime(answer["daily"]["time"], format="%Y-%m-%d").as_unit("us")}
            | {
                name: pd.Series(answer["daily"][variable], dtype=float)
                for name, variable in VARIABLES.items()
            }
        )
        for answer in answers
    ]
