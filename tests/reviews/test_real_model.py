"""The default encoder, from the hub. None of these sentences is among the built-in examples."""

from dataclasses import replace

import numpy as np
import pytest

from engine.core.run import Run
from engine.reviews.encoding import DEFAULT_ENCODER, with_embeddings
from engine.reviews.reader import ReviewReader
from engine.reviews.topics import assign_topics
from tests.reviews.conftest import build_region

PRAISE = {
    "The dumplings and noodles were superb.": "Food and drink",
    "山顶的日出和云海美得让人难忘。": "Scenery",
    "係の人がにこやかで、とても感じが良かった。": "Staff and service",
    "음식이 정말 맛있었어요.": "Food and drink",
}
COMPLAINTS = {
    "We stood in line for ages, what a miserable day.": "Queues and crowds",
    "花了好多钱，太坑了，根本不划算。": "Price",
    "お手洗いが臭くて不衛生だった。": "Cleanliness and facilities",
    "Viel zu teuer, reine Abzocke.": "Price",
}


@pytest.fixture(scope="module")
def region():
    unrated = build_region([(0, "lake", text, None) for text in PRAISE | COMPLAINTS])
    return with_embeddings(unrated, Run(), DEFAULT_ENCODER)


@pytest.mark.parametrize("ratings", [np.nan, 5, [5, 1, *[np.nan] * 6]], ids=["none", "all five", "one wrong"])
def test_praise_scores_above_complaint_with_few_or_no_ratings(region, ratings):
    region = replace(region, reviews=region.reviews.assign(rating=ratings))
    for reader in (ReviewReader(), ReviewReader.fit(region)):
        praise, complaints = np.split(reader.scores(region), 2)
        assert praise.min() > 0 > complaints.max()


def test_topics_are_found_from_meaning_in_any_language(region):
    found = assign_topics(region, ReviewReader().scores(region))
    assert dict(zip(found.text, found.topic, strict=True)) == PRAISE | COMPLAINTS
