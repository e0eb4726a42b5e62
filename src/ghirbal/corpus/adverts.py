"""Tell adverts from talk about buying and selling. Models fold this same detector into their tables."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.words import WordBatch, WordIndex, WordList
from ghirbal.features.lexicon import packaged_lexicon
from ghirbal.features.privacy import long_numbers
from ghirbal.features.word_space import by_length

PACKAGED = files("ghirbal") / "data" / "adverts.npz"
# How phone numbers start, at home and for the Gulf.
PHONE_PREFIXES = (*(f"0{digits:02}" for digits in range(1, 100)), "965", "966", "971", "974")


class AdvertDetector(NamedTuple):
    """A text's log odds are `bias`, plus its words' scores over the root of their summed squares."""

    direction: NDArray[np.float32]
    cues: WordIndex
    cue_scores: NDArray[np.float32]
    """A vector cannot tell "للطلب" from "الطلب", so the words of a sales pitch have scores of their own."""
    phone_score: float
    bias: float

    def word_scores(self, words: WordList) -> NDArray[np.float32]:
        lexicon = packaged_lexicon()
        by_vector = lexicon.project(lexicon.find(words), self.direction)[:, 0]
        by_cue = np.append(self.cue_scores, np.float32(0))[self.cues.find(words)]
        return by_vector + by_cue + np.float32(self.phone_score) * phone_numbers(words)


def phone_numbers(words: WordList) -> NDArray[np.bool_]:
    marks = long_numbers(words)
    marks[marks] = [word.startswith(PHONE_PREFIXES) for word in words.take(marks).tolist()]
    return marks


@cache
def advert_detector() -> AdvertDetector:
    """The one that `scripts/build_adverts.py` fits."""
    with PACKAGED.open("rb") as file, np.load(file) as arrays:
        return AdvertDetector(
            arrays["direction"],
            WordIndex(arrays["cues"]),
            arrays["cue_scores"],
            *map(float, arrays["phone_and_bias"]),
        )


def are_adverts(posts: WordBatch) -> NDArray[np.bool_]:
    """
    >>> from ghirbal.arabic.texts import read_words
    >>> are_adverts(read_words(["خصم على العطور، للطلب واتساب", "تعطل تطبيق واتساب اليوم"])).tolist()
    [True, False]
    """
    detector, lexicon = advert_detector(), packaged_lexicon()
    squares = np.append(lexicon.norms, 0)[lexicon.find(posts.words)] ** 2
    return by_length(posts, squares) @ detector.word_scores(posts.words) + detector.bias > 0
