import io
import math

import pandas as pd
import pytest
from typer.testing import CliRunner

from engine.cli.reviews import commands
from engine.core.errors import InputError
from tests.reviews.conftest import save_tiny_model

REVIEWS = pd.DataFrame(
    {"date": ["2025-03-02", "2025-03-03"], "spot_id": "lake", "text": ["superb", "poor"], "rating": [5, 2]}
)


@pytest.fixture
def sentiment(tmp_path):
    """Run the command on a folder with these reviews; by default, with an encoder that cannot be loaded."""
    folder, broken = tmp_path / "region", tmp_path / "broken"
    folder.mkdir()
    broken.mkdir()
    (folder / "dataset.toml").write_text('country = "CN"')
    visits = pd.DataFrame(
        {"date": pd.date_range("2025-03-01", periods=60), "spot_id": "lake", "visitors": 50}
    )
    visits.to_csv(folder / "visits.csv", index=False)

    def run(reviews, encoder=broken):
        if reviews is not None:
            reviews.to_csv(folder / "reviews.csv", index=False)
        arguments = [str(folder), "--out", "-", "--encoder", str(encoder)]
        result = CliRunner().invoke(commands, arguments, catch_exceptions=False)
        return pd.read_csv(io.StringIO(result.stdout)), result.stderr

    return run


def test_stars_stand_in_for_an_unavailable_encoder_and_it_says_so(sentiment):
    table, said = sentiment(REVIEWS)
    mixed = (math.exp(-0.5) - 0.5) / (math.exp(-0.5) + 1)
    assert list(table) == ["date", "spot_id", "sentiment"]
    assert table.sentiment.tolist() == pytest.approx([0, 1, *[mixed] * 3, *[-0.5] * 55], abs=1e-6)
    assert "is not available" in said and "star ratings" in said


def test_texts_are_encoded_and_a_later_review_leaves_earlier_days_alone(sentiment, tmp_path):
    model = save_tiny_model(tmp_path / "model")
    before, said = sentiment(REVIEWS.head(1), model)
    after, _ = sentiment(REVIEWS, model)
    assert "review texts" in said
    assert after.head(2).equals(before.head(2))
    assert after.sentiment[2] != before.sentiment[2]


@pytest.mark.parametrize(
    ("reviews", "message"), [(None, "has no reviews"), (REVIEWS.assign(rating=None), "no star ratings")]
)
def test_with_nothing_to_go_by_it_says_why(sentiment, reviews, message):
    with pytest.raises(InputError, match=message):
        sentiment(reviews)
