"""From a fitted scorer to a model: its decider, its promise and what it tells the user."""

from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.buffers import Texts
from ghirbal.arabic.spellings import typed_spellings
from ghirbal.labels import NO_TOPIC_ID
from ghirbal.model.decider import Decider
from ghirbal.model.model import Model
from ghirbal.model.parts import HeldOut, Promise
from ghirbal.model.prediction import SURE, Prediction
from ghirbal.training.calibration.no_topic import with_no_topic
from ghirbal.training.calibration.several_topics import calibrate_several
from ghirbal.training.calibration.softmax import (
    CLEAREST,
    backs_promise,
    calibrate,
    decide_all,
    with_thresholds,
)
from ghirbal.training.calibration.stream import calibrate_for_stream
from ghirbal.training.examples import Examples, Fit
from ghirbal.training.macro_f1 import macro_f1
from ghirbal.training.options import Options

NO_PROMISE = "No precision is promised: too few held-out labels back it. Only the clearest rows are sure."
# With many topics, fewer held-out rows are kept in the model.
MOST_HELD_OUT_NUMBERS = 500_000
TEXTS_FOR_SPELLINGS, TELLING_WORDS = 20_000, 50


def calibrated_model(fit: Fit, examples: Examples, options: Options) -> Model:
    # Repeats are one piece of evidence, not many.
    distinct = np.unique(examples.groups[fit.held_out_rows], return_index=True)[1]
    scores, held = fit.held_out_scores[distinct], examples.take(fit.held_out_rows[distinct])
    decider, priors = _fit_decider(fit, scores, held, options)
    summary: dict[str, Any] = {"rows": len(examples), "macro_f1": None, "chosen": fit.chosen}
    model = Model(
        examples.topics, options.method, fit.scorer, decider, priors, summary, from_labels=fit.from_labels
    )
    if not backs_promise(len(held.on_topic), len(examples.topics), options.precision):
        return with_promise(model, None, [NO_PROMISE, *fit.notes])

    decided = decide_all(decider, scores)
    covered = decided if fit.stream_scores is None else decide_all(decider, fit.stream_scores)
    sure = covered.certainty_ids == SURE
    kept = np.random.default_rng(0).permutation(len(held))[: MOST_HELD_OUT_NUMBERS // len(priors)]
    targets = held.targets.astype(np.int16) if held.indicators is None else held.indicators
    held_out = HeldOut(decided.posteriors[kept].astype(np.float16), targets[kept])
    # With one topic and no row outside it, there is nothing to get wrong.
    if len(examples.topics) > 1 or len(held.on_topic) < len(held):
        given = Prediction(examples.topics, *decided[:4], decided.chosen).chosen
        summary["macro_f1"] = macro_f1(held.members(), given)
    promise = Promise(float(options.precision), float(sure.mean()), float(covered.no_topic.mean()))
    promise = promise if fit.stream_scores is None else replace(promise, covers="stream")
    never = f"No answers are right {options.precision * 100:g}% of the time, so none will be sure."
    return with_promise(replace(model, held_out=held_out), promise, [never] * (not sure.any()) + [*fit.notes])


def with_promise(model: Model, promise: Promise | None, notes: list[str]) -> Model:
    shown: dict[str, Any] = {"promised_precision": None, "sure_share": None, "notes": notes}
    if promise is not None:
        shown |= {"promised_precision": promise.precision, "sure_share": promise.sure_share}
    return replace(model, promise=promise, summary=model.summary | shown)


def without_promise(model: Model) -> Model:
    decider = with_thresholds(model.decider, CLEAREST)
    model = replace(
        model, decider=decider, held_out=None, from_labels=False, summary=model.summary | {"macro_f1": None}
    )
    return with_promise(model, None, [NO_PROMISE])


def with_spellings(model: Model, *columns: Texts) -> Model:
    """Show the model's telling and related words as they are most often typed in these texts."""
    shown = [*chain(*model.scorer.telling_words(TELLING_WORDS)), *model.scorer.related_words()]
    words = sorted(set(shown) - set(model.spellings))
    samples = [text for column in columns for text in _first_texts(column)]
    typed = zip(words, typed_spellings(words, samples, model.alphabet), strict=True)
    return replace(model, spellings=model.spellings | {word: one for word, one in typed if one != word})


def _first_texts(column: Texts) -> list[Any]:
    first = list(islice(column, TEXTS_FOR_SPELLINGS))
    return [text.as_py() for text in first] if first and hasattr(first[0], "as_py") else first


def _fit_decider(fit: Fit, scores: NDArray, held: Examples, options: Options) -> tuple[Decider, NDArray]:
    """The decider, and the mix for which it is calibrated."""
    n_topics, targets = len(held.topics), held.targets
    if held.indicators is not None:
        several = calibrate_several(scores, held.indicators, options.precision, fit.stream_scores)
        covered = scores if fit.stream_scores is None else fit.stream_scores
        posteriors = decide_all(several, covered).posteriors
        return several, (posteriors.sum(axis=0) + 1 / (n_topics + 1)) / (len(posteriors) + 1)
    if fit.stream_scores is not None and len(held):
        decider = calibrate_for_stream(scores, targets, fit.stream_scores, options.precision, fit.catch_all)
        return decider, decide_all(decider, fit.stream_scores).posteriors.mean(axis=0)

    on_topic, by_score = targets != NO_TOPIC_ID, options.method != "auto"
    closed = calibrate(
        scores[on_topic, :n_topics],
        targets[on_topic],
        options.precision,
        fit.usual_sharpness,
        by_score,
        fit.may_mix,
    )
    sizes = np.bincount(targets[on_topic], minlength=n_topics) + 0.5
    decider, share = closed, 0.0
    if scores.shape[1] > n_topics:
        decider, share = with_no_topic(closed, scores, targets, options.precision)
    if fit.stream_scores is not None:
        return decider, decide_all(decider, fit.stream_scores).posteriors.mean(axis=0)
    return decider, np.append((1 - share) * sizes / sizes.sum(), share)
