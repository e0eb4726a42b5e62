"""Draw a fair sample of a stream's distinct texts, in flat memory."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.arabic.buffers import Texts, require_column, text_runs
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch
from ghirbal.corpus.repeats import repeat_groups


class Sample(NamedTuple):
    """Texts with words, none a repeat of another. The order is random, so the first few are a sample too."""

    texts: pl.Series
    words: WordBatch
    copies: NDArray[np.int64]
    """How many of the stream's rows each stands for."""
    rows: int
    """The length of the stream."""

    def take(self, places: NDArray) -> "Sample":
        return Sample(self.texts[places], self.words.take(places).compact(), self.copies[places], self.rows)


def draw_sample(batches: Iterable[pl.Series], size: int) -> Sample:
    """Keep the texts with the lowest hashes, which do not depend on the order of the rows."""
    kept = pl.DataFrame(schema={"hash": pl.UInt64, "text": pl.String, "copies": pl.Int64})
    rows = 0
    for texts in batches:
        rows += len(texts)
        new = texts.drop_nulls().to_frame("text").select(pl.col("text").hash().alias("hash"), "text")
        if len(kept) == size:
            new = new.filter(pl.col("hash") <= kept["hash"][-1])
        both = pl.concat([kept, new.with_columns(copies=pl.lit(1, pl.Int64))])
        kept = both.group_by("hash").agg(pl.first("text"), pl.sum("copies")).sort("hash").head(size)
        kept = detached(kept)

    words = read_words(kept["text"])
    groups = repeat_groups(words)
    firsts = np.unique(groups, return_index=True)[1]
    copies = np.bincount(groups, kept["copies"].to_numpy()).astype(np.int64)[groups]
    return Sample(kept["text"], words, copies, rows).take(firsts[words.lengths()[firsts] > 0])


def detached(frame: pl.DataFrame) -> pl.DataFrame:
    """A copy. Strings that were only selected would keep every batch that they came from in memory."""
    return frame.with_columns(pl.col(pl.String) + "")


def as_column(texts: Texts) -> pl.Series:
    """Any column of texts that a model takes, as Polars strings."""
    require_column(texts, "texts")
    if isinstance(texts, pl.Series) and texts.dtype == pl.String:
        return texts
    texts = texts if hasattr(texts, "__len__") else list(texts)
    if isinstance(texts, list):
        try:
            return pl.Series(texts, dtype=pl.String)
        except (TypeError, UnicodeError):
            pass
    strings: list[str] = []
    for buffer, offsets in text_runs(texts):
        encoding = "utf-8" if buffer.itemsize == 1 else "utf-32"
        spans = zip(offsets.tolist(), offsets[1:].tolist(), strict=False)
        strings += (buffer[start:end].tobytes().decode(encoding, "replace") for start, end in spans)
    return pl.Series(strings, dtype=pl.String)
