"""A query fitted to a file, as a few numbers a word, so that any number of texts can be scored by a sum."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.find.keyword_marks import KeywordMarks
from ghirbal.analysis.find.narrowing import narrowing
from ghirbal.analysis.find.query import Query
from ghirbal.arabic.buffers import Run, Texts, text_runs
from ghirbal.arabic.clitics import Clitics
from ghirbal.arabic.texts import read_run
from ghirbal.arabic.words import WordBatch
from ghirbal.compiling import kernel
from ghirbal.corpus.meanings import Meanings
from ghirbal.features.vectors import unit
from ghirbal.threads import map_in_threads

# This share of what example posts have in common with the whole file is taken out of them.
EXAMPLE_CENTRING = 0.7
# How much the directions in which the file varies most are damped in the query.
WHITENING = 0.09
FEEDBACK_WEIGHT, KEYWORD_BONUS = 1.3, 0.34
FEWEST_NEAREST, MOST_NEAREST, POSTS_PER_NEAREST = 8, 40, 150
# A query leans on the built-in topics as far as it is about one: not at all at the first correlation.
NARROW, BROAD = 0.53, 0.8
BUILT_IN_WEIGHT, BUILT_IN_FEEDBACK_WEIGHT = 0.17, 0.68
# The share of matches that must have a keyword or a near word, by that correlation; and more for rare words.
CORRELATIONS, NEAR_SHARES, MORE_IF_RARE = (0.55, 0.68), (0.33, 0.075), 0.65
MOST_NEAR_SHARE = 0.9
# Such words also raise a score, by this times that share.
NEAR_BONUS = 1.2
LIKENESS_OF_A_FULL_FILE = 0.4


class Scores(NamedTuple):
    """For each text."""

    score: NDArray[np.floating]
    """What ranks it. It is -inf for a text with nothing to go by."""
    likeness: NDArray[np.floating]
    """To the query alone, on a scale that does not depend on the file."""
    has_near_word: NDArray[np.bool_]
    quotes_query: NDArray[np.bool_]

    def take(self, rows: NDArray) -> "Scores":
        return Scores(*(values[rows] for values in self))


class Subject:
    def __init__(self, query: Query, sample: WordBatch) -> None:
        meanings, asked = query.meanings, query.direction
        self._keywords, self._clitics = KeywordMarks(query), Clitics()
        self._rows = np.zeros((len(self._keywords.marks), 3), np.float32)

        texts = _text_vectors(meanings, sample)
        usual = unit(texts.mean(axis=0))
        if not len(query.keywords):
            asked = unit(asked - EXAMPLE_CENTRING * (asked @ usual) * usual)
        correlation = meanings.correlation(asked, _by_built_in(meanings, asked))
        breadth = max(correlation - NARROW, 0) / (BROAD - NARROW)
        share = (
            float(np.interp(correlation, CORRELATIONS, NEAR_SHARES)) + MORE_IF_RARE * self._keywords.rarity
        )
        self.least_near_share = min(share, MOST_NEAR_SHARE) if len(query.keywords) else 0.0

        self.is_part = self._narrow(query, sample)
        """Of a wider subject in the file, as one vaccine is among posts on vaccination."""
        is_usual = bool(np.median(texts @ asked) >= LIKENESS_OF_A_FULL_FILE)
        self.fills_file = is_usual and len(query.keywords) > 0 and not self.is_part
        """Then the file's usual post is no background to tell the subject from."""
        if not self.fills_file:
            texts -= texts.mean(axis=0)
        fitted = _with_feedback(meanings, asked, breadth, texts, self._bonus(self._sum(sample)[1]))
        places = self._keywords.places
        contents = meanings.contents[places] * (places >= 0)
        self._rows[:-1, :2] = (
            meanings.lexicon.project(places, np.column_stack([fitted, asked])) * contents[:, None]
        )
        self._rows[:-1, 2] = (meanings.lexicon.norms[places] * contents) ** 2

    def score(self, texts: Texts) -> Scores:
        def sum_run(run: Run) -> tuple[NDArray, NDArray]:
            return self._sum(read_run(run))

        return self._scores(
            *map(np.concatenate, zip(*map_in_threads(sum_run, text_runs(texts)), strict=True))
        )

    def score_words(self, texts: WordBatch) -> Scores:
        return self._scores(*self._sum(texts))

    def _narrow(self, query: Query, sample: WordBatch) -> bool:
        """Whether the query is part of a wider subject, whose words then cease to count as near."""
        keywords, presence = self._keywords, sample.presence()
        places = self._clitics.find(sample.words, keywords.index)
        is_near, synonyms = keywords.have_near_word(keywords.marks[places]), keywords.synonyms[places]
        named = _sum_words(sample.word_ids, sample.text_starts, self._rows[places], synonyms)[1]
        near, other_near = (presence @ words > 0 for words in (is_near, is_near & (synonyms == 0)))
        found = narrowing(query, self.least_near_share, near, other_near, named)
        if found.keywords:
            keywords.keep_near(found.keywords)
        return found.is_part

    def _scores(self, sums: NDArray[np.float32], marks: NDArray[np.uint16]) -> Scores:
        lengths = np.sqrt(np.maximum(sums[:, 2], 1e-12))
        score = sums[:, 0] / lengths + self._bonus(marks)
        score[(sums[:, 2] == 0) & (marks == 0)] = -np.inf
        keywords = self._keywords
        return Scores(
            score, sums[:, 1] / lengths, keywords.have_near_word(marks), keywords.quote_query(marks)
        )

    def _bonus(self, marks: NDArray[np.uint16]) -> NDArray[np.floating]:
        near = np.float32(NEAR_BONUS * self.least_near_share)
        return near * self._keywords.have_near_word(marks) + np.float32(
            KEYWORD_BONUS
        ) * self._keywords.have_head(marks)

    def _sum(self, texts: WordBatch) -> tuple[NDArray[np.float32], NDArray[np.uint16]]:
        places = self._clitics.find(texts.words, self._keywords.index)
        rows, marks = self._rows.take(places, axis=0), self._keywords.marks.take(places)
        return _sum_words(texts.word_ids, texts.text_starts, rows, marks)


