"""Which related words enrichment folded into a word's scores. Only explanations read this."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# The fields in order, as model files name them.
STORED_NAMES = ("stem_ids", "reliance", "class_starts", "members", "degrees", "spokesmen", "scores")


@dataclass(frozen=True, eq=False)
class Relations:
    """Word `w` took `enrichment_weights[w] * degrees[i] * scores[members[i]]` for each `i` of its class."""

    stem_ids: NDArray[np.int16]
    """For the first words of the model's table; -1 for no class."""
    enrichment_weights: NDArray[np.float16]
    class_starts: NDArray[np.int32]
    members: NDArray[np.int16]
    degrees: NDArray[np.float16]
    representatives: NDArray[np.int32]
    """The place in the model's table of each stem's commonest word."""
    scores: NDArray[np.float16]

    def brought_by(self, places: list[int], topic: int) -> Iterator[tuple[int, int, float]]:
        """Which of a text's words brings in a word that it lacks, that word's place, and its score."""
        stems = [int(self.stem_ids[place]) if 0 <= place < len(self.stem_ids) else -1 for place in places]
        present = set(stems)
        for word, (place, stem) in enumerate(zip(places, stems, strict=True)):
            for entry in range(self.class_starts[stem], self.class_starts[stem + 1]) if stem >= 0 else ():
                member = int(self.members[entry])
                added = (
                    float(self.enrichment_weights[place])
                    * float(self.degrees[entry])
                    * float(self.scores[member, topic])
                )
                if added and member not in present:
                    yield word, int(self.representatives[member]), added

    def arrays(self) -> dict[str, NDArray]:
        return {
            f"related_{name}": array for name, array in zip(STORED_NAMES, vars(self).values(), strict=True)
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray], n_words: int, n_topics: int) -> "Relations":
        found = cls(*(arrays[f"related_{name}"] for name in STORED_NAMES))
        n_stems, n_members = len(found.representatives), len(found.members)
        for places, length, lowest, end in (
            (found.stem_ids, len(found.stem_ids), -1, n_stems),
            (found.class_starts, n_stems + 1, 0, n_members + 1),
            (found.members, n_members, 0, n_stems),
            (found.representatives, n_stems, 0, n_words),
        ):
            if (
                places.shape != (length,)
                or places.dtype.kind != "i"
                or ((places < lowest) | (places >= end)).any()
            ):
                raise ValueError("its related words point outside its table")
        for values, shape in (
            (found.enrichment_weights, found.stem_ids.shape),
            (found.degrees, found.members.shape),
            (found.scores, (n_stems, n_topics)),
        ):
            if values.shape != shape or not np.isfinite(values).all():
                raise ValueError("the scores of its related words are malformed")
        return found
