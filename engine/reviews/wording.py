"""Runs of one to three characters, hashed: the turns of phrase that a sentence embedding blurs.

They need no word breaks and no vocabulary, so they serve any language.
"""

import numpy as np
import pandas as pd
from scipy import sparse

# Saved readers hold weights by hash, so a change here needs a new model format.
BITS = 16
LONGEST_RUN = 3
LONGEST_CHARACTERS = 400
TEXTS_AT_ONCE = 4000
PENALTY = 1.0
# 2³² over the golden ratio, which spreads neighbouring code points over the top bits.
MIXER = np.uint32(2654435761)


def fit_wording(texts: pd.Series, target: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """A weight for each hashed run, by ridge regression on TF-IDF. A run in one text alone gets none."""
    from scipy.sparse.linalg import lsqr

    runs, root = _count_runs(texts), np.sqrt(weight)
    runs.sum_duplicates()
    seen = np.bincount(runs.indices, minlength=2**BITS)
    rarity = np.log((len(texts) + 1) / (seen + 1)) * (seen > 1)
    rarity /= np.sqrt(np.square(runs.data * rarity[runs.indices]).sum() / len(texts)) or 1
    design = (runs * rarity * root[:, None]).tocsr()
    return (lsqr(design, target * root, np.sqrt(PENALTY), atol=1e-4, btol=1e-4)[0] * rarity).astype(
        np.float32
    )


def score_wording(weights: np.ndarray, texts: pd.Series) -> np.ndarray:
    scores = np.empty(len(texts))
    for start in range(0, len(texts), TEXTS_AT_ONCE):
        part = slice(start, start + TEXTS_AT_ONCE)
        scores[part] = _count_runs(texts.iloc[part]) @ weights
    return scores


def _count_runs(texts: pd.Series) -> sparse.csr_array:
    """[text, 2^BITS]: the count of each hashed run, over the root of the text's number of runs."""
    # Padding ends each text, so that no run reaches into the next.
    padded = texts.fillna("").str.slice(0, LONGEST_CHARACTERS).str.lower() + " " * LONGEST_RUN
    lengths = padded.str.len().to_numpy(np.int32)
    codes = np.frombuffer("".join(padded.tolist()).encode("utf-32-le"), "<u4")
    runs, state = np.empty((len(codes), LONGEST_RUN), np.int32), np.zeros(len(codes), np.uint32)
    for back in range(LONGEST_RUN):
        state = (state ^ np.r_[np.full(back, ord(" "), np.uint32), codes[: len(codes) - back]]) * MIXER
        runs[:, back] = state >> (32 - BITS)
    sizes = lengths * LONGEST_RUN
    values = np.repeat(1 / np.sqrt(sizes, dtype=np.float32), sizes)
    return sparse.csr_array((values, runs.ravel(), np.r_[0, sizes.cumsum()]), (len(texts), 2**BITS))
