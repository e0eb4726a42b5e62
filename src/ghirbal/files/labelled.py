"""Texts with their labels, ready for training or evaluation."""

import logging
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from ghirbal.errors import LimitError
from ghirbal.files.cells import as_text
from ghirbal.files.column_names import name_key
from ghirbal.files.source import Source, open_table
from ghirbal.limits import MAX_TOPICS

# What pandas, databases and Excel write for nothing. "None" and "NA" are real classes too often.
_MISSING = {"", "nan", "null", "n/a", "#n/a", "<na>", "\\n"}
_INVISIBLE = re.compile("[\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


@dataclass(frozen=True)
class Labelled:
    texts: list[str | None]
    labels: list[str | None]
    """Trimmed, in one spelling each, and None where a row has none."""
    rows: list[int]
    """Each text's place among the file's rows, from 1."""


def read_labelled(
    path: str | os.PathLike[str],
    text: str | None = None,
    label: str | None = None,
    encoding: str | None = None,
) -> Labelled:
    """Read the texts and labels of anything that `open_table` opens."""
    source = open_table(path, text, label, encoding, need_label=True)
    wanted = {"text": source.text_column, "label": source.label_column, "post": source.post_id_column}
    parts = []
    seen: set[str] = set()
    for batch in source.batches():
        parts.append(pl.DataFrame({role: as_text(batch[name]) for role, name in wanted.items() if name}))
        seen.update(parts[-1]["label"].drop_nulls().unique().head(2 * MAX_TOPICS + 1))
        if len(seen) > 2 * MAX_TOPICS or len(set(map(_key, seen))) > MAX_TOPICS + 1:
            raise _not_topics(source, f"over {MAX_TOPICS:,} different values")
    frame = pl.concat(parts).with_row_index("row", offset=1)
    long_numbers = all(re.fullmatch(r"\d{8,}", label) for label in seen)
    named_id = "id" in name_key(source.label_column or "").split()
    if len(seen) == frame["label"].count() > 2 and (long_numbers or named_id):
        raise _not_topics(source, "a different value in every row")
    frame = frame.with_columns(pl.Series("label", tidy_labels(frame["label"]), pl.String))
    if source.post_id_column:
        frame = _once_each(frame, source.name)
    return Labelled(frame["text"].to_list(), frame["label"].to_list(), frame["row"].to_list())


def _not_topics(source: Source, sign: str) -> LimitError:
    return LimitError(
        f'The column "{source.label_column}" of {source.name} has {sign}, so it looks like IDs or texts, '
        "not topics. Choose the column of topics with --label."
    )


def tidy_labels(labels: Iterable[str | None]) -> list[str | None]:
    """Give labels that differ only in spaces or letter case their commonest spelling.

    >>> tidy_labels(["Sport ", "SPORT", "Sport", "2.0", "2", "nan", None])
    ['Sport', 'Sport', 'Sport', '2', '2', None, None]
    """
    given = list(labels)
    counts = Counter(label for label in given if label is not None)
    trimmed_counts: Counter[str] = Counter()
    for label, count in counts.items():
        trimmed_counts[_trimmed(label)] += count
    spellings: dict[str, str | None] = dict.fromkeys(_MISSING)
    for label, _ in trimmed_counts.most_common():
        spellings.setdefault(_key(label), label)
    tidy = {label: spellings[_key(label)] for label in counts}
    return [None if label is None else tidy[label] for label in given]


def _trimmed(label: str) -> str:
    spaced = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", label)).split())
    # One empty cell makes pandas write a column of whole numbers as 1.0, 2.0.
    return re.sub(r"^(-?\d+)\.0$", r"\1", spaced)


def _key(label: str) -> str:
    return unicodedata.normalize("NFKC", _trimmed(label)).casefold()


def _once_each(frame: pl.DataFrame, name: str) -> pl.DataFrame:
    """Keep a post's first row with each label, or its first row if none has a label."""
    labelled_somewhere = pl.col("label").is_not_null().any().over("post", "text")
    repeat = ~pl.struct("post", "text", "label").is_first_distinct() | (
        pl.col("label").is_null() & labelled_somewhere
    )
    kept = frame.filter(pl.col("post").is_null() | ~repeat)
    if len(kept) < len(frame):
        logging.getLogger("ghirbal").info(f"{name}: its {len(frame):,} edges hold {len(kept):,} posts.")
    return kept
