"""Whether a query is only part of a wider subject in the file, as one vaccine is among posts on them all."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.find.query import Query

# A set of rows is large from this share of the file.
LARGE_SHARE = 0.2
# Of the rows with a near word, a whole subject is named by this times the share that matches need of those.
NAMED_IF_WHOLE = 0.25
# A longer phrase is a sentence, in which one scarce word says little.
LONGEST_NAME = 3


class Narrowing(NamedTuple):
    is_part: bool
    keywords: int = 0
    """A bit for each keyword that sets the part off from the whole, if any can be told."""


def narrowing(
    query: Query, least_near_share: float, near: NDArray, other_near: NDArray, named: NDArray
) -> Narrowing:
    """For each text: whether it has a near word; whether one that is no keyword or synonym; and a bit for
    each keyword that it has, or has a synonym of.
    """
    fewest = NAMED_IF_WHOLE * least_near_share * near.sum() - 1
    if query.is_phrase:
        size = len(query.keywords)
        bits = [1 << int(place) for place in np.flatnonzero(query.is_head)] if size <= LONGEST_NAME else []
        scarce = sum(bit for bit in bits if np.count_nonzero(named & bit) < fewest)
        return Narrowing(bool(scarce or (np.bitwise_count(named) > size // 2).sum() < fewest), scarce)
    if np.count_nonzero(named) >= fewest:
        return Narrowing(False)
    # Another name takes the place of the commoner word, but a kind stands beside it: لقاح فايزر.
    is_kind = other_near[named > 0].mean() > 0.5 if named.any() else near.mean() >= LARGE_SHARE
    return Narrowing(True, (1 << len(query.keywords)) - 1) if is_kind else Narrowing(False)
