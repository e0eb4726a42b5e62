"""Build the package's word vectors: `python scripts/build_lexicon.py CORPUS.txt.gz`.

Words are encoded alone, then corrected so that the sum over a text matches the text's own encoding,
then moved towards the texts that they occur in. Needs the extras `data` and `encoders`.
Run `add_french.py` after it.
"""

import argparse
import gzip
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import wordfreq
from encoders import encode
from scipy import sparse
from sklearn.cluster import KMeans

from ghirbal.arabic.clitics import Clitics
from ghirbal.arabic.stemming import Stemmer
from ghirbal.arabic.texts import read_words, tokenize
from ghirbal.arabic.words import WordBatch, WordIndex, WordList
from ghirbal.features.enrichment import one_hot
from ghirbal.features.lexicon import PACKAGED

ARABIC_WORDS, ENGLISH_WORDS = 200_000, 12_000
FEWEST_CORPUS_TEXTS = 3
SHORTEST_LATIN_WORD = 3
PIECES, PIECE_WIDTH = 90, 3
WHITENING = 0.4
# A word of this frequency starts at half the weight of a rare one.
HALF_WEIGHT_FREQUENCY = 1e-3
RIDGE, SOLVER_STEPS = 1.5, 12
CONTEXT_WEIGHT, CONTEXT_DOUBT = 0.3, 3
SAMPLE = 30_000
MARKUP = re.compile(r"https?://\S+|@\w+|\bRT\b|\bURL\b|[#_]")


class Vocabulary(NamedTuple):
    words: WordList
    spellings: list[str]
    """As the encoders should see each word: its commonest spelling."""
    frequencies: np.ndarray


