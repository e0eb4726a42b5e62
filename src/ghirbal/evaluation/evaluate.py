"""Score one trained model, or one method by fitting it inside each fold."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ghirbal.arabic.buffers import Texts
from ghirbal.arabic.words import WordBatch
from ghirbal.errors import InputError
from ghirbal.evaluation.audit import audit
from ghirbal.evaluation.cases import gather_cases
from ghirbal.evaluation.confidence import Answered
from ghirbal.evaluation.results import Evaluation
from ghirbal.evaluation.scoring import score
from ghirbal.evaluation.splits import FOLDS, Part, Progress, Split, split_cases
from ghirbal.evaluation.trials import VERSION, Setup, Trial, try_model, words_of
from ghirbal.labels import Labels
from ghirbal.messages import say
from ghirbal.model.model import Model
from ghirbal.model.prediction import Prediction
from ghirbal.training.options import Options
from ghirbal.training.spellings import with_spellings

TELLING_WORDS = 8


def evaluate(
    texts: Texts,
    labels: Iterable[Any],
    model: Model | None = None,
    folds: int = FOLDS,
    test_size: float | None = None,
    *,
    seed: int = 0,
    always: bool = False,
    unlabelled: Texts | WordBatch | None = None,
    rows: Sequence[int] | None = None,
    detailed: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Evaluation:
    """Score `model` on the texts; or, with no model, cross-validate the method that `options` describe.

    `options` are those of `train`, and `always` is that of `predict`. `test_size` makes one split instead of
    `folds`. Results call a row by its number in `rows`, or else by its position from 0. `detailed` adds each
    topic's telling words, which without a model takes one more fit. `progress` is called with the parts
    done and their number.
    """
    if model is None:
        setup = Setup(Options(**options), words_of(unlabelled), always)
        split = split_cases(gather_cases(texts, Labels.of(labels), rows), folds, test_size, [seed])
        return cross_validate(split, setup, detailed, progress)

    if not isinstance(model, Model):
        raise InputError(say("evaluation.not_a_model", kind=type(model).__name__))
    asked = {
        "folds": folds != FOLDS,
        "test_size": test_size is not None,
        "seed": seed != 0,
        "unlabelled": unlabelled is not None,
    }
    if unused := [*options, *(name for name, given in asked.items() if given)]:
        raise InputError(say("evaluation.options_unused", options=list(unused)))
    cases = gather_cases(texts, Labels.of(labels), rows, model)
    split = Split(cases, [Part(cases.labelled)], "a trained model", texts_needed=0)
    trial = try_model(model, cases, cases.labelled, always)
    result = _summarise(split, [trial], {"method": model.method, "always": always}, model)
    return _with_telling_words(result, model) if detailed else result


def cross_validate(
    split: Split, setup: Setup, detailed: bool, progress: Progress | None, trials: Sequence[Trial] = ()
) -> Evaluation:
    """`trials`, if the parts have been run already, saves running them again."""
    trials = trials or split.run(partial(setup.run, split.cases), progress)
    result = _summarise(split, trials, setup.record(), None)
    if not detailed:
        return result
    return _with_telling_words(result, with_spellings(setup.fit(split.cases.examples), split.cases.texts))


def _summarise(
    split: Split, trials: Sequence[Trial], options: dict[str, Any], model: Model | None
) -> Evaluation:
    answered = Answered(split.cases, split.tested, Prediction.joined([trial.answers for trial in trials]))
    chosen = [trial.summary["chosen"] for trial in trials]
    return Evaluation(
        **vars(score(split, answered.marks, chosen)),
        method=options["method"],
        classifier=_if_shared(settings.get("classifier") for settings in chosen),
        protocol=split.protocol,
        tested=len(split.tested),
        several=split.cases.labels.several,
        certainty=answered.certainty(_if_shared(trial.summary["promised_precision"] for trial in trials)),
        off_topic=answered.off_topic(),
        coverage=answered.coverage(),
        mislabelled=answered.suspects(),
        telling_words={},
        audit=audit(split, model),
        version=VERSION,
        seed=None if model else split.parts[0].seed,
        options=options,
    )


def _if_shared(values: Iterable[Any]) -> Any:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None


def _with_telling_words(result: Evaluation, model: Model) -> Evaluation:
    words = model.telling_words(TELLING_WORDS)
    return replace(result, telling_words={topic: words[topic] for topic in result.topics if topic in words})
