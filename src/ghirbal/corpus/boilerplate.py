"""Footers, signatures and headers: words that many posts carry and none is about.

Boilerplate is a phrase that ends or begins many distinct posts, is seldom found anywhere else, and is added
to posts that have little else in common. It must also be set off by punctuation or a line break, since many
an ordinary phrase tends to come last, unless it has several words and a good part of the file has it.
"""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.arabic.buffers import text_runs
from ghirbal.arabic.hashing import MULTIPLIER, SEED
from ghirbal.arabic.texts import locate_run, read_words
from ghirbal.arabic.words import WordBatch, WordIndex
from ghirbal.features.vectors import unit_rows
from ghirbal.messages import Message, say

FEWEST_POSTS, LONGEST_PHRASE = 10, 80
NEARLY_ALL, GOOD_PART = 0.9, 0.02
# With fewer words than this left, the phrase is the post, and the rest a remark on it.
SHORTEST_BODY = 4
# The mean cosine of posts on one happening is above this, and that of a channel's posts below.
UNRELATED = 0.05
POSTS_COMPARED = 100
QUOTED_PHRASES, QUOTED_LENGTH = 5, 120


class Phrase(NamedTuple):
    text: str
    """As it is typed."""
    posts: int
    """How many distinct posts have it."""
    is_footer: bool
    length: int
    key: int


class Boilerplate(NamedTuple):
    phrases: list[Phrase]
    """The commonest first."""

    def strip(self, posts: WordBatch) -> WordBatch:
        """Any posts without these phrases, over the same list of words."""
        return trimmed(posts, *self._edges(posts))

    def footers(self) -> "Boilerplate":
        return Boilerplate([phrase for phrase in self.phrases if phrase.is_footer])

    def in_bodies(self, posts: WordBatch) -> NDArray[np.bool_]:
        """For each place among the words of any posts, whether it is outside these phrases."""
        return _between(posts, *self._edges(posts))

    def cut(self, texts: list[str]) -> list[str]:
        """Any texts as typed, without these phrases. One that is nothing else stays whole."""
        posts, bodies = read_words(texts), []
        heads, tails = (lengths.tolist() for lengths in self._edges(posts))
        for (text, spans), head, tail in zip(_with_spans(texts), heads, tails, strict=True):
            if head + tail < len(spans):
                text = text[spans[head, 0] if head else 0 : spans[-tail - 1, 1] if tail else None]
            bodies.append(text)
        return bodies

    def notes(self) -> list[Message]:
        quoted = [
            say("corpus.phrase", text=phrase.text[:QUOTED_LENGTH], posts=phrase.posts)
            for phrase in self.phrases
        ]
        return [say("corpus.set_aside", count=len(quoted), phrases=quoted[:QUOTED_PHRASES])] * bool(quoted)

    def _edges(self, posts: WordBatch) -> list[NDArray[np.int64]]:
        return [self._lengths(posts, is_footer) for is_footer in (False, True)]

    def _lengths(self, posts: WordBatch, is_footer: bool) -> NDArray[np.int64]:
        """For each post, the length of its longest phrase at this edge."""
        phrases = [phrase for phrase in self.phrases if phrase.is_footer == is_footer]
        index = WordIndex(np.array([phrase.key for phrase in phrases], np.uint64))
        lengths, rows, keys = np.zeros(len(posts), np.int64), np.arange(len(posts)), np.full(len(posts), SEED)
        available = posts.lengths()
        for length in range(1, max((phrase.length for phrase in phrases), default=0) + 1):
            long_enough = available[rows] >= length
            rows = rows[long_enough]
            keys = _one_word_longer(keys[long_enough], posts, rows, length, is_footer)
            lengths[rows[index.find(keys) >= 0]] = length
        return lengths


class _Candidate(NamedTuple):
    rows: NDArray[np.int64]
    is_footer: bool
    length: int
    key: int


def find_boilerplate(texts: pl.Series, words: WordBatch, distinct: NDArray[np.int64]) -> Boilerplate:
    posts = words.take(distinct)
    candidates = [*_shared_edges(posts, False), *_shared_edges(posts, True)]
    common = max(GOOD_PART * len(posts), 2 * FEWEST_POSTS)
    # Most fail on their first post, and the rest are tried on more.
    for tried in (1, FEWEST_POSTS):
        typed = _as_typed(texts, distinct, [one._replace(rows=one.rows[:tried]) for one in candidates])
        passed = [
            (one, Phrase(text, len(one.rows), *one[1:]))
            for one, (text, is_set_off) in zip(candidates, typed, strict=True)
            if is_set_off or (one.length > 1 and len(one.rows) >= common)
        ]
        if not passed:
            return Boilerplate([])
        candidates, phrases = map(list, zip(*passed, strict=True))

    bodies = Boilerplate(phrases).strip(posts)
    idf = np.log(len(posts) / np.maximum(np.bincount(posts.word_ids, minlength=len(posts.words)), 1)).clip(0)
    kept = [
        phrase
        for phrase, candidate, elsewhere in zip(
            phrases, candidates, _uses_elsewhere(posts, bodies, candidates), strict=True
        )
        if phrase.posts >= NEARLY_ALL * (phrase.posts + elsewhere)
        and _are_unrelated(bodies.take(candidate.rows[:POSTS_COMPARED]), idf)
    ]
    return Boilerplate(sorted(kept, key=lambda phrase: -phrase.posts))


