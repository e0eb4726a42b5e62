"""A logistic regression for each answer, with a random intercept for each group."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit, log_expit, softmax

# The weakly informative scale of Gelman et al. (2008), for the coefficients.
PRIOR_SCALE = 2.5
# The standard deviations of the intercepts that are tried, from next to none to several nats.
SPREADS = np.geomspace(0.05, 3, 9)
MOST_STEPS, TOLERANCE = 50, 1e-3


class Observations(NamedTuple):
    predictors: NDArray[np.float64]
    """Rows × answers × predictors."""
    truth: NDArray[np.float64]
    """Rows × answers."""
    groups: NDArray[np.integer]
    members: csr_array
    """Groups × rows: how much each row counts."""
    expected: NDArray[np.float64]
    """The coefficients' prior means."""


class Posterior(NamedTuple):
    """Laplace's approximation. Given the coefficients, the groups' intercepts are independent."""

    coefficients: NDArray[np.float64]
    """Answers × predictors."""
    covariance: NDArray[np.float64]
    intercepts: NDArray[np.float64]
    """Groups × answers."""
    precisions: NDArray[np.float64]
    couplings: NDArray[np.float64]
    """Groups × answers × predictors: how far an intercept falls as a coefficient rises."""
    log_evidence: float


def likely_spread(seen: Observations) -> float:
    """How much the groups differ: the posterior mean of the variance under a half-Cauchy prior, rooted."""
    used = np.unique(seen.groups)
    seen = seen._replace(groups=np.searchsorted(used, seen.groups), members=seen.members[used])
    # A row's answers add up to 1, so one of them says nothing new.
    distinct = 1 - 1 / max(int(np.count_nonzero(seen.truth.any(axis=0))), 2)
    evidence = np.array([fit(seen, spread).log_evidence for spread in SPREADS])
    return float(np.sqrt(softmax(distinct * evidence + np.log(SPREADS / (1 + SPREADS**2))) @ SPREADS**2))


def fit(seen: Observations, spread: float) -> Posterior:
    """Newton's method, with the intercepts eliminated, so that the cost is linear in the groups."""
    x, truth, groups, members, expected = seen
    counts, (n_rows, n_answers, n_predictors) = members.sum(axis=0)[:, None], x.shape
    coefficients, intercepts = np.tile(expected, (n_answers, 1)), np.zeros((members.shape[0], n_answers))
    for _ in range(MOST_STEPS):
        logits = (x * coefficients).sum(axis=2) + intercepts[groups]
        residuals, curvatures = truth - expit(logits), expit(logits) * expit(-logits)
        precisions, pulls = members @ curvatures + spread**-2, members @ residuals - intercepts / spread**2
        curved = curvatures[..., None] * x
        crossed = (members @ curved.reshape(n_rows, -1)).reshape(-1, n_answers, n_predictors)
        couplings = crossed / precisions[..., None]
        information = (
            np.einsum("rai,raj->aij", counts[..., None] * curved, x) + np.eye(n_predictors) / PRIOR_SCALE**2
        )
        covariance = np.linalg.inv(information - np.einsum("gai,gaj->aij", couplings, crossed))
        gradient = np.einsum("ra,rai->ai", counts * residuals, x) - (coefficients - expected) / PRIOR_SCALE**2
        step = np.einsum("aij,aj->ai", covariance, gradient - np.einsum("gai,ga->ai", couplings, pulls))
        shifts = pulls / precisions - (couplings * step).sum(axis=2)
        # A whole step can overshoot where the labels are all one way.
        lengths = np.maximum(np.abs((x * step).sum(axis=2) + shifts[groups]).max(axis=0), TOLERANCE)
        coefficients += step / np.maximum(lengths, 1)[:, None]
        intercepts += shifts / np.maximum(lengths, 1)
        if lengths.max() <= TOLERANCE:
            break
    fit = (counts * (truth * log_expit(logits) + (1 - truth) * log_expit(-logits))).sum()
    penalty = ((intercepts / spread) ** 2).sum() + (((coefficients - expected) / PRIOR_SCALE) ** 2).sum()
    volume = np.linalg.slogdet(covariance)[1].sum() - np.log(precisions * spread**2).sum()
    return Posterior(
        coefficients, covariance, intercepts, precisions, couplings, fit + (volume - penalty) / 2
    )
