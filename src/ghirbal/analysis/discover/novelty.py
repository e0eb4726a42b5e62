"""Which groups of posts are on a subject that a model lacks.

Its answers cannot tell: it may give every post of a new subject one old topic, and be sure. But it then
chooses by a small margin, and that topic's telling words are unlike the group's.
"""

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.discover.grouping import renumbered
from ghirbal.analysis.discover.neighbours import post_vectors
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch
from ghirbal.corpus.corpus import Corpus
from ghirbal.corpus.descriptions import Describer
from ghirbal.corpus.sampling import Sample
from ghirbal.corpus.word_contents import common_words
from ghirbal.features.lexicon import packaged_lexicon
from ghirbal.model.model import Model

SMALLEST_NEW_TOPIC, WORDS_OF_A_TOPIC = 10, 50
# A post on one of a model's topics has at least about this many times the margin of a lone word.
POST_TO_WORD = 1.5


def lacked_groups(sample: Sample, groups: NDArray[np.int64], model: Model) -> NDArray[np.int64]:
    """`groups`, with -1 for those that the model has."""
    if groups.max() < 0:
        return groups
    is_lacked = _relative_margins(sample.corpus, groups, model) + _cosines(sample.corpus, groups, model) < 1
    is_lacked &= np.bincount(groups + 1, sample.copies)[1:] >= SMALLEST_NEW_TOPIC
    return renumbered(np.where(np.append(is_lacked, False)[groups], groups, -1))


def _relative_margins(corpus: Corpus, groups: NDArray[np.int64], model: Model) -> NDArray[np.float64]:
    """How far a group's posts score above the mean for their best topic, where 1 is usual for the file."""
    is_topic = model.decider.topic_of_column >= 0
    # A lone topic's only rival is the first column of no topic.
    is_rival = is_topic if is_topic.sum() > 1 else is_topic | (np.cumsum(~is_topic) == 1)

    def margins(posts: WordBatch) -> NDArray[np.floating]:
        scores = model.scorer.score(posts)[0]
        return (scores[:, is_topic].max(axis=1) - scores[:, is_rival].mean(axis=1)).clip(0)

    grouped, words = groups >= 0, packaged_lexicon().words.take(common_words())
    own = margins(corpus.bodies)[grouped]
    # The file's own mean is too low where most of it is new.
    usual = max(own.mean(), POST_TO_WORD * margins(WordBatch.of_single_words(words)).mean(), 1e-9)
    return np.bincount(groups[grouped], own) / np.bincount(groups[grouped]) / usual


def _cosines(corpus: Corpus, groups: NDArray[np.int64], model: Model) -> NDArray[np.float32]:
    """Of each group's telling words with the nearest topic's. A merged topic has a list for each part."""
    columns = zip(model.scorer.telling_words(WORDS_OF_A_TOPIC), model.decider.topic_of_column, strict=True)
    lists = [description.words for description in Describer(corpus).groups(groups)]
    lists += [words for words, topic in columns if topic >= 0]
    own, known = np.split(post_vectors(read_words([" ".join(words) for words in lists])), [groups.max() + 1])
    return (own @ known.T).max(axis=1)
