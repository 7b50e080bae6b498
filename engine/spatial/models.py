"""Panel SAR, SEM and SDM by maximum likelihood, and the tests between them (SDM-LSTM, Eq. 1-3)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import special

from engine.spatial.likelihood import Kind, Likelihood, Point
from engine.spatial.panel import Panel, lag_name

LIMIT = 0.99
STEP = 0.005
TOLERANCE = 2e-4
ROUNDS = 40
# Days are not independent, so errors are clustered in this many runs of consecutive days.
BLOCKS = 40


@dataclass(frozen=True, eq=False)
class SpatialFit:
    """`estimates` and `covariance` hold β, then θ as `W_<regressor>`, then `rho` or `lambda`."""

    kind: Kind
    panel: Panel
    estimates: pd.Series
    covariance: np.ndarray
    log_likelihood: float
    notes: tuple[str, ...]

    @property
    def strength(self) -> float:
        """ρ, or λ for an SEM."""
        return float(self.estimates.iloc[-1])

    @property
    def regressors(self) -> list[str]:
        """Those that the fit kept."""
        return [name for name in self.panel.regressors if name in self.estimates]

    @property
    def aic(self) -> float:
        return 2 * len(self.estimates) - 2 * self.log_likelihood

    def to_frame(self) -> pd.DataFrame:
        """`term, estimate, std_error, p_value`."""
        errors = np.sqrt(np.diag(self.covariance))
        columns = {
            "term": self.estimates.index,
            "estimate": self.estimates.to_numpy(),
            "std_error": errors,
            "p_value": two_sided(self.estimates.to_numpy() / errors),
        }
        return pd.DataFrame(columns)


@dataclass(frozen=True, eq=False)
class _Slope:
    """The likelihood about one value of ρ: each day's score, the information, and how β follows ρ."""

    point: Point
    scores: np.ndarray
    information: float
    drift: np.ndarray

    @classmethod
    def at(cls, likelihood: Likelihood, rho: float) -> Self:
        below, point, above = (likelihood.at(rho + step) for step in (-STEP, 0, STEP))
        return cls(
            point,
            (above.daily - below.daily) / (2 * STEP),
            float((2 * point.daily - above.daily - below.daily).sum() / STEP**2),
            (above.coefficients - below.coefficients) / (2 * STEP),
        )


def fit_panel(panel: Panel, kind: Kind = "sdm") -> SpatialFit:
    """Climb the likelihood by Newton's method, and with each step refresh the spots' variances."""
    likelihood, rho = Likelihood(panel, kind), 0.0
    for _ in range(ROUNDS):
        moved = likelihood.rescale(likelihood.at(rho)) if panel.effects == "all" else 0
        slope = _Slope.at(likelihood, rho)
        step = np.clip(slope.scores.sum() / max(slope.information, 1e-9), -0.4, 0.4)
        step = np.clip(rho + step, max(-LIMIT, (rho - 1) / 2), min(LIMIT, (rho + 1) / 2)) - rho
        rho += step
        if settled := abs(step) < TOLERANCE and moved < 0.01:
            break

    name = "lambda" if kind == "sem" else "rho"
    notes = [*panel.notes, *_dropped(panel, likelihood.terms, kind)]
    if not settled or abs(rho) > LIMIT - STEP or slope.information <= 0:
        notes.append(f"The data do not pin {name} down between -1 and 1, so do not rely on this fit.")
    textbook = panel.effects == "spot" and not likelihood.gaps.any()
    covariance = (_textbook_covariance if textbook else _clustered_covariance)(likelihood, rho, slope)
    estimates = pd.Series([*(slope.point.coefficients + step * slope.drift), rho], [*likelihood.terms, name])
    return SpatialFit(kind, panel, estimates, covariance, float(slope.point.daily.sum()), tuple(notes))


