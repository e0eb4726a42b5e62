"""Fold a linear model into one row of scores for each word."""

from collections.abc import Callable, Collection

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.clitics import Clitics
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordIndex, WordList
from ghirbal.corpus.adverts import PHONE_PREFIXES
from ghirbal.features.enrichment import commonest
from ghirbal.features.lexicon import packaged_lexicon
from ghirbal.features.ngrams import ngram_hashes
from ghirbal.features.word_space import WordSpace, word_weights
from ghirbal.model.ngram_scores import NgramScores
from ghirbal.model.relations import Relations
from ghirbal.model.score_table import MOST_COLUMNS_OF_NO_TOPIC, ScoreTable
from ghirbal.model.word_scores import WordScores
from ghirbal.threads import map_in_threads
from ghirbal.training.default.svm import Linear
from ghirbal.training.default.training_set import TrainingSet
from ghirbal.training.default.typical_words import typical_words

# Rarer words of the user's that the lexicon lacks are scored as new words.
MOST_OWN_WORDS = 100_000
SCORES_AT_ONCE = 200_000
# With many topics the table has fewer words, so that it holds no more scores than this.
MOST_SCORES = 90_000_000
# Past this many topics, scores are rounded to multiples of these levels, which halves the model's file.
MANY_TOPICS, OWN_STEP, LEXICON_STEP = 200, 9, 25
# And a related word is shown only for topics where it has this share of its highest score.
FAINTEST_RELATION = 0.5
# English and French words that the lexicon lacks or mistakes. Read as content, they would dilute a text.
FUNCTION_WORDS = """a an as at be by he i if in is it of on or s to we
au ce ces d de des du en est et il l la le les ne par pour que se sur un une"""


def fold_into_words(
    data: TrainingSet,
    linear: Linear,
    stop_words: Collection[str] | None = None,
    advert_scores: Callable[[WordList], NDArray] | None = None,
) -> WordScores:
    """The table holds the user's words, commonest first, and then the rest of the lexicon.

    `advert_scores` gives what each word adds to the last column, beyond what `linear` does.
    """
    space, lexicon, n_columns = data.space, packaged_lexicon(), len(linear.bias)
    room = MOST_SCORES // n_columns
    own_step, lexicon_step = (OWN_STEP, LEXICON_STEP) if n_columns > MANY_TOPICS else (1, 1)
    ngrams = _ngram_scores(space, linear, own_step)
    if advert_scores:
        ngrams = _with_phone_numbers(ngrams, advert_scores)
    # Training on Arabic sees few n-grams of Latin words. Their weight would drown what the vectors say.
    latin_ngrams = ngrams.ignoring_others()
    projection = lexicon.projection(linear.vectors * space.lexicon_scale)

    standing = space.frequencies.copy()
    standing[space.classes.representatives] += len(space.texts)
    standing[WordIndex(data.private).find(space.texts.words) >= 0] = 0
    own = commonest(standing, space.texts.words.hashes, min(MOST_OWN_WORDS, room // 2))
    own_words, stops = space.texts.words.take(own), read_words([*(stop_words or []), FUNCTION_WORDS]).words
    stops = stops.take(WordIndex(own_words).find(stops) < 0)
    missing = WordIndex(WordList.joined([own_words, stops])).find(lexicon.words) < 0
    rest = lexicon.commonest(missing, room - len(own) - len(stops))

    def table_of(words: WordList, scores: NDArray, weights: NDArray, step: int) -> ScoreTable:
        if advert_scores:
            scores[:, -1] += advert_scores(words)
        return ScoreTable.of(scores, weights, step)

    def score_own(ids: NDArray) -> ScoreTable:
        scores = space.ngrams.by_word[ids] @ linear.ngrams + space.vectors[ids] @ linear.vectors
        return table_of(space.texts.words.take(ids), scores, space.weights[ids], own_step)

    def score_lexicon(places: NDArray) -> ScoreTable:
        words = lexicon.words.take(places)
        rows, latin = ngrams.rows(words).astype(np.float32), words.is_latin()
        rows[latin] = latin_ngrams.rows(words.take(latin))
        weights = rows[:, -1] + word_weights((space.lexicon_scale * lexicon.norms[places]) ** 2)
        return table_of(words, rows[:, :-1] + projection(places), weights, lexicon_step)

    silent = ScoreTable.of(np.zeros((len(stops), n_columns)), np.zeros(len(stops)))
    own_tables = map_in_threads(score_own, in_parts(own, n_columns))
    table = ScoreTable.joined(
        [*own_tables, silent, *map_in_threads(score_lexicon, in_parts(rest, n_columns))]
    )
    return WordScores(
        WordList.joined([own_words, stops, lexicon.words.take(rest)]),
        table,
        ngrams,
        (linear.bias - data.centre @ linear.vectors).astype(np.float64),
        _relations(space, own, linear.vectors),
        typical_words(data.examples, own_words, table),
        Clitics(),
        lexicon.arabizi,
    )


def in_parts(rows: NDArray, n_columns: int) -> list[NDArray]:
    """Parts whose scores take little memory before they are rounded to bytes."""
    return np.array_split(rows, len(rows) * n_columns // SCORES_AT_ONCE + 1)


def _ngram_scores(space: WordSpace, linear: Linear, step: int) -> NgramScores:
    """Without the n-grams that only numbers have, which would make a new number a known word."""
    block = space.ngrams
    kept = np.unique(block.by_word[np.flatnonzero(space.weights > 0)].indices)
    values = block.values[np.append(kept, -1)]
    scores = values[:, None] * np.vstack([linear.ngrams[kept], np.zeros_like(linear.bias)])
    return NgramScores(block.hashes[kept], ScoreTable.of(scores, word_weights(values**2), step))


def _with_phone_numbers(ngrams: NgramScores, advert_scores: Callable[[WordList], NDArray]) -> NgramScores:
    """No table holds a phone number, so the n-gram that opens one carries its score as part of an advert."""
    phones = WordList.of(f"{prefix}0000000" for prefix in PHONE_PREFIXES)
    hashes, starts = ngram_hashes(phones.letters, phones.starts, np.ones(len(phones), np.bool_))
    openings, scores = hashes[starts[:-1] + 1], np.zeros((len(phones), ngrams.table.levels.shape[1]))
    scores[:, -1] = advert_scores(phones)
    new = ngrams.index.find(openings) < 0
    table = ScoreTable.joined([ScoreTable.of(scores[new], np.zeros(new.sum())), ngrams.table])
    return NgramScores(np.append(openings[new], ngrams.hashes), table)


def _relations(space: WordSpace, own: NDArray, lexicon_weights: NDArray) -> Relations:
    places = np.full(len(space.texts.words), -1, np.int32)
    places[own] = np.arange(len(own))
    members, representatives = space.classes.members, places[space.classes.representatives]
    # A private word is never shown as related. Its share stays with the word that brought it in.
    scores = space.stem_vectors @ lexicon_weights * (representatives >= 0)[:, None]
    if scores.shape[1] > MANY_TOPICS:
        scores[
            np.abs(scores)
            < FAINTEST_RELATION * scores[:, :-MOST_COLUMNS_OF_NO_TOPIC].max(axis=1, keepdims=True)
        ] = 0
    return Relations(
        stem_ids=space.classes.stem_ids[own].astype(np.int16),
        enrichment_weights=space.enrichment_weights[own].astype(np.float16),
        class_starts=members.indptr.astype(np.int32),
        members=members.indices.astype(np.int16),
        degrees=members.data.astype(np.float16),
        representatives=np.maximum(representatives, 0),
        scores=scores.astype(np.float16),
    )
