"""Draw a fair sample of a stream's distinct posts, in flat memory."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.arabic.words import WordBatch
from ghirbal.corpus.columns import detached
from ghirbal.corpus.copies import NO_WORDS, text_fingerprints
from ghirbal.corpus.corpus import Corpus

# A post is viral from this share of the rows, and this many copies.
VIRAL_SHARE, VIRAL_COPIES = 0.05, 10


class Sample(NamedTuple):
    """Posts with words, none a repeat of another. The order is random, so the first few are a sample too."""

    corpus: Corpus
    copies: NDArray[np.int64]
    """How many of the stream's rows each stands for."""
    rows: int
    """The length of the stream."""

    @property
    def texts(self) -> pl.Series:
        return self.corpus.texts

    @property
    def words(self) -> WordBatch:
        return self.corpus.bodies

    @property
    def are_viral(self) -> NDArray[np.bool_]:
        return _are_viral(self.copies, self.rows)

    def take(self, places: NDArray) -> "Sample":
        return Sample(self.corpus.take(places), self.copies[places], self.rows)


def draw_sample(
    batches: Iterable[pl.Series], size: int, stop_words: Iterable[str] = (), keep_viral: bool = False
) -> Sample:
    """Keep the posts with the lowest fingerprints, as `Corpus.sample` does.

    `keep_viral` adds the viral ones at the end, counted from the first batch that they are viral in.
    """
    kept = pl.DataFrame(schema={"fingerprint": pl.UInt64, "text": pl.String, "copies": pl.Int64})
    rows, viral = 0, np.zeros(0, np.uint64)
    for texts in batches:
        rows += len(texts)
        prints = text_fingerprints(texts)
        wanted = prints != NO_WORDS
        if keep_viral:
            seen, counts = np.unique(prints, return_counts=True)
            viral = np.union1d(viral, seen[_are_viral(counts, len(texts))])
        if len(kept) >= size:
            wanted &= (prints <= kept["fingerprint"][size - 1]) | np.isin(prints, viral)
        new = pl.DataFrame({"fingerprint": prints, "text": texts}).filter(wanted)
        both = pl.concat([kept, new.with_columns(copies=pl.lit(1, pl.Int64))])
        kept = both.group_by("fingerprint").agg(pl.min("text"), pl.sum("copies"))
        kept = kept.sort("fingerprint")
        kept = detached(kept.filter((np.arange(len(kept)) < size) | np.isin(kept["fingerprint"], viral)))

    corpus = Corpus(kept["text"], stop_words=stop_words)
    copies = np.bincount(corpus.repeats, kept["copies"].to_numpy()).astype(np.int64)[corpus.repeats]
    return Sample(corpus, copies, rows).take(np.unique(corpus.repeats, return_index=True)[1])


def _are_viral(copies: NDArray[np.int64], rows: int) -> NDArray[np.bool_]:
    return copies >= max(VIRAL_SHARE * rows, VIRAL_COPIES)
