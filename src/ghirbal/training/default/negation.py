"""Decide whether negation changes a model's scores. It does where the classes are praise and blame."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.negation import Negators
from ghirbal.arabic.negation_rules import negation_rules
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordList
from ghirbal.model.negation import Negation
from ghirbal.model.word_scores import WordScores
from ghirbal.training.default.svm import Linear
from ghirbal.training.default.training_set import Problem
from ghirbal.training.default.word_table import fold_into_words

PRAISE = "جميل رائع ممتاز حلو جيد سعيد ناجح محترم مفيد أحب"
BLAME = "سيء فاشل ممل قبيح زفت حزين مقرف غبي مزعج أكره"
# How far praise must lie from blame, in sizes of a usual word's scores. Topic sets give up to 1.1, and
# sentiment sets 2 or more, even with a hundred rows.
LEAST_POLARITY = 1.5
USUAL_WORDS = 2_000
# A word is reversed if it is at least this share as polar as those above.
STRONG_SHARE = 0.5
# Plain negations are too rare in real posts for the folds to show their gain. They can show harm.
LEEWAY = 1.08
# Several labels are seldom a plain for or against, so there the folds must show a gain.
LEEWAY_FOR_SEVERAL = 0.99
# The folds' tables need little more than the training texts' own words.
FOLD_LEXICON_WORDS = 20_000


def try_negation(
    problem: Problem,
    scorer: WordScores,
    fit: Callable[[NDArray[np.int64]], Linear],
    held_out: NDArray[np.int64],
    scores: NDArray,
    loss: Callable[[NDArray], float],
) -> tuple[WordScores, NDArray]:
    """The scorer and the `scores` of the rows `held_out`, with negation if it suits them.

    `fit` fits some of the examples, and `loss` judges scores of the rows held out.
    """
    examples, n_classes = problem.examples, min(problem.n_topics, scorer.n_topics)
    if _polarity(scorer, examples.batch.words, n_classes) < LEAST_POLARITY:
        return scorer, scores
    changes = np.zeros((len(examples), scores.shape[1]), scores.dtype)
    for kept, held in problem.splits():
        plain = fold_into_words(problem, fit(kept), most_words=FOLD_LEXICON_WORDS)
        texts = examples.batch.take(held)
        changes[held, : plain.n_topics] = _negating(plain, n_classes).score(texts)[0] - plain.score(texts)[0]
    negated = scores + changes[held_out]
    if loss(negated) > (LEEWAY if examples.indicators is None else LEEWAY_FOR_SEVERAL) * loss(scores):
        return scorer, scores
    return _negating(scorer, n_classes), negated


def _negating(scorer: WordScores, n_classes: int) -> WordScores:
    praise, blame = (scorer.look_up(words)[0][:, :-1][:, :n_classes].mean(axis=0) for words in _polar_words())
    distance = float(np.linalg.norm(praise - blame)) or 1.0
    negation = Negation(Negators(negation_rules()), (praise - blame) / distance, STRONG_SHARE * distance / 2)
    return replace(scorer, negation=negation.widened(scorer.n_topics))


def _polarity(scorer: WordScores, words: WordList, n_classes: int) -> float:
    usual = words.take(np.arange(0, len(words), len(words) // USUAL_WORDS + 1))
    rows = (scorer.look_up(part)[0] for part in (*_polar_words(), usual))
    praise, blame, others = (part[:, :n_classes] / np.sqrt(part[:, -1:] + 1e-9) for part in rows)
    size = np.sqrt((others**2).sum(axis=1).mean())
    return float(np.linalg.norm(praise.mean(axis=0) - blame.mean(axis=0)) / max(size, 1e-9))


def _polar_words() -> tuple[WordList, WordList]:
    return read_words([PRAISE]).words, read_words([BLAME]).words
