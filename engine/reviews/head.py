"""From a review to its sentiment (DSGAT-LSTM, Eq. 3)."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from engine.core.region import Region
from engine.reviews.examples import example_embeddings, read_examples
from engine.reviews.ridge import ridge
from engine.reviews.wording import fit_wording, score_wording

# Penalties count reviews: this much evidence, in each direction, is needed to move a weight.
EXAMPLE_PENALTY, RATING_PENALTY, BIAS_PENALTY = 10.0, 3.0, 20.0
# Least squares pulls scores towards 0; this spreads them over the range again.
GAIN = 1.5
LATEST_RATINGS = 20_000
REFIT_GROWTH, REFIT_REVIEWS = 1.25, 20

Rows = np.ndarray | slice


@dataclass(frozen=True, eq=False)
class SentimentHead:
    """s = tanh(x), the paper's 2σ(2x) - 1, where x is linear in the embedding: `weights`, with the bias last.

    Beyond the paper, a head fitted on ratings adds a term for the `wording`, which catches polite complaints.
    """

    weights: np.ndarray
    wording: np.ndarray | None = None

    def scores(self, region: Region, rows: Rows = slice(None)) -> np.ndarray:
        """The sentiment of these `rows` of the reviews; one that is not encoded goes by its stars."""
        stars = star_scores(region)[rows]
        if region.embeddings is None:
            return stars
        raw = _apply(self.weights, region.embeddings[rows])
        if self.wording is not None:
            raw += score_wording(self.wording, region.reviews.text.iloc[rows])
        return np.where(np.isnan(raw), stars, np.tanh(GAIN * raw))


def star_scores(region: Region) -> np.ndarray:
    """One star is -1 and five are 1; NaN without a rating."""
    return np.clip((region.reviews.rating.to_numpy(float) - 3) / 2, -1, 1)


def built_in_head(encoder: str | None) -> SentimentHead | None:
    """The head that the built-in examples give this encoder, or None if it has not encoded them."""
    try:
        return _fit_examples(encoder)
    except LookupError:
        return None


def fit_head(region: Region, rows: Rows = slice(None)) -> SentimentHead | None:
    """The built-in head, corrected by the ratings of these `rows`: a few move it little, and none not at all.

    The target takes four stars as five, since their texts read alike, and three as a mild complaint. The
    commoner side, praise as a rule, is weighted down to the rarer, or complaints would score above 0. So
    ratings that are all on one side teach nothing.
    """
    if region.embeddings is None:
        return None
    stars, built_in = star_scores(region), built_in_head(region.encoder)
    rows = np.arange(len(stars))[rows]
    rows = rows[~np.isnan(stars[rows] + region.embeddings[rows, 0])][-LATEST_RATINGS:]
    embeddings, target = region.embeddings[rows], np.interp(stars[rows], [-0.5, 0, 0.5], [-1, -0.5, 1])
    good = (target > 0).astype(int)
    counts = np.bincount(good, minlength=2)
    if not counts.min():
        return built_in
    weight, texts = counts.min() / counts[good], region.reviews.text.iloc[rows]

    prior = built_in.weights if built_in else np.zeros(embeddings.shape[1] + 1, np.float32)
    weights = prior + ridge(
        embeddings, target - _apply(prior, embeddings), weight, RATING_PENALTY, BIAS_PENALTY
    )
    wording = fit_wording(texts, target, weight)
    # Both terms aim at the whole target. Scaling their sum to the first keeps one scale as ratings pile up.
    meaning = _apply(weights, embeddings)
    both = meaning + score_wording(wording, texts)
    scale = float(np.sqrt(weight @ meaning**2 / (weight @ both**2))) if both.any() else 1.0
    return SentimentHead(scale * weights, scale * wording)


def running_scores(region: Region) -> np.ndarray:
    """Each review's sentiment by a head that has seen only the ratings of earlier days, else by its stars.

    So a later review never changes an earlier score. The head is refitted as the reviews grow by a quarter.
    """
    scores, days, start = star_scores(region), region.reviews.date.to_numpy(), 0
    while start < len(days):
        last = min(int(start * REFIT_GROWTH) + REFIT_REVIEWS, len(days) - 1)
        end = int(days.searchsorted(days[last], "right"))
        if head := fit_head(region, slice(start)):
            scores[start:end] = head.scores(region, slice(start, end))
        start = end
    return scores


@cache
def _fit_examples(encoder: str | None) -> SentimentHead:
    if (examples := example_embeddings(encoder)) is None:
        raise LookupError(encoder)  # Raising keeps the miss out of the cache.
    sentiment = read_examples().sentiment.to_numpy()
    return SentimentHead(ridge(examples, sentiment, np.ones(len(examples)), EXAMPLE_PENALTY))


def _apply(weights: np.ndarray, embeddings: np.ndarray) -> np.ndarray:
    # Unlike BLAS, einsum rounds a row the same way however many rows follow it.
    return np.einsum("rc,c->r", embeddings, weights[:-1]).astype(float) + weights[-1]
