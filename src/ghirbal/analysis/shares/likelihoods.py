"""Turn a model's posteriors into likelihoods, which hold under any mix of topics.

A model is calibrated for the mix of its labels, where small topics hardly count. In a file any topic may be
large, so the held-out rows are calibrated again with the topics weighed more evenly.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from ghirbal.analysis.shares.estimation import likeliest_mix

FEWEST_ROWS = 30
# A row weighs its topic's size to the minus this.
EVENNESS = 0.6
# Priors, as the curvature that they add to the summed log loss.
SHARPNESS_PRIOR, OFFSET_PRIOR, MIXING_PRIOR = 10.0, 1.0, 100.0
MOST_MIXED_TOPICS = 20
# The final model saw more labels than those that scored the held-out rows, so it deserves more trust.
FINAL_SHARPNESS = 1.07
# Without held-out rows, a model is given the trust that this many for each topic would earn.
ASSUMED_LABELS = 50
# Nor can its probabilities be taken at face value. Sharper ones keep the estimate nearer to counting.
UNCHECKED_SHARPNESS = 2.5
# "No topic" is learnt from thousands of unlabelled texts. What is doubtful is where it starts, in log odds.
UNLABELLED_ROWS, DOUBT = 2000, 1.0
# Labelled rows that pass for "no topic" are false alarms, but few, so their share is shrunk by this.
TRUST_IN_FALSE_ALARMS = 0.5
# Without a stream to learn from, this share of the off-topic texts is taken to pass for the topics.
# They score like the most doubtful labelled rows: their density grows as this power of the rank in doubt.
NEIGHBOUR_SHARE, NEIGHBOUR_POWER = 0.12, 6
# The correction assumes that a topic's posts read in the file as in the labels, and it magnifies any
# difference by as much as the topics overlap. So trust grows with a text's usual evidence for its own topic
# over another, in nats: sentiment gives about 1.3, and news topics from 3.5 to 9.
EVIDENCE, TRUST = (1.0, 2.0, 3.0), (0.15, 0.25, 1.0)
# Held-out posteriors are stored in half precision, which ends here.
_LEAST = 1e-7


@dataclass(frozen=True, eq=False)
class Likelihoods:
    priors: NDArray[np.float64]
    """The mix of the model's labels. A topic at 0 is never answered."""
    labels: NDArray[np.float64]
    """The held-out rows of each topic."""
    fitted: NDArray[np.bool_]
    """The topics that were calibrated again."""
    weights: NDArray[np.float64]
    offsets: NDArray[np.float64]
    false_alarms: float = 0.0
    """The share of the other topics' texts that pass for the last, if that has no held-out rows."""
    trust: float = 1.0
    """From 0 to 1: how far to go from counting towards the corrected shares."""
    doubts: NDArray[np.float64] | None = None
    """The held-out rows' probabilities of no topic, in order, if no stream taught the model."""

    @classmethod
    def fit(
        cls, priors: NDArray, posteriors: NDArray, targets: NDArray, saw_stream: bool = True
    ) -> "Likelihoods":
        """From held-out rows, of which there may be none. `targets` are places in `priors`."""
        rows = posteriors.any(axis=1) & (priors[targets] > 0) & (len(targets) >= FEWEST_ROWS)
        posteriors, targets = posteriors[rows], targets[rows]
        sizes = np.bincount(targets, minlength=len(priors))
        labels = np.where(sizes > 0, sizes, [*[ASSUMED_LABELS] * (len(priors) - 1), UNLABELLED_ROWS])
        found = cls(priors, labels, np.zeros(len(priors), np.bool_), np.zeros((0, 0)), np.zeros(0))
        if np.count_nonzero(fitted := sizes > 0) > 1:
            logs, places = (
                _centred_logs(posteriors[:, fitted], priors[fitted]),
                (np.cumsum(fitted) - 1)[targets],
            )
            weights, offsets = _calibrate(logs, places)
            trust = float(np.interp(_evidence(logs @ weights + offsets, places), EVIDENCE, TRUST))
            found = cls(priors, labels, fitted, weights, offsets, trust=trust)
        if sizes[-1] or not priors[-1] or len(targets) == 0:
            return found
        ratios = found(posteriors)
        found = found if saw_stream else replace(found, doubts=np.sort(posteriors[:, -1]))
        on_or_off = np.column_stack([ratios @ (sizes / sizes.sum()), ratios[:, -1]]) + _LEAST
        return replace(
            found, false_alarms=TRUST_IN_FALSE_ALARMS * likeliest_mix(on_or_off, _worth(targets))[-1]
        )

    @property
    def doubt(self) -> float:
        """How far off the last topic's log likelihood may be."""
        return 0 if self.fitted[-1] else DOUBT

    def usual_mixes(self) -> NDArray[np.float64]:
        """That of the labels, and the same with every text on topic."""
        return np.array([self.priors, np.append(self.priors[:-1] / self.priors[:-1].sum(), 0)])

    def __call__(self, posteriors: NDArray) -> NDArray[np.float32]:
        """Rows that sum to 1, or to 0 as they did."""
        if not self.fitted.any():
            posteriors = posteriors**UNCHECKED_SHARPNESS
        ratios = posteriors.astype(np.float32) * ((self.priors > 0) / (self.priors + _LEAST)).astype(
            np.float32
        )
        if self.fitted.any():
            known = posteriors[:, self.fitted].astype(np.float32)
            logs = _centred_logs(known, self.priors[self.fitted]) @ self.weights.astype(np.float32)
            again = softmax(logs + self.offsets.astype(np.float32), axis=1)
            # Beside a topic with no held-out rows, these keep the probability that they had together.
            together = known.sum(axis=1) / (again @ self.priors[self.fitted])
            ratios[:, self.fitted] = again * together[:, None]
        if self.doubts is not None:
            ranks = np.searchsorted(self.doubts, posteriors[:, -1]) / len(self.doubts)
            neighbours = ratios[:, :-1].mean(axis=1) * (NEIGHBOUR_POWER + 1) * ranks**NEIGHBOUR_POWER
            ratios[:, -1] += NEIGHBOUR_SHARE * (neighbours - ratios[:, -1])
        if self.false_alarms:
            ratios[:, :-1] += self.false_alarms * (ratios[:, -1:] - ratios[:, :-1])
        return ratios / np.maximum(ratios.sum(axis=1, keepdims=True), np.finfo(np.float32).tiny)


