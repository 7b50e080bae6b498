"""How much Scenicast reads. Each limit is checked before the memory for it is taken."""

from engine.core.errors import InputError

FILE_BYTES = 2**30
FILE_CELLS = 100_000_000
SPOTS = 20_000
COLUMNS = SPOTS + 100
YEARS = 50
SPOT_DAYS = 50_000_000


def check_file(where: str, size: int = 0, rows: int = 0, columns: int = 0) -> None:
    if size > FILE_BYTES:
        raise InputError(f"{where} holds {size / 2**30:,.1f} GB, and the limit is 1 GB a file. Split it.")
    if columns > COLUMNS or rows * columns > FILE_CELLS:
        raise InputError(
            f"{where} is too large: the limit is {COLUMNS:,} columns and {FILE_CELLS:,} cells a file. "
            "Split it, or delete stray cells far from the table."
        )


def check_region(where: str, spots: int, days: int = 0) -> None:
    if spots > SPOTS:
        raise InputError(f"{where} names {spots:,} spots, and the limit is {SPOTS:,}.")
    if days > YEARS * 365.25 + 1:
        raise InputError(
            f"{where} spans {days / 365.25:.0f} years, and the limit is {YEARS}. Check the dates."
        )
    if spots * days > SPOT_DAYS:
        raise InputError(
            f"{where} spans {spots:,} spots × {days:,} days, and the limit is {SPOT_DAYS:,} spot-days."
        )
