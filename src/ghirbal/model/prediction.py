"""A model's answers for a column of texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ghirbal.labels import Topic

CERTAINTIES = ("sure", "unsure", "unknown")
SURE, UNSURE, UNKNOWN = range(3)
_CERTAINTY_NAMES = np.array(CERTAINTIES, object)


@dataclass(frozen=True, eq=False)
class Prediction:
    """One answer for each text, in order."""

    topics: Sequence[Topic]
    topic_ids: NDArray[np.int32]
    """Places in `topics`; -1 for a text with nothing known."""
    confidence: NDArray[np.float64]
    """The probability that the label is right; 0 where there is none."""
    certainty_ids: NDArray[np.int8]
    """Places in `CERTAINTIES`."""

    @cached_property
    def labels(self) -> list[Topic | None]:
        return np.array([*self.topics, None], object)[self.topic_ids].tolist()

    @cached_property
    def certainty(self) -> list[str]:
        """`sure`, `unsure` or `unknown`."""
        return _CERTAINTY_NAMES[self.certainty_ids].tolist()

    def __len__(self) -> int:
        return len(self.topic_ids)

    def __repr__(self) -> str:
        counts = np.bincount(self.certainty_ids, minlength=len(CERTAINTIES))
        parts = ", ".join(f"{count:,} {name}" for count, name in zip(counts, CERTAINTIES, strict=True))
        return f"<Prediction: {parts}>"
