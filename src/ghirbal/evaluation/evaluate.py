"""Score one trained model, or one method by fitting it inside each fold."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.buffers import Texts
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch
from ghirbal.errors import InputError
from ghirbal.evaluation import confidence
from ghirbal.evaluation.audit import audit
from ghirbal.evaluation.cases import Cases, gather_cases
from ghirbal.evaluation.results import Evaluation
from ghirbal.evaluation.scoring import score
from ghirbal.evaluation.splits import FOLDS, Progress, Split, split_cases
from ghirbal.model.model import Model
from ghirbal.model.prediction import Prediction
from ghirbal.training.options import Options
from ghirbal.training.train import fit_model

TELLING_WORDS = 8


class Trial(NamedTuple):
    """One model's answers for one part."""

    answers: Prediction
    summary: dict[str, Any]


def evaluate(
    texts: Texts,
    labels: Iterable[Any],
    model: Model | None = None,
    folds: int = FOLDS,
    test_size: float | None = None,
    *,
    seed: int = 0,
    unlabelled: Texts | WordBatch | None = None,
    rows: Sequence[int] | None = None,
    detailed: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Evaluation:
    """Score `model` on the texts; or, with no model, cross-validate the method that `options` describe.

    `options` are those of `train`. `test_size` makes one split instead of `folds`. Results call a row by
    its number in `rows`, or else by its position from 0. `detailed` adds each topic's telling words, which
    without a model takes one more fit. `progress` is called with the parts done and their number.
    """
    if model is None:
        chosen = Options(**options)
        cases = gather_cases(texts, labels, rows)
        split = split_cases(cases, folds, test_size, seed)
        return cross_validate(cases, split, chosen, words_of(unlabelled), detailed, progress)

    if not isinstance(model, Model):
        raise InputError(f"The model is a {type(model).__name__}. Open a model file with ghirbal.load first.")
    asked = {
        "folds": folds != FOLDS,
        "test_size": test_size is not None,
        "unlabelled": unlabelled is not None,
    }
    if unused := [*options, *(name for name, given in asked.items() if given)]:
        raise InputError(
            f"A trained model is scored as it is, so {', '.join(unused)} would have no effect. "
            "Leave out either that or the model."
        )
    cases = gather_cases(texts, labels, rows, model)
    split = Split([cases.labelled], "a trained model", texts_needed=0)
    result = _summarise(cases, split, [_try(model, cases, cases.labelled)], model.method, model)
    return _with_telling_words(result, model) if detailed else result


def cross_validate(
    cases: Cases,
    split: Split,
    options: Options,
    unlabelled: WordBatch | None,
    detailed: bool,
    progress: Progress | None,
    trials: list[Trial] | None = None,
) -> Evaluation:
    """`trials`, if the parts have been run already, saves running them again."""
    trials = trials or split.run(partial(fit_and_try, cases, options, unlabelled), progress)
    result = _summarise(cases, split, trials, options.method, None)
    return _with_telling_words(result, fit_model(cases.examples, options, unlabelled)) if detailed else result


def fit_and_try(cases: Cases, options: Options, unlabelled: WordBatch | None, part: NDArray) -> Trial:
    return _try(fit_model(cases.examples_without(part), options, unlabelled), cases, part)


def words_of(unlabelled: Texts | WordBatch | None) -> WordBatch | None:
    return unlabelled if unlabelled is None or isinstance(unlabelled, WordBatch) else read_words(unlabelled)


def _try(model: Model, cases: Cases, part: NDArray) -> Trial:
    return Trial(model.predict([cases.texts[row] for row in part.tolist()]), model.summary)


def _summarise(
    cases: Cases, split: Split, trials: list[Trial], method: str, model: Model | None
) -> Evaluation:
    parts = [trial.answers for trial in trials]
    answers = Prediction(
        parts[0].topics,
        np.concatenate([part.topic_ids for part in parts]),
        np.concatenate([part.confidence for part in parts]),
        np.concatenate([part.certainty_ids for part in parts]),
    )
    truth = cases.truth[split.tested]
    promises = {trial.summary["promised_precision"] for trial in trials}
    classifiers = {trial.summary["chosen"].get("classifier") for trial in trials}
    return Evaluation(
        **vars(score(cases, split, [part.topic_ids for part in parts])),
        method=method,
        classifier=classifiers.pop() if len(classifiers) == 1 else None,
        protocol=split.protocol,
        tested=len(truth),
        certainty=confidence.certainty(truth, answers, promises.pop() if len(promises) == 1 else None),
        coverage=confidence.coverage(truth, answers),
        mislabelled=confidence.suspects(cases, split.tested, answers),
        telling_words={},
        audit=audit(cases, split, model),
    )


def _with_telling_words(result: Evaluation, model: Model) -> Evaluation:
    words = model.telling_words(TELLING_WORDS)
    return replace(result, telling_words={topic: words[topic] for topic in result.topics if topic in words})
