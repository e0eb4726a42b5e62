"""Words in bulk. Texts are read once into these, and all later work is done per distinct word."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ghirbal.arabic.hashing import (
    enter_words,
    find_words,
    free_slots,
    hash_words,
    index_words,
    starts_from,
    take_spans,
)

if TYPE_CHECKING:
    from scipy.sparse import csr_array

ARABIC_BLOCK = (0x0600, 0x08FF)
STORED = ("symbols", "spellings", "lengths")


@dataclass(eq=False, slots=True)
class WordList:
    """Words packed for kernels: word `i` is the code points `letters[starts[i]:starts[i + 1]]`.

    Two words are the same if their 64-bit `hashes` are.
    """

    letters: NDArray[np.uint32]
    starts: NDArray[np.int64]
    hashes: NDArray[np.uint64]

    @classmethod
    def of(cls, words: Iterable[str]) -> "WordList":
        """Pack strings as they are, without normalising them."""
        words = list(words)
        letters = np.frombuffer(bytearray("".join(words).encode("utf-32-le", "surrogatepass")), np.uint32)
        return cls.packed(letters, starts_from(np.fromiter(map(len, words), np.int64, len(words))))

    @classmethod
    def packed(cls, letters: ArrayLike, starts: ArrayLike) -> "WordList":
        letters, starts = np.require(letters, np.uint32, ["C", "W"]), np.require(starts, np.int64, ["C", "W"])
        if letters.ndim != 1 or starts.ndim != 1 or len(starts) == 0:
            raise ValueError("a word list has the wrong shape")
        if starts[0] != 0 or starts[-1] > len(letters) or (starts[1:] < starts[:-1]).any():
            raise ValueError("a word list points outside its letters")
        return cls(letters[: starts[-1]], starts, hash_words(letters, starts))

    @classmethod
    def joined(cls, lists: Sequence["WordList"]) -> "WordList":
        return cls(
            np.concatenate([words.letters for words in lists]),
            starts_from(np.concatenate([np.diff(words.starts) for words in lists])),
            np.concatenate([words.hashes for words in lists]),
        )

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray]) -> "WordList":
        """The reverse of `arrays`. Raises ValueError if they do not fit together."""
        if not all(name in arrays for name in STORED):
            raise ValueError("an array of a word list is missing")
        symbols, spellings, lengths = parts = [arrays[name] for name in STORED]
        if (
            any(part.ndim != 1 or part.dtype.kind != "u" for part in parts)
            or (symbols > sys.maxunicode).any()
            or (spellings >= len(symbols)).any()
            or lengths.sum(dtype=np.int64) != len(spellings)
        ):
            raise ValueError("the arrays of a word list do not fit together")
        return cls.packed(symbols[spellings], starts_from(lengths))

    def arrays(self) -> dict[str, NDArray]:
        """A form for files, with most letters in one byte."""
        symbols = np.flatnonzero(np.bincount(self.letters))
        places = np.zeros(symbols.max(initial=0) + 1, np.min_scalar_type(len(symbols)))
        places[symbols] = np.arange(len(symbols))
        lengths = np.diff(self.starts)
        return {
            "symbols": symbols.astype(np.uint32),
            "spellings": places[self.letters],
            "lengths": lengths.astype(np.min_scalar_type(lengths.max(initial=0))),
        }

    def __len__(self) -> int:
        return len(self.hashes)

    def tolist(self) -> list[str]:
        text = self.letters.tobytes().decode("utf-32-le", "replace")
        starts = self.starts.tolist()
        return [text[start:end] for start, end in zip(starts, starts[1:], strict=False)]  # noqa: RUF007

    def take(self, indices: ArrayLike) -> "WordList":
        chosen = _positions(indices, len(self))
        return WordList(*take_spans(self.letters, self.starts, chosen), self.hashes[chosen])

    def distinct(self) -> tuple["WordList", NDArray[np.int32]]:
        """Each word once, in order of first appearance, and where each of these words stands in that."""
        _, firsts, ranks = index_words(self.hashes, 2)
        return WordList(*take_spans(self.letters, self.starts, firsts), self.hashes[firsts]), ranks

    def is_arabic(self) -> NDArray[np.bool_]:
        """The tokeniser never mixes Arabic with other characters, so the first letter tells."""
        return self._starts_within(*ARABIC_BLOCK)

    def is_latin(self) -> NDArray[np.bool_]:
        """Digits count, since Arabizi uses them as letters."""
        return self._starts_within(ord("0"), ord("z"))

    def _starts_within(self, lowest: int, highest: int) -> NDArray[np.bool_]:
        first = self.letters.take(self.starts[:-1], mode="clip") if len(self.letters) else 0
        return (first >= lowest) & (first <= highest) & (np.diff(self.starts) > 0)


class WordIndex:
    """Finds words in a list, or hashes among hashes."""

    def __init__(self, words: WordList | NDArray[np.uint64]) -> None:
        self.hashes = _hashes(words)
        # A sparse table, so that the first slot nearly always settles a search.
        self.slots = free_slots(6 * len(self.hashes))
        enter_words(self.slots, self.hashes)

    def find(self, words: WordList | NDArray[np.uint64]) -> NDArray[np.int32]:
        """The place of each word in the indexed list, or -1."""
        return find_words(_hashes(words), self.slots, self.hashes)


def _hashes(words: WordList | NDArray[np.uint64]) -> NDArray[np.uint64]:
    return words.hashes if isinstance(words, WordList) else words


@dataclass(frozen=True, eq=False)
class WordBatch:
    """Texts as places in distinct `words`: text `i` is `word_ids[text_starts[i]:text_starts[i + 1]]`."""

    words: WordList
    word_ids: NDArray[np.int32]
    text_starts: NDArray[np.int64]

    @classmethod
    def of_single_words(cls, words: WordList) -> "WordBatch":
        """Each word as a text by itself."""
        return cls(words, np.arange(len(words), dtype=np.int32), np.arange(len(words) + 1))

    @classmethod
    def joined(cls, batches: Sequence["WordBatch"]) -> "WordBatch":
        words, ranks = WordList.joined([batch.words for batch in batches]).distinct()
        firsts = starts_from([len(batch.words) for batch in batches])
        word_ids = [ranks[first:][batch.word_ids] for first, batch in zip(firsts, batches, strict=False)]
        lengths = np.concatenate([batch.lengths() for batch in batches])
        return cls(words, np.concatenate(word_ids), starts_from(lengths))

    def __len__(self) -> int:
        return len(self.text_starts) - 1

    def lengths(self) -> NDArray[np.int64]:
        """The number of words in each text."""
        return np.diff(self.text_starts)

    def counts(self) -> "csr_array":
        """How often each text has each word."""
        from scipy.sparse import csr_array

        ones = np.ones(len(self.word_ids), np.float32)
        starts = self.text_starts.astype(np.int32 if len(ones) < 2**31 else np.int64)
        counts = csr_array((ones, self.word_ids.copy(), starts), shape=(len(self), len(self.words)))
        counts.sum_duplicates()
        return counts

    def presence(self) -> "csr_array":
        """1 where a text has a word."""
        presence = self.counts()
        presence.data[:] = 1
        return presence

    def occurrences(self) -> "Occurrences":
        return Occurrences(self.words.take(self.word_ids), self.text_starts)

    def take(self, rows: ArrayLike) -> "WordBatch":
        """Some of the texts, over the same list of words."""
        return WordBatch(
            self.words, *take_spans(self.word_ids, self.text_starts, _positions(rows, len(self)))
        )

    def keep(self, kept: NDArray[np.bool_]) -> "WordBatch":
        """The same texts, with only the occurrences marked in `kept`."""
        return WordBatch(self.words, self.word_ids[kept], starts_from(kept)[self.text_starts])

    def compact(self, also: NDArray[np.bool_] | None = None) -> "WordBatch":
        """The same texts, with only the words that they have and any marked in `also`."""
        used = np.zeros(len(self.words), np.bool_) if also is None else also.copy()
        used[self.word_ids] = True
        new_ids = np.cumsum(used, dtype=np.int32) - 1
        return WordBatch(self.words.take(used), new_ids[self.word_ids], self.text_starts)


class Occurrences(NamedTuple):
    """Words in order, with their repeats: text `i` is `words[text_starts[i]:text_starts[i + 1]]`."""

    words: WordList
    text_starts: NDArray[np.int64]

    def batch(self) -> WordBatch:
        return WordBatch(*self.words.distinct(), self.text_starts)


def _positions(indices: ArrayLike, size: int) -> NDArray[np.int64]:
    """Indices or a mask as positions that a kernel can trust."""
    chosen = np.asarray(indices)
    if chosen.dtype.kind == "i" and chosen.size and 0 <= chosen.min() <= chosen.max() < size:
        return chosen.astype(np.int64)
    return np.arange(size, dtype=np.int64)[chosen if chosen.size else []]
