"""What `find` returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.arabic.spellings import typed_spellings
from ghirbal.arabic.texts import read_words
from ghirbal.corpus.sampling import Sample
from ghirbal.corpus.telling import StemCounts
from ghirbal.notebook import html_table

if TYPE_CHECKING:
    import pandas as pd

WORDS_SHOWN, POSTS_FOR_WORDS = 10, 3_000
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
    sample: Sample

    @property
    def searched(self) -> int:
        return self.sample.rows

    @cached_property
    def texts(self) -> list[str]:
        return self.table[self.text_column].to_list()

    @cached_property
    def words(self) -> list[str]:
        """What sets these rows apart from the rest, as typed."""
        if not len(self):
            return []
        own = self.table[self.text_column]
        inside = own.gather_every(len(own) // POSTS_FOR_WORDS + 1).unique(maintain_order=True)
        others = self.sample.texts.head(POSTS_FOR_WORDS)
        posts = read_words(pl.concat([inside, others.filter(~others.is_in(own.implode()))]))
        groups = np.where(np.arange(len(posts)) < len(inside), 0, -1)
        places = StemCounts(posts).telling_words(groups, WORDS_SHOWN)[0]
        return typed_spellings(posts.words.take(places), inside)

    @property
    def notes(self) -> list[str]:
        if not self.matches:
            nearest = " These are only the nearest." if len(self) else ""
            none = (
                f"none of the {self.searched:,} posts matches"
                if self.searched > 1
                else "the post does not match"
            )
            return [f"The subject seems absent: {none}.{nearest}"]
        if self.matches < len(self):
            return [f"Only the first {self.matches:,} of these match. The rest are the next nearest."]
        if self.matches < min(RARE_SHARE * self.searched, FEW_MATCHES):
            verb = "matches" if self.matches == 1 else "match"
            few = (
                f"Only {self.matches:,} of {self.searched:,} posts {verb}, so the subject is rare or absent."
            )
            return [f"{few} They may only touch on it: read them."]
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
