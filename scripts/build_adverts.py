"""Fit the detector of adverts: `python scripts/build_adverts.py CORPUS.txt.gz`.

It is a logistic regression on lexicon vectors and on the words of sales pitches.
Adverts are put together from the model-written parts in
`adverts.toml`, and the other texts are the corpus's and model-written talk.
"""

import tomllib
from pathlib import Path

import numpy as np
from build_background import EVERYDAY_TALK, corpus_argument
from sklearn.linear_model import LogisticRegression

from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordIndex
from ghirbal.corpus.adverts import PACKAGED, phone_numbers
from ghirbal.features.enrichment import one_hot
from ghirbal.features.lexicon import packaged_lexicon
from ghirbal.features.word_space import by_length

PARTS = tomllib.loads(Path(__file__).with_name("adverts.toml").read_text("utf-8"))
ADVERTS, OTHERS, COPIES_OF_TALK = 5_000, 20_000, 20
# As a feature, a word of a pitch is about this many times as long as its vector.
CUE_LENGTH = 2


def build(corpus: list[str]) -> dict[str, np.ndarray]:
    random = np.random.default_rng(0)
    posts = [corpus[row] for row in random.permutation(len(corpus))]

    def pitched(opening: str, fewest: int) -> str:
        pitches = random.choice(PARTS["pitches"], fewest + random.integers(3))
        return " ".join([opening, *pitches, random.choice(["0500000000", "", ""])])

    adverts = [pitched(offer, 1) for offer in random.choice(PARTS["offers"], ADVERTS // 2)]
    # Anything can be sold, so half open with a few words on any subject.
    adverts += [pitched(" ".join(post.split()[:6]), 2) for post in posts[-ADVERTS // 2 :]]
    texts = read_words(adverts + posts[:OTHERS] + COPIES_OF_TALK * PARTS["talk"] + EVERYDAY_TALK)
    lexicon, cues = packaged_lexicon(), read_words(PARTS["pitches"]).words
    vectors = lexicon.vectors(lexicon.find(texts.words))
    rows = by_length(texts, (vectors**2).sum(axis=1))
    by_cue = (rows @ one_hot(WordIndex(cues).find(texts.words), len(cues))).toarray()
    by_cue = CUE_LENGTH * np.column_stack([by_cue, rows @ phone_numbers(texts.words)])
    regression = LogisticRegression(C=0.5, class_weight="balanced")
    regression.fit(np.hstack([rows @ vectors, by_cue]), np.arange(len(texts)) < len(adverts))
    direction, scores = np.split(regression.coef_[0].astype(np.float32), [vectors.shape[1]])
    return {
        "direction": direction,
        "cues": cues.hashes,
        "cue_scores": CUE_LENGTH * scores[:-1],
        "phone_and_bias": np.array([CUE_LENGTH * scores[-1], regression.intercept_[0]]),
    }


if __name__ == "__main__":
    np.savez(str(PACKAGED), **build(corpus_argument(__doc__)))
