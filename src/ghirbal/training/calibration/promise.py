"""From a fitted scorer to a model: its decider, its promise and what it tells the user."""

from dataclasses import replace
from typing import Any

import numpy as np

from ghirbal.messages import Message, say
from ghirbal.model.model import Model
from ghirbal.model.parts import HeldOut, Promise
from ghirbal.model.prediction import SURE
from ghirbal.model.task import Task
from ghirbal.training.calibration.deciders import fit_one_topic, fit_several_topics
from ghirbal.training.calibration.thresholds import (
    backs_promise,
    decide_all,
    sure_when_clearest,
    sure_when_precise,
)
from ghirbal.training.examples import Examples, Fit
from ghirbal.training.macro_f1 import macro_f1

# With many topics, fewer held-out rows are kept in the model.
MOST_HELD_OUT_NUMBERS = 500_000


def calibrated_model(fit: Fit, examples: Examples, task: Task, method: str = "auto") -> Model:
    # Repeats are one piece of evidence, not many.
    distinct = np.unique(examples.groups[fit.held_out_rows], return_index=True)[1]
    scores, held = fit.held_out_scores[distinct], examples.take(fit.held_out_rows[distinct])
    decider, priors = (
        fit_several_topics(fit, scores, held)
        if task.several
        else fit_one_topic(fit, scores, held, method != "auto")
    )
    summary: dict[str, Any] = {"rows": len(examples), "macro_f1": None, "chosen": fit.chosen}
    unchecked = sure_when_clearest(decider, task.precision)
    model = Model(
        examples.topics, method, task, fit.scorer, unchecked, priors, summary, from_labels=fit.from_labels
    )
    if not backs_promise(len(held.on_topic), len(examples.topics), task.precision):
        return with_promise(model, None, [say("training.no_promise"), *fit.notes])

    decider = sure_when_precise(decider, scores, held.members(), fit.stream_scores, task.precision)
    decided = decide_all(decider, scores)
    # With one topic and no row outside it, there is nothing to get wrong.
    if len(examples.topics) > 1 or held.has_rows_of_no_topic:
        summary["macro_f1"] = macro_f1(held.members(), decided.given)
    kept = np.random.default_rng(0).permutation(len(held))[: MOST_HELD_OUT_NUMBERS // len(priors)]
    targets = held.targets.astype(np.int16) if held.indicators is None else held.indicators
    held_out = HeldOut(decided.posteriors[kept].astype(np.float16), targets[kept])

    covered = decided if fit.stream_scores is None else decide_all(decider, fit.stream_scores)
    sure_share = float(np.mean(covered.certainty_ids == SURE))
    promise = Promise(task.precision, sure_share, float(covered.no_topic.mean()))
    promise = promise if fit.stream_scores is None else replace(promise, covers="stream")
    never = [] if sure_share else [say("training.never_sure", percent=100 * task.precision)]
    return with_promise(replace(model, decider=decider, held_out=held_out), promise, [*never, *fit.notes])


def with_promise(model: Model, promise: Promise | None, notes: list[Message]) -> Model:
    shown: dict[str, Any] = {"promised_precision": None, "sure_share": None, "notes": notes}
    if promise is not None:
        shown |= {"promised_precision": promise.precision, "sure_share": promise.sure_share}
    return replace(model, promise=promise, summary=model.summary | shown)


def without_promise(model: Model) -> Model:
    decider, summary = (
        sure_when_clearest(model.decider, model.task.precision),
        model.summary | {"macro_f1": None},
    )
    model = replace(model, decider=decider, held_out=None, from_labels=False, summary=summary)
    return with_promise(model, None, [say("training.no_promise")])
