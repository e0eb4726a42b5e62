"""Find a known word inside a new one, by taking off what Arabic writes onto its words."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.hashing import SEED, hash_span, mix, slot_of
from ghirbal.arabic.words import WordIndex, WordList
from ghirbal.compiling import kernel, subroutine

# Conjunctions, prepositions, the article, and the tense and negation markers of the dialects.
PREFIXES = "و ف ب ل ك ال وال فال بال كال لل ولل وب ول وبال س وس ه ح غ ع عال هال م ما يا كي كت"
# Pronouns, and the endings of number, gender and negation.
SUFFIXES = "ه ها هم هن هما ك كم نا ي ني ا ات ين ون ان وا و ش ت يه ته تها تهم"
LONGEST_CLITIC = 4
SHORTEST_CORE = 3


class Clitics:
    def __init__(self, prefixes: str = PREFIXES, suffixes: str = SUFFIXES) -> None:
        self.prefixes, self.suffixes = prefixes, suffixes
        backwards = suffixes[::-1].split()
        indexes = [WordIndex(WordList.of(clitics)) for clitics in (prefixes.split(), backwards)]
        self.tables = tuple(array for index in indexes for array in (index.slots, index.hashes))

    def find(self, words: WordList, index: WordIndex) -> NDArray[np.int32]:
        """The place in `index` of each word, or else of its longest core, or else -1.

        >>> Clitics().find(WordList.of(["وبملعبهم", "ملعب", "قلم"]), WordIndex(WordList.of(["لعب", "ملعب"])))
        array([ 1,  1, -1], dtype=int32)
        """
        places = index.find(words)
        _find_cores(places, words.letters, words.starts, index.slots, index.hashes, *self.tables)
        return places


@kernel
def _find_cores(
    places: NDArray, letters: NDArray, starts: NDArray, slots: NDArray, hashes: NDArray, *clitics: NDArray
) -> None:
    for word in range(len(places)):
        if places[word] < 0:
            places[word] = find_core(letters, starts[word], starts[word + 1], slots, hashes, clitics)


@subroutine
def find_core(letters: NDArray, start: int, end: int, slots: NDArray, hashes: NDArray, clitics: tuple) -> int:
    """The place of the longest core of `letters[start:end]`, or -1. `clitics` is `Clitics.tables`."""
    prefix_slots, prefix_hashes, suffix_slots, suffix_hashes = clitics
    spare = end - start - SHORTEST_CORE
    # Bit n is set if the first, or last, n letters are a clitic.
    prefixes = suffixes = 1
    front = back = SEED
    for size in range(1, min(LONGEST_CLITIC, spare) + 1):
        front, back = mix(front, letters[start + size - 1]), mix(back, letters[end - size])
        prefixes |= (prefix_slots[slot_of(front, prefix_slots, prefix_hashes)] >= 0) << size
        suffixes |= (suffix_slots[slot_of(back, suffix_slots, suffix_hashes)] >= 0) << size
    for cut in range(1, min(2 * LONGEST_CLITIC, spare) + 1):
        for before in range(cut, -1, -1):
            if prefixes >> before & suffixes >> (cut - before) & 1:
                place = slots[
                    slot_of(hash_span(letters, start + before, end - (cut - before)), slots, hashes)
                ]
                if place >= 0:
                    return place
    return -1
