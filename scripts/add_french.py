"""Add common French to the lexicon: `python scripts/add_french.py`, after `build_lexicon.py`.

The words that are there keep their vectors. The encoders' vectors of French words are mapped into their
space by a regression on a sample of them, and moved towards their nearest Arabic words, which have also
learnt from the corpus. Needs the extras `data` and `encoders`.
"""

import argparse
import re
from pathlib import Path

import numpy as np
import wordfreq
from build_lexicon import HALF_WEIGHT_FREQUENCY, SHORTEST_LATIN_WORD
from build_translations import quantised
from encoders import encode
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from ghirbal.arabic.arabizi import Arabizi
from ghirbal.arabic.arabizi_kernels import unknown_likelihood
from ghirbal.arabic.arabizi_rules import RULES
from ghirbal.arabic.texts import tokenize
from ghirbal.arabic.words import WordList
from ghirbal.features.lexicon import PACKAGED, Lexicon, untranslated_lexicon

FRENCH_WORDS = 20_000
# The regression is fitted on every third English word, and every fifth of the commonest Arabic ones.
ENGLISH_STEP, ARABIC_STEP, COMMON_ARABIC_WORDS = 3, 5, 20_000
RIDGE = 0.3
NEIGHBOURS, NEIGHBOUR_CANDIDATES, NEIGHBOURS_WEIGHT = 5, 40_000, 0.8
# So far down their lists, English and French words are kept from being read as Arabizi.
PROTECTED_WORDS = 80_000
# Below this frequency the lists have much Arabizi, such as wallah. The further above it a word is, the more
# common its Arabic reading must be to win: kan is كان, but foie is not في.
MIXED_FREQUENCY = 4e-7
# A word's frequency is about this over its place in the lexicon.
ZIPF_SCALE = 0.08
FAINTEST_READING = 0.1


def commonest(language: str, letters: str, count: int) -> dict[str, tuple[str, float]]:
    """Normalised words, each with its commonest spelling and that spelling's frequency."""
    entries: dict[str, tuple[str, float]] = {}
    for spelling, frequency in wordfreq.get_frequency_dict(language, "large").items():
        if len(entries) == count:
            break
        if spelling.isalnum() and len(words := tokenize(spelling)) == 1 and re.fullmatch(letters, words[0]):
            entries.setdefault(words[0], (spelling, frequency))
    return entries


def foreign_words(lexicon: Lexicon) -> tuple[set[str], set[str]]:
    """Of the English and French words that could be read as Arabizi, those that should not, and the rest."""
    frequencies: dict[str, float] = {}
    for language in ("en", "fr"):
        for word, (_, frequency) in commonest(language, "[a-z0-9]+", PROTECTED_WORDS).items():
            frequencies[word] = max(frequency, frequencies.get(word, 0))
    words = WordList.of(frequencies)
    missing = np.flatnonzero(lexicon.index.find(words) < 0)
    frequencies = {word: frequencies[word] for word in words.take(missing).tolist()}
    readings = Arabizi(RULES, np.zeros(0, np.uint64)).read(words.take(missing), lexicon.candidates)
    chances = readings.probabilities.sum(axis=1, dtype=np.float64)
    foreign, arabizi = set(), set()
    for (word, frequency), chance in zip(frequencies.items(), chances, strict=True):
        as_arabizi = ZIPF_SCALE * unknown_likelihood(len(word)) * chance / max(1 - chance, 1e-7)
        lead = max(1, frequency / MIXED_FREQUENCY) ** 3
        if chance > FAINTEST_READING:
            (arabizi if as_arabizi > lead * frequency else foreign).add(word)
    return foreign, arabizi


def encoded(entries: list[tuple[str, float]], cache: Path) -> np.ndarray:
    """Centred and weighted as in `build_lexicon.reduce`."""
    spellings, frequencies = zip(*entries, strict=True)
    vectors = encode(list(spellings), cache)
    weights = HALF_WEIGHT_FREQUENCY / (HALF_WEIGHT_FREQUENCY + np.array(frequencies, np.float32))
    return (vectors - np.average(vectors, 0, np.sqrt(frequencies)).astype(np.float32)) * weights[:, None]


def french_vectors(lexicon: Lexicon, french: list[tuple[str, float]], cache: Path) -> np.ndarray:
    english = [word for word in lexicon.words.tolist() if word.isascii()][::ENGLISH_STEP]
    arabic = list(commonest("ar", "[\u0621-\u064a]+", COMMON_ARABIC_WORDS).items())[::ARABIC_STEP]
    samples = [
        [(word, wordfreq.word_frequency(word, "en", "large", 1e-7)) for word in english],
        [entry for _, entry in arabic],
    ]
    targets = lexicon.vectors(lexicon.index.find(WordList.of(english + [word for word, _ in arabic])))
    mapping = Ridge(RIDGE, fit_intercept=False).fit(np.vstack([encoded(s, cache) for s in samples]), targets)
    vectors = mapping.predict(encoded(french, cache))

    common = np.flatnonzero(lexicon.words.is_arabic())[:NEIGHBOUR_CANDIDATES].astype(np.int32)
    directions = normalize(lexicon.vectors(common))
    nearest = [
        np.argpartition(-part @ directions.T, NEIGHBOURS)[:, :NEIGHBOURS]
        for part in np.array_split(vectors, 200)
    ]
    neighbours = normalize(directions[np.vstack(nearest)].mean(axis=1))
    mixed = normalize((1 - NEIGHBOURS_WEIGHT) * normalize(vectors) + NEIGHBOURS_WEIGHT * neighbours)
    norms = np.linalg.norm(vectors, axis=1, keepdims=True)
    # A regression shrinks its answers.
    return mixed * norms * np.linalg.norm(targets, axis=1).mean() / norms.mean()


def add_french(lexicon: Lexicon, cache: Path) -> dict[str, np.ndarray]:
    french = commonest("fr", f"[a-z]{{{SHORTEST_LATIN_WORD},}}", FRENCH_WORDS)
    vectors = french_vectors(lexicon, list(french.values()), cache)
    foreign, arabizi = foreign_words(lexicon)
    candidates = WordList.of(french)
    # A word that is spelt like an English one keeps that one's vector.
    new = (lexicon.index.find(candidates) < 0) & ~np.isin(list(french), list(arabizi))
    return {
        **WordList.joined([lexicon.words, candidates.take(new)]).arrays(),
        "codes": np.vstack([lexicon.codes, quantised(vectors[new], lexicon.codebooks)]),
        "codebooks": lexicon.codebooks.astype(np.float16),
        "norms": np.append(lexicon.norms, np.linalg.norm(vectors[new], axis=1)).astype(np.float16),
        "foreign": np.sort(WordList.of(foreign - set(french)).hashes),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=Path(".cache/encodings"))
    np.savez(str(PACKAGED), **add_french(untranslated_lexicon(), parser.parse_args().cache))
