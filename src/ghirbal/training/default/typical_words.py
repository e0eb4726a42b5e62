"""The words that speak most for each topic."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.arabic.words import WordIndex, WordList
from ghirbal.features.enrichment import one_hot
from ghirbal.model.score_table import ScoreTable
from ghirbal.training.default.svm import widened
from ghirbal.training.examples import Examples

TELLING_WORDS = 50


def typical_words(examples: Examples, words: WordList, table: ScoreTable) -> NDArray[np.int32]:
    """For each topic, the `words` of its texts that lead the other topics most, and most often.

    They are the first rows of `table`.
    """
    texts, n_topics = examples.batch, table.levels.shape[1]
    members = csr_array(widened(examples.members()[:, :n_topics], n_topics).T)
    counts = (members @ texts.presence() @ one_hot(WordIndex(words).find(texts.words), len(words))).tocsr()
    taught = np.flatnonzero(members.sum(axis=1))
    typical = np.full((n_topics, TELLING_WORDS), -1, np.int32)
    for topic in range(n_topics):
        span = slice(counts.indptr[topic], counts.indptr[topic + 1])
        used = counts.indices[span]
        scores = table.rows(used)[:, :-1]
        # A lone topic's rival is the column after it, which is that of no topic.
        others = taught[taught != topic] if len(taught) > 1 else np.arange(topic + 1, n_topics)[:1]
        rivals = scores[:, others].max(axis=1) if len(others) else 0
        merits = (scores[:, topic] - rivals) * np.log1p(counts.data[span])
        best = np.argsort(-merits, kind="stable")[: min(TELLING_WORDS, np.count_nonzero(merits > 0))]
        typical[topic, : len(best)] = used[best]
    return typical
