"""The likelihood of a spatial panel at a given ρ or λ, with all else at its best, in linear memory.

spreg builds a days × days matrix and needs a panel without gaps. Here the Jacobian is that of one day, times
the number of days, and a gap is integrated out, which for normal errors is exact: fill it with its best
value, and take half the log-determinant of the gaps' precision from the Jacobian.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg, splu

from engine.spatial.panel import Panel

Kind = Literal["sar", "sem", "sdm"]
DENSE_SPOTS = 500
# Past this many pairs of gaps on the same day, their determinant is estimated from a sample of days.
GAP_PAIRS = 2_000_000
# No spot may outweigh the usual one by more than 25 to 1.
SMALLEST_SCALE = 0.2


@dataclass(frozen=True, eq=False)
class Point:
    """The best β at one value of ρ or λ, its scaled residuals [day, spot], and each day's log-likelihood."""

    coefficients: np.ndarray
    residuals: np.ndarray
    variance: float
    daily: np.ndarray


def log_determinant(weights: sparse.csr_array, rho: float) -> float:
    """ln det(I - ρW). Its diagonal outweighs the rest of each row, so it needs no pivoting."""
    system = sparse.csc_array(sparse.eye_array(weights.shape[0]) - rho * weights)
    factors = splu(system, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    return float(np.log(np.abs(factors.U.diagonal())).sum())


class Likelihood:
    """SDM-LSTM, Eq. 1-3, as a function of `rho`, which stands for λ in an SEM.

    Day effects go by the Lee-Yu transformation: a day has one spot fewer, and the Jacobian loses ln(1 - ρ).
    Plain demeaning would find ρ far below 0 in the noise of a few spots.
    """

    def __init__(self, panel: Panel, kind: Kind) -> None:
        self.panel, self.kind, self.by_day = panel, kind, panel.effects == "all"
        design = panel.design(durbin=kind == "sdm")
        self.terms = list(design)
        self.design = np.reshape(list(design.values()), (len(design), *panel.outcome.shape))
        self.gaps = np.isnan(panel.outcome)
        self.filled = np.where(self.gaps, np.nanmean(panel.outcome, axis=0), panel.outcome)
        self.sizes = (~self.gaps).sum(axis=1) - self.by_day
        self.scales = np.ones(len(panel.spot_ids))
        self.weights = panel.weights.toarray() if len(self.scales) <= DENSE_SPOTS else panel.weights
        self._gap_groups, self._gap_days = _group_gaps(self.gaps)

    def at(self, rho: float) -> Point:
        design = self.regressors(rho)
        self.filled = self._fill(self.filled, rho, design)
        coefficients, residuals = _regress(self._filter(self.filled, rho), design)
        squares = (residuals**2).sum(axis=1)
        variance = max(squares.sum() / self.sizes.sum(), 1e-12)
        daily = self._jacobian(rho) - (self.sizes * np.log(2 * np.pi * variance) + squares / variance) / 2
        return Point(coefficients, residuals, variance, daily)

    def rescale(self, point: Point) -> float:
        """Move each spot's scale to the size of its residuals, and return the largest relative change.

        With one variance for all, quiet and noisy spots side by side would bias ρ.
        """
        precision = ~self.gaps / self.scales**2
        freedom = (~self.gaps - precision / precision.sum(axis=1, keepdims=True)).sum(axis=0)
        scales = self.scales * np.sqrt((point.residuals**2).sum(axis=0) / freedom + 1e-12)
        before, self.scales = self.scales, np.maximum(scales / np.median(scales), SMALLEST_SCALE)
        return float(np.abs(self.scales / before - 1).max())

    def regressors(self, rho: float) -> np.ndarray:
        """[term, day, spot] on the scale of the residuals. An SEM filters them as it does the outcome."""
        if self.kind == "sem" and self.terms:
            return np.stack([self._filter(values, rho) for values in self.design])
        return self._whiten(self.design)

    def informative(self, values: np.ndarray, rho: float) -> np.ndarray:
        """A regressor from `regressors`, less the part that filling the gaps could mimic."""
        if not self.gaps.any():
            return values
        return values + self._filter(self._best_step(values, rho, self.design[:0]), rho)

    def _whiten(self, values: np.ndarray) -> np.ndarray:
        if not self.by_day:
            return values
        scaled, shared = values / self.scales, self._shared()
        scaled -= (scaled @ shared)[..., None] * shared
        return scaled

    def _shared(self) -> np.ndarray:
        """The direction in which a day effect moves the scaled residuals."""
        return 1 / self.scales / np.linalg.norm(1 / self.scales)

    def _filter(self, values: np.ndarray, rho: float) -> np.ndarray:
        return self.panel.within(self._whiten(values - rho * (values @ self.weights.T)))

    def _fill(self, values: np.ndarray, rho: float, design: np.ndarray) -> np.ndarray:
        return values + self._best_step(self._filter(values, rho), rho, design) if self.gaps.any() else values

    def _best_step(self, filtered: np.ndarray, rho: float, design: np.ndarray) -> np.ndarray:
        """The change at the gaps, [day, spot], that leaves the least residual: by conjugate gradients."""
        step, cells = np.zeros(self.gaps.shape), np.flatnonzero(self.gaps)
        scale, inverse = self.scales[cells % len(self.scales)], _inverse_gram(design)

        def spread(vector: np.ndarray) -> np.ndarray:
            step.flat[cells] = vector * scale
            return step

        def gradient(values: np.ndarray) -> np.ndarray:
            residuals = _regress(values, design, inverse)[1] / self.scales
            return (residuals - rho * (residuals @ self.weights)).take(cells) * scale

        def precondition(vector: np.ndarray) -> np.ndarray:
            """Solve each spot alone, since beside a long gap its trend hangs on very few days."""
            loads = (self.panel.basis.T @ spread(vector)).T[..., None]
            return vector + (self.panel.basis @ (self._looseness @ loads)[..., 0].T).take(cells) / scale

        def normal(vector: np.ndarray) -> np.ndarray:
            return gradient(self._filter(spread(vector), rho))

        system, guide = (
            LinearOperator((len(cells),) * 2, job, dtype=float) for job in (normal, precondition)
        )
        tolerance = 1e-4 * filtered.std() * np.sqrt(len(cells))
        return spread(cg(system, -gradient(filtered), atol=tolerance, maxiter=100, M=guide)[0])

    @cached_property
    def _looseness(self) -> np.ndarray:
        """For each spot, the inverse Gram matrix of the panel's basis over the days that it was counted."""
        grams = [self.panel.basis[seen].T @ self.panel.basis[seen] for seen in ~self.gaps.T]
        return np.linalg.pinv(grams, rtol=1e-9, hermitian=True)

    def _jacobian(self, rho: float) -> np.ndarray:
        whole = log_determinant(self.panel.weights, rho) - np.log(self.scales).sum()
        if self.by_day:
            whole -= np.log((1 - rho) * np.linalg.norm(1 / self.scales))
        return whole - self._gap_determinants(rho) / 2

    def _gap_determinants(self, rho: float) -> np.ndarray:
        """ln det of the precision of each day's gaps. A day outside the sample gets the mean for a gap."""
        counts = self.gaps.sum(axis=1)
        if not counts.any():
            return np.zeros(len(counts))
        root = sparse.diags_array(1 / self.scales) @ (sparse.eye_array(len(self.scales)) - rho * self.weights)
        precision, shared = root.T @ root, self.by_day * (root.T @ self._shared())
        if sparse.issparse(precision):
            precision.sort_indices()
        found = np.full(len(counts), np.nan)
        for days, spots in self._gap_groups:
            rows, columns = np.broadcast_arrays(spots[:, :, None], spots[:, None, :])
            blocks = precision[rows.ravel(), columns.ravel()].reshape(rows.shape)
            found[days] = np.linalg.slogdet(blocks - shared[rows] * shared[columns])[1]
        each = np.mean(found[self._gap_days] / counts[self._gap_days])
        return np.where(np.isnan(found), each * counts, found)


def _group_gaps(gaps: np.ndarray) -> tuple[list[tuple[np.ndarray, np.ndarray]], np.ndarray]:
    """Days with as many gaps as each other, and those gaps' spots; then the days drawn, evenly by gap."""
    counts = gaps.sum(axis=1)
    drawn = np.flatnonzero(counts)
    if (pairs := (counts**2).sum()) > GAP_PAIRS:
        order, size = np.argsort(counts, kind="stable"), max(8, int(GAP_PAIRS * len(drawn) / pairs))
        drawn = order[np.searchsorted(counts[order].cumsum(), (np.arange(size) + 0.5) / size * counts.sum())]
    days = np.unique(drawn)
    groups = [days[counts[days] == count] for count in np.unique(counts[days])]
    return [(group, np.nonzero(gaps[group])[1].reshape(len(group), -1)) for group in groups], drawn


def _inverse_gram(design: np.ndarray) -> np.ndarray:
    return np.linalg.inv(np.tensordot(design, design, ((1, 2), (1, 2))))


def _regress(
    values: np.ndarray, design: np.ndarray, inverse: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    coefficients = (_inverse_gram(design) if inverse is None else inverse) @ np.tensordot(design, values)
    return coefficients, values - np.tensordot(coefficients, design, 1)
