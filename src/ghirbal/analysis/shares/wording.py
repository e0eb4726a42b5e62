"""The words, hashtags and typical posts that set some sampled posts apart."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.arabic.spellings import hashtags, typed_spellings
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import starts_from
from ghirbal.corpus.repeats import repeat_groups
from ghirbal.corpus.telling import StemCounts
from ghirbal.features.enrichment import one_hot

N_WORDS, N_HASHTAGS, N_EXAMPLES = 8, 4, 3
# A term must be in so many of the posts, and so many times as common as among others.
FEWEST_POSTS, LEAST_SHARE, LEAST_RATIO = 2, 0.015, 1.7
# A topic's earlier posts count in full once there are this many.
ENOUGH_EARLIER = 30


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
        stem_ids = StemCounts(self._batch).stem_ids
        self._word_stems = one_hot(stem_ids, stem_ids.max(initial=0) + 1)
        self._stems = (self._batch.presence() @ self._word_stems).minimum(1)

    def describe(
        self, topic: int, groups: NDArray | None = None, earlier: NDArray | None = None
    ) -> Description:
        """The words, hashtags and typical posts of a topic in `groups`, beside what it had in `earlier`."""
        of_topic = self._topics == topic
        own = self._weights(of_topic if groups is None else of_topic & np.isin(self._groups, groups))
        before = self._weights(of_topic & np.isin(self._groups, [] if earlier is None else earlier))
        others = self._weights(~of_topic)
        usual = np.array([before / max(before.sum(), ENOUGH_EARLIER), others / max(others.sum(), 1)])

        scores, (tags, tagged) = _excess(self._stems, own, usual), self._hashtags
        chosen_tags = [tags[place] for place in _highest(_excess(tagged, own, usual), N_HASHTAGS)]
        rows = np.flatnonzero(own)
        # Each stem is shown as the word that these posts use most for it.
        uses = np.bincount(self._batch.take(rows).word_ids, minlength=len(self._batch.words))
        forms = [
            np.argmax(uses * self._word_stems[:, [stem]].toarray()[:, 0])
            for stem in _highest(scores, N_WORDS)
        ]
        words = typed_spellings(self._batch.words.take(forms), self._texts.gather(rows))
        return Description(words, chosen_tags, self._typical(rows, scores))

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
        words, chosen = self._stems[rows], []
        fit = self._confidence[rows] ** 2 / np.sqrt(self._batch.lengths()[rows] + 5)
        scores = np.sqrt(scores)
        for _ in range(min(N_EXAMPLES, len(rows))):
            best = int(np.argmax(fit * (words @ scores + 1e-9)))
            chosen.append(self._texts[int(rows[best])])
            fit[best] = -1
            scores[words[[best]].indices] /= 2
        return chosen


def _excess(presence: csr_array, own: NDArray, usual: NDArray) -> NDArray[np.float64]:
    """Each term's Poisson deviance above the higher of its usual rates, or 0 if it does not stand out."""
    found = own @ presence
    expected = own.sum() * ((usual @ presence).max(axis=0) + 0.5 / max(np.count_nonzero(usual), own.sum(), 1))
    stands_out = (found >= max(FEWEST_POSTS, LEAST_SHARE * own.sum())) & (found > LEAST_RATIO * expected)
    scores = np.zeros(len(found))
    found, expected = found[stands_out], expected[stands_out]
    scores[stands_out] = found * np.log(found / expected) - found + expected
    return scores


def _highest(scores: NDArray, count: int) -> NDArray[np.int64]:
    places = np.flatnonzero(scores)
    return places[np.argsort(-scores[places], kind="stable")[:count]]
