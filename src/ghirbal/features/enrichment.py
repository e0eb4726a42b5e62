"""What the user's own texts say about their words: the graded upper approximation."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from ghirbal.arabic.stemming import Stemmer
from ghirbal.arabic.words import WordList
from ghirbal.roughsets.graded import graded_tolerance_classes

MOST_STEMS = 10_000
FEWEST_TEXTS = 3


class StemClasses(NamedTuple):
    stem_ids: NDArray[np.int32]
    """Each word's light stem, or -1 if that is too rare to have a class."""
    members: csr_array
    """Stems × stems: the degree to which one is in the other's class. A row adds up to 1 at most."""
    representatives: NDArray[np.int64]
    """Each stem's commonest word."""

    def by_word(self) -> csr_array:
        """Words × stems."""
        return one_hot(self.stem_ids, len(self.representatives))

    def over(self, kept: NDArray[np.bool_]) -> "StemClasses":
        """The same classes for a shorter list of words, which must keep the representatives."""
        return StemClasses(self.stem_ids[kept], self.members, (np.cumsum(kept) - 1)[self.representatives])


def learn_stem_classes(words: WordList, presence: csr_array, usable: NDArray[np.bool_]) -> StemClasses:
    """Find which light stems co-occur in the texts × words matrix `presence`."""
    frequencies = np.bincount(presence.indices, minlength=len(words)) * usable
    stems, all_stems = Stemmer.named("light").stem(words).distinct()
    totals = np.bincount(all_stems, frequencies)
    kept = commonest(totals, stems.hashes, MOST_STEMS, FEWEST_TEXTS)
    places = np.full(len(totals), -1, np.int32)
    places[kept] = np.arange(len(kept))
    stem_ids = np.where(usable, places[all_stems], np.int32(-1))

    members = graded_tolerance_classes(presence @ one_hot(stem_ids, len(kept)))
    members = csr_array(diags_array(1 / np.maximum(members.sum(axis=1), 1)) @ members)
    by_frequency = np.argsort(-frequencies, kind="stable")
    by_frequency = by_frequency[stem_ids[by_frequency] >= 0]
    return StemClasses(
        stem_ids, members, by_frequency[np.unique(stem_ids[by_frequency], return_index=True)[1]]
    )


def commonest(counts: NDArray, hashes: NDArray, most: int, fewest: int = 1) -> NDArray[np.int64]:
    """The places of up to `most` counts of at least `fewest`, highest first.

    Ties go by hash. In order of appearance, a model's rare words would spell out its training texts.
    """
    places = np.lexsort((hashes, -counts))[:most]
    return places[counts[places] >= fewest]


def one_hot(places: NDArray, size: int) -> csr_array:
    """Row `i` has a 1 in column `places[i]`, or nothing if that is -1."""
    found = places >= 0
    starts = np.append(0, np.cumsum(found)).astype(np.int32)
    return csr_array(
        (np.ones(starts[-1], np.float32), places[found].astype(np.int32), starts), (len(places), size)
    )
