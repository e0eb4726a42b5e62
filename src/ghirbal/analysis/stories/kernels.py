"""Read posts in order, and join each to the groups that it is most like.

A group is known by its latest post, and its sums lie in that post's slot of a ring. So a group closes when
the ring comes round to it, and memory stays flat.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.stories.keys import UNSEEN_POSTS
from ghirbal.compiling import inlined, subroutine, summing_kernel

# A file is read as if after so many posts with no words. Else its first posts would be their own norm, and a
# file that is all about one happening would have no story.
LEADING_POSTS = 50


class Settings(NamedTuple):
    """`scripts/fit_stories.py` chooses them."""

    least_similarity: float = 0.35
    vector_share: float = 0.3
    """Of the similarity. The rest is the cosine of stems."""
    decay_days: float = 15.0
    recent_days: float = 3.0


class Groups(NamedTuple):
    """By post: its way to its group, and that group as it stood when the post had joined."""

    parents: NDArray[np.int32]
    founders: NDArray[np.int32]
    sizes: NDArray[np.float32]
    days: NDArray[np.float64]
    """The mean time of its posts, or NaN."""
    squares: NDArray[np.float32]
    """The squared length of the sum of its posts."""


class Sums(NamedTuple):
    """By slot: the sum of a group's posts. Only the heaviest stems are kept; a free place weighs 0."""

    stems: NDArray[np.int32]
    weights: NDArray[np.float32]
    vectors: NDArray[np.float32]


class Index(NamedTuple):
    """By stem, and last for all posts: how many posts have had it, and a ring of the latest."""

    counts: NDArray[np.int32]
    recent: NDArray[np.float64]
    """The count with each use fading, as it stood on the day of the last."""
    days: NDArray[np.float64]
    latest: NDArray[np.int32]


class Scratch(NamedTuple):
    by_stem: NDArray[np.float32]
    votes: NDArray[np.float32]
    voted_for: NDArray[np.int32]
    candidates: NDArray[np.int32]


@summing_kernel
def link_posts(
    first: int,
    starts: NDArray,
    stems: NDArray,
    vectors: NDArray,
    groups: Groups,
    sums: Sums,
    index: Index,
    scratch: Scratch,
    settings: Settings,
) -> None:
    """Take in the posts from number `first` on, given as a sparse matrix's rows and as vectors."""
    for row in range(len(vectors)):
        post = first + row
        slot = post % len(sums.stems)
        for place in range(sums.stems.shape[1]):
            sums.stems[slot, place] = sums.weights[slot, place] = 0
        for axis in range(vectors.shape[1]):
            sums.vectors[slot, axis] = vectors[row, axis]
        _weigh_stems(post, groups.days[post], stems[starts[row] : starts[row + 1]], sums, index, settings)
        count = _find_candidates(post, groups, sums, index, scratch)
        # Having joined one group, the post may show that group to be the same as another.
        while True:
            best, best_product, highest = -1, 0.0, settings.least_similarity
            _spread(slot, 1.0, sums, scratch.by_stem)
            for other in scratch.candidates[:count]:
                if groups.parents[other] == other:
                    product = _product(slot, other % len(sums.stems), sums, scratch.by_stem, settings)
                    similarity = _similarity(post, other, product, groups, settings)
                    if similarity > highest:
                        best, best_product, highest = other, product, similarity
            _spread(slot, 0.0, sums, scratch.by_stem)
            if best < 0:
                break
            _merge(best, post, best_product, groups, sums)


@subroutine
def _weigh_stems(post: int, day: float, stems: NDArray, sums: Sums, index: Index, settings: Settings) -> None:
    """A stem weighs its IDF among the posts so far, and more while it is used above its earlier rate."""
    slot, square = post % len(sums.stems), 0.0
    posts, recent_posts = _count_use(len(index.counts) - 1, day, index, settings)
    for stem in stems:
        uses, recent_uses = _count_use(stem, day, index, settings)
        expected = recent_posts * (uses - recent_uses + 1) / (posts - recent_posts + LEADING_POSTS)
        burst = recent_uses / (expected + 1)
        weight = np.log((posts + UNSEEN_POSTS) / uses) * (1 + np.log(burst) if burst > 1 else 1.0)
        _add_stem(slot, stem, weight, sums)
        index.latest[stem, uses % index.latest.shape[1]] = post
        square += weight * weight
    for place in range(sums.stems.shape[1] if square else 0):
        sums.weights[slot, place] /= np.sqrt(square)


