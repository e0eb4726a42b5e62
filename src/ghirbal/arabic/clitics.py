"""Find a known word inside a new one, by taking off what Arabic writes onto its words."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.hashing import SEED, first_slot, hash_span, mix, slot_of
from ghirbal.arabic.words import WordIndex, WordList
from ghirbal.compiling import kernel, subroutine

# Conjunctions, prepositions, the article, and the tense and negation markers of the dialects.
PREFIXES = "و ف ب ل ك ال وال فال بال كال لل ولل وب ول وبال س وس ه ح غ ع عال هال م ما يا كي كت"
# Pronouns, and the endings of number, gender and negation.
SUFFIXES = "ه ها هم هن هما ك كم نا ي ني ا ات ين ون ان وا و ش ت يه ته تها تهم"
LONGEST_CLITIC = 4
SHORTEST_CORE = 3
MOST_SLOT_BITS = 16


class Clitics:
    def __init__(self, prefixes: str = PREFIXES, suffixes: str = SUFFIXES) -> None:
        self.prefixes, self.suffixes = prefixes, suffixes
        self._table = _table_of([WordList.of(side.split()).hashes for side in (prefixes, suffixes[::-1])])

    def find(self, words: WordList, index: WordIndex) -> NDArray[np.int32]:
        """The place in `index` of each word, or else of its longest core, or else -1.

        >>> Clitics().find(WordList.of(["وبملعبهم", "ملعب", "قلم"]), WordIndex(WordList.of(["لعب", "ملعب"])))
        array([ 1,  1, -1], dtype=int32)
        """
        places = index.find(words)
        _find_cores(places, words.letters, words.starts, index.slots, index.hashes, self._table)
        return places


def _table_of(sides: list[NDArray[np.uint64]]) -> NDArray[np.uint64]:
    """A row for each side, so wide that each of its hashes has its first slot to itself."""
    for bits in range(6, MOST_SLOT_BITS + 1):
        table = np.zeros((len(sides), 2**bits), np.uint64)
        for row, hashes in zip(table, sides, strict=True):
            row[first_slot(hashes, len(row))] = hashes
        if all(np.isin(hashes, row).all() for row, hashes in zip(table, sides, strict=True)):
            return table
    raise ValueError("it has too many clitics")


@kernel
def _find_cores(
    places: NDArray, letters: NDArray, starts: NDArray, slots: NDArray, hashes: NDArray, clitics: NDArray
) -> None:
    for word in range(len(places)):
        if places[word] < 0:
            places[word] = _find_core(letters, starts[word], starts[word + 1], slots, hashes, clitics)


@subroutine
def _find_core(
    letters: NDArray, start: int, end: int, slots: NDArray, hashes: NDArray, clitics: NDArray
) -> int:
    """The place of the longest core of `letters[start:end]`, or -1."""
    spare = end - start - SHORTEST_CORE
    # Bit n is set if the first, or last, n letters are a clitic.
    prefixes = suffixes = 1
    front = back = SEED
    for size in range(1, min(LONGEST_CLITIC, spare) + 1):
        front = mix(front, letters[np.uint64(start + size - 1)])
        back = mix(back, letters[np.uint64(end - size)])
        prefixes |= (clitics[0, first_slot(front, clitics.shape[1])] == front) << size
        suffixes |= (clitics[1, first_slot(back, clitics.shape[1])] == back) << size
    cut = 1
    # Their product has a bit as high as the longest cut that they allow.
    while cut <= spare and prefixes * suffixes >> cut:
        for before in range(cut, -1, -1):
            if prefixes >> before & suffixes >> (cut - before) & 1:
                core = hash_span(letters, start + before, end - (cut - before))
                place = slots[slot_of(core, slots, hashes)]
                if place >= 0:
                    return place
        cut += 1
    return -1
