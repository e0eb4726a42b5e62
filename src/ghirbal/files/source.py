"""Open a table of any format, and name its text, label and date columns."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import polars as pl

from ghirbal.files.cells import as_text
from ghirbal.files.choosing.columns import Choice, ColumnChooser
from ghirbal.files.choosing.fields import field_in
from ghirbal.files.choosing.names import is_about_others
from ghirbal.files.containers.streams import Stream
from ghirbal.files.forks import check_process
from ghirbal.files.formats import read_table
from ghirbal.files.label_cells import read_labels, report_labels
from ghirbal.files.ragged import with_same_columns
from ghirbal.files.repairs import repaired
from ghirbal.files.table import Request, Table, free_name, peek_rows
from ghirbal.labels import Labels
from ghirbal.limits import MAX_TEXT_BYTES

Input = str | os.PathLike[str] | IO[bytes]


class Source:
    """An open table. It streams, so its rows can be taken only once."""

    def __init__(self, table: Table, request: Request) -> None:
        if table.platform:
            request.say("source", source=table.platform)
        frames = with_same_columns(table.frames, request) if table.ragged else table.frames
        first, frames = peek_rows(frames)
        chooser = ColumnChooser(first, table, request)
        choice = chooser.choose()
        # A repost's text is taken first, but the column that gathers the texts should not bear its name.
        gathered = len(choice.texts) > 1 and is_about_others(choice.texts[0])
        text = free_name("full_text", set(first.columns)) if gathered else choice.texts[0]
        label = choice.labels[0] if len(choice.labels) == 1 else None
        self._added = [
            name for name in dict.fromkeys([text, *choice.labels, choice.date]) if name and name not in first
        ]
        self._names = {} if table.has_header else {text: "text", label: "label", choice.date: "date"}
        self._text, self._label, self._text_fields = text, label, choice.texts
        self.request = request
        self._frames: Iterator[pl.DataFrame] | None = frames

        self.name = request.name
        self.columns = [self._names.get(name, name) for name in first.columns + self._added]
        self.fields = list(chooser.fields)
        """Every name or dotted path that could be asked for."""
        self.text_column = self._names.get(text, text)
        self.label_column = label and self._names.get(label, label)
        self.topic_columns = [] if label else choice.labels
        """In place of a label column, a 0/1 column for each topic."""
        self.date_column = choice.date and self._names.get(choice.date, choice.date)
        self.post_id_column = table.post_id
        self.sheets, self.sheets_read = list(table.sheets), list(table.sheets_read)
        """A workbook's sheets, or the files of a zip or folder; and those that the rows come from."""
        self.notes = request.notes.said
        """What was chosen, skipped or guessed. Counts are added after the last batch."""
        _report_choice(choice, table.has_header, request)

    def batches(self) -> Iterator[pl.DataFrame]:
        """Yield the rows in order, in at least one frame. The text column holds strings."""
        check_process(self.name)
        frames, self._frames = self._frames, None
        if frames is None:
            raise RuntimeError(f"The rows of {self.name} have been taken already. Open it again.")
        rows = 0
        for frame in frames:
            texts = self._texts(frame)
            if (too_long := texts.str.len_bytes() > MAX_TEXT_BYTES).any():
                row = rows + too_long.arg_true()[0] + 1
                raise self.request.refusal("long_text", row=row, limit=MAX_TEXT_BYTES)
            rows += len(frame)
            added = [texts if name == self._text else _text_of(frame, name) for name in self._added]
            frame = frame.hstack(added).with_columns(self._repaired(texts))
            if self._label and frame[self._label].dtype == pl.String:
                frame = frame.with_columns(self._repaired(frame[self._label]))
            frame.columns = self.columns
            yield frame
        self.request.notes.say_counts(self.name)

    def read(self) -> pl.DataFrame:
        return pl.concat(self.batches())

    def labels(self, rows: pl.DataFrame, quiet: bool = False) -> Labels | None:
        """The labels of all this source's rows, or None if it has no column of them."""
        columns = [self.label_column] if self.label_column else self.topic_columns
        labels = read_labels(rows, columns, self.columns, self.request) if columns else None
        if labels is not None and not quiet:
            report_labels(labels, self.request)
        return labels

    def _texts(self, frame: pl.DataFrame) -> pl.Series:
        texts = _text_of(frame, self._text_fields[0])
        for name in self._text_fields[1:]:
            if (empty := texts.fill_null("") == "").any():
                others = _text_of(frame, name)
                taken = empty & (others.fill_null("") != "")
                self.request.notes.count("filled", int(taken.sum()), column=self._text_fields[0], other=name)
                texts = others.zip_with(taken, texts)
        return texts.alias(self._text)

    def _repaired(self, column: pl.Series) -> pl.Series:
        fixed, count = repaired(column)
        self.request.notes.count("repaired", count, column=column.name)
        return fixed


def _report_choice(choice: Choice, has_header: bool, request: Request) -> None:
    names = {"text": choice.texts[0], "label": ", ".join(choice.labels) or None, "date": choice.date}
    chosen = ", ".join(
        f'{role} from "{name}"' if has_header else f"{role} from {name.replace('_', ' ')}"
        for role, name in zip(("text", "labels", "dates"), names.values(), strict=True)
        if name
    )
    request.say(
        "columns", chosen=chosen if has_header else f"no header; {chosen}", has_header=has_header, **names
    )


def _text_of(frame: pl.DataFrame, path: str) -> pl.Series:
    column = field_in(frame, path)
    assert column is not None, "every batch has the columns of the first"
    return as_text(column)


def open_table(
    path: Input,
    text: str | None = None,
    label: str | None = None,
    encoding: str | None = None,
    need_label: bool = False,
    *,
    date: str | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    no_header: bool = False,
    label_separator: str | None = None,
    name: str | None = None,
) -> Source:
    """Open a file, a folder, standard input (`-`), or a binary file object, which `name` then names.

    `text`, `label` and `date` are each a column's name, its number from 1, or a dotted path into JSON. Left
    out, they are found by their contents and names. An empty `label` or `date` means that there is none.
    """
    if isinstance(path, str | os.PathLike):
        stream, in_memory = (
            Stream.of(None if os.fspath(path) == "-" else Path(path).expanduser(), name),
            False,
        )
    else:
        stream, in_memory = Stream.of(path, name), True
    check_process(stream.name)
    options = date, sheet, separator, no_header, label_separator
    request = Request(stream.name, text, label, encoding, need_label, *options, in_memory)
    return Source(read_table(stream, request), request)
