"""The sentiment head (DSGAT-LSTM, Eq. 3), as a vector of weights with the bias last."""

from functools import cache

import numpy as np

from engine.core.region import Region
from engine.reviews.examples import example_embeddings, read_examples

# Penalties count reviews: this much evidence, in each direction, is needed to move a weight.
EXAMPLE_PENALTY, RATING_PENALTY, BIAS_PENALTY = 10.0, 3.0, 20.0
# Least squares pulls scores towards 0; this puts plain praise and complaint near ±0.8.
GAIN = 1.5
LATEST_RATINGS = 20_000
REFIT_GROWTH, REFIT_REVIEWS = 1.25, 20


def star_scores(region: Region) -> np.ndarray:
    """One star is -1 and five are 1; NaN without a rating."""
    return np.clip((region.reviews.rating.to_numpy(float) - 3) / 2, -1, 1)


def text_scores(head: np.ndarray, embeddings: np.ndarray) -> np.ndarray:
    """tanh(x), which is the paper's 2σ(2x) - 1."""
    # Unlike BLAS, einsum rounds a row the same way however many rows follow it.
    return np.tanh(GAIN * (np.einsum("rc,c->r", embeddings, head[:-1]).astype(float) + head[-1]))


def built_in_head(encoder: str | None) -> np.ndarray | None:
    """The head that the built-in examples give this encoder, or None if it has not encoded them."""
    try:
        return _fit_examples(encoder)
    except LookupError:
        return None


@cache
def _fit_examples(encoder: str | None) -> np.ndarray:
    if (examples := example_embeddings(encoder)) is None:
        raise LookupError(encoder)  # Raising keeps the miss out of the cache.
    return ridge(examples, read_examples().sentiment.to_numpy(), np.ones(len(examples)), EXAMPLE_PENALTY)


def fit_head(embeddings: np.ndarray, stars: np.ndarray, prior: np.ndarray | None) -> np.ndarray | None:
    """Correct `prior` by what the ratings show, so that a few move it little and none leave it as it is.

    The target takes four stars as five, since their texts read alike, and three as a mild complaint. The
    commoner side, praise as a rule, is weighted down to the rarer, or complaints would score above 0. So
    ratings that are all on one side teach nothing.
    """
    rows = np.flatnonzero(~np.isnan(stars) & ~np.isnan(embeddings[:, 0]))[-LATEST_RATINGS:]
    embeddings, target = embeddings[rows], np.interp(stars[rows], [-0.5, 0, 0.5], [-1, -0.5, 1])
    good = (target > 0).astype(int)
    counts = np.bincount(good, minlength=2)
    if not counts.min():
        return prior
    weight = counts.min() / counts[good]
    prior = np.zeros(embeddings.shape[1] + 1, np.float32) if prior is None else prior
    residual = target - embeddings @ prior[:-1] - prior[-1]
    return prior + ridge(embeddings, residual, weight, RATING_PENALTY, BIAS_PENALTY)


def running_scores(region: Region) -> np.ndarray:
    """Each review's sentiment by a head that has seen only the ratings of earlier days, else by its stars.

    So a later review never changes an earlier score. The head is refitted as the reviews grow by a quarter.
    """
    stars = star_scores(region)
    if region.embeddings is None:
        return stars
    scores, days, start = np.full(len(stars), np.nan), region.reviews.date.to_numpy(), 0
    prior = built_in_head(region.encoder)
    while start < len(days):
        last = min(int(start * REFIT_GROWTH) + REFIT_REVIEWS, len(days) - 1)
        end = int(days.searchsorted(days[last], "right"))
        if (head := fit_head(region.embeddings[:start], stars[:start], prior)) is not None:
            scores[start:end] = text_scores(head, region.embeddings[start:end])
        start = end
    return np.where(np.isnan(scores), stars, scores)


def ridge(
    inputs: np.ndarray, target: np.ndarray, weight: np.ndarray, penalty: float, bias_penalty: float = 0.0
) -> np.ndarray:
    """Weighted ridge regression: [channel + 1, ...] for `target` [row, ...], with the bias last.

    `penalty` is relative to the inputs' total variance, which differs a hundredfold between encoders.
    """
    mean = inputs.mean(axis=0)
    root = np.sqrt(weight, dtype=np.float32)[:, None]
    design = np.c_[inputs - mean, np.ones(len(inputs), np.float32)] * root
    gram = (design.T @ design).astype(float)
    variance = max(np.trace(gram[:-1, :-1]) / weight.sum(), 1e-6)
    gram += np.diag(np.r_[np.full(len(mean), penalty * variance), bias_penalty])
    solved = np.linalg.solve(gram, (design * root).T @ target.astype(np.float32))
    solved[-1] -= mean @ solved[:-1]
    return solved.astype(np.float32)
