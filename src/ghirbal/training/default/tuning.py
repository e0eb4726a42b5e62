"""Fit the labelled rows, with the settings that suit held-out ones best."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.texts import read_words
from ghirbal.features.lexicon import packaged_lexicon
from ghirbal.features.vectors import unit
from ghirbal.threads import map_in_threads
from ghirbal.training.calibration.softmax import calibrated_loss
from ghirbal.training.default.cross_fit import CrossFit
from ghirbal.training.default.svm import Linear, SvmSettings, fit_svm, widened
from ghirbal.training.default.training_set import TrainingSet

# Many labels need less of the ridge and of the lexicon than few.
CANDIDATES = (SvmSettings(4, 1), SvmSettings(2.5, 0.4), SvmSettings(0.8, 0.5, rest_balance=0.25))
NAME_WEIGHTS = (0.0, 0.5, 1.2, 2.0)
# A topic's name counts for less once it has more rows than this.
ROWS_WORTH_A_NAME = 10


class Recipe(NamedTuple):
    settings: SvmSettings
    name_weight: float

    def described(self) -> dict[str, float]:
        ridge, lexicon_weight = self.settings[:2]
        return {"ridge": ridge, "lexicon weight": lexicon_weight, "name weight": self.name_weight}


def fit_tuned(data: TrainingSet) -> tuple[CrossFit, Recipe]:
    """The columns are the topics, and then no topic if some rows have that for their one label."""
    examples, splits = data.examples, data.splits()
    targets: NDArray = examples.targets if examples.indicators is None else examples.indicators
    n_columns = data.n_topics + (examples.has_rows_of_no_topic and examples.indicators is None)
    held_out = np.concatenate([held for _, held in splits])

    def fit(rows: NDArray[np.int64], settings: SvmSettings) -> Linear:
        return fit_svm(data.rows, rows, targets[rows], n_columns, settings)

    def held_out_scores(settings: SvmSettings) -> NDArray[np.float32]:
        return np.vstack(
            map_in_threads(lambda split: fit(split[0], settings).score(data.rows.take(split[1])), splits)
        )

    def loss(scores: NDArray) -> float:
        return calibrated_loss(scores, targets[held_out])

    tried = {settings: held_out_scores(settings) for settings in CANDIDATES}
    settings, names = min(tried, key=lambda settings: loss(tried[settings])), name_scores(data, n_columns)
    by_name = names.score(data.rows.take(held_out))
    name_weight = min(NAME_WEIGHTS, key=lambda weight: loss(tried[settings] + weight * by_name))
    linear, order = fit(np.arange(len(examples)), settings).plus(names.times(name_weight)), held_out.argsort()
    scores = tried[settings] + name_weight * by_name
    return CrossFit(linear, held_out[order], scores[order]), Recipe(settings, name_weight)


def name_scores(data: TrainingSet, n_columns: int) -> Linear:
    """How near a text is to what each topic's name means, if that is Arabic, English or French."""
    names = read_words([str(topic) for topic in data.examples.topics])
    directions = unit(names.presence() @ packaged_lexicon().embed(names.words))
    weights = np.sqrt(ROWS_WORTH_A_NAME / (ROWS_WORTH_A_NAME + data.examples.members().sum(axis=0)))
    return data.along(directions * weights[:, None]).mapped(lambda part: widened(part, n_columns))
