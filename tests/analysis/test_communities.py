import numpy as np
import polars as pl
from scipy.sparse import csr_array

from ghirbal.analysis.discover.communities import communities, first_alike, neighbour_graph
from ghirbal.arabic.texts import read_words
from ghirbal.corpus.columns import as_column
from ghirbal.corpus.meanings import packaged_meanings
from ghirbal.corpus.sampling import draw_sample
from ghirbal.features.vectors import unit


def modularity(graph, groups):
    degrees = graph.sum(axis=0)
    return ((graph - np.outer(degrees, degrees) / degrees.sum()) * (groups[:, None] == groups)).sum()


def test_planted_groups_of_unequal_sizes_are_found():
    random = np.random.default_rng(0)
    planted = np.repeat(np.arange(4), [400, 150, 60, 30])
    vectors = unit((random.normal(size=(4, 50))[planted] + random.normal(size=(640, 50))).astype(np.float32))
    found = communities(neighbour_graph(vectors, 60), resolution=0.5)
    assert len(set(zip(planted, found, strict=True))) == found.max() + 1 == 4


def test_no_single_move_raises_the_modularity():
    upper = np.triu(np.random.default_rng(1).random((30, 30)) < 0.15, 1).astype(float)
    graph = upper + upper.T
    found = communities(csr_array(graph))
    for node, other in zip(*graph.nonzero(), strict=True):
        moved = np.where(np.arange(30) == node, found[other], found)
        assert modularity(graph, moved) <= modularity(graph, found) + 1e-9


def test_a_chain_of_like_vectors_leads_to_its_first():
    angles = np.array([0, 1.5, 0.3, 0.6])
    vectors = np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32)
    assert first_alike(vectors, 0.9).tolist() == [0, 1, 0, 0]


def test_a_sample_counts_copies_and_ignores_order_and_batches():
    texts = pl.Series([f"كلمة{number % 300}" for number in range(900)])
    one, other = draw_sample([texts], 50), draw_sample(texts.reverse().reshape((9, 100)), 50)
    assert one.texts.to_list() == other.texts.to_list()
    assert one.copies.tolist() == other.copies.tolist() == [3] * 50


def test_any_values_become_texts():
    assert as_column(["نص", None, float("nan"), 7, "\ud800"]).fill_null("").to_list() == [
        "نص",
        "",
        "",
        "7",
        "�",
    ]


def test_fillers_that_are_not_listed_have_less_content_than_subjects():
    fillers, subjects = (
        packaged_meanings().content(read_words([words]).words)
        for words in ("مفيش محدش يسعدك 😥", "لقاح انتخابات ملعب بورصة")
    )
    assert fillers.max() < 0.45 < 0.8 < subjects.min()