@subroutine
def _count_use(stem: int, day: float, index: Index, settings: Settings) -> tuple[int, float]:
    index.counts[stem] += 1
    index.recent[stem] = 1 + index.recent[stem] * _decay(day - index.days[stem], settings.recent_days)
    index.days[stem] = day
    return index.counts[stem], index.recent[stem]


@subroutine
def _find_candidates(post: int, groups: Groups, sums: Sums, index: Index, scratch: Scratch) -> int:
    """The open groups whose latest posts share the most with this one. Returns how many."""
    slot, votes, voted = post % len(sums.stems), scratch.votes, 0
    for place in range(sums.stems.shape[1]):
        weight = sums.weights[slot, place]
        if weight == 0:
            break
        for other in index.latest[sums.stems[slot, place]]:
            if other < 0 or other == post:
                continue
            while groups.parents[other] != other:
                groups.parents[other] = groups.parents[groups.parents[other]]
                other = groups.parents[other]
            if post - other < len(sums.stems):
                if votes[other] == 0:
                    scratch.voted_for[voted] = other
                    voted += 1
                votes[other] += weight * weight / np.sqrt(groups.sizes[other])

    best, count = scratch.candidates, 0
    for other in scratch.voted_for[:voted]:
        place, count = count, count + (count < len(best) - 1)
        while place and votes[best[place - 1]] < votes[other]:
            best[place] = best[place - 1]
            place -= 1
        best[place] = other
    for other in scratch.voted_for[:voted]:
        votes[other] = 0
    return count


@subroutine
def _spread(slot: int, factor: float, sums: Sums, by_stem: NDArray) -> None:
    for place in range(sums.stems.shape[1]):
        if sums.weights[slot, place]:
            by_stem[sums.stems[slot, place]] = factor * sums.weights[slot, place]


@inlined
def _product(one: int, other: int, sums: Sums, by_stem: NDArray, settings: Settings) -> float:
    """The cosines of all pairs of posts from two slots, added up. The first's stems are spread out."""
    of_stems = of_vectors = np.float32(0)
    for place in range(sums.stems.shape[1]):
        of_stems += by_stem[np.uint32(sums.stems[other, place])] * sums.weights[other, place]
    for axis in range(sums.vectors.shape[1]):
        of_vectors += sums.vectors[one, axis] * sums.vectors[other, axis]
    return np.float64((1 - settings.vector_share) * of_stems + settings.vector_share * of_vectors)


@subroutine
def _similarity(one: int, other: int, product: float, groups: Groups, settings: Settings) -> float:
    """The geometric mean of two measures: that of pairs splits a large story, and that of centres chains."""
    pairs = groups.sizes[one] * groups.sizes[other]
    lengths = np.sqrt(groups.squares[one] * groups.squares[other])
    apart = abs(groups.days[one] - groups.days[other])
    return product / np.sqrt(pairs * lengths) * _decay(apart, settings.decay_days)


@subroutine
def _decay(days: float, lifetime: float) -> float:
    """1 where a date is missing."""
    return np.exp(-days / lifetime) if days > 0 else 1.0


@subroutine
def _merge(old: int, post: int, product: float, groups: Groups, sums: Sums) -> None:
    """The larger group's founder stays."""
    size = groups.sizes[old] + groups.sizes[post]
    if groups.sizes[old] >= groups.sizes[post]:
        groups.founders[post] = groups.founders[old]
    groups.days[post] += (groups.days[old] - groups.days[post]) * groups.sizes[old] / size
    groups.squares[post] += groups.squares[old] + 2 * product
    groups.parents[old], groups.sizes[post] = post, size

    source, slot = old % len(sums.stems), post % len(sums.stems)
    for place in range(sums.stems.shape[1]):
        _add_stem(slot, sums.stems[source, place], sums.weights[source, place], sums)
    for axis in range(sums.vectors.shape[1]):
        sums.vectors[slot, axis] += sums.vectors[source, axis]


@subroutine
def _add_stem(slot: int, stem: int, weight: float, sums: Sums) -> None:
    lightest = 0
    for place in range(sums.stems.shape[1]):
        if sums.stems[slot, place] == stem:
            sums.weights[slot, place] += weight
            return
        if sums.weights[slot, place] < sums.weights[slot, lightest]:
            lightest = place
    if weight > sums.weights[slot, lightest]:
        sums.stems[slot, lightest], sums.weights[slot, lightest] = stem, weight
