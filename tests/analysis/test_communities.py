import numpy as np
import polars as pl
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score

from ghirbal.analysis.discover.communities import communities, consensus
from ghirbal.analysis.discover.neighbours import neighbour_graph
from ghirbal.arabic.texts import read_words
from ghirbal.corpus.columns import as_column
from ghirbal.corpus.sampling import draw_sample
from ghirbal.corpus.word_contents import word_contents
from ghirbal.features.vectors import unit


def modularity(graph, groups):
    degrees = graph.sum(axis=0)
    return ((graph - np.outer(degrees, degrees) / degrees.sum()) * (groups[:, None] == groups)).sum()


def test_planted_groups_of_unequal_sizes_are_found():
    random = np.random.default_rng(0)
    planted = np.repeat(np.arange(4), [400, 150, 60, 30])
    vectors = unit((random.normal(size=(4, 50))[planted] + random.normal(size=(640, 50))).astype(np.float32))
    found = communities(neighbour_graph(vectors, csr_array((640, 1)), 60), resolution=0.5)
    assert len(set(zip(planted, found, strict=True))) == found.max() + 1 == 4


def test_no_single_move_raises_the_modularity():
    upper = np.triu(np.random.default_rng(1).random((30, 30)) < 0.15, 1).astype(float)
    graph = upper + upper.T
    found = communities(csr_array(graph))
    for node, other in zip(*graph.nonzero(), strict=True):
        moved = np.where(np.arange(30) == node, found[other], found)
        assert modularity(graph, moved) <= modularity(graph, found) + 1e-9


def test_the_consensus_depends_less_on_the_order_of_the_nodes_than_one_run():
    random = np.random.default_rng(0)
    vectors = random.normal(size=(8, 30))[np.arange(400) % 8] + 2.2 * random.normal(size=(400, 30))
    graph = neighbour_graph(unit(vectors.astype(np.float32)), csr_array((400, 1)), 20)

    def agreement(method):
        orders = [random.permutation(400) for _ in range(4)]
        return np.mean([adjusted_rand_score(method(graph)[at], method(graph[at][:, at])) for at in orders])

    assert agreement(consensus) > agreement(communities) + 0.05


def test_a_sample_counts_copies_and_ignores_order_and_batches():
    texts = pl.Series([f"كلمة{number % 300}" for number in range(900)])
    one, other = draw_sample([texts], 50), draw_sample(texts.reverse().reshape((9, 100)), 50)
    assert one.texts.to_list() == other.texts.to_list()
    assert one.copies.tolist() == other.copies.tolist() == [3] * 50


def test_a_sample_can_keep_a_viral_post_that_it_would_miss():
    texts = pl.Series(["انقطعت الكهرباء" if number % 5 == 0 else f"كلمة{number}" for number in range(900)])
    assert not draw_sample(texts.reshape((9, 100)), 20).are_viral.any()
    sample = draw_sample(texts.reshape((9, 100)), 20, keep_viral=True)
    assert sample.copies.tolist() == [1] * 20 + [180]
    assert sample.texts.filter(sample.are_viral).to_list() == ["انقطعت الكهرباء"]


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
        word_contents(read_words([words]).words)
        for words in ("مفيش محدش 😥 يسعدكم ويرزقكم البارحة وأوضحت", "لقاح انتخابات ملعب بورصة")
    )
    assert fillers.max() < 0.5 < 0.7 < subjects.min()
