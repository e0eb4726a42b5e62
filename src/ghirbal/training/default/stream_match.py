"""Whether a stream's texts on topic are like the labelled ones, as learning from the stream assumes."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from ghirbal.training.calibration.stream import cautious_mixture
from ghirbal.training.default.background import centred_background
from ghirbal.training.default.subjects import Subjects
from ghirbal.training.default.training_set import Problem

UNLIKE_STREAM = (
    "The promise does not cover the unlabelled texts: they have next to none on these topics, or theirs are "
    "shorter or otherwise unlike the labelled ones. Label some of them, and train again."
)
# The stream's rows that are this close to a topic are checked, or else so many of the closest.
CLOSE, FEWEST_CHECKED = 0.85, 10
MOST_REFUSED = 0.45


def stream_matches_labels(problem: Problem, scores: NDArray, rest: int) -> bool:
    """`scores` are held-out ones for all of the problem's rows, from `fit_stream`.

    A stream of another length or style is easily told from the labelled rows, and so all seems off topic.
    """
    targets = problem.examples.targets
    labelled, stream = np.split(scores, [len(targets)])
    sharpness, offsets = cautious_mixture(labelled, targets, stream, rest)
    refused = softmax(sharpness * stream + offsets, axis=1)[:, rest] > 0.5

    centre, on_topic = centred_background(problem)[1], np.flatnonzero(targets != rest)
    vectors = problem.rows.vectors[:, : len(centre)] + (problem.centre[: len(centre)] - centre)
    subjects = Subjects.of(vectors[on_topic], np.unique(targets[on_topic], return_inverse=True)[1])
    closeness = subjects.closeness(vectors[problem.unlabelled]).max(axis=1)
    return bool(refused[closeness >= min(CLOSE, np.sort(closeness)[-FEWEST_CHECKED])].mean() <= MOST_REFUSED)