def _text_vectors(meanings: Meanings, texts: WordBatch) -> NDArray[np.float32]:
    words, presence = meanings.vectors(texts.words), texts.presence()
    lengths = np.sqrt(presence @ np.einsum("ij,ij->i", words, words))
    return (presence @ words) / np.maximum(lengths, 1e-6)[:, None]


def _by_built_in(meanings: Meanings, vector: NDArray) -> NDArray[np.float32]:
    """The direction that scores a text by how its built-in topics agree with the vector's."""
    return meanings.topic_axes @ unit(vector @ meanings.topic_axes)


def _with_feedback(
    meanings: Meanings, asked: NDArray, breadth: float, texts: NDArray[np.float32], bonus: NDArray
) -> NDArray[np.float32]:
    """The query, moved towards its nearest texts (Rocchio, 1971)."""
    spread = texts.T @ texts
    spread *= WHITENING * len(spread) / max(np.trace(spread), 1e-9)
    first = unit(np.linalg.solve(spread + np.eye(len(spread), dtype=np.float32), asked))
    first += breadth * BUILT_IN_WEIGHT * _by_built_in(meanings, asked)

    count = np.clip(len(texts) // POSTS_PER_NEAREST, FEWEST_NEAREST, MOST_NEAREST)
    count = min(count, len(texts) // FEWEST_NEAREST + 1) * asked.any()
    shift = texts[np.argsort(-(texts @ first + bonus), kind="stable")[:count]].sum(axis=0)
    return (
        first
        + FEEDBACK_WEIGHT * unit(shift)
        + breadth * BUILT_IN_FEEDBACK_WEIGHT * _by_built_in(meanings, shift)
    )


@kernel
def _sum_words(
    word_ids: NDArray, text_starts: NDArray, rows: NDArray, word_marks: NDArray
) -> tuple[NDArray[np.float32], NDArray[np.uint16]]:
    """For each text, the sum of its distinct words' rows, and the union of their marks."""
    size = len(text_starts) - 1
    sums, marks = np.zeros((size, 3), np.float32), np.zeros(size, np.uint16)
    last_seen_in = np.full(len(rows), -1, np.int32)
    for text in range(size):
        for word in word_ids[text_starts[text] : text_starts[text + 1]]:
            counted = np.float32(last_seen_in[word] != text)
            last_seen_in[word] = text
            marks[text] |= word_marks[word]
            for column in range(3):
                sums[text, column] += counted * rows[word, column]
    return sums, marks
