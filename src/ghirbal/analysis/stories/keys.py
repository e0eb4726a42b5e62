"""A group's key stems: the two that most set it apart, such as سيول and الأردن."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from ghirbal.corpus.corpus import Corpus
from ghirbal.corpus.telling import stem_contents

# Rarity is judged as if among this many more posts: in a handful, a story's own words would seem common.
UNSEEN_POSTS = 1_000
PAIRS_AT_ONCE = 256


class Keys(NamedTuple):
    pairs: NDArray[np.int64]
    """Each group's row of `posts`. The pieces of a routine series share one."""
    posts: csr_array
    """Pairs × posts: 1 where a post has both stems."""
    by_chance: NDArray[np.float64]
    """For each group, how many distinct posts would have both if they were independent."""

    def take(self, groups: NDArray[np.int64]) -> "Keys":
        return Keys(self.pairs[groups], self.posts, self.by_chance[groups])

    def in_own_posts(self, groups: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Which posts have the keys of their own group. `groups` has each post's, or -1."""
        found, has_keys = self.posts.tocoo(), np.zeros(len(groups), np.bool_)
        has_keys[found.col[np.append(self.pairs, -1)[groups[found.col]] == found.row]] = True
        return has_keys


def find_keys(corpus: Corpus, members: csr_array) -> Keys:
    """`members` is groups × posts. A group of small talk has no keys, and so no post has them."""
    rates = np.append(np.maximum(corpus.stems.frequencies, 1) / (len(corpus.distinct) + UNSEEN_POSTS), 1)
    stems = np.sort(_key_stems(corpus, members, rates), axis=1)
    distinct, pairs = np.unique(stems, axis=0, return_inverse=True)
    nowhere = csr_array((1, len(corpus)), dtype=np.bool_)
    posts_of_stem = vstack([csr_array(corpus.stems.presence.T, dtype=np.bool_), nowhere], format="csr")
    parts = np.array_split(distinct, len(distinct) // PAIRS_AT_ONCE + 1)
    posts = vstack([posts_of_stem[part[:, 0]].multiply(posts_of_stem[part[:, 1]]) for part in parts], "csr")
    return Keys(pairs.ravel(), posts, len(corpus.distinct) * rates[stems].prod(axis=1))


def _key_stems(corpus: Corpus, members: csr_array, rates: NDArray) -> NDArray[np.int32]:
    """Those that add most to its divergence from the file, or -1."""
    uses = (members @ corpus.stems.presence).tocoo()
    expected = members.sum(axis=1)[uses.row] * rates[uses.col]
    merits = uses.data * np.log(uses.data / expected) * stem_contents(corpus)[uses.col]
    best = pl.DataFrame({"group": uses.row, "stem": uses.col, "merit": merits}).filter(pl.col("merit") > 0)
    best = best.sort("merit", "stem", descending=True).with_columns(rank=pl.int_range(pl.len()).over("group"))
    groups, ranks, stems = best.filter(pl.col("rank") < 2).select("group", "rank", "stem")
    keys = np.full((members.shape[0], 2), -1, np.int32)
    keys[groups.to_numpy(), ranks.to_numpy()] = stems.to_numpy()
    return keys
