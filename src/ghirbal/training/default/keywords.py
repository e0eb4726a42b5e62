"""Topics from keywords, or from too few texts to hold any out."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from ghirbal.features.vectors import unit
from ghirbal.labels import NO_TOPIC_ID
from ghirbal.model.task import Task
from ghirbal.training.calibration.softmax import USUAL_INVERSE_TEMPERATURE
from ghirbal.training.default.cross_fit import CrossFit
from ghirbal.training.default.no_topic import background_gate
from ghirbal.training.default.self_training import FEWEST_UNLABELLED, Guesses, clearest, self_train
from ghirbal.training.default.svm import Linear, SvmSettings, widened
from ghirbal.training.default.training_set import TrainingSet

# A text's projection on a topic's keywords, as a score about as telling as an SVM's.
SCORE_PER_PROJECTION, NGRAM_WEIGHT = 2.4, 0.7
# A text has no topic below this score. The more topics there are, the likelier it is to have one.
CUTOFF, CUTOFF_PER_LOG_TOPICS = 0.56, 0.17
# Balancing the classes would let a rare topic grow in each round.
SETTINGS = SvmSettings(ridge=8, rest_balance=0.25, own_balance=0.25, epochs=4)
# Topics that share rows are alike, so this much of the others' mean score counts against each.
CONTRAST = 0.3


def fit_keywords(data: TrainingSet, task: Task) -> CrossFit:
    fit = fit_nearness(data, is_open=task.open or task.several)
    if task.several:
        n_topics, cutoff = data.n_topics, _cutoff(data)
        leads = np.zeros((n_topics + 1, n_topics), np.float32)
        leads[:-1] = np.where(np.eye(n_topics), 1, -CONTRAST / max(n_topics - 1, 1))
        fit = CrossFit(fit.linear.mapped(lambda part: part @ leads), fit.rows, fit.scores @ leads)
        # Self-training has halved the keywords' weight.
        fit = fit.scaled(1, -cutoff / 2 if len(fit.rows) else -cutoff)
    if data.examples.has_rows_of_no_topic:
        gate = _nearness(data, data.examples.targets[:, None] == NO_TOPIC_ID)
        gate.bias[0] -= task.several * CUTOFF
        fit = fit.with_gate(CrossFit(gate, fit.rows, gate.score(data.rows)))
    if task.several:
        return fit
    fit = fit.centred()
    if task.open and len(fit.rows):
        # A stream that is all on topic teaches nothing about everyday talk.
        best = fit.scores.argmax(axis=1)
        fit = fit.with_gate(background_gate(data, np.where(best < data.n_topics, best, NO_TOPIC_ID)))
    return fit


def fit_nearness(data: TrainingSet, is_open: bool) -> CrossFit:
    """The columns are the topics, and then no topic if the task is open."""
    prior = _nearness(data, data.examples.members())
    if is_open:
        prior = prior.mapped(lambda part: widened(part, data.n_topics + 1))
        prior.bias[-1] = _cutoff(data)
    if len(data.unlabelled) < FEWEST_UNLABELLED:
        return CrossFit(prior, data.unlabelled[:0], np.zeros((0, len(prior.bias)), np.float32))

    def guess(scores: NDArray) -> Guesses:
        counts = np.bincount(scores.argmax(axis=1), minlength=data.n_topics)[: data.n_topics]
        return clearest(softmax(USUAL_INVERSE_TEMPERATURE * scores, axis=1), counts)

    first = guess(prior.score(data.rows.take(data.unlabelled)))
    never_held_out = np.full(len(data.examples), -1)
    # The keywords keep half the weight, so that a topic cannot drift away from them.
    return self_train(data, prior, SETTINGS, never_held_out, first, lambda _: guess).scaled(0.5, 0)


def _cutoff(data: TrainingSet) -> float:
    cutoff = CUTOFF - CUTOFF_PER_LOG_TOPICS * np.log(data.n_topics)
    if len(data.unlabelled) >= FEWEST_UNLABELLED:
        # Short texts, dialects and Arabizi have short vectors, and so score low even on their own topic.
        cutoff *= data.rows.vectors[data.unlabelled].var(axis=0).sum() / data.background.var(axis=0).sum()
    return float(cutoff)


def _nearness(data: TrainingSet, members: NDArray[np.bool_]) -> Linear:
    """For each column, how much nearer a text is to its rows than texts in general are."""
    rows, origin = data.rows.take(np.arange(len(members))), data.background.mean(axis=0)
    # Words that the lexicon lacks, such as a brand's name, point nowhere.
    has_vector = ~np.isclose(rows.vectors, -data.centre).all(axis=1, keepdims=True)
    directions = unit((members & has_vector).T @ (rows.vectors - origin))
    ngrams = NGRAM_WEIGHT * unit((rows.ngrams.T @ members.astype(np.float32)).T)
    usual = np.median(data.background @ directions.T, axis=0)
    return data.along(directions, -usual)._replace(ngrams=ngrams.T).times(SCORE_PER_PROJECTION)
