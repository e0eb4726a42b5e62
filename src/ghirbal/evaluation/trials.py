"""Fit a model without some rows, and have it answer for them."""

from dataclasses import dataclass
from importlib import metadata
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.buffers import Texts
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch
from ghirbal.evaluation.cases import Cases
from ghirbal.model.model import Model
from ghirbal.model.prediction import Prediction
from ghirbal.training.examples import Examples
from ghirbal.training.options import Options
from ghirbal.training.train import fit_model

VERSION = metadata.version("ghirbal")


class Trial(NamedTuple):
    """One model's answers for one part."""

    answers: Prediction
    summary: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Setup:
    """How each part's model is made and asked."""

    options: Options
    unlabelled: WordBatch | None
    always: bool

    def fit(self, examples: Examples) -> Model:
        return fit_model(examples, self.options, self.unlabelled)

    def run(self, cases: Cases, rows: NDArray) -> Trial:
        return try_model(self.fit(cases.examples_without(rows)), cases, rows, self.always)

    def record(self) -> dict[str, Any]:
        """As plain values, with the number of unlabelled texts."""
        options = {name: np.asarray(value).tolist() for name, value in vars(self.options).items()}
        return options | {"unlabelled": len(self.unlabelled or ()), "always": self.always}


def try_model(model: Model, cases: Cases, rows: NDArray, always: bool) -> Trial:
    return Trial(model.predict([cases.texts[row] for row in rows.tolist()], always=always), model.summary)


def words_of(unlabelled: Texts | WordBatch | None) -> WordBatch | None:
    return unlabelled if unlabelled is None or isinstance(unlabelled, WordBatch) else read_words(unlabelled)
