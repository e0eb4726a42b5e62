"""Describe groups of posts, so that a reader can tell what each is about."""

from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from ghirbal.arabic.spellings import hashtags, typed_spellings
from ghirbal.arabic.words import WordBatch, WordList, starts_from
from ghirbal.corpus.corpus import Corpus
from ghirbal.corpus.phrases import WINDOWS, usual_phrases
from ghirbal.corpus.telling import stem_contents, telling_terms
from ghirbal.features.enrichment import one_hot

WORDS, HASHTAGS, EXAMPLES, PARTS_OF_A_NAME = 10, 5, 5, 3


class Description(NamedTuple):
    name: str
    """Up to three words or phrases. It is empty if no word sets the posts apart."""
    words: list[str]
    hashtags: list[str]
    examples: list[str]
    example_rows: list[int]


class Describer:
    """Each list has the most telling first, as typed. A post and its repeats count once.

    >>> texts = ["حريق في المصنع", "إخماد حريق كبير", "فاز الأهلي", "ارتفع سعر النفط"]
    >>> Describer(Corpus(texts)).subset([0, 1]).words
    ['حريق']
    """

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    def groups(self, groups: NDArray[np.integer], fewest: int = 0) -> list[Description]:
        """`groups` has each post's number, or -1. The cost is linear in the posts, however many groups."""
        return self._describe(groups, int(groups.max(initial=fewest - 1)) + 1, np.zeros(0, np.int64))

    def subset(self, rows: ArrayLike, earlier: ArrayLike = ()) -> Description:
        """Given as rows or as a mask. With `earlier` posts, it says only what is new since those."""
        groups = np.full(len(self._corpus), -1)
        groups[self._rows(rows)] = 0
        return self._describe(groups, 1, self._rows(earlier))[0]

    def _describe(self, groups: NDArray[np.integer], count: int, earlier: NDArray) -> list[Description]:
        corpus, rows = self._corpus, np.flatnonzero(groups >= 0)
        if not len(rows):
            return [Description("", [], [], [], []) for _ in range(count)]
        rows = rows[np.unique(groups[rows] * np.int64(len(corpus)) + corpus.repeats[rows], True)[1]]
        earlier = earlier[np.unique(corpus.repeats[earlier], return_index=True)[1]]
        owners = groups[rows]
        members = csr_array(one_hot(owners, count).T)
        tags, tagged = self._hashtags
        stems, telling_tags = (
            telling_terms(members, presence[rows], presence[self._distinct], presence[earlier], weights)
            for presence, weights in ((corpus.stems.presence, self._contents), (tagged, np.ones(len(tags))))
        )
        shown = usual_phrases(corpus, rows, owners, _best(stems, WORDS))
        places = np.unique(shown["phrase"].explode().drop_nulls().append(shown["word"]).to_numpy())
        spellings = typed_spellings(corpus.bodies.words.take(places), corpus.texts[rows])
        typed = dict(zip(places.tolist(), spellings, strict=True))

        descriptions = [Description("", [], [], [], []) for _ in range(count)]
        for group, word in shown.select("group", "word").iter_rows():
            descriptions[group].words.append(typed[word])
        for group, tag in _best(telling_tags, HASHTAGS).select("group", "term").iter_rows():
            descriptions[group].hashtags.append(tags[tag])
        examples = _typical_rows(corpus, rows, owners, stems)
        for row, text in zip(examples.tolist(), corpus.texts[examples], strict=True):
            descriptions[groups[row]].examples.append(text)
            descriptions[groups[row]].example_rows.append(row)
        return [
            description._replace(name="، ".join(" ".join(map(typed.__getitem__, part)) for part in parts))
            for description, parts in zip(descriptions, _names(shown, corpus.stems.ids, count), strict=True)
        ]

    def _rows(self, rows: ArrayLike) -> NDArray[np.int64]:
        return np.arange(len(self._corpus))[np.asarray(rows) if np.size(rows) else []]

    @cached_property
    def _distinct(self) -> NDArray[np.int64]:
        return np.unique(self._corpus.repeats, return_index=True)[1]

    @cached_property
    def _contents(self) -> NDArray[np.float32]:
        return stem_contents(self._corpus)

    @cached_property
    def _hashtags(self) -> tuple[list[str], csr_array]:
        """The distinct hashtags, and which posts have which."""
        counts = np.zeros(len(self._corpus), np.int64)
        rows = self._corpus.texts.str.contains("#", literal=True).arg_true()
        found = hashtags(self._corpus.texts.gather(rows))
        counts[rows] = list(map(len, found))
        tags, places = WordList.of(chain(*found)).distinct()
        return tags.tolist(), WordBatch(tags, places, starts_from(counts)).presence()


