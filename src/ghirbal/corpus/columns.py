"""Users' columns of texts, as Polars holds them."""

from collections.abc import Iterable

import polars as pl

from ghirbal.arabic.buffers import Texts, arrow_strings, require_column, text_runs


def as_column(texts: Texts) -> pl.Series:
    """Any column of texts that a model takes, as Polars strings."""
    require_column(texts, "texts")
    if isinstance(texts, pl.Series) and texts.dtype == pl.String:
        return texts
    if chunks := arrow_strings(texts):
        return pl.concat(map(pl.Series, chunks))
    texts = texts if hasattr(texts, "__len__") else list(texts)
    cells = texts.tolist() if hasattr(texts, "tolist") else texts
    if isinstance(cells, list | tuple):
        try:
            return pl.Series(cells, dtype=pl.String)
        except (TypeError, UnicodeError):
            pass
    strings: list[str] = []
    for buffer, offsets in text_runs(texts):
        encoding = "utf-8" if buffer.itemsize == 1 else "utf-32"
        spans = zip(offsets.tolist(), offsets[1:].tolist(), strict=False)
        strings += (buffer[start:end].tobytes().decode(encoding, "replace") for start, end in spans)
    return pl.Series(strings, dtype=pl.String)


def as_words(words: Iterable[str] | None) -> list[str]:
    """One string is the words in it, and not its letters."""
    return words.split() if isinstance(words, str) else list(() if words is None else words)


def detached(frame: pl.DataFrame) -> pl.DataFrame:
    """A copy. Strings that were only selected would keep every batch that they came from in memory."""
    return frame.with_columns(pl.col(pl.String) + "")


def under_titles(texts: pl.Series, titles: pl.Series | None) -> pl.Series:
    """Each article as its title and then its body."""
    return texts if titles is None else titles.cast(pl.String).fill_null("") + "\n" + texts.fill_null("")