def _centred_logs(posteriors: NDArray, priors: NDArray) -> NDArray:
    logs = np.log(posteriors + _LEAST) - np.log(priors, dtype=posteriors.dtype)
    return logs - logs.mean(axis=1, keepdims=True)


def _evidence(logs: NDArray, targets: NDArray) -> float:
    gaps = (logs[np.arange(len(logs)), targets] - logs.mean(axis=1)) * logs.shape[1] / (logs.shape[1] - 1)
    return float(np.mean(np.bincount(targets, gaps) / np.bincount(targets)))


def _worth(targets: NDArray) -> NDArray[np.float64]:
    """Each row's weight. They add up to the number of equal rows that would tell as much."""
    worth = ((np.bincount(targets) + 2.0) ** -EVENNESS)[targets]
    return worth * worth.sum() / (worth**2).sum()


def _calibrate(logs: NDArray, targets: NDArray) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The weights and offsets that turn `logs` into log likelihoods."""
    rows, n_topics = np.arange(len(targets)), logs.shape[1]
    worth = _worth(targets)
    log_mix = np.log(np.bincount(targets, worth) / worth.sum())
    n_mixed = n_topics * (n_topics <= MOST_MIXED_TOPICS)
    prior = np.repeat([SHARPNESS_PRIOR, OFFSET_PRIOR, MIXING_PRIOR], [1, n_topics, n_mixed * n_topics])

    def unpack(values: NDArray) -> tuple[float, NDArray, NDArray]:
        return 1 + values[0], values[1 : 1 + n_topics], values[1 + n_topics :].reshape(n_mixed, n_topics)

    def loss(values: NDArray) -> tuple[float, NDArray]:
        sharpness, offsets, mixing = unpack(values)
        fitted = log_softmax(sharpness * logs + logs[:, :n_mixed] @ mixing + offsets + log_mix, axis=1)
        errors = np.exp(fitted) * worth[:, None]
        errors[rows, targets] -= worth
        gradient = np.r_[(errors * logs).sum(), errors.sum(axis=0), (logs[:, :n_mixed].T @ errors).ravel()]
        return prior @ values**2 / 2 - worth @ fitted[rows, targets], gradient + prior * values

    best = minimize(loss, np.zeros(len(prior)), jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    sharpness, offsets, mixing = unpack(best)
    weights = FINAL_SHARPNESS * (sharpness * np.eye(n_topics) + (mixing if n_mixed else 0))
    # Dividing by the mean posterior makes the held-out rows give back their own mix.
    means = np.average(softmax(logs @ weights + offsets + log_mix, axis=1), axis=0, weights=worth)
    return weights, offsets + log_mix - np.log(means)
