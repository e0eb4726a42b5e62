"""Fold a linear model into one row of scores for each word."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.arabic.clitics import Clitics
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch, WordIndex, WordList
from ghirbal.features.enrichment import commonest, one_hot
from ghirbal.features.lexicon import packaged_lexicon
from ghirbal.features.word_space import word_weights
from ghirbal.model.ngram_scores import NgramScores
from ghirbal.model.relations import Relations
from ghirbal.model.score_table import ScoreTable
from ghirbal.model.word_scores import WordScores
from ghirbal.threads import map_in_threads
from ghirbal.training.problem import Problem
from ghirbal.training.svm import Linear, widened

# Rarer words of the user's that the lexicon lacks are scored as new words.
MOST_OWN_WORDS = 100_000
WORDS_AT_ONCE = 20_000
TELLING_WORDS = 50


def fold_into_words(
    problem: Problem,
    linear: Linear,
    stop_words: Collection[str] | None = None,
    lexicon_words: int | None = None,
) -> WordScores:
    """The table holds the user's words, commonest first, and then the rest of the lexicon."""
    space, lexicon = problem.space, packaged_lexicon()
    ngram_scores = space.ngrams.values[:, None] * np.vstack([linear.ngrams, np.zeros_like(linear.bias)])
    ngrams = NgramScores(
        space.ngrams.hashes, ScoreTable.of(ngram_scores, word_weights(space.ngrams.values**2))
    )
    lexicon_weights = linear.vectors[: space.stem_vectors.shape[1]]

    standing = space.frequencies.copy()
    standing[space.classes.representatives] += len(space.texts)
    standing[WordIndex(problem.private).find(space.texts.words) >= 0] = 0
    own = commonest(standing, space.texts.words.hashes, MOST_OWN_WORDS)
    own_words, stops = space.texts.words.take(own), read_words(stop_words or []).words
    stops = stops.take(WordIndex(own_words).find(stops) < 0)
    rest = np.flatnonzero(WordIndex(WordList.joined([own_words, stops])).find(lexicon.words) < 0).astype(
        np.int32
    )

    rest = rest[:lexicon_words]
    # Training on Arabic sees few n-grams of Latin words. Their weight would drown what the vectors say.
    latin_ngrams = ngrams.ignoring_others()

    def score_lexicon(places: NDArray[np.int32]) -> NDArray:
        words = lexicon.words.take(places)
        rows, latin = ngrams.rows(words), words.is_latin()
        rows[latin] = latin_ngrams.rows(words.take(latin))
        rows[:, :-1] += lexicon.project(places, lexicon_weights * space.lexicon_scale)
        rows[:, -1] += word_weights((space.lexicon_scale * lexicon.norms[places]) ** 2)
        return rows

    own_scores = (space.ngrams.by_word @ linear.ngrams + space.vectors @ linear.vectors)[own]
    parts = [np.column_stack([own_scores, space.weights[own]]), np.zeros((len(stops), len(linear.bias) + 1))]
    parts += map_in_threads(score_lexicon, np.array_split(rest, len(rest) // WORDS_AT_ONCE + 1))
    rows = np.concatenate(parts, dtype=np.float32)
    words = WordList.joined([own_words, stops, lexicon.words.take(rest)])
    table = ScoreTable.of(rows[:, :-1], rows[:, -1])

    places = np.full(len(standing), -1, np.int32)
    places[own] = np.arange(len(own))
    members, representatives = space.classes.members, places[space.classes.representatives]
    # A private word is never shown as related. Its share stays with the word that brought it in.
    stem_scores = space.stem_vectors @ lexicon_weights * (representatives >= 0)[:, None]
    relations = Relations(
        stem_ids=space.classes.stem_ids[own].astype(np.int16),
        enrichment_weights=space.enrichment_weights[own].astype(np.float16),
        class_starts=members.indptr.astype(np.int32),
        members=members.indices.astype(np.int16),
        degrees=members.data.astype(np.float16),
        representatives=np.maximum(representatives, 0),
        scores=stem_scores.astype(np.float16),
    )
    bias = (linear.bias - problem.centre @ linear.vectors).astype(np.float64)
    typical = _typical_words(problem.examples.batch, problem.examples.members(), own_words, own_scores)
    return WordScores(words, table, ngrams, bias, relations, typical, Clitics(), lexicon.arabizi)


def _typical_words(texts: WordBatch, members: NDArray, words: WordList, scores: NDArray) -> NDArray[np.int32]:
    """For each topic, the words of its texts that lead the other topics most, and most often."""
    n_topics = scores.shape[1]
    counts = (
        csr_array(widened(members[:, :n_topics], n_topics).T)
        @ texts.presence()
        @ one_hot(WordIndex(words).find(texts.words), len(words))
    )
    counts = counts.tocsr()
    typical = np.full((n_topics, TELLING_WORDS), -1, np.int32)
    for topic in range(n_topics):
        span = slice(counts.indptr[topic], counts.indptr[topic + 1])
        used = counts.indices[span]
        leads = scores[used, topic] - np.delete(scores[used], topic, axis=1).max(
            axis=1, initial=-np.inf if n_topics > 1 else 0
        )
        merits = leads * np.log1p(counts.data[span])
        best = np.argsort(-merits, kind="stable")[: min(TELLING_WORDS, np.count_nonzero(merits > 0))]
        typical[topic, : len(best)] = used[best]
    return typical
