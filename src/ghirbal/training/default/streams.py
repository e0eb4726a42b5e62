"""Learn from labelled examples together with the user's unlabelled stream."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ghirbal.labels import NO_TOPIC_ID
from ghirbal.training.calibration.softmax import USUAL_INVERSE_TEMPERATURE, calibrate
from ghirbal.training.default.cross_fit import CrossFit
from ghirbal.training.default.self_training import Guesser, Guesses, clearest, self_train
from ghirbal.training.default.training_set import TrainingSet
from ghirbal.training.default.tuning import Recipe, name_scores
from ghirbal.training.folds import assign_folds

FOLDS = 4
# A stream with less than this share off topic is taken to have none.
LEAST_OFF_TOPIC_SHARE = 0.15
FEWEST_ROWS_COMPARED = 10


def fit_open_stream(data: TrainingSet, recipe: Recipe) -> CrossFit:
    """Positive-unlabelled learning: the stream starts as no topic, and gives up its clearest rows."""

    def guesser(fit: CrossFit) -> Guesser:
        labelled, stream = fit.split(len(data.examples))
        calibration = calibrate(labelled, data.examples.targets, stream=stream)
        return lambda scores: _clearest_by_topic(calibration.posteriors(scores), data.n_topics)

    return _self_train(data, recipe, data.n_topics + 1, guesser, starts_as_no_topic=True)


def fit_closed_stream(data: TrainingSet, recipe: Recipe) -> CrossFit:
    """For a stream whose texts all have one of the topics."""

    def guesser(fit: CrossFit) -> Guesser:
        labelled = fit.split(len(data.examples))[0]
        calibration = calibrate(labelled, data.examples.targets).favouring_small_topics(data.n_topics)
        return lambda scores: _clearest_by_topic(
            calibration.posteriors(scores)[:, : data.n_topics], data.n_topics
        )

    n_columns = data.n_topics + data.examples.has_rows_of_no_topic
    return _self_train(data, recipe, n_columns, guesser, starts_as_no_topic=False)


def _clearest_by_topic(posteriors: NDArray, n_topics: int) -> Guesses:
    return clearest(posteriors, expected=posteriors.sum(axis=0)[:n_topics])


def _self_train(
    data: TrainingSet,
    recipe: Recipe,
    n_columns: int,
    guesser: Callable[[CrossFit], Guesser],
    starts_as_no_topic: bool,
) -> CrossFit:
    examples, size = data.examples, len(data.unlabelled)
    first = Guesses(np.full(size, NO_TOPIC_ID), np.full(size, starts_as_no_topic))
    names = name_scores(data, n_columns).times(recipe.name_weight)
    folds = assign_folds(examples.targets, examples.groups, FOLDS)
    return self_train(data, names, recipe.settings._replace(epochs=4), folds, first, guesser)


def chances_of_no_topic(data: TrainingSet, fit: CrossFit) -> NDArray[np.float64]:
    """For each row of the stream, after `fit_open_stream`."""
    labelled, stream = fit.split(len(data.examples))
    return calibrate(labelled, data.examples.targets, stream=stream).posteriors(stream)[:, -1]


def is_unlike_labels(data: TrainingSet, no_topic: NDArray, margins: NDArray) -> bool:
    """Whether the stream's rows that stand out most from the background would mostly get `no_topic`.

    A stream of another length or style is easily told from the labelled rows, and so all seems off topic.
    """
    stream, typical = margins[data.unlabelled], np.median(margins[data.examples.on_topic])
    return bool(np.median(no_topic[stream <= max(typical, np.sort(stream)[FEWEST_ROWS_COMPARED])]) > 0.5)


def no_topic_odds(data: TrainingSet, fit: CrossFit) -> CrossFit:
    """The last column of `fit_open_stream` alone, as a score that is 0 where a text is as likely on topic."""
    sides = np.array([-1, 1], np.float32)
    labelled, stream = (scores[:, -1:] * sides for scores in fit.split(len(data.examples)))
    calibration = calibrate(labelled, np.minimum(data.examples.targets, 0), stream=stream)
    last = CrossFit(fit.linear.mapped(lambda part: part[..., -1:]), fit.rows, fit.scores[:, -1:])
    slope, offset = 2 * calibration.inverse_temperature, float(calibration.offsets @ sides)
    return last.scaled(slope / USUAL_INVERSE_TEMPERATURE, offset / USUAL_INVERSE_TEMPERATURE)
