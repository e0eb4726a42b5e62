"""Topics from keywords, or from too few texts to hold any out."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from ghirbal.features.vectors import unit
from ghirbal.labels import NO_TOPIC_ID
from ghirbal.training.calibration.softmax import USUAL_INVERSE_TEMPERATURE
from ghirbal.training.default.cross_fit import CrossFit
from ghirbal.training.default.self_training import FEWEST_UNLABELLED, Guesses, clearest, self_train
from ghirbal.training.default.svm import Linear, SvmSettings, widened
from ghirbal.training.default.training_set import TrainingSet

# A text's projection on a topic's keywords, as a score about as telling as an SVM's.
SCORE_PER_PROJECTION, NGRAM_WEIGHT = 2.4, 0.7
# A text has no topic below this score. The more topics there are, the likelier it is to have one.
CUTOFF, CUTOFF_PER_LOG_TOPICS = 0.56, 0.17
# Balancing the classes would let a rare topic grow in each round.
SETTINGS, ROUNDS = SvmSettings(ridge=4, lexicon_weight=2, rest_balance=0.25, own_balance=0.25, epochs=4), 2


def fit_keywords(data: TrainingSet, is_open: bool) -> CrossFit:
    """The columns are the topics, and then no topic if the task is open."""
    prior = _nearness(data, data.examples.members())
    if is_open:
        prior = prior.mapped(lambda part: widened(part, data.n_topics + 1))
        prior.bias[-1] = CUTOFF - CUTOFF_PER_LOG_TOPICS * np.log(data.n_topics)
    if len(data.unlabelled) < FEWEST_UNLABELLED or len(prior.bias) == 1:
        return CrossFit(prior, data.unlabelled[:0], np.zeros((0, len(prior.bias)), np.float32))

    def guess(scores: NDArray) -> Guesses:
        counts = np.bincount(scores.argmax(axis=1), minlength=data.n_topics)[: data.n_topics]
        return clearest(softmax(USUAL_INVERSE_TEMPERATURE * scores, axis=1), counts)

    first, never_held_out = (
        guess(prior.score(data.rows.take(data.unlabelled))),
        np.full(len(data.examples), -1),
    )
    # The keywords keep half the weight, so that a topic cannot drift away from them.
    return self_train(data, prior, SETTINGS, never_held_out, first, lambda _: guess, ROUNDS).scaled(0.5, 0)


def keyword_gate(data: TrainingSet) -> Linear:
    """A column for the rows that are labelled as no topic."""
    return _nearness(data, data.examples.targets[:, None] == NO_TOPIC_ID)


def _nearness(data: TrainingSet, members: NDArray[np.bool_]) -> Linear:
    """For each column, how much nearer a text is to its rows than texts in general are."""
    rows, origin = data.rows.take(np.arange(len(members))), data.background.mean(axis=0)
    directions = unit(members.T @ (rows.vectors - origin))
    ngrams = NGRAM_WEIGHT * unit((rows.ngrams.T @ members.astype(np.float32)).T)
    usual = np.median(data.background @ directions.T, axis=0)
    return data.along(directions, -usual)._replace(ngrams=ngrams.T).times(SCORE_PER_PROJECTION)
