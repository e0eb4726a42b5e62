"""Find which texts repeat one another, exactly or nearly.

A near repeat shares a run of words, its core, with another text, and differs only at the ends: a prefix, a
signature, a hashtag, a cut. Words count by their rarity among the texts, so a signature on every post weighs
little, and so does the fixed part of a template. A text with one word inserted is a near repeat too.
"""

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.hashing import hash_words, index_words
from ghirbal.arabic.words import WordBatch, starts_from
from ghirbal.corpus.repeat_kernels import find_originals


def repeat_groups(batch: WordBatch) -> NDArray[np.int64]:
    """One id for a text and its repeats. Ids count from 0, in order of first appearance.

    Links, mentions and the retweet marker are not words, so they make no difference. Nor do emoji.

    >>> from ghirbal.arabic.texts import read_words
    >>> news = "وزير الصحة يفتتح مستشفى جديدا في العاصمة"
    >>> repeat_groups(read_words([news, "فاز الأهلي", f"عاجل: {news}", news[:-3] + "…"])).tolist()
    [0, 1, 0, 0]
    """
    batch = _without_symbols(batch)
    _, firsts, copies = index_words(hash_words(batch.word_ids.astype(np.uint32) + 1, batch.text_starts), 2)
    shortest_first = np.argsort(batch.lengths()[firsts], kind="stable")
    distinct, words = batch.take(firsts[shortest_first]), batch.words
    uses = np.bincount(distinct.word_ids, minlength=len(words))
    rarity = np.log1p(len(distinct) / np.maximum(uses, 1), dtype=np.float32)
    originals = np.empty(len(distinct), np.int64)
    originals[shortest_first] = find_originals(
        distinct.word_ids, distinct.text_starts, rarity, words.letters, words.starts
    )
    _, group_firsts, groups = np.unique(originals, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(group_firsts))[groups][copies]


def _without_symbols(batch: WordBatch) -> WordBatch:
    """A text of nothing else keeps its emoji."""
    initials, places = np.unique(
        np.append(batch.words.letters, 0)[batch.words.starts[:-1]], return_inverse=True
    )
    is_word = np.array([chr(letter).isalnum() for letter in initials], np.bool_)[places][batch.word_ids]
    kept = is_word | np.repeat(np.diff(starts_from(is_word)[batch.text_starts]) == 0, batch.lengths())
    return batch.keep(kept)
