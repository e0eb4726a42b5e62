"""The default model: a text's scores are a sum over its words, each one row of a table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.clitics import Clitics
from ghirbal.arabic.words import WordBatch, WordIndex, WordList
from ghirbal.features.ngrams import ngram_hashes
from ghirbal.model.relations import Relations
from ghirbal.model.score_table import ScoreTable
from ghirbal.model.scorer import Shares
from ghirbal.model.word_kernels import gather_rows, sum_rows


@dataclass(frozen=True, eq=False)
class NgramScores:
    """`table` has a row for each of `hashes`, and a last one for any other n-gram."""

    hashes: NDArray[np.uint64]
    table: ScoreTable

    @cached_property
    def index(self) -> WordIndex:
        return WordIndex(self.hashes)

    def fill(self, words: WordList, places: NDArray[np.int32], word_rows: NDArray) -> tuple[NDArray, NDArray]:
        """`word_rows[places]`, or a word's summed n-grams where its place is -1; and what is known."""
        hashes, starts = ngram_hashes(words.letters, words.starts, places < 0)
        return gather_rows(places, word_rows, self.index.find(hashes), starts, self.table.rows)

    def rows(self, words: WordList) -> NDArray[np.float32]:
        return self.fill(words, np.full(len(words), -1, np.int32), self.table.rows)[0]


@dataclass(frozen=True, eq=False)
class WordScores:
    """A new word is scored as the known word inside it, or else by its n-grams."""

    kind: ClassVar[str] = "word-scores"
    additive: ClassVar[bool] = True

    words: WordList
    table: ScoreTable
    ngrams: NgramScores
    bias: NDArray[np.float64]
    relations: Relations
    typical_words: NDArray[np.int32]
    """Topics × ranks: the places of the words that spoke most for each topic in training, or -1."""
    clitics: Clitics

    @property
    def n_topics(self) -> int:
        return len(self.bias)

    @cached_property
    def index(self) -> WordIndex:
        return WordIndex(self.words)

    def look_up(self, words: WordList) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Each word's scores followed by its weight, and whether it is known."""
        return self.ngrams.fill(words, self.clitics.find(words, self.index), self.table.rows)

    def score(self, batch: WordBatch) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        return sum_rows(batch.word_ids, batch.text_starts, *self.look_up(batch.words), self.bias)

    def shares(self, batch: WordBatch, topic: int) -> Shares:
        rows = self.look_up(batch.words)[0].astype(np.float64)
        _, firsts, repeats = np.unique(batch.word_ids, return_index=True, return_counts=True)
        length = np.sqrt(rows[:, -1].sum())
        own, related = rows[:, topic] / length, []
        places = self.clitics.find(batch.words, self.index).tolist()
        for word, other, added in self.relations.brought_by(places, topic):
            related.append((other, int(firsts[word]), added / length))
            own[word] -= added / length
        spellings = self.words.take([other for other, _, _ in related]).tolist()
        return Shares(
            (own / repeats)[batch.word_ids],
            [(word, source, share) for word, (_, source, share) in zip(spellings, related, strict=True)],
            float(self.bias[topic]),
        )

    def telling_words(self, count: int) -> list[list[str]]:
        return [self.words.take(places[places >= 0][:count]).tolist() for places in self.typical_words]

    def related_words(self) -> list[str]:
        return self.words.take(self.relations.spokesmen).tolist()

    def state(self) -> tuple[dict[str, Any], dict[str, NDArray]]:
        arrays: dict[str, NDArray] = {
            "ngrams": self.ngrams.hashes,
            "bias": self.bias,
            "typical_words": self.typical_words,
        }
        arrays |= self.words.arrays() | self.relations.arrays()
        arrays |= self.table.arrays("word") | self.ngrams.table.arrays("ngram")
        return {"prefixes": self.clitics.prefixes, "suffixes": self.clitics.suffixes}, arrays

    @classmethod
    def from_state(cls, settings: dict[str, Any], arrays: dict[str, NDArray]) -> "WordScores":
        words, bias = WordList.from_arrays(arrays), arrays["bias"].astype(np.float64).ravel()
        hashes, typical = arrays["ngrams"].astype(np.uint64).ravel(), arrays["typical_words"].astype(np.int32)
        if np.bincount((hashes >> 52).astype(np.int64)).max(initial=0) > 40 + 1.5 * len(hashes) / 2**12:
            raise ValueError("its n-grams crowd one part of their table, which would take minutes to build")
        if not np.isfinite(bias).all():
            raise ValueError("its bias is not finite")
        if typical.ndim != 2 or len(typical) != len(bias) or (typical >= len(words)).any():
            raise ValueError("its telling words point outside its table")
        return cls(
            words,
            ScoreTable.from_arrays(arrays, "word", (len(words), len(bias))),
            NgramScores(hashes, ScoreTable.from_arrays(arrays, "ngram", (len(hashes) + 1, len(bias)))),
            bias,
            Relations.from_arrays(arrays, len(words), len(bias)),
            typical,
            Clitics(settings["prefixes"], settings["suffixes"]),
        )
