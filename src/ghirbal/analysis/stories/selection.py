"""Which groups of like posts are stories: those that keep saying two things which seldom go together."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import kl_div

from ghirbal.corpus.adverts import are_adverts
from ghirbal.corpus.corpus import Corpus
from ghirbal.corpus.telling import stem_contents
from ghirbal.features.enrichment import one_hot

FEWEST_POSTS = 5
# How often a test may pass by chance, over all that it is tried on.
FALSE_ALARMS = 0.02
# Rarity is judged as if among this many more posts: in a handful, a story's own words would seem common.
UNSEEN_POSTS = 1_000


class Selection(NamedTuple):
    stories: NDArray[np.int64]
    """Each post's story, or -1."""
    founders: NDArray[np.int64]
    keys: NDArray[np.int32]
    """For each story, the two stems that most set it apart."""
    evidence: NDArray[np.float64]
    """What each post counts for. A post and its copies count as the square root of their number."""
    adverts: int
    """How many posts would be in stories if they were not adverts."""

    @property
    def members(self) -> csr_array:
        """Stories × posts."""
        return csr_array(one_hot(self.stories, len(self.keys)).T)


def select_stories(corpus: Corpus, founder_of_post: NDArray[np.int64]) -> Selection:
    copies = np.bincount(corpus.originals, minlength=len(corpus))[corpus.originals]
    evidence = 1 / np.sqrt(copies)
    founders = np.flatnonzero(np.bincount(founder_of_post) >= FEWEST_POSTS)
    groups = _numbered(founder_of_post, founders, len(corpus))
    members = csr_array(one_hot(groups, len(founders)).T.multiply(evidence))

    keys, rows = _key_stems(corpus, members), np.flatnonzero(groups >= 0)
    has_keys = corpus.stems.presence[rows].multiply(_marks(keys, len(corpus.stems))[groups[rows]]).sum(axis=1)
    together = members[:, rows] @ (has_keys == 2)
    posts, rates = len(corpus.distinct), _rates(corpus)
    by_chance = posts * np.append(rates, 1)[keys].prod(axis=1)
    # A Poisson likelihood ratio, allowing for every stem that could have been the second.
    is_story = (together > by_chance) & (kl_div(together, by_chance) > np.log1p(len(rates) / FALSE_ALARMS))

    advertising = members[:, rows] @ are_adverts(corpus.words.take(rows), copies[rows])
    is_advert = 2 * advertising > members.sum(axis=1)
    kept = np.flatnonzero(is_story & ~is_advert)
    adverts = int(np.diff(members.indptr)[is_story & is_advert].sum())
    return Selection(_numbered(groups, kept, len(founders)), founders[kept], keys[kept], evidence, adverts)


def _key_stems(corpus: Corpus, members: csr_array) -> NDArray[np.int32]:
    """Each group's two stems with a subject that are most above their rate in the file, or -1."""
    uses = (members @ corpus.stems.presence).tocoo()
    expected = members.sum(axis=1)[uses.row] * _rates(corpus)[uses.col]
    merits = uses.data * np.log(uses.data / expected) * stem_contents(corpus)[uses.col]
    best = pl.DataFrame({"group": uses.row, "stem": uses.col, "merit": merits}).filter(pl.col("merit") > 0)
    best = best.sort("merit", "stem", descending=True).with_columns(rank=pl.int_range(pl.len()).over("group"))
    groups, ranks, stems = best.filter(pl.col("rank") < 2).select("group", "rank", "stem")
    keys = np.full((members.shape[0], 2), -1, np.int32)
    keys[groups.to_numpy(), ranks.to_numpy()] = stems.to_numpy()
    return keys


def _marks(keys: NDArray[np.int32], stems: int) -> csr_array:
    return one_hot(keys[:, 0], stems) + one_hot(keys[:, 1], stems)


def _rates(corpus: Corpus) -> NDArray[np.float64]:
    return np.maximum(corpus.stems.frequencies, 1) / (len(corpus.distinct) + UNSEEN_POSTS)


def _numbered(values: NDArray[np.int64], kept: NDArray[np.int64], count: int) -> NDArray[np.int64]:
    """Each value's place in `kept`, or -1. Values are below `count`, or -1."""
    places = np.full(count + 1, -1)
    places[kept] = np.arange(len(kept))
    return places[values]
