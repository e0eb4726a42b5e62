"""The default model's inner loops. A row is a word's scores followed by its weight."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.compiling import kernel

# A new word counts as known if the model has more than this share of its n-grams.
KNOWN_SHARE = 0.6


@kernel
def gather_rows(
    places: NDArray, word_rows: NDArray, ngram_places: NDArray, ngram_starts: NDArray, ngram_rows: NDArray
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Each word's row from the table, or else the sum of its n-grams' rows; and whether it is known.

    The last n-gram row, which a place of -1 reaches, stands for any n-gram that the model lacks.
    """
    width = word_rows.shape[1]
    rows, known = np.zeros((len(places), width), np.float32), np.empty(len(places), np.bool_)
    for word, place in enumerate(places):
        if place >= 0:
            for column in range(width):
                rows[word, column] = word_rows[np.uint64(place), column]
            known[word] = rows[word, width - 1] > 0
            continue
        found = 0
        for ngram in range(ngram_starts[word], ngram_starts[word + 1]):
            found += ngram_places[ngram] >= 0
            for column in range(width):
                rows[word, column] += ngram_rows[ngram_places[ngram], column]
        known[word] = found > KNOWN_SHARE * (ngram_starts[word + 1] - ngram_starts[word])
    return rows, known


@kernel
def sum_rows(
    word_ids: NDArray, text_starts: NDArray, rows: NDArray, known_words: NDArray, bias: NDArray
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Each text's scores: the bias, plus the sum over its distinct words divided by its length."""
    n_texts, width = len(text_starts) - 1, rows.shape[1]
    scores, known = np.empty((n_texts, width - 1)), np.zeros(n_texts, np.bool_)
    last_seen_in, total = np.full(len(rows), -1, np.int32), np.empty(width, np.float32)
    for text in range(n_texts):
        for column in range(width):
            total[column] = 0
        any_known = False
        for occurrence in range(text_starts[text], text_starts[text + 1]):
            word = np.uint64(word_ids[np.uint64(occurrence)])
            counted = np.float32(last_seen_in[word] != text)
            last_seen_in[word] = text
            any_known |= known_words[word]
            for column in range(width):
                total[column] += counted * rows[word, column]
        scale = 1 / np.sqrt(total[width - 1]) if total[width - 1] > 0 else 0.0
        for topic in range(width - 1):
            scores[text, topic] = bias[topic] + scale * total[topic]
        known[text] = any_known
    return scores, known
