"""What reading a file says and refuses, as a kind with values, so that the page can word it too."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ghirbal.errors import InputError, LimitError

_LISTED = 40

NOTES = {
    "columns": "{chosen}.",
    "source": "read as an export from {source}.",
    "records": 'the rows are the records under "{path}".',
    "parts": "rows from {parts}.",
    "documents": "each of its files is one text ({count}).",
    "guessed_header": 'took "{header}" for the header. If it is a row, add --no-header.',
    "blank_lines": "skipped blank lines: {count}.",
    "repeated_headers": "skipped rows that repeat the header: {count}.",
    "not_posts": "skipped notices, and messages with no text: {count}.",
    "filled": 'rows with nothing in "{column}" that take their text from "{other}": {count}.',
    "repaired": 'repaired garbled cells of "{column}": {count}.',
    "multiline_texts": "texts in quotes that run over several lines: {count}.",
    "repeated_posts": "its {rows} rows hold {count} posts.",
    "split_labels": 'a text can have several labels, joined by "{separator}" ({topics} topics). '
    "To keep each cell whole, add --label-separator none.",
    "listed_labels": "a text can have several labels ({topics} topics).",
    "no_topics": "rows with no label, which count as texts with no topic: {count}.",
    "unlabelled": "rows with no label, which count as not yet labelled: {count}. "
    'For a text that has none of the topics, write "no topic".',
    "time_zones": "times are kept as written, in {zones}.",
    "blank_dates": "rows with no date: {count}.",
}
WARNINGS = {
    "parts_left_out": "left out {parts}. To read one of them, name it with --sheet.",
    "files_left_out": "left out {count} of its files, such as {example}, as they hold no texts.",
    "records_left_out": "left out the texts under {paths}. To read them, name one with --text.",
    "title": 'skipped "{title}" as a title above the table.',
    "short_row": "the row ends early. Its last cells count as empty.",
    "stray_quotes": "rows that a stray quote had joined, and that are read apart: {count}.",
    "rounded_ids": 'it holds "{column}" as numbers, of which Excel keeps only 15 digits. '
    "For exact IDs, use the file that the workbook was made from.",
    "unread_dates": 'dates that cannot be read, such as "{example}": {count}.',
    "guessed_day_first": 'took the day to come first in dates such as "{example}".',
    "guessed_month_first": 'took the month to come first in dates such as "{example}".',
}
ERRORS = {
    "unreadable": "Cannot read {file}: {reason}.",
    "empty": "{file} is empty.",
    "other_format": "{file} is {format}. Give the texts as CSV, Excel, JSON or plain lines.",
    "damaged": "{file} is a damaged or cut-off {format} file, or has a password ({reason}). Copy it again.",
    "no_texts": "{file} holds no table, export or .txt files. Give a file of texts, or a folder per class.",
    "unknown_encoding": "{file} is not text in UTF-8, UTF-16 or Windows-1256, or it is damaged. "
    "Name its encoding with --encoding, which also finds the line of any damage.",
    "no_such_encoding": 'There is no encoding "{encoding}". Try utf-8, utf-16 or windows-1256.',
    "control_bytes": "{file} is full of control bytes. If it is UTF-16 with no byte-order mark, "
    "add --encoding utf-16-le.",
    "bad_bytes": "{file}, line {line}: the bytes are not valid {encoding}. "
    "Repair that line, or name the right encoding with --encoding.",
    "cut_letter": "{file}, line {line}: the file is cut off in the middle of a letter ({encoding}). "
    "Copy it again, or remove that last line.",
    "mixed_encodings": "{file}, line {line}: this line is UTF-8 and others are not. "
    "Save the whole file in one encoding, or name one with --encoding.",
    "garbled": 'The column "{column}" of {file} is garbled beyond repair, as in "{example}": the file was '
    "opened or saved in the wrong encoding. Use the original, or name --encoding to read it as it is.",
    "bad_separator": 'The separator "{separator}" is not one character, "tab" or "none".',
    "bad_row": "{file}, line {line}: the row has {cells} cells where the table has {width}. "
    "Repair that line; a cell with a separator or a line break in it needs quotes around it.",
    "broken_json": "{file}, line {line}: the JSON is broken or cut off ({reason}). "
    "Repair or remove that record.",
    "not_records": '{file} has a number where a record should be. Write each as {{"text": "..."}}.',
    "arff_without_texts": "{file} is an ARFF file with no @data line, or with sparse rows of counts. "
    "Give the texts themselves.",
    "xml_entities": "{file} declares XML entities, which are never loaded. Remove its DOCTYPE.",
    "no_sheet": '{file} has no sheet or file "{asked}". Found: {sheets}. Choose one with --sheet.',
    "no_column": '{file} has no column "{asked}". Found: {columns}. Choose one with --{role}.',
    "several_columns": "{file} has several columns that could be the {role}: {candidates}. "
    "Found: {columns}. Choose one with --{role}.",
    "nested_column": 'The column "{column}" of {file} holds lists or objects, where a row needs one value. '
    "Choose another with --{role}, or a field inside it, as in --{role} {column}.field.",
    "same_column": 'The column "{column}" cannot be both the text and the label. Found: {columns}.',
    "no_labels": '{file} has texts but no labels. Add a column "label".',
    "not_zero_or_one": 'The column "{column}" of {file} marks a topic with 0 or 1, but also holds "{value}". '
    "Repair that cell, or list the topics' columns with --label.",
    "forked": "Cannot use {file} in a process forked after a file was read or written, as Polars would hang. "
    'Start workers with multiprocessing.get_context("spawn").',
}
LIMITS = {
    "not_topics": 'The column "{column}" of {file} has {count} different values, so it looks like IDs or '
    "texts. Topics repeat, and the limit on them is {limit}. Choose the column of topics with --label.",
    "long_text": "{file}, row {row}: the text is over the limit of {limit} bytes. "
    "Split it, or look for a quote that is never closed.",
    "long_document": "{file} is over the limit of {limit} bytes for a text. Split it.",
    "long_line": "{file} has a line of over {limit} bytes. Put one text on each line.",
    "many_columns": "{file} has {count} columns; the limit is {limit}. Keep those you need.",
    "large_value": "{file}: one JSON value or XML document runs to over {limit} characters, or is never "
    "closed. Save the records as JSON Lines.",
    "deep_nesting": "{file} is nested over {limit} levels deep. Flatten it.",
    "large_archive": "{file} unpacks to over {limit} bytes. Unpack a zip first, or save a sheet as CSV.",
    "large_sheet": "{file} has a sheet of {rows} rows by {width} columns; the limit for one so filled is "
    "{limit} cells. Clear any stray cell far from the table, or save it as CSV.",
    "excel_rows": "There are more rows than the {limit} that Excel holds. "
    "Write .csv, .jsonl or .parquet instead.",
    "excel_cell": 'Row {row} of "{column}" is longer than the {limit} characters that an Excel cell holds. '
    "Write .csv, .jsonl or .parquet instead.",
}


@dataclass(frozen=True)
class Note:
    """Something that was chosen, skipped or guessed. Its values are strings, numbers and lists of strings."""

    kind: str
    values: dict[str, Any]

    @property
    def is_warning(self) -> bool:
        return self.kind in WARNINGS

    def __str__(self) -> str:
        place = "{file}, line {line}: " if "line" in self.values else "{file}: " * ("file" in self.values)
        return _worded(place + (NOTES | WARNINGS)[self.kind], self.values)

    def log(self) -> None:
        logging.getLogger("ghirbal").log(logging.WARNING if self.is_warning else logging.INFO, str(self))


@dataclass
class Notes:
    """The notes on one input. Each is logged once, and counts wait for the last row."""

    said: list[Note] = field(default_factory=list)
    quiet: bool = False
    _counts: Counter[tuple[str, tuple[tuple[str, str], ...]]] = field(default_factory=Counter)

    def say(self, kind: str, **values: Any) -> None:
        if not self.quiet and (note := Note(kind, values)) not in self.said:
            self.said.append(note)
            note.log()

    def count(self, kind: str, count: int, **values: str) -> None:
        self._counts[kind, tuple(values.items())] += count

    def say_counts(self, file: str) -> None:
        for (kind, values), count in (+self._counts).items():
            self.say(kind, file=file, count=count, **dict(values))


class FileError(InputError):
    """A file cannot be read as it is. `kind` is a key of `ERRORS` or `LIMITS`."""

    kind: str
    values: dict[str, Any]
    sheets: Sequence[str] = ()
    """The sheets, or the files of a zip or folder, that could be read instead."""


class FileLimitError(FileError, LimitError):
    """A file is past a limit."""


def refusal(kind: str, **values: Any) -> FileError:
    error = (FileLimitError if kind in LIMITS else FileError)(_worded((ERRORS | LIMITS)[kind], values))
    error.kind, error.values = kind, values
    return error


def _worded(template: str, values: dict[str, Any]) -> str:
    def shown(value: Any) -> str:
        if isinstance(value, list):
            more = f" and {len(value) - _LISTED:,} more" if len(value) > _LISTED else ""
            return ", ".join(item[:80] for item in value[:_LISTED]) + more
        return f"{value:,}" if isinstance(value, int) else str(value)

    return template.format_map({name: shown(value) for name, value in values.items()})
