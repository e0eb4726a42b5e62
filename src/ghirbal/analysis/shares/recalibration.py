"""Calibrate a model's posteriors again, so that they can be moved to any mix of topics.

A model is calibrated for its labels, where small topics hardly count. In a file any topic may be large, so
the held-out rows are fitted with each topic weighing the square root of its size. The fit is Dirichlet
calibration (Kull et al., 2019), which learns which topics are mistaken for which.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax, softmax

from ghirbal.analysis.shares.cells import MOST_PAIRED_ANSWERS
from ghirbal.analysis.shares.questions import held_out_questions, questions
from ghirbal.model.model import Model

FEWEST_ROWS = 30
# The prior standard deviation of what one topic's log probability adds to another's.
MIXING_SCALE = 0.2
# Held-out posteriors are stored in half precision, which ends here.
LEAST = 1e-7
# The correction assumes that a topic's posts read in the file as in the labels, and it magnifies any
# difference by as much as the topics overlap. So it needs this many nats of evidence, in the usual post,
# for its own topic over another. Sentiment gives about 1, and news topics from 3 to 9.
LEAST_EVIDENCE = 2.0
# Without a stream to learn from, this share of the off-topic texts is taken to pass for the topics.
# They score like the most doubtful labelled rows: their density grows as this power of the rank in doubt.
NEIGHBOUR_SHARE, NEIGHBOUR_POWER = 0.12, 3


@dataclass(frozen=True, eq=False)
class Recalibration:
    labels: NDArray[np.float64]
    """The held-out rows of each answer. Those with none keep their posteriors."""
    weights: NDArray[np.float64]
    offsets: NDArray[np.float64]
    mix: NDArray[np.float64]
    """The shares for which the new posteriors are true. An answer at 0 is never given."""
    doubts: NDArray[np.float64] | None
    """The held-out rows' probabilities of no topic, in order, if no off-topic post taught the model."""
    overlaps: bool
    """Whether the topics are too alike for their shares to be corrected."""

    def __call__(self, posteriors: NDArray) -> NDArray[np.float64]:
        """A row of zeros stays so."""
        fitted, again = self.labels > 0, np.array(posteriors, np.float64)
        topics = again[:, fitted]
        again[:, fitted] = (
            softmax(_logs(topics) @ self.weights + self.offsets, axis=1) * topics.sum(axis=1)[:, None]
        )
        if self.doubts is not None:
            ranks = np.searchsorted(self.doubts, again[:, -1]) / len(self.doubts)
            near = (
                (NEIGHBOUR_POWER + 1) * ranks**NEIGHBOUR_POWER * self.likelihoods(again)[:, :-1].mean(axis=1)
            )
            again[:, -1] += NEIGHBOUR_SHARE * (near * self.mix[-1] - again[:, -1])
        return again / np.maximum(again.sum(axis=1, keepdims=True), LEAST)

    def likelihoods(self, recalibrated: NDArray) -> NDArray[np.float64]:
        return (recalibrated + LEAST) * (self.mix > 0) / (self.mix + LEAST)


def recalibrations(model: Model, always: bool) -> list[Recalibration | None]:
    """One for each question, or None where too few of its rows were held out."""
    priors = model.priors * np.append(np.ones(len(model.topics)), not always)
    asked = zip(questions(model, priors[None], always=True), held_out_questions(model, always), strict=True)
    return [_recalibration(model, prior[0], *held) for prior, held in asked]


def _recalibration(
    model: Model, priors: NDArray, posteriors: NDArray, truth: NDArray
) -> Recalibration | None:
    labels = truth.sum(axis=0)
    fitted = labels > 0
    if len(truth) < FEWEST_ROWS or fitted.sum() < 2:
        return None
    logs, truth, sizes = _logs(posteriors[:, fitted]), truth[:, fitted], labels[fitted]
    evidence = np.sum((logs * truth).sum(axis=0) / sizes) / (len(sizes) - 1)
    mix = priors.copy()
    mix[fitted] = priors[fitted].sum() * np.sqrt(sizes) / np.sqrt(sizes).sum()
    saw_others = fitted[-1] or (model.promise is not None and model.promise.covers == "stream")
    doubts = np.sort(posteriors[:, -1]) if priors[-1] and not saw_others else None
    overlaps = not model.several and evidence < LEAST_EVIDENCE
    return Recalibration(labels, *_fit(logs, truth, truth @ sizes**-0.5), mix, doubts, overlaps)


def _logs(posteriors: NDArray) -> NDArray[np.float64]:
    logs = np.log(posteriors + LEAST)
    return logs - logs.mean(axis=1, keepdims=True)


def _fit(logs: NDArray, truth: NDArray, worth: NDArray) -> tuple[NDArray, NDArray]:
    """The matrix and offsets of a multinomial regression. Only the matrix's common diagonal is free."""
    from scipy.optimize import minimize

    n_answers = logs.shape[1]
    n_mixed = n_answers * (n_answers <= MOST_PAIRED_ANSWERS)
    # So that they add up to the number of equal rows that would tell as much.
    worth = worth[:, None] * worth.sum() / (worth**2).sum()

    def unpacked(values: NDArray) -> tuple[float, NDArray, NDArray]:
        return 1 + values[0], values[1 : 1 + n_answers], values[1 + n_answers :].reshape(n_mixed, n_answers)

    def loss(values: NDArray) -> tuple[float, NDArray]:
        slope, offsets, mixing = unpacked(values)
        fitted = log_softmax(slope * logs + logs[:, :n_mixed] @ mixing + offsets, axis=1)
        errors, pulls = worth * (np.exp(fitted) - truth), mixing / MIXING_SCALE**2
        gradient = np.r_[
            (errors * logs).sum(), errors.sum(axis=0), (logs[:, :n_mixed].T @ errors + pulls).ravel()
        ]
        return (pulls * mixing).sum() / 2 - (worth * truth * fitted).sum(), gradient

    start = np.zeros(1 + n_answers * (1 + n_mixed))
    # Rows that are all right would otherwise steepen the slope without end.
    bounds = [(-1, 1)] + [(None, None)] * (len(start) - 1)
    slope, offsets, mixing = unpacked(
        minimize(loss, start, jac=True, bounds=bounds, options={"ftol": 1e-7}).x
    )
    return slope * np.eye(n_answers) + (mixing if n_mixed else 0), offsets
