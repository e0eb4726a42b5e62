"""From texts to words: the one front end of training, prediction and explanation."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.alphabet import LONGEST_LIGATURE, Alphabet, default_alphabet
from ghirbal.arabic.buffers import Run, Texts, text_runs
from ghirbal.arabic.decoding import decoded
from ghirbal.arabic.scanning import scan
from ghirbal.arabic.words import Occurrences, WordBatch, WordList

RUNS_JOINED_AT_ONCE = 32
NO_SPANS = np.empty((0, 2), np.int64)


def read_words(texts: Texts, alphabet: Alphabet | None = None) -> WordBatch:
    """Normalise and tokenise a column of texts."""
    joined: list[WordBatch] = []
    recent: list[WordBatch] = []
    for run in text_runs(texts):
        recent.append(read_run(run, alphabet))
        if len(recent) == RUNS_JOINED_AT_ONCE:
            joined, recent = [*joined, WordBatch.joined(recent)], []
    batches = joined + recent
    return batches[0] if len(batches) == 1 else WordBatch.joined(batches)


def read_run(run: Run, alphabet: Alphabet | None = None) -> WordBatch:
    return scan_run(run, alphabet).batch()


def tokenize(text: str) -> list[str]:
    """The normalised words of a text, before stop words and stemming.

    >>> tokenize("@fan فَازَ المُنْتَخَبُ بـ#كأس_العالم ٢٠٢٢⚽")
    ['فاز', 'المنتخب', 'ب', 'كاس', 'العالم', '2022', '⚽']
    """
    return scan_run(next(text_runs([text]))).words.tolist()


def locate_words(text: str, alphabet: Alphabet | None = None) -> list[tuple[str, int, int]]:
    """Each normalised word with the place where it was typed, as `text[start:end]`."""
    words, spans = locate_run(next(text_runs([text])), alphabet)
    return [(word, start, end) for word, (start, end) in zip(words.tolist(), spans.tolist(), strict=True)]


def locate_run(run: Run, alphabet: Alphabet | None = None) -> tuple[WordList, NDArray[np.int64]]:
    """Every occurrence of a word, and its start and end in a buffer of code points."""
    spans = np.empty((len(scan_run(run, alphabet).words), 2), np.int64)
    return scan_run(run, alphabet, spans).words, spans


def scan_run(run: Run, alphabet: Alphabet | None = None, spans: NDArray[np.int64] = NO_SPANS) -> Occurrences:
    table, (buffer, offsets) = alphabet or default_alphabet(), decoded(run)
    size, text_starts = offsets.item(-1) - offsets.item(0), np.empty(len(offsets), np.int64)
    tables = table.entries, table.plain, table.ligatures, table.skips_html
    # Room for the worst case, a text of nothing but the longest ligature, is seldom needed.
    for spare in (size // 4, size * LONGEST_LIGATURE):
        room = size + spare + 2
        letters, starts, hashes = (
            np.empty(room, np.uint32),
            np.empty(room, np.int64),
            np.empty(room, np.uint64),
        )
        if (count := scan(buffer, offsets, *tables, spare, letters, starts, hashes, text_starts, spans)) >= 0:
            break
    return Occurrences(WordList(letters[: starts[count]], starts[: count + 1], hashes[:count]), text_starts)
