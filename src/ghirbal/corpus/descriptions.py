"""Describe each topic by its posts, so that a reader can tell what it is."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.discover.grouping import centres, post_vectors
from ghirbal.arabic.spellings import typed_spellings
from ghirbal.arabic.words import WordBatch
from ghirbal.corpus.meanings import packaged_meanings
from ghirbal.corpus.sampling import Sample
from ghirbal.corpus.telling import StemCounts, telling_hashtags
from ghirbal.features.vectors import unit

WORDS, HASHTAGS, EXAMPLES = 10, 5, 5
PARTS_OF_A_NAME, LONGEST_PART = 3, 30
# Two telling words are a phrase if the rarer stands beside the other in this share of its uses.
PHRASE_SHARE = 0.4
POSTS_FOR_EXAMPLES, CANDIDATE_EXAMPLES = 4_000, 60
# How much an example loses by being like one already chosen.
VARIETY = 0.6


class Description(NamedTuple):
    name: str
    words: list[str]
    hashtags: list[str]
    examples: list[str]


def describe(sample: Sample, topics: NDArray[np.integer]) -> list[Description]:
    """`topics` has each post's number, or -1. Every number up to the highest must have a post."""
    posts, texts = sample.words, sample.texts.to_list()
    stems = StemCounts(posts)
    telling = stems.telling_words(topics, WORDS)
    phrases = [
        _phrases(posts.take(topics == topic), stems.stem_ids, words) for topic, words in enumerate(telling)
    ]
    shown = np.unique(np.concatenate([*telling, *(part for parts in phrases for part in parts)]))
    typed = dict(zip(shown.tolist(), typed_spellings(posts.words.take(shown), sample.texts), strict=True))

    names = _distinct_names([[" ".join(typed[word] for word in part) for part in parts] for parts in phrases])
    words = [[typed[word] for word in places] for places in telling]
    examples = [[texts[row] for row in rows] for rows in _typical_rows(posts, topics)]
    return list(map(Description, names, words, telling_hashtags(texts, topics, HASHTAGS), examples))


def _phrases(posts: WordBatch, stem_ids: NDArray, telling: NDArray[np.int32]) -> list[list[int]]:
    """The telling words in order, with those that are written together, as كرة القدم is, in pairs."""
    stems, left, parts = stem_ids[posts.word_ids], telling.tolist(), []
    uses = {word: np.flatnonzero(stems == stem_ids[word]) for word in left}
    follows = np.append(stems[1:], -1)
    follows[posts.text_starts[1:] - 1] = -1

    def together(first: int, second: int) -> NDArray[np.int64]:
        return uses[first][follows[uses[first]] == stem_ids[second]]

    while left:
        word = left.pop(0)
        pairs = [pair for other in left for pair in ((word, other), (other, word))]
        pairs = [pair for pair in pairs if len(together(*pair)) >= max(PHRASE_SHARE * len(uses[word]), 2)]
        if not pairs:
            parts.append([word])
            continue
        first, second = max(pairs, key=lambda pair: len(together(*pair)))
        left.remove(second if first == word else first)
        places = together(first, second)
        forms, counts = np.unique(
            posts.word_ids[np.column_stack([places, places + 1])], axis=0, return_counts=True
        )
        parts.append(forms[counts.argmax()].tolist())
    return parts


def _distinct_names(parts_by_topic: list[list[str]]) -> list[str]:
    names: list[str] = []
    for number, parts in enumerate(parts_by_topic, 1):
        name = "، ".join([part for part in parts if len(part) <= LONGEST_PART][:PARTS_OF_A_NAME])
        names.append(name if name and name not in names else f"{name or 'موضوع'} {number}")
    return names


def _typical_rows(posts: WordBatch, topics: NDArray[np.integer]) -> list[list[int]]:
    """Posts near each topic's centre and unlike one another (maximal marginal relevance)."""
    rows = np.union1d(np.arange(min(len(posts), POSTS_FOR_EXAMPLES)), np.unique(topics, return_index=True)[1])
    posts, topics = posts.take(rows).compact(), topics[rows]
    vectors = post_vectors(posts)
    vectors = unit(vectors - vectors.mean(axis=0))
    merits = np.einsum("ij,ij->i", vectors, centres(vectors, topics)[topics])
    merits *= 1 - packaged_meanings().filler_shares(posts)
    typical = []
    for topic in range(topics.max() + 1):
        own = np.flatnonzero(topics == topic)
        own = own[np.argsort(-merits[own], kind="stable")[: min(CANDIDATE_EXAMPLES, len(own) // 2 + 1)]]
        likeness, chosen = vectors[own] @ vectors[own].T, [0]
        while len(chosen) < min(EXAMPLES, len(own)):
            gains = merits[own] - VARIETY * likeness[chosen].max(axis=0)
            gains[chosen] = -np.inf
            chosen.append(int(gains.argmax()))
        typical.append(rows[own[chosen]].tolist())
    return typical
