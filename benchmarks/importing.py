"""Time `scenicast import` at three sizes and in three shapes, beside pandas writing the same rows to SQLite.

Usage: python benchmarks/importing.py [ROWS]. Each run is its own process, start-up included. Needs Unix.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DAYS = 2500
SCENICAST = "from engine.cli import main; main()"
PEER = """
import sqlite3, sys, pandas
table = pandas.read_csv(sys.argv[1], engine="pyarrow")
with sqlite3.connect(sys.argv[2]) as db:
    db.execute("CREATE TABLE visits (date, spot_id, visitors, PRIMARY KEY (date, spot_id)) WITHOUT ROWID")
    table.to_sql("visits", db, if_exists="append", index=False, chunksize=100_000)
"""


def write(shape: str, rows: int, path: Path) -> None:
    import numpy as np
    import pandas as pd
    import pyarrow as pa
    import pyarrow.csv

    random, start = np.random.default_rng(0), np.datetime64("2018-01-01")
    spots = np.array([f"spot_{number:05}" for number in range(rows // DAYS)], object)
    days = start + np.arange(DAYS)
    counts = random.integers(0, 30_000, (DAYS, len(spots)))
    if shape == "wide":
        table = {"date": days, **dict(zip(spots, counts.T, strict=True))}
    elif shape == "tickets":
        scans = start + np.sort(random.integers(0, 700 * 86_400, rows)).astype("timedelta64[s]")
        tickets = "T" + pd.RangeIndex(rows).astype(str)
        table = {
            "ticket_id": tickets,
            "scanned": scans,
            "site": spots[random.integers(0, 40, rows) % len(spots)],
        }
    else:
        first = DAYS if shape == "long" else 1
        table = {
            "date": (days if shape == "long" else days[-1:] + 1).repeat(len(spots)),
            "spot_id": np.tile(spots, first),
            "visitors": counts[:first].ravel(),
        }
    pyarrow.csv.write_csv(pa.table(table), path)


def measure(*arguments: object) -> str:
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stderr=subprocess.PIPE)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(process.communicate()[1].decode())
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{time.perf_counter() - began:7.1f} {usage.ru_utime + usage.ru_stime:7.1f} {megabytes:8,.0f}"


def main(most: int) -> None:
    print(f"{'':32} {'rows':>9} {'wall s':>7} {'CPU s':>7} {'peak MB':>8}")
    sizes = [("long", most // 10), ("long", most // 2), ("long", most), ("morning", most)]
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "counts.csv")
        for shape, rows in [*sizes, ("wide", most), ("tickets", most)]:
            # A child's peak memory starts from its parent's, so the parent stays small.
            measure(__file__, shape, rows, file)
            workspace = Path(scratch, f"{'long' if shape == 'morning' else shape}-{rows}")
            figures = measure("-c", SCENICAST, "import", workspace, file, "--country", "JP")
            read = rows // DAYS if shape == "morning" else rows
            print(f"scenicast import, {shape:14} {read:9,} {figures}")
            if shape == "long":
                figures = measure("-c", PEER, file, Path(scratch, f"peer-{rows}.db"))
                print(f"{'pandas read_csv + to_sql':32} {rows:9,} {figures}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) == 4:
        write(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 5_000_000)
