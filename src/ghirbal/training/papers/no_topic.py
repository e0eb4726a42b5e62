"""The papers' methods give every text a topic. This keeps them from being sure about an off-topic one."""

from dataclasses import replace

import numpy as np

from ghirbal.features.word_space import Ingredients
from ghirbal.model.chain import Chain
from ghirbal.model.guarded_chain import GuardedChain
from ghirbal.training.calibration.softmax import fit_softmax
from ghirbal.training.default.off_topic import OFF_TOPIC_WEIGHT, fit_off_topic
from ghirbal.training.default.svm import USUAL_SHARPNESS
from ghirbal.training.default.training_set import pose_problem
from ghirbal.training.default.word_table import fold_into_words
from ghirbal.training.examples import Examples, Fit
from ghirbal.training.options import Options
from ghirbal.training.papers.fit import fit_paper_method
from ghirbal.training.task import covers_any_text

# Scores scaled to this spread give probabilities of about the right sharpness.
USUAL_SPREAD = 2.0


def fit_guarded_paper_method(examples: Examples, options: Options) -> Fit:
    rows = examples.on_topic
    on_topic = examples.take(rows)
    fit = fit_paper_method(replace(on_topic, batch=on_topic.batch.compact()), options)
    scores, held = fit.held_out_scores, rows[fit.held_out_rows]
    fit = replace(fit, held_out_rows=held, usual_sharpness=_usual_sharpness(fit, on_topic))
    if len(held) == 0 or covers_any_text(examples):
        return fit

    problem = pose_problem(examples, None, Ingredients(related_words=False, lsa=0))
    off_topic = fit_off_topic(problem, examples)
    # Each method's scores have a scale of their own.
    sharpness = fit_softmax(scores, examples.targets[held], fit.usual_sharpness, by_score=True).sharpness
    weight = OFF_TOPIC_WEIGHT * USUAL_SHARPNESS / sharpness
    assert isinstance(fit.scorer, Chain)
    return replace(
        fit,
        scorer=GuardedChain(fit.scorer, fold_into_words(problem, off_topic.linear.times(weight))),
        held_out_scores=np.column_stack([scores, scores.mean(axis=1) + weight * off_topic.margins[held]]),
    )


def _usual_sharpness(fit: Fit, examples: Examples) -> float:
    scores = fit.held_out_scores if len(fit.held_out_rows) else fit.scorer.score(examples.batch)[0]
    # The median, since a Gaussian model can give a few rows enormous scores.
    spread = np.median(np.abs(scores - np.median(scores, axis=1, keepdims=True)).max(axis=1)) / 2
    return float(USUAL_SPREAD / spread) if spread > 1e-9 else 1.0
