"""Read English and French as Arabic: `python scripts/build_translations.py`, after `add_french.py`.

Each such word of the lexicon gets the mean vector of its nearest Arabic words. Its own vector also says
which language it is in, and a model trained on Arabic would take that for another subject.
"""

import numpy as np
from sklearn.metrics import pairwise_distances_argmin

from ghirbal.features.lexicon import TRANSLATIONS, Lexicon, untranslated_lexicon
from ghirbal.features.vectors import unit

ARABIC_WORDS, NEIGHBOURS = 30_000, 10
# A language's commonest words show the direction that marks it, and say little else.
FUNCTION_WORDS = 100


def quantised(vectors: np.ndarray, codebooks: np.ndarray) -> np.ndarray:
    pieces = np.split(unit(vectors), len(codebooks), axis=1)
    codes = [pairwise_distances_argmin(*pair) for pair in zip(pieces, codebooks, strict=True)]
    return np.column_stack(codes).astype(np.uint8)


def translated(vectors: np.ndarray, arabic: np.ndarray) -> np.ndarray:
    """For the words of one language, commonest first. Nearness is CSLS (Conneau et al., 2018)."""
    language, targets = unit(vectors[:FUNCTION_WORDS].mean(axis=0)), unit(arabic)
    sources = unit(vectors - np.outer(vectors @ language, language))
    hubness = np.partition(targets @ sources[::6].T, -NEIGHBOURS)[:, -NEIGHBOURS:].mean(axis=1)
    means = [
        arabic[np.argpartition(hubness / 2 - part @ targets.T, NEIGHBOURS)[:, :NEIGHBOURS]].mean(axis=1)
        for part in np.array_split(sources, 100)
    ]
    ranks = np.arange(1, len(vectors) + 1)
    return np.vstack(means) * (ranks / (ranks + FUNCTION_WORDS))[:, None]


def build(lexicon: Lexicon) -> dict[str, np.ndarray]:
    arabic, latin = (
        np.flatnonzero(mask).astype(np.int32)
        for mask in (lexicon.words.is_arabic(), lexicon.words.is_latin())
    )
    targets = lexicon.vectors(arabic[:ARABIC_WORDS])
    english_and_french = np.split(latin, [np.searchsorted(latin, lexicon.first_french)])
    vectors = np.vstack([translated(lexicon.vectors(places), targets) for places in english_and_french])
    return {
        "codes": quantised(vectors, lexicon.codebooks),
        "norms": np.linalg.norm(vectors, axis=1).astype(np.float16),
    }


if __name__ == "__main__":
    np.savez(str(TRANSLATIONS), **build(untranslated_lexicon()))