def _shared_edges(posts: WordBatch, is_footer: bool) -> Iterator[_Candidate]:
    """The phrases that many posts end or begin with, each as long as nearly all of its posts agree."""
    rows, keys, lengths = np.arange(len(posts)), np.full(len(posts), SEED), posts.lengths()
    # For each of `rows`: how many posts share its phrase, and for how many words they have agreed.
    sharers, agreed = np.full(len(posts), np.inf), np.zeros(len(posts), np.int64)
    for length in range(1, LONGEST_PHRASE + 1):
        longer = _one_word_longer(keys, posts, rows, length, is_footer)
        _, places, counts = np.unique(longer, return_inverse=True, return_counts=True)
        goes_on = counts[places] >= NEARLY_ALL * sharers
        # Its last two words must have agreed, or its only one.
        ended = np.flatnonzero((agreed >= np.clip(length - 1, 1, 2)) & ~np.isin(keys, keys[goes_on]))
        ended = ended[np.argsort(keys[ended], kind="stable")]
        for group in np.split(ended, np.flatnonzero(np.diff(keys[ended])) + 1):
            if len(group) >= FEWEST_POSTS:
                yield _Candidate(rows[group], is_footer, length - 1, int(keys[group[0]]))
        alive = (counts[places] >= FEWEST_POSTS) & (lengths[rows] > length)
        agreed = np.where(goes_on, agreed + 1, 1)[alive]
        rows, keys, sharers = rows[alive], longer[alive], counts[places][alive]
        if not len(rows):
            return


def _one_word_longer(
    keys: NDArray[np.uint64], posts: WordBatch, rows: NDArray[np.int64], length: int, is_footer: bool
) -> NDArray[np.uint64]:
    places = posts.text_starts[rows + 1] - length if is_footer else posts.text_starts[rows] + length - 1
    return (keys ^ posts.words.hashes[posts.word_ids[places]]) * MULTIPLIER


def _as_typed(
    texts: pl.Series, distinct: NDArray, candidates: list[_Candidate]
) -> Iterator[tuple[str, bool]]:
    """Each phrase as one of its posts has it, and whether in all of them more than a space sets it off."""
    located = _with_spans(texts[distinct[[row for one in candidates for row in one.rows]]].to_list())
    for rows, is_footer, length, _ in candidates:
        is_set_off = True
        for text, spans in islice(located, len(rows)):
            split = len(spans) - length if is_footer else length
            (last, end), (start, _) = spans[split - 1 : split + 1].tolist()
            border = text[end - 1 if is_footer else last : start + 1]
            is_set_off &= not border.replace(" ", "").isalnum()
        yield " ".join((text[end:] if is_footer else text[:start]).split()), is_set_off


def _with_spans(texts: list[str]) -> Iterator[tuple[str, NDArray[np.int64]]]:
    """Each text, and where its words start and end."""
    each = iter(texts)
    for run in text_runs(texts):
        spans = locate_run(run)[1]
        ranges = pairwise(np.searchsorted(spans[:, 0], run.offsets))
        for offset, (first, last) in zip(run.offsets[:-1], ranges, strict=True):
            yield next(each), spans[first:last] - offset


def _uses_elsewhere(posts: WordBatch, bodies: WordBatch, candidates: list[_Candidate]) -> list[int]:
    """How often the bodies use each phrase, at most: the count of its rarest word or pair of words."""
    phrases = []
    for rows, is_footer, length, _ in candidates:
        first = posts.text_starts[rows[0] + 1] - length if is_footer else posts.text_starts[rows[0]]
        phrases.append(posts.word_ids[first : first + length])
    pairs, uses = list(map(_pairs, phrases)), np.bincount(bodies.word_ids, minlength=len(bodies.words))
    index = WordIndex(np.concatenate(pairs))
    counts = np.bincount(index.find(_pairs(bodies.word_ids)) + 1, minlength=len(index.hashes) + 1)[1:]
    return [
        counts[index.find(own)].min() if len(words) > 1 else uses[words[0]]
        for words, own in zip(phrases, pairs, strict=True)
    ]


def _pairs(word_ids: NDArray[np.int32]) -> NDArray[np.uint64]:
    pairs = np.lib.stride_tricks.sliding_window_view(np.pad(word_ids, (0, 2), constant_values=-1), 2)[:-2]
    return np.ascontiguousarray(pairs).view(np.uint64).ravel() * MULTIPLIER


def _are_unrelated(bodies: WordBatch, idf: NDArray) -> bool:
    if np.median(bodies.lengths()) < SHORTEST_BODY:
        return False
    weighted = bodies.presence()
    weighted.data *= idf[weighted.indices]
    weighted = unit_rows(weighted)
    sums = np.bincount(np.unique(weighted.indices, return_inverse=True)[1], weighted.data)
    return bool(sums @ sums - weighted.data @ weighted.data < UNRELATED * len(bodies) * (len(bodies) - 1))


def trimmed(posts: WordBatch, heads: NDArray[np.int64], tails: NDArray[np.int64]) -> WordBatch:
    """Each post without its first `heads` and last `tails` words."""
    return posts.keep(_between(posts, heads, tails)) if heads.any() or tails.any() else posts


def _between(posts: WordBatch, heads: NDArray[np.int64], tails: NDArray[np.int64]) -> NDArray[np.bool_]:
    lengths = posts.lengths()
    tails = np.minimum(tails, lengths - heads)
    spans = np.column_stack([heads, lengths - heads - tails, tails]).ravel()
    return np.repeat(np.tile([False, True, False], len(posts)), spans)