def _best(terms: pl.DataFrame, count: int) -> pl.DataFrame:
    return terms.filter(pl.int_range(pl.len()).over("group") < count)


def _names(shown: pl.DataFrame, stem_ids: NDArray[np.int32], count: int) -> list[list[list[int]]]:
    """Each group's first phrases, but for any whose word is in under half as many posts as the commonest."""
    names: list[list[list[int]]] = [[] for _ in range(count)]
    common = shown.filter(2 * pl.col("posts") >= pl.col("posts").max().over("group"))
    for group, word, phrase in common.select("group", "word", "phrase").iter_rows():
        parts = names[group]
        shared = [part for part in parts if set(stem_ids[phrase]) & set(stem_ids[part]) - {-1}]
        if any(stem_ids[word] in stem_ids[part] for part in shared):
            continue
        if len(shared) == 1 and (joined := _joined(shared[0], phrase, stem_ids)):
            shared[0][:] = joined
        elif len(parts) < PARTS_OF_A_NAME:
            parts.append([word] if shared else phrase)
    return names


def _joined(one: list[int], other: list[int], stem_ids: NDArray[np.int32]) -> list[int]:
    """One phrase of two that overlap in all but a word, as عبد المنعم أبو and المنعم أبو الفتوح do."""
    if len(one) > len(WINDOWS[-1]):
        return []
    if np.array_equal(stem_ids[one[-len(other) + 1 :]], stem_ids[other[:-1]]):
        return [*one, other[-1]]
    return [other[0], *one] if np.array_equal(stem_ids[one[: len(other) - 1]], stem_ids[other[1:]]) else []


def _typical_rows(corpus: Corpus, rows: NDArray, owners: NDArray, stems: pl.DataFrame) -> NDArray[np.int64]:
    """Each group's best post, then each one's second, and so on: those densest in the telling stems.

    A stem counts half as much each time that it is shown, so the posts differ, as in SumBasic.
    """
    uses = corpus.stems.presence[rows].tocoo()
    matched = pl.DataFrame({"post": uses.row, "group": owners[uses.row], "term": uses.col}).join(
        stems.with_row_index("place"), on=["group", "term"]
    )
    entries = np.ones(len(matched)), (matched["post"].to_numpy(), matched["place"].to_numpy())
    telling, worth = csr_array(entries, (len(rows), len(stems))), np.sqrt(stems["merit"].to_numpy())
    lengths = pivoted_lengths(corpus, rows)
    left, chosen = np.ones(len(rows), np.bool_), []
    for _ in range(EXAMPLES):
        scores, highest = np.where(left, telling @ worth / lengths, -1), np.zeros(owners.max() + 1)
        np.maximum.at(highest, owners, scores)
        best = np.flatnonzero(scores == highest[owners])
        chosen.append(best := best[np.unique(owners[best], return_index=True)[1]])
        left[best] = False
        worth[telling[best].indices] /= 2
    return rows[np.concatenate(chosen)]


def pivoted_lengths(corpus: Corpus, rows: NDArray) -> NDArray[np.float64]:
    """What to divide a post's score by, so that one of two words does not win."""
    lengths = corpus.bodies.lengths()[rows]
    return np.sqrt(lengths + lengths.mean() + 1)
