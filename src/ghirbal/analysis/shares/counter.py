"""Take a stream batch by batch, and estimate its shares at the end."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from ghirbal.analysis.shares.changes import Contrast, Series, steps_in_time, unlike_the_rest
from ghirbal.analysis.shares.estimation import DRAWS, Estimate
from ghirbal.analysis.shares.groups import Groups, Named
from ghirbal.analysis.shares.one_topic import OneTopicShares
from ghirbal.analysis.shares.sample import Sample
from ghirbal.analysis.shares.several_topics import SeveralTopicShares
from ghirbal.analysis.shares.wording import Wording
from ghirbal.errors import InputError
from ghirbal.model.model import Model

# Rows are taken this many at a time, so that their posteriors stay small.
POSTERIORS_AT_ONCE = 2**20


class ShareCounter:
    """Call `add` for each batch, and then give the counter to `Shares`."""

    def __init__(self, model: Model, groups: Groups | None = None, always: bool = False) -> None:
        self.model, self.always, self.rows = model, always, 0
        self._groups = Groups() if groups is None else groups
        self._estimator = (
            SeveralTopicShares(model, always) if model.several else OneTopicShares(model, always)
        )
        self.trust = self._estimator.trust
        self._sample = Sample(len(model.topics) + 1)

    def add(
        self, texts: pl.Series | None, by: pl.Series | None = None, posteriors: NDArray | None = None
    ) -> None:
        """Without `texts`, there will be no words or typical posts. Without `posteriors`, they are scored."""
        n_rows = len(texts if posteriors is None else posteriors)  # type: ignore[arg-type]
        step = POSTERIORS_AT_ONCE // (len(self.model.topics) + 1)
        for start in range(0, n_rows, step):
            rows = slice(start, start + step)
            part = None if texts is None else texts[rows]
            chances = self.model.posteriors(part, self.always) if posteriors is None else posteriors[rows]  # type: ignore[arg-type]
            groups = self._groups.number(None if by is None else by[rows], len(chances))
            self._estimator.add(chances, groups, len(self._groups))
            if part is not None:
                self._sample.add(part, chances, groups)
            if (new_groups := self._groups.coarsen()) is not None:
                self._regroup(new_groups)
        self.rows += n_rows

    def finish(self) -> Named:
        """Put the groups in their final order."""
        if self.rows == 0:
            raise InputError("There are no posts, so there are no shares to estimate.")
        named = self._groups.finish(self.posts())
        self._regroup(named.places)
        return named

    def posts(self) -> NDArray[np.int64]:
        return self._estimator.tally.posts()

    def unread(self) -> int:
        """Posts with no known word."""
        return self._estimator.tally.cells(np.arange(len(self.posts()))).unread

    def estimate(self, groups: ArrayLike | None = None, draws: int = DRAWS) -> Estimate:
        """The shares of some groups together, or of all."""
        if groups is None or np.size(groups) == len(self._estimator.tally):
            return self._estimator.overall
        return self._estimator.estimate(np.asarray(groups), draws)

    def contrasts(self, n_groups: int, in_time: bool) -> Iterator[Contrast]:
        """What differs beyond chance among the first `n_groups`. "No topic" is left out."""
        series = Series(*(part[:n_groups, :-1] for part in self._estimator.series()))
        return steps_in_time(series) if in_time else unlike_the_rest(series)

    @cached_property
    def wording(self) -> Wording | None:
        posts = self._sample.posts()
        return None if posts is None or posts.is_empty() else Wording(posts)

    def _regroup(self, new_groups: NDArray[np.int64]) -> None:
        self._estimator.regroup(new_groups)
        self._sample.regroup(new_groups)
