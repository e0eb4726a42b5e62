"""Which groups of posts are on a subject that a model lacks.

A model's confidence cannot tell alone: it may give each post of a new subject an old topic, and be sure.
"""

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.discover.grouping import renumbered
from ghirbal.analysis.discover.neighbours import post_vectors
from ghirbal.arabic.texts import read_words
from ghirbal.corpus.corpus import Corpus
from ghirbal.corpus.descriptions import Describer
from ghirbal.features.enrichment import one_hot
from ghirbal.model.model import Model

# A model has a group if one topic takes this share of it, or has telling words at this cosine to its own.
LEAST_SHARE, LEAST_COSINE = 2 / 3, 0.25
WORDS_OF_A_TOPIC = 50


def lacked_groups(corpus: Corpus, groups: NDArray[np.int64], model: Model) -> NDArray[np.int64]:
    """`groups`, with -1 for those that the model has."""
    if (count := int(groups.max()) + 1) == 0:
        return groups
    members = one_hot(groups, count).T
    shares = members @ model.posteriors(corpus.bodies)[:, :-1] / members.sum(axis=1)[:, None]

    # By column, since a topic that was merged from two has two sets of words.
    columns = zip(model.scorer.telling_words(WORDS_OF_A_TOPIC), model.decider.topic_of_column, strict=True)
    lists = [description.words for description in Describer(corpus).groups(groups)]
    lists += [words for words, topic in columns if topic >= 0]
    own, known = np.split(post_vectors(read_words([" ".join(words) for words in lists])), [count])
    is_lacked = (shares.max(axis=1) < LEAST_SHARE) & ((own @ known.T).max(axis=1) < LEAST_COSINE)
    return renumbered(np.where(np.append(is_lacked, False)[groups], groups, -1))
