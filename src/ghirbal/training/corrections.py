"""Learn from corrections: keep a model's scores as a prior, fit what they miss, and add the two tables."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.buffers import Texts
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch, WordIndex, WordList
from ghirbal.errors import InputError
from ghirbal.features.word_space import Ingredients
from ghirbal.model.model import Model
from ghirbal.model.score_table import ScoreTable
from ghirbal.model.word_scores import NgramScores, WordScores
from ghirbal.training.auto import FROM_KEYWORDS, fit_auto
from ghirbal.training.calibration import backs_promise
from ghirbal.training.examples import Examples, Fit, read_examples
from ghirbal.training.labels import as_topics_of, clean_labels
from ghirbal.training.options import Options
from ghirbal.training.problem import pose_problem
from ghirbal.training.repeats import repeat_groups
from ghirbal.training.svm import USUAL_SHARPNESS, Linear, Settings, fit_svm
from ghirbal.training.train import calibrated_model
from ghirbal.training.word_table import fold_into_words

# No bias is fitted: ten corrections to one topic say nothing of how common it is.
SETTINGS = Settings(ridge=1.0, bias_weight=0.0, rest_balance=0.5)
WORDS_TO_IMITATE = 50


def refine(model: Model, texts: Texts, labels: Iterable[Any], unlabelled: Texts | None = None) -> Model:
    """A model that knows what `model` knew, corrected by these labels. They may name new topics.

    `unlabelled` texts of the same kind show what is special about the corrected ones.
    """
    examples = read_examples(texts, as_topics_of(model, clean_labels(labels)), model.alphabet)
    if len(examples) == 0:
        raise InputError("No correction has both a label and a text with a word in it.")
    topics = model.topics + [topic for topic in examples.topics if topic not in model.topics]
    places = np.array([topics.index(topic) for topic in examples.topics])
    examples = replace(examples, topics=topics, targets=places[examples.targets])
    pool = read_words([] if unlabelled is None else unlabelled, model.alphabet)
    prior = model.scorer if isinstance(model.scorer, WordScores) else _imitate(model, examples.batch, pool)

    problem = pose_problem(
        examples,
        pool,
        Ingredients(related_words=False, lsa=0),
        weigh=lambda words: prior.look_up(words)[0][:, -1],
    )
    # The table's scores are centred, and the SVM expects all topics but one at -1.
    level = 2 / len(topics) - 1
    prior_scores = _widened(prior.score(examples.batch)[0], len(topics)) + level

    def correction(rows: NDArray[np.int64]) -> Linear:
        return fit_svm(
            problem.rows, rows, examples.targets[rows], len(topics), SETTINGS, prior=prior_scores[rows]
        )

    options = Options(precision=model.summary["promised_precision"] or Options.precision)
    held_out, scores = np.zeros(0, np.int64), np.zeros((0, len(topics)))
    # A model that learnt from real labels may have seen these rows, and would flatter itself on them.
    unseen = model.summary["chosen"] == FROM_KEYWORDS
    if unseen and backs_promise(len(np.unique(examples.groups)), len(topics), options.precision):
        for kept, held in problem.splits():
            held_out = np.append(held_out, held)
            scores = np.vstack([scores, prior_scores[held] + correction(kept).score(problem.rows.take(held))])
    scorer = _add_tables(prior, fold_into_words(problem, correction(np.arange(len(examples)))))
    sharpness = model.calibration.sharpness if prior is model.scorer else USUAL_SHARPNESS
    fit = Fit(scorer, held_out, scores, {"corrections": len(examples)}, sharpness)
    refined = calibrated_model(fit, examples, options)
    calibration = refined.calibration
    if len(held_out) == 0 and prior is model.scorer:
        calibration = replace(calibration, offsets=_widened(model.calibration.offsets, len(topics)))
    return replace(refined, calibration=calibration, arabic_names=model.arabic_names, alphabet=model.alphabet)


def _imitate(model: Model, corrected: WordBatch, pool: WordBatch) -> WordScores:
    """The papers' methods are no sums over words, so one that is learns from their answers."""
    telling = [word for words in model.scorer.telling_words(WORDS_TO_IMITATE) for word in words]
    batch = WordBatch.joined([read_words(telling, model.alphabet), corrected, pool])
    scores, known = model.scorer.score(batch)
    batch, rows = batch.take(known).compact(), np.flatnonzero(known)
    answers = Examples(batch, scores[known].argmax(axis=1), model.topics, repeat_groups(batch), rows)
    return fit_auto(answers, Options()).scorer  # type: ignore[return-value]


def _add_tables(prior: WordScores, correction: WordScores) -> WordScores:
    """The prior's weights stay, since the correction was fitted on them. Its words keep their places."""
    n_topics = correction.n_topics

    def added(prior_rows: NDArray, correction_rows: NDArray) -> ScoreTable:
        return ScoreTable.of(
            _widened(prior_rows[:, :-1], n_topics) + correction_rows[:, :-1], prior_rows[:, -1]
        )

    words = WordList.joined([prior.words, correction.words.take(prior.index.find(correction.words) < 0)])
    new_ngrams = correction.ngrams.hashes[prior.ngrams.index.find(correction.ngrams.hashes) < 0]
    hashes = np.append(prior.ngrams.hashes, new_ngrams)
    ngram_rows = (
        part.table.rows[np.append(part.index.find(hashes), -1)] for part in (prior.ngrams, correction.ngrams)
    )
    new_typical = correction.typical_words[prior.n_topics :, : prior.typical_words.shape[1]]
    new_typical = np.where(new_typical < 0, -1, WordIndex(words).find(correction.words)[new_typical])
    return WordScores(
        words,
        added(prior.look_up(words)[0], correction.look_up(words)[0]),
        NgramScores(hashes, added(*ngram_rows)),
        _widened(prior.bias, n_topics) + correction.bias,
        replace(prior.relations, scores=_widened(prior.relations.scores, n_topics)),
        np.vstack([prior.typical_words, new_typical], dtype=np.int32),
        prior.clitics,
    )


def _widened(scores: NDArray, n_topics: int) -> NDArray:
    """With zeros for the new topics."""
    return np.pad(scores, [(0, 0)] * (scores.ndim - 1) + [(0, n_topics - scores.shape[-1])])
