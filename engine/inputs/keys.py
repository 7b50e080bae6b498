"""Rows that agree in several columns, as one key."""

import numpy as np
import pandas as pd


def combine(*keys: np.ndarray) -> np.ndarray:
    """One code, from 0, for each distinct combination."""
    codes, size = np.zeros(len(keys[0]), np.int64), 1
    for key in keys:
        if (key == key[:1]).all() or (pd.isna(key[0]) and pd.isna(key).all()):
            continue
        own, distinct = pd.factorize(key, use_na_sentinel=False)
        codes, size = codes * len(distinct) + own, size * len(distinct)
        if size > 4 * len(codes):
            codes, distinct = pd.factorize(codes)
            size = len(distinct)
    # Counting closes the gaps between codes several times as fast as hashing does.
    used = np.zeros(size, bool)
    used[codes] = True
    return codes if used.all() else (np.cumsum(used) - 1)[codes]


def distinct(*keys: np.ndarray) -> int:
    return int(combine(*keys).max()) + 1
