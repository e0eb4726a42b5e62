"""Find a graph's communities by the Louvain method."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.compiling import kernel
from ghirbal.features.enrichment import one_hot
from ghirbal.threads import map_in_threads

RUNS = 40


def consensus(graph: csr_array, resolution: float = 1.0) -> NDArray[np.int64]:
    """Communities that owe less to chance.

    Each edge counts by how many runs kept it inside a community.
    """
    edges = graph.tocoo()
    runs = map_in_threads(partial(communities, graph, resolution), range(RUNS))
    agreement = sum(found[edges.row] == found[edges.col] for found in runs) / RUNS
    return communities(csr_array((edges.data * agreement + 1e-9, edges.coords), graph.shape), resolution)


def communities(graph: csr_array, resolution: float = 1.0, seed: int = 0) -> NDArray[np.int64]:
    """Each node's community (Blondel et al., 2008). A higher resolution gives more of them."""
    random = np.random.default_rng(seed)

    def improved(graph: csr_array, start: NDArray[np.int64]) -> NDArray[np.int64]:
        size, degrees = len(start), graph.sum(axis=1)
        edges = graph.indptr.astype(np.uint32), graph.indices.astype(np.uint32), graph.data
        work = np.bincount(start, degrees, size), np.zeros(size), np.zeros(size + 1, np.int64)
        _move_nodes(*edges, degrees, random.permutation(size), start, *work, resolution / degrees.sum())
        return np.unique(start, return_inverse=True)[1]

    found, coarse = np.arange(graph.shape[0]), graph
    while True:
        merged = improved(coarse, np.arange(coarse.shape[0]))
        if merged.max() + 1 == len(merged):
            return found
        found = improved(graph, merged[found])
        coarse = _between(graph, found)


def merged_down(graph: csr_array, groups: NDArray[np.int64], most: int) -> NDArray[np.int64]:
    """Merge the two groups that are most linked for their sizes, until `most` are left. -1 stays."""
    while groups.max() + 1 > most:
        links = _between(graph, groups).toarray()
        strengths = links / np.outer(links.sum(axis=0), links.sum(axis=0))
        np.fill_diagonal(strengths, -1)
        kept, merged = sorted(np.unravel_index(strengths.argmax(), strengths.shape))
        groups = np.where(groups == merged, kept, groups - (groups > merged))
    return groups


def _between(graph: csr_array, groups: NDArray[np.integer]) -> csr_array:
    """The graph whose nodes are the groups. Nodes of group -1 are left out."""
    members = one_hot(groups, int(groups.max()) + 1)
    return csr_array(members.T @ (graph @ members))


@kernel
def _move_nodes(
    starts: NDArray,
    others: NDArray,
    weights: NDArray,
    degrees: NDArray,
    order: NDArray,
    community: NDArray,
    totals: NDArray,
    links: NDArray,
    linked: NDArray,
    penalty: float,
) -> None:
    """Move each node to the neighbouring community that adds most modularity, until none moves.

    `totals` are the communities' degrees. `links`, all zero, and `linked` are room to work in.
    """
    moved = True
    while moved:
        moved = False
        for node in order:
            n_linked = 0
            for edge in range(starts[node], starts[node + 1]):
                if others[edge] != node:
                    linked[n_linked] = other = community[others[edge]]
                    n_linked += links[other] == 0
                    links[other] += weights[edge]
            best = own = community[node]
            totals[own] -= degrees[node]
            expected = penalty * degrees[node]
            best_gain = links[own] - expected * totals[own] + 1e-9
            for place in range(n_linked):
                other = linked[place]
                if links[other] - expected * totals[other] > best_gain:
                    best, best_gain = other, links[other] - expected * totals[other]
                links[other] = 0
            totals[best] += degrees[node]
            community[node] = best
            moved |= best != own
