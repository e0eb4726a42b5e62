"""Open tables of any format as one, and name its columns of texts, labels, dates, sources and titles."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from ghirbal.files.forks import check_process
from ghirbal.files.formats import read_table
from ghirbal.files.inputs import Input, name_of, streams_of
from ghirbal.files.joining import read_together
from ghirbal.files.label_cells import read_labels, report_labels
from ghirbal.files.overlaps import without_overlaps
from ghirbal.files.roles import ChosenTable, choose_columns
from ghirbal.files.table import Request
from ghirbal.labels import Labels
from ghirbal.messages import say


class Source:
    """An open table. It streams, so its rows can be taken only once."""

    def __init__(self, chosen: ChosenTable, request: Request) -> None:
        self.request = request
        self._frames: Iterator[pl.DataFrame] | None = without_overlaps(chosen, request)

        self.name = request.name
        self.columns = chosen.columns
        self.fields = chosen.fields
        """Every name or dotted path that could be asked for."""
        self.text_column = chosen.roles["text"]
        self.label_column = chosen.roles.get("label")
        self.topic_columns = chosen.choice.topics
        """In place of a label column, a 0/1 column for each topic."""
        self.date_column = chosen.roles.get("date")
        self.source_column = chosen.roles.get("source")
        """Each post's outlet, channel or author."""
        self.title_column = chosen.roles.get("title")
        """Where the text is an article's body, its title."""
        self.post_id_column = chosen.table.post_id
        self.sheets, self.sheets_read = list(chosen.table.sheets), list(chosen.table.sheets_read)
        """A workbook's sheets, or the files of a zip or folder; and those that the rows come from."""
        self.notes = request.notes.said
        """What was chosen, skipped or guessed. Counts are added after the last batch."""
        _report_choice(chosen, request)

    def batches(self) -> Iterator[pl.DataFrame]:
        """Yield the rows in order, in at least one frame. The text column holds strings."""
        check_process(self.name)
        frames, self._frames = self._frames, None
        if frames is None:
            raise RuntimeError(f"The rows of {self.name} have been taken already. Open it again.")
        yield from frames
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


def _report_choice(chosen: ChosenTable, request: Request) -> None:
    def shown(name: str) -> str:
        if has_header:
            return say("files.named_column", name=name)
        return say("files.numbered_column", number=name.removeprefix("column_"))

    has_header = chosen.table.has_header
    names = chosen.choice.fields
    told = [say(f"files.{role}_from", column=shown(name)) for role, name in names.items() if name]
    whole = told if has_header else say("files.no_header", chosen=told)
    request.say("columns", chosen=whole, has_header=has_header, **names)


def open_table(
    path: Input,
    text: str | None = None,
    label: str | None = None,
    encoding: str | None = None,
    need_label: bool = False,
    *,
    date: str | None = None,
    source: str | None = None,
    title: str | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    no_header: bool = False,
    label_separator: str | None = None,
    name: str | None = None,
) -> Source:
    """Open a file, a folder, standard input (`-`) or a binary file object; or a list of them, as one table.

    Files in memory may be a mapping from their names, which are a folder's if they have slashes. `name`
    names the whole.

    `text`, `label`, `date`, `source` and `title` are each a column's name, its number from 1, or a dotted
    path into JSON. Left out, they are found by their contents and names. Empty, they mean that there is none.
    """
    files = streams_of(path)
    check_process(name := name or name_of(files))
    options = date, sheet, separator, no_header, label_separator, source, title
    request = Request(
        name, text, label, encoding, need_label, *options, any(file.in_memory for file in files)
    )
    if len(files) > 1:
        return Source(read_together(files, request), request)
    return Source(choose_columns(read_table(replace(files[0], name=name), request), request), request)
