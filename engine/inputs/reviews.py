"""Reviews. Only the day, the spot, the text and the rating are read, so no author is ever kept."""

import numpy as np
import pandas as pd

from engine.inputs.dates import dated_rows
from engine.inputs.numbers import read_number
from engine.inputs.table import Table
from engine.inputs.words import fold


def read_reviews(table: Table, ids: dict[str, str]) -> pd.DataFrame:
    """`date, spot_id, text, rating`, without the empty reviews. `spot_id` is "" if no column has it."""
    text, stars = table.need("text", "note"), table.find("rating")
    days = dated_rows(table).days
    spot_id, name = table.find("spot_id"), table.find("spot")
    spots = pd.Series("", range(len(days)), "str")
    for column in (spot_id, name):
        if column is not None:
            spots = spots.mask(spots == "", pd.Series(table.labels(column)).astype("str")).fillna("")
    if spot_id is not None and name is not None:
        ids.update(pd.Series(table.labels(name), spots).dropna().to_dict())
    if spots.any():
        table.refuse((spots == "").to_numpy(), table.need("spot_id", "spot"), "should name the spot.")

    rating = read_number(table, stars, "small")
    # Review sites export a review without stars as 0.
    rating[rating == 0] = np.nan
    if stars is not None:
        table.refuse((rating < 1) | (rating > 5), stars, "is not a rating from 1 to 5.")
    reviews = pd.DataFrame(
        {
            "date": days.astype("datetime64[us]"),
            "spot_id": pd.Categorical(spots),
            "text": table.texts(text),
            "rating": rating,
        }
    )
    table.note(reviews.text.isna().to_numpy(), "left out as an empty review")
    return reviews.dropna(subset="text")


def repeated(reviews: pd.DataFrame) -> pd.Series:
    """The same words and rating for one spot on one day. On another day, "Lovely!" is another visitor's."""
    near = reviews[reviews.duplicated(["date", "spot_id", "rating"], keep=False)]
    again = near.assign(text=near.text.map(fold)).duplicated(["date", "spot_id", "text", "rating"])
    return again.reindex(reviews.index, fill_value=False)
