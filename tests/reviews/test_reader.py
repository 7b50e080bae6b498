from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load, save

from engine.reviews.head import running_scores
from engine.reviews.reader import CHANNELS, ReviewReader
from tests.reviews.conftest import build_region


def planted(count=400, encoder="planted"):
    """One review in ten is bad, which shows in the first channel of its embedding."""
    bad = np.arange(count) % 10 == 0
    region = build_region([(row // 50, "lake", f"text {row}", 1 if bad[row] else 5) for row in range(count)])
    embeddings = np.random.default_rng(0).normal(size=(count, 24)).astype(np.float32)
    embeddings[:, 0] += np.where(bad, -4, 4)
    return replace(region, embeddings=embeddings, encoder=encoder)


def rated(region, ratings):
    return replace(region, reviews=region.reviews.assign(rating=ratings))


def test_stars_give_the_sentiment_until_texts_are_encoded():
    region = build_region([(0, "lake", "text", stars) for stars in (1, 2.5, 3, 5, None)])
    for reader in (ReviewReader(), ReviewReader.fit(region), ReviewReader.fit(planted())):
        assert reader.scores(region) == pytest.approx([-1, -0.25, 0, 1, np.nan], nan_ok=True)
        assert reader.reduce(region) is None
        assert "star ratings" in reader.describe(region)


def test_the_head_scores_later_complaints_below_zero_though_they_are_rare():
    region = planted()
    scores = ReviewReader.fit(region.until(region.dates[4])).scores(rated(region, np.nan))
    assert np.array_equal(scores[250:] < 0, region.reviews.rating[250:] == 1)
    assert np.abs(scores).max() <= 1


def test_a_reader_never_reads_the_embeddings_of_another_encoder():
    reader, other = ReviewReader.fit(planted()), rated(planted(encoder="other"), 4)
    assert (reader.scores(other) == 0.5).all()
    assert reader.reduce(other) is None
    assert "trained with planted" in reader.describe(other)


def test_a_reader_fitted_on_stars_keeps_to_them():
    reader = ReviewReader.fit(replace(planted(), embeddings=None, encoder=None))
    assert (reader.scores(rated(planted(), 4)) == 0.5).all()
    assert "Train it again" in reader.describe(planted())


def test_a_review_that_is_not_encoded_yet_falls_back_on_its_stars():
    region = planted()
    region.embeddings[-1] = np.nan
    reader = ReviewReader.fit(region)
    assert reader.scores(rated(region, 2))[-1] == -0.5
    assert not reader.reduce(region)[-1].any()
    assert "Not yet encoded: 1," in reader.describe(region)


def test_reduced_channels_are_uncorrelated_and_of_unit_scale():
    reduced = ReviewReader.fit(planted()).reduce(planted())
    assert np.cov(reduced.T) == pytest.approx(np.eye(CHANNELS), abs=1e-4)
    assert reduced.mean(axis=0) == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize(("count", "live"), [(1, 0), (9, 2)])
def test_few_reviews_fill_few_channels(count, live):
    reduced = ReviewReader.fit(planted(count)).reduce(planted())
    assert reduced.any(axis=0).tolist() == [True] * live + [False] * (CHANNELS - live)


def test_identical_reviews_give_no_channels():
    region = replace(planted(), embeddings=np.full((400, 24), 0.1, np.float32))
    assert not ReviewReader.fit(region).reduce(planted()).any()


@pytest.mark.parametrize("history", [None, build_region([]), planted(encoder="模型")])
def test_a_reader_survives_saving(history):
    reader = ReviewReader() if history is None else ReviewReader.fit(history)
    loaded, region = ReviewReader.from_arrays(load(save(reader.to_arrays()))), planted(encoder="模型")
    assert (loaded.fitted, loaded.encoder) == (reader.fitted, reader.encoder)
    assert np.array_equal(loaded.scores(region), reader.scores(region))
    assert np.array_equal(loaded.reduce(region), reader.reduce(region))


@pytest.mark.parametrize("day", range(7))
def test_later_ratings_do_not_move_the_running_scores(day):
    region = planted()
    earlier = running_scores(region.until(region.dates[day]))
    assert np.array_equal(running_scores(region)[: len(earlier)], earlier)


def test_running_scores_learn_from_earlier_ratings():
    region = planted()
    scores = running_scores(rated(region, region.reviews.rating[:250]))
    assert np.array_equal(scores[250:] < 0, region.reviews.rating[250:] == 1)


def test_wording_tells_complaints_that_the_embeddings_miss():
    region = planted()
    region.embeddings[:, 0] = 0
    endings = np.where(region.reviews.rating == 1, "を増やして欲しい", "が良かった")
    region = replace(region, reviews=region.reviews.assign(text=region.reviews.text + endings))
    scores = ReviewReader.fit(region.until(region.dates[4])).scores(region)[250:]
    bad = region.reviews.rating[250:] == 1
    assert scores[bad].max() < scores[~bad].min()
