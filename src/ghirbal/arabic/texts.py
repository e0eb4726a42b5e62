"""From texts to words: the one front end of training, prediction and explanation."""

from numpy.typing import NDArray

from ghirbal.arabic.alphabet import LONGEST_LIGATURE, Alphabet, default_alphabet
from ghirbal.arabic.buffers import Run, Texts, text_runs
from ghirbal.arabic.scanning import scan
from ghirbal.arabic.words import WordBatch, WordList

RUNS_JOINED_AT_ONCE = 32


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
    occurrences, text_starts, _ = _scan(run, alphabet, locate=False)
    return WordBatch(*occurrences.distinct(), text_starts)


def tokenize(text: str) -> list[str]:
    """The normalised words of a text, before stop words and stemming.

    >>> tokenize("@fan فَازَ المُنْتَخَبُ بـ#كأس_العالم ٢٠٢٢⚽")
    ['فاز', 'المنتخب', 'ب', 'كاس', 'العالم', '2022', '⚽']
    """
    return _scan(next(text_runs([text])), None, locate=False)[0].tolist()


def locate_words(text: str, alphabet: Alphabet | None = None) -> list[tuple[str, int, int]]:
    """Each normalised word with the place where it was typed, as `text[start:end]`."""
    occurrences, _, spans = _scan(next(text_runs([text])), alphabet, locate=True)
    return [
        (word, start, end) for word, (start, end) in zip(occurrences.tolist(), spans.tolist(), strict=True)
    ]


def _scan(run: Run, alphabet: Alphabet | None, locate: bool) -> tuple[WordList, NDArray, NDArray]:
    alphabet = alphabet or default_alphabet()
    size = int(run.offsets[-1] - run.offsets[0])
    # Room for the worst case, a text of nothing but the longest ligature, is seldom needed.
    for spare in (size // 4, size * LONGEST_LIGATURE):
        fitted, letters, starts, hashes, text_starts, spans = scan(
            *run, alphabet.entries, alphabet.ligatures, spare, locate
        )
        if fitted:
            break
    return WordList(letters, starts, hashes), text_starts, spans
