"""Sort a sample of posts into topics that nobody has named."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.discover.communities import between, consensus, first_alike, neighbour_graph
from ghirbal.arabic.words import WordBatch
from ghirbal.corpus.adverts import are_adverts
from ghirbal.corpus.meanings import packaged_meanings
from ghirbal.corpus.sampling import Sample
from ghirbal.corpus.telling import StemCounts, subject_words
from ghirbal.features.enrichment import one_hot
from ghirbal.features.vectors import unit

MOST_CHOSEN_TOPICS = 30
# Leaning on the built-in topics groups posts by subject more than by country or by source.
BUILT_IN_WEIGHT = 0.5
LENGTH_DAMPING = 0.5
FEWEST_NEIGHBOURS, MOST_NEIGHBOURS, POSTS_PER_NEIGHBOUR = 6, 60, 10
SMALLEST_TOPIC, SMALLEST_SHARE = 3, 0.004
# Past this cosine, two posts are one template filled in twice.
SAME_TEMPLATE = 0.9
# A group is everyday talk past this share of filler, and more is allowed to one with telling words.
MOST_FILLER, FILLER_PER_DIVERGENCE = 0.25, 0.05
# A post needs this cosine with its topic's centre, times its share of filler. One often repeated needs more.
CLOSENESS_PER_FILLER = 0.7
MANY_COPIES, CLOSENESS_OF_REPEATS = 10, 0.2
RIDGE, REASSIGNMENTS = 1.0, 8
FINER, MOST_RESOLUTION = 1.3, 200


def group_posts(sample: Sample, wanted: int | None) -> NDArray[np.int64]:
    """Each post's topic, numbered from 0, or -1 for none. There are `wanted` topics if the posts allow it."""
    vectors = post_vectors(sample.words)
    rows, copies = _one_of_each_template(vectors, sample.copies)
    vectors[are_adverts(sample.words, copies)] = 0
    rows, topics = rows[vectors[rows].any(axis=1)], np.full(len(vectors), -1)
    if len(rows) < SMALLEST_TOPIC:
        return topics
    posts, centred = sample.words.take(rows), unit(vectors - vectors[rows].mean(axis=0))
    fillers = packaged_meanings().filler_shares(sample.words)
    groups = _topical_communities(centred[rows], posts, fillers[rows], wanted)
    if groups.max() < 0:
        return topics

    topics = _reassigned(centred, rows, groups)
    closeness = np.einsum("ij,ij->i", centred, centres(centred[rows], groups)[topics])
    needed = np.maximum(CLOSENESS_PER_FILLER * fillers, CLOSENESS_OF_REPEATS * (copies >= MANY_COPIES))
    topics[~vectors.any(axis=1) | (closeness < needed)] = -1
    sizes = np.bincount(topics[rows] + 1, minlength=groups.max() + 2)[topics + 1]
    return _renumbered(np.where(sizes >= (1 if wanted else _smallest_topic(len(rows))), topics, -1))


def post_vectors(posts: WordBatch) -> NDArray[np.float32]:
    """Of length 1, or 0 for a post with nothing to go by."""
    meanings, presence = packaged_meanings(), posts.presence()
    words = meanings.vectors(posts.words)
    # A name or a slang word that the lexicon lacks gets a direction of its own, if posts share it.
    shared = np.bincount(presence.indices, minlength=len(words)) >= SMALLEST_TOPIC
    own = shared & ~words.any(axis=1) & subject_words(posts.words)
    words[own] = unit(np.random.default_rng(0).standard_normal(words[own].shape, np.float32))
    # Rare words, and names above all, have the longest vectors, and would split a subject by who or where.
    words *= np.maximum(np.linalg.norm(words, axis=1, keepdims=True), 1e-6) ** -LENGTH_DAMPING
    plain = presence @ words
    built_in = plain @ meanings.topic_axes
    weight = BUILT_IN_WEIGHT * np.linalg.norm(plain) / max(np.linalg.norm(built_in), 1e-9)
    return unit(np.hstack([plain, np.float32(weight) * built_in]))


def centres(vectors: NDArray[np.float32], groups: NDArray[np.integer]) -> NDArray[np.float32]:
    return unit(one_hot(groups, int(groups.max()) + 1).T @ vectors)


def _one_of_each_template(vectors: NDArray, copies: NDArray) -> tuple[NDArray[np.int64], NDArray]:
    """The posts that are like no earlier one, and for every post how many rows its template has."""
    originals = first_alike(vectors, SAME_TEMPLATE)
    rows = np.flatnonzero(originals == np.arange(len(vectors)))
    return rows, np.bincount(originals, copies)[originals]


def _topical_communities(
    vectors: NDArray[np.float32], posts: WordBatch, fillers: NDArray, wanted: int | None
) -> NDArray[np.int64]:
    neighbours = min(len(vectors) // max(POSTS_PER_NEIGHBOUR, wanted or 0), MOST_NEIGHBOURS)
    graph, stems = neighbour_graph(vectors, max(neighbours, FEWEST_NEIGHBOURS)), StemCounts(posts)
    resolution, best = 1.0, np.full(len(vectors), -1)
    while best.max() + 1 < (wanted or 1) and resolution < (MOST_RESOLUTION if wanted else FINER):
        groups = consensus(graph, resolution)
        sizes = np.bincount(groups)
        allowed = MOST_FILLER + FILLER_PER_DIVERGENCE * stems.divergences(groups)
        is_topic = np.bincount(groups, fillers) / sizes <= allowed
        is_topic &= sizes >= _smallest_topic(len(groups) / resolution)
        best = max(best, _renumbered(np.where(is_topic[groups], groups, -1)), key=np.max)
        resolution *= FINER

    while best.max() + 1 > (wanted or MOST_CHOSEN_TOPICS):
        links = between(graph, best).toarray()
        strengths = links / np.outer(links.sum(axis=0), links.sum(axis=0))
        np.fill_diagonal(strengths, -1)
        kept, merged = np.unravel_index(strengths.argmax(), strengths.shape)
        best = _renumbered(np.where(best == merged, kept, best))
    return best


def _reassigned(vectors: NDArray[np.float32], rows: NDArray, groups: NDArray[np.int64]) -> NDArray[np.int64]:
    """Every post's group by ridge regression on `rows`, which straightens the communities' borders."""
    features = np.column_stack([vectors, np.ones(len(vectors), np.float32)])
    fitted, size = features[rows], groups.max() + 2
    inverse = np.linalg.inv(fitted.T @ fitted + RIDGE * np.eye(fitted.shape[1], dtype=np.float32))
    assigned = np.full(len(vectors), -1)
    assigned[rows] = groups
    for _ in range(REASSIGNMENTS):
        again = (features @ (inverse @ (fitted.T @ one_hot(assigned[rows] + 1, size)))).argmax(axis=1) - 1
        if not np.isin(np.arange(size - 1), again).all():
            break
        assigned = again
    return assigned


def _smallest_topic(posts: float) -> float:
    return max(SMALLEST_TOPIC, SMALLEST_SHARE * posts)


def _renumbered(groups: NDArray[np.int64]) -> NDArray[np.int64]:
    """Numbers from 0 with no gap; -1 stays."""
    return np.unique(np.append(groups, -1), return_inverse=True)[1][:-1] - 1
