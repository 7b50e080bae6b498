"""What a model takes from each review: a sentiment and a short embedding (DSGAT-LSTM, Eq. 2-3)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.core.region import Region
from engine.reviews.encoding import has_text
from engine.reviews.head import Rows, SentimentHead, built_in_head, fit_head, star_scores

CHANNELS = 16
LATEST_EMBEDDINGS = 20_000
# A direction that is known from fewer reviews than this is noise, and unit scale would magnify it.
REVIEWS_PER_CHANNEL = 4


@dataclass(frozen=True, eq=False)
class ReviewReader:
    """A sentiment head and a PCA, fitted on one history and bound to the encoder that it had.

    The paper does not say how the head is trained: here it is the built-in head, corrected by the history's
    star ratings. Embeddings are reduced by PCA, which keeps the trainable pooling cheap.

    Unfitted, it scores any encoder's embeddings with the built-in head. Fitted on a history that was not
    encoded, it keeps to stars, as the model beside it learned to.
    """

    fitted: bool = False
    encoder: str = ""
    head: SentimentHead | None = None
    mean: np.ndarray | None = None
    components: np.ndarray | None = None

    @classmethod
    def fit(cls, history: Region) -> Self:
        embeddings = history.embeddings
        if embeddings is None or not len(rows := np.flatnonzero(~np.isnan(embeddings[:, 0]))):
            return cls(fitted=True)
        mean, components = _fit_components(embeddings[rows[-LATEST_EMBEDDINGS:]])
        return cls(True, history.encoder or "", fit_head(history), mean, components)

    def scores(self, region: Region) -> np.ndarray:
        """Each review's sentiment in [-1, 1]: from its text if encoded, else from its stars, else NaN."""
        head = self._head_for(region)
        return head.scores(region) if head else star_scores(region)

    def reduce(self, region: Region, rows: Rows = slice(None)) -> np.ndarray | None:
        """[review, CHANNELS] for these `rows`, 0 if not yet encoded; None without this encoder's vectors."""
        if region.embeddings is None or self.components is None or not self._matches(region):
            return None
        return np.nan_to_num((region.embeddings[rows] - self.mean) @ self.components).astype(np.float32)

    def describe(self, region: Region) -> str:
        """Where the sentiment of `region` comes from, and what would improve it."""
        if region.reviews.empty:
            return "There are no reviews, so there is no sentiment."
        if region.embeddings is not None and self._head_for(region) is not None:
            waiting = (np.isnan(region.embeddings[:, 0]) & has_text(region)).sum()
            return f"Sentiment comes from the review texts, read by {region.encoder or 'an encoder'}." + (
                f" Not yet encoded: {waiting:,}, for which star ratings stand in." if waiting else ""
            )
        rated = region.reviews.rating.notna().any()
        source = "Sentiment comes from star ratings" if rated else "There is no sentiment and no star rating"
        if region.embeddings is None:
            return f"{source}: the review texts are not encoded yet."
        learned = f"with {self.encoder}" if self.encoder else "without review texts"
        return f"{source}: the model was trained {learned}. Train it again to use {region.encoder}."

    def to_arrays(self) -> dict[str, np.ndarray]:
        if not self.fitted:
            return {}
        name = np.frombuffer(self.encoder.encode(), np.uint8)
        arrays = {"encoder": name, "mean": self.mean, "components": self.components}
        arrays |= vars(self.head) if self.head else {}
        return {key: array for key, array in arrays.items() if array is not None}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        if not arrays:
            return cls()
        head = SentimentHead(arrays["weights"], arrays.get("wording")) if "weights" in arrays else None
        return cls(
            True, arrays["encoder"].tobytes().decode(), head, arrays.get("mean"), arrays.get("components")
        )

    def _matches(self, region: Region) -> bool:
        return (region.encoder or "") == self.encoder

    def _head_for(self, region: Region) -> SentimentHead | None:
        if not self.fitted:
            return built_in_head(region.encoder)
        return self.head if self._matches(region) else None


def _fit_components(embeddings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean, and the [encoder channel, CHANNELS] map onto principal components of unit variance."""
    from sklearn.decomposition import PCA

    components = np.zeros((embeddings.shape[1], CHANNELS), np.float32)
    count = min(CHANNELS, embeddings.shape[1], len(embeddings) // REVIEWS_PER_CHANNEL)
    if count and np.ptp(embeddings, axis=0).any():
        pca = PCA(count, svd_solver="covariance_eigh").fit(embeddings.astype(float))
        kept = pca.explained_variance_ratio_ > 1e-6
        components[:, : kept.sum()] = pca.components_[kept].T / np.sqrt(pca.explained_variance_[kept])
    return embeddings.mean(axis=0, dtype=float).astype(np.float32), components
