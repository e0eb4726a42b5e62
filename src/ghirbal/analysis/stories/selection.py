"""Which groups of like posts are stories: those that keep saying two things which seldom go together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import kl_div

from ghirbal.analysis.stories.keys import Keys, find_keys
from ghirbal.corpus.adverts import are_adverts
from ghirbal.corpus.corpus import Corpus
from ghirbal.features.enrichment import one_hot

FEWEST_POSTS = 5
# How often a test may pass by chance, over all that it is tried on.
FALSE_ALARMS = 0.05


@dataclass(frozen=True, eq=False)
class Membership:
    stories: NDArray[np.int64]
    """Each post's story, or -1."""
    founders: NDArray[np.int64]
    keys: Keys
    evidence: NDArray[np.float64]
    """What each post counts for. A post and its copies count as the square root of their number."""
    adverts: NDArray[np.int64]
    """The posts that would be in stories if they were not adverts."""

    def __len__(self) -> int:
        return len(self.founders)

    @cached_property
    def members(self) -> csr_array:
        """Stories × posts."""
        return csr_array(one_hot(self.stories, len(self)).T)


def select_stories(corpus: Corpus, founder_of_post: NDArray[np.int64]) -> Membership:
    copies = np.bincount(corpus.originals, minlength=len(corpus))[corpus.originals]
    evidence = 1 / np.sqrt(copies)
    founders = np.flatnonzero(np.bincount(founder_of_post) >= FEWEST_POSTS)
    groups = _numbered(founder_of_post, founders, len(corpus))
    members = csr_array(one_hot(groups, len(founders)).T.multiply(evidence))

    keys = find_keys(corpus, members)
    together = members @ keys.in_own_posts(groups)
    # A Poisson likelihood ratio, allowing for every stem that could have been the second.
    is_surprising = kl_div(together, keys.by_chance) > np.log1p(len(corpus.stems) / FALSE_ALARMS)
    is_story = is_surprising & (together > keys.by_chance)

    rows = np.flatnonzero(np.append(is_story, False)[groups])
    advertising = members[:, rows] @ are_adverts(corpus.words.take(rows))
    is_advert = 2 * advertising > members.sum(axis=1)
    kept = np.flatnonzero(is_story & ~is_advert)
    stories = _with_stragglers(corpus, _numbered(groups, kept, len(founders)), keys.take(kept))
    adverts = np.flatnonzero(np.append(is_advert, False)[groups])
    return Membership(stories, founders[kept], keys.take(kept), evidence, adverts)


def _with_stragglers(corpus: Corpus, stories: NDArray[np.int64], keys: Keys) -> NDArray[np.int64]:
    """While a story runs, and has most of the posts with its keys, it takes those that are in no story."""
    times = 0 if corpus.dates is None else corpus.dates.dt.epoch("ms").fill_null(0)
    posts = pl.DataFrame({"own": stories}).with_row_index("row").with_columns(time=times)[corpus.distinct]
    runs = (
        posts.filter(pl.col("own") >= 0)
        .group_by(story="own")
        .agg(pl.min("time"), last=pl.max("time"), size=pl.len())
        .with_columns(pair=pl.lit(pl.Series(keys.pairs)).gather("story"))
    )
    found = keys.posts.tocoo()
    claimed = (
        pl.DataFrame({"pair": found.row, "row": found.col}, {"pair": pl.Int64, "row": pl.UInt32})
        .join(posts, "row")
        .sort("time")
        .join_asof(runs.sort("time", "size", "story"), on="time", by="pair", check_sortedness=False)
        .filter(pl.col("time") <= pl.col("last"))
        .filter((pl.col("own") == pl.col("story")).mean().over("story") >= 1 / 2, pl.col("own") < 0)
        .sort("size", "story")
        .unique("row", keep="last")
    )
    stories[claimed["row"].to_numpy()] = claimed["story"].to_numpy()
    return stories[corpus.originals]


def _numbered(values: NDArray[np.int64], kept: NDArray[np.int64], count: int) -> NDArray[np.int64]:
    """Each value's place in `kept`, or -1. Values are below `count`, or -1."""
    places = np.full(count + 1, -1)
    places[kept] = np.arange(len(kept))
    return places[values]
