"""A stand-in for Open-Meteo on this machine."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pandas as pd

from engine.core.days import today_in

TODAY = today_in("Asia/Tokyo")


def day(offset):
    return TODAY + pd.Timedelta(days=offset)


class Service(BaseHTTPRequestHandler):
    """Answers as Open-Meteo documents. The record is 10 everywhere, and the forecast `server.forecast`."""

    def do_GET(self):
        address, server = urlsplit(self.path), self.server
        query = dict(parse_qsl(address.query))
        server.asked.append((address.path, query))
        if address.path == "/v1/archive":
            days = pd.date_range(query["start_date"], query["end_date"])
            values = [10 if date <= server.recorded else None for date in days]
        else:
            days = pd.date_range(day(-int(query["past_days"])), day(int(query["forecast_days"]) - 1))
            values = [server.forecast] * len(days)
        daily = {"time": list(days.strftime("%F"))} | dict.fromkeys(query["daily"].split(","), values)
        places = [{"latitude": float(lat), "daily": daily} for lat in query["latitude"].split(",")]
        status, body = 200, json.dumps(places if len(places) > 1 else places[0])
        if server.faults and (fault := server.faults.pop(0)):
            status, body = (
                (200, body[:99])
                if fault == "cut"
                else (fault[0], json.dumps({"error": True, "reason": fault[1]}))
            )
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def serving():
    with HTTPServer(("127.0.0.1", 0), Service) as server:
        server.asked, server.faults, server.forecast, server.recorded = [], [], 20, day(0)
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