def lm_tests(panel: Panel) -> pd.DataFrame:
    """`statistic` and `p_value` of the LM tests for a spatial lag and a spatial error, against neither.

    Each robust test allows for the other kind, and is NaN with no regressor to tell the two apart. Scores are
    clustered as the standard errors are.
    """
    lagged, errors = Likelihood(panel, "sar"), Likelihood(panel, "sem")
    for _ in range(5 if panel.effects == "all" else 0):
        lagged.rescale(lagged.at(0))
    errors.scales, errors.filled = lagged.scales, lagged.filled
    lag, error = _Slope.at(lagged, 0), _Slope.at(errors, 0)
    scores = {"lag": lag.scores, "error": error.scores}
    if lagged.terms:
        scores["robust lag"] = lag.scores - error.scores
        scores["robust error"] = error.scores - lag.scores * error.information / lag.information
    statistic = pd.Series(
        {name: daily.sum() ** 2 / _clustered(daily[None], panel).item() for name, daily in scores.items()},
        ["lag", "error", "robust lag", "robust error"],
    )
    return pd.DataFrame({"statistic": statistic, "p_value": two_sided(statistic.to_numpy() ** 0.5)})


def choose_kind(aic: pd.Series[float], tests: pd.DataFrame) -> Kind:
    """The robust LM tests choose between SAR and SEM. SDM holds both, and wins if its AIC is lower."""
    simpler: Kind = "sem" if tests.statistic["robust error"] > tests.statistic["robust lag"] else "sar"
    return "sdm" if aic["sdm"] < aic[simpler] - 1e-6 else simpler


def two_sided(z: np.ndarray) -> np.ndarray:
    return 2 * special.ndtr(-np.abs(z))


def _dropped(panel: Panel, terms: list[str], kind: Kind) -> list[str]:
    notes = []
    if absorbed := [name for name in panel.regressors if name not in terms]:
        notes.append(f"Absorbed by the effects or by other regressors, and left out: {', '.join(absorbed)}.")
    repeated = [name for name in panel.regressors if name in terms and lag_name(name) not in terms]
    if repeated and kind == "sdm":
        notes.append(f"The same next door as at the spot, so with no W term: {', '.join(repeated)}.")
    if not terms:
        notes.append("No regressor varies by spot, so the spatial term is fitted alone.")
    return notes


def _clustered(influence: np.ndarray, panel: Panel) -> np.ndarray:
    """The covariance of the sum of each day's influence, [term, day]."""
    days = influence.shape[1]
    blocks = min(BLOCKS, days)
    centred = influence - influence.mean(axis=1, keepdims=True)
    sums = np.add.reduceat(centred, np.arange(blocks) * days // blocks, axis=1)
    return sums @ sums.T * blocks / (blocks - 1) * days / (days - panel.basis.shape[1])


def _clustered_covariance(likelihood: Likelihood, rho: float, slope: _Slope) -> np.ndarray:
    influence = slope.scores[None] / max(slope.information, 1e-9)
    if likelihood.terms:
        design = np.stack([likelihood.informative(values, rho) for values in likelihood.regressors(rho)])
        gram = np.tensordot(design, design, ((1, 2), (1, 2)))
        own = np.linalg.solve(gram, np.einsum("kds,ds->kd", design, slope.point.residuals))
        influence = np.r_[own + slope.drift[:, None] * influence, influence]
    return _clustered(influence, likelihood.panel)


def _textbook_covariance(likelihood: Likelihood, rho: float, slope: _Slope) -> np.ndarray:
    """The inverse of the information matrix, for independent errors of one variance."""
    (days, spots), weights = likelihood.gaps.shape, likelihood.panel.weights.toarray()
    feedback = np.linalg.solve(np.eye(spots) - rho * weights, weights)
    design = likelihood.regressors(rho)
    explained = np.tensordot(slope.point.coefficients, design, 1) * (likelihood.kind != "sem")
    columns = np.r_[design, (explained @ feedback.T)[None]].reshape(len(design) + 1, -1)
    information = columns @ columns.T / slope.point.variance
    traces = (feedback * (feedback + feedback.T)).sum() - 2 * np.trace(feedback) ** 2 / spots
    information[-1, -1] += days * traces
    return np.linalg.inv(information)
