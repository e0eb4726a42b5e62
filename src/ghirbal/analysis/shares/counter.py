"""Take a stream batch by batch, and keep what its shares are estimated from."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.shares.cells import CellCounts, CellTally
from ghirbal.analysis.shares.groups import Grouper, Grouping
from ghirbal.analysis.shares.kept_posts import KeptPosts
from ghirbal.analysis.shares.labelled_sample import ScoredSample
from ghirbal.analysis.shares.questions import questions
from ghirbal.analysis.shares.recalibration import Recalibration, recalibrations
from ghirbal.corpus.copies import text_fingerprints
from ghirbal.errors import InputError
from ghirbal.files import as_text
from ghirbal.messages import Message, say
from ghirbal.model.model import Model

# Rows are taken so many at a time that their posteriors stay small.
POSTERIORS_AT_ONCE = 2**20
# Not quite nothing, so that a group whose posts all weigh nothing has them count equally.
NO_WEIGHT = 1e-30


@dataclass(frozen=True, eq=False)
class Counted:
    model: Model
    sample: ScoredSample | None
    recalibrations: list[Recalibration | None]
    """For each question. Unless its topics overlap, its cells hold the posteriors that this gave."""
    grouping: Grouping
    rows: NDArray[np.int64]
    """How many each group has."""
    unread: int
    """Rows with no known word."""
    questions: list[CellCounts]
    kept: pl.DataFrame
    """What `KeptPosts` kept, with the `time` at which each first came, if there are dates."""
    weighted: bool
    notes: list[Message]

    @property
    def topics_overlap(self) -> bool:
        """Whether no sample checks a model so weak that its bias could be of any size."""
        return any(fit.overlaps for fit in self.recalibrations if fit is not None)

    def distinct(self) -> "Counted":
        """As if no post had a copy in its group, or a weight."""
        counts = [replace(one, weights=one.posts, squares=one.posts) for one in self.questions]
        return replace(self, questions=counts, kept=self.kept.with_columns(weight=1.0))

    def kept_cells(self) -> NDArray[np.int32]:
        """Questions × kept posts."""
        return self.kept["cells"].to_numpy().T


class ShareCounter:
    """Call `add` for each batch, and then `finish`. With a `period`, every batch must have dates."""

    def __init__(
        self,
        model: Model,
        period: str | None = None,
        always: bool = False,
        sample: ScoredSample | None = None,
    ) -> None:
        self.model, self._always, self._sample = model, always, sample
        self._grouper, self._rows = Grouper(period), np.zeros(0, np.int64)
        self._tallies = [CellTally(one.shape[1]) for one in questions(model, model.priors[None])]
        self._recalibrations: list[Recalibration | None] = (
            recalibrations(model, always) if sample is None else [None] * len(self._tallies)
        )
        self._kept = KeptPosts(np.zeros(0, np.uint64) if sample is None else sample.fingerprints)
        self._unread, self._weightless, self._weighted = 0, 0, False

    @property
    def rows(self) -> int:
        return int(self._rows.sum())

    def add(
        self,
        texts: pl.Series,
        dates: pl.Series | None = None,
        values: pl.Series | None = None,
        weights: pl.Series | None = None,
        posteriors: NDArray | None = None,
    ) -> None:
        """`values` are those of a column to group by. Without `posteriors`, the texts are scored."""
        step = POSTERIORS_AT_ONCE // len(self.model.priors)
        for start in range(0, len(texts), step):
            columns = (
                None if column is None else column.slice(start, step) for column in (dates, values, weights)
            )
            part = texts.slice(start, step)
            scored = (
                self.model.posteriors(part, self._always) if posteriors is None else posteriors[start:][:step]
            )
            self._add(part, scored, *columns)
            while (new_groups := self._grouper.coarsen()) is not None:
                self._regroup(new_groups)

    def finish(self) -> Counted:
        if self.rows == 0:
            raise InputError(say("shares.no_posts"))
        grouping, new_groups = self._grouper.finish()
        self._regroup(new_groups)
        kept = self._kept.posts()
        if grouping.calendar is not None:
            kept = kept.with_columns(time=self._grouper.dates.order)
        cells = kept["cells"].to_numpy().T
        counts = [tally.counts(len(self._rows), kept, cells[at]) for at, tally in enumerate(self._tallies)]
        notes = grouping.notes + [say("shares.weightless", count=self._weightless)] * bool(self._weightless)
        settings = self.model, self._sample, self._recalibrations
        return Counted(*settings, grouping, self._rows, self._unread, counts, kept, self._weighted, notes)

    def _add(
        self,
        texts: pl.Series,
        posteriors: NDArray,
        dates: pl.Series | None,
        values: pl.Series | None,
        weights: pl.Series | None,
    ) -> None:
        times = None if dates is None else self._grouper.dates.read(dates)
        groups, weight = self._grouper.number(times, values, len(texts)), np.ones(len(texts))
        if weights is not None:
            weight, self._weighted = _as_weights(weights), True
            self._weightless += int((weight == NO_WEIGHT).sum())
        rows = pl.DataFrame(
            {"group": groups, "rows": np.ones(len(texts)), "weight": weight, "squares": weight**2}
        )
        asked = zip(self._recalibrations, questions(self.model, posteriors, self._always), strict=True)
        answers = (one if again is None or again.overlaps else again(one) for again, one in asked)
        cells = np.column_stack([tally.add(next(answers), rows) for tally in self._tallies])
        rows = rows.with_columns(fingerprint=text_fingerprints(texts), text=texts, cells=pl.Series(cells))
        self._kept.add(rows if times is None else rows.hstack(times))
        self._unread += int((cells[:, 0] == 0).sum())
        counts = np.bincount(groups, minlength=len(self._rows))
        self._rows = counts + np.pad(self._rows, (0, len(counts) - len(self._rows)))

    def _regroup(self, new_groups: NDArray[np.int32]) -> None:
        self._rows = np.bincount(new_groups, self._rows).astype(np.int64)
        for tally in self._tallies:
            tally.regroup(new_groups)
        self._kept.regroup(new_groups)


def _as_weights(column: pl.Series) -> NDArray[np.float64]:
    """An empty cell weighs nothing."""
    written = as_text(column).str.strip_chars().replace("", None)
    plain = written.str.replace_all(r",(\d{3})\b", "$1").cast(pl.Float64, strict=False)
    wrong = written.filter(written.is_not_null() & ~plain.is_between(0, 2**63).fill_null(False))
    if len(wrong):
        raise InputError(say("shares.bad_weight", column=column.name, value=wrong[0][:60]))
    return np.maximum(plain.fill_null(0).to_numpy(), NO_WEIGHT)
