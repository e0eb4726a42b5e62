"""The papers' methods give every text a topic. This keeps them from being sure about an off-topic one."""

from dataclasses import replace

import numpy as np

from ghirbal.model.chain import Chain
from ghirbal.model.guarded_chain import GuardedChain
from ghirbal.model.task import Task
from ghirbal.training.calibration.softmax import USUAL_INVERSE_TEMPERATURE, calibrate
from ghirbal.training.default.no_topic import background_gate
from ghirbal.training.default.training_set import lay_out
from ghirbal.training.default.word_table import fold_into_words
from ghirbal.training.examples import Examples, Fit
from ghirbal.training.options import Options
from ghirbal.training.papers.fit import fit_paper_method

# Scores scaled to this spread give probabilities of about the right temperature.
USUAL_SPREAD = 2.0


def fit_guarded_paper_method(examples: Examples, task: Task, options: Options) -> Fit:
    rows = examples.on_topic
    on_topic = examples.take(rows)
    fit = fit_paper_method(replace(on_topic, batch=on_topic.batch.compact()), options)
    scores, held = fit.held_out_scores, rows[fit.held_out_rows]
    usual = _usual_inverse_temperature(fit, on_topic)
    fit = replace(fit, held_out_rows=held, usual_inverse_temperature=usual)
    if len(held) == 0 or not task.open:
        return fit

    # Each method's scores have a scale of their own, and the gate is set on an SVM's.
    calibration = calibrate(scores, examples.targets[held], usual, with_offsets=False)
    data = lay_out(examples, related_words=False)
    gate = background_gate(data).scaled(USUAL_INVERSE_TEMPERATURE / calibration.inverse_temperature, 0)
    assert isinstance(fit.scorer, Chain)
    return replace(
        fit,
        scorer=GuardedChain(fit.scorer, fold_into_words(data, gate.linear)),
        held_out_scores=np.column_stack([scores, scores.mean(axis=1) + gate.scores[held, 0]]),
        n_gates=1,
    )


def _usual_inverse_temperature(fit: Fit, examples: Examples) -> float:
    scores = fit.held_out_scores if len(fit.held_out_rows) else fit.scorer.score(examples.batch)[0]
    # The median, since a Gaussian model can give a few rows enormous scores.
    spread = np.median(np.abs(scores - np.median(scores, axis=1, keepdims=True)).max(axis=1)) / 2
    return float(USUAL_SPREAD / spread) if spread > 1e-9 else 1.0
