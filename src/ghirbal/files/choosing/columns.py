"""Choose the column for each role: as asked, or else by their contents and names."""

from dataclasses import dataclass

import polars as pl

from ghirbal.files.choosing.bylines import likeliest_source, likeliest_title
from ghirbal.files.choosing.fields import Fields, field_in
from ghirbal.files.choosing.names import (
    FLAGS,
    LABEL_NAMES,
    OTHERS_LABELS,
    could_name_labels,
    has_word,
    name_key,
    rank_name,
)
from ghirbal.files.choosing.texts import likeliest_texts, text_sources
from ghirbal.files.choosing.times import likeliest_date
from ghirbal.files.notes import FileError
from ghirbal.files.repairs import is_garbled
from ghirbal.files.table import Request, Table


@dataclass(frozen=True)
class Choice:
    texts: list[str]
    """A row's text is in the first of these that it has filled."""
    labels: list[str]
    """None, one, or a 0/1 column for each topic."""
    date: str | None
    source: str | None
    title: str | None

    @property
    def topics(self) -> list[str]:
        return self.labels if len(self.labels) > 1 else []

    @property
    def fields(self) -> dict[str, str | None]:
        """What would be typed to ask for each role."""
        others = {"date": self.date, "source": self.source, "title": self.title}
        return {"text": self.texts[0], "label": ", ".join(self.labels) or None} | others

    @property
    def roles(self) -> dict[str, str]:
        """The roles that one field fills."""
        fields = self.fields | ({"label": None} if self.topics else {})
        return {role: name for role, name in fields.items() if name}


class ColumnChooser:
    def __init__(self, frame: pl.DataFrame, table: Table, request: Request) -> None:
        self.fields = Fields(frame)
        self._frame, self._table, self._request = frame, table, request

    def choose(self) -> Choice:
        request = self._request
        labels = self._asked_labels(self._table.label if request.label is None else request.label)
        text = self._asked(request.text, "text")
        texts = [text] if text else self._find_texts(labels[0] if labels else None)
        if texts[0] in labels:
            raise self._refusal("same_column", column=texts[0])
        if texts[0] in self.fields.nested:
            raise self._refusal("nested_column", column=texts[0], role="text")
        sample = self.fields[texts[0]].cells if texts[0] in self.fields else []
        if not request.encoding and is_garbled(sample):
            raise request.refusal("garbled", column=texts[0], example=sample[0][:30])
        date = self._asked(request.date, "date")
        if request.date is None:
            known = self._table.platform and "date" in self.fields
            date = "date" if known else likeliest_date(self.fields, texts[0])
        source, title = self._asked(request.source, "source"), self._asked(request.title, "title")
        if not labels and (request.label != "" or request.need_label):
            labels = self._find_labels({*texts, date, source, title})
        if request.source is None:
            source = likeliest_source(self.fields, {*texts, *labels, date, title})
        if request.title is None:
            title = likeliest_title(self.fields, texts[0], {texts[0], *labels, date, source})
        return Choice(texts, labels, date, source, title)

    def likeliest_texts(self, label: str | None = None) -> list[str]:
        if asked := self._asked(self._request.text, "text"):
            return [asked]
        return ["text"] if self._table.platform else likeliest_texts(self.fields, label)

    def _asked_labels(self, asked: str | None) -> list[str]:
        names = [asked] if asked in self.fields else (asked or "").split(",")
        return [found for name in names if (found := self._asked(name, "label"))]

    def _asked(self, asked: str | None, role: str) -> str | None:
        if not asked or asked in self.fields:
            return asked or None
        alike = [name for name in self.fields if name_key(name) == name_key(asked)]
        if len(alike) == 1:
            return alike[0]
        if asked.isdecimal() and 1 <= int(asked) <= self._frame.width:
            return self._frame.columns[int(asked) - 1]
        # A path may start with the keys that the records were taken out of.
        keys = asked.split(".")
        for path in (".".join(keys[start:]) for start in range(len(keys))):
            if (column := field_in(self._frame, path)) is not None and column.count():
                return path
        if self._table.platform and keys[-1] == "full_text":
            return "text"
        if not self._table.has_header and asked == role:
            return None  # The name that the column gets once it is found by its contents.
        raise self._refusal("no_column", asked=asked, role=role)

    def _find_texts(self, label: str | None) -> list[str]:
        found = self.likeliest_texts(label)
        if len(found) > 1:
            raise self._refusal("several_columns", candidates=found, role="text")
        if not found:
            raise self._refusal("no_column", asked="text", role="text")
        return found if self._table.platform else text_sources(found[0], self.fields)

    def _find_labels(self, taken: set[str | None]) -> list[str]:
        columns = [name for name in self._frame.columns if name not in taken]
        found = self._named_labels(columns) if self._table.has_header else []
        plain = [name for name in columns if name not in self.fields.nested and could_name_labels(name)]
        marks = [] if self._table.platform else list(filter(self._is_one_hot, columns))
        if len(marks) > 1 and self._table.has_header and {*found} <= {*marks} and "label" not in found:
            return marks
        found = found or self._labels_by_contents(plain)
        if len(found) == 1 or not self._request.need_label:
            return found if len(found) == 1 else []
        if found:
            raise self._refusal("several_columns", candidates=found, role="label")
        raise self._refusal("no_column" if columns else "no_labels", asked="label", role="label")

    def _is_one_hot(self, name: str) -> bool:
        field = self.fields[name]
        on_every_row = {*field.cells} == {"1"} and not self._frame[name].has_nulls()
        return field.like_booleans and not on_every_row and not has_word(name, FLAGS)

    def _named_labels(self, columns: list[str]) -> list[str]:
        """Columns with a usual name, then nested fields with one, then names such as `gold_label`."""
        ranks = {}
        for name, field in self.fields.items():
            values = {*field.cells} - {"[]"}
            varied = len(values) > 1 and field.like_labels and not has_word(name, OTHERS_LABELS)
            last_key = name_key(name.rpartition(".")[2])
            if name in columns and name_key(name) in LABEL_NAMES and (values or not field.cells):
                ranks[name] = 0, not values, LABEL_NAMES[name_key(name)]
            elif name in columns and varied and (rank := rank_name(name, LABEL_NAMES)) is not None:
                ranks[name] = 2, False, rank
            elif varied and last_key in LABEL_NAMES and not self._table.platform:
                ranks[name] = 1, False, LABEL_NAMES[last_key]
        best = min(ranks.values(), default=None)
        return [name for name, rank in ranks.items() if rank == best]

    def _labels_by_contents(self, names: list[str]) -> list[str]:
        """Short values that repeat. Under a header, only where labels are needed or nothing else is there."""
        fields = {name: self.fields[name] for name in names}
        found = [name for name, field in fields.items() if field.like_labels]
        repeating = [name for name in found if fields[name].repeats]
        if self._table.has_header:
            wanted = not self._table.platform and (self._request.need_label or self._frame.width == 2)
            return [name for name in repeating if wanted and fields[name].distinct > 1]
        short = [name for name, field in fields.items() if not field.numeric and 0 < field.words <= 4]
        return repeating or found or (short if len(fields) == 1 else [])

    def _refusal(self, kind: str, **values: object) -> FileError:
        shown = [
            name if self._table.has_header or not field.cells else f'{name} ("{field.cells[0][:25]}")'
            for name, field in self.fields.items()
        ]
        error = self._request.refusal(kind, columns=shown, **values)
        error.values["columns"], error.sheets = list(self.fields), self._table.sheets
        return error
