"""Which related words enrichment folded into a word's scores. Only explanations read this."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Relations:
    """Word `w` took `reliance[w] * degrees[i] * scores[members[i]]` for each `i` of its stem's class."""

    stem_ids: NDArray[np.int16]
    """For the first words of the model's table; -1 for no class."""
    reliance: NDArray[np.float16]
    class_starts: NDArray[np.int32]
    members: NDArray[np.int16]
    degrees: NDArray[np.float16]
    spokesmen: NDArray[np.int32]
    """The place in the model's table of each stem's commonest word."""
    scores: NDArray[np.float16]

    def brought_by(self, place: int, topic: int) -> list[tuple[int, float]]:
        """The places of the words that this one brings in, and what each adds to the topic's score."""
        if not 0 <= place < len(self.stem_ids) or (stem := self.stem_ids[place]) < 0:
            return []
        span = slice(self.class_starts[stem], self.class_starts[stem + 1])
        members = self.members[span]
        added = float(self.reliance[place]) * self.degrees[span].astype(float) * self.scores[members, topic]
        return [
            pair for pair in zip(self.spokesmen[members].tolist(), added.tolist(), strict=True) if pair[1]
        ]

    def arrays(self) -> dict[str, NDArray]:
        return {f"related_{field.name}": getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray], n_words: int, n_topics: int) -> "Relations":
        found = cls(*(arrays[f"related_{field.name}"] for field in fields(cls)))
        n_stems, n_members = len(found.spokesmen), len(found.members)
        for places, length, lowest, end in (
            (found.stem_ids, len(found.stem_ids), -1, n_stems),
            (found.class_starts, n_stems + 1, 0, n_members + 1),
            (found.members, n_members, 0, n_stems),
            (found.spokesmen, n_stems, 0, n_words),
        ):
            if (
                places.shape != (length,)
                or places.dtype.kind != "i"
                or ((places < lowest) | (places >= end)).any()
            ):
                raise ValueError("its related words point outside its table")
        for values, shape in (
            (found.reliance, found.stem_ids.shape),
            (found.degrees, found.members.shape),
            (found.scores, (n_stems, n_topics)),
        ):
            if values.shape != shape or not np.isfinite(values).all():
                raise ValueError("the scores of its related words are malformed")
        return found
