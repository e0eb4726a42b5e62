"""What `find` returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.corpus.columns import detached
from ghirbal.corpus.corpus import Corpus
from ghirbal.corpus.descriptions import Describer, Description
from ghirbal.messages import Message, say
from ghirbal.notebook import html_table

if TYPE_CHECKING:
    import pandas as pd

    from ghirbal.analysis.find.counts import MatchCounts

POSTS_FOR_WORDS = 3_000
# So few matches can be passing mentions in posts on other subjects.
RARE_SHARE, FEW_MATCHES = 0.015, 50


@dataclass(frozen=True, eq=False, repr=False)
class Found:
    """Rows on one subject, best first."""

    table: pl.DataFrame
    """The rows themselves."""
    text_column: str
    rows: NDArray[np.int64]
    """Their places among the texts, from 0."""
    confidence: NDArray[np.float64]
    """From 0 to 1, with 0.5 at the cut-off. It ranks the rows, and promises no precision."""
    matches: int
    """How many of the file's posts pass the cut-off. That is these rows, unless a number was asked for."""
    searched: int
    by_meaning: bool
    is_said: bool
    """Whether some post has all of the query's plain words."""
    set_aside: list[Message]
    """Notes on the footers that were not searched."""
    usual_posts: pl.Series
    """Some of the file's posts, to tell these from."""
    by_group: "MatchCounts | None" = None

    @property
    def counts(self) -> pl.DataFrame | None:
        """If groups were asked for: each one's `matches`, `posts` and `share`."""
        return None if self.by_group is None else self.by_group.to_polars()

    @cached_property
    def texts(self) -> list[str]:
        return self.table[self.text_column].to_list()

    @cached_property
    def description(self) -> Description:
        """What sets these rows apart from the rest."""
        own = self.table[self.text_column]
        inside, others = (
            spread(own.to_frame()),
            self.usual_posts.filter(~self.usual_posts.is_in(own.implode())),
        )
        return Describer(Corpus(pl.concat([inside, others]))).subset(np.arange(len(inside)))

    @property
    def words(self) -> list[str]:
        """The telling words, as typed."""
        return self.description.words

    @property
    def notes(self) -> list[Message]:
        return [*self._notes_on_count(), *self.set_aside]

    def _notes_on_count(self) -> list[Message]:
        counts = {"matches": self.matches, "posts": self.searched}
        if not self.matches:
            kind = "absent" if self.by_meaning else "no_match"
            return [say(f"find.{kind}", **counts), *[say("find.only_nearest")] * bool(len(self))]
        if self.matches < len(self):
            return [say("find.rest_are_nearest", **counts)]
        if not self.is_said and self.matches < min(RARE_SHARE * self.searched, FEW_MATCHES):
            return [say("find.rare", **counts)]
        return []

    def to_polars(self) -> pl.DataFrame:
        return pl.DataFrame(
            {"row": self.rows, "text": self.table[self.text_column], "confidence": self.confidence}
        )

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame({"row": self.rows, "text": self.texts, "confidence": self.confidence})

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Found: {len(self):,} of {self.searched:,} {'post' if self.searched == 1 else 'posts'}>"

    def _repr_html_(self) -> str:
        caption = " ".join([repr(self).strip("<>") + ".", *self.notes])
        return html_table(caption, ["Row", "Text", "Confidence"], self.to_polars().iter_rows())


def spread(texts: pl.DataFrame) -> pl.Series:
    """Enough of a column, from all along it, to show its words."""
    return detached(texts.gather_every(len(texts) // POSTS_FOR_WORDS + 1)).to_series()
