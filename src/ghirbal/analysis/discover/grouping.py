"""Sort a sample of posts into topics that nobody has named."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.analysis.discover.communities import communities, consensus, merged_down
from ghirbal.analysis.discover.neighbours import neighbour_graph, post_vectors
from ghirbal.corpus.adverts import are_adverts
from ghirbal.corpus.corpus import Corpus
from ghirbal.corpus.sampling import Sample
from ghirbal.corpus.telling import are_spelt, stem_contents
from ghirbal.corpus.word_contents import word_contents
from ghirbal.features.enrichment import one_hot
from ghirbal.features.vectors import unit, unit_rows

MOST_CHOSEN_TOPICS, SMALLEST_TOPIC = 30, 3
# Modularity's own resolution is 1. To find more topics, each step multiplies it by this.
FINER, MOST_STEPS = 1.3, 20
# A group has a subject if its words have this much content, or one such stem is in this much of it.
LEAST_CONTENT, SHARED_STEM = 2 / 3, 0.25
# A post needs a cosine with its group's centre of this much of its share of filler.
COSINE_PER_FILLER = 0.8


def group_posts(sample: Sample, wanted: int | None) -> NDArray[np.int64]:
    """Each post's topic, numbered from 0, or -1 for none. There are `wanted` topics if the posts allow it."""
    corpus, groups = sample.corpus, np.full(len(sample.corpus), -1)
    posts = corpus.bodies.keep(corpus.stems.ids[corpus.bodies.word_ids] >= 0)
    vectors, contents = post_vectors(posts), _post_contents(corpus)
    subjects = csr_array(corpus.stems.presence * stem_contents(corpus))
    subjects.eliminate_zeros()
    can_be_placed = vectors.any(axis=1) | (subjects @ (corpus.stems.frequencies >= SMALLEST_TOPIC) > 0)
    is_advert = are_adverts(posts)
    rows = np.flatnonzero(can_be_placed & ~is_advert)
    if len(rows) < SMALLEST_TOPIC:
        return groups

    neighbours = min(np.sqrt(len(rows)), len(rows) / (wanted or 1))
    stems = unit_rows(csr_array(subjects[rows] * corpus.stems.idf))
    graph = neighbour_graph(vectors[rows], stems, max(int(neighbours), SMALLEST_TOPIC))
    groups[rows] = _topical_communities(graph, subjects[rows] >= LEAST_CONTENT, contents[rows], wanted)
    centres = unit(one_hot(groups, groups.max() + 2).T @ vectors)
    cosines = np.einsum("ij,ij->i", vectors, centres[groups])
    groups[cosines < COSINE_PER_FILLER * (1 - contents)] = -1

    # A viral post would swamp the share of a topic, so it stands alone unless it is typical of one.
    for row in np.flatnonzero(sample.are_viral & ~is_advert & (subjects.sum(axis=1) > 0)):
        if groups[row] < 0 or cosines[row] < np.median(cosines[groups == groups[row]]):
            groups[row] = groups.max() + 1
    return renumbered(groups)


def renumbered(groups: NDArray[np.int64]) -> NDArray[np.int64]:
    """Numbers from 0 with no gap; -1 stays."""
    return np.unique(np.append(groups, -1), return_inverse=True)[1][:-1] - 1


def _post_contents(corpus: Corpus) -> NDArray[np.float32]:
    """The mean content of each post's words, but for stop words, numbers and emoji."""
    presence, words = corpus.bodies.presence(), corpus.bodies.words
    counted = (corpus.stems.ids >= 0) & are_spelt(words)
    return presence @ (counted * word_contents(words)) / np.maximum(presence @ counted, 1)


def _topical_communities(
    graph: csr_array, subjects: csr_array, contents: NDArray, wanted: int | None
) -> NDArray[np.int64]:
    def topical(groups: NDArray[np.int64]) -> NDArray[np.int64]:
        members, sizes = csr_array(one_hot(groups, groups.max() + 1).T), np.bincount(groups)
        # Any handful of short posts shares a stem, so a group is judged as if it had more.
        needed = SHARED_STEM * (sizes + np.sqrt(len(groups)))
        has_subject = (members @ subjects).max(axis=1).toarray().ravel() >= needed
        has_subject |= members @ contents >= LEAST_CONTENT * sizes
        return renumbered(np.where((has_subject & (sizes >= SMALLEST_TOPIC))[groups], groups, -1))

    if wanted is None:
        return merged_down(graph, topical(consensus(graph)), MOST_CHOSEN_TOPICS)
    # Single runs are enough to tell which resolutions are too coarse.
    counts = [0]
    while counts[-1] < wanted and len(counts) <= MOST_STEPS:
        counts.append(topical(communities(graph, FINER ** (len(counts) - 1))).max() + 1)
    best = np.full(len(contents), -1)
    for step in range(int(np.argmax(counts[1:])), MOST_STEPS):
        best = max(best, topical(consensus(graph, FINER**step)), key=np.max)
        if best.max() + 1 >= min(wanted, max(counts)):
            break
    return merged_down(graph, best, wanted)
