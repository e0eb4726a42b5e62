"""Train a model by any method."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ghirbal.arabic.buffers import Texts
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch
from ghirbal.model.model import Model
from ghirbal.training.calibration import backs_promise, calibrate
from ghirbal.training.examples import Examples, Fit, gather_examples
from ghirbal.training.options import Options
from ghirbal.training.quality import macro_f1

# Scores scaled to this spread give probabilities of about the right sharpness.
USUAL_SPREAD = 2.0


def train(
    texts: Texts, labels: Iterable[Any], method: str = "auto", unlabelled: Texts | None = None, **options: Any
) -> Model:
    """Learn topics from labelled texts, or from one row of keywords a topic.

    `unlabelled` texts of the same kind help `auto`. `options` are the fields of `Options`, such as
    `precision=0.95` or `classifier="nb"`.
    """
    chosen = Options(method=method, **options)
    examples = gather_examples(texts, labels)
    return fit_model(examples, chosen, None if unlabelled is None else read_words(unlabelled))


def fit_model(examples: Examples, options: Options, unlabelled: WordBatch | None = None) -> Model:
    # Imported here because the papers' methods need scikit-learn, which is slow to load.
    if options.method == "auto":
        from ghirbal.training.auto import fit_auto

        fit = fit_auto(examples, options, unlabelled)
    else:
        from ghirbal.training.papers import fit_paper_method

        fit = fit_paper_method(examples, options)
    model = calibrated_model(fit, examples, options)
    if unlabelled is not None and options.method != "auto":
        model.summary["notes"].append("The unlabelled texts were not used: only auto learns from them.")
    return model


def calibrated_model(fit: Fit, examples: Examples, options: Options) -> Model:
    # Repeats are one piece of evidence, not many.
    distinct = np.unique(examples.groups[fit.held_out_rows], return_index=True)[1]
    scores, targets = fit.held_out_scores[distinct], examples.targets[fit.held_out_rows[distinct]]
    sharpness = fit.usual_sharpness or _usual_sharpness(fit, examples)
    calibration = calibrate(scores, targets, options.precision, sharpness)
    summary: dict[str, Any] = dict.fromkeys(("macro_f1", "promised_precision", "sure_share"))
    notes = []
    if backs_promise(len(scores), len(examples.topics), options.precision):
        decided = calibration.decide(scores, np.ones(len(scores), np.bool_))
        summary["macro_f1"] = macro_f1(targets, decided.topic_ids, len(examples.topics))
        summary["promised_precision"] = float(options.precision)
        summary["sure_share"] = float(np.mean(decided.confidence >= calibration.threshold))
        if summary["sure_share"] == 0:
            notes.append(
                f"No answers are right {options.precision * 100:g}% of the time, so none will be sure."
            )
    else:
        notes.append(
            "No precision is promised: too few held-out labels back it. Only the clearest rows are sure."
        )
    summary |= {"rows": len(examples), "chosen": fit.chosen, "notes": notes}
    return Model(examples.topics, options.method, fit.scorer, calibration, summary)


def _usual_sharpness(fit: Fit, examples: Examples) -> float:
    scores = fit.held_out_scores if len(fit.held_out_rows) else fit.scorer.score(examples.batch)[0]
    # The median, since a Gaussian model can give a few rows enormous scores.
    spread = np.median(np.abs(scores - np.median(scores, axis=1, keepdims=True)).max(axis=1)) / 2
    return float(USUAL_SPREAD / spread) if spread > 1e-9 else 1.0
