"""Texts with their labels, ready for training or evaluation."""

import os
from dataclasses import dataclass

from ghirbal.files.source import open_table


@dataclass
class Labelled:
    texts: list[str | None]
    labels: list[str | None]
    rows: list[int]


def read_labelled(
    path: str | os.PathLike[str],
    text: str | None = None,
    label: str | None = None,
    encoding: str | None = None,
) -> Labelled:
    source = open_table(path, text, label, encoding, need_label=True)
    frame = source.read()
    labels = [(label or "").strip() or None for label in frame[source.label_column or ""]]
    return Labelled(frame[source.text_column].to_list(), labels, list(range(1, len(frame) + 1)))
