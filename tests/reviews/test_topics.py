import numpy as np
import pytest

from engine.reviews.topics import GENERAL, assign_topics, topic_examples, topic_summary, topic_trends
from tests.reviews.conftest import build_region

QUEUES, PRICE = "Queues and crowds", "Price"


def assign(rows):
    """Rows of (day, text, sentiment)."""
    region = build_region([(day, "lake", text, score) for day, text, score in rows])
    return assign_topics(region, region.reviews.rating.to_numpy())


@pytest.fixture
def reviews():
    spring = [(0, "No queue", 1), (1, "Cheap", 0.5), (2, "Expensive", -0.5), (3, "Good value", 0.6)]
    return assign([*spring, (100, "Queues and more queues", -1), (101, "Crowded", -0.5)])


def test_keywords_find_topics_before_texts_are_encoded():
    texts = ["排队两小时", "料金が高すぎる", "The TRAIN was late", "Nice feel", " "]
    found = assign([(0, text, 0) for text in texts])
    assert found.topic.tolist() == [QUEUES, PRICE, "Transport and parking", GENERAL]


def test_the_summary_shows_which_complaints_grow(reviews):
    summary = topic_summary(reviews).set_index("topic")
    assert summary.loc[QUEUES].to_dict() == pytest.approx(
        {"reviews": 3, "share": 0.5, "sentiment": -1 / 6, "complaints": 2, "complaint_change": 1}
    )
    assert summary.complaint_change[PRICE] == pytest.approx(-0.25)


def test_a_short_history_has_no_change_to_show(reviews):
    assert topic_summary(reviews.head(4)).complaint_change.isna().all()


def test_trends_give_each_month_its_shares_and_sentiment(reviews):
    trends = topic_trends(reviews).set_index(["topic", "date"]).sort_index()
    assert trends.loc[PRICE].index.strftime("%m-%d").tolist() == ["03-01", "06-01"]
    assert trends.share[PRICE].tolist() == [0.75, 0]
    assert trends.sentiment[PRICE].tolist() == pytest.approx([0.2, np.nan], nan_ok=True)


def test_examples_put_the_clearest_first(reviews):
    assert topic_examples(reviews, QUEUES, 2).text.tolist() == ["Queues and more queues", "Crowded"]
    assert topic_examples(reviews, PRICE, complaints=True).text.tolist() == ["Expensive"]


def test_no_reviews_give_empty_tables():
    none = assign([])
    assert topic_summary(none).empty and topic_trends(none).empty and topic_examples(none, PRICE).empty
