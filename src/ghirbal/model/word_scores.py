"""The default model: a text's scores are a sum over its words, each one row of a table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.arabizi import Arabizi, Candidates, may_be_arabizi
from ghirbal.arabic.clitics import Clitics
from ghirbal.arabic.memo import RowMemo
from ghirbal.arabic.words import Occurrences, WordBatch, WordIndex, WordList
from ghirbal.model.negation import Changes, Negation
from ghirbal.model.ngram_scores import NgramScores, room_for_ngrams
from ghirbal.model.relations import Relations
from ghirbal.model.score_table import ScoreTable
from ghirbal.model.scorer import Contributions
from ghirbal.model.word_kernels import LATIN, SLOTS_PER_WORD, sum_words

NO_BIAS = NO_SCALINGS = np.zeros(0)
NO_ROWS = np.zeros((0, 0), np.float32)


@dataclass(frozen=True, eq=False)
class WordScores:
    """A new word is scored as the known word inside it, or else by its n-grams and Arabizi readings."""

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
    arabizi: Arabizi | None = None
    negation: Negation | None = None

    @property
    def n_topics(self) -> int:
        return len(self.bias)

    @cached_property
    def index(self) -> WordIndex:
        return WordIndex(self.words)

    def look_up(self, words: WordList) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Each word's scores followed by its weight, and whether it is known."""
        return self._sum(words, np.arange(len(words) + 1, dtype=np.int64), NO_BIAS)

    def score(self, batch: WordBatch) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        return self.score_occurrences(batch.occurrences())

    def score_occurrences(self, texts: Occurrences) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        changes = self._negated(texts)
        if changes is None:
            return self._sum(*texts, self.bias)
        scores, known = self._sum(*texts, self.bias, scalings := np.empty(len(texts.text_starts) - 1))
        amounts = np.bincount(changes.texts, changes.amounts, len(scores)) * scalings
        return scores + np.outer(amounts, changes.axis), known

    def shares(self, batch: WordBatch, topic: int) -> Contributions:
        rows = self.look_up(batch.words)[0]
        _, firsts, repeats = np.unique(batch.word_ids, return_index=True, return_counts=True)
        length = np.sqrt(rows[:, -1].sum())
        own, related = rows[:, topic] / length, []
        places = self.clitics.find(batch.words, self.index).tolist()
        for word, other, added in self.relations.brought_by(places, topic):
            related.append((other, int(firsts[word]), added / length))
            own[word] -= added / length
        spellings = self.words.take([other for other, _, _ in related]).tolist()
        by_occurrence = (own / repeats)[batch.word_ids]
        if changes := self._negated(batch.occurrences()):
            by_occurrence[changes.occurrences] += changes.amounts * changes.axis[topic] / length
        return Contributions(
            by_occurrence,
            [(word, source, share) for word, (_, source, share) in zip(spellings, related, strict=True)],
            float(self.bias[topic]),
        )

    def telling_words(self, count: int) -> list[list[str]]:
        return [self.words.take(places[places >= 0][:count]).tolist() for places in self.typical_words]

    def related_words(self) -> list[str]:
        return self.words.take(self.relations.representatives).tolist()

    def state(self) -> tuple[dict[str, Any], dict[str, NDArray]]:
        settings: dict[str, Any] = {"prefixes": self.clitics.prefixes, "suffixes": self.clitics.suffixes}
        arrays: dict[str, NDArray] = {"bias": self.bias, "typical_words": self.typical_words}
        arrays |= self.words.arrays() | self.relations.arrays()
        arrays |= self.table.arrays("word") | self.ngrams.arrays()
        if self.arabizi:
            settings["arabizi"], arrays["foreign"] = self.arabizi.state()
        if self.negation:
            settings["negation"] = self.negation.state()
        return settings, arrays

    @classmethod
    def from_state(cls, settings: dict[str, Any], arrays: dict[str, NDArray]) -> "WordScores":
        words, bias = WordList.from_arrays(arrays), arrays["bias"].astype(np.float64).ravel()
        typical = arrays["typical_words"].astype(np.int32)
        if not np.isfinite(bias).all():
            raise ValueError("its bias is not finite")
        if typical.ndim != 2 or len(typical) != len(bias) or (typical >= len(words)).any():
            raise ValueError("its telling words point outside its table")
        arabizi, negation = settings.get("arabizi"), settings.get("negation")
        return cls(
            words,
            ScoreTable.from_arrays(arrays, "word", (len(words), len(bias))),
            NgramScores.from_arrays(arrays, len(bias)),
            bias,
            Relations.from_arrays(arrays, len(words), len(bias)),
            typical,
            Clitics(settings["prefixes"], settings["suffixes"]),
            Arabizi.from_state(arabizi, arrays["foreign"]) if arabizi else None,
            Negation.from_state(negation, len(bias)) if negation else None,
        )

    @cached_property
    def _candidates(self) -> Candidates:
        return Candidates(self.words, self.index)

    @cached_property
    def _latin_rows(self) -> RowMemo:
        return RowMemo(self.n_topics + 2)

    @cached_property
    def _tables(self) -> tuple[NDArray, ...]:
        return *self.table.for_kernel, *self.ngrams.for_kernel

    def _sum(
        self, words: WordList, text_starts: NDArray, bias: NDArray, scalings: NDArray = NO_SCALINGS
    ) -> tuple[NDArray, NDArray]:
        places, latin_rows = self.clitics.find(words, self.index), NO_ROWS
        if self.arabizi and len(latin := may_be_arabizi(words, places)):
            places[latin] = LATIN - np.arange(len(latin))
            latin_rows = self._read_latin(words, latin, self.arabizi)
        n_texts, width = len(text_starts) - 1, len(self.bias)
        found = np.empty((n_texts, width + (bias is NO_BIAS))), np.empty(n_texts, np.bool_)
        seen = np.empty(SLOTS_PER_WORD * len(places), np.int32)
        work = np.empty((2, width + 1), np.float32), seen, room_for_ngrams(words)
        texts = words.letters, words.starts, words.hashes, text_starts
        sum_words(*texts, places, latin_rows, bias, scalings, *found, *work, *self._tables)
        return found

    def _read_latin(self, words: WordList, latin: NDArray, arabizi: Arabizi) -> NDArray[np.float32]:
        def work_out(new: NDArray) -> NDArray[np.float32]:
            unread = words.take(latin[new])
            return self.ngrams.added_to(unread, arabizi.read(unread, self._candidates), self.table)

        return self._latin_rows.rows(words.hashes[latin], work_out)

    def _negated(self, texts: Occurrences) -> Changes | None:
        if self.negation is None:
            return None
        return self.negation.changes(texts, lambda words: self.look_up(words)[0][:, :-1])
