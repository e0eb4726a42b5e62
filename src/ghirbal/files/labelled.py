"""Texts with their labels, ready for training or evaluation."""

from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from ghirbal.files.inputs import Input
from ghirbal.files.label_cells import REVIEWED, report_labels
from ghirbal.files.source import Source, open_table
from ghirbal.files.sources.annotations import PRODIGY_COLUMNS
from ghirbal.labels import Label, Labels


@dataclass(frozen=True)
class Labelled:
    texts: list[str | None]
    labels: list[Label]
    """In one spelling each, None where a row has none, and lists if a text can have several."""
    rows: list[int]
    """Each text's place among the file's rows, from 1."""


def read_labelled(
    path: Input,
    text: str | None = None,
    label: str | None = None,
    encoding: str | None = None,
    **options: Any,
) -> Labelled:
    """Read the texts and labels of anything that `open_table` opens, with the same options."""
    source = open_table(path, text, label, encoding, need_label=True, **options)
    frame = _needed_columns(source)
    labels, texts = source.labels(frame, quiet=True), frame[source.text_column].to_list()
    assert labels is not None, "need_label refuses a table without them"
    places = list(range(len(frame)))
    if source.post_id_column in frame.columns:
        posts = frame[source.post_id_column or ""].to_list()
        keys = [place if post is None else (post, texts[place]) for place, post in enumerate(posts)]
        places, labels = _once_each(keys, labels)
        if len(places) < len(frame):
            source.request.say("repeated_posts", rows=len(frame), count=len(places))
    report_labels(labels, source.request)
    return Labelled([texts[place] for place in places], labels.tolist(), [place + 1 for place in places])


def _needed_columns(source: Source) -> pl.DataFrame:
    wanted = {source.text_column, source.label_column, source.post_id_column, REVIEWED, *source.topic_columns}
    wanted.update(PRODIGY_COLUMNS)
    parts = []
    for batch in source.batches():
        parts.append(pl.DataFrame([column for column in batch if column.name in wanted]))
        # So that a column of IDs is refused long before a huge file ends.
        if len(parts) in (2, 16) and not source.post_id_column:
            source.labels(pl.concat(parts), quiet=True)
    return pl.concat(parts)


def _once_each(posts: list[Any], labels: Labels) -> tuple[list[int], Labels]:
    """Keep a post's first row with each label, or its first row if none has a label."""
    firsts: dict[Any, dict[tuple[int, ...] | None, int]] = {}
    for place, (post, row) in enumerate(zip(posts, labels.rows, strict=True)):
        firsts.setdefault(post, {}).setdefault(row, place)
    kept: dict[int, tuple[int, ...] | None] = {}
    for found in firsts.values():
        given = {place: row for row, place in found.items() if row is not None}
        kept.update(given or [(found[None], None)])
    rows = [kept[place] for place in sorted(kept)]
    return sorted(kept), replace(labels, rows=rows, several=any(row and len(row) > 1 for row in rows))
