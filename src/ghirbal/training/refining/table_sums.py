"""Add two tables of word scores."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.words import WordIndex, WordList
from ghirbal.model.ngram_scores import NgramScores
from ghirbal.model.score_table import ScoreTable
from ghirbal.model.word_scores import WordScores
from ghirbal.training.default.svm import widened
from ghirbal.training.default.word_table import in_parts


def added_tables(prior: WordScores, correction: WordScores) -> WordScores:
    """The prior's weights stay, since the correction was fitted on them. Its words keep their places.

    The correction may have more columns.
    """
    n_topics = correction.n_topics

    def added(prior_rows: NDArray, correction_rows: NDArray) -> ScoreTable:
        return ScoreTable.of(
            widened(prior_rows[:, :-1], n_topics) + correction_rows[:, :-1], prior_rows[:, -1]
        )

    words = WordList.joined([prior.words, correction.words.take(prior.index.find(correction.words) < 0)])
    new_ngrams = correction.ngrams.hashes[prior.ngrams.index.find(correction.ngrams.hashes) < 0]
    hashes = np.append(prior.ngrams.hashes, new_ngrams)
    ngram_rows = (
        part.table.rows(np.append(part.index.find(hashes), -1)) for part in (prior.ngrams, correction.ngrams)
    )
    new_typical = correction.typical_words[prior.n_topics :, : prior.typical_words.shape[1]]
    new_typical = np.where(new_typical < 0, -1, WordIndex(words).find(correction.words)[new_typical])
    parts = map(words.take, in_parts(np.arange(len(words)), n_topics))
    return WordScores(
        words,
        ScoreTable.joined([added(prior.look_up(part)[0], correction.look_up(part)[0]) for part in parts]),
        NgramScores(hashes, added(*ngram_rows)),
        widened(prior.bias, n_topics) + correction.bias,
        replace(prior.relations, scores=widened(prior.relations.scores, n_topics)),
        np.vstack([prior.typical_words, new_typical], dtype=np.int32),
        prior.clitics,
        prior.arabizi,
        prior.negation and prior.negation.widened(n_topics),
    )
