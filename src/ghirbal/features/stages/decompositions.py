"""Fit the latent stages with scikit-learn. Prediction never imports this."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.utils.extmath import randomized_svd

from ghirbal.errors import LimitError
from ghirbal.features.stages.latent import LatentSpace, TopicMixture
from ghirbal.features.stages.vocabulary import NoTermsError
from ghirbal.limits import MAX_RANK
from ghirbal.messages import say

SVD_PASSES = 3
PLSA_PASSES = 20
LDA_PASSES = 8
LDA_STEPS_PER_TEXT = 5
# α and η. With the usual 1 / rank, the words of short texts stay in the topics that they start in.
LDA_TOPIC_PRIOR, LDA_TERM_PRIOR = 0.2, 0.1
# Topic models learn from at most this many texts, evenly spaced.
MOST_TEXTS = 10_000


def fit_lsa(weights: csr_array, rank: int) -> LatentSpace:
    """The strongest right singular vectors: fewer than `rank` if the matrix has no more."""
    rank = _possible_rank(weights, rank)
    _, strengths, vectors = randomized_svd(
        weights.astype(np.float32), rank, n_iter=SVD_PASSES, random_state=0
    )
    return LatentSpace(np.ascontiguousarray(vectors[strengths > 1e-4 * strengths[0]].T, np.float16))


def fit_plsa(counts: csr_array, rank: int) -> TopicMixture:
    """PLSA, as non-negative factors under the Kullback–Leibler loss."""
    counts = _sample(counts)
    factors = NMF(
        _possible_rank(counts, rank),
        init="nndsvda",
        solver="mu",
        beta_loss="kullback-leibler",
        max_iter=PLSA_PASSES,
        tol=0,
        random_state=0,
    )
    topics = factors.fit(counts).components_
    topics /= np.maximum(topics.sum(axis=1, keepdims=True), 1e-30)
    return TopicMixture(np.ascontiguousarray(topics.T, np.float32), np.array(0.0))


def fit_lda(counts: csr_array, rank: int) -> TopicMixture:
    counts = _sample(counts)
    model = LatentDirichletAllocation(
        _possible_rank(counts, rank),
        doc_topic_prior=LDA_TOPIC_PRIOR,
        topic_word_prior=LDA_TERM_PRIOR,
        max_iter=LDA_PASSES,
        max_doc_update_iter=LDA_STEPS_PER_TEXT,
        random_state=0,
    ).fit(counts)
    weights = np.ascontiguousarray(model.exp_dirichlet_component_.T, np.float32)
    return TopicMixture(weights, np.array(LDA_TOPIC_PRIOR))


def _sample(counts: csr_array) -> csr_array:
    return counts[np.linspace(0, counts.shape[0] - 1, min(counts.shape[0], MOST_TEXTS)).astype(int)]


def _possible_rank(matrix: csr_array, rank: int) -> int:
    if not matrix.count_nonzero():
        raise NoTermsError(say("training.nothing_to_decompose"))
    if min(rank, *matrix.shape) > MAX_RANK:
        raise LimitError(say("training.rank_too_high", rank=int(rank), limit=MAX_RANK))
    return int(min(rank, *matrix.shape))
