"""What reviews are about, how each topic is liked, and how that changes."""

import numpy as np
import pandas as pd

from engine.core.region import Region
from engine.reviews.encoding import has_text
from engine.reviews.examples import example_embeddings, read_examples, read_topics
from engine.reviews.ridge import ridge

GENERAL = "Overall impression"
PENALTY = 3.0
LATEST_SEEDS = 200
# With a weaker match than this, a review is about many things or none.
CLEAR_MATCH = 0.2
RECENT = pd.Timedelta(days=90)


def assign_topics(region: Region, scores: np.ndarray) -> pd.DataFrame:
    """The reviews that have a text, with their `sentiment`, main `topic`, and `match`: how clear that is.

    Topics are a fixed list, so that they have readable names and mean the same in every region and month.
    Embeddings choose among them, in any language. A review that is not encoded goes by keywords alone.
    """
    names, matches = np.array(list(read_topics())), _count_keywords(region.reviews.text)
    examples = None if region.embeddings is None else example_embeddings(region.encoder)
    if region.embeddings is not None and examples is not None:
        learned = _classify(region.embeddings, examples, matches)
        matches = np.where(np.isnan(learned), matches, learned)
    best = matches.max(axis=1)
    topic = np.where(best >= CLEAR_MATCH, names[matches.argmax(axis=1)], GENERAL)
    return region.reviews.assign(sentiment=scores, topic=topic, match=best)[has_text(region)]


def ages(reviews: pd.DataFrame) -> pd.Series:
    """0 for a review of the last 90 days that have any, 1 for one of the 90 before, and so on."""
    return (reviews.date.max() - reviews.date) // RECENT


def topic_summary(reviews: pd.DataFrame) -> pd.DataFrame:
    """For each `topic` of `assign_topics`, commonest first: `reviews`, `share`, `sentiment`, `complaints`
    and `complaint_change`: its complaints' share of the last 90 days' reviews, less that of the 90 before."""
    age = ages(reviews)
    complaints = (reviews.sentiment < 0).groupby([reviews.topic, age]).sum().unstack(fill_value=0)
    rates = (complaints / age.value_counts()).reindex(columns=[0, 1])
    summary = _totals(reviews, ["topic"])
    summary.insert(1, "share", summary.reviews / len(reviews))
    summary["complaint_change"] = rates[0] - rates[1]
    return summary.sort_values("reviews", ascending=False, kind="stable").reset_index()


def topic_trends(reviews: pd.DataFrame, period: str = "M") -> pd.DataFrame:
    """`date, topic, reviews, share, sentiment, complaints` for each week (W), month (M) or quarter (Q)
    with reviews. `date` is the period's first day, and a topic that nobody raised has a share of 0."""
    totals = _totals(reviews.assign(date=reviews.date.dt.to_period(period).dt.start_time), ["date", "topic"])
    totals = totals.reindex(
        pd.MultiIndex.from_product([totals.index.unique(name) for name in ("date", "topic")])
    )
    totals = totals.fillna({"reviews": 0, "complaints": 0}).astype({"reviews": int, "complaints": int})
    totals.insert(1, "share", totals.reviews / totals.reviews.groupby("date").transform("sum"))
    return totals.reset_index()


def topic_examples(
    reviews: pd.DataFrame, topic: str, count: int = 5, complaints: bool = False
) -> pd.DataFrame:
    """The reviews that are most clearly about `topic`, or only its complaints; among equals, the newest."""
    chosen = reviews[(reviews.topic == topic) & ((reviews.sentiment < 0) | (not complaints))]
    return chosen.sort_values(["match", "date"], ascending=False).drop_duplicates("text").head(count)


def _totals(reviews: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    groups = reviews.assign(complaint=reviews.sentiment < 0).groupby(keys)
    return groups.agg(
        reviews=("text", "size"), sentiment=("sentiment", "mean"), complaints=("complaint", "sum")
    )


def _count_keywords(texts: pd.Series) -> np.ndarray:
    """[review, topic]. English keywords match whole words; Chinese and Japanese ones match anywhere."""
    rows, distinct = texts.fillna("").str.lower().factorize()
    counts = np.zeros((len(distinct), len(read_topics())), np.float32)
    for column, topic in enumerate(read_topics().values()):
        words = [
            rf"\b{word}(?:s|d|ed|ing|y)?\b" if word.isascii() else word for word in topic["words"].split()
        ]
        if words:
            counts[:, column] = distinct.str.count("|".join(words))
    return counts[rows]


def _classify(embeddings: np.ndarray, examples: np.ndarray, keywords: np.ndarray) -> np.ndarray:
    """Score each [review, topic] by a linear model of the examples and of the region's own clear cases, those
    with the keywords of one topic alone. They teach it how visitors write here."""
    labels = pd.Index(read_topics()).get_indexer(read_examples().topic)
    clear = ((keywords > 0).sum(axis=1) == 1) & ~np.isnan(embeddings[:, 0])
    seeds = np.concatenate([np.flatnonzero(clear & (column > 0))[-LATEST_SEEDS:] for column in keywords.T])
    labels = np.r_[labels, keywords[seeds].argmax(axis=1)]
    # Every topic weighs the same, however many seeds it has.
    weight = len(examples) / keywords.shape[1] / np.bincount(labels)[labels]
    model = ridge(np.r_[examples, embeddings[seeds]], np.eye(keywords.shape[1])[labels], weight, PENALTY)
    return embeddings @ model[:-1] + model[-1]