def read_corpus(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as file:
        texts = [" ".join(MARKUP.sub(" ", line).split()) for line in file]
    np.random.default_rng(0).shuffle(texts)
    return texts


def choose_vocabulary(corpus: WordBatch) -> Vocabulary:
    entries: dict[str, tuple[str, float]] = {}
    for language, letters, most in (
        ("ar", "[\u0621-\u064a]+", ARABIC_WORDS),
        ("en", "[a-z]+", ENGLISH_WORDS),
    ):
        most += len(entries)
        for spelling, frequency in wordfreq.get_frequency_dict(language, "large").items():
            if len(entries) < most and re.fullmatch(letters, spelling) and (words := tokenize(spelling)):
                entries.setdefault(words[0], (spelling, frequency))
    counts = corpus.presence().sum(axis=0)
    for word, count in zip(corpus.words.tolist(), counts, strict=True):
        if count >= FEWEST_CORPUS_TEXTS and not re.search(r"\d", word):
            entries.setdefault(word, (word, count / counts.sum()))
    words = [word for word in entries if not word.isascii() or len(word) >= SHORTEST_LATIN_WORD]
    words.sort(key=lambda word: -entries[word][1])
    spellings, frequencies = zip(*map(entries.get, words), strict=True)
    return Vocabulary(WordList.of(words), list(spellings), np.array(frequencies, np.float32))


def reduce(
    vocabulary: Vocabulary, word_vectors: np.ndarray, text_vectors: np.ndarray
) -> tuple[np.ndarray, ...]:
    """Centre, then take words and texts to the same few, partly whitened, principal axes."""
    is_latin = np.array([spelling.isascii() for spelling in vocabulary.spellings])
    for script in (is_latin, ~is_latin):
        common = np.flatnonzero(script)[:SAMPLE]
        word_vectors[script] -= np.average(word_vectors[common], 0, np.sqrt(vocabulary.frequencies[common]))
    text_vectors -= text_vectors.mean(axis=0)
    sample = np.vstack([word_vectors[~is_latin][:SAMPLE], text_vectors[:SAMPLE]])
    variances, axes = np.linalg.eigh(sample.T @ sample / len(sample))
    kept = slice(-1, -PIECES * PIECE_WIDTH - 1, -1)
    projection = axes[:, kept] * variances[kept] ** (-WHITENING / 2)
    weights = HALF_WEIGHT_FREQUENCY / (HALF_WEIGHT_FREQUENCY + vocabulary.frequencies)
    return word_vectors @ projection * weights[:, None], text_vectors @ projection


def refit(
    stems: sparse.csr_array, vectors: np.ndarray, presence: sparse.csr_array, targets: np.ndarray
) -> np.ndarray:
    """Ridge corrections, one for each word and one that the words of a light stem share."""
    texts = sparse.diags_array(np.maximum(presence.sum(axis=1), 1) ** -0.5) @ presence
    sums = texts @ vectors
    errors = targets * (np.vdot(sums, sums) / np.vdot(sums, targets)) - sums
    sharing = sparse.hstack([sparse.eye_array(len(vectors), dtype=np.float32), stems]).tocsc()
    design = (texts @ sharing).tocsc()
    used = np.diff(design.indptr) > 0
    return vectors + sharing[:, used] @ solve_ridge(design[:, used].tocsr(), errors)


def solve_ridge(design: sparse.csr_array, targets: np.ndarray) -> np.ndarray:
    """Preconditioned conjugate gradients on all columns at once, which SciPy's solvers cannot do."""
    diagonal = (design * design).sum(axis=0)[:, None] + np.float32(RIDGE)
    residual = design.T @ targets
    solution, direction = np.zeros_like(residual), residual / diagonal
    size = (residual * direction).sum(axis=0)
    for _ in range(SOLVER_STEPS):
        image = design.T @ (design @ direction) + RIDGE * direction
        step = size / (direction * image).sum(axis=0)
        solution += step * direction
        residual -= step * image
        size, last_size = (residual**2 / diagonal).sum(axis=0), size
        direction = residual / diagonal + size / last_size * direction
    return solution


def add_contexts(
    stems: sparse.csr_array, vectors: np.ndarray, presence: sparse.csr_array, text_vectors: np.ndarray
) -> np.ndarray:
    """Add the mean of the texts that have each word. It tells, say, that a name is a footballer's."""

    def means(having: sparse.csr_array, prior: np.ndarray | float) -> np.ndarray:
        return (having.T @ text_vectors + CONTEXT_DOUBT * prior) / (
            having.sum(axis=0)[:, None] + CONTEXT_DOUBT
        )

    # A word of few texts leans on its stem's.
    contexts = means(presence, stems @ means((presence @ stems).minimum(1), 0))
    word_size, context_size = (np.linalg.norm(part[:10_000], axis=1).mean() for part in (vectors, contexts))
    return vectors + CONTEXT_WEIGHT * word_size / context_size * contexts


def quantise(vectors: np.ndarray) -> dict[str, np.ndarray]:
    norms = np.linalg.norm(vectors, axis=1)
    # Each piece takes strong and weak axes alike, so that all deserve their one byte.
    pieces = (vectors / norms[:, None]).reshape(len(vectors), PIECE_WIDTH, PIECES).transpose(2, 0, 1)
    codebooks, codes = [], []
    for piece in pieces:
        clusters = KMeans(256, init="random", n_init=1, max_iter=20, random_state=0).fit(piece[:SAMPLE])
        codebooks.append(clusters.cluster_centers_)
        codes.append(clusters.predict(piece))
    return {
        "codes": np.column_stack(codes).astype(np.uint8),
        "codebooks": np.array(codebooks, np.float16),
        "norms": (norms / norms[:SAMPLE].mean()).astype(np.float16),
    }


def build(texts: list[str], cache: Path) -> tuple[WordList, np.ndarray]:
    corpus = read_words(texts)
    vocabulary = choose_vocabulary(corpus)
    words = vocabulary.words
    vectors, text_vectors = reduce(vocabulary, encode(vocabulary.spellings, cache), encode(texts, cache))
    presence = corpus.presence() @ one_hot(Clitics().find(corpus.words, WordIndex(words)), len(words))
    distinct_stems, stem_ids = Stemmer.named("light").stem(words).distinct()
    stems = one_hot(stem_ids, len(distinct_stems))
    return words, add_contexts(stems, refit(stems, vectors, presence, text_vectors), presence, text_vectors)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="gzipped short texts, one a line")
    parser.add_argument("--cache", type=Path, default=Path(".cache/encodings"))
    arguments = parser.parse_args()
    lexicon_words, lexicon_vectors = build(read_corpus(arguments.corpus), arguments.cache)
    # Uncompressed, since the codes would not shrink and every training run opens this file.
    np.savez(str(PACKAGED), **lexicon_words.arrays(), **quantise(lexicon_vectors))
