"""The words, hashtags and typical posts that set some sampled posts apart."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.arabic.spellings import hashtags, typed_spellings
from ghirbal.arabic.stop_words import default_stop_words
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordIndex, WordList, starts_from
from ghirbal.training.repeats import repeat_groups

N_WORDS, N_HASHTAGS, N_EXAMPLES = 8, 4, 3
# A term must be in this many posts, and this many times as common as among the others.
FEWEST_POSTS, LEAST_RATIO = 2, 2.0
# A topic's earlier posts count as much as all other posts once there are this many.
ENOUGH_EARLIER = 30
_ARTICLES = ("وال", "بال", "لل", "ال")


class Description(NamedTuple):
    words: list[str]
    hashtags: list[str]
    examples: list[str]


class Wording:
    def __init__(self, sample: pl.DataFrame) -> None:
        self._texts = sample["text"].str.strip_chars()
        self._groups, self._topics = sample["group"].to_numpy(), sample["topic"].to_numpy()
        self._confidence, self._copies = sample["confidence"].to_numpy(), sample["copies"].to_numpy()
        self._repeats = repeat_groups(read_words(self._texts))
        # A hashtag is shown whole, and not again as its words.
        self._batch = read_words(self._texts.str.replace_all(r"#\w+", " "))
        words = self._batch.words
        telling = (WordIndex(WordList.of(default_stop_words())).find(words) < 0) & (np.diff(words.starts) > 2)
        telling &= np.array([word.isalpha() for word in words.tolist()], np.bool_)
        self._words = self._batch.presence().multiply(telling).tocsr()

    def describe(
        self, topic: int, groups: NDArray | None = None, earlier: NDArray | None = None
    ) -> Description:
        """The words, hashtags and typical posts of a topic in `groups`, beside what it had in `earlier`."""
        of_topic = self._topics == topic
        own = self._weights(of_topic if groups is None else of_topic & np.isin(self._groups, groups))
        before = self._weights(of_topic & np.isin(self._groups, [] if earlier is None else earlier))
        others = self._weights(~of_topic)
        trust = min(before.sum() / ENOUGH_EARLIER, 1) / 2
        usual = trust * before / max(before.sum(), 1) + (1 - trust) * others / max(others.sum(), 1)

        scores, (tags, tagged) = _excess(self._words, own, usual), self._hashtags
        chosen_tags = [tags[place] for place in _highest(_excess(tagged, own, usual), N_HASHTAGS)]
        rows = np.flatnonzero(own)
        words = self._batch.words.take(_highest(scores, 3 * N_WORDS))
        spelt = dict(zip(words.tolist(), typed_spellings(words, self._texts.gather(rows)), strict=True))
        forms: dict[str, str] = {}
        for word, spelling in spelt.items():
            forms.setdefault(_without_article(word), spelling)
        return Description(list(forms.values())[:N_WORDS], chosen_tags, self._typical(rows, scores))

    @cached_property
    def _hashtags(self) -> tuple[list[str], csr_array]:
        found = hashtags(self._texts)
        places = {tag: place for place, tag in enumerate(Counter(tag for tags in found for tag in tags))}
        columns = np.array([places[tag] for tags in found for tag in tags], np.int64)
        layout = (np.ones(len(columns)), columns, starts_from([len(tags) for tags in found]))
        return list(places), csr_array(layout, shape=(len(found), len(places)))

    def _weights(self, chosen: NDArray[np.bool_]) -> NDArray[np.float64]:
        """One post stands for its repeats, and counts for a little more than one."""
        rows, weights = np.flatnonzero(chosen), np.zeros(len(chosen))
        _, firsts, repeats = np.unique(self._repeats[rows], return_index=True, return_inverse=True)
        weights[rows[firsts]] = 1 + np.log10(np.bincount(repeats, self._copies[rows]))
        return weights

    def _typical(self, rows: NDArray[np.int64], scores: NDArray) -> list[str]:
        """Clear posts that are dense in the telling words, each adding words that the others lack."""
        words, chosen = self._words[rows], []
        fit = self._confidence[rows] ** 2 / np.sqrt(self._batch.lengths()[rows] + 5)
        scores = np.sqrt(scores)
        for _ in range(min(N_EXAMPLES, len(rows))):
            best = int(np.argmax(fit * (words @ scores + 1e-9)))
            chosen.append(self._texts[int(rows[best])])
            fit[best] = -1
            scores[words[[best]].indices] /= 2
        return chosen


def _excess(presence: csr_array, own: NDArray, usual: NDArray) -> NDArray[np.float64]:
    """Each term's Poisson deviance above its usual rate, or 0 if it does not stand out."""
    found = own @ presence
    expected = own.sum() * (usual @ presence + 0.5 / max(np.count_nonzero(usual), own.sum(), 1))
    stands_out = (found >= FEWEST_POSTS) & (found > LEAST_RATIO * expected)
    scores = np.zeros(len(found))
    found, expected = found[stands_out], expected[stands_out]
    scores[stands_out] = found * np.log(found / expected) - found + expected
    return scores


def _highest(scores: NDArray, count: int) -> NDArray[np.int64]:
    places = np.flatnonzero(scores)
    return places[np.argsort(-scores[places], kind="stable")[:count]]


def _without_article(word: str) -> str:
    return next((word.removeprefix(article) for article in _ARTICLES if word.startswith(article)), word)
