"""Ridge regression on embeddings."""

import numpy as np


def ridge(
    inputs: np.ndarray, target: np.ndarray, weight: np.ndarray, penalty: float, bias_penalty: float = 0.0
) -> np.ndarray:
    """Weighted ridge regression: [channel + 1, ...] for `target` [row, ...], with the bias last.

    `penalty` is relative to the inputs' total variance, which differs a hundredfold between encoders.
    """
    mean = inputs.mean(axis=0, dtype=np.float32)
    root = np.sqrt(weight, dtype=np.float32)[:, None]
    design = np.c_[inputs - mean, np.ones(len(inputs), np.float32)] * root
    gram = (design.T @ design).astype(float)
    variance = max(np.trace(gram[:-1, :-1]) / weight.sum(), 1e-6)
    gram += np.diag(np.r_[np.full(len(mean), penalty * variance), bias_penalty])
    solved = np.linalg.solve(gram, (design * root).T @ target.astype(np.float32))
    solved[-1] -= mean @ solved[:-1]
    return solved.astype(np.float32)
