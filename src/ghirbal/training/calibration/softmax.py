"""The one calibrator: an inverse temperature, and an offset for each column, by maximum likelihood."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, logsumexp, softmax

# What turns an SVM's scores into fair probabilities on real labels, give or take a third.
USUAL_INVERSE_TEMPERATURE = 4.5
# Normal priors on the inverse temperature's logarithm and on the offsets, as one over their variance.
TEMPERATURE_PRIOR, OFFSET_PRIOR = 4.0, 1.0
# Macro-F1 is highest when a topic's probability is divided by about this power of its share.
FAVOUR_TO_SMALL_TOPICS = 0.4


class Calibration(NamedTuple):
    inverse_temperature: float
    offsets: NDArray[np.float64]
    mix: NDArray[np.float64]
    """The columns' shares of the texts for which the probabilities are true."""

    def logits(self, scores: NDArray) -> NDArray[np.float64]:
        return self.inverse_temperature * scores + self.offsets

    def posteriors(self, scores: NDArray) -> NDArray[np.float64]:
        return softmax(self.logits(scores), axis=1)

    def favouring_small_topics(self, n_topics: int) -> "Calibration":
        """For a more even mix of the first columns, so that the likeliest is the best bet for macro-F1."""
        favours = np.ones(len(self.mix))
        favours[:n_topics] = (self.mix[:n_topics].max() / self.mix[:n_topics]) ** FAVOUR_TO_SMALL_TOPICS
        mix = self.mix * favours
        return Calibration(self.inverse_temperature, self.offsets + np.log(favours), mix / mix.sum())


def calibrate(
    scores: NDArray,
    targets: NDArray,
    usual: float = USUAL_INVERSE_TEMPERATURE,
    stream: NDArray | None = None,
    with_offsets: bool = True,
) -> Calibration:
    """`targets` are each held-out row's column. A mask of rows × columns gives each column its own sigmoid.

    With the scores of a `stream`, the probabilities are made true of that, under its own mix. A labelled row
    is then a draw from its column, whose density is the stream's times that column's probability over its
    share, so a column needs no labelled rows. With no rows at all, the result is the `usual` temperature.
    """
    n_columns = scores.shape[1]
    sizes = (
        targets.sum(axis=0) if targets.ndim == 2 else np.bincount(targets % n_columns, minlength=n_columns)
    )
    prior = np.append(TEMPERATURE_PRIOR, np.full(n_columns, OFFSET_PRIOR))

    def objective(parameters: NDArray) -> tuple[float, NDArray]:
        factor, offsets = usual * np.exp(parameters[0]), parameters[1:]
        losses, slopes = _log_loss(factor * scores + offsets, targets)
        value, gradient = losses.sum(), np.append(factor * (slopes * scores).sum(), slopes.sum(axis=0))
        if stream is not None:
            logs = log_softmax(factor * stream + offsets, axis=1)
            log_totals = logsumexp(logs, axis=0)
            slopes = np.exp(logs - log_totals) * sizes
            slopes -= np.exp(logs) * slopes.sum(axis=1, keepdims=True)
            value += sizes @ log_totals
            gradient += np.append(factor * (slopes * stream).sum(), slopes.sum(axis=0))
        return value + prior @ parameters**2 / 2, gradient + prior * parameters

    best = np.zeros(len(prior))
    if len(scores):
        bounds = [(-12, 12)] + [(-12 * with_offsets, 12 * with_offsets)] * n_columns
        best = minimize(objective, best, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-7}).x
    found = Calibration(float(usual * np.exp(best[0])), best[1:], np.zeros(0))
    counts, total = (
        (sizes, len(scores)) if stream is None else (found.posteriors(stream).sum(axis=0), len(stream))
    )
    return found._replace(mix=(counts + 0.5) / (total + n_columns / 2))


def calibrated_loss(scores: NDArray, targets: NDArray) -> float:
    """Log loss, leaning to small topics. On few rows it is far steadier than macro-F1."""
    calibration = calibrate(scores, targets)
    weights = None if targets.ndim == 2 else calibration.mix[targets] ** -0.5
    return float(np.average(_log_loss(calibration.logits(scores), targets)[0], weights=weights))


def _log_loss(logits: NDArray, targets: NDArray) -> tuple[NDArray, NDArray]:
    """Each row's loss, and its derivative by each logit."""
    if targets.ndim == 2:
        return (np.logaddexp(0, logits) - targets * logits).sum(axis=1), expit(logits) - targets
    logs, rows = log_softmax(logits, axis=1), np.arange(len(targets))
    slopes = np.exp(logs)
    slopes[rows, targets] -= 1
    return -logs[rows, targets], slopes
